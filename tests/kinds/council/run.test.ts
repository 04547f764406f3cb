import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { shellWord } from "../../../src/text/escape.ts";
import { cli, scratchProject } from "../../support/project.ts";
import { never, waitForRequests } from "../../support/provider.ts";
import { agentFile, asked, councilAfter, councilProject, notes } from "./support.ts";

const TRIO = ["product-manager", "product-engineer", "product-designer"];
const [manager, engineer, designer] = TRIO;
const preset = ["--preset", "product-triad"];
const coded = [...preset, "--resolve", "off"];

test("a run prints its synthesis and where it is, and only the stance decides", async () => {
  const said = { [manager]: "proceed.", [engineer]: "PROCEED", [designer]: "Reject" };
  const project = await councilProject(({ agent }) =>
    agent === "orchestrator"
      ? { directive: "Argue about churn." }
      : notes(said[agent], { recommendation: "No failures; nothing to reject" }),
  );
  const { code, out } = await project.run(2, "Ship", "a free tier?", ...preset);
  expect(code).toBe(0);
  expect(out).toContain("Verdict: Proceed, with 2 of 3 votes.");
  expect(project.read(/\S*synthesis\.md/.exec(out)[0])).toContain("Topic: Ship a free tier?");
  expect(project.requests).toHaveLength(7);
  expect(project.sent("orchestrator", 1)[0].system).toContain("Ship a free tier?");
  expect(project.sent(engineer, 2)[0].user).toContain("Directive: Argue about churn.");
});

test("five agents answer at once, blind in round 1, and then see the others unnamed", async () => {
  const agents = [...TRIO, "busy-operator", "skeptical-buyer"];
  const waiting = [[], []];
  const project = await councilProject(async ({ agent, round }) => {
    const release = waiting[round - 1];
    await new Promise((resolve) => {
      release.push(resolve);
      if (release.length === agents.length) for (const go of release) go();
    });
    const marked = { reasoning: ["MARK-reason"], objections: ["MARK-objection"], risks: ["MARK-risk"] };
    return notes("Yes", agent === manager ? marked : {});
  });
  expect((await project.run(2, "Ship?", "--agents", agents.join())).code).toBe(0);
  for (const agent of agents.slice(1)) {
    expect(JSON.stringify(project.sent(agent, 1)[0].body)).not.toContain("MARK");
    const { user, system } = project.sent(agent, 2)[0];
    expect(user).toMatch(/MARK-reason.*MARK-objection.*MARK-risk/s);
    expect(system + user).not.toContain(manager);
  }
});

test("an agent that is asked after the others have answered is still blind in round 1", async () => {
  const project = await councilProject(() => notes("Defer", { recommendation: "MARK", risks: ["MARK"] }));
  await project.run(2, "Ship?", ...coded, "--concurrency", 1);
  const marked = project.requests.map(({ body }) => JSON.stringify(body).includes("MARK"));
  expect(marked).toEqual([false, false, false, true, true, true]);
});

test("the others' notes come in an order that the seed fixes", () => {
  const round = ["Proceed", "Defer", "Reject", "Defer", "Proceed"];
  const brief = (seed) => {
    const { study, procedure, state } = councilAfter([round], { rounds: 2 });
    study.manifest.seed = seed;
    return [...procedure.jobs(1)].map((job) => procedure.brief(job, state).own);
  };
  expect(brief(1)).toEqual(brief(1));
  expect(brief(1)).not.toEqual(brief(2));
});

test("a stance that is no decision word gets one repair, and is never a vote", async () => {
  const project = await councilProject(({ agent }) => (agent === designer ? "Banana" : "Defer"));
  const result = await project.run(1, "Ship?", ...preset, "--json");
  expect(result.code).toBe(0);
  expect(project.sent(designer, 1)).toHaveLength(2);
  expect(result.json().synthesis).toMatchObject({
    stanceTally: [{ stance: "Defer", count: 2 }],
    failed: [{ agent: designer, round: 1, reason: expect.stringContaining("Banana") }],
  });
});

