import type { Behind } from "../render/behind.ts";
import type { Card } from "../spec/card.ts";
import type { Cut } from "../spec/cut.ts";
import type { QuestionType } from "./poll/survey/question.ts";
import type { Told } from "./told.ts";

// Reading a run's answers one by one.

export interface AnswersQuery extends Omit<Behind, "unit">, Cut {
  offset: number;
  limit: number;
}

export interface ListedAnswer {
  card: Card;
  variant?: string;
  /** Under shares: the part of the card that gives the options which were asked for. */
  share?: number;
  told: Told[];
}

export interface AnswersPage {
  /** The question in its own words. */
  ask?: string;
  /** Which answers these are, and how many, in words. */
  about: string;
  /** How many there are on all pages, and of how many before an option or a theme was chosen. */
  total: number;
  of: number;
  /** The option's or theme's share, as the tally gives it. Versions and prices are never pooled. */
  share?: number;
  offset: number;
  listed: ListedAnswer[];
}

/** A trait or an answer by which cards can be chosen. `field` is for `by`, and each `where` for `where`. */
export interface Facet {
  field: string;
  label: string;
  values: { label: string; where: string }[];
  /** It chooses whom to ask, but cannot cut the count. */
  isAskOnly?: boolean;
}

/** What a run can be read by, and asked. */
export interface Choices {
  facets: Facet[];
  followUpTypes: readonly QuestionType[];
  questions?: { id: string; label: string; options: string[]; themes: { name: string; label: string }[] }[];
  /** What the tally sets side by side: versions, or else prices. */
  variants?: string[];
  variantsAre?: "versions" | "prices";
  /** With both versions and prices. */
  prices?: string[];
  comparedPrice?: string;
}
