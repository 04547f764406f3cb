import type { Picture } from "../spec/picture.ts";
import { digest } from "../text/digest.ts";
import { fenced } from "../text/escape.ts";
import { paragraphs } from "../text/words.ts";
import { answerTypeOf, describeFields } from "./answer-schema.ts";
import type { Brief, Interview } from "./call.ts";
import type { Respondent } from "./events.ts";
import { optionList } from "./fields/enum.ts";
import { type Job, optionOrder } from "./jobs.ts";
import type { RunView } from "./procedure.ts";
import { questionsOf } from "./shares.ts";
import type { JobState } from "./state.ts";

type Rejected = JobState["rejected"];

/** By field: its options, in the order in which this job is shown them. */
function optionsShown({ study, procedure }: RunView, job: Job): Record<string, string[]> {
  const entries = Object.entries(procedure.answerSchema(job).fields).flatMap(([name, field]) => {
    const options = answerTypeOf(field).options?.(field);
    const rotated = optionOrder(job.added ?? study.manifest, name, job.index) ?? [];
    // Options that do not rotate follow those that do.
    return options ? [[name, [...new Set([...rotated, ...options])]]] : [];
  });
  return Object.fromEntries(entries);
}

function repairNote(rejected: Rejected): string {
  if (!rejected) return "";
  const problems = rejected.problems.map((problem) => `- ${problem}`).join("\n");
  const quote = rejected.reply.trim() && `It was:\n${fenced(rejected.reply)}`;
  const request = "Answer once more, briefly and in the form asked for.";
  return paragraphs(`Your earlier reply could not be counted:\n${problems}`, quote, request);
}

/** Stands in a brief's text for one of the pictures that come with it. */
export const pictureName = (pictures: readonly Picture[], picture: Picture): string =>
  `picture ${pictures.indexOf(picture) + 1}, which comes with this brief`;

/** Tells a host's sub-agent where the pictures are. */
function pictureFiles(folder: string, pictures: readonly Picture[] = []): string {
  if (pictures.length === 0) return "";
  const files = pictures.map(({ file }, i) => `- Picture ${i + 1}: ${folder}/${file}`);
  const request = "Look at each of these files before you answer. If you cannot see one, say so and give no answer.";
  return paragraphs("## Pictures", request, files.join("\n"));
}

/** What a backend is sent. With `rejected`, it is the repair. */
export function renderBrief(run: RunView, job: Job, rejected?: Rejected): Brief {
  const { shared, own, pictures } = run.procedure.brief(job, run.state);
  const schema = run.procedure.answerSchema(job);
  const format = `Your reply is one JSON object with these fields:\n${describeFields(schema)}`;
  const shown = Object.entries(optionsShown(run, job));
  const options = shown.map(([name, values]) => `Options for "${name}": ${optionList(values)}.`);
  const brief = {
    shared: paragraphs(shared, "# Answer format", schema.guidance, format),
    own: paragraphs(own.trimEnd(), options.join("\n"), repairNote(rejected), "Reply with the JSON object alone."),
  };
  return pictures?.length ? { ...brief, pictures } : brief;
}

/** For a job that asks for shares. The material comes last, since a small model heeds little but what it has just read. */
export function interviewOf(run: RunView, job: Job): Interview | undefined {
  const schema = run.procedure.answerSchema(job);
  if (!schema.guidance) return undefined;
  const { shared, own } = run.procedure.brief(job, run.state);
  const questions = questionsOf(schema, optionsShown(run, job));
  return { text: paragraphs(own.trimEnd(), shared), questions, lead: schema.lead, sides: schema.sides };
}

/** The brief file of a host's sub-agent, which is the two parts joined: its whole instruction, with where to answer. */
export function renderBriefFile(
  run: RunView & { folder: string },
  job: Job,
  answerPath: string,
  rejected?: Rejected,
): Brief {
  const { shared, own, pictures } = run.procedure.brief(job, run.state, answerPath);
  const schema = run.procedure.answerSchema(job);
  const id = schema.lenient ? "" : `- "id": exactly "${job.card.id}".\n`;
  const delivery = `Write one JSON object, and nothing else, to the file ${answerPath} with these fields:`;
  const format = `${delivery}\n${id}${describeFields(schema, optionsShown(run, job))}`;
  const bounds = run.procedure.writesFiles
    ? "That file is yours to write, whatever your scope. Do not read other briefs or answers."
    : "Do not read other briefs or answers, or any file that this brief does not name.";
  const closing = `${bounds} If you cannot write the file, print the object as your reply.`;
  const files = pictureFiles(run.folder, pictures);
  const rest = paragraphs(own, files, "## Answer format", schema.guidance, format, closing, repairNote(rejected));
  return { shared: shared && `${shared}\n\n`, own: `${rest}\n` };
}

/** The same for two jobs, of any runs, that put the same first brief to the same model. */
export function cacheKeyOf(run: RunView, job: Job, { backend, model }: Respondent): string {
  const { shared, own, pictures = [] } = renderBrief(run, job);
  const asked = [backend, model, job.card.id, job.repeat, shared, own, ...pictures.map(({ file }) => file)];
  return digest(asked.join("\0").replaceAll(run.study.manifest.id, ""));
}
