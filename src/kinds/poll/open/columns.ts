import { sortedSubject } from "../../../engine/added/piles.ts";
import type { Column } from "../../../engine/export.ts";
import type { State } from "../../../engine/state.ts";
import type { Poll } from "../definition.ts";
import { openFields, themeNames } from "./fields.ts";
import { answeredFollowUps } from "./follow-up.ts";

const NO_THEME = "(no theme)";

/** For an export: the themes of each open answer that has been sorted, the main one first. */
export function themeColumns({ definition }: Poll, state: State): Column[] {
  return openFields(definition, answeredFollowUps(state)).flatMap(({ id, observe }) => {
    const sorted = sortedSubject(state, id);
    if (!sorted) return [];
    const read: Column["read"] = (_, outcome) =>
      themeNames(sorted, observe(outcome)?.value ?? [], NO_THEME).join("; ") || undefined;
    return { name: `${id}_themes`, read };
  });
}
