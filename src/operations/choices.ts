import { newPiles } from "../engine/added/piles.ts";
import { kindOf } from "../kinds/index.ts";
import type { Choices } from "../kinds/reading.ts";
import type { Run } from "../store/open-run.ts";
import { type CalibrationChoices, calibrationChoices } from "./calibrate.ts";

export interface RunChoices extends Choices {
  calibration?: CalibrationChoices;
  /** It has open answers that `moot themes` would sort. */
  isUnsorted: boolean;
  hasSarif: boolean;
}

/** What the commands that read a run, or add to it, can be given for this one. */
export async function choicesOf(run: Run): Promise<RunChoices> {
  const { study, state } = run;
  const { choices, followUp, answers, sarif } = await kindOf(study.manifest).results();
  const own = choices?.(study, state);
  return {
    ...own,
    facets: own?.facets ?? [],
    followUpTypes: (followUp && own?.followUpTypes) ?? [],
    calibration: calibrationChoices(study),
    isUnsorted: answers !== undefined && newPiles(run, {}).length > 0,
    hasSarif: sarif !== undefined,
  };
}
