import * as z from "zod";
import { partTokens } from "../../spec/config.ts";
import { rosterSchema } from "../../spec/council.ts";
import { argument, option, someText, toggle } from "../../spec/option.ts";
import { commonOptions } from "../kind.ts";
import { SEVERITIES } from "./definition.ts";

export const reviewOptions = {
  base: argument(someText.optional(), "the branch to compare with (default: the remote's main one)"),
  staged: toggle("review what is staged"),
  worktree: toggle("review all that is not committed, new files too"),
  path: option(z.array(someText), "<pathspec>", "review only this; pathspecs may also follow --"),
  exclude: option(z.array(z.string().regex(/[^./]/, "must name a file or folder")), "<glob>", "leave these files out"),
  failOn: option(z.enum(SEVERITIES), "<severity>", "exit 3 for a finding this grave or worse: high, medium or low"),
  agents: option(rosterSchema, "<a,b>", '2 to 5 reviewers of your own; see "moot agents"', { isList: true }),
  partTokens: option(partTokens, "<count>", "about how much code goes into one call (default: 16000)"),
  fresh: toggle("read everything again, whatever an earlier review saw"),
  wave: commonOptions().wave,
};

export type ReviewInput = z.output<z.ZodObject<typeof reviewOptions>>;
