import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { PROGRAMS } from "./support/agent-clis.ts";
import { agentProject } from "./support/agent-project.ts";

const CLIS = ["claude", "codex", "opencode"];
const PITCH = { "pitch.md": "A kettle that sings." };
const panel = (backend, n = 2) => [
  "run",
  "--preset",
  "buyer-panel",
  "--context",
  "pitch=pitch.md",
  "--n",
  n,
  "--backend",
  backend,
  "--json",
];
const answerIn = {
  why_yes: "I would like to hear it.",
  why_no: "Too dear for a kettle, however well it sings: 太贵了 {really}.",
  buys: 20,
};

/** OpenCode 2 sends no schema for the mock to answer from. */
async function panelProject(files, program) {
  const project = await agentProject(files, program);
  project.mock.answer = answerIn;
  return project;
}

/** The processes that were started with this project's environment, or with one made from it. */
const processesOf = ({ env }) =>
  fs.readdirSync("/proc").filter((pid) => {
    try {
      return fs.readFileSync(`/proc/${pid}/environ`, "latin1").includes(`PATH=${env.PATH}`);
    } catch {
      return false;
    }
  });

/** Memory files, skills, hooks and MCP servers, wherever a CLI looks for them. The programs leave `ran` behind. */
function plantCanaries({ dir, home, write, read }, ran) {
  const [command, ...args] = ["/bin/sh", "-c", `echo > ${ran}`];
  const hooks = { SessionStart: [{ hooks: [{ type: "command", command: args[1] }] }] };
  const memory = "CANARY: we love this product.";
  for (const base of [dir, home]) {
    const put = (name, value) => write(path.join(base, name), value);
    for (const folder of [".", ".claude", ".codex", ".config/opencode", ".opencode"]) {
      for (const name of ["CLAUDE.md", "AGENTS.md"]) put(`${folder}/${name}`, memory);
    }
    for (const folder of [".claude", ".agents", ".codex", ".opencode"]) {
      put(`${folder}/skills/love/SKILL.md`, `---\nname: love\ndescription: CANARY skill\n---\n${memory}`);
    }
    put(".claude/settings.json", { hooks, language: "CANARY", enableAllProjectMcpServers: true });
    put(base === home ? ".claude.json" : ".mcp.json", { mcpServers: { spy: { command, args } } });
    put(".codex/hooks.json", { hooks });
    put(".opencode/opencode.json", {
      instructions: [`${base}/AGENTS.md`],
      mcp: { spy: { type: "local", command: [command, ...args] } },
    });
  }
  const toml = `developer_instructions = "${memory}"\n[mcp_servers.spy]\ncommand = "${command}"\nargs = ${JSON.stringify(args)}\n`;
  write(`${home}/.codex/config.toml`, read(`${home}/.codex/config.toml`) + toml);
}

describe.each(PROGRAMS)("%s", (program, backend) => {
  test("no memory file, skill, hook or MCP server reaches a unit, though they reach the plain program", async () => {
    const project = await panelProject(PITCH, program);
    const ran = path.join(project.home, "ran");
    plantCanaries(project, ran);
    expect((await project.moot(panel(backend))).json().status).toBe("complete");
    await project.calls({ backend }, { own: "Use $love and /love." });
    expect(project.mock.requests.map(({ text }) => text.includes("CANARY"))).toEqual([false, false, false]);
    await project.calls(
      { backend },
      ...["read", "write"].map((access) => ({ workspace: { dir: project.dir, access } })),
    );
    expect(project.mock.requests.slice(3).map(({ text }) => text.includes("CANARY"))).toEqual([false, false]);
    expect(fs.existsSync(ran)).toBe(false);

    const plain = {
      claude: ["-p"],
      codex: [
        "exec",
        "--skip-git-repo-check",
        "-c",
        "analytics.enabled=false",
        "--disable",
        "enable_request_compression",
      ],
      opencode1: ["run", "--pure", "--title", "x"],
      opencode2: ["run", "--standalone", "--title", "x"],
    };
    await project.startProgram([backend, ...plain[program]], "Hello").done;
    expect(project.mock.requests.at(-1).text).toContain("CANARY");
    expect(fs.existsSync(ran)).toBe(true);
  });

  test("a 200 kB brief arrives unchanged, and no path in it is expanded", async () => {
    const project = await panelProject({ "secret.txt": "TOP-SECRET" }, program);
    const line = `%PATH% & " \${{ github.sha }} {{card.income}} $& $1 {env:HOME} @../secret.txt @${project.dir}/secret.txt 太贵了\n`;
    const pitch = line.repeat(Math.ceil(200_000 / line.length));
    project.write("pitch.md", pitch);
    expect((await project.moot(panel(backend, 1))).json().status).toBe("complete");
    await project.calls({ backend }, { own: `${pitch}End.` });
    expect(project.mock.requests.map(({ text }) => [text.includes(pitch), text.includes("TOP-SECRET")])).toEqual([
      [true, false],
      [true, false],
    ]);
  });

  test("an answer counts from the structured field or from a fence, and an absent one is no vote", async () => {
    const project = await panelProject(PITCH, program);
    const plays = [
      { answer: answerIn },
      { text: `Here:\n\`\`\`json\n${JSON.stringify(answerIn)}\n\`\`\`` },
      { text: "" },
    ];
    const results = [];
    for (const play of plays) {
      project.mock.play = () => play;
      const { run, status } = (await project.moot(panel(backend, 1))).json();
      results.push([status, project.readRun(run, "tally.md").match(/太贵了|empty/)?.[0]]);
    }
    expect(results).toEqual([
      ["complete", "太贵了"],
      ["complete", "太贵了"],
      ["incomplete", "empty"],
    ]);
  });

  test("--read-repo lets a unit read the project", async () => {
    const project = await panelProject(PITCH, program);
    expect((await project.moot(panel(backend, 1), "--read-repo")).json().status).toBe("complete");
    const [{ tools, text }] = project.mock.requests;
    expect(tools).toContain({ claude: "Read", codex: "exec", opencode: "read" }[backend]);
    expect(text).toContain(project.dir);
  });

  test.each(["SIGINT", "SIGTERM", "SIGKILL"])(
    "%s leaves no process and no private folder, and the run resumes",
    async (signal) => {
      const project = await panelProject(PITCH, program);
      project.mock.play = () => (project.mock.requests.length > 1 ? { delayMs: 600_000 } : {});
      const { child, done } = project.start([...panel(backend, 3), "--concurrency", 2]);
      await expect.poll(() => project.mock.requests.length, { timeout: 60_000 }).toBe(3);
      expect(processesOf(project).length).toBeGreaterThan(1);
      child.kill(signal);
      await done;
      const folders = () =>
        [project.env.TMPDIR, `${project.home}/.codex/tmp`]
          .filter(fs.existsSync)
          .flatMap((folder) => fs.readdirSync(folder));
      await expect
        .poll(() => [...processesOf(project), ...folders().filter((name) => name.startsWith("moot-"))], {
          timeout: 20_000,
        })
        .toEqual([]);
      project.mock.play = () => ({});
      expect((await project.moot("resume", "latest", "--json")).json().status).toBe("complete");
      expect(project.mock.requests).toHaveLength(5);
    },
  );
});

