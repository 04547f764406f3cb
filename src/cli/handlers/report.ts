import { report } from "../../operations/report.ts";
import { notice, paragraph, renderTerminal } from "../../text/blocks.ts";
import { handlerOf } from "../command.ts";

export const handleReport = handlerOf(report, ({ disclosure, finding, finished, path }) => {
  const caveat = finished ? [] : [notice("The run is not finished, and the report says so.")];
  return `${renderTerminal([notice(disclosure), paragraph(finding), ...caveat])}\n\nWritten to ${path}`;
});
