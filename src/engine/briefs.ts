import { fenced } from "../text/escape.ts";
import { paragraphs } from "../text/words.ts";
import type { Brief } from "./call.ts";
import { describeFields, optionList } from "./format.ts";
import { type Job, optionOrder } from "./jobs.ts";
import type { Procedure } from "./procedure.ts";
import type { JobState, State } from "./state.ts";
import type { Study } from "./study.ts";

/** A run as the pure parts see it. */
export interface RunView {
  study: Study;
  procedure: Procedure;
  state: State;
}

type Rejected = JobState["rejected"];

function optionsOf({ study, procedure }: RunView, job: Job): Record<string, string[]> {
  const enums = Object.entries(procedure.answerSchema(job).fields).flatMap(([name, field]) =>
    field.type === "enum" ? [[name, optionOrder(study.manifest, name, job.index) ?? field.values]] : [],
  );
  return Object.fromEntries(enums);
}

function repairNote(rejected: Rejected): string {
  if (!rejected) return "";
  const problems = rejected.problems.map((problem) => `- ${problem}`).join("\n");
  const quote = rejected.reply.trim() && `It was:\n${fenced(rejected.reply)}`;
  return paragraphs(
    `Your earlier reply could not be counted:\n${problems}`,
    quote,
    "Answer once more, briefly and in the form asked for.",
  );
}

/** What a backend is sent. With `rejected`, it is the repair. */
export function renderBrief(runView: RunView, job: Job, rejected?: Rejected): Brief {
  const { shared, own } = runView.procedure.brief(job, runView.state);
  const format = `# Answer format\n\nYour reply is one JSON object with these fields:\n${describeFields(runView.procedure.answerSchema(job))}`;
  const options = Object.entries(optionsOf(runView, job)).map(
    ([name, values]) => `Options for "${name}": ${optionList(values)}.`,
  );
  return {
    shared: paragraphs(shared, format),
    own: paragraphs(own.trimEnd(), options.join("\n"), repairNote(rejected), "Reply with the JSON object alone."),
  };
}

/** The brief file of a host's sub-agent: its whole instruction, with where to write the answer. */
export function renderBriefFile(runView: RunView, job: Job, answerPath: string, rejected?: Rejected): string {
  const { shared, own } = runView.procedure.brief(job, runView.state, answerPath);
  const form = runView.procedure.answerSchema(job);
  const id = form.lenient ? "" : `- "id": exactly "${job.card.id}".\n`;
  const delivery = `Write one JSON object, and nothing else, to the file ${answerPath} with these fields:`;
  const format = `${delivery}\n${id}${describeFields(form, optionsOf(runView, job))}`;
  const bounds =
    runView.study.definition.kind === "fanout"
      ? "That file is yours to write, whatever your scope. Do not read other briefs or answers."
      : "Do not read other briefs or answers, or any file that this brief does not name.";
  const alone = `${bounds} If you cannot write the file, print the object as your reply.`;
  return `${paragraphs(shared, own, "## Answer format", format, alone, repairNote(rejected))}\n`;
}
