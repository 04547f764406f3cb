import { createReadStream } from "node:fs";
import { exportRun } from "../../operations/export.ts";
import { count } from "../../text/words.ts";
import type { Handler } from "../command.ts";

/** Without `--out` or `--json`, standard output takes the rows and nothing else. */
export const exportHandler =
  (json?: boolean): Handler =>
  async (input, context) => {
    const result = await exportRun(input as { run: string }, context);
    if (input.out || json) return { result, text: () => `${count(result.rows, "row")} written to ${result.path}` };
    createReadStream(result.path).pipe(process.stdout);
    return undefined;
  };
