import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { killedAt } from "../support/kill.ts";
import { FANOUT, nexusProject, nodeCheck, pages, planWith, REPORT, task } from "./support.ts";

const IDS = ["about", "pricing", "contact"];

// Run twice on its own result, or applied twice, this work would show it.
const APPEND = `for (const name of ["a", "b"]) fs.appendFileSync("site/" + id + "/" + name, "+");
  fs.rmSync("site/" + id + "/old");`;
const OLD = Object.fromEntries(IDS.flatMap((id) => ["a", "b", "old"].map((name) => [`site/${id}/${name}`, "1"])));

test.each(
  fc.sample(fc.array(fc.integer({ min: 3, max: 14 }), { minLength: 6, maxLength: 6 }), 3).map((kills) => [kills]),
)("an unattended run that is killed at steps %j loses nothing and applies nothing twice", async (kills) => {
  const project = nexusProject({ ...pages({ checks: [nodeCheck("-e", "0")] }), ...OLD });
  project.commit();
  await project.moot("init", FANOUT);
  const command = ["nexus", "run", "latest", "--approved", ...project.agent(APPEND)];
  const endings = [];
  for (const n of kills) endings.push((await killedAt(project, n, command)).code);
  expect(endings).toContain(null);
  expect((await project.moot(command)).code).toBe(0);
  for (const id of IDS) {
    expect([project.read(`site/${id}/a`), project.read(`site/${id}/b`), project.exists(`site/${id}/old`)]).toEqual([
      "1+",
      "1+",
      false,
    ]);
  }
  expect((await project.moot("tally", "latest", "--json")).json().tally.units.valid).toBe(3);
  await expect.poll(() => fs.readdirSync(project.env.TMPDIR), { timeout: 30_000 }).toEqual([]);
});

test("work that was half applied is finished without a new call, and edits made since are left alone", async () => {
  const project = nexusProject({ ...planWith([task("about", { scope: "site/about" })]), ...OLD });
  project.commit();
  await project.steps("create --plan plan.json");
  const command = ["nexus", "run", "latest", ...project.agent(APPEND, REPORT)];
  await killedAt(project, 2, command, { only: "staged.about" });
  expect([project.read("site/about/a"), project.read("site/about/b")]).toEqual(["1+", "1"]);
  project.write("site/about/a", "mine");
  project.write("site/about/old", "mine");
  expect((await project.moot(command)).code).toBe(0);
  expect(["a", "b", "old"].map((name) => project.read(`site/about/${name}`))).toEqual(["mine", "1+", "mine"]);
  expect(project.calls()).toEqual(["about"]);
});

test("a task that is not idempotent is not repeated unasked", async () => {
  const project = nexusProject(planWith([task("a", { idempotent: false })]));
  project.commit();
  await project.steps("create --plan plan.json");
  const command = ["nexus", "run", "latest", ...project.agent("", REPORT)];
  await killedAt(project, 1, command, { only: '"started"' });
  expect((await project.moot(command)).out).toMatch(/not idempotent.*Next: moot nexus retry/s);
  await project.steps("retry a");
  expect([(await project.moot(command)).code, project.calls()]).toEqual([0, ["a"]]);
});

test.each([1, 2])("each step by hand survives a kill after write %i", async (n) => {
  const project = nexusProject(pages());
  const { run } = (await project.moot("init", FANOUT, "--json")).json();
  await project.moot("plan", run, "--out", "plan.json");
  const twice = async (...args) => {
    await killedAt(project, n, ["nexus", ...args]);
    return project.moot("nexus", ...args);
  };
  await twice("create", "--plan", "plan.json");
  await twice("start", run, "about");
  project.write("site/about/x", "1");
  project.write("README.md", "stray");
  project.answer(run, "about", { id: "about", done: true });
  await twice("record", run, "about");
  expect((await twice("verify", run, "about")).out).toContain("README.md");
  project.write("README.md", "readme\n");
  expect((await twice("verify", run, "about")).code).toBe(0);
  expect((await twice("accept", run, "about")).code).toBe(0);
  expect((await project.moot("tally", run, "--json")).json().tally.units.valid).toBe(1);
});

test("Ctrl-C pauses the run, uses no attempt and leaves no worktree", async () => {
  const project = nexusProject(planWith([task("a")]));
  project.commit();
  await project.steps("create --plan plan.json");
  const { child, done } = project.start([
    "nexus",
    "run",
    "latest",
    "--json",
    ...project.agent("setInterval(() => {}, 99)"),
  ]);
  await expect.poll(project.calls, { timeout: 60_000 }).toEqual(["a"]);
  expect((await project.nexus("inspect", "--json")).json().status).toBe("running");
  child.kill("SIGINT");
  expect((await done).json()).toMatchObject({ status: "paused", tasks: [{ status: "ready", attempts: 0 }] });
  await expect.poll(() => fs.readdirSync(project.env.TMPDIR), { timeout: 30_000 }).toEqual([]);
});
