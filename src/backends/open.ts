import type { Adapter, Backend, Readiness, Surroundings, Target } from "./contract.ts";
import { standIn } from "./courier.ts";
import { isVendor, VENDORS } from "./http/vendors.ts";

const AGENT_BACKENDS = ["claude", "codex", "opencode", "rovo", "command"];
export const BACKENDS = ["local", ...AGENT_BACKENDS, ...Object.keys(VENDORS), "queue"];

async function adapterOf({ backend }: Target): Promise<Adapter> {
  if (isVendor(backend)) return (await import("./http/adapter.ts")).http;
  if (backend === "local") return (await import("./local/adapter.ts")).local;
  if (backend === "queue") return (await import("./queue/courier.ts")).queue;
  return (await import("./agents/adapter.ts")).agents;
}

export const openBackend = async (target: Target, surroundings: Surroundings): Promise<Backend> =>
  (await adapterOf(target)).open(target, surroundings);

export const openBatches = async (target: Target, surroundings: Surroundings): Promise<Backend> =>
  standIn(await (await import("./http/batch.ts")).openBatchCourier(target, surroundings));

export const probeBackend = async (target: Target, surroundings: Surroundings): Promise<Readiness> =>
  (await adapterOf(target)).probe(target, surroundings);
