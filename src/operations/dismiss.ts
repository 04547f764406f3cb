import fs from "node:fs";
import { join } from "node:path";
import { parseDocument, stringify } from "yaml";
import * as z from "zod";
import { MootError } from "../error.ts";
import { readRun } from "../kinds/index.ts";
import type { ReviewStudy } from "../kinds/review/definition.ts";
import { dismissalFor, dismissalOf } from "../kinds/review/dismissed.ts";
import { reviewOf } from "../kinds/review/summarize.ts";
import type { Result } from "../runner/context.ts";
import { sentence } from "../spec/card.ts";
import { DISMISSED_FILE, type Dismissal } from "../spec/dismissals.ts";
import { argument, flag, someText } from "../spec/option.ts";
import { invalidInput } from "../spec/source.ts";
import { loadDismissals } from "../store/dismissals.ts";
import { loadFile, writeAtomic } from "../store/files.ts";
import { type Project, partsInProject } from "../store/project.ts";
import { runName } from "../store/runs.ts";
import { lines } from "../text/escape.ts";
import { quoted, some, withArticle } from "../text/words.ts";
import { operation } from "./operation.ts";

const FOUND_ELSEWHERE = `To dismiss one that CI found, copy the entry in its comment to ${DISMISSED_FILE}.`;

export interface DismissResult extends Result {
  status: "dismissed";
  run: string;
  dismissal: Dismissal;
  path: string;
}

const HEAD = "# Findings of moot review that are false alarms. Each holds until its line of code changes.\n";

function dismissedPath(project: Project): string {
  if (partsInProject(project, DISMISSED_FILE)?.join("/") === DISMISSED_FILE) return join(project.dir, DISMISSED_FILE);
  throw new MootError("refused", `${DISMISSED_FILE} leads through a link. Make it a real file.`);
}

/** Keeps whatever comments the file has. */
function appended(file: string, isEmpty: boolean, dismissal: Dismissal): string {
  const text = fs.existsSync(file) ? loadFile(file, DISMISSED_FILE).text : HEAD;
  if (isEmpty) {
    const comments = text.split(/\r\n?|\n/).filter((line) => /^\s*#/.test(line));
    return [...comments, stringify([dismissal], { lineWidth: 0 })].join("\n");
  }
  const document = parseDocument(text.replace(/\r\n?/g, "\n"));
  document.add(dismissal);
  return document.toString({ lineWidth: 0 });
}

export const dismiss = operation({
  summary: "record that a review's finding is a false alarm",
  example: 'dismiss latest f3a9c01d --reason "The caller checks this."',
  section: "read",
  tool: "moot_result",
  isRepeatable: true,
  input: z.strictObject({
    run: runName,
    id: argument(someText, "the finding's id"),
    reason: flag(sentence(2000), "<text>", "why it is no defect"),
  }),
  async run({ run: typed, id, reason }, context): Promise<DismissResult> {
    const { study, state } = readRun(context, typed);
    const { id: run, kind } = study.manifest;
    if (!("dismissals" in study.definition))
      throw invalidInput(`${run} is ${withArticle(kind)}, and only a review has findings.`);
    const { findings } = reviewOf(study as ReviewStudy, state).review;
    const finding = findings.find((own) => own.id === id);
    const known = findings.length ? ` It has ${some(findings.map((own) => own.id))}.` : "";
    if (!finding) throw new MootError("not-found", `${run} has no finding ${quoted(id)}.${known} ${FOUND_ELSEWHERE}`);
    if (finding.code === undefined)
      throw invalidInput(`${id} was not found in the code, so it blocks nothing and has no line to dismiss.`);
    const path = dismissedPath(context);
    const all = loadDismissals(context);
    const earlier = dismissalOf(all, finding, [finding.title]);
    const dismissal = earlier ?? dismissalFor(finding, reason);
    if (!earlier) writeAtomic(path, appended(path, all.length === 0, dismissal), { durable: true });
    return { status: "dismissed", run, dismissal, path, next: `git add ${DISMISSED_FILE}` };
  },
  view: ({ dismissal: { id, title } }) =>
    lines(`${id} is dismissed: ${title}`, `Commit ${DISMISSED_FILE}. A gate heeds it once it is on the base branch.`),
});
