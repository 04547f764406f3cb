import * as z from "zod";
import { kindOf, readRun } from "../kinds/index.ts";
import type { AnswersPage, ListedAnswer } from "../kinds/reading.ts";
import { type Doc, heading, list, notice, paragraph } from "../render/doc.ts";
import type { Result } from "../runner/context.ts";
import { flag, option, someText } from "../spec/option.ts";
import { invalidInput } from "../spec/source.ts";
import { runName } from "../store/runs.ts";
import { wholePercent, withArticle } from "../text/words.ts";
import { operation } from "./operation.ts";
import { cutOptions } from "./tally.ts";

const MOST_LISTED = 1000;

export interface AnswersResult extends Result, AnswersPage {
  status: "listed";
  run: string;
  disclosure: string;
}

function viewAnswer({ card, variant, share, told }: ListedAnswer): Doc {
  const title = [card.id, variant, share !== undefined && wholePercent(share)].filter(Boolean).join(", ");
  const lines = told.map(({ ask, said, themes }) => {
    return `${ask.replace(/[^?.:]$/, "$&:")} ${said.join("; ")}${themes?.length ? ` [${themes.join("; ")}]` : ""}`;
  });
  return [heading(3, title), list(lines)];
}

function view({ disclosure, ask, about, total, offset, listed }: AnswersResult): Doc {
  const seen = offset + listed.length;
  return [
    notice(disclosure),
    heading(2, ask ?? "Answers"),
    paragraph(about),
    ...listed.flatMap(viewAnswer),
    ...(seen < total ? [paragraph(`${total - seen} more; --offset ${seen} shows the next.`)] : []),
  ];
}

export const answers = operation({
  summary: "list the answers behind a figure of a panel, survey or jury",
  example: "answers latest --question buys --option no",
  section: "read",
  tool: "moot_result",
  isRepeatable: true,
  input: z.strictObject({
    run: runName,
    question: option(someText, "<id>", "a field, a survey's question, why_yes, why_no or follow-up-1 (default: all)"),
    option: option(z.array(someText).max(50), "<text>", "only those who gave it; under shares all, by their share"),
    theme: option(someText, "<name>", 'only the answers with this theme, or "(none)"'),
    variant: option(someText, "<name>", "only the answers to this version"),
    price: option(someText, "<price>", "only those at this price (default with versions: the middle one)"),
    ...cutOptions,
    group: option(someText, "<field=value>", "only this group of the tally, or of --by"),
    paired: option(
      z.enum(["versions", "prices"]),
      "<over>",
      "only cards that answered for all versions, or also at all prices",
    ),
    limit: flag(z.int().min(1).max(MOST_LISTED).default(20), "<count>", "how many (default: 20)"),
    offset: flag(z.int().min(0).default(0), "<count>", "how many to pass over"),
  }),
  async run({ run, by = [], where = [], ...query }, context): Promise<AnswersResult> {
    const { study, state } = readRun(context, run, { peek: true });
    const { id, kind } = study.manifest;
    const page = (await kindOf(study.manifest).results()).answers?.(study, state, { ...query, by, where });
    if (!page)
      throw invalidInput(`${id} is ${withArticle(kind)}, whose answers are not listed. Use moot show or moot export.`);
    const first = page.listed[0]?.card.id;
    const next = first ? `moot show ${id} ${first}` : `moot tally ${id}`;
    return { status: "listed", run: id, disclosure: study.definition.disclosure, ...page, next };
  },
  view,
});
