import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { Figure, Options } from "../figure.ts";
import { inRepository, MOOT, Stage } from "../stage.ts";
import { PITCH, runPanel, withProvider } from "../work.ts";

/** Seconds by step. The library and the server take every step in one process; the CLI starts one for each. */
type Face = (stage: Stage, units: number) => Promise<Record<string, number>>;

const READERS = ["tally", "report", "export"];
const inputOf = (n: number) => ({ preset: "buyer-panel", context: ["pitch=pitch.md"], n, seed: 1 });

const cli: Face = async (stage, units) => {
  const times: Record<string, number> = { run: (await stage.moot(...runPanel(stage, units))).seconds };
  for (const verb of READERS) times[verb] = (await stage.moot(verb, "latest")).seconds;
  return times;
};

/** Plain JavaScript, so that the process loads the built library and nothing else. */
const library: Face = async (stage, units) => {
  const program = `
    const moot = await import(${JSON.stringify(pathToFileURL(inRepository("dist/index.js")))});
    const times = {};
    for (const verb of ${JSON.stringify(["run", ...READERS])}) {
      const began = performance.now();
      const input = verb === "run" ? ${JSON.stringify(inputOf(units))} : { run: "latest" };
      const { status } = await moot[verb === "export" ? "exportRun" : verb](input);
      if (verb === "run" && status !== "complete") throw new Error(status);
      times[verb] = (performance.now() - began) / 1000;
    }
    console.log(JSON.stringify(times));`;
  return JSON.parse((await stage.measure([process.execPath, "--input-type=module", "-e", program])).stdout);
};

async function callTool(client: Client, name: string, input: Record<string, unknown>): Promise<void> {
  const { structuredContent, content, isError } = await client.callTool({ name, arguments: input });
  const { status, run } = (structuredContent ?? {}) as { status?: string; run?: string };
  if (status === "running") return callTool(client, "moot_wait", { run });
  if (isError || (name !== "moot_result" && status !== "complete")) throw new Error(JSON.stringify(content));
}

const mcp: Face = async (stage, units) => {
  const client = new Client({ name: "bench", version: "1" });
  stage.atEnd(() => client.close());
  const times: Record<string, number> = {};
  const time = async (step: string, work: () => Promise<void>): Promise<void> => {
    const began = performance.now();
    await work();
    times[step] = (performance.now() - began) / 1000;
  };
  await time("connect", () => client.connect(new StdioClientTransport(stage.launch([...MOOT, "mcp"]))));
  await time("run", () => callTool(client, "moot_run", { action: "run", ...inputOf(units) }));
  for (const action of READERS) await time(action, () => callTool(client, "moot_result", { action, run: "latest" }));
  return times;
};

async function through(face: Face, units: number): Promise<Record<string, number>> {
  await using stage = await Stage.open();
  stage.write("pitch.md", PITCH);
  const { times } = await withProvider(stage, { delayMs: 0, calls: units }, async (url) => {
    stage.write(`${stage.home}/.moot/config.yml`, {
      backend: "openai",
      baseUrl: `${url}/v1`,
      model: "mock",
      budget: units,
    });
    return { times: await face(stage, units) };
  });
  return times;
}

export async function* faces({ quick }: Options): AsyncIterable<Figure> {
  for (const units of quick ? [30] : [30, 10_000]) {
    for (const [name, face] of Object.entries({ CLI: cli, library, MCP: mcp })) {
      for (const [step, seconds] of Object.entries(await through(face, units)))
        yield { name: `${name}, ${units} units: ${step}`, value: seconds * 1000, unit: "ms" };
    }
  }
}
