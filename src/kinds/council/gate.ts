import type { State } from "../../engine/state.ts";
import { unreadFiles } from "../change/change.ts";
import { leaderOf, sidesOf } from "./notes.ts";
import { type CouncilStudy, isFinal, quorumOf, stageOf, votesOf } from "./rounds.ts";

export type Gate = "pass" | "blocked" | "undecided";

function blocks(stances: readonly string[], failOn: readonly string[]): boolean {
  const leader = leaderOf(sidesOf(stances.map((stance) => ({ agent: "", stance }))));
  const against = stances.filter((stance) => failOn.includes(stance));
  return 2 * against.length >= stances.length || (leader !== undefined && failOn.includes(leader.stance));
}

/** What `--fail-on` makes of the final votes. It passes only if all code was read and no missing vote could have blocked. */
export function gate(study: CouncilStudy, state: State): Gate | undefined {
  const { failOn } = study.definition;
  if (failOn.length === 0) return undefined;
  const { round } = stageOf(study, state.stage);
  const stances = votesOf(study, state, round).map(({ stance }) => stance);
  if (stances.length < quorumOf(study) || !isFinal(study, state, round)) return "undecided";
  if (blocks(stances, failOn)) return "blocked";
  if (unreadFiles(study.definition.diff).length) return "undecided";
  // The worst that the missing votes can do is to fall all on one blocking word.
  const missing = study.cards.length - stances.length;
  return failOn.some((word) => blocks([...stances, ...Array(missing).fill(word)], failOn)) ? "undecided" : "pass";
}