test("an agent that hangs is named, rules out consensus, and is asked again in the next round", async () => {
  const project = await councilProject(({ agent, round }) => (agent === designer && round === 1 ? never() : "Defer"));
  const { code, out } = await project.run(2, "Ship?", ...coded, "--timeout-ms", 1500);
  expect(code).toBe(0);
  expect(out).toContain(`${designer} has no vote in round 1`);
  expect((await project.json("tally", "latest")).synthesis).toMatchObject({
    outcome: "verdict",
    verdict: "Defer",
    stanceTally: [{ stance: "Defer", count: 3 }],
    failed: [{ agent: designer, round: 1 }],
  });
});

test("without a quorum a run stops with what it has, and resume asks only the rest", async () => {
  let down = true;
  const project = await councilProject(({ agent }) => (down && agent !== manager ? never() : "Defer"));
  const first = await project.run(2, "Ship?", ...coded, "--timeout-ms", 1500, "--json");
  expect([first.code, first.json().synthesis.outcome]).toEqual([1, "no-quorum"]);
  down = false;
  const second = await project.moot("resume", "latest", "--json", ...project.backend);
  expect([second.code, second.json().synthesis.outcome]).toEqual([0, "consensus"]);
  expect(project.sent(manager, 1)).toHaveLength(1);
});

test.each([{ status: 400 }, { nonsense: true }])(
  "a failed orchestrator gives way to the coded directive: %j",
  async (reply) => {
    const project = await councilProject(({ agent }) => (agent === "orchestrator" ? reply : "Defer"));
    const { code, out } = await project.run(2, "Ship?", ...preset);
    expect(code).toBe(0);
    expect(out).toContain("The orchestrator failed after round 1, so code wrote the directive");
    expect(project.sent(manager, 2)[0].user).toContain("Directive: Every answer took the same stance.");
  },
);

test("--until-settled stops after the first round in which nobody moves", async () => {
  const project = await councilProject(({ agent, round }) => {
    if (agent === "orchestrator") return undefined;
    return agent === manager && round === 1 ? "Reject" : "Defer";
  });
  const { code, out } = await project.run(5, "Ship?", ...preset, "--until-settled");
  expect(code).toBe(0);
  expect(out).toContain("No stance moved in round 3 of 5");
  expect(project.requests).toHaveLength(3 * 3 + 2);
});

test("a document is sent whole and as it is, or refused with its size", async () => {
  const text = `${"A line of the plan.\n".repeat(2500)}\`\`\` {{card.id}} $& THE END`;
  const project = await councilProject(undefined, { "plan.md": text, "huge.md": "x".repeat(3_000_000) });
  await project.run(1, "Ship?", ...preset, "--doc", "plan.md", "--doc", "./plan.md");
  expect(project.requests.map(({ system }) => system.split(text).length - 1)).toEqual([1, 1, 1]);
  const { code, err } = await project.run(1, "Ship?", ...preset, "--doc", "huge.md");
  expect([code, project.requests.length]).toEqual([1, 3]);
  expect(err).toContain("huge.md has 3000000 bytes");
});

test("any topic makes a usable run id, and runs begun together get their own", async () => {
  const project = scratchProject();
  const topics = ["無料プランを提供すべきか？", "無料プランを提供すべきか？", "Why ".repeat(60), "x".repeat(240)];
  const made = await Promise.all(topics.map((topic) => project.moot("init", 1, topic, ...preset, "--json")));
  const ids = made.map((result) => result.json().run);
  expect(new Set(ids).size).toBe(4);
  for (const id of ids) expect(id).toMatch(/^[\w-]{1,80}$/);
});

test.each([
  [[2, "Ship?", "--agents", "product-manager,Product-Manager"], "2 to 5 different agents, not 1"],
  [[2, "Ship?", "--agents", "a,b,c,d,e,f"], "2 to 5 different agents, not 6"],
  [[2, "Ship?", "--agents", "product-manger,code-reviewer"], 'Did you mean "product-manager"?'],
  [[6, "Ship?", ...preset], "at most 5"],
  [[2, "Ship?"], "A council needs agents"],
  [[2, ...preset], "A council needs a topic"],
  [[2, "Ship?", ...preset, "--resolve", "maybe"], '"off" or "orchestrator"'],
  [[2, "Ship?", ...preset, "--fail-on", "Rejected"], 'Did you mean "Reject"?'],
  [[2, "Ship?", "--agents", TRIO.join(), "--fail-on", "Reject"], "needs decision words"],
])("%j is refused before anything is made", async (args, message) => {
  const project = scratchProject();
  const { code, err } = await project.moot("init", args);
  expect([code, project.exists(".moot/runs")]).toEqual([1, false]);
  expect(err).toContain(message);
});

