import { execSync } from "node:child_process";
import { expect, test } from "vitest";
import { nexusProject, REPORT } from "./support.ts";

const CHECK = 'for (const name of "abc") require("assert").equal(require("./src/" + name), 1, name + " is broken");';
const source = (word, value = 1) => `${word} n = ${value};\nmodule.exports = n;\n`;

/** Three tasks are started as one wave and all edit the project. The edit of c is broken. */
async function wave({ git }) {
  const files = { "test.js": CHECK, "src/a.js": source("var"), "src/b.js": source("var"), "src/c.js": source("var") };
  const project = nexusProject(files);
  if (git) project.commit();
  const flags = ["--each", "src/*.js", "--check", "node test.js", "--backend", "host"];
  const { run } = await project.json("fanout", "Use const", flags);
  await project.steps("start src-a-js", "start src-b-js", "start src-c-js");
  for (const name of "abc") {
    project.write(`src/${name}.js`, source("const", name === "c" ? 2 : 1));
    project.answer(run, `src-${name}-js`, { id: `src-${name}-js`, ...REPORT });
  }
  const shell = (line) => execSync(line, { cwd: project.dir, env: project.env, stdio: "pipe" });
  return { ...project, run, shell };
}

test.each([true, false])("one broken edit fails no other task, and can be undone (git: %s)", async (git) => {
  const project = await wave({ git });
  await project.steps("done src-a-js");
  const rejected = await project.nexus("done", "src-c-js");
  expect(rejected).toMatchObject({ code: 1, all: expect.stringMatching(/c is broken.*git apply/s) });
  await project.steps("done src-b-js", "cancel src-c-js");
  const { out } = await project.moot("tally", project.run);
  expect(out).toContain("2 of 3 tasks done; 1 failed; 2 files changed; 1 file left changed by work that was not");
  expect(out).toContain("Check 1 failed");
  expect(project.read("src/c.js")).toBe(source("const", 2));
  project.shell(/src\/c\.js\. To undo that: (git apply \S+)/.exec(out.replace(/\s+/g, " "))[1]);
  expect([project.read("src/a.js"), project.read("src/c.js")]).toEqual([source("const"), source("var")]);
});

test("a task that is recorded as failed names what it left, until it is accepted", async () => {
  const project = await wave({ git: true });
  const { task } = (await project.nexus("record", "src-c-js", "--outcome", "failed", "--json")).json();
  expect(task.left).toEqual({ paths: ["src/c.js"], undo: expect.stringContaining(".patch") });
  await project.steps("retry src-c-js", "start src-c-js");
  project.write("src/c.js", source("const"));
  await project.steps("done src-c-js");
  expect((await project.moot("tally", project.run)).out).not.toContain("left");
});

test("making the branch names what a cancelled task left in the files", async () => {
  const project = await wave({ git: true });
  await project.steps("done src-a-js", "done src-b-js", "cancel src-c-js");
  const { warnings } = await project.json("nexus", "commit", project.run);
  expect(warnings).toContainEqual(expect.stringMatching(/src-c-js .* left its changes in src\/c\.js/));
});

test("undoing a cancelled task's work fails no task that is still open", async () => {
  const project = await wave({ git: true });
  const { task } = (await project.nexus("cancel", "src-c-js", "--json")).json();
  project.git("apply", task.left.undo);
  await project.steps("done src-a-js");
  expect((await project.moot("tally", project.run)).out).not.toContain("left");
});

test("after a failed check the next step is to retry, and then to give up", async () => {
  const project = await wave({ git: true });
  const next = async () => (await project.nexus("done", "src-c-js", "--json")).json().next;
  expect(await next()).toBe(`moot nexus retry ${project.run} src-c-js`);
  await project.steps("retry src-c-js", "start src-c-js");
  expect(await next()).toBe(`moot nexus cancel ${project.run} src-c-js`);
});

test("commit gives a command that switches to the branch and changes no file", async () => {
  const project = await wave({ git: true });
  await project.steps("done src-a-js", "done src-b-js");
  const { out } = await project.nexus("commit", "--branch", "no-var");
  project.shell(/git reset .*/.exec(out)[0]);
  expect(project.git("status", "--short", "--branch", "src")).toBe("## no-var\n M src/c.js\n");
  expect(project.read("src/c.js")).toBe(source("const", 2));
});
