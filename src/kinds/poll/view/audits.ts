import { type AuditFigures, canForecast } from "../../../engine/audit.ts";
import { HOST, type Respondent } from "../../../engine/events.ts";
import { count, points } from "../../../text/words.ts";
import type { AuditedModel } from "../tally/audits.ts";

const isHost = ({ backend }: Respondent): boolean => backend === HOST.backend;

const nameOf = (by: Respondent): string =>
  isHost(by) ? "The host's model" : `The model ${by.model ?? `of ${by.backend}`}`;

const score = ({ controls }: AuditFigures): string => `${controls.passed} of ${controls.of} controls`;

/** These go before the result. */
export function failedAudits(models: AuditedModel[] = []): string[] {
  return models.flatMap(({ audit, ...by }) =>
    audit?.passed === false
      ? [`Do not rely on this result. ${nameOf(by)} failed its audit, passing only ${score(audit)}.`]
      : [],
  );
}

/** These go after it. */
export function measuredErrors(models: AuditedModel[] = []): string[] {
  return models.flatMap(({ audit, ...by }) => {
    if (!audit || audit.error === null) return [];
    const error = `${nameOf(by)} missed real people's answers by ${points(audit.error)} on average`;
    const guess = `a uniform guess by ${points(audit.uniformError as number)}`;
    const use = audit.passed ? "it can rank plainly different offers, and cannot forecast" : "it cannot forecast";
    return [canForecast(audit) ? `${error}, and ${guess}.` : `${error}, and ${guess}: ${use}.`];
  });
}

/** For a reader. A failed audit is told before the result. */
export function plainAudits(models: AuditedModel[] = []): string[] {
  const texts = models.flatMap(({ audit, ...by }) => {
    if (!audit)
      return `${models.length > 1 ? nameOf(by) : "The model"} has not been checked on offers whose right order is known.`;
    const { passed, of } = audit.controls;
    return audit.passed ? `${nameOf(by)} passed ${passed} of ${of} checks on offers whose right order is known.` : [];
  });
  return [...new Set(texts)];
}

/** What is known of each model that answered. */
export function auditNotes(models: AuditedModel[] = []): string[] {
  return models.map(({ audit, ...by }) => {
    if (!audit) return `${nameOf(by)} is unaudited, so nothing shows that it can judge. Check it with: ${by.command}`;
    const verdict = `${nameOf(by)} ${audit.passed ? "passed" : "failed"} its audit of ${audit.at.slice(0, 10)} (${score(audit)})`;
    const error =
      audit.error === null
        ? `Its error against real people is not measured; to do that, add --against FILE to: ${by.command}`
        : `Its error was measured on ${count(audit.questions, "question")}.`;
    const same = by.model ? "" : " Moot cannot tell whether the same model answered here.";
    return `${verdict}; rewording alone moved it by up to ${points(audit.rewording)}, 19 times in 20.${same} ${error}`;
  });
}
