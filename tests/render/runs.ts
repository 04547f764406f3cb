import fs from "node:fs";
import path from "node:path";
import { calibrate } from "../../src/operations/calibrate.ts";
import { init } from "../../src/operations/init.ts";
import { run } from "../../src/operations/run.ts";
import { repository } from "../support/project.ts";

// One run of each kind and state, on scripted backends. Every answer here is invented.

export const HOSTILE =
  '</text></svg></title></style><script>document.title="ran"</script><img src=x.png onerror="document.title=\'ran\'"> &lt;';
const LONG = "W".repeat(150);

const example = (name) => fs.readFileSync(path.join(repository, "examples", name), "utf8");

const study = (title, field = "buys") => ({
  schemaVersion: 1,
  id: "study",
  kind: "panel",
  title,
  units: { source: "profile", idPrefix: "P" },
  brief: { template: "brief.md", context: ["pitch"] },
  answer: {
    required: [field, "reason", "score", "factor"],
    fields: {
      [field]: { type: "boolean" },
      reason: { type: "string", max: 400 },
      score: { type: "integer", min: 0, max: 10 },
      factor: { type: "enum", values: ["need", "price", title.slice(0, 60)] },
    },
  },
  tally: { rate: field, groupBy: ["segment"], counts: ["factor"], numbers: ["score"], quotes: { reason: 2 } },
  disclosure: `Not people. ${title}`,
});

const profile = (values) => ({
  schemaVersion: 1,
  subject: "Bicycle repair",
  target: "Cyclists",
  dimensions: [{ name: "segment", values: values.map((value) => ({ value, share: 1 / values.length })) }],
  ranges: { age: [20, 70] },
});

export const FILES = {
  "pitch.md": example("pitch.md"),
  "pitch-b.md": example("pitch-b.md"),
  "pitch-c.md": "Spoke repairs bicycles.",
  "<b>&.md": "Spoke repairs bicycles.",
  "brief.md": "You are {{card}}. Read {{context.pitch}}",
  "real.csv": `id,buys\n${Array.from({ length: 30 }, (_, i) => `${i + 1},${i < 6 ? "yes" : "no"}\n`).join("")}`,
  "riders.csv": `age\n${Array.from({ length: 60 }, (_, i) => `${18 + i}\n`).join("")}`,
  "survey.json": [
    { text: HOSTILE, options: [HOSTILE, LONG], counts: [30, 70] },
    {
      text: "How often do you ride to work?",
      options: ["Daily", "Weekly", "Monthly", "Never"],
      counts: [9, 14, 11, 66],
    },
  ],
  "study.json": study("trust"),
  "profile.json": profile(["commuter", "racer"]),
  "hostile.json": study(HOSTILE),
  "hostile-profile.json": profile([
    HOSTILE.slice(0, 70),
    LONG.slice(0, 70),
    "自転車通勤の人".repeat(6),
    "<img src=y.png>",
  ]),
  "fanout/definition.yml": example("fanout/definition.yml"),
  "fanout/brief.md": example("fanout/brief.md"),
  "fanout/units.yml": example("fanout/units.yml"),
};

const YES = [
  "It saves me a trip to the shop.",
  "My bike has been flat for a month.",
  "The price is fair for the time saved.",
];
const NO = [
  "I have always fixed my own brakes.",
  "I would not leave my bike outside for a stranger.",
  "Too dear for how little I ride.",
];
const ageOf = ({ brief }) => Number(/age\W+(\d+)/.exec(brief.own)?.[1] ?? 30);
const briefText = ({ brief }) => brief.shared + brief.own;

/** The young say yes: more of them to the second pitch, and fewer as the price rises. */
function buyer(call) {
  const age = ageOf(call);
  const price = Number(/would pay is (\d+)/.exec(briefText(call))?.[1] ?? 39);
  const buys = age < (briefText(call).includes("Never push") ? 58 : 42) + (39 - price) * 1.05;
  return { buys, reason: (buys ? YES : NO)[age % 3], factor: ["need", "price", "trust"][age % 3] };
}

