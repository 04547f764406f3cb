import { scratchProject } from "./project.ts";

export const definition = {
  schemaVersion: 1,
  id: "shoppers",
  kind: "panel",
  title: "Shoppers read the offer",
  units: { source: "profile", idPrefix: "S" },
  brief: { template: "brief.md", context: ["pitch"] },
  answer: {
    required: ["id", "buys", "reason"],
    fields: {
      buys: { type: "boolean" },
      reason: { type: "string", max: 200 },
      factor: { type: "enum", values: ["price", "need", "trust"] },
    },
  },
  tally: { rate: "buys", groupBy: ["segment"], counts: ["factor"], quotes: { reason: 2 } },
  disclosure: "Simulated shoppers are not people.",
};

export const profile = {
  schemaVersion: 1,
  subject: "A soup subscription",
  target: "Shoppers",
  dimensions: [{ name: "segment", values: ["town", "country"].map((value) => ({ value, share: 0.5 })) }],
  ranges: { age: [20, 70] },
};

/** A scratch project that holds a small panel. */
export const panelProject = (files = {}) =>
  scratchProject({
    "panel.json": definition,
    "profile.json": profile,
    "brief.md":
      "You are {{unit.id}}, from the {{card.segment}}, aged {{card.age}}.\n{{context.pitch}}\nWrite to {{answer.path}}.",
    "pitch.md": "Fresh soup at your door every Monday.",
    ...files,
  });

/** The flags for that panel with `n` units. */
export const unapprovedPanel = (n) => [
  "--definition",
  "panel.json",
  "--profile",
  "profile.json",
  "--context",
  "pitch=pitch.md",
  "--n",
  n,
  "--seed",
  7,
];

export const panel = (n) => [...unapprovedPanel(n), "--approved"];

/** The same panel, as the input of an operation. */
export const panelInput = (n) => ({
  definition: "panel.json",
  profile: "profile.json",
  context: ["pitch=pitch.md"],
  n,
  seed: 7,
  approved: true,
});

/** The flags that send a run to a mock provider. */
export const sortingOn = ({ url }, model = "test-model") => [
  "--backend",
  "openai",
  "--base-url",
  url,
  "--model",
  model,
];

/** The same, where every call is to be a card's. */
export const on = (provider, model) => [...sortingOn(provider, model), "--no-themes"];

export const unitOf = (text) => /You are (S\d+)/.exec(text)[1];

/** What each unit says, as a function of its id alone. */
export const opinionOf = (unit) => ({ buys: Number(unit.slice(1)) % 3 === 0, reason: `The reason of ${unit}.` });

/** What a host's sub-agent writes for a unit. */
export const answerOf = (id) => ({ id, ...opinionOf(id) });

/** For `startProvider`: replies with the opinion of the unit that is asked. */
export const giveOpinion = ({ user }) => ({ answer: opinionOf(unitOf(user)) });

/** A backend as a plain value, which records its calls. */
export function scripted(
  respond = (call) => ({ text: JSON.stringify(opinionOf(unitOf(call.brief.own))) }),
  facts = {},
) {
  const calls = [];
  return {
    name: "scripted",
    model: "m",
    calls,
    call: async (call, signal) => respond(call, calls.push(call) - 1, signal),
    ...facts,
  };
}