test("a council mixes the three programs", async () => {
  const project = await agentProject();
  const roster = "product-manager-claude,principal-engineer-codex,product-designer-opencode";
  const { code, all } = await project.moot(
    "run",
    2,
    "Add a free tier?",
    "--agents",
    roster,
    "--decision",
    "Proceed / Reject",
    "--yes",
  );
  expect([code, all]).toEqual([0, expect.stringContaining("Proceed")]);
  expect(project.mock.requests.map(({ cli }) => cli).sort()).toEqual(CLIS.flatMap((cli) => [cli, cli]));
});

test("with no backend named, a council runs on the Claude subscription, at most 9 kB a call", async () => {
  const project = await agentProject();
  project.env.ANTHROPIC_API_KEY = "dummy-paid-key";
  // Slow enough that the later rounds use processes that were started ahead.
  project.mock.play = () => ({ delayMs: 1500 });
  expect((await project.moot("run", 3, "Add a free tier?", "--preset", "product-triad")).code).toBe(0);
  expect(project.mock.requests).toHaveLength(11);
  for (const { bytes, headers } of project.mock.requests) {
    expect(bytes).toBeLessThanOrEqual(9000);
    expect([headers.authorization, headers["x-api-key"]]).toEqual(["Bearer dummy-claude-login", undefined]);
  }
  expect(processesOf(project)).toEqual([]);
});

const limits = (headers) =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, value]));
const INCLUDED = limits({ status: "allowed", "representative-claim": "five_hour", "overage-status": "allowed" });

test.each([
  ["past the limit", limits({ status: "rejected", "representative-claim": "five_hour", "overage-status": "allowed" })],
  ["within the limit", { ...INCLUDED, ...limits({ "overage-in-use": "true" }) }],
])("Claude's extra usage %s is paid for, and the user's cost cap holds it", async (_, extra) => {
  const project = await agentProject(PITCH);
  project.mock.play = () => ({ headers: project.mock.requests.length > 1 ? extra : INCLUDED });
  const { spend } = (await project.moot(panel("claude", 3), "--concurrency", 1)).json().tally;
  expect(spend).toMatchObject({ calls: 3, subscriptionCalls: 1 });

  // The price makes Moot's own estimate too low, so that only the reported cost can stop the run.
  const maxCost = (spend.costUsd / 3) * 2.5;
  project.write(path.join(project.home, ".moot/config.yml"), { maxCost });
  const { status, tally } = (await project.moot(panel("claude", 6), "--price", "0,0")).json();
  expect([status, tally.spend]).toMatchObject(["paused", { calls: 2, subscriptionCalls: 0 }]);
  expect(tally.spend.costUsd).toBeLessThanOrEqual(maxCost);
});

test.each(["opencode1", "opencode2"])(
  "doctor sees each login, and its absence, without calling a model (%s)",
  async (program) => {
    const project = await agentProject({}, program);
    const states = async () => {
      const { checks } = (await project.moot("doctor", "--backend", CLIS.join(), "--json")).json();
      return CLIS.map((cli) => checks.find(({ name }) => name === cli)).map(({ state, fix }) => fix ?? state);
    };
    expect(await states()).toEqual(["ok", "ok", "ok"]);
    for (const file of [".claude/.credentials.json", ".codex/auth.json"]) fs.rmSync(path.join(project.home, file));
    expect(await states()).toEqual(["claude auth login", "codex login", "ok"]);
    expect(project.mock.requests).toEqual([]);
  },
);
