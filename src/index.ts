export { MootError } from "./error.ts";
