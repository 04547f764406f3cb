import fs from "node:fs";
import path from "node:path";
import { runProcess } from "../../process/run.ts";
import { type Execution, executionCommand, inputFiles } from "../../spec/nexus-plan.ts";
import { checkEnvironment, failureOf, OUTPUT_BYTES } from "../checks/commands.ts";
import type { TaskWorker } from "./attempt.ts";

const TIMEOUT_MS = 3_600_000;

/** The input file alone, or each file under its name, as programs written for BMAD+ expect. */
function inputOf(dir: string, execution: Execution): string {
  const files = inputFiles(execution);
  const heading = (name: string): string => (files.length > 1 ? `\n--- ${name} ---\n` : "");
  return files.map((name) => heading(name) + fs.readFileSync(path.join(dir, name), "utf8")).join("");
}

/** Has a task's own program do its work, in place of an agent. Like a check, it gets no key. */
export function programWorker(settings: { signal?: AbortSignal; timeoutMs?: number }): TaskWorker {
  return async ({ task, dir, env }) => {
    const execution = task.execution as Execution;
    const { adapter, outputLimitBytes } = execution;
    const spec = { ...executionCommand(execution), timeoutMs: settings.timeoutMs ?? task.deadlineMs ?? TIMEOUT_MS };
    const ran = await runProcess({
      ...spec,
      cwd: path.join(dir, spec.cwd ?? "."),
      env: { ...checkEnvironment(env), MOOT_TASK: task.id },
      signal: settings.signal,
      stdin: inputOf(dir, execution),
      maxOutputBytes: outputLimitBytes ?? OUTPUT_BYTES,
      overflow: outputLimitBytes ? "stop" : "keep-end",
    });
    if (ran.end === "aborted") return { fault: "Interrupted." };
    const failure = failureOf("The task's program", spec, ran);
    const blocked = adapter === "command" && execution.blockedExitCodes?.some((code) => code === ran.exitCode);
    if (failure) return { findings: [failure], blocked };
    const reply = JSON.stringify({ done: true, summary: "Its program exited with 0." });
    return { reply, by: { backend: adapter }, findings: [] };
  };
}
