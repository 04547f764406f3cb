import { sum } from "../../analysis/describe.ts";
import { quotas } from "../../analysis/quotas.ts";
import type { AnswerField, AnswerSchema } from "../../engine/answer-schema.ts";
import type { Brief } from "../../engine/call.ts";
import type { Answer } from "../../engine/fields/field-type.ts";
import { messageOf } from "../../error.ts";
import { type Dimension, type Profile, parseProfile } from "../../spec/profile.ts";
import { fieldOf } from "../../spec/table/columns.ts";
import { fenced } from "../../text/escape.ts";

const GROUPS = { min: 2, max: 6 };

const trait = (description: string): AnswerField => ({ type: "string", min: 1, max: 40, description });
const groups: AnswerField = {
  type: "records",
  description:
    "2 to 6 groups by that trait. The note says what such a person is like; the weight, how common they are.",
  fields: {
    value: { type: "string", min: 1, max: 60 },
    note: { type: "string", max: 200 },
    weight: { type: "integer", min: 1, max: 100 },
  },
};
const age: AnswerField = { type: "integer", min: 1, max: 110 };

const fields: AnswerSchema["fields"] = {
  first_trait: trait("A word or two for the trait that most divides this audience."),
  first_groups: groups,
  second_trait: trait("Another trait, unrelated to the first."),
  second_groups: groups,
  youngest: age,
  oldest: age,
  situations: { type: "list", maxItems: 8, description: "Everyday circumstances, each of which fits every group." },
};

/** Flat, and with whole weights in place of shares, so that a small model can fill it in. */
export const audienceSchema: AnswerSchema = { fields, required: Object.keys(fields) };

const EXAMPLE = {
  first_trait: "telescope",
  first_groups: [
    { value: "owns one", note: "has spent money on the hobby", weight: 30 },
    { value: "borrows one", note: "is not sure that it will last", weight: 70 },
  ],
  second_trait: "night sky at home",
  second_groups: [
    { value: "dark", note: "watches from the garden", weight: 20 },
    { value: "bright", note: "must drive for an hour", weight: 80 },
  ],
  youngest: 16,
  oldest: 75,
  situations: ["has little free time", "has just moved house"],
};

export const audienceBrief = (audience: string): Brief => ({
  shared:
    "You sketch the audience of a simulated survey. Split it by two traits that change how its members would answer. " +
    "The traits are combined at random, so any group of one must fit any group of the other. " +
    "Include the indifferent and the hard to please. Write in the language of the description.\n\n" +
    `An example of the form, for amateur astronomers:\n${JSON.stringify(EXAMPLE)}`,
  own: `The audience:\n${fenced(audience)}`,
});

function dimensionOf(name: unknown, listed: unknown): Dimension {
  const rows = listed as { value: string; note: string; weight: number }[];
  const total = sum(rows.map(({ weight }) => weight));
  const shares = rows.map(({ weight }) => weight / total);
  const thousandths = quotas(shares, 1000);
  const values = rows.map(({ value, note }, i) => {
    const group = { value: value.trim(), share: (thousandths[i] ?? 0) / 1000 };
    return note.trim() ? { ...group, note: note.trim() } : group;
  });
  return { name: fieldOf(String(name).trim()), values };
}

/** The profile that a model's answer stands for. */
export function profileFrom(audience: string, answer: Answer): Profile {
  const situation = answer.situations as string[];
  const dimensions = [
    dimensionOf(answer.first_trait, answer.first_groups),
    dimensionOf(answer.second_trait, answer.second_groups),
  ];
  // An age drawn apart from an age group would contradict it.
  const byAge = dimensions.some(({ name }) => /(^|[_-])age($|[_-])/.test(name));
  return {
    schemaVersion: 1,
    target: `${audience.replace(/\.$/, "")} (model-drafted profile)`,
    dimensions,
    ranges: byAge ? {} : { age: [answer.youngest, answer.oldest] as [number, number] },
    pools: situation.length > 0 ? { situation } : {},
  };
}

/** Why a draft cannot be dealt from, in words for the model that wrote it. */
export function draftProblems(profile: Profile): string[] {
  if (profile.dimensions.some(({ name }) => name === fieldOf(EXAMPLE.second_trait)))
    return ["It copies the example. Find traits of the audience that was given."];
  const misfits = profile.dimensions
    .filter(({ values }) => values.length < GROUPS.min || values.length > GROUPS.max)
    .map(({ name, values }) => `"${name}" needs ${GROUPS.min} to ${GROUPS.max} groups, not ${values.length}.`);
  if (misfits.length) return misfits;
  try {
    parseProfile({ name: "profile.json", text: JSON.stringify(profile) });
    return [];
  } catch (error) {
    const lines = messageOf(error).split("\n");
    return lines.map((line) => line.replace(/^profile.json\S* /, ""));
  }
}
