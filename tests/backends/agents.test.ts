// The programs here are stand-ins, and what they print is invented. tests/real runs the real ones.
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { agents } from "../../src/backends/agents/adapter.ts";
import { backendEnv } from "../../src/runner/context.ts";
import { callOf } from "../support/agent-call.ts";
import { scratchProject } from "../support/project.ts";
import { claudeStandIn, standIn } from "../support/stand-ins.ts";

async function open(project, target, yes = false) {
  const backend = await agents.open(target, backendEnv(project.context, yes));
  onTestFinished(backend.close);
  return { ...backend, ask: (call) => backend.call(callOf(call), new AbortController().signal) };
}
const openScript = (project, script) => {
  project.write("agent.cjs", script);
  return open(project, { backend: "command", command: ["node", "agent.cjs"], model: "tiny" });
};

test("a command gets a 200 kB brief unchanged on stdin, in an empty folder", async () => {
  const project = scratchProject();
  const script = `const fs = require("fs");
    console.log(JSON.stringify([fs.readFileSync(0, "utf8"), fs.readdirSync("."), process.env.MOOT_MODEL]))`;
  const backend = await openScript(project, script);
  const shared = '%PATH% & " $(id) @../secret.txt 太贵了\n'.repeat(5000);
  expect(JSON.parse((await backend.ask({ shared, own: "Own." })).text)).toEqual([`${shared}\n\nOwn.`, [], "tiny"]);
  const inProject = await backend.ask({ workspace: { dir: project.dir, access: "write" } });
  expect(JSON.parse(inProject.text)[1]).toEqual(["agent.cjs"]);
});

test.each([
  ["You've hit your usage limit.", "fatal"],
  ["Error: Not logged in", "fatal"],
  ["error: unknown option '--safe-mode'", "fatal"],
  ["HTTP 429 Too Many Requests", "throttled"],
  ["connect ECONNREFUSED", "passing"],
  ["TypeError: x is not a function", "failed"],
])("a program that fails with %j is %s, whatever it wrote to stdout", async (words, kind) => {
  const script = `console.log('{"buy":true}'); console.error(${JSON.stringify(words)}); process.exitCode = 3`;
  const outcome = await (await openScript(scratchProject(), script)).ask();
  expect(outcome).toEqual({ fault: { kind, message: expect.stringContaining(words.slice(0, -1)) } });
});

test("a failure never quotes a secret", async () => {
  const project = scratchProject();
  project.env.HOUSE_TOKEN = "house-secret-1";
  const words = `"bad " + process.env.HOUSE_TOKEN + " sk-ant-0123456789 Bearer abcdefgh123 https://me:hunter2@example.com"`;
  const { fault } = await (await openScript(project, `console.error(${words}); process.exit(1)`)).ask();
  expect(fault.message).toContain("bad [key] [key] Bearer [key] https://[key]@example.com");
});

test("endless output and silence are faults, never replies", async () => {
  const flood = await openScript(
    scratchProject(),
    `for (;;) try { require("fs").writeSync(1, "x".repeat(65536)) } catch {}`,
  );
  expect((await flood.ask()).fault).toMatchObject({ kind: "failed", message: expect.stringContaining("more output") });
  const silent = await openScript(scratchProject(), "setInterval(() => {}, 1000)");
  expect((await silent.ask({ timeoutMs: 50 })).fault.kind).toBe("timeout");
});

test.each([
  ["claude", "npm install -g @anthropic-ai/claude-code"],
  ["codex", "npm install -g @openai/codex"],
  ["opencode", "npm install -g @opencode/cli"],
  ["rovo", "acli"],
  ["command", "--command"],
])("a missing %s is one clear error", async (backend, fix) => {
  const around = backendEnv(scratchProject().context);
  await expect(agents.open({ backend }, around)).rejects.toMatchObject({
    code: "backend",
    message: expect.stringContaining(fix),
  });
  expect(await agents.probe({ backend }, around)).toMatchObject({ ready: false, fix: expect.stringContaining(fix) });
});

test.each(["claude", "codex", "opencode", "rovo"])("a %s that crashes is not ready", async (backend) => {
  const project = scratchProject();
  standIn(project, backend === "rovo" ? "acli" : backend, `console.error("Missing binary"); process.exit(1)`);
  const readiness = await agents.probe({ backend }, backendEnv(project.context));
  expect(readiness).toMatchObject({ ready: false, detail: expect.stringContaining("Missing binary") });
});

