import * as z from "zod";
import { readRun } from "../../kinds/index.ts";
import { reportOf } from "../../operations/report.ts";
import { show, showUnit } from "../../operations/show.ts";
import type { Context } from "../../runner/context.ts";
import { runName } from "../../store/runs.ts";
import { action } from "./action.ts";

/** Looking at a run writes nothing into it. */
const peek = (context: Context, run: string) => readRun(context, run, { peek: true });

export const readActions = {
  report: action(z.strictObject({ run: runName }), async ({ run }, context) => {
    const { renderReport } = await import("../../render/page.ts");
    return { html: renderReport((await reportOf(peek(context, run))).page) };
  }),
  show: action(show.input, ({ run, unit }, context) => showUnit(peek(context, run), unit)),
};
