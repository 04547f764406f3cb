// The bundle gives a CommonJS package its named exports only through a static import.
export { HttpsProxyAgent } from "https-proxy-agent";
