import * as z from "zod";
import { type Field, typeOf } from "../../engine/fields/index.ts";
import type { JobAnswer } from "../../engine/job-answers.ts";
import { MootError } from "../../error.ts";
import type { Context } from "../../runner/context.ts";
import { sentence } from "../../spec/card.ts";
import { someText } from "../../spec/option.ts";
import { parseInput } from "../../spec/problems.ts";
import { invalidInput } from "../../spec/source.ts";
import { either, quoted } from "../../text/words.ts";
import type { RunResult } from "../drive.ts";
import { namesUsed } from "../poll/template.ts";
import type { Judgement } from "./judge-types.ts";
import type { ItemTally } from "./summarize.ts";
import { fieldsOfSchema } from "./zod-fields.ts";

const DISCLOSURE = "Models gave these verdicts. Judges on one model share its blind spots.";
const LENS = "You are one of several judges. Judge through this lens: {{card.lens}}";

const namedJudge = z.strictObject({
  id: someText.optional(),
  lens: sentence(4000),
  model: someText.optional(),
  backend: someText.optional(),
});
const judge = z.preprocess((given) => (typeof given === "string" ? { lens: given } : given), namedJudge);

/** The other keys are those of `run`, which checks them. */
const inputSchema = z.looseObject({
  items: z.array(z.unknown()),
  judges: z.array(judge).min(1),
  prompt: someText,
  schema: z.unknown(),
  primary: someText.optional(),
  dryRun: z.literal(false, "is for run, not for judge").optional(),
  context: z.record(z.string(), z.unknown()).optional(),
});

/** A choice comes before a number, which is more often a confidence than a verdict. */
function primaryOf(fields: Record<string, Field>, named?: string): string {
  const votable = Object.keys(fields).filter((name) => typeOf(fields[name] as Field).counting);
  if (votable.length === 0)
    throw invalidInput('"schema" has no field to vote in. Add a z.enum, a z.boolean or a z.int.');
  const choices = votable.filter((name) => ["enum", "boolean"].includes(fields[name]?.type ?? ""));
  const usual = choices.length ? choices : votable;
  const primary = named ?? (usual.length === 1 ? usual[0] : undefined);
  if (primary && votable.includes(primary)) return primary;
  throw invalidInput(`"primary" must name the field that decides: ${either(votable.map(quoted))}.`);
}

function tallyOf(fields: Record<string, Field>, primary: string): object {
  const key = typeOf(fields[primary] as Field).counting?.key ?? "";
  return { primary, [key]: key === "rate" ? primary : [primary] };
}

const answerKey = (item: string | undefined, juror: string): string => `${juror} ${item}`;

function answersById(answers: JobAnswer[], nullable: string[]): Map<string, object> {
  const nulls = Object.fromEntries(nullable.map((name) => [name, null]));
  const byId = new Map<string, object>();
  for (const { item, unit, answer } of answers)
    if (answer) byId.set(answerKey(item, unit), nullable.length ? { ...nulls, ...answer } : answer);
  return byId;
}

/** Writes a jury's definition from a program's input, has `run` put the items to it, and joins each item to its answers. */
export async function judgeItems(
  given: unknown,
  run: (input: object, context: Pick<Context, "chosen">) => Promise<RunResult>,
): Promise<Judgement<unknown, unknown, unknown>> {
  const { judges, prompt, schema, primary, ...input } = parseInput(inputSchema, given) as z.output<typeof inputSchema>;
  const { fields, required, nullable } = fieldsOfSchema(schema);
  const showsLens = namesUsed(prompt, "card").some((name) => name === "lens" || name === "");
  const definition = {
    schemaVersion: 1,
    id: "judge",
    kind: "jury",
    title: "Verdicts",
    units: { source: "list", list: judges },
    brief: {
      template: { text: showsLens ? prompt : `${prompt}\n\n${LENS}` },
      context: Object.keys(input.context ?? {}),
    },
    answer: { fields, required },
    tally: tallyOf(fields, primaryOf(fields, primary)),
    disclosure: DISCLOSURE,
  };
  const backends = judges.flatMap(({ backend }) => backend ?? []);
  const models = judges.flatMap(({ model }) => model ?? []);
  const result = await run({ ...input, definition }, { chosen: { backends, models } });
  if ("forecast" in result) {
    const message = `This could take ${result.calls} calls. Pass "approved: true" beside "items" to make them.`;
    throw new MootError("needs-approval", [message, ...result.notes].join("\n"));
  }
  const tally = result.tally as ItemTally;
  const byId = answersById(result.answers ?? [], nullable);
  const items = tally.items.map((verdict, index) => {
    const answered = tally.jurors.filter(({ id }) => byId.has(answerKey(verdict.id, id)));
    const answers = Object.fromEntries(answered.map(({ id }) => [id, byId.get(answerKey(verdict.id, id))]));
    return { ...verdict, item: input.items[index], answers };
  });
  return { status: result.status as "complete" | "incomplete" | "paused", reason: result.reason, ...tally, items };
}
