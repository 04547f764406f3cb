import { type Block, list } from "../render/doc.ts";
import type { Origin } from "./find.ts";

export const whereFrom = ({ scope, file }: Origin): string => (scope === "bundled" ? scope : file);

/** What overrides what, and what is wrong. */
export function viewRemarks(found: readonly (Origin & { warnings?: string[] })[]): Block[] {
  const lines = found.flatMap(({ name, overrides, problem, warnings = [] }) => [
    ...(overrides.length ? [`${name} overrides ${overrides.join(", ")}`] : []),
    ...(problem ? [`${name} cannot be used: ${problem}`] : []),
    ...warnings,
  ]);
  return lines.length ? [list(lines)] : [];
}
