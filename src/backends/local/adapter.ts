import { MootError } from "../../error.ts";
import type { Adapter } from "../contract.ts";

const UNAVAILABLE = "This build cannot run a local model. Name another backend with --backend.";

/** A model that runs inside this process. */
export const local: Adapter = {
  open: () => Promise.reject(new MootError("backend", UNAVAILABLE)),
  probe: async () => ({ ready: false, detail: UNAVAILABLE }),
};
