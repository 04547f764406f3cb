import { mapValues } from "../../../analysis/describe.ts";
import { clip, spokenName } from "../../../text/words.ts";
import type { Definition, Poll } from "../definition.ts";
import { shownVariants } from "../offers.ts";
import type { PollTraits } from "../traits.ts";

/** What a run's result needs, to be told without the names of its fields. */
export interface Words {
  /** What one card is called. */
  who: string;
  /** The most cards that the customer list can give, where nobody is dealt twice. */
  mostCards?: number;
  /** By answer field: its question. A scale also has the options that count as yes. */
  asked: Record<string, { ask: string; top?: string[]; isNps?: true }>;
  /** What the cards were shown, by context: a text or a picture, and in how many versions. */
  shown: { name: string; isPicture: boolean; versions: number }[];
}

const ASK_MAX = 200;

export const askOf = ({ questions, answer }: Definition, name: string): string =>
  questions?.find(({ id }) => id === name)?.ask ?? answer.fields[name]?.description ?? spokenName(name);

export function wordsOf({ definition, manifest, pictures = {} }: Poll, { who }: PollTraits): Words {
  const asked = mapValues(definition.answer.fields, (_, name) => {
    const { top, type } = definition.questions?.find(({ id }) => id === name) ?? {};
    return { ask: clip(askOf(definition, name), ASK_MAX), top, isNps: type === "nps" || undefined };
  });
  const variants = shownVariants(manifest).map((place) => manifest.variants[place]?.files ?? {});
  const shown = Object.keys(variants[0] ?? {}).map((name) => {
    const keys = [...new Set(variants.map((files) => files[name] as string))];
    return { name, isPicture: keys.every((key) => Object.hasOwn(pictures, key)), versions: keys.length };
  });
  const mostCards = manifest.population?.weight ? undefined : manifest.population?.size;
  return { who: definition.method === "shares" ? "simulated profile" : who, mostCards, asked, shown };
}
