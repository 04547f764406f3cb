import path from "node:path";
import * as z from "zod";
import { HOST, type Respondent } from "../engine/events.ts";
import { addedJobs, isUnfinished } from "../engine/procedure.ts";
import { describeSource, provenanceOf, respondentName } from "../engine/provenance.ts";
import { summaryOf } from "../kinds/conclude.ts";
import { kindOf, readRun } from "../kinds/index.ts";
import {
  type Doc,
  heading,
  list,
  methodSection,
  notice,
  paragraph,
  type ReportContent,
  verbatim,
} from "../render/doc.ts";
import type { Page } from "../render/page.ts";
import { renderTerminal } from "../render/text.ts";
import type { Result } from "../runner/context.ts";
import type { Cut } from "../spec/cut.ts";
import { option, someText, toggle } from "../spec/option.ts";
import { invalidInput } from "../spec/source.ts";
import { writeAtomic } from "../store/files.ts";
import { nextToFinish } from "../store/next-command.ts";
import type { Run } from "../store/open-run.ts";
import { writeOutput } from "../store/outputs.ts";
import { runName } from "../store/runs.ts";
import { shellWord } from "../text/escape.ts";
import { count } from "../text/words.ts";
import { operation } from "./operation.ts";

export interface ReportResult extends Result {
  status: "reported";
  run: string;
  /** The HTML file. */
  path: string;
  disclosure: string;
  finding: string;
  /** False while answers are still owed. */
  finished: boolean;
}

const modelName = (by: Respondent): string => (by.backend === HOST.backend ? "an AI assistant" : respondentName(by));

const FILE_FLAGS = /^--(survey|definition|profile|population|units|items|against|context|variant|doc)$/;

/** A report is passed on, so it names files without their folders. */
const withoutFolders = (words: string[]): string[] =>
  words.map((word, i) => (FILE_FLAGS.test(words[i - 1] ?? "") ? word.replace(/^([^=/\\]*=)?.*[/\\]/, "$1") : word));

function layoutLostFollowUps(run: Run): Doc {
  const asked = [...addedJobs(run)].filter(({ added }) => !added?.isOptional);
  const { length: lost } = asked.filter(({ id }) => !run.state.jobs.get(id)?.answer);
  return lost ? [paragraph(`Missing from the follow-ups: ${lost} of ${count(asked.length, "answer")}.`)] : [];
}

function pageOf(run: Run, { sections, material, method = [], failures, ...content }: ReportContent): Page {
  const { manifest, definition } = run.study;
  const provenance = provenanceOf(
    { ...run.study, manifest: { ...manifest, arguments: withoutFolders(manifest.arguments) } },
    run.state,
  );
  const [first, ...others] = provenance.answeredBy;
  const facts = [kindOf(manifest).label, manifest.createdAt.slice(0, 10)];
  if (first) facts.push(`answered by ${others.length ? count(others.length + 1, "model") : modelName(first)}`);
  const isFinished = !isUnfinished(run);
  const failed = [...failures, ...layoutLostFollowUps(run)];
  const closing = [
    ...method,
    heading(2, isFinished ? "What failed" : "What failed or is still owed"),
    ...(failed.length ? failed : [paragraph(isFinished ? "Nothing: no answer is missing." : "No failure so far.")]),
    heading(2, "Models and cost"),
    list(describeSource(provenance)),
    heading(2, "Reproduce it"),
    paragraph(
      "In a folder with the same files, this asks the same question again. A model's answers can differ each time.",
    ),
    verbatim(provenance.reproduce),
  ];
  const footer = `Made with Moot. Models gave the answers, and code did the counting. Run ${manifest.id}.`;
  return {
    ...content,
    disclosure: definition.disclosure,
    facts,
    body: [...sections, ...(material?.() ?? []), ...methodSection(closing)],
    footer,
  };
}

/** A run's report as it stands. It writes nothing. */
export async function reportOf(
  run: Run,
  { material, cut }: { material?: boolean; cut?: Cut },
): Promise<{ page: Page; content: ReportContent }> {
  const { study, state } = run;
  const results = await kindOf(study.manifest).results();
  const content = results.report(summaryOf(results, run, cut), study, state);
  return { page: pageOf(run, material ? content : { ...content, material: undefined }), content };
}

/** The result in words, with what limits it. */
export const findingOf = ({ finding, more = [], caveats = [] }: ReportContent): string =>
  [finding, ...more, ...caveats].join(" ");

function openCommand(file: string): string {
  if (process.platform === "win32") return `start "" "${file}"`;
  return `${process.platform === "darwin" ? "open" : "xdg-open"} ${shellWord(file)}`;
}

export const report = operation({
  summary: "write one HTML page to read, print or forward",
  example: "report latest --out report.html",
  section: "read",
  tool: "moot_result",
  isRepeatable: true,
  input: z.strictObject({
    run: runName,
    out: option(someText, "<file>", "the .html file to write (default: report.html in the run's folder)"),
    material: toggle("include the texts and pictures that a panel or jury was shown"),
  }),
  async run({ run: typed, out, material }, context): Promise<ReportResult> {
    if (out && !/\.html?$/i.test(out)) throw invalidInput(`--out ${out} must end in .html, as in --out report.html.`);
    const run = readRun(context, typed);
    const { study } = run;
    const { page, content } = await reportOf(run, { material });
    const finish = nextToFinish(run);
    const { renderPage } = await import("../render/page.ts");
    const text = renderPage(page);
    const file = await writeOutput(context, out, path.join(run.folder, "report.html"), (to) => writeAtomic(to, text));
    return {
      status: "reported",
      run: study.manifest.id,
      path: file,
      disclosure: study.definition.disclosure,
      finding: findingOf(content),
      finished: !finish,
      next: finish ?? openCommand(file),
    };
  },
  view: ({ disclosure, finding, path }) =>
    `${renderTerminal([notice(disclosure), paragraph(finding)])}\n\nWritten to ${path}`,
});