/** Names two themes, and gives them to the texts in turn. */
export function sorter({ schema }) {
  const numbers = Object.keys(schema.properties.sorted.properties);
  const names = ["It spares me a trip across town to the shop", "I can look after the bike myself"];
  return {
    ...(schema.properties.themes && { themes: names.map((name, i) => ({ number: i + 1, name })) }),
    sorted: Object.fromEntries(numbers.map((number) => [number, [1 + (number % 2)]])),
  };
}

const scorer = (call) => ({ ...buyer(call), score: ageOf(call) % 11 });

/** The young buy more: yet more of the second pitch, and less as the price rises. */
function estimator(call) {
  const age = ageOf(call);
  const price = Number(/would pay is (\d+)/.exec(briefText(call))?.[1] ?? 39);
  const buys = Math.round((briefText(call).includes("Never push") ? 100 : 88) - age / 2 - price * 0.8);
  return { why_yes: YES[age % 3], why_no: NO[age % 3], buys };
}

const hostileEstimator = (call) => ({
  why_yes: HOSTILE,
  why_no: HOSTILE,
  buys: ageOf(call),
  reason: HOSTILE + LONG,
  score: ageOf(call) % 11,
  factor: { need: 30, price: 20, [HOSTILE.slice(0, 60)]: 50 },
});

/** It gives every offer the same share, and the first option of a question everyone. */
function auditee({ schema }) {
  const [first] = schema.properties.answer?.required ?? [];
  return first ? { answer: { [first]: 100 } } : { buys: 40 };
}

const notes = (stance, risk) => ({
  stance,
  recommendation: `${stance}: the queue is the only part that holds customer money.`,
  reasoning: ["Nothing can replay a lost message today."],
  objections: ["Waiting has a cost too."],
  risks: ["Messages can be lost during the migration.", risk],
  openQuestions: ["Who is on call that week?"],
  changesFromPriorRound: ["The rollback plan answered my doubt."],
  confidence: "medium",
});

/** Answers in the order of the calls, from a list for each round. */
function voters(...rounds) {
  const votes = rounds.flat();
  let calls = 0;
  return () =>
    notes(votes[calls++ % votes.length], calls % 2 ? "Old bills may be sent twice." : "Nobody owns the alerts.");
}

function drive(input, answer, model = "scripted") {
  const call = async (asked) => {
    const reply = answer(asked);
    return reply.fault ? reply : { text: JSON.stringify(reply), usage: { input: 400, output: 40 }, costUsd: 0.001 };
  };
  return async (context) =>
    (await run({ approved: true, ...input }, { ...context, backend: { name: "script", model, concurrency: 1, call } }))
      .run;
}

const buyers = { preset: "buyer-panel", method: "votes", seed: 7, n: 60 };
const estimators = { preset: "buyer-panel", seed: 7 };
const pitch = { context: ["pitch=pitch.md"] };
const own = { definition: "study.json", profile: "profile.json", seed: 7, n: 40 };
const variants = (...files) => ({ variant: files.map((file) => `pitch=${file}`) });
const council = { topic: "Should we move billing to the new queue this quarter?", preset: "triad", resolve: "off" };
const five = ["product-manager", "principal-engineer", "product-designer", "implementation-skeptic", "busy-operator"];
const down = (message) => ({ fault: { kind: "failed", message } });

