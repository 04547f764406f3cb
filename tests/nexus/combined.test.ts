import fs from "node:fs";
import { expect, test } from "vitest";
import { killedAt } from "../support/kill.ts";
import { FANOUT, nexusProject, nodeCheck, pages, planWith, REPORT, task } from "./support.ts";

const WRITE_PAGE = 'put("site/" + id + "/page", id);';
const ONE_PAGE_ONLY = `const has = (id) => require("fs").existsSync("site/" + id + "/page");
  if (has("about") && has("contact")) { console.log("two pages claim the footer"); process.exit(1); }`;
// Both agents must hold their worktrees before either's work is applied.
const MEET = `while (fs.readFileSync(project + "/../calls", "utf8").trim().split("\\n").length < 3)
  await new Promise((done) => setTimeout(done, 20));`;

/** Only "about" has the check, and "contact" breaks it. */
const unevenPlan = () => ({
  ...planWith([
    task("about", { scope: "site/about", checks: [nodeCheck("check.cjs")] }),
    task("contact", { scope: "site/contact", dependsOn: "about" }),
  ]),
  "check.cjs": ONE_PAGE_ONLY,
});

test("work that passes alone and fails together is exit 1 on every resume, until the files are fixed", async () => {
  const project = nexusProject({ ...pages({ checks: [nodeCheck("check.cjs")] }), "check.cjs": ONE_PAGE_ONLY });
  project.commit();
  const agent = project.agent(MEET + WRITE_PAGE);
  const ran = await project.moot("run", FANOUT, agent, "--approved", "--concurrency", "3");
  expect([ran.code, ran.out]).toEqual([
    1,
    expect.stringMatching(/combined work fails a check of about, pricing, contact/),
  ]);
  const resumed = await project.moot("resume", "latest", "--json");
  expect([resumed.code, resumed.json().tally.units.valid]).toEqual([1, 0]);
  expect((await project.nexus("run")).code).toBe(1);
  expect((await project.nexus("inspect", "--json")).json()).toMatchObject({
    status: "open",
    combinedFailures: [{ check: "test", output: "two pages claim the footer" }],
  });
  fs.rmSync(project.at("site/contact/page"));
  const fixed = await project.moot("resume", "latest", "--json");
  expect([fixed.code, fixed.json().tally.units.valid, project.calls().length]).toEqual([0, 3, 3]);
});

test("a task without checks is named when it breaks another's, and can be done again", async () => {
  const project = nexusProject(unevenPlan());
  project.commit();
  await project.steps("create --plan plan.json --approved");
  const ran = await project.nexus("run", project.agent(WRITE_PAGE, REPORT), "--json");
  expect(ran.code).toBe(1);
  expect(ran.json().combinedFailures).toMatchObject([{ tasks: ["about"], acceptedSince: ["contact"] }]);
  await project.steps("retry contact");
  const again = await project.nexus("run", project.agent('fs.rmSync("site/contact/page")', REPORT), "--json");
  expect(again.json()).toMatchObject({ status: "complete", combinedFailures: [] });
});

test("a kill after the last task is accepted does not skip the combined check", async () => {
  const project = nexusProject(unevenPlan());
  project.commit();
  await project.steps("create --plan plan.json --approved");
  const command = ["nexus", "run", "latest", ...project.agent(WRITE_PAGE, REPORT)];
  await killedAt(project, 2, command, { only: '"type":"accepted"' });
  expect((await project.nexus("inspect", "--json")).json()).toMatchObject({ status: "open", accepted: 2 });
  expect((await project.moot(command)).code).toBe(1);
});

test("work that passes only by altering what setup installed fails in the end", async () => {
  const setup = { command: "node", args: ["-e", 'fs.writeFileSync("runner.cjs", "process.exit(1)")'] };
  const checks = [nodeCheck("-e", 'require("./runner.cjs")')];
  const project = nexusProject({ ...planWith([task("a", { checks })], { setup }), ".gitignore": "runner.cjs\n" });
  project.commit();
  await project.steps("create --plan plan.json --approved");
  const ran = await project.nexus("run", project.agent('put("a", "1"); put("runner.cjs", "")', REPORT), "--json");
  expect(ran.json()).toMatchObject({ status: "incomplete", combinedFailures: [{ tasks: ["a"] }] });
});

test("by hand, the last accept checks the combined work, and verify checks it again", async () => {
  const project = nexusProject(unevenPlan());
  await project.steps("create --plan plan.json --approved");
  for (const id of ["about", "contact"]) {
    await project.steps(`start ${id}`);
    project.write(`site/${id}/page`, id);
    await project.steps(`record ${id}`, `verify ${id}`);
    if (id === "about") await project.steps("accept about");
  }
  const accepted = await project.nexus("accept", "contact", "--json");
  expect([accepted.code, accepted.json().next]).toEqual([1, expect.stringMatching(/nexus verify \S+ about/)]);
  expect((await project.nexus("verify", "about")).code).toBe(1);
  fs.rmSync(project.at("site/contact/page"));
  await project.steps("verify about");
  expect((await project.nexus("inspect", "--json")).json().status).toBe("complete");
});

test("in a copied project, accept runs no check without consent", async () => {
  const first = nexusProject(unevenPlan());
  await first.steps("create --plan plan.json --approved", "start about");
  first.write("site/about/page", "1");
  await first.steps("record about", "verify about", "accept about", "start contact");
  first.write("site/contact/page", "1");
  await first.steps("record contact", "verify contact");
  const copy = nexusProject({});
  fs.cpSync(first.dir, copy.dir, { recursive: true });
  expect((await copy.nexus("accept", "contact", "--json")).json().combinedFailures).toEqual([]);
  expect((await copy.nexus("verify", "about")).code).toBe(2);
  expect((await copy.nexus("verify", "about", "--approved")).code).toBe(1);
});

test("failures are grouped by the check's id and command, however each run of it ended", async () => {
  const checked = (id, ...args) => task(id, { scope: `site/${id}`, checks: [nodeCheck("check.cjs", ...args)] });
  const last = task("contact", { scope: "site/contact", dependsOn: ["about", "faq", "terms"] });
  const project = nexusProject({
    ...planWith([checked("about"), checked("faq"), checked("terms", "strict"), last]),
    "check.cjs": 'if (require("fs").existsSync("site/contact")) process.exit(process.env.MOOT_TASK.length);',
  });
  project.commit();
  await project.steps("create --plan plan.json --approved");
  const ran = await project.nexus("run", project.agent(WRITE_PAGE, REPORT), "--json");
  expect(ran.json().combinedFailures.map(({ tasks }) => tasks)).toEqual([["about", "faq"], ["terms"]]);
});
