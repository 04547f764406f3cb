import { largeChange } from "./change.ts";
import type { Stage } from "./stage.ts";
import { PITCH, writeJury } from "./work.ts";

/** One thing that a user does: an operation and its input, and the web app's request for the same, if it has one. */
export interface Step {
  name: string;
  verb: string;
  input: Record<string, unknown>;
  web?: { action: string; input: object };
}

interface Feature {
  sizes: [small: number, large: number];
  of: string;
  /** Writes its files. */
  prepare(stage: Stage, size: number): Step[] | Promise<Step[]>;
}

const run = "latest";
const ROLES = ["product-manager", "principal-engineer", "product-designer", "product-engineer", "code-reviewer"];

const QUESTIONS = [
  { id: "buys", ask: "Would you buy it?", type: "yesno" },
  { id: "value", ask: "How good is its value?", type: "scale", options: ["Poor", "Fair", "Good", "Very good"] },
  { id: "today", ask: "What do you use today?", type: "choice", options: ["Paper", "A spreadsheet", "An app"] },
  { id: "wants", ask: "What would you add?", type: "multi", options: ["Payroll", "Tax", "Quotes"] },
  { id: "change", ask: "What would you change?", type: "text" },
];

const started = (name: string, verb: string, input: Step["input"]): Step => ({
  name,
  verb,
  input,
  web: { action: "start", input: { task: verb, input } },
});

const read = (name: string, verb: string, action: string, more: object = {}): Step => ({
  name,
  verb,
  input: { run, ...more },
  web: { action, input: { run, ...more } },
});

const result = read("result", "tally", "report");
const report = read("report", "report", "downloadReport", { material: false });
const exported = (format: string): Step => read(format, "export", "downloadData", { format });

export const FEATURES: Record<string, Feature> = {
  survey: {
    sizes: [30, 10_000],
    of: "cards",
    prepare(stage, n) {
      stage.write("survey.yml", { n, method: "votes", show: { pitch: { text: PITCH } }, questions: QUESTIONS });
      return [
        started("run, with themes", "run", { survey: "survey.yml", seed: 1 }),
        result,
        read("cut", "tally", "report", { by: ["today"], where: ["sex=female"] }),
        read("answers", "answers", "answers", { question: "change" }),
        report,
        exported("xlsx"),
        started("follow-up", "ask", { run, question: "Why not?", where: ["buys=no", "sex=female"] }),
      ];
    },
  },
  jury: {
    sizes: [20, 10_000],
    of: "items",
    prepare(stage, count) {
      writeJury(stage, count);
      return [
        { name: "run", verb: "run", input: { definition: "jury.json", items: "items.csv" } },
        result,
        exported("csv"),
      ];
    },
  },
  council: {
    sizes: [1, 5],
    of: "rounds",
    prepare: (_, rounds) => [
      started("run", "run", { rounds, topic: "Add a free tier?", agents: ROLES }),
      result,
      report,
    ],
  },
  review: {
    sizes: [10, 500],
    of: "files",
    async prepare(stage, count) {
      await largeChange(stage, count);
      return [{ name: "run", verb: "review", input: {} }, result, exported("sarif")];
    },
  },
};
