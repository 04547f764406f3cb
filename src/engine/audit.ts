import { digest } from "../text/digest.ts";

/** What an audit found of one model. */
export interface AuditFigures {
  /** When the audit's run was made. */
  at: string;
  passed: boolean;
  controls: { passed: number; of: number };
  /** The gap in a share that 19 in 20 pairs of wordings of one offer stayed within. */
  rewording: number;
  /** Against real people's answers: the mean total variation of the model, and of a uniform guess. Null if not measured. */
  error: number | null;
  uniformError: number | null;
  /** How many questions those are over. */
  questions: number;
}

/** By `auditKey`. */
export type Audits = Record<string, AuditFigures>;

/** A digest, so that a run which is passed on does not name its owner's other models. */
export const auditKey = ({ backend, model }: { backend: string; model?: string }): string =>
  digest(`${backend} ${model ?? ""}`);

/** A model forecasts if its error is at most this part of a uniform guess's. */
const FORECASTS_WITHIN = 0.75;

export const canForecast = ({ error, uniformError }: AuditFigures): boolean =>
  error !== null && uniformError !== null && error <= FORECASTS_WITHIN * uniformError;
