import os from "node:os";
import path from "node:path";
import { provideModel } from "../../../src/backends/local/adapter.ts";

export const SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";

const root = path.join(os.tmpdir(), "moot-real", "local");
const NETWORK = /^(PATH|HF_ENDPOINT|NODE_EXTRA_CA_CERTS|SSL_CERT_\w+|npm_config_registry|(https?|no)_proxy)$/i;

/** Added to a scratch project's variables, these let Moot find the cached runtime and model. */
export const cacheEnv = {
  XDG_CACHE_HOME: path.join(root, "cache"),
  MOOT_LOCAL_GPU: "off",
  ...(process.env.MOOT_LOCAL_THREADS && { MOOT_LOCAL_THREADS: process.env.MOOT_LOCAL_THREADS }),
};

/** What it takes to reach npm and Hugging Face from this machine, and no key. */
export const networkEnv = Object.fromEntries(Object.entries(process.env).filter(([name]) => NETWORK.test(name)));

export const backendEnv = {
  env: { ...networkEnv, ...cacheEnv, HOME: root },
  home: root,
  dir: root,
  consent: async () => {},
  notify() {},
};

/** The GGUF file of a model. The first call on a machine fetches it, and the runtime. */
export const cachedModel = (name = SMALL_MODEL) => provideModel(name, backendEnv);
