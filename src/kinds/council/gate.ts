import type { State } from "../../engine/state.ts";
import { unreadFiles } from "./change.ts";
import { type CouncilStudy, isFinal, leaderOf, quorumOf, sidesOf, stageOf, votesOf } from "./rounds.ts";

export type Gate = "pass" | "blocked" | "undecided";

function blocks(stances: readonly string[], failOn: readonly string[]): boolean {
  const leader = leaderOf(sidesOf(stances.map((stance) => ({ agent: "", stance }))));
  const against = stances.filter((stance) => failOn.includes(stance));
  return 2 * against.length >= stances.length || (leader !== undefined && failOn.includes(leader.stance));
}

/** What `--fail-on` makes of the final votes. It passes only if all code was read and no missing vote could have blocked. */
export function gate(session: CouncilStudy, state: State): Gate | undefined {
  const { failOn } = session.definition;
  if (failOn.length === 0) return undefined;
  const { round } = stageOf(session, state.stage);
  const stances = votesOf(session, state, round).map(({ stance }) => stance);
  if (stances.length < quorumOf(session) || !isFinal(session, state, round)) return "undecided";
  if (blocks(stances, failOn)) return "blocked";
  if (unreadFiles(session.definition.diff).length) return "undecided";
  // The worst that the missing votes can do is to fall all on one blocking word.
  const missing = session.cards.length - stances.length;
  return failOn.some((word) => blocks([...stances, ...Array(missing).fill(word)], failOn)) ? "undecided" : "pass";
}
