// Takes steps through the library or the web app, as a process of its own, and prints the seconds of each.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import type { Step } from "./features.ts";

/** `command` takes the step on the command line. */
export type CommandStep = Step & { command: string[] };

type Take = (step: CommandStep) => Promise<unknown>;

const [through, program = "", listed = ""] = process.argv.slice(2);

async function library(): Promise<Take> {
  const moot = await import(new URL("../dist/index.js", import.meta.url).href);
  return async ({ verb, input }) => {
    const { status } = await moot[verb === "export" ? "exportRun" : verb](input);
    if (["incomplete", "paused", "needs-approval"].includes(status)) throw new Error(`${verb}: ${status}`);
  };
}

async function web(): Promise<Take> {
  const server = spawn(process.execPath, [program, "ui", "--no-open"]);
  process.on("exit", () => server.kill());
  const { origin, search } = new URL((await once(createInterface(server.stdout), "line"))[0]);
  async function call(action: string, input: object) {
    const response = await fetch(`${origin}/api/${action}${search}`, { method: "POST", body: JSON.stringify(input) });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }
  return async ({ web: request, command }) => {
    if (!request) return execFileSync(process.execPath, [program, ...command], { stdio: "ignore" });
    await call(request.action, request.input);
    if (request.action !== "start") return;
    while (!(await call("work", {})).work[0].ended) await sleep(20);
    const { state, missing } = await call("inspect", { run: "latest" });
    if (state !== "tallied" || missing) throw new Error(JSON.stringify(await call("work", {})));
  };
}

const take = await (through === "web" ? web() : library());
const times: Record<string, number> = {};
for (const step of JSON.parse(listed) as CommandStep[]) {
  const began = performance.now();
  await take(step);
  if (through !== "web" || step.web) times[step.name] = (performance.now() - began) / 1000;
}
console.log(JSON.stringify(times));
process.exit();
