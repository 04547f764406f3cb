import { report } from "../../operations/report.ts";
import { notice, paragraph } from "../../render/doc.ts";
import { renderTerminal } from "../../render/text.ts";
import { handlerOf } from "../command.ts";

export const handleReport = handlerOf(report, ({ disclosure, finding, path }) => {
  return `${renderTerminal([notice(disclosure), paragraph(finding)])}\n\nWritten to ${path}`;
});
