import type { Job } from "./jobs.ts";
import type { Attempt } from "./state.ts";

export type AttemptFacts = Omit<Attempt, "type" | "job" | "unit" | "variant" | "round" | "repeat">;

export const attemptOf = ({ id, card, variant, round, repeat }: Job, facts: AttemptFacts): Attempt => ({
  type: "attempt",
  job: id,
  unit: card.id,
  variant,
  round,
  repeat,
  ...facts,
});
