import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { loadOperation } from "../../src/operations/index.ts";
import { argumentsOf, type OptionSchemas } from "../../src/spec/option.ts";
import type { CommandStep } from "../caller.ts";
import { FEATURES, type Step } from "../features.ts";
import type { Figure, Options } from "../figure.ts";
import { inRepository, MOOT, Stage } from "../stage.ts";
import { useProvider, withProvider, withTypeScript } from "../work.ts";

/** Seconds by step. The CLI starts a process for each step, and the others take them all in one. */
type Interface = (stage: Stage, steps: CommandStep[]) => Promise<Record<string, number>>;

async function withCommand(step: Step): Promise<CommandStep> {
  const { input } = await loadOperation(step.verb);
  return { ...step, command: [step.verb, ...argumentsOf(step.input, input.shape as OptionSchemas), "--json"] };
}

const cli: Interface = async (stage, steps) => {
  const times: Record<string, number> = {};
  for (const { name, command } of steps) times[name] = (await stage.moot(...command)).seconds;
  return times;
};

function calledThrough(name: "library" | "web"): Interface {
  return async (stage, steps) => {
    const caller = [...withTypeScript("bench/caller.ts"), name, inRepository("dist/moot.cjs"), JSON.stringify(steps)];
    return JSON.parse((await stage.measure(caller)).stdout);
  };
}

async function callTool(client: Client, name: string, input: Record<string, unknown>): Promise<void> {
  const { structuredContent, content, isError } = await client.callTool({ name, arguments: input });
  const { status, run } = (structuredContent ?? {}) as { status?: string; run?: string };
  if (status === "running") return callTool(client, "moot_wait", { run });
  if (isError || (name === "moot_run" && status !== "complete")) throw new Error(JSON.stringify(content));
}

const mcp: Interface = async (stage, steps) => {
  const client = new Client({ name: "bench", version: "1" });
  stage.atEnd(() => client.close());
  await client.connect(new StdioClientTransport(stage.launch([...MOOT, "mcp"])));
  const times: Record<string, number> = {};
  for (const { name, verb, input } of steps) {
    const { tool = "" } = await loadOperation(verb);
    const began = performance.now();
    await callTool(client, tool, { action: verb, ...input });
    times[name] = (performance.now() - began) / 1000;
  }
  return times;
};

const INTERFACES = { CLI: cli, library: calledThrough("library"), MCP: mcp, web: calledThrough("web") };

export async function* interfaces({ quick }: Options): AsyncIterable<Figure> {
  for (const [feature, { sizes, of, prepare }] of Object.entries(FEATURES)) {
    for (const size of quick ? sizes.slice(0, 1) : sizes) {
      for (const [name, through] of Object.entries(INTERFACES)) {
        await using stage = await Stage.open();
        const steps = await Promise.all((await prepare(stage, size)).map(withCommand));
        const { times } = await withProvider(stage, { delayMs: 0, reviewsCode: true }, async (url) => {
          useProvider(stage, url);
          return { times: await through(stage, steps) };
        });
        for (const [step, seconds] of Object.entries(times))
          yield { name: `${feature}, ${size} ${of}, ${name}: ${step}`, value: seconds * 1000, unit: "ms" };
      }
    }
  }
}
