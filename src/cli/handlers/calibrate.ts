import { layoutCalibration } from "../../kinds/poll/view/calibration.ts";
import { calibrate } from "../../operations/calibrate.ts";
import { notice, paragraph } from "../../render/doc.ts";
import { renderTerminal } from "../../render/text.ts";
import { handlerOf } from "../command.ts";

export const handleCalibrate = handlerOf(calibrate, (result) => {
  if (result.status === "calibrated")
    return renderTerminal([
      notice(result.disclosure),
      paragraph(result.finding),
      ...layoutCalibration(result),
      ...result.notes.map(paragraph),
    ]);
  return (
    `Drew ${result.people} people at random: ${result.path}\n` +
    `"row" is each person's row in ${result.population}. Ask them all, and fill in "${result.field}". ` +
    "Leave it blank for whoever does not reply; ask nobody in their place."
  );
});
