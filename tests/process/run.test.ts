import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, test } from "vitest";
import { findProgram } from "../../src/process/find.ts";
import { runProcess, startProcess } from "../../src/process/run.ts";
import { processesWith } from "../support/processes.ts";
import { repository, scratchProject } from "../support/project.ts";

const node = (script, ...args) => ({
  command: process.execPath,
  args: ["-e", script, ...args],
  cwd: tmpdir(),
  env: {},
});
const FOREVER = `process.on("SIGTERM", () => {}); setInterval(() => {}, 1000);`;
/** Starts a grandchild that ignores SIGTERM and holds stdout, and does `then` once it is up. */
const family = (then, options = "") =>
  `require("child_process").spawn(process.execPath, ["-e", ${JSON.stringify(`${FOREVER} process.send(1)`)}, process.argv[1]],
    { stdio: [0, 1, 2, "ipc"], ${options} }).on("message", () => { console.log("up"); ${then} });`;
const gone = (marker) => expect.poll(() => processesWith(marker), { timeout: 20_000 }).toEqual([]);

test("passes arguments, input and only the given environment, with no shell", async () => {
  const stdin = `%PATH% & " $(id) 太贵了\n`.repeat(10_000);
  const script = `console.error(JSON.stringify([process.argv[1], process.env])); process.stdin.pipe(process.stdout); process.exitCode = 3`;
  const ran = await runProcess({ ...node(script, "$HOME; *"), env: { ONLY: "this" }, stdin });
  expect(ran).toMatchObject({ end: "exited", exitCode: 3, stdout: stdin });
  expect(JSON.parse(ran.stderr)).toEqual(["$HOME; *", { ONLY: "this" }]);
});

test("multi-byte text written one byte at a time stays intact", async () => {
  const script = `(async () => { for (const byte of Buffer.from("太贵了 🙂 café")) {
    process.stdout.write(Buffer.of(byte)); await new Promise((next) => setTimeout(next, 2)); } })()`;
  expect((await runProcess(node(script))).stdout).toBe("太贵了 🙂 café");
});

test("a missing program, a missing folder and unread input are results", async () => {
  expect((await runProcess({ ...node(""), command: "node" })).end).toBe("not-found");
  expect(await runProcess({ ...node(""), cwd: "/no/such/folder" })).toMatchObject({
    end: "failed",
    stderr: expect.stringContaining("/no/such/folder"),
  });
  expect((await runProcess({ ...node(""), stdin: Buffer.alloc(5_000_000) })).exitCode).toBe(0);
});

test("on Windows, a name finds npm's .cmd shim on Path, and nothing in the working folder", () => {
  const { bin, dir } = scratchProject();
  for (const file of [`${bin}/claude`, `${bin}/claude.cmd`, `${dir}/claude.exe`])
    fs.writeFileSync(file, "", { mode: 0o755 });
  expect(findProgram("claude", { Path: bin, PATHEXT: ".exe;.cmd" }, dir, "win32")).toBe(path.join(bin, "claude.cmd"));
});

test("endless output stops the program, or only its end is kept", async () => {
  const flood = `setInterval(() => console.log("x".repeat(5000)), 1)`;
  expect((await runProcess({ ...node(flood), maxOutputBytes: 1000 })).end).toBe("overflow");
  const long = node(`console.log("x".repeat(500000) + "the end")`);
  expect(await runProcess({ ...long, maxOutputBytes: 10, overflow: "keep-end" })).toMatchObject({
    exitCode: 0,
    stdout: "xxthe end\n",
  });
});

test("a grandchild that holds stdout neither delays the result nor survives it", async () => {
  const marker = randomUUID();
  expect(await runProcess(node(family("process.exit(0)"), marker))).toMatchObject({ exitCode: 0, stdout: "up\n" });
  await gone(marker);
});

test.each(["timeout", "aborted"])("a family that ignores SIGTERM and leaves the group is killed: %s", async (end) => {
  const marker = randomUUID();
  const started = await new Promise((resolve) => {
    const child = startProcess({ ...node(family(FOREVER, "detached: true"), marker), onStdout: () => resolve(child) });
  });
  expect(processesWith(marker)).toHaveLength(2);
  const ran = await started.finish(end === "timeout" ? { timeoutMs: 20 } : { signal: AbortSignal.abort() });
  expect(ran).toMatchObject({ end, exitCode: null });
  await gone(marker);
});

test.each(["SIGINT", "SIGTERM", "SIGKILL"])("nothing outlives %s of the parent", async (signal) => {
  const marker = randomUUID();
  const script = `import { runProcess } from "./src/process/run.ts";
    await runProcess({ ...JSON.parse(process.env.LAUNCH), onStdout: () => console.log("up") });`;
  const env = { LAUNCH: JSON.stringify(node(family(FOREVER, "detached: true"), marker)) };
  const parent = spawn(process.execPath, ["--import=tsx", "--input-type=module", "-e", script], {
    cwd: repository,
    env,
  });
  await once(parent.stdout, "data");
  expect(processesWith(marker)).toHaveLength(2);
  parent.kill(signal);
  await gone(marker);
});
