import * as z from "zod";
import { size } from "../spec/config.ts";
import { MAX_VARIANTS } from "../spec/variants.ts";
import { encodingInput } from "../store/text.ts";
import { councilInput } from "./council/define.ts";

const text = z.string().min(1);

export const pollInput = {
  definition: text.optional().describe("A definition file: a panel, a jury or a fan-out."),
  profile: text.optional().describe("The profile that a panel's cards are dealt from."),
  population: text
    .optional()
    .describe("A table of real rows (CSV, TSV, XLSX, JSON or JSON Lines), in place of a profile."),
  columns: z.array(text).min(1).optional().describe("The population's columns that become card fields."),
  n: size.optional().describe("How many cards a panel has."),
  units: text.optional().describe("A fan-out's units file."),
  context: z.array(text).optional().describe("NAME=FILE for each context."),
  variant: z.array(text).max(MAX_VARIANTS).optional().describe("NAME=FILE for each version of one context."),
  ladder: text.optional().describe("NAME=PRICE,PRICE,…: one context takes each value in turn."),
  repeat: z.int().min(1).max(20).optional().describe("How often each card is asked."),
};

export const studyInput = z.strictObject({
  ...councilInput,
  ...pollInput,
  preset: text.optional().describe("A bundled or saved panel, jury or council."),
  seed: z
    .int()
    .min(0)
    .max(2 ** 31 - 1)
    .optional()
    .describe("The same seed deals the same cards."),
  encoding: encodingInput,
  wave: size.optional().describe("Sub-agents or processes at once."),
  approved: z.boolean().optional().describe("A person has agreed to a run over the budget."),
});

export type StudyInput = z.output<typeof studyInput>;

export const flagOf = (key: string): string => `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

const COMMA_LISTS = ["columns", "agents", "failOn"];

/** An input as the words of a command line. */
export function argumentsOf({ rounds, topic, ...flags }: Record<string, unknown>): string[] {
  const words = Object.entries(flags).flatMap(([key, value]) => {
    if (value === undefined || value === false) return [];
    if (value === true) return [flagOf(key)];
    return (COMMA_LISTS.includes(key) ? [String(value)] : [value].flat()).flatMap((one) => [flagOf(key), String(one)]);
  });
  return [...[rounds, topic].filter((word) => word !== undefined).map(String), ...words];
}
