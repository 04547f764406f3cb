import { HOST } from "../engine/events.ts";
import type { InitResult } from "../kinds/define.ts";
import { type RunResult, viewRunResult } from "../kinds/drive.ts";
import type { Context } from "../runner/context.ts";
import type { DriveFlags } from "../runner/flags.ts";
import { invalidInput } from "../spec/source.ts";
import { init } from "./init.ts";

// For the commands that drive a run or, under --backend host, only freeze it.

export function asksForHost({ backend, dryRun }: DriveFlags): boolean {
  if (backend?.join() !== HOST.backend) return false;
  if (dryRun) throw invalidInput("--dry-run prices a backend. With --backend host, leave it out.");
  return true;
}

export function viewFrozenOrDriven(result: InitResult | RunResult, context: Context): ReturnType<typeof init.view> {
  const isFrozen = "folder" in result && !("forecast" in result);
  return isFrozen ? init.view(result, context) : viewRunResult(result as RunResult, context);
}
