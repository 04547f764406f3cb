import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { jsonSchemaOf } from "../../src/engine/answer-schema.ts";
import { parseAnswerFile, parseReply } from "../../src/engine/reply.ts";

const form = {
  required: ["buys", "reason"],
  fields: {
    buys: { type: "boolean" },
    reason: { type: "string", min: 2, max: 40 },
    factor: { type: "enum", values: ["Price", "need"] },
    visits: { type: "integer", min: 0, max: 7 },
    most: { type: "number", min: 0 },
    fixes: { type: "list", maxItems: 2 },
  },
};
const read = (text, stop) => parseReply(form, { text, stop }, { unit: "B001", needsId: false });
const yes = { buys: true, reason: "Close to home." };
const no = { buys: false, reason: "Too dear." };
const json = JSON.stringify;

test.each([
  [
    "prose, then a fence, with braces in the text",
    `Sure {thing}:\n\`\`\`json\n${json({ ...yes, reason: "I like {braces}" })}\n\`\`\``,
    { ...yes, reason: "I like {braces}" },
  ],
  ["a draft inside reasoning", `<think>Perhaps ${json(no)}</think>\n${json(yes)}`, yes],
  ["reasoning that the prompt opened", `Perhaps ${json(no)}</think>${json(yes)}`, yes],
  [
    "a reasoning tag inside the answer",
    json({ ...yes, reason: "a </think> b <think>" }),
    { ...yes, reason: "a </think> b <think>" },
  ],
  ["the same answer twice", `${json(yes)} Again: ${json({ reason: yes.reason, buys: true })}`, yes],
  ["an abandoned start", `{"buys": false,\n${json(yes)}`, yes],
  ["another object beside it", `{"note": 1} ${json(yes)}`, yes],
  [
    "an enum in other letters, and nulls",
    json({ ...yes, id: "B001", factor: "PRICE", most: null }),
    { ...yes, factor: "Price" },
  ],
  ["a length counted in characters", json({ ...yes, reason: "😀".repeat(40) }), { ...yes, reason: "😀".repeat(40) }],
])("counts %s", (_name, text, answer) => {
  expect(read(text)).toEqual({ answer });
});

describe.each([
  ["<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"],
  ["<|channel|>commentary<|message|>", "<|end|><|start|>assistant<|channel|>final <|constrain|>json<|message|>"],
  ["<|channel>thought\n", "<channel|>"],
  ["<unused94>thought\n", "<unused95>"],
  ["[THINK]", "[/THINK]"],
  ["◁think▷", "◁/think▷"],
  ["<seed:think>", "</seed:think>"],
  ["<|START_THINKING|>", "<|END_THINKING|>"],
  ["<|begin_of_thought|>", "<|end_of_thought|>"],
])("reasoning marked by %j", (open, close) => {
  const draft = `Maybe ${json(no)}, or not.`;

  test("gives way to the final answer, even where the prompt opened it", () => {
    expect(read(open + draft + close + json(yes))).toEqual({ answer: yes });
    expect(read(draft + close + json(yes))).toEqual({ answer: yes });
  });

  test("is no answer when the reply ends in prose, or never leaves it", () => {
    expect(read(`${open}${draft}${close}I would pass.`).answer).toBeUndefined();
    expect(read(open + draft).answer).toBeUndefined();
  });

  test("is only text inside an answer", () => {
    const quoting = { ...yes, reason: open.trim() };
    expect(read(json(quoting))).toEqual({ answer: quoting });
  });
});

test("gpt-oss's draft is dropped where the server has stripped its special tokens", () => {
  expect(read(`analysisMaybe ${json(no)}.assistantfinal${json(yes)}`)).toEqual({ answer: yes });
});

