import fs from "node:fs";
import path from "node:path";
import { MootError } from "../error.ts";
import type { Context } from "../runner/context.ts";
import { inputFiles, type Plan } from "../spec/nexus-plan.ts";
import { oneLine } from "../text/escape.ts";
import { commandLine, commandsOf } from "./checks/commands.ts";
import { MANIFEST, type Nexus, type OpenNexus } from "./store.ts";

/** Shows the plan's commands, and returns once the person has agreed to them. */
export async function askConsent(plan: Plan, { confirm, onProgress }: Context, approved?: boolean): Promise<void> {
  const inputs = plan.tasks.flatMap(({ execution }) =>
    execution ? [`${execution.command} reads on stdin: ${inputFiles(execution).join(", ")}`] : [],
  );
  const lines = [...new Set([...commandsOf(plan).map(commandLine), ...inputs])];
  if (lines.length === 0) return;
  const shown = `This plan runs these commands on your machine:\n${lines.map((line) => `  ${oneLine(line)}\n`).join("")}`;
  if (approved) return onProgress?.({ type: "note", text: shown.trimEnd() });
  if (await confirm?.(`${shown}Allow them?`)) return;
  throw new MootError("needs-approval", `${shown}If the user agrees, run the command again with --approved.`);
}

/**
 * Consent is tied to this very copy of the manifest. No clone or archive can choose a file's inode and change
 * time, and any edit moves the latter, so a run that was shipped or rewritten is asked about again.
 */
function sealOf({ folder }: Nexus): string {
  const { ino, ctimeNs } = fs.statSync(path.join(folder, MANIFEST), { bigint: true });
  return `${ino}.${ctimeNs}`;
}

export const hasConsent = (nexus: Nexus): boolean => nexus.state.seal === sealOf(nexus);

/** For a plan that the person has just agreed to. */
export function recordConsent(nexus: OpenNexus): void {
  if (hasConsent(nexus)) return;
  for (const { task, phase, staged } of nexus.state.tasks.values()) {
    const reason = "Its work was staged in another copy of the project.";
    if (phase === "verified" && staged) nexus.append({ type: "interrupted", task: task.id, reason });
  }
  nexus.append({ type: "approved", seal: sealOf(nexus) });
}

export async function requireConsent(nexus: OpenNexus, context: Context, approved?: boolean): Promise<void> {
  if (!hasConsent(nexus)) await askConsent(nexus.plan, context, approved);
  recordConsent(nexus);
}
