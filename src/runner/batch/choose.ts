import { batchBackendOf } from "../../backends/batch-backend.ts";
import type { RunView } from "../../engine/briefs.ts";
import { MootError } from "../../error.ts";
import type { ModelClient } from "../client.ts";
import { backendEnv, type Context } from "../context.ts";
import { drive } from "../live.ts";
import type { RunOptions } from "../run-options.ts";
import type { RunSession } from "../session.ts";
import { forgetBatch, sentBatches } from "./sent.ts";

export const batchNotes = ({ state }: RunView): string[] =>
  sentBatches(state).length
    ? ["Calls that are already out are counted below. They are collected, not sent again."]
    : [];

/**
 * How the run is driven: call by call, or in parcels. Calls that are out with another backend or model
 * are given up only if the user says so, since asking again pays twice.
 */
export async function chooseWork(
  { state }: RunView,
  clients: ModelClient[],
  options: RunOptions,
  context: Context,
): Promise<(session: RunSession) => Promise<void>> {
  const { consent, notify } = backendEnv(context, options.yes);
  const client = clients.find(({ backend }) => batchBackendOf(backend));
  const batchBackend = client && batchBackendOf(client.backend);
  if (client ? clients.length > 1 : options.batch) {
    throw new MootError(
      "refused",
      "A batch or a queue takes one backend and model for the whole run. Name one, and pin no agent to another.",
    );
  }
  const strays = sentBatches(state).filter(
    ({ backend, model }) => backend !== client?.backend.name || model !== client.backend.model,
  );
  if (strays[0]) {
    const where = [strays[0].backend, strays[0].model].filter(Boolean).join(", ");
    await consent(
      `This run has calls out with ${where}, which a resume without backend flags collects. Asking elsewhere may pay twice. Give them up?`,
    );
  }
  return async (session) => {
    for (const sent of strays) forgetBatch(session.run, sent);
    if (!client || !batchBackend) return drive(session);
    const { driveInBatches } = await import("./drive.ts");
    return driveInBatches(session, client, batchBackend, { consent, notify, wait: options.wait });
  };
}
