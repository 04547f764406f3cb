import { batchBackendOf } from "../../backends/batch-backend.ts";
import { MootError } from "../../error.ts";
import type { ModelClient } from "../client.ts";
import { backendEnv } from "../context.ts";
import { driveStages } from "../live.ts";
import type { PoolRequest } from "../run-options.ts";
import type { DriveRun } from "../session.ts";
import { forgetBatch, type SentBatch, sentBatches } from "./session.ts";

/**
 * How the run is driven: call by call, or in batches. Calls that are out with another backend or model
 * are given up only if the user says so, since asking again pays twice.
 */
export async function chooseDriver(clients: ModelClient[], { run, options, context }: PoolRequest): Promise<DriveRun> {
  const { consent, notify } = backendEnv(context, options.yes);
  const client = clients.find(({ backend }) => batchBackendOf(backend));
  const backend = client && batchBackendOf(client.backend);
  const isUnsuitable = client ? clients.length > 1 : options.batch;
  if (isUnsuitable) {
    const advice = "Name one, and pin no agent to another.";
    throw new MootError("refused", `A batch or a queue takes one backend and model for the whole run. ${advice}`);
  }
  const isHere = (sent: SentBatch) => sent.backend === client?.backend.name && sent.model === client.backend.model;
  const elsewhere = sentBatches(run.state).filter((sent) => !isHere(sent));
  if (elsewhere[0]) {
    const where = [elsewhere[0].backend, elsewhere[0].model].filter(Boolean).join(", ");
    const problem = `This run has calls out with ${where}, which a resume without backend flags collects.`;
    await consent(`${problem} Asking elsewhere may pay twice. Give them up?`);
  }
  return async (session) => {
    for (const sent of elsewhere) forgetBatch(session.run, sent);
    if (!client || !backend) return driveStages(session);
    const { driveInBatches } = await import("./drive.ts");
    return driveInBatches(session, { client, backend, consent, notify, shouldWait: options.wait });
  };
}
