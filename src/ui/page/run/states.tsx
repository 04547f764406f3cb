/** By the state that `inspect` or `list` gives: its word, and its colour. */
const STATES: Record<string, [word: string, tone: string]> = {
  running: ["Running", "busy"],
  unfinished: ["Paused", ""],
  created: ["Waiting", ""],
  briefed: ["Waiting", ""],
  complete: ["Done", "good"],
  tallied: ["Done", "good"],
  failed: ["Failed", "bad"],
  "needs-approval": ["Not approved", ""],
};

export function StateTag({ state }: { state: string }) {
  const [word, tone] = STATES[state] ?? ["Cannot be opened", "bad"];
  return <span class={`tag ${tone}`}>{word}</span>;
}

export const isDone = (state: string): boolean => state === "complete" || state === "tallied";

export const answersText = (valid: number, of: number): string =>
  `${valid.toLocaleString("en-US")} of ${of.toLocaleString("en-US")} answers`;
