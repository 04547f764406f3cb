import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { randomStream } from "../../src/analysis/random.ts";
import { ask } from "../../src/operations/ask.ts";
import { calibrate } from "../../src/operations/calibrate.ts";
import { report } from "../../src/operations/report.ts";
import { run } from "../../src/operations/run.ts";
import { scratchProject } from "../support/project.ts";
import { sorter } from "./runs.ts";

// Every id of this file starts with "zq", which no word does.

const questions = [
  {
    id: "zq_a",
    ask: "Would you order it?",
    type: "scale",
    options: ["Never", "Hardly", "Perhaps", "Likely", "Surely"],
  },
  { id: "zq_b", ask: "Do you cook?", type: "yesno" },
  { id: "zq_c", ask: "Where is lunch from?", type: "choice", options: ["Home", "Canteen", "Shop"] },
  { id: "zq_d", ask: "What would you add?", type: "multi", options: ["Bread", "Salad"] },
  { id: "zq_e", ask: "What matters most?", type: "rank", options: ["Cost", "Taste", "Speed"] },
  { id: "zq_f", ask: "Would you recommend the canteen?", type: "nps", if: { zq_c: "Canteen" } },
  { id: "zq_g", ask: "How many dollars a week?", type: "number", min: 0 },
  { id: "zq_h", ask: "What holds you back?", type: "text" },
];

const jury = {
  schemaVersion: 1,
  id: "launch",
  kind: "jury",
  title: "Is the soup offer ready?",
  units: { source: "list", list: ["money", "law", "taste", "delivery"].map((lens) => ({ id: lens, lens })) },
  brief: { template: "brief.md", context: ["pitch"] },
  answer: {
    required: ["zq_reason", "zq_a", "zq_b", "zq_c"],
    fields: {
      zq_reason: { type: "string", description: "Why do you say so?" },
      zq_a: { type: "boolean", description: "Is it ready to launch?" },
      zq_b: { type: "integer", min: 0, max: 10, description: "How strong is it, out of ten?" },
      zq_c: { type: "list", description: "What would you change?" },
    },
  },
  tally: { rate: "zq_a", numbers: ["zq_b"] },
  disclosure: "Simulated jurors are not people.",
};

const FILES = {
  "jury.json": jury,
  "brief.md": "Your lens is {{card.lens}}. {{context.pitch}}",
  "pitch.md": "Soup at your desk, for $6.",
  "people.csv": `age,home_area\n${Array.from({ length: 16 }, (_, i) => `${20 + i},${i % 2 ? "north" : "south"}\n`).join("")}`,
  "real.csv": "id,zq_b\nR001,yes\nR002,no\nR003,no\nR004,yes\nR005,no\n",
};

const SAYINGS = [
  "A warm lunch would save me the walk to the canteen.",
  "I bring my own food, and six dollars adds up over a month.",
  "Nothing here says what goes into it or who cooks it.",
  "My meetings move too often for a fixed delivery time.",
];

/** A value that fits a schema, drawn at random. */
function drawn(schema, stream) {
  const pick = (items) => items[stream.below(items.length)];
  if (schema.anyOf) return drawn(schema.anyOf[0], stream);
  if (schema.enum) return pick(schema.enum.filter((option) => option !== null));
  const [type] = [schema.type].flat();
  if (type === "string") return `${pick(SAYINGS)} ${pick(SAYINGS)}`;
  if (type === "boolean") return pick([true, false]);
  if (type === "array") return schema.items.enum?.filter((option) => option !== null) ?? [drawn(schema.items, stream)];
  if (type !== "object") return stream.below(schema.maximum === 100 ? 100 : 11);
  const fields = Object.entries(schema.properties);
  if (fields.every(([, { maximum }]) => maximum === 100)) {
    const [most] = pick(fields);
    return Object.fromEntries(fields.map(([option]) => [option, option === most ? 105 - 5 * fields.length : 5]));
  }
  return Object.fromEntries(fields.map(([name, field]) => [name, drawn(field, stream)]));
}

