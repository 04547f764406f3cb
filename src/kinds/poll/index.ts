import type { Kind, Starter } from "../kind.ts";
import type { Definition } from "./definition.ts";
import { type PollOptions, pollOptions } from "./options.ts";
import { pollProcedure } from "./procedure.ts";
import type { Tally } from "./tally/tally.ts";
import { JURY, PANEL, type PollTraits } from "./traits.ts";

export type PollKind = Kind<Definition, { tally: Tally }, PollOptions>;

/** What all kinds that put one template to every card have in common. */
export const pollKind = (traits: PollTraits): Omit<PollKind, "label" | "about"> => ({
  unit: "unit",
  resultName: "tally",
  poll: traits,
  options: pollOptions,
  define: async (input, context) => (await import("./define.ts")).definePoll(input, context, traits),
  procedure: (study) => pollProcedure(study, traits),
  results: async () => (await import("./results.ts")).pollResults(traits),
});

export const panel: PollKind = {
  ...pollKind(PANEL),
  label: "Panel",
  about: "many simulated people read a pitch",
  usage: "a panel or jury   --preset buyer-panel --context pitch=FILE, --survey FILE or --definition FILE",
  scaffolder: async () => (await import("./scaffold.ts")).panelScaffolder,
};

/** A way to start a panel. Its runs are panels. */
export const survey: Starter = {
  about: "a file of questions, put to simulated people",
  scaffolder: async () => (await import("./survey/scaffold.ts")).surveyScaffolder,
};

export const jury: PollKind = {
  ...pollKind(JURY),
  label: "Jury",
  about: "a few critics, one angle each",
  scaffolder: async () => (await import("./scaffold.ts")).juryScaffolder,
};

/** A way to start a jury over many items. */
export const labels: Starter = {
  about: "a jury gives each row of a file a label",
  scaffolder: async () => (await import("./scaffold.ts")).labelsScaffolder,
};
