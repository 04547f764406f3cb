import { layoutConclusion, tally } from "../../operations/tally.ts";
import { renderTerminal } from "../../render/doc.ts";
import type { Handler } from "../command.ts";

export const handleTally: Handler = async (input, context) => {
  const result = await tally(input as { run: string }, context);
  const blocks = await layoutConclusion(result);
  return { result, text: () => `${renderTerminal(blocks)}\n\nWritten to ${result.path}` };
};
