import { layoutComparison } from "../../kinds/poll/view/comparison.ts";
import { compare } from "../../operations/compare.ts";
import { list, notice, paragraph } from "../../render/doc.ts";
import { renderTerminal } from "../../render/text.ts";
import { handlerOf } from "../command.ts";

export const handleCompare = handlerOf(compare, (result) =>
  renderTerminal([
    notice(result.disclosure),
    paragraph(result.finding),
    list(Object.entries(result.shown).map(([run, files]) => `${run} showed ${files.join(", ") || "no context"}`)),
    ...result.warnings.map(notice),
    ...layoutComparison(result),
  ]),
);
