import type { Brief, FieldQuestion, Interview, JsonSchema, Reply } from "../../engine/call.ts";
import { paragraphs } from "../../text/words.ts";
import { finishSentence, finishValue, sentenceGrammar, valueGrammar } from "./grammar.ts";
import type { Token } from "./llama.ts";
import { type NextTokens, peopleOf, probabilitiesOf } from "./shares.ts";

// Each question continues the interview's text by itself, as plain text. In its chat format a small model is nearly
// always sure, and follows the wording more than the offer.

/** A model that has read an interview's text. All tokens here come after that text. */
export interface Interviewee {
  tokenize(text: string): Token[];
  next: NextTokens;
  write(tokens: Token[], grammar: string): Promise<{ text: string; finished: boolean }>;
}

/** By field, how many of 100 people give each answer. */
type Shares = Map<string, [answer: string, people: number][]>;

interface Asked {
  interview: Interview;
  schema: JsonSchema;
  shares: Shares;
}

const YES_NO = ["Yes", "No"];

function questionText({ ask, options }: FieldQuestion): string {
  const list = options && ["Options:", ...options.map((option) => `- ${option}`)].join("\n");
  return paragraphs(list, `Q: ${ask}\nA:`);
}

/** All that the model is shown, except the request for a reason that follows an answer. */
export function interviewBrief({ text, questions }: Interview): Brief {
  const asked = questions.filter(({ wants }) => ["shares", "ticks", "value"].includes(wants));
  return { shared: "", own: paragraphs(text, ...asked.map(questionText)) };
}

async function peopleFor(model: Interviewee, asked: string, answers: string[]): Promise<[string, number][]> {
  const texts = answers.map((answer) => model.tokenize(`${asked} ${answer}`));
  const people = peopleOf(await probabilitiesOf(texts, model.next));
  return answers.map((answer, i) => [answer, people[i] as number]);
}

/** Each option is a yes/no question of its own. */
async function ticksFor(model: Interviewee, question: FieldQuestion): Promise<[string, number][]> {
  const ticks: [string, number][] = [];
  for (const option of question.options ?? []) {
    const asked = questionText({ ...question, ask: `${question.ask} Would you tick "${option}"?` });
    const [yes] = await peopleFor(model, asked, YES_NO);
    ticks.push([option, yes?.[1] as number]);
  }
  return ticks;
}

export async function readShares(model: Interviewee, questions: FieldQuestion[]): Promise<Shares> {
  const shares: Shares = new Map();
  for (const question of questions) {
    const { field, wants, options = YES_NO } = question;
    if (wants === "shares") shares.set(field, await peopleFor(model, questionText(question), options));
    if (wants === "ticks") shares.set(field, await ticksFor(model, question));
  }
  return shares;
}

/** The two answers whose reasons are wanted: yes and no, or the commonest two options. */
function sidesOf({ field, options }: FieldQuestion, shares: Shares): string[] {
  if (!options) return YES_NO;
  return (shares.get(field) ?? []).toSorted((a, b) => b[1] - a[1]).map(([answer]) => answer);
}

/** What one question is answered with. Nothing, if the model's text was cut off. */
async function answerTo(
  model: Interviewee,
  question: FieldQuestion,
  { interview, schema, shares }: Asked,
): Promise<unknown> {
  const { field, wants, options } = question;
  const people = shares.get(field);
  if (people) return options ? Object.fromEntries(people) : people[0]?.[1];
  const fieldSchema = schema.properties?.[field] as JsonSchema;
  const lead = interview.questions.find((other) => other.field === interview.lead);
  if (wants === "value" || !lead) {
    const { text, finished } = await model.write(model.tokenize(questionText(question)), valueGrammar(fieldSchema));
    return finished ? finishValue(text, fieldSchema) : undefined;
  }
  const side = (interview.sides ?? sidesOf(lead, shares))[wants === "reason" ? 0 : 1];
  if (side === undefined) return null;
  const opening = `${questionText(lead)} ${side}.\nQ: You said ${side}. In one short sentence, why?\nA:`;
  const { text, finished } = await model.write(model.tokenize(opening), sentenceGrammar(fieldSchema));
  return finished ? finishSentence(text, fieldSchema) : undefined;
}

/** The shares as they were read, and the other fields as the model writes them, all at once. */
export async function writeReply(model: Interviewee, asked: Asked): Promise<Reply> {
  const { questions } = asked.interview;
  const values = await Promise.all(questions.map((question) => answerTo(model, question, asked)));
  const text = JSON.stringify(Object.fromEntries(questions.map(({ field }, i) => [field, values[i]])));
  return values.includes(undefined) ? { text, stop: "truncated" } : { text };
}
