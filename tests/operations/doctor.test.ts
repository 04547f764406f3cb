import path from "node:path";
import { expect, test } from "vitest";
import { scratchProject } from "../support/project.ts";
import { claudeStandIn } from "../support/stand-ins.ts";

async function doctor(project, ...flags) {
  const { code, json } = await project.moot("doctor", "--json", ...flags);
  const result = json();
  const failed = result.checks.filter(({ state }) => state === "fail");
  return { code, ...result, failed, failing: failed.map(({ name }) => name).sort() };
}

function loggedIn(files) {
  const project = scratchProject(files);
  claudeStandIn(project);
  return project;
}

test("a machine where nothing can run is not ready, and is told what to install", async () => {
  const project = scratchProject();
  expect(await doctor(project)).toMatchObject({ code: 1, status: "not-ready", failing: ["claude", "local"] });
  const { out } = await project.moot("doctor");
  expect(out).toContain("npm install -g @anthropic-ai/claude-code");
  expect(out).toContain("Not ready");
});

test("one login is enough, and the bundled agents and presets are sound", async () => {
  expect(await doctor(loggedIn())).toMatchObject({ code: 0, status: "ready", defaultBackend: "claude", failed: [] });
});

test("a CLI that is logged out gets its login command", async () => {
  const project = scratchProject({ ".moot/config.yml": "backend: claude" });
  claudeStandIn(project, { loggedIn: false });
  expect(await doctor(project)).toMatchObject({ code: 1, failing: ["claude"], next: "claude auth login" });
});

test("a Claude Code that is too old fails the check, and a run is refused before any call", async () => {
  const project = scratchProject();
  const started = claudeStandIn(project, undefined, "2.1.200");
  project.env.OPENAI_API_KEY = "dummy-paid-key";
  expect(await doctor(project)).toMatchObject({
    code: 1,
    defaultBackend: "claude",
    failing: ["claude"],
    next: "claude update",
  });
  const { code, all } = await project.moot(
    "run",
    1,
    "Raise prices?",
    "--preset",
    "product-triad",
    "--backend",
    "claude",
  );
  expect([code, all]).toEqual([1, expect.stringContaining("claude update")]);
  // Each command looked at the login, and that is all.
  expect(started()).toHaveLength(2);
  expect(project.exists(".moot/runs")).toBe(false);
});

test("a key makes a backend ready but never the default, and is not printed", async () => {
  const project = scratchProject();
  claudeStandIn(project, { loggedIn: false });
  project.env.ANTHROPIC_API_KEY = "dummy-paid-key";
  const result = await doctor(project);
  expect(result).toMatchObject({
    status: "ready",
    defaultBackend: "local",
    next: expect.stringContaining("--backend"),
  });
  expect(JSON.stringify(result)).not.toContain("dummy-paid-key");
});

test.each([
  ["a flag", {}, ["--backend", "codex"]],
  ["the config", { ".moot/config.yml": "backend: codex" }, []],
  ["an agent-swarm preset", { ".agent-swarm/config.yml": "preset: product-decision-codex" }, []],
])("a missing backend fails when %s needs it", async (_, files, flags) => {
  expect(await doctor(loggedIn(files), ...flags)).toMatchObject({
    code: 1,
    failing: ["codex"],
    next: "npm install -g @openai/codex",
  });
});

test.each([
  ["bakend: claude", 'Did you mean "backend"'],
  ["backend: cluade", 'Did you mean "claude"'],
  ["preset: triadd", 'Did you mean "triad"'],
  ["docs: [gone.md]", "gone.md does not exist"],
  ["command: ./evil.sh", "not allowed in a project"],
])("the config %j is named as the problem", async (config, words) => {
  const { code, failed } = await doctor(loggedIn({ ".moot/config.yml": config }));
  expect([code, failed]).toMatchObject([1, [{ detail: expect.stringContaining(words) }]]);
});

test("every broken agent and preset is named at once", async () => {
  const project = loggedIn({
    ".moot/agents/README.md": "Our agents.",
    ".moot/agents/mute.yml": "name: mute\ndescription: x\npersona: x",
    ".moot/presets/ghosts.yml": "name: ghosts\nagents: [nobody, product-manager]",
    ".moot/presets/study/definition.yml": "kind: panel",
  });
  expect((await doctor(project)).failing).toEqual(["ghosts", "mute", "study"]);
});

test("the user's own command is checked", async () => {
  const project = scratchProject();
  const configure = (line) =>
    project.write(path.join(project.home, ".moot/config.yml"), `backend: command\ncommand: ${line}`);
  configure("node agent.js");
  expect(await doctor(project)).toMatchObject({ status: "ready", defaultBackend: "command" });
  configure("no-such-program");
  expect((await doctor(project)).failing).toEqual(["command"]);
});
