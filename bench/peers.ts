import type { Measured, Stage } from "./stage.ts";
import { PITCH } from "./work.ts";

/** A panel as a peer gets it: Moot's cards, the same pitch and the same provider. */
export interface PeerJob {
  program: string;
  cards: string[];
  concurrency: number;
  url: string;
}

const QUESTION = `${PITCH}\n\nWould you pay for this with your own money? Say why, and what weighed most.`;
const SCHEMA = {
  type: "object",
  properties: {
    reason: { type: "string" },
    buys: { type: "boolean" },
    factor: { type: "string", enum: ["need", "price", "trust", "effort", "alternative", "other"] },
  },
  required: ["reason", "buys", "factor"],
  additionalProperties: false,
};

/** Its fastest form, one call a unit: no synthesis by a model, and free text, since `--schema` adds a second call. */
function althing(stage: Stage, { program, cards, concurrency, url }: PeerJob): Promise<Measured> {
  stage.write("personas.yml", { personas: cards.map((background, n) => ({ name: `Buyer ${n + 1}`, background })) });
  stage.write("survey.yml", { instrument: { version: 1, questions: [{ text: QUESTION }] } });
  const files = ["--personas", "personas.yml", "--instrument", "survey.yml"];
  const run = ["panel", "run", ...files, "--no-synthesis", "--strict", "--max-concurrent", concurrency];
  return stage.measure([program, "--model", "gpt-4o-mini", "--output-format", "json", ...run], {
    OPENAI_BASE_URL: url,
    OPENAI_API_KEY: "dummy",
  });
}

/** It has no command for this. It runs here, and not on its makers' servers, with one free-text question and no cache. */
function edsl(stage: Stage, { program, cards, concurrency, url }: PeerJob): Promise<Measured> {
  stage.write("job.json", { cards, question: QUESTION });
  const script = [
    "import json, edsl",
    'job = json.load(open("job.json"))',
    'agents = edsl.AgentList([edsl.Agent(traits={"card": card}) for card in job["cards"]])',
    'model = edsl.Model("mock", service_name="openai_compatible", rpm=10**7, tpm=10**10)',
    'asked = edsl.QuestionFreeText(question_name="buys", question_text=job["question"]).by(agents).by(model)',
    "asked.run(disable_remote_inference=True, disable_remote_cache=True, cache=False)",
  ];
  return stage.measure([program, "-c", script.join("\n")], {
    OPENAI_COMPATIBLE_BASE_URL: `${url}/v1`,
    OPENAI_COMPATIBLE_API_KEY: "dummy",
    EDSL_MAX_CONCURRENT_TASKS: String(concurrency),
    EDSL_FETCH_TOKEN_PRICES: "False",
  });
}

/** It stores its results, as Moot does, but checks only that a reply is JSON, and draws nothing. */
function promptfoo(stage: Stage, { program, cards, concurrency, url }: PeerJob): Promise<Measured> {
  const response_format = { type: "json_schema", json_schema: { name: "answer", strict: true, schema: SCHEMA } };
  stage.write("promptfoo.json", {
    prompts: [`${QUESTION}\n\nYou are this person: {{card}}`],
    providers: [{ id: "openai:chat:mock", config: { apiBaseUrl: `${url}/v1`, apiKey: "dummy", response_format } }],
    defaultTest: { assert: [{ type: "is-json" }] },
    tests: cards.map((card) => ({ vars: { card } })),
  });
  const quiet = ["--no-cache", "--no-table", "--no-progress-bar", "--no-share"];
  const off = ["TELEMETRY", "UPDATE", "REMOTE_GENERATION"].map((name) => [`PROMPTFOO_DISABLE_${name}`, "1"]);
  const command = [program, "eval", "--config", "promptfoo.json", "--max-concurrency", concurrency, ...quiet];
  return stage.measure(command, Object.fromEntries(off));
}

export const PANEL_PEERS = [
  ["althing", althing],
  ["edsl", edsl],
  ["promptfoo", promptfoo],
] as const;