describe("a project set up for agent-swarm", () => {
  const files = {
    ".agent-swarm/config.yml": "preset: ours\nresolve: off\ntimeoutMs: 300000\ngoal: Config goal\ndocs: [notes.md]\n",
    ".agent-swarm/presets/team/ours.yml":
      "name: ours\nagents: [lawyer, seller]\nresolve: orchestrator\ngoal: Preset goal\ndecision: Sign / Walk\n",
    ".agent-swarm/agents/lawyer.yml": agentFile("lawyer", "backend: claude\ntags: [legal]"),
    ".agent-swarm/agents/seller.md": "---\nname: seller\ndescription: ''\npersona: You sell.\n---\nClose the deal.",
    ".agent-swarm/agents/README.md": "# Agents",
    "notes.md": "Config notes",
    "other.md": "Other notes",
  };

  test("runs unchanged, with the config over the preset", async () => {
    const project = await councilProject(undefined, files);
    const { code, err } = await project.run(2, "Sign the deal?");
    expect(code).toBe(0);
    expect(err).toContain('unknown key "tags"');
    expect(project.requests.map((request) => asked(request).agent).sort()).toEqual([
      "lawyer",
      "lawyer",
      "seller",
      "seller",
    ]);
    expect(project.requests[0].system).toMatch(/Config goal.*Sign \/ Walk.*Config notes/s);
  });

  test("takes flags over the config", async () => {
    const project = await councilProject(undefined, files);
    await project.run(1, "Sign?", ...preset, "--goal", "Flag goal", "--doc", "other.md");
    expect(project.sent(manager, 1)[0].system).toMatch(/Flag goal.*Other notes/s);
    expect(project.requests[0].system).not.toContain("Config");
  });
});

test("a host drives a council round by round, to the same bytes as a backend", async () => {
  const answer = ({ agent, round }) =>
    agent === "orchestrator"
      ? { directive: "Weigh the cost." }
      : notes(agent === manager && round === 1 ? "Reject" : "Defer", { risks: ["It may cost too much."] });
  const project = await councilProject(answer);
  const { run } = await project.json("init", 2, "Ship?", ...preset);
  const stages = [
    TRIO.map((agent) => [agent, 1, `${agent}.r1`]),
    [["orchestrator", 1, "orchestrator.after-r1"]],
    TRIO.map((agent) => [agent, 2, `${agent}.r2`]),
  ];
  for (const jobs of stages) {
    expect((await project.moot("check", run)).code).toBe(1);
    await project.moot("briefs", run);
    for (const [agent, round, job] of jobs) {
      expect(project.readRun(run, `briefs/${job}.md`)).toContain(`answers/${job}.json`);
      project.answer(run, job, { ...answer({ agent, round }), agent: "someone else", round: 9 });
    }
  }
  expect((await project.moot("check", run)).code).toBe(0);
  expect((await project.moot("tally", run)).out).toContain("Verdict: Defer, by consensus of all 3 agents.");
  const driven = (await project.run(2, "Ship?", ...preset, "--json")).json().run;
  for (const file of ["synthesis.json", "synthesis.md"])
    expect(project.readRun(driven, file)).toBe(project.readRun(run, file));
});

test("a panel on Codex and OpenCode brings in no other backend for its orchestrator", async () => {
  const roster = ["--agents", "product-manager-codex,principal-engineer-opencode", "--resolve", "orchestrator"];
  const { forecast } = await scratchProject().json("run", 2, "Ship?", roster, "--dry-run");
  expect(forecast.map(({ backend, calls }) => [backend, calls])).toEqual([
    ["codex", 4],
    ["opencode", 2],
  ]);
});