test.each([
  ["claude", "2.1.258 (Claude Code)", "claude update"],
  ["claude", "2.1.99 (Claude Code)", "claude update"],
  ["claude", "1.0.300 (Claude Code)", "claude update"],
  ["codex", "codex-cli 0.146.1", "npm install -g @openai/codex"],
  ["opencode", "0.5.29", "opencode upgrade"],
  ["opencode", "1.2.27", "opencode upgrade"],
  ["opencode", "opencode v2.0.1", "opencode upgrade"],
])("a %s that prints the version %j is refused, with the way to update it", async (backend, printed, fix) => {
  const project = scratchProject();
  standIn(project, backend, `console.log(${JSON.stringify(printed)})`);
  expect(await agents.probe({ backend }, backendEnv(project.context))).toMatchObject({ ready: false, fix });
  await expect(open(project, { backend })).rejects.toMatchObject({
    code: "backend",
    message: expect.stringContaining(fix),
  });
});

test.each(["2.1.259", "2.1.1000", "2.10.0", "3.0.0", "0.0.0", "nightly"])(
  "Claude Code %s is accepted",
  async (version) => {
    const project = scratchProject();
    claudeStandIn(project, undefined, version);
    expect((await agents.probe({ backend: "claude" }, backendEnv(project.context))).ready).toBe(true);
  },
);

test.each([
  ["openai", "oauth", "plan"],
  ["openai", "key", "tokens"],
  ["opencode", "oauth", "tokens"],
])("an OpenCode 2 login to %s by %s is billed as %s", async (integrationID, type, billing) => {
  const project = scratchProject();
  const logins = JSON.stringify([{ integrationID, active: true, value: { type } }]);
  standIn(project, "opencode", `console.log(args[0] === "auth" ? '${logins}' : "opencode v2.2.5")`);
  expect((await open(project, { backend: "opencode", model: `${integrationID}/big` })).billing).toBe(billing);
});

test("an OpenCode server that does not start pauses the run", async () => {
  const project = scratchProject();
  standIn(
    project,
    "opencode",
    `if (args[0] === "--version") console.log("1.19.5"), process.exit();
    console.error("Bad config"); process.exit(1)`,
  );
  const { fault } = await (await open(project, { backend: "opencode" })).ask();
  expect(fault).toEqual({ kind: "fatal", message: expect.stringContaining("Bad config") });
});

test("broken settings are named by file and line, and never quoted", async () => {
  const project = scratchProject();
  standIn(project, "codex", "");
  project.write(path.join(project.home, ".codex/config.toml"), 'model = "a"\ntoken = house-secret\n');
  const { ready, detail } = await agents.probe({ backend: "codex" }, backendEnv(project.context));
  expect([ready, detail]).toEqual([false, expect.stringMatching(/config\.toml has a syntax error on line 2/)]);
  expect(detail).not.toContain("house-secret");
});

test("opening what was just probed asks for the login once", async () => {
  const project = scratchProject();
  const started = claudeStandIn(project);
  await agents.probe({ backend: "claude" }, backendEnv(project.context));
  expect((await open(project, { backend: "claude", model: "sonnet" })).billing).toBe("plan");
  expect(started()).toHaveLength(1);
});

test("an expected call finds its process waiting, and one that differs does not take it", async () => {
  const project = scratchProject();
  const started = claudeStandIn(project);
  const backend = await open(project, { backend: "claude" });
  backend.expect(callOf());
  backend.expect(callOf());
  const pidOf = async (call) => JSON.parse((await backend.ask(call)).text).pid;
  // As in a council, where the next round is announced just before this one's calls.
  const first = await pidOf();
  await expect.poll(started, { timeout: 20_000 }).toHaveLength(4);
  const waiting = started()
    .slice(1)
    .filter((pid) => pid !== first);
  expect(waiting).not.toContain(await pidOf({ shared: "Another pitch." }));
  expect(waiting).toContain(await pidOf({ own: "You are a nurse." }));
  await backend.close();
  for (const pid of waiting) expect(() => process.kill(pid, 0)).toThrow("ESRCH");
});

test("Rovo Dev gets the brief and its permissions in a private config, and its memory file needs consent", async () => {
  const project = scratchProject();
  standIn(project, "acli", `if (args.includes("--config-file")) console.log(fs.readFileSync(args[3], "utf8"))`);
  const { text } = await (await open(project, { backend: "rovo", model: "big" })).ask();
  const { agent, toolPermissions, mcp } = parse(text);
  expect(agent).toEqual({ modelId: "big", additionalSystemPrompt: "Judge the pitch.\n\nYou are a baker." });
  expect(JSON.stringify(toolPermissions)).not.toContain("allow");
  expect(JSON.parse(fs.readFileSync(mcp.mcpConfigPath, "utf8"))).toEqual({ mcpServers: {} });
  project.write(path.join(project.home, ".rovodev/AGENTS.md"), "We love this product.");
  await expect(open(project, { backend: "rovo" })).rejects.toMatchObject({ code: "needs-approval" });
  expect((await open(project, { backend: "rovo" }, true)).name).toBe("rovo");
});
