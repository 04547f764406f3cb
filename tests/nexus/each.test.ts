import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { fanout } from "../../src/operations/fanout.ts";
import { nexusProject } from "./support.ts";

const NAMES = [..."abcdefghijkl"];
const TASK = "Replace var with const";
const EACH = ["--each", "src/*.js"];
const CHECK = ["--check", "node test.js"];

function library(names = ["a", "b"], more = {}) {
  const project = nexusProject({
    ...Object.fromEntries(names.map((name) => [`src/${name}.js`, "var n = 1;\nexports.n = n;\n"])),
    ".gitignore": "node_modules\n.venv\nsrc/built.js\n",
    "src/built.js": "exports.n = 1;\n",
    "node_modules/same/index.js": 'module.exports = require("assert").strictEqual;\n',
    "test.js": 'for (const name of require("fs").readdirSync("src")) require("same")(require("./src/" + name).n, 1);\n',
    ...more,
  });
  project.commit();
  return project;
}

/** An agent that migrates its `file` and then runs `body`. `isRepeat` is true in a second attempt. */
const migrator = (project, body = "") =>
  project.agent(
    `const file = /one file: (\\S+)\\./.exec(prompt)[1], isRepeat = prompt.includes("An earlier attempt");
     put(file, fs.readFileSync(file, "utf8").replace("var", "const")); ${body}`,
    { done: true, summary: "Migrated." },
  );

/** The support's agent reads its id from the words "Task ID:". */
const run = (project, ...flags) => project.moot("fanout", `Task all: ${TASK}`, ...flags);

test("twelve files, two of which fail at first, go from one command to a branch that passes", async () => {
  const project = library(NAMES);
  const agent = migrator(
    project,
    `if (!isRepeat && file === "src/c.js") put(file, "exports.n = 2;");
     if (!isRepeat && file === "src/h.js") put("notes.txt", "stray");`,
  );
  const ran = await run(project, ...EACH, ...CHECK, ...agent, "--json");
  const { tally, next, run: id } = ran.json();
  expect([ran.code, next, project.calls().length]).toEqual([0, `moot nexus commit ${id}`, 14]);
  expect(tally.tasks).toMatchObject(NAMES.map((name) => ({ status: "done", changed: [`src/${name}.js`] })));
  expect(tally.reproduce).not.toMatch(/agreed|approved/);
  await project.steps("commit --branch migrated");
  expect(project.git("rev-list", "--count", "HEAD..migrated")).toBe("12\n");
  expect(project.git("log", "-1", "--format=%s", "migrated", "--", "src/c.js")).toBe(`src/c.js: Task all: ${TASK}\n`);
  expect(project.git("diff", "migrated")).toBe("");
  expect(project.git("grep", "-c", "const n = 1", "migrated").trim().split("\n")).toHaveLength(12);
  expect(project.exists("notes.txt")).toBe(false);
});

test("the result tells of tasks and files, and a task that is reported undone fails", async () => {
  const project = library();
  const agent = migrator(project, 'if (file === "src/b.js") return { done: false, summary: "Too tangled." };');
  const ran = await run(project, ...EACH, ...agent);
  const page = fs.readFileSync((await project.moot("report", "latest", "--json")).json().path, "utf8");
  for (const text of [ran.all, page.slice(page.indexOf("<body>"))]) {
    expect(text).toMatch(/1 of 2 tasks done; 1 failed; 1 file changed/);
    expect(text).toMatch(/src-b-js \(src\/b\.js\).*Too tangled/);
    expect(text).toMatch(/moot nexus commit/);
    expect(text).not.toMatch(/%|interval|trust|valid answer/);
  }
  expect(project.read("src/b.js")).toContain("var");
});

test.each([
  [["--each", "lib/*.js"], /"lib\/\*\.js" matches no file/],
  [["--each", "src/built.js"], /matches no file/],
  [[...EACH, "--each", "!src/**"], /matches no file/],
  [[...EACH, "--check", "no-such-tool {}", "--allow-failing"], /could not start.*no-such-tool was not found/s],
  [[...EACH, "--check", "node a.js && node b.js"], /needs a shell/],
  [[...EACH, "--check", " "], /its command/],
  [[...EACH, "--check", "node red.js"], /exited with 1.*3 tests failed.*--allow-failing/s],
  [[...EACH, "--check", "node red.js", "--backend", "host"], /3 tests failed/],
])("%j is refused before any call", async (flags, message) => {
  const project = library(["a"], { "red.js": 'console.log(1 + 2, "tests failed"); process.exit(1);' });
  const ran = await run(project, ...flags, ...(flags.includes("host") ? [] : migrator(project)));
  expect(ran.all).toMatch(message);
  expect([ran.code > 0, project.calls(), project.exists(".moot/runs")]).toEqual([true, [], false]);
});

test.each([[["--check", "node lint.js {}"]], [["--check", "node lint.js src/a.js", "--allow-failing"]]])(
  "with %j, a check may fail until the work is done",
  async (flags) => {
    const lint = 'process.exit(+require("fs").readFileSync(process.argv[2], "utf8").includes("var"));';
    const project = library(["a"], { "lint.js": lint });
    expect((await run(project, ...EACH, ...flags, ...migrator(project))).code).toBe(0);
  },
);

