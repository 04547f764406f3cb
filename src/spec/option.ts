import * as z from "zod";
import { MAX_UNITS, type NamedText } from "./source.ts";

// An operation's options are declared once, with these functions. The command line, MCP and the reference read them.

export interface Flag {
  help: string;
  /** What stands for its value in help, such as `<file>`. A switch has none. */
  value?: string;
  /** It is given by its place, and not by its name. */
  isArgument?: boolean;
  /** Its items are separated by commas. */
  isList?: boolean;
  /** The heading that it stands under in help. */
  group?: string;
  /** The help of its `--no-` form. */
  negated?: string;
  /** A tool call may not give it: it says that a person agreed, or where a prompt and a key go. */
  personOnly?: boolean;
  /** The command line must give it, although a program need not. */
  isRequired?: boolean;
  /** Only a program can give it, so the command line does not offer it. */
  programOnly?: boolean;
  /** What a program may give in place of paths: one value, a list of texts, or texts by name. */
  takes?: "data" | "texts" | "namedTexts";
}

export type OptionSchemas = Record<string, z.ZodType>;

const flags = new WeakMap<z.ZodType, Flag>();

export const flagFor = (schema: z.ZodType | undefined): Flag | undefined => schema && flags.get(schema);

/** An option as its schema has it: required, optional or with a default. */
export function flag<T extends z.ZodType>(schema: T, value: string, help: string, more?: Partial<Flag>): T {
  const described = schema.describe(help);
  flags.set(described, { help, value, ...more });
  return described;
}

export const option = <T extends z.ZodType>(schema: T, value: string, help: string, more?: Partial<Flag>) =>
  flag(schema.optional(), value, help, more);

export const toggle = (help: string, more?: Partial<Flag>) => option(z.boolean(), "", help, more);

export const argument = <T extends z.ZodType>(schema: T, help: string, more?: Partial<Flag>): T =>
  flag(schema, "", help, { isArgument: true, ...more });

export function grouped<T extends OptionSchemas>(group: string, options: T): T {
  for (const schema of Object.values(options)) Object.assign(flagFor(schema) ?? {}, { group });
  return options;
}

export const someText = z.string().min(1);
export const size = z.int().min(1).max(MAX_UNITS);

/** So that a value which is written `as const` fits too. */
export type DeepReadonly<T> = { readonly [K in keyof T]: DeepReadonly<T[K]> };

/** A path. A program may give a `V` or a text, which `valuesAsFiles` replaces before the input is checked. */
export const pathOr = <V>() => someText as z.ZodType<string, string | NamedText | DeepReadonly<V>>;

/** The same for a list of paths, or of `NAME=FILE`, in place of which a program may give a `V`. */
export const pathsOr = <V>(paths: z.ZodType<string[]>) => paths as z.ZodType<string[], readonly string[] | V>;

/** An input file that may be left out. A program may give its content, as a `V` or as a text. */
export const fileOption = <V>(help: string, more?: Partial<Flag>) =>
  option(pathOr<V>(), "<file>", help, { takes: "data", ...more });

/** The same, where the file must be given. */
export const fileFlag = <V>(help: string) => flag(pathOr<V>(), "<file>", help, { takes: "data" });

export const approvedFlag = toggle(
  "the user has agreed to go over the budget (26 calls), and to the commands of a fan-out or plan",
  { personOnly: true },
);

export const flagName = (key: string): string => `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/** An input as the words of a command line. */
export function argumentsOf(input: Record<string, unknown>, options: OptionSchemas = {}): string[] {
  const placed: string[] = [];
  const named: string[] = [];
  for (const [key, value] of Object.entries(input)) {
    const { isArgument, isList } = flagFor(options[key]) ?? {};
    if (value === undefined || value === false) continue;
    if (isArgument) placed.push(String(value));
    else if (value === true) named.push(flagName(key));
    else for (const item of isList ? [value] : [value].flat()) named.push(flagName(key), String(item));
  }
  return [...placed, ...named];
}

/** The values that are given for these keys. */
export const pick = <T extends object>(from: T, keys: object): Partial<T> =>
  Object.fromEntries(Object.entries(from).filter(([key, value]) => key in keys && value !== undefined)) as Partial<T>;
