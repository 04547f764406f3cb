import { MootError } from "../../error.ts";
import type { Kind } from "../kind.ts";
import type { ReviewDefinition } from "./definition.ts";
import { reviewProcedure } from "./procedure.ts";
import type { ReviewSummary } from "./summarize.ts";

const changes = () => import("../change/read.ts");

/** `moot review` alone starts one, so it adds nothing to `run` and `init`. */
export const review: Kind<ReviewDefinition, ReviewSummary, Record<never, never>> = {
  label: "Review",
  about: "reviewers look for defects in a change",
  unit: "reviewer",
  usage: "a code review     moot review",
  resultName: "review",
  options: () => ({}),
  define: async () => undefined,
  procedure: reviewProcedure,
  results: async () => (await import("./results.ts")).reviewResults,

  /** A gate's exit code is taken to speak of the code as it is now. */
  async checkResume({ manifest, definition: { failOn, scope, target } }, context) {
    if (!failOn) return;
    const { withTarget } = await changes();
    const now = await withTarget(context, scope, async (_, to) => to);
    const advice = "Start a new review: it sends only what it must.";
    if (now !== target) throw new MootError("refused", `The code has changed since ${manifest.id} read it. ${advice}`);
  },

  async configOf({ definition }, context) {
    const { loadConfig } = await import("../../catalog/config.ts");
    return (await changes()).withCommit(context, definition.change.baseCommit, async (atBase) => loadConfig(atBase));
  },
};