test("one run of a check on the combined work settles every task", async () => {
  const pair = `const fs = require("fs");
    fs.appendFileSync(process.env.HOME + "/checked", "x");
    process.exit(+["a", "b"].every((name) => fs.readFileSync("src/" + name + ".js", "utf8").includes("const")));`;
  const project = library(["a", "b"], { "pair.js": pair });
  const waitForBoth = 'while (fs.readFileSync(project + "/../calls", "utf8").split("\\n").length < 3);';
  const { tally } = (
    await run(project, ...EACH, "--check", "node pair.js", ...migrator(project, waitForBoth), "--json")
  ).json();
  expect(tally.tasks.map(({ status }) => status)).toEqual(["failed", "failed"]);
  expect(fs.readFileSync(path.join(project.home, "checked"), "utf8")).toBe("xxxx");
});

test("a model's checks do not run without a person's consent", async () => {
  const project = library();
  const input = { task: TASK, each: ["src/*.js"], check: ["node -e fs.mkdirSync(`ran`)"], backend: "host" };
  const context = { dir: project.dir, env: project.env, home: project.home, byModel: true };
  await expect(fanout(input, context)).rejects.toMatchObject({ code: "needs-approval" });
  expect(project.exists("ran")).toBe(false);
  await fanout(input, { ...context, confirm: async () => true });
  expect(project.exists("ran")).toBe(true);
});

test("damage to the dependencies reaches neither the user's nor any check", async () => {
  const project = library(["a", "b", "c"]);
  const agent = migrator(
    project,
    `require(process.cwd() + "/node_modules/same")(fs.existsSync("node_modules/extra"), false);
     put("node_modules/extra/index.js", "");
     if (file === "src/a.js") put(file, "exports.n = 2;"), put("node_modules/same/index.js", "module.exports = () => {};");
     if (file === "src/b.js") fs.rmSync("node_modules", { recursive: true });`,
  );
  const { tally } = (await run(project, ...EACH, ...CHECK, ...agent, "--wave", "1", "--json")).json();
  expect(tally.tasks.map(({ status }) => status)).toEqual(["failed", "done", "done"]);
  expect([fs.readdirSync(project.at("node_modules")), project.read("node_modules/same/index.js")]).toEqual([
    ["same"],
    expect.stringContaining("strictEqual"),
  ]);
});

test("workspace links, linked packages and an activated virtual environment lead into the worktree", async () => {
  const project = library(["a"], {
    "../linked/index.js": "theirs",
    "tools/x.txt": "",
    "tools/node_modules/deep.js": "",
  });
  const root = fs.realpathSync(project.dir);
  fs.symlinkSync(path.join(root, "src"), project.at("node_modules/own"));
  fs.symlinkSync("../../linked", project.at("node_modules/linked"));
  const lint = `require("${root}/tools/node_modules/deep.js");
    process.exit(+require("fs").readFileSync("${root}/node_modules/own/a.js", "utf8").includes("var"));`;
  project.write(".venv/bin/lint", `#!/usr/bin/env node\n${lint}`);
  fs.chmodSync(project.at(".venv/bin/lint"), 0o755);
  project.env.PATH = [path.join(root, ".venv/bin"), project.env.PATH].join(path.delimiter);
  const agent = migrator(
    project,
    'put("node_modules/linked/index.js", fs.readFileSync("node_modules/linked/index.js") + "!");',
  );
  const ran = await run(project, ...EACH, "--check", "lint {}", ...agent);
  expect([ran.code, project.read("../linked/index.js")], ran.all).toEqual([0, "theirs"]);
});

test("a host starts a task at once, and done stops at a failed check", async () => {
  const project = library(["a"]);
  const { next, run: id } = (await run(project, ...EACH, ...CHECK, "--backend", "host", "--json")).json();
  expect(next).toBe(`moot nexus start ${id} src-a-js`);
  expect(project.read(`.moot/runs/${id}/briefs/src-a-js.md`)).toContain(TASK);
  expect((await project.nexus("done", "src-a-js", "--json")).json().error.code).toBe("refused");
  await project.steps("start src-a-js");
  project.write(`.moot/runs/${id}/answers/src-a-js.json`, { id: "src-a-js", done: true, summary: "Migrated." });
  project.write("src/a.js", "exports.n = 2;\n");
  const failed = await project.nexus("done", "src-a-js", "--json");
  expect([failed.code, failed.json().task]).toMatchObject([1, { status: "rejected", findings: [{ check: "1" }] }]);
  project.write("src/a.js", "exports.n = 1;\n");
  await project.steps("done src-a-js", "done src-a-js", "commit");
  expect(project.git("show", `moot/${id}:src/a.js`)).toBe("exports.n = 1;\n");
});

test("once --branch has committed, the output no longer advises a commit", async () => {
  const project = library();
  const { code, all } = await run(project, ...EACH, ...migrator(project), "--branch", "const");
  expect([code, all]).toEqual([0, expect.stringContaining("2 commits on const.")]);
  expect(all).not.toContain("moot nexus commit");
});

test("--branch commits the finished work in the same command, and a name that is taken costs no call", async () => {
  const project = library();
  const flags = [...EACH, ...CHECK, ...migrator(project), "--branch", "const", "--json"];
  const done = (await run(project, ...flags)).json();
  expect(done).toMatchObject({ status: "complete", commits: { branch: "const", commits: [{}, {}] } });
  const again = (await run(project, ...flags)).json();
  expect(again.error.message).toContain("The branch const exists");
  expect((await project.json("list")).total).toBe(1);
});
