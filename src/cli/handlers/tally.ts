import { viewConclusion } from "../../kinds/conclude.ts";
import { tally } from "../../operations/tally.ts";
import type { Handler } from "../command.ts";

export const handleTally: Handler = async (input, context) => {
  const result = await tally(input as { run: string }, context);
  const text = await viewConclusion(result, context);
  return { result, text: () => text };
};
