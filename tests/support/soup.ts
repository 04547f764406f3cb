import { randomStream } from "../../src/analysis/random.ts";
import { run } from "../../src/operations/run.ts";
import { sorted } from "./sorter.ts";

// A survey with every type of question, and a model that answers it at random.

const questions = [
  { id: "buys", ask: "Would you buy it?", type: "yesno" },
  { id: "likes", ask: "How appealing is it?", type: "scale", options: ["Not at all", "A little", "Quite", "Very"] },
  { id: "lunch", ask: "Where is lunch from?", type: "choice", options: ["Home", "Canteen", "Shop, or café"] },
  { id: "adds", ask: "What would you add?", type: "multi", options: ["Bread", "Salad"] },
  { id: "matters", ask: "What matters most?", type: "rank", options: ["Cost", "Taste", "Speed"] },
  { id: "tells", ask: "Would you recommend the canteen?", type: "nps", if: { lunch: "Canteen" } },
  { id: "spends", ask: "How many dollars a week?", type: "number", min: 0 },
  { id: "doubt", ask: "What holds you back?", type: "text" },
];

const INCOMES = ['"under $25,000"', '"$25,000 or more"'];
const rows = Array.from({ length: 48 }, (_, i) => `${20 + i},${i % 3 ? "north" : "south"},${INCOMES[i % 2]}\n`);

export const SOUP_FILES = {
  "pitch.md": "Secret soup at your desk.",
  "people.csv": `age,area,income\n${rows.join("")}`,
};

export const VERSIONS = { promise: ["Warm", "Quick"].map((label) => ({ label, text: `${label} soup, every day.` })) };
export const PRICES = { price: ["$4", "$6", "$9"] };

const SAYINGS = [
  "The price adds up",
  "I doubt the taste",
  "I have no time",
  "The taste is worth the price",
  "<b>Who</b> cooks",
];

/** A value that fits a schema. */
function drawn(schema, stream) {
  const pick = (items) => items[stream.below(items.length)];
  if (schema.anyOf) return drawn(schema.anyOf[0], stream);
  if (schema.enum) return pick(schema.enum.filter((option) => option !== null));
  const [type] = [schema.type].flat();
  if (type === "string") return `${pick(SAYINGS)}, after ${stream.below(90)} lunches.`;
  if (type === "boolean") return pick([true, false]);
  if (type === "array") {
    const options = schema.items.enum?.toSorted(() => pick([-1, 1])) ?? [drawn(schema.items, stream)];
    return options.length === 2 ? options.slice(stream.below(3)) : options;
  }
  if (type !== "object") return stream.below(schema.maximum === 100 ? 100 : 11);
  const fields = Object.entries(schema.properties);
  if (fields.every(([, { maximum }]) => maximum === 100)) {
    const [[most], rest] = [pick(fields), 1 + stream.below(8)];
    return Object.fromEntries(fields.map(([name]) => [name, name === most ? 100 - rest * (fields.length - 1) : rest]));
  }
  return Object.fromEntries(fields.map(([name, field]) => [name, drawn(field, stream)]));
}

export const soupAnswer = (schema, brief) =>
  schema.properties.sorted ? sorted(brief) : drawn(schema, randomStream(brief));

/** It never answers about one call in twelve, so that some cards lack a version. */
export const soupBackend = {
  name: "script",
  model: "scripted",
  async call({ schema, brief: { shared, own } }) {
    const isLost = !schema.properties.sorted && randomStream(`${own}${shared}`).below(12) === 0;
    if (isLost) return { fault: { kind: "failed", message: "The server hung up." } };
    return { text: JSON.stringify(soupAnswer(schema, `${shared}\n\n${own}`)) };
  },
};

/** Writes the survey into a project that has `SOUP_FILES`, and gives the input that runs it. */
export function soupInput(project, more = {}) {
  project.write("soup.json", { title: "Soup", method: "votes", show: { pitch: "pitch.md" }, questions, ...more });
  return {
    survey: "soup.json",
    population: "people.csv",
    columns: ["age", "area", "income"],
    n: 48,
    seed: 1,
    approved: true,
  };
}

export const runSoup = async (project, more = {}, themes = true) =>
  (await run({ ...soupInput(project, more), themes }, { ...project.context, backend: soupBackend })).run;
