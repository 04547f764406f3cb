import type { Kind } from "../kind.ts";
import type { Council } from "./definition.ts";
import { type CouncilOptions, councilOptions } from "./options.ts";
import { councilProcedure } from "./procedure.ts";
import type { CouncilSummary } from "./results.ts";

const changes = () => import("../change/read.ts");

export const council: Kind<Council, CouncilSummary, CouncilOptions> = {
  label: "Council",
  about: "roles debate a decision",
  unit: "agent",
  usage: 'a council         2 "Your question?" --preset customer-panel',
  resultName: "synthesis",
  options: councilOptions,
  define: async (input, context) => (await import("./define.ts")).defineCouncil(input, context),
  procedure: councilProcedure,
  results: async () => (await import("./results.ts")).councilResults,
  scaffolder: async () => (await import("./scaffold.ts")).councilScaffolder,

  /** A gate is refused once HEAD has moved. A review that is no gate goes on, and its result names its commit. */
  async checkResume({ manifest, definition: { diff, failOn } }, context) {
    if (diff && failOn.length) await (await changes()).refuseMovedHead(context, manifest.id, diff.headCommit);
  },

  /** A review takes its settings from the base, so that a change cannot choose who judges it. */
  async configOf({ definition: { diff } }, context) {
    const { loadConfig } = await import("../../catalog/config.ts");
    return diff && (await changes()).withBase(context, diff.baseCommit, async (atBase) => loadConfig(atBase));
  },
};
