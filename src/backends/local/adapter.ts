import fs from "node:fs";
import { messageOf } from "../../error.ts";
import type { Adapter, BackendEnv, Readiness } from "../contract.ts";
import { localBackend } from "./engine.ts";
import { loadModel } from "./load.ts";
import { DEFAULT_MODEL, locateModel } from "./name.ts";
import { runtimeDownload, runtimeOf } from "./runtime.ts";

function readiness(name: string, backendEnv: BackendEnv): Readiness {
  const model = locateModel(name, backendEnv);
  const runtime = runtimeOf(backendEnv);
  const missing = [
    "folder" in model && !fs.existsSync(model.folder) && name,
    !fs.existsSync(runtime.folder) && runtimeDownload(runtime, backendEnv).description,
  ].filter(Boolean);
  if (missing.length === 0) {
    return { ready: true, detail: `${name} is installed, for ${runtime.gpu === "off" ? "the CPU" : runtime.gpu}` };
  }
  const fix = "moot run --preset buyer-panel --context pitch=FILE --backend local";
  return { ready: false, detail: `the first run asks to download ${missing.join(" and ")}`, fix };
}

/** A model that runs inside this process, on llama.cpp. */
export const local: Adapter = {
  open: async ({ model = DEFAULT_MODEL }, backendEnv) => localBackend(await loadModel(model, backendEnv), model),
  async probe({ model = DEFAULT_MODEL }, backendEnv) {
    try {
      return readiness(model, backendEnv);
    } catch (error) {
      return { ready: false, detail: messageOf(error) };
    }
  },
};
