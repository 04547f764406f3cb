import { sortedSubject } from "../../../engine/added/piles.ts";
import type { Column } from "../../../engine/export.ts";
import type { State } from "../../../engine/state.ts";
import type { Poll } from "../definition.ts";
import { openFields } from "./fields.ts";
import { answeredFollowUps } from "./follow-up.ts";

const NO_THEME = "(no theme)";

/** For an export: the themes of each open answer that has been sorted, the main one first. */
export function themeColumns({ definition }: Poll, state: State): Column[] {
  return openFields(definition, answeredFollowUps(state)).flatMap(({ id, saidIn }): Column[] => {
    const sorted = sortedSubject(state, id);
    if (!sorted) return [];
    const namesOf = (text: string): string[] => {
      const names = sorted.placesOf.get(text)?.map((place) => sorted.themes[place]?.name as string);
      return names?.length === 0 ? [NO_THEME] : (names ?? []);
    };
    const read: Column[1] = (_, outcome) =>
      [...new Set(saidIn(outcome)?.texts.flatMap(namesOf))].join("; ") || undefined;
    return [[`${id}_themes`, read]];
  });
}
