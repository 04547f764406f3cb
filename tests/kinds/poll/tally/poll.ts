import { optionOrder } from "../../../../src/engine/jobs.ts";
import { apply, emptyState } from "../../../../src/engine/state.ts";
import { KINDS } from "../../../../src/kinds/index.ts";
import { definitionSchema } from "../../../../src/kinds/poll/definition.ts";
import { pollJobs } from "../../../../src/kinds/poll/jobs.ts";
import { underMethod } from "../../../../src/kinds/poll/method.ts";
import { computeTally } from "../../../../src/kinds/poll/tally/tally.ts";
import { layoutTally } from "../../../../src/kinds/poll/view/tally.ts";
import { renderTerminal } from "../../../../src/render/text.ts";
import { unitId } from "../../../../src/spec/card.ts";

export const MOTIVES = ["cost", "time", "trust"];

export const definition = {
  schemaVersion: 1,
  id: "riders",
  kind: "panel",
  title: "Riders see the offer",
  units: { source: "profile", idPrefix: "R" },
  brief: { template: "brief.md", context: ["pitch"] },
  answer: {
    required: [],
    fields: {
      buys: { type: "boolean" },
      motive: { type: "enum", values: MOTIVES },
      why: { type: "string" },
      score: { type: "number", min: 0, max: 10_000 },
    },
  },
  tally: { rate: "buys", groupBy: ["segment"], counts: ["motive"], quotes: { why: 2 }, numbers: ["score"] },
  disclosure: "Simulated units are not people.",
};

export const INVALID_TWICE = [{ problems: ["Not JSON."] }, { problems: ["Not JSON."] }];

function callOf(job, said) {
  const call = { type: "call", job, by: { backend: "test", model: said.model ?? "one" } };
  if (typeof said === "string") return { ...call, result: { status: "failed", fault: said } };
  if (said.problems) return { ...call, result: { status: "invalid", reply: "", problems: said.problems } };
  return { ...call, result: { status: "valid", answer: said.answer ?? said } };
}

/** A study and its folded journal. `reply` gives each job its answer, a string for a fault, or attempts' fields. */
export function poll(n, reply, { variants = ["pitch.md"], card, template = "{{card}}", change, ...setup } = {}) {
  const manifest = {
    id: "riders-1",
    seed: 1,
    repeat: 1,
    arguments: [],
    optionOrder: { motive: MOTIVES },
    variants: variants.map((name) => ({ name, files: {}, values: {} })),
    ...setup,
  };
  const cards = Array.from({ length: n }, (_, i) => ({
    id: unitId("R", i, n),
    segment: i < n / 2 ? "city" : "country",
    ...card?.(i),
  }));
  const study = {
    manifest,
    cards,
    template,
    contexts: {},
    definition: underMethod(definitionSchema.parse({ ...definition, ...change }), change?.method),
  };
  const state = emptyState();
  for (const job of pollJobs(study)) {
    const said = reply({ ...job, i: job.index, options: optionOrder(manifest, "motive", job.index) });
    if (said === undefined) continue;
    for (const attempt of [said].flat()) apply(state, callOf(job, attempt));
  }
  return { study, state };
}

export function tallied(...args) {
  const { study, state } = poll(...args);
  const traits = KINDS[study.definition.kind].poll;
  const tally = JSON.parse(JSON.stringify(computeTally(study, state, traits)));
  return { ...tally, text: renderTerminal(layoutTally(tally, traits)) };
}
