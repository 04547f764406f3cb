import { expect, test } from "vitest";
import { FANOUT, nexusProject, nodeCheck, pages } from "./support.ts";

const IDS = ["ash", "birch", "cedar", "elm", "fir", "oak", "pine", "yew"];

function checkedFanout(script, files = {}) {
  const project = nexusProject({
    ...pages({ checks: [nodeCheck("check.cjs", "{{card.scope}}")] }),
    "units.json": { schemaVersion: 1, units: IDS.map((id) => ({ id, scope: `${id}.txt` })) },
    "check.cjs": `const fs = require("fs"), file = process.argv[2];
      const text = fs.existsSync(file) ? fs.readFileSync(file, "utf8") : ""; ${script}`,
    ...files,
  });
  project.commit();
  const run = (body) => project.moot("run", FANOUT, project.agent(body), "--approved", "--concurrency", "2", "--json");
  return { ...project, run };
}

test("a check that no worktree can pass pauses the run with its output, and no task is lost", async () => {
  const project = checkedFanout('console.log(file, process.cwd(), Math.random()); require("./tools/lint.cjs");', {
    ".gitignore": "tools\n",
    "tools/lint.cjs": "",
  });
  const ran = await project.run('put(id + ".txt", "text")');
  expect(ran.json()).toMatchObject({ status: "paused", reason: expect.stringMatching(/lint\.cjs.*"setup"/s) });
  expect(project.calls().length).toBeLessThanOrEqual(7);
  project.write(".gitignore", "");
  const resumed = await project.moot("resume", "latest", "--json");
  expect([resumed.code, resumed.json().tally.units.valid]).toEqual([0, IDS.length]);
});

test("a check that passes only while there is no work pauses the run, whatever the agents name their files", async () => {
  const project = checkedFanout(
    'if (fs.existsSync("specs/" + process.env.MOOT_TASK)) { console.log("FAIL", ...fs.readdirSync("specs/" + process.env.MOOT_TASK)); require("./tools/runner.cjs"); }',
    {
      "units.json": { schemaVersion: 1, units: IDS.map((id) => ({ id, scope: [`${id}.txt`, `specs/${id}`] })) },
      ".gitignore": "tools\n",
      "tools/runner.cjs": "",
    },
  );
  const ran = await project.run('put("specs/" + id + "/spec_" + id.toUpperCase(), "text")');
  expect(ran.json()).toMatchObject({ status: "paused", reason: expect.stringMatching(/runner\.cjs.*"setup"/s) });
  expect(new Set(project.calls()).size).toBe(5);
  project.write(".gitignore", "");
  const resumed = await project.moot("resume", "latest", "--json");
  expect([resumed.code, resumed.json().tally.units.valid]).toEqual([0, IDS.length]);
});

test("like failures of a check that some work has passed do not pause the run", async () => {
  const project = checkedFanout('if (text === "rude") { console.log("mind the tone"); process.exit(1); }');
  const ran = await project.run('put(id + ".txt", id === "ash" ? "kind" : "rude")');
  expect(ran.json()).toMatchObject({ status: "incomplete", tally: { units: { valid: 1 } } });
});

test("like failures that a second attempt fixes do not pause the run", async () => {
  const project = checkedFanout('if (text !== "signed") { console.log("SIGN-IT"); process.exit(1); }');
  const agent = project.agent('put(id + ".txt", prompt.includes("SIGN-IT") ? "signed" : "draft")');
  expect((await project.moot("run", FANOUT, agent, "--approved", "--concurrency", "8")).code).toBe(0);
});

test("like failures of a check that passes without the work do not pause the run", async () => {
  const project = checkedFanout('if (text === "rude") { console.log("mind the tone"); process.exit(1); }');
  const ran = await project.run('put(id + ".txt", id < "fir" ? "rude" : "kind")');
  expect(ran.json()).toMatchObject({ status: "incomplete", tally: { units: { valid: 4 } } });
});

test("a unit that changes nothing and answers no is not accepted, and can be retried", async () => {
  const project = nexusProject(pages());
  project.commit();
  const agent = project.agent(
    'if (id === "pricing") put("site/pricing/half", "1"); return { done: id === "contact" };',
  );
  expect((await project.moot("run", FANOUT, agent)).code).toBe(1);
  const { tasks } = (await project.nexus("inspect", "--json")).json();
  expect(tasks.map(({ status }) => status)).toEqual(["rejected", "accepted", "accepted"]);
  await project.steps("retry about --extra");
  expect((await project.nexus("run", project.agent('put("site/about/page", "1")'))).code).toBe(0);
});

test("by hand too, a no with no change is not accepted", async () => {
  const project = nexusProject(pages());
  const { run } = (await project.moot("init", FANOUT, "--json")).json();
  await project.moot("plan", run, "--out", "plan.json");
  await project.steps("create --plan plan.json", "start about", "record about");
  project.answer(run, "about", { id: "about", done: false });
  expect((await project.nexus("verify", "about", "--json")).json().status).toBe("rejected");
  project.answer(run, "about", { id: "about", done: true });
  await project.steps("verify about");
});
