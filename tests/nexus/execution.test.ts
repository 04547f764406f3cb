import fs from "node:fs";
import { expect, test } from "vitest";
import { nexusProject, nodeCheck, planWith, REPORT, task } from "./support.ts";

const program = (more = {}) => ({ adapter: "command", command: "node", args: ["work.cjs"], input: "job.txt", ...more });
const COPY_INPUT = `const fs = require("fs");
  fs.writeFileSync(process.env.MOOT_TASK, fs.readFileSync(0, "utf8") + (process.env.SOME_API_KEY ?? ""));`;

async function created(tasks, files = {}) {
  const project = nexusProject({
    ...planWith(tasks, { config: { owner: "docs" } }),
    "work.cjs": COPY_INPUT,
    "job.txt": "the job",
    ...files,
  });
  project.commit();
  await project.steps("create --plan plan.json --approved");
  return project;
}

test("an agent is told the criteria and has the ignored resources, beside a task with a program", async () => {
  const terms = { acceptance: "It rhymes.", authorizations: ["Rename things."], resources: ["style/guide"] };
  const project = await created([task("a", terms), task("b", { execution: program() })], {
    ".gitignore": "style\n",
    "style/guide": "Be brief.",
  });
  const ran = await project.nexus("run", project.agent('put("a", prompt + fs.readFileSync("style/guide"))', REPORT));
  expect([ran.code, project.calls(), project.read("b")]).toEqual([0, ["a"], "the job"]);
  expect(project.read("a")).toMatch(/It rhymes.*Rename things.*style\/guide.*Be brief/s);
});

test("by hand, start prints the criteria, and an altered resource fails verify", async () => {
  const checks = [{ ...nodeCheck("-e", "0"), resources: ["expected"] }];
  const project = await created([task("a", { acceptance: ["It rhymes."], checks })], { expected: "1" });
  project.write("expected", "2");
  expect((await project.nexus("start", "a")).out).toContain("It rhymes.");
  await project.steps("record a");
  expect((await project.nexus("verify", "a", "--json")).json().task.findings).toMatchObject([{ paths: ["expected"] }]);
});

test("a resource that is missing, in a scope or a link is refused", async () => {
  const project = nexusProject({ ...planWith([task("a", { resources: ["absent", "a/x", "link"] })]), "a/x": "1" });
  fs.symlinkSync("a/x", project.at("link"));
  const { code, err } = await project.nexus("create", "--plan", "plan.json");
  expect([code, err]).toEqual([1, expect.stringMatching(/absent is not a file.*scope of a.*through a link/s)]);
});

test("programs need no backend, get their input and no key, and need consent in every copy", async () => {
  const first = await created([task("a", { execution: program({ instructions: ["rules"] }) })], { rules: "be kind" });
  expect(await first.nexus("create", "--plan", "plan.json")).toMatchObject({
    code: 2,
    err: expect.stringContaining("node work.cjs"),
  });
  const copy = nexusProject({});
  fs.cpSync(first.dir, copy.dir, { recursive: true });
  copy.env.SOME_API_KEY = "secret";
  expect((await copy.nexus("run", "--dry-run", "--json")).json()).toMatchObject({ status: "planned", calls: 0 });
  expect([(await copy.nexus("run")).code, copy.exists("a")]).toEqual([2, false]);
  expect((await copy.nexus("run", "--approved")).code).toBe(0);
  expect(copy.read("a")).toBe("\n--- rules ---\nbe kind\n--- job.txt ---\nthe job");
});

test("a program that fails, is blocked, floods or hangs is rejected, and repeated only if idempotent", async () => {
  const running = (script, more) => program({ args: ["-e", script], ...more });
  const project = await created([
    task("fails", { execution: running("process.exit(3)") }),
    task("repeats", { execution: running("process.exit(3)"), idempotent: true }),
    task("blocked", { execution: running("process.exit(9)", { blockedExitCodes: [9] }), idempotent: true }),
    task("floods", { execution: running("console.log('x'.repeat(5000))", { outputLimitBytes: 1024 }) }),
    task("hangs", { execution: running("setInterval(() => {}, 99)"), deadlineMs: 200 }),
  ]);
  const { tasks } = (await project.nexus("run", "--json")).json();
  expect(tasks.map(({ status, attempts, outcome }) => [status, attempts, outcome])).toEqual([
    ["rejected", 1, undefined],
    ["rejected", 2, undefined],
    ["rejected", 1, "blocked"],
    ["rejected", 1, undefined],
    ["rejected", 1, undefined],
  ]);
});

test("codex-exec starts the named program with its sandbox and model", async () => {
  const execution = { adapter: "codex-exec", command: "./stub", input: "job.txt", model: "small" };
  const project = nexusProject({
    ...planWith([task("a", { execution })]),
    "job.txt": "the job",
    stub: '#!/usr/bin/env node\nrequire("fs").writeFileSync("a", process.argv.slice(2).join(" "));',
  });
  fs.chmodSync(project.at("stub"), 0o755);
  project.commit();
  await project.steps("create --plan plan.json --approved", "run");
  expect(project.read("a")).toMatch(/^exec .*--sandbox read-only .*--model small -$/);
});
