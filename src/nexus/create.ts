import { isDeepStrictEqual } from "node:util";
import { MootError, refuseProblems } from "../error.ts";
import type { Context } from "../runner/context.ts";
import type { Plan } from "../spec/nexus-plan.ts";
import { pinScripts } from "./checks/commands.ts";
import { escapingLinks } from "./checks/links.ts";
import { hasConsent, recordConsent } from "./consent.ts";
import { hasNexus, loadNexus, type Nexus, saveNexus, withNexus } from "./store.ts";
import { currentCommit } from "./workspace/repository.ts";

/** Checks a plan against the project's files, and gives the content of its check scripts. */
export function vetPlan({ dir }: Context, plan: Plan): Record<string, string> {
  refuseProblems(plan.tasks.flatMap((task) => escapingLinks(dir, task, [])).map(({ message }) => message));
  return pinScripts(dir, plan);
}

/** Freezes a plan with its check scripts. `seekConsent` is given where the user has yet to agree to its commands. */
export async function createNexus(
  context: Context,
  id: string,
  plan: Plan,
  seekConsent?: () => Promise<void>,
): Promise<Nexus> {
  const scripts = vetPlan(context, plan);
  const earlier = hasNexus(context, id) ? loadNexus(context, id) : undefined;
  const isRepeat = earlier !== undefined && isDeepStrictEqual([earlier.plan, earlier.scripts], [plan, scripts]);
  // A fan-out has one Nexus run, under the same id. Its plan can be replaced until a task has started.
  const hasBegun = earlier !== undefined && [...earlier.state.tasks.values()].some(({ startedAt }) => startedAt);
  if (hasBegun && !isRepeat) {
    const advice = `Go on with that one (moot nexus inspect ${id}), or begin a new fan-out with "moot init".`;
    throw new MootError("refused", `${id} has already begun, with another plan or other check scripts. ${advice}`);
  }
  if (!isRepeat || !hasConsent(earlier)) await seekConsent?.();
  if (!isRepeat) saveNexus(context, id, { plan, scripts, base: await currentCommit(context.dir, context.env) });
  return withNexus(context, id, async (nexus) => {
    recordConsent(nexus);
    return nexus;
  });
}