test.each([
  [`${json(yes)} or ${json(no)}`, /two different answers/],
  ['{"buys": true, "reason": "Both.", "buys": false}', /"buys" is given twice/],
  [`<think>${json(yes)}`, /no complete JSON object/],
  [json(yes).slice(0, -1), /no complete JSON object/],
  [json({ answer: yes }), /unknown key "answer"/],
  [" ", /empty reply/],
  [json({ ...yes, buys: "maybe" }), /field "buys" must be true or false, not "maybe"/],
  [json({ ...yes, buys: "true" }), /true or false/],
  [json({ ...yes, buys: null }), /true or false/],
  [json({ buys: true }), /"reason" is missing/],
  [json({ ...yes, id: "B002" }), /"id" must be "B001"/],
  [json({ ...yes, reason: "  a " }), /at least 2 characters/],
  [json({ ...yes, visits: 1.5 }), /whole number/],
  [json({ ...yes, visits: 8 }), /at most 7/],
  [json({ ...yes, most: "4" }), /must be a number/],
  ['{"buys": true, "reason": "Huge.", "most": 1e999}', /"most"/],
  [json({ ...yes, factor: "need." }), /"Price" or "need"/],
  [json({ ...yes, fixes: ["a", " "] }), /fixes\[1\]" must not be empty/],
  [json({ ...yes, reson: "x" }), /Did you mean "reason"/],
  ['{"__proto__": {"buys": true}, "reason": "Inherited."}', /"buys" is missing/],
])("refuses %s", (text, problem) => {
  expect(read(text).problems.join(" ")).toMatch(problem);
});

test("a reply that was cut off is never a vote, even if it parses", () => {
  expect(read(json(yes), "truncated").problems[0]).toMatch(/^truncated/);
});

test("an answer file holds one object, with its id", () => {
  expect(parseAnswerFile(form, `${json({ id: "B001", ...yes })}\r\n`, "B001")).toEqual({ answer: yes });
  for (const text of [json(yes), json([{ id: "B001", ...yes }]), `Here: ${json({ id: "B001", ...yes })}`, "null", ""]) {
    expect(parseAnswerFile(form, text, "B001").problems).not.toHaveLength(0);
  }
});

test("the provider's schema requires every field, and makes optional ones nullable", () => {
  const { required, properties, additionalProperties } = jsonSchemaOf(form);
  expect([required, additionalProperties]).toEqual([Object.keys(form.fields), false]);
  expect(properties.factor).toEqual({ type: ["string", "null"], enum: ["Price", "need", null] });
});

const reasons = fc.string({ unit: "binary", minLength: 2, maxLength: 30 }).map((text) => `ok${text}`);
const answers = fc.record(
  { buys: fc.boolean(), reason: reasons, visits: fc.integer({ min: 0, max: 7 }) },
  { noNullPrototype: true },
);
const mixOf = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((parts) => parts.join(""));

test("any valid answer survives any prose around it", () => {
  const prose = mixOf("{", "}", "{ x }", "it's ", "```", "\n", "[", ":", "\\", "太");
  fc.assert(
    fc.property(prose, answers, fc.constantFrom(0, 2), prose, (before, answer, indent, after) => {
      expect(read(before + json(answer, null, indent) + after)).toEqual({ answer });
    }),
    { numRuns: 500 },
  );
});

test("a reply counts exactly when one distinct whole answer stands outside its reasoning", () => {
  const votes = fc.constantFrom(yes, no);
  const piece = fc.oneof(
    votes.map((answer) => ({ text: json(answer), answer })),
    votes.map((draft) => ({ text: json(draft).slice(0, -1) })),
    fc
      .tuple(fc.constantFrom("think", "Reasoning"), votes)
      .map(([tag, draft]) => ({ text: `<${tag}>${json(draft)}</${tag}>` })),
    fc.constant({ text: "</think>", endsReasoning: true }),
    fc.constantFrom("So: ", "\n```json\n", '{"note":"<think>"}').map((text) => ({ text })),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
      const said = pieces.slice(pieces.findLastIndex(({ endsReasoning }) => endsReasoning) + 1);
      const [first, ...others] = new Set(said.flatMap(({ answer }) => answer ?? []));
      expect(read(pieces.map(({ text }) => text).join("")).answer).toEqual(others.length ? undefined : first);
    }),
    { numRuns: 1000 },
  );
});

test("no part of an answer counts as one", () => {
  fc.assert(
    fc.property(answers, fc.nat(), (answer, cut) => {
      expect(read(json(answer).slice(0, cut % json(answer).length)).answer).toBeUndefined();
    }),
  );
});

test("a number counts exactly when it is whole and in bounds", () => {
  fc.assert(
    fc.property(fc.oneof(fc.integer({ min: -3, max: 10 }), fc.double({ min: -3, max: 10, noNaN: true })), (visits) => {
      expect(read(json({ ...yes, visits })).problems === undefined).toBe(
        Number.isInteger(visits) && visits >= 0 && visits <= 7,
      );
    }),
  );
});

test("random fragments give an answer only if that answer is in them", () => {
  const noise = mixOf(
    "{",
    "}",
    '"',
    '{"',
    '"buys"',
    ":",
    "true",
    ",",
    '"reason":"abc"',
    "\\",
    "\n",
    "<think>",
    "</think>",
    "[",
    "]",
    '{"buys":true,',
  );
  fc.assert(
    fc.property(noise, (text) => {
      const { answer, problems } = read(text);
      if (answer) expect([answer, text.includes('"reason":"abc"')]).toEqual([{ buys: true, reason: "abc" }, true]);
      else expect(problems.length).toBeGreaterThan(0);
    }),
    { numRuns: 3000 },
  );
});

test.each(["{", '{"', '{"a":', '{"a":[', '{"a":"\\', "<think>", "{ ", '{"a":1}'])(
  "a megabyte of %s is refused",
  (piece) => {
    expect(read(piece.repeat(1_000_000 / piece.length)).problems).toHaveLength(1);
  },
);
