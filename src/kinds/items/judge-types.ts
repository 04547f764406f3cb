import type * as z from "zod";
import type { driveFlags } from "../../runner/flags.ts";
import type { NamedText } from "../../spec/source.ts";
import type { ItemVerdict } from "./definition.ts";
import type { ItemTally } from "./summarize.ts";

/** A `z.object` of any zod 4, whose answers are of the type `A`. */
export interface ObjectSchema<A> {
  _zod: { output: A };
}

/** A lens, or a lens with a name and with who answers for it. */
export type Judge = string | { id?: string; lens: string; model?: string; backend?: string };

type KeysHolding<A, V> = { [K in keyof A]-?: NonNullable<A[K]> extends V ? K : never }[keyof A];
type FreeTextKeys<A> = { [K in keyof A]-?: string extends A[K] ? K : never }[keyof A];
type ChoiceKeys<A> = Exclude<KeysHolding<A, string | boolean>, FreeTextKeys<A>>;

/** The fields that can be voted in. */
export type VotingKey<A> = ChoiceKeys<A> | KeysHolding<A, number>;

/** The field that decides where none is named: the enum or boolean, or else the number. */
export type UsualKey<A> = [ChoiceKeys<A>] extends [never] ? KeysHolding<A, number> : ChoiceKeys<A>;

type BackendInput = Omit<z.input<z.ZodObject<typeof driveFlags>>, "dryRun" | "themes">;

export interface JudgeInput<I, A, P> extends BackendInput {
  /** Texts, or objects. An object's `id` names it, and its other keys are shown. */
  items: readonly I[];
  judges: readonly Judge[];
  /** What every judge is asked. It may refer to `{{item}}` or `{{item.KEY}}`. */
  prompt: string;
  schema: ObjectSchema<A>;
  /** The field that decides, where the schema has several that could. */
  primary?: P;
  /** The key that holds the right verdict of some items. No judge sees it. */
  gold?: string;
  /** Ask every judge, even once an item's majority is settled. */
  all?: boolean;
  seed?: number;
  /** What the prompt refers to as `{{context.NAME}}`: a path or a text. */
  context?: Record<string, string | NamedText>;
}

export interface JudgedItem<I, A, V> extends ItemVerdict<V> {
  /** As it was given. */
  item: I;
  /** By judge: the whole answer. */
  answers: Record<string, A>;
}

export interface Judgement<I, A, V> extends Omit<ItemTally, "items"> {
  /** Unless it is `complete`, some answers are missing: see `reason` and `calls.gaps`. */
  status: "complete" | "incomplete" | "paused";
  reason?: string;
  /** In the order in which they were given. */
  items: JudgedItem<I, A, V>[];
}