test("a run killed in mid-round keeps that round's finished answers", async () => {
  let stuck = true;
  const project = await councilProject(({ agent, round }) =>
    stuck && agent === designer && round === 2 ? never() : "Defer",
  );
  const { child, done } = project.start(["run", 2, "Ship?", ...coded, ...project.backend]);
  await waitForRequests(project, 6);
  await vi.waitFor(async () => expect((await project.json("inspect", "latest")).valid).toBe(5), { timeout: 60_000 });
  child.kill("SIGKILL");
  await done;
  stuck = false;
  const { synthesis } = await project.json("resume", "latest", project.backend);
  expect(synthesis).toMatchObject({ outcome: "consensus", roundCount: 2, stanceTally: [{ count: 3 }] });
  expect([project.sent(manager, 2).length, project.sent(engineer, 2).length]).toEqual([1, 1]);
});

// util-linux's `script` gives the run a real terminal.
test.runIf(process.platform === "linux" && fs.existsSync("/usr/bin/script"))(
  "Ctrl-C on a terminal leaves the cursor showing, the answers kept, and the run not running",
  async () => {
    const project = await councilProject(({ agent }) => (agent === designer ? never() : "Defer"));
    const command = ["exec", "node", cli, "run", "1", "Ship?", ...coded, ...project.backend].map(shellWord).join(" ");
    const child = spawn("/usr/bin/script", ["-qec", `command -p stty rows 24 cols 100; ${command}`, "/dev/null"], {
      cwd: project.dir,
      env: project.env,
    });
    onTestFinished(() => child.kill("SIGKILL"));
    let screen = "";
    child.stdout.setEncoding("utf8").on("data", (text) => (screen += text));
    const inspect = () => project.json("inspect", "latest");
    await vi.waitFor(() => expect(screen).toContain("░ 2/3"), { timeout: 60_000 });
    expect((await inspect()).state).toBe("running");
    child.stdin.write("\x03");
    expect((await once(child, "close"))[0]).toBe(1);
    expect(screen.lastIndexOf("\x1b[?25l")).toBeLessThanOrEqual(screen.lastIndexOf("\x1b[?25h"));
    expect(screen).toContain("moot resume");
    expect(await inspect()).toMatchObject({ state: expect.not.stringMatching("running"), valid: 2 });
  },
);

test("without the agent CLI there is one error, and no run is begun", async () => {
  const project = scratchProject();
  const { code, err } = await project.moot("run", 2, "Ship?", ...preset, "--backend", "claude");
  expect([code, project.exists(".moot/runs")]).toEqual([1, false]);
  expect(err).toMatch(/^moot: .*claude was not found.*npm install.*\n$/);
});

test("a huge reply of unclosed braces is not sent back whole for repair", async () => {
  const project = await councilProject(({ agent }) =>
    agent === designer ? { text: '{"a":'.repeat(150_000) } : "Defer",
  );
  expect((await project.run(1, "Ship?", ...preset)).code).toBe(0);
  expect(project.sent(designer, 1)[1].user.length).toBeLessThan(5000);
});

describe("--skip-missing", () => {
  async function hosted(...answered) {
    const project = scratchProject();
    const { run } = await project.json("init", 2, "Ship?", ...preset);
    await project.moot("briefs", run);
    for (const agent of answered) project.answer(run, `${agent}.r1`, notes("Defer"));
    return () => project.json("briefs", run, "--skip-missing");
  }

  test("gives up on a silent agent, then on a silent orchestrator, and says so", async () => {
    const skip = await hosted(manager, engineer);
    expect(await skip()).toMatchObject({
      briefs: [{ job: "orchestrator.after-r1" }],
      warnings: [`Gave up on ${designer}.r1.`],
    });
    expect(await skip()).toMatchObject({ round: 2, owed: 3, warnings: ["Gave up on orchestrator.after-r1."] });
    expect((await skip()).error.message).toContain("No agent has answered in this round");
  });

  test("skips no orchestrator that was never briefed, when the last answer came after all", async () => {
    const skip = await hosted(...TRIO);
    expect(await skip()).toMatchObject({ briefs: [{ job: "orchestrator.after-r1" }], warnings: [] });
  });

  test("never closes a round that has no quorum", async () => {
    const skip = await hosted(manager);
    expect(await skip()).toMatchObject({ status: "incomplete", round: 1, owed: 0 });
  });
});
