import { asBackend } from "./batch-backend.ts";
import type { Adapter, Backend, BackendEnv, Readiness, Target } from "./contract.ts";
import { isVendor, VENDORS } from "./http/vendors.ts";

const AGENT_BACKENDS = ["claude", "codex", "opencode", "rovo", "command"];
export const BACKENDS = ["local", ...AGENT_BACKENDS, ...Object.keys(VENDORS), "queue"];

/** Whether a backend can pass on a picture at all. Its model may still take none. */
export const takesPictures = (backend: string): boolean => !["local", "rovo", "command"].includes(backend);

async function adapterOf({ backend }: Target): Promise<Adapter> {
  if (isVendor(backend)) return (await import("./http/adapter.ts")).http;
  if (backend === "local") return (await import("./local/adapter.ts")).local;
  if (backend === "queue") return (await import("./queue/backend.ts")).queue;
  return (await import("./agents/adapter.ts")).agents;
}

export const openBackend = async (target: Target, backendEnv: BackendEnv): Promise<Backend> =>
  (await adapterOf(target)).open(target, backendEnv);

export async function openBatches(target: Target, backendEnv: BackendEnv): Promise<Backend> {
  const { openBatchBackend } = await import("./http/batch.ts");
  return asBackend(await openBatchBackend(target, backendEnv));
}

export const probeBackend = async (target: Target, backendEnv: BackendEnv): Promise<Readiness> =>
  (await adapterOf(target)).probe(target, backendEnv);
