import { afterAll, expect, test } from "vitest";
import { z } from "zod";
import { loadModel } from "../../src/backends/local/adapter.ts";
import { localBackend } from "../../src/backends/local/engine.ts";
import { backendEnv, SMALL_MODEL } from "./support/local-model.ts";

const loaded = await loadModel(SMALL_MODEL, backendEnv);
const backend = localBackend(loaded, SMALL_MODEL);
afterAll(() => backend.close());

const BUYS = { field: "buys", ask: "Would you buy it?", wants: "shares" };
const REASONS = [
  { field: "why_yes", ask: "Why?", wants: "reason" },
  { field: "why_no", ask: "Why not?", wants: "other-reason" },
];
const reason = { type: ["string", "null"], maxLength: 200 };
const properties = {
  why_yes: reason,
  why_no: reason,
  loaves: { type: "integer", minimum: 2, maximum: 9 },
  likes: { type: "array", items: { type: "string", maxLength: 30 }, maxItems: 2 },
};

function interview(text, questions, { seed = 1, signal = new AbortController().signal } = {}) {
  const call = { run: "r", brief: { shared: "", own: "" }, maxOutputTokens: 300, timeoutMs: 1e6, seed };
  const schema = { type: "object", properties };
  return backend.call({ ...call, schema, interview: { text, questions, lead: "buys" } }, signal);
}

const answerTo = async (...asked) => JSON.parse((await interview(...asked)).text);

/** The probabilities of some words after a text and a question, from the whole distribution of a fresh context. */
async function oddsOf(words, ...texts) {
  const context = await loaded.model.createContext({ contextSize: 256 });
  const tokens = texts.flatMap((text) => loaded.model.tokenize(text));
  const stream = context.getSequence().evaluateWithMetadata(tokens, { probabilities: true }, { yieldEogToken: true });
  const { probabilities } = (await stream.next()).value;
  await stream.return();
  await context.dispose();
  return words.map((word) => probabilities.get(loaded.model.tokenize(` ${word}`)[0]));
}

function expectTempered(people, odds) {
  const roots = odds.map(Math.sqrt);
  const total = roots.reduce((a, b) => a + b);
  for (const [i, number] of people.entries()) expect(Math.abs(number - (100 * roots[i]) / total)).toBeLessThan(2.5);
}

test.each(["You love bread, and a loaf is free.", "You hate bread, and a loaf costs $900."])(
  "a share is the model's odds of yes, whatever the seed: %s",
  async (text) => {
    const odds = await oddsOf(["Yes", "No"], `${text}\n\n`, `Q: ${BUYS.ask}\nA:`);
    for (const seed of [1, 2]) {
      const { text: reply, usage } = await interview(text, [BUYS], { seed });
      expectTempered([JSON.parse(reply).buys], odds);
      expect(usage.output).toBe(0);
    }
  },
);

test("options that share a first word divide its odds by their second", async () => {
  const [text, options] = ["Ann likes only green tea.", ["green tea", "green apples", "coffee"]];
  const asked = "Options:\n- green tea\n- green apples\n- coffee\n\nQ: Which?\nA:";
  const [green, coffee] = await oddsOf(["green", "coffee"], `${text}\n\n`, asked);
  const [tea, apples] = await oddsOf(["tea", "apples"], `${text}\n\n`, `${asked} green`);
  const { likes } = await answerTo(text, [{ field: "likes", ask: "Which?", wants: "shares", options }]);
  expectTempered(Object.values(likes), [(green * tea) / (tea + apples), (green * apples) / (tea + apples), coffee]);
});

test("fifty long options that begin alike get 100 people between them", async () => {
  const options = Array.from({ length: 50 }, (_, n) => `I would take the number ${n} bus, if it is not "très" late`);
  const { bus } = await answerTo("You live in a town.", [{ field: "bus", ask: "Which?", wants: "shares", options }]);
  expect(Object.keys(bus)).toEqual(options);
  expect(Object.values(bus).reduce((a, b) => a + b)).toBe(100);
});

test("the other fields are valid, no reason is null, and each text is evaluated once", async () => {
  const values = ["loaves", "likes"].map((field) => ({ field, ask: `Your ${field}?`, wants: "value" }));
  const texts = Array.from({ length: 12 }, (_, n) => `${n} is your number. ${"A shop sells fresh bread. ".repeat(25)}`);
  const replies = await Promise.all(
    texts.map((text, seed) => interview(text, [...REASONS, BUYS, ...values], { seed })),
  );
  const sentence = z.string().min(1).max(200);
  const valid = z.strictObject({
    why_yes: sentence,
    why_no: sentence,
    buys: z.int().min(0).max(100),
    loaves: z.int().min(2).max(9),
    likes: z.array(z.string().max(30)).max(2),
  });
  for (const { text, usage } of replies) {
    valid.parse(JSON.parse(text));
    expect(usage.input - usage.cacheRead).toBeLessThan(2 * loaded.model.tokenize(texts[0]).length);
  }
});

test("an interview that is stopped, or too long, holds up no other", async () => {
  const stopped = interview("word ".repeat(2000), [BUYS], { signal: AbortSignal.timeout(100) });
  const tooLong = interview("word ".repeat(9000), [BUYS]);
  const other = answerTo("A loaf costs $1.", [BUYS]);
  expect(await stopped).toHaveProperty("fault");
  expect(await tooLong).toMatchObject({ fault: { kind: "failed", message: expect.stringMatching(/takes 8192/) } });
  expect(await other).toHaveProperty("buys");
});
