/** How the kinds that put one template to every card differ. */
export interface PollTraits {
  name: string;
  /** One of its cards, as a reader is told of it. */
  who: string;
  /** The options that it takes, besides a definition and contexts. */
  options: string[];
  /** Its cards stand for people. They are dealt by a seed, and its rates have intervals and can be calibrated. */
  isSample?: boolean;
  /** Each unit's answer is shown whole. */
  showsEachAnswer?: boolean;
  writesFiles?: boolean;
  defaultModels?: Record<string, string>;
}

const COMPARING = ["variant", "label", "ladder", "repeat"];

export const PANEL: PollTraits = {
  name: "panel",
  who: "simulated respondent",
  options: ["survey", "audience", "profile", "population", "columns", "weight", "n", "method", ...COMPARING],
  isSample: true,
  // A panel makes many calls, so on a subscription it takes a mid-priced model.
  defaultModels: { claude: "sonnet" },
};

export const JURY: PollTraits = {
  name: "jury",
  who: "juror",
  options: COMPARING,
  showsEachAnswer: true,
};
