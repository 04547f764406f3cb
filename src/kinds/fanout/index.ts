import { type PollKind, pollKind } from "../poll/index.ts";
import type { PollTraits } from "../poll/traits.ts";

const TRAITS: PollTraits = { name: "fanout", who: "unit", options: ["units"], writesFiles: true };

export const fanout: PollKind = {
  ...pollKind(TRAITS),
  label: "Fan-out",
  about: "one agent for each file or folder",
  results: async () => (await import("./results.ts")).fanoutResults(TRAITS),
  scaffolder: async () => (await import("./scaffold.ts")).fanoutScaffolder,
  driver: async (study, options, context) => (await import("./work.ts")).fanoutDriver(study, options, context),
};
