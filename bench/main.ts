import os from "node:os";
import path from "node:path";
import { Argument, Command } from "commander";
import { messageOf } from "../src/error.ts";
import { meets, type Options, renderFigure, renderHeading, type Scenario } from "./figure.ts";
import { cache } from "./scenarios/cache.ts";
import { claude, council } from "./scenarios/council.ts";
import { local, nexus } from "./scenarios/inside.ts";
import { interfaces } from "./scenarios/interfaces.ts";
import { items } from "./scenarios/items.ts";
import { limit } from "./scenarios/limit.ts";
import { opencode } from "./scenarios/opencode.ts";
import { panel } from "./scenarios/panel.ts";
import { queue } from "./scenarios/queue.ts";
import { review } from "./scenarios/review.ts";
import { scale } from "./scenarios/scale.ts";
import { startup } from "./scenarios/startup.ts";
import { web } from "./scenarios/web.ts";

const SCENARIOS = {
  startup,
  panel,
  council,
  review,
  claude,
  opencode,
  cache,
  limit,
  queue,
  scale,
  items,
  interfaces,
  web,
  nexus,
  local,
};

/** Prints each figure as it comes, and says whether all went well. One scenario's failure does not stop the next. */
async function play(name: string, scenario: Scenario, options: Options): Promise<boolean> {
  console.log(renderHeading(name));
  const began = performance.now();
  let met = true;
  try {
    for await (const figure of scenario(options)) {
      console.log(renderFigure(figure, !options.quick));
      met &&= options.quick || meets(figure);
    }
  } catch (error) {
    console.error(`  FAILED: ${messageOf(error)}`);
    return false;
  }
  console.log(`  (took ${Math.round((performance.now() - began) / 1000)} s)`);
  return met;
}

const typed = (file: string): string => path.resolve(process.env.INIT_CWD ?? "", file);
const program = new Command("npm run bench --")
  .description("Measures Moot against mock providers. Exits 1 if a scenario fails or a target is missed.")
  .addArgument(new Argument("[scenarios...]", "all of them, unless named").choices(Object.keys(SCENARIOS)))
  .option("--quick", "small jobs and no verdicts: only shows that the scenarios work")
  .option("--althing <path>", "a peer for panel", typed)
  .option("--edsl <path>", "a peer for panel: the Python that has it", typed)
  .option("--promptfoo <path>", "a peer for panel", typed)
  .option("--agent-swarm <path>", "a peer for claude and startup", typed)
  .option("--llama-server <path>", "a peer for local", typed)
  .option("--redis-server <path>", "for queue, if it is not on PATH", typed)
  .option("--model <name>", "for local: a GGUF file or a Hugging Face name")
  .addHelpText("after", "\nExample:\n  npm run bench -- panel council --promptfoo ../peers/promptfoo")
  .parse();

const { quick = false, model, ...paths } = program.opts();
const machine = `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, ${Math.round(os.totalmem() / 2 ** 30)} GB`;
console.log(`Node ${process.version} on ${machine}; load ${os.loadavg()[0]?.toFixed(1)}. The providers are mocks.`);
for (const name of program.args.length ? program.args : Object.keys(SCENARIOS)) {
  if (!(await play(name, SCENARIOS[name as keyof typeof SCENARIOS], { quick, model, paths }))) process.exitCode = 1;
}
