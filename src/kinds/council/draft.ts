import { randomStream, shuffled } from "../../analysis/random.ts";
import type { Draft } from "../../engine/study.ts";
import { type Agent, cardOf } from "../../spec/agent.ts";
import { stanceKey } from "../../spec/council.ts";
import { type Shown, splitShown } from "../../spec/picture.ts";
import { invalidInput } from "../../spec/source.ts";
import { slugOf } from "../../text/names.ts";
import { clip, either, quoted, suggestion } from "../../text/words.ts";
import type { ReviewedChange } from "../change/change.ts";
import type { Council } from "./definition.ts";

const DISCLOSURE =
  "These are AI agents playing roles, not people. Agents on one model tend to err together, so agreement is no proof.";

/** Everything that a council is made of, already read. */
export interface CouncilParts {
  terms: Pick<Council, "topic" | "rounds" | "goal" | "decision" | "words" | "resolve" | "failOn" | "untilSettled">;
  agents: Agent[];
  orchestrator?: Agent;
  docs: Shown[];
  change?: ReviewedChange;
  preset?: string;
  seed?: number;
}

/** `--fail-on` as decision words. A word that no stance can be would let everything pass, so it is refused. */
export function blockingWords(typed: readonly string[], words: readonly string[]): string[] {
  if (typed.length && !words.length)
    throw invalidInput('--fail-on needs decision words. Add --decision "Ready / Revise / Reject".');
  const includes = (list: readonly string[], word: string): boolean => list.map(stanceKey).includes(stanceKey(word));
  const unknown = typed.find((word) => !includes(words, word));
  if (unknown === undefined) return words.filter((word) => includes(typed, word));
  const problem = `--fail-on takes ${either(words.map(quoted))}, not ${quoted(unknown)}.`;
  throw invalidInput(problem + suggestion(unknown, words));
}

const withoutText = ({ text: _, ...rest }: ReviewedChange): Council["diff"] => rest;

export function councilDraft(parts: CouncilParts): Draft<Council> {
  const { terms, agents, orchestrator, docs, change, preset, seed = 1 } = parts;
  const { topic, rounds, words } = terms;
  const keyOf = (i: number): string => `doc-${i + 1}`;
  const { contexts: texts, pictures } = splitShown(docs.map((doc, i) => [keyOf(i), doc]));
  return {
    definition: {
      kind: "council",
      id: slugOf(topic, 32) || "council",
      title: clip(topic, 200),
      disclosure: DISCLOSURE,
      ...terms,
      orchestrator: orchestrator && cardOf(orchestrator),
      docs: docs.map(({ name }, i) => ({ key: keyOf(i), name })),
      diff: change && withoutText(change),
    },
    template: "",
    cards: agents.map(cardOf),
    contexts: change ? { ...texts, diff: change.text } : texts,
    pictures,
    setup: {
      seed,
      preset,
      variants: [{ name: "", files: {}, values: {} }],
      repeat: 1,
      calls: agents.length * rounds + (orchestrator ? rounds - 1 : 0),
      optionOrder: words.length ? { stance: shuffled(words, randomStream(`${seed}:stance`)) } : {},
    },
    notes: [],
  };
}
