import * as z from "zod";
import { resolveSchema, rosterSchema, roundsSchema } from "../../spec/council.ts";
import { argument, grouped, option, pathsOr, someText, toggle } from "../../spec/option.ts";
import type { NamedText } from "../../spec/source.ts";
import { commonOptions, type KindInput } from "../kind.ts";

export function councilOptions() {
  const { preset, seed } = commonOptions();
  const glob = z.string().regex(/[^./]/, "must name a file or folder");
  const stances = z.array(z.string().trim().min(1)).min(1);
  const own = grouped("Councils:", {
    agents: option(rosterSchema, "<a,b>", '2 to 5 roles, in place of a preset; see "moot agents"', { isList: true }),
    goal: option(z.string().trim(), "<text>", "what the council is for"),
    decision: option(z.string().trim(), "<words>", 'the stances to choose from, as in "Ship / Defer / Reject"'),
    doc: option(
      pathsOr<readonly (string | NamedText)[]>(z.array(someText).max(100)),
      "<file>",
      "a document that every agent reads whole",
      { takes: "texts" },
    ),
    resolve: option(resolveSchema, "<mode>", "who writes the next round's directive: off (code) or orchestrator"),
    untilSettled: toggle("skip the remaining rounds once no stance moves"),
    diff: option(someText, "<base>", "review git diff BASE...HEAD, with the reviewers as they are at BASE"),
    path: option(z.array(someText), "<pathspec>", "review only this; pathspecs may also follow --"),
    exclude: option(z.array(glob), "<glob>", "leave these files out of the review"),
    failOn: option(stances, "<stances>", "exit 3 if these stances win or hold half the votes", { isList: true }),
  });
  const rounds = argument(roundsSchema.optional(), "a council's rounds, 1 to 5");
  const topic = argument(z.string().trim().max(100_000).optional(), "a council's question", { value: "..." });
  return { rounds, topic, preset, ...own, seed };
}

export type CouncilOptions = ReturnType<typeof councilOptions>;

export type CouncilInput = KindInput<CouncilOptions>;