function answer(call) {
  if (call.schema.properties.sorted) return sorter(call);
  const reply = drawn(call.schema, randomStream(call.brief.shared + call.brief.own));
  return reply.stance ? { ...reply, stance: reply.stance.length % 2 ? "Proceed" : "Defer" } : reply;
}

const backend = { name: "script", model: "scripted", call: async (call) => ({ text: JSON.stringify(answer(call)) }) };

const show = { pitch: "pitch.md" };
const variants = { promise: ["Warm", "Quick"].map((label) => ({ label, text: `${label} soup, every day.` })) };
const ladder = { price: ["$4", "$6", "$9"] };
const followUps = async (run, context) => {
  await ask({ run, question: "What would change your mind?", where: ["home_area=north"], approved: true }, context);
  await ask({ run, question: "Which day suits you?", option: ["Monday", "Friday"], approved: true }, context);
};

const SURVEYS = [
  ["plain", {}],
  ["with versions", { variants }],
  ["with a ladder", { ladder }],
  ["with versions and a ladder", { variants, ladder }],
  ["calibrated", {}, (run, context) => calibrate({ run, real: "real.csv", field: "zq_b" }, context), "real people"],
  ["with themes and follow-ups", {}, followUps, "Follow-up: Which day"],
];

const people = { survey: "survey.json", population: "people.csv", columns: ["age", "home_area"], n: 16, seed: 1 };
const pitch = { context: ["pitch=pitch.md"] };

const CASES = [
  ...["shares", "votes"].flatMap((method) =>
    SURVEYS.map(([name, more, after, holds = "Do you cook?"]) => ({
      name: `a survey by ${method}, ${name}`,
      survey: { title: "Soup", method, show, questions, ...more },
      input: { ...people, themes: after === followUps },
      after,
      holds,
    })),
  ),
  ...["shares", "votes"].map((method) => ({
    name: `the buyer panel by ${method}`,
    input: { preset: "buyer-panel", method, n: 24, seed: 1, themes: true, ...pitch },
    ids: /\b(buys|factor|why_yes|why_no|paying_bills)\b/,
    holds: "I can look after the bike myself",
  })),
  { name: "the pitch jury", input: { preset: "pitch-jury", ...pitch }, ids: /\b(finding|fixes)\b/, holds: "Jurors" },
  { name: "a jury with a yes or no", input: { definition: "jury.json", ...pitch }, holds: "Is it ready to launch?" },
  {
    name: "a council",
    input: { topic: "Should we sell soup?", preset: "triad", rounds: 2, resolve: "off" },
    ids: /product-manager|openQuestions|changesFromPriorRound/,
    holds: "Main risks",
  },
];

const JARGON = /zq|home_area|\bunits?\b|b minus a|McNemar|t-test|Holm|PPI|p-value|--[a-z]|\bmoot [a-z]/i;

/** The text of a page up to its method, with that of its charts and folds, and a space between any two elements. */
function pageText(source) {
  const [, before] = /<main[^>]*>(.*)<h2>Method<\/h2>/s.exec(source);
  return parseHTML(`<main>${before.replaceAll("<", " <")}</main>`).document.querySelector("main").textContent;
}

test.each(CASES)("$name is told in plain words up to the method", async ({ survey, input, after, ids, holds }) => {
  const project = scratchProject({ ...FILES, ...(survey && { "survey.json": survey }) });
  const context = { ...project.context, backend };
  const { run: id, status } = await run({ approved: true, ...input }, context);
  expect(status).toBe("complete");
  await after?.(id, context);
  const page = pageText(project.read((await report({ run: id }, context)).path));
  const { out } = await project.moot("tally", id);
  const [terminal] = out.slice(out.indexOf("\n")).split(/^Method$/m);
  for (const text of [page, terminal.replaceAll(id, "")]) {
    expect(text).toContain(holds);
    expect(text.split("\n").filter((line) => JARGON.test(line) || ids?.test(line))).toEqual([]);
  }
});
