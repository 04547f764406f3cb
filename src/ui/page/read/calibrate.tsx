import { useState } from "preact/hooks";
import type { CalibrationChoices } from "../../../operations/calibrate.ts";
import { inQuotes } from "../../../text/words.ts";
import { base64Of, call, type OutputOf } from "../parts/api.ts";
import { Dialog, Field, Markup } from "../parts/controls.tsx";
import { Pick } from "../parts/fields.tsx";
import { Failed, useAttempt, Waiting } from "../parts/load.tsx";
import { go } from "../parts/route.ts";
import { SaveButton } from "./download.tsx";
import { hereAlone, type ReadingProps } from "./place.ts";

const USUAL_SAMPLE = 50;

interface SheetProps extends Pick<CalibrationChoices, "population" | "fewest"> {
  run: string;
  field: CalibrationChoices["fields"][number];
  variant?: string;
  /** There are several versions or prices, and none is chosen yet. */
  isUndecided: boolean;
}

function Sheet({ run, field, variant, isUndecided, population, fewest }: SheetProps) {
  const [sample, setSample] = useState(population && Math.min(USUAL_SAMPLE, population.most));
  const fill = `Under ${inQuotes(field.id)}, write ${field.takes}.`;
  const isInRange =
    !population || (Number.isInteger(sample) && Number(sample) >= fewest && Number(sample) <= population.most);
  return (
    <section class="box stage">
      <h3>1. Ask real people</h3>
      <p class="hint">
        {population
          ? `The sheet draws people at random, by their row in ${population.file}, where the header is row 1. Ask them all. ${fill} Leave it blank for whoever does not reply.`
          : `Give each person a line: at least ${fewest}, and ${USUAL_SAMPLE} is far better. ${fill}`}
      </p>
      {population && (
        <Field
          label="How many people"
          problems={isInRange ? [] : [`It takes at least ${fewest}, and this run has ${population.most}.`]}
        >
          {(control) => (
            <input
              {...control}
              type="number"
              min={fewest}
              max={population.most}
              defaultValue={sample}
              onInput={(event) => setSample(Number(event.currentTarget.value))}
            />
          )}
        </Field>
      )}
      <div class="row">
        {isUndecided && <p class="hint">To get a sheet, first choose what the people see.</p>}
        {isInRange && !isUndecided && (
          <SaveButton file={() => call("downloadSheet", { run, field: field.id, variant, sample })}>
            Download the sheet
          </SaveButton>
        )}
      </div>
    </section>
  );
}

function Calibrating({ run, fields, variants, ...rest }: CalibrationChoices & { run: string }) {
  const [id, setId] = useState<string>();
  const [variant, setVariant] = useState<string>();
  const [result, setResult] = useState<OutputOf<"calibrate">>();
  const field = fields.find((own) => own.id === id) ?? (fields[0] as SheetProps["field"]);
  const upload = useAttempt(async (input: HTMLInputElement) => {
    const [file] = input.files ?? [];
    // The same file can then be chosen again, once it is corrected.
    input.value = "";
    if (file)
      setResult(
        await call("calibrate", { run, field: field.id, variant, name: file.name, base64: await base64Of(file) }),
      );
  });
  if (result)
    return (
      <>
        <p class="lead" role="status">
          {result.finding}
        </p>
        <Markup html={result.html} class="calibrated" />
        <div class="row buttons">
          <a class="button primary" href={hereAlone()}>
            Done
          </a>
        </div>
      </>
    );
  return (
    <>
      <p class="hint">
        See how far the simulation is from real people. New answers replace earlier ones for the same question and
        version.
      </p>
      <div class="choosers">
        <Pick label="The question" value={field.id} options={fields.map((own) => [own.id, own.ask])} onPick={setId} />
        {variants.length > 0 && (
          <Pick label="What the people see" none="Choose…" value={variant} options={variants} onPick={setVariant} />
        )}
      </div>
      <Sheet run={run} field={field} variant={variant} isUndecided={variants.length > 0 && !variant} {...rest} />
      <section class="box stage">
        <h3>2. Add their answers</h3>
        <Field
          label="The filled sheet"
          hint={`CSV or Excel.${variants.length ? " A sheet from step 1 says what its people saw." : ""}`}
        >
          {(control) => (
            <input
              {...control}
              type="file"
              accept=".csv,.tsv,.xlsx"
              onChange={(event) => upload.attempt(event.currentTarget)}
            />
          )}
        </Field>
        {upload.isBusy && <Waiting>Comparing…</Waiting>}
        {upload.error && <Failed error={upload.error} />}
      </section>
    </>
  );
}

export const CalibrateDialog = ({ run, choices: { calibration } }: ReadingProps) => (
  <Dialog title="Add real answers" onClose={() => go(hereAlone())}>
    {calibration && <Calibrating run={run.run} {...calibration} />}
  </Dialog>
);
