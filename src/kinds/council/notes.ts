import type { AnswerSchema } from "../../engine/answer-schema.ts";
import type { Field } from "../../engine/fields/index.ts";
import { stanceKey } from "../../spec/council.ts";

export const CONFIDENCE = ["low", "medium", "high"] as const;
export type Confidence = (typeof CONFIDENCE)[number];

/** What every agent answers in every round. */
export interface Notes {
  stance: string;
  recommendation: string;
  reasoning: string[];
  objections: string[];
  risks: string[];
  changesFromPriorRound: string[];
  openQuestions: string[];
  confidence: Confidence;
}

/** One agent's valid answer in one round. */
export interface Vote extends Notes {
  agent: string;
  round: number;
}

/** What the orchestrator answers between two rounds. */
export interface Pass {
  directive: string;
  questionResolutions?: { question: string; status: "consensus" | "directional" | "deferred"; answer: string }[];
  deferredQuestions?: string[];
}

const points = (description: string): Field => ({ type: "list", maxItems: 20, description });

/**
 * Models write fields in order, so the key points come before the stance that should follow from them.
 * They are not asked for as `reasoning`: Claude may take that for a request for its thinking, and refuse.
 */
export function notesSchema(words: string[]): AnswerSchema {
  const stance: Field = words.length
    ? { type: "enum", values: words, description: "Your vote." }
    : { type: "string", min: 1, max: 200, description: "Your vote, in one to three words." };
  const fields: Record<Exclude<keyof Notes, "reasoning"> | "keyPoints", Field> = {
    keyPoints: points("The few facts or arguments that support your vote, strongest first."),
    stance,
    recommendation: { type: "string", min: 1, description: "One sentence: what should happen, and why." },
    objections: points("The best arguments against your own recommendation."),
    risks: points("What could go wrong: one risk each, in a sentence that stands alone."),
    openQuestions: points("What you would need to know, and cannot tell from the material."),
    changesFromPriorRound: points("What you changed since your last answer, and why. Empty in round 1."),
    confidence: { type: "enum", values: [...CONFIDENCE], description: "In your recommendation." },
  };
  return { fields, required: Object.keys(fields), lenient: true, storedAs: { keyPoints: "reasoning" } };
}

export const PASS_SCHEMA: AnswerSchema = {
  fields: {
    directive: { type: "string", min: 1, description: "What the next round must address, in a few sentences." },
    questionResolutions: {
      type: "records",
      fields: {
        question: { type: "string", min: 1, max: 1000 },
        status: { type: "enum", values: ["consensus", "directional", "deferred"] },
        answer: { type: "string", max: 1000 },
      },
      description:
        'Open questions that now have an answer, each copied word for word: "consensus" if the notes agree on it, ' +
        '"directional" if they lean to it, "deferred" if it needs facts that nobody here has.',
    },
    deferredQuestions: points("Other questions that must wait for facts."),
  },
  required: ["directive"],
  lenient: true,
};

export interface Side {
  stance: string;
  agents: string[];
  count: number;
}

/** Largest first, and equals in the order given. */
export function sidesOf(votes: readonly Pick<Vote, "agent" | "stance">[]): Side[] {
  const sides = new Map<string, Side>();
  for (const { agent, stance } of votes) {
    const side = sides.get(stanceKey(stance)) ?? { stance: stance.trim().replace(/[.。]$/, ""), agents: [], count: 0 };
    sides.set(stanceKey(stance), { ...side, agents: [...side.agents, agent], count: side.count + 1 });
  }
  return [...sides.values()].sort((a, b) => b.count - a.count);
}

/** The side with the most votes, unless another has as many. */
export const leaderOf = ([first, second]: readonly Side[]): Side | undefined =>
  first?.count === second?.count ? undefined : first;
