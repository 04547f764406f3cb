import fc from "fast-check";
import { expect, test } from "vitest";
import { interviewBrief, readShares, writeReply } from "../../src/backends/local/interview.ts";
import { withoutDate } from "../../src/backends/local/prompt.ts";
import { peopleOf, probabilitiesOf } from "../../src/backends/local/shares.ts";

/** A model whose tokens are words. `odds` has the probability of a word after the word before it. */
function wordModel(odds, written = () => ({ text: " Because.", finished: true })) {
  const reads = [];
  return {
    reads,
    tokenize: (text) => text.split(" "),
    async next(tokens, candidates) {
      reads.push(tokens.at(-1));
      return candidates.map((word) => odds[tokens.at(-1).split("\n").at(-1)]?.[word] ?? 0);
    },
    write: async (tokens) => written(tokens.join(" ")),
  };
}

const probabilities = (model, ...options) =>
  probabilitiesOf(
    options.map((option) => model.tokenize(`A: ${option}`)),
    model.next,
  );
const near = (...numbers) => numbers.map((number) => expect.closeTo(number, 6));

test("a long option is at no disadvantage, and words that are no option do not count", async () => {
  const model = wordModel({ "A:": { never: 0.1, only: 0.3 } });
  expect(await probabilities(model, "never", "only when it is on sale")).toEqual(near(0.25, 0.75));
  expect(model.reads).toEqual(["A:"]);
});

test("options that share their first words are told apart where they differ", async () => {
  const model = wordModel({ "A:": { by: 0.8, on: 0.2 }, the: { bus: 0.1, train: 0.3 } });
  expect(await probabilities(model, "by the bus", "on foot", "by the train")).toEqual(near(0.2, 0.2, 0.6));
  expect(model.reads).toEqual(["A:", "the"]);
});

test("an option that begins another gets all that does not go on", async () => {
  const model = wordModel({ "A:": { agree: 0.5, disagree: 0.5 }, agree: { strongly: 0.2 } });
  expect(await probabilities(model, "agree", "agree strongly", "disagree")).toEqual(near(0.4, 0.1, 0.5));
});

test("options that the model cannot tell apart, or never writes, share alike", async () => {
  expect(await probabilities(wordModel({}), "a", "b")).toEqual(near(0.5, 0.5));
  expect(await probabilities(wordModel({}), "a", "a")).toEqual(near(0.5, 0.5));
});

test("odds of 9 to 1 become 3 to 1", () => {
  expect(peopleOf([0.9, 0.1])).toEqual([75, 25]);
});

test("any probabilities become 100 whole people, in the same order", () => {
  const weights = fc.array(fc.double({ min: 1e-30, max: 1, noNaN: true }), { minLength: 1, maxLength: 50 });
  fc.assert(
    fc.property(weights, (given) => {
      const people = peopleOf(given.toSorted((a, b) => b - a));
      expect(people.every(Number.isInteger)).toBe(true);
      expect(people.reduce((a, b) => a + b)).toBe(100);
      expect(people).toEqual(people.toSorted((a, b) => b - a));
    }),
  );
});

const text = { type: ["string", "null"], maxLength: 200 };
const SCHEMA = { type: "object", properties: { first: text, second: text, spend: { type: "integer" } } };
const INTERVIEW = {
  text: "You are a baker.",
  questions: [
    { field: "first", ask: "For?", wants: "reason" },
    { field: "second", ask: "Against?", wants: "other-reason" },
    { field: "buys", ask: "Buy?", wants: "shares" },
    { field: "day", ask: "When?", wants: "shares", options: ["Monday", "Friday", "Sunday"] },
    { field: "spend", ask: "How much?", wants: "value" },
  ],
};
const ODDS = { "A:": { Yes: 0.01, No: 0.09, Monday: 0.01, Friday: 0.04, Sunday: 0.49 } };

/** Gives the question and the answer that it was asked to explain. */
function explaining(prompt) {
  const [, question, answer] = /Q: (\w+)\?.*A: (\w+)\./s.exec(prompt) ?? [];
  return { text: answer ? ` ${question} ${answer}.` : " 12", finished: true };
}

async function replyTo(interview, model) {
  const shares = await readShares(model, interview.questions);
  return writeReply(model, { interview, schema: SCHEMA, shares });
}

test.each([
  ["buys", "Buy Yes.", "Buy No."],
  ["day", "When Sunday.", "When Friday."],
])("a reply has the shares that were read, and reasons for two sides of %s", async (lead, first, second) => {
  const reply = await replyTo({ ...INTERVIEW, lead }, wordModel(ODDS, explaining));
  const day = { Monday: 10, Friday: 20, Sunday: 70 };
  expect(JSON.parse(reply.text)).toEqual({ first, second, buys: 25, day, spend: 12 });
  expect(reply.stop).toBeUndefined();
});

test("a reply with a field that was cut off says so", async () => {
  const model = wordModel(ODDS, () => ({ text: ' "It', finished: false }));
  expect(await replyTo({ ...INTERVIEW, lead: "buys" }, model)).toMatchObject({ stop: "truncated" });
});

test("the brief that is kept has the text and each question", () => {
  expect(interviewBrief(INTERVIEW).own).toBe(
    "You are a baker.\n\nQ: Buy?\nA:\n\nOptions:\n- Monday\n- Friday\n- Sunday\n\nQ: When?\nA:\n\nQ: How much?\nA:",
  );
});

test("a chat template loses the statement that writes the date, and nothing else", () => {
  expect(withoutDate(String.raw`{{- "A\n" -}}{{- "Today Date: " ~ today ~ "\n" -}}{{- "B" -}}`)).toBe(
    String.raw`{{- "A\n" -}}{{- "B" -}}`,
  );
});
