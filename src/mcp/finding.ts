import { kindOf, readRun } from "../kinds/index.ts";
import type { BaseSummary } from "../kinds/kind.ts";
import { findingOf } from "../operations/report.ts";
import type { Context, Result } from "../runner/context.ts";

/** A model reads JSON and not the terminal's words, so a result that counts a run begins with what it found. */
export async function withFinding(result: Result & { run?: string; kind?: string }, context: Context): Promise<Result> {
  if (!result.run || !result.kind) return result;
  const kind = kindOf({ kind: result.kind });
  if (!(kind.resultName in result)) return result;
  const { study, state } = readRun(context, result.run, { peek: true });
  const content = (await kind.results()).report(result as BaseSummary, study, state);
  const lead = { disclosure: study.definition.disclosure, finding: findingOf(content) };
  return { ...lead, ...result };
}
