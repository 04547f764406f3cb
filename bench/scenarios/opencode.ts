import fs from "node:fs";
import path from "node:path";
import type { CliSession } from "../../src/backends/agents/cli.ts";
import { agentName } from "../../src/backends/agents/opencode/config.ts";
import { v1 } from "../../src/backends/agents/opencode/v1.ts";
import { withAgents } from "../agents.ts";
import type { Figure, Options } from "../figure.ts";
import { type Measured, Stage } from "../stage.ts";
import { costsOf, expectCount, PITCH, runPanel } from "../work.ts";

const DELAY_MS = 200;
const CONCURRENCY = 10;
const ANSWER = { why_yes: "It saves time.", why_no: "I would want to try it for a month before paying.", buys: 30 };

/** `opencode run` for each unit, with the lean settings that Moot gives its server. */
function processPerUnit(stage: Stage, units: number): Promise<Measured> {
  const session = { env: stage.env, home: stage.home, makeFolder: () => stage.folder("opencode") };
  stage.write("briefs.txt", Array.from({ length: units }, (_, n) => `Buyer ${n}, would you pay? ${PITCH}`).join("\n"));
  const each = ["opencode", "run", "--pure", "--title", "unit", "--agent", agentName("none")];
  const pool = ["xargs", "--arg-file=briefs.txt", "--delimiter=\\n", "--max-args=1", `--max-procs=${CONCURRENCY}`];
  const env = v1.launch(session as unknown as CliSession).env as Record<string, string>;
  return stage.measure([...pool, ...each], env);
}

export async function* opencode({ quick }: Options): AsyncIterable<Figure> {
  await using stage = await Stage.open();
  const units = quick ? 2 : 30;
  const { commands, mock } = await withAgents(stage);
  const starts = path.join(stage.root, "starts.txt");
  const counting = `#!/bin/sh\necho "$1" >> '${starts}'\nexec '${path.join(commands, "opencode")}' "$@"\n`;
  fs.writeFileSync(path.join(stage.bin, "opencode"), counting, { mode: 0o755 });
  mock.play = ({ schema }) => ({
    delayMs: DELAY_MS,
    ...(schema ? { answer: ANSWER } : { text: JSON.stringify(ANSWER) }),
  });
  await processPerUnit(stage, 1);
  mock.requests.length = 0;

  const ideal = (Math.ceil(units / CONCURRENCY) * DELAY_MS) / 1000;
  const moot = await stage.moot(...runPanel(stage, units), "--backend", "opencode", "--concurrency", CONCURRENCY);
  expectCount("calls", mock.requests.splice(0).length, units);
  yield* costsOf(`moot, ${units} units`, moot, { ideal });
  yield { name: "moot: servers started", value: stage.read(starts).match(/^serve$/gm)?.length ?? 0, most: 1 };

  const plain = await processPerUnit(stage, units);
  expectCount("calls", mock.requests.length, units);
  yield* costsOf("one process a unit", plain, { ideal });
  yield { name: "its wall time over Moot's", value: plain.seconds / moot.seconds, unit: "x", least: 5 };
}
