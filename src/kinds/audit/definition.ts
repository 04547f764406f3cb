import type { AnswerSchema } from "../../engine/answer-schema.ts";
import type { BaseDefinition, Study } from "../../engine/study.ts";

/** The variants that show one product, by their places in the run. */
export interface Product {
  name: string;
  wordings: number[];
  dearer: number;
  absurd: number;
}

/** A question of the user's past survey. */
export interface AskedQuestion {
  variant: number;
  options: string[];
  counts: number[];
  answer: AnswerSchema;
}

export interface AuditDefinition extends BaseDefinition {
  kind: "audit";
  /** The first cards answer the controls, in pairs: a tight budget, then the same person with an ample one. The rest answer the questions. */
  controlCards: number;
  products: Product[];
  /** What is asked about a product. The run's template is its brief. */
  answer: AnswerSchema;
  questions: AskedQuestion[];
  questionTemplate: string;
}

export type AuditStudy = Study<AuditDefinition>;

/** The field that holds the share who would buy. */
export const BUYS = "buys";
/** The field that holds a question's shares. */
export const CHOICE = "answer";

export const jobId = (card: string, variant: number): string => `${card}.${variant + 1}`;
