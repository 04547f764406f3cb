import path from "node:path";
import * as z from "zod";
import { readRun } from "../../kinds/index.ts";
import { layoutCalibration } from "../../kinds/poll/view/calibration.ts";
import { answers } from "../../operations/answers.ts";
import { calibrate, sheetOf } from "../../operations/calibrate.ts";
import { choicesOf } from "../../operations/choices.ts";
import { exportContent, exportFormat } from "../../operations/export.ts";
import { reportOf } from "../../operations/report.ts";
import { show, showUnit } from "../../operations/show.ts";
import { cutOptions } from "../../operations/tally.ts";
import type { Addresser } from "../../render/behind.ts";
import { paragraph } from "../../render/doc.ts";
import type { Context } from "../../runner/context.ts";
import type { Cut } from "../../spec/cut.ts";
import { runName } from "../../store/runs.ts";
import { cardParts, href } from "../page/parts/address.ts";
import { action, offer } from "./action.ts";

/** Looking at a run writes nothing into it. */
const peek = (context: Context, run: string) => readRun(context, run, { peek: true });

const ofRun = z.strictObject({ run: runName });

const ofField = calibrate.input.pick({ run: true, field: true, variant: true });

/** A click inside a cut keeps the cut. */
const addresser =
  (run: string, cut: Cut): Addresser =>
  ({ unit, ...behind }) =>
    unit ? href(cardParts(run, unit)) : href(["run", run], { ...cut, open: "answers", ...behind });

/** A file for the browser to save. */
const saved = (name: string, chunks: Iterable<string | Buffer>) => ({
  name,
  base64: Buffer.concat(Array.from(chunks, (chunk) => Buffer.from(chunk))).toString("base64"),
});

export const readActions = {
  report: action(ofRun.extend(cutOptions), async ({ run, by = [], where = [] }, context) => {
    const { renderReport } = await import("../../render/page.ts");
    const { page } = await reportOf(peek(context, run), { cut: by.length + where.length ? { by, where } : undefined });
    return { html: renderReport(page, addresser(run, { by, where })) };
  }),
  choices: action(ofRun, ({ run }, context) => choicesOf(peek(context, run))),
  answers: offer(answers, answers.input.keyof().options),
  show: action(show.input, ({ run, unit }, context) => showUnit(peek(context, run), unit)),

  downloadReport: action(ofRun.extend({ material: z.boolean() }), async ({ run, material }, context) => {
    const { renderPage } = await import("../../render/page.ts");
    return saved(`${run}.html`, [renderPage((await reportOf(peek(context, run), { material })).page)]);
  }),
  downloadData: action(ofRun.extend({ format: exportFormat }), async ({ run, format }, context) =>
    saved(`${run}.${format}`, (await exportContent(peek(context, run), format)).chunks),
  ),
  downloadSheet: action(ofField.extend({ sample: calibrate.input.shape.sample }), ({ run, ...options }, context) =>
    saved(`${[run, options.variant, "sample"].filter(Boolean).join("-")}.csv`, [
      sheetOf(peek(context, run).study, options).text,
    ]),
  ),

  calibrate: action(ofField.extend({ name: z.string().max(255), base64: z.string() }), async (input, context) => {
    const { name, base64, ...options } = input;
    const real = `<real>${path.extname(name)}`;
    const files = new Map([[real, { name, bytes: Buffer.from(base64, "base64") }]]);
    const result = await calibrate({ ...options, real }, { ...context, files });
    if (result.status !== "calibrated") throw new Error("Real answers gave no calibration.");
    const { renderBlocks } = await import("../../render/html.ts");
    const doc = [...layoutCalibration(result.calibration), ...result.notes.map(paragraph)];
    return { finding: result.finding, html: renderBlocks(doc) };
  }),
};
