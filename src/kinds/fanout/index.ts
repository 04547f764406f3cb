import { type PollKind, pollKind } from "../poll/index.ts";

export const fanout: PollKind = {
  ...pollKind({ name: "fanout", who: "unit", options: ["units"], writesFiles: true }),
  label: "Fan-out",
  about: "one agent for each file or folder",
  scaffolder: async () => (await import("./scaffold.ts")).fanoutScaffolder,
  driver: async (study, options, context) => (await import("./work.ts")).fanoutDriver(study, options, context),
};
