import type { InitResult } from "../../kinds/define.ts";
import { kindOf } from "../../kinds/index.ts";
import { init } from "../../operations/init.ts";
import { count } from "../../text/words.ts";
import type { Handler, Input } from "../command.ts";

/** A council's words are its rounds, then its topic. Without a number in front, they are all topic. */
export function studyWords({ rounds, topic, ...flags }: Input): Input {
  const words = [rounds, topic]
    .flat()
    .filter((word) => word !== undefined)
    .map(String);
  const hasRounds = /^-?[\d.]+$/.test(words[0] ?? "");
  return { ...flags, rounds: hasRounds ? Number(words.shift()) : undefined, topic: words.join(" ") || undefined };
}

function describe({ run, kind, units, calls, budget, approval, seed, notes, message }: InitResult): string {
  if (message) return [message, ...notes].join("\n");
  const size = count(units, kindOf({ kind }).unit) + (calls === units ? "" : `, ${calls} calls`);
  const dealing = kindOf({ kind }).poll?.isSample ? [`Seed ${seed} (same seed, same cards).`] : [];
  return [`${run}: ${kind} of ${size}, budget ${budget}, approval ${approval}.`, ...dealing, ...notes].join("\n");
}

export const handleInit: Handler = async (input, context) => {
  const result = await init(studyWords(input), context);
  return { result, text: () => describe(result) };
};