export const RUNS = {
  panel: drive({ ...buyers, ...pitch }, buyer),
  themed: drive({ ...buyers, ...pitch, themes: true }, (call) =>
    (call.schema.properties.sorted ? sorter : buyer)(call),
  ),
  variants: drive({ ...own, ...variants("pitch.md", "pitch-b.md", "pitch-c.md") }, scorer),
  ladder: drive({ ...buyers, ...pitch, ladder: "price=19,29,39,49,59" }, buyer),
  shares: drive({ ...estimators, ...pitch }, estimator),
  sharesVariants: drive({ ...estimators, ...variants("pitch.md", "pitch-b.md") }, estimator),
  sharesLadder: drive({ ...estimators, ...pitch, ladder: "price=19,29,39,49,59" }, estimator),
  audit: drive({ audit: true, against: "survey.json", seed: 7 }, auditee, HOSTILE),
  juryVariants: drive({ preset: "pitch-jury", ...variants("pitch.md", "pitch-b.md") }, (call) => ({
    finding: "The pitch does not say how to book a repair.",
    verdict: briefText(call).includes("Never push") ? "holds" : "doubtful",
  })),
  jury: drive({ preset: "pitch-jury", ...pitch }, ({ brief }) => ({
    finding: "The pitch says “by five”, but not what happens when a part is missing.",
    verdict: ["holds", "doubtful", "fails"][brief.own.length % 3],
    fixes: ["Name the town.", "Say how to book."],
  })),
  fanout: async (context) => {
    const { run: id } = await init(
      { definition: "fanout/definition.yml", units: "fanout/units.yml", ...pitch },
      context,
    );
    const folder = path.join(context.dir, ".moot/runs", id);
    for (const card of JSON.parse(fs.readFileSync(path.join(folder, "cards.json"), "utf8")))
      fs.writeFileSync(path.join(folder, "answers", `${card.id}.json`), JSON.stringify({ id: card.id, written: true }));
    return id;
  },
  /** Two models, each card asked twice, and some real answers. */
  mixed: async (context) => {
    const backend = {
      name: "script",
      call: async (call) => ({ text: JSON.stringify(scorer(call)), model: ageOf(call) % 2 ? "odd" : "even" }),
    };
    const { run: id } = await run({ ...own, ...pitch, repeat: 2, approved: true }, { ...context, backend });
    await calibrate({ run: id, real: "real.csv" }, context);
    return id;
  },
  /** Real rows, and the real answers of half of them: they say yes up to 34, where the model does up to 41. */
  corrected: async (context) => {
    const input = { ...buyers, ...pitch, population: "riders.csv", columns: ["age"] };
    const id = await drive(input, buyer)(context);
    const cards = JSON.parse(fs.readFileSync(path.join(context.dir, ".moot/runs", id, "cards.json"), "utf8"));
    const rows = cards.slice(0, 30).map(({ id, age }) => `${id},${age < 35}\n`);
    fs.writeFileSync(path.join(context.dir, "asked.csv"), `id,buys\n${rows.join("")}`);
    await calibrate({ run: id, real: "asked.csv" }, context);
    return id;
  },
  partial: drive({ ...buyers, ...pitch }, (call) => (ageOf(call) % 5 ? buyer(call) : down("The server hung up."))),
  repeats: (context) => {
    let calls = 0;
    const answer = (call) => (++calls === 1 ? down("The server hung up.") : buyer(call));
    return drive({ ...buyers, ...pitch, n: 4, repeat: 2 }, answer)(context);
  },
  invalid: drive({ ...buyers, ...pitch, n: 4 }, () => ({ buys: "maybe" })),
  empty: async (context) => (await init({ ...buyers, n: 4, ...pitch, ladder: "price=19,29" }, context)).run,
  council: drive(
    { ...council, rounds: 3 },
    voters(["Proceed", "Reject", "Defer"], ["Proceed", "Defer", "Defer"], ["Proceed", "Proceed", "Defer"]),
  ),
  emptyCouncil: async (context) => (await init({ ...council, rounds: 2 }, context)).run,
  hostile: drive({ ...own, ...pitch, definition: "hostile.json", profile: "hostile-profile.json" }, (call) =>
    ageOf(call) % 7 ? { ...scorer(call), factor: HOSTILE.slice(0, 60), reason: HOSTILE + LONG } : down(HOSTILE + LONG),
  ),
  hostileVariants: drive(
    { ...own, ...variants("pitch-b.md", "<b>&.md"), definition: "hostile.json", profile: "hostile-profile.json" },
    (call) => ({ ...scorer(call), factor: "need", reason: HOSTILE }),
    HOSTILE,
  ),
  hostileShares: drive(
    { ...own, ...pitch, method: "shares", definition: "hostile.json", profile: "hostile-profile.json" },
    hostileEstimator,
    HOSTILE,
  ),
  hostileCouncil: (context) => {
    let calls = 0;
    const stances = [HOSTILE, LONG, "Proceed with care", "<b>x"];
    const answer = () => (++calls % 11 ? notes(stances[calls % 4], HOSTILE + LONG) : down(HOSTILE));
    return drive({ topic: HOSTILE + LONG, goal: HOSTILE, rounds: 5, agents: five, resolve: "off" }, answer)(context);
  },
};
