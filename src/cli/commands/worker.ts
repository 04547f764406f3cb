import type { Command } from "commander";
import { define } from "../command.ts";
import { withBackendFlags } from "./drive.ts";

export function addWorkerCommands(program: Command): void {
  const worker = define(
    program,
    "worker",
    "answer the jobs of runs on --backend queue, four at once unless told",
    "moot worker --backend local --queue redis://127.0.0.1:6379",
    async () => (await import("../handlers/worker.ts")).handleWorker,
  );
  withBackendFlags(worker.option("--queue <url>", "the Redis or Valkey server (default: MOOT_QUEUE_URL)"));
}
