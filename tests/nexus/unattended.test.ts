import fs from "node:fs";
import { expect, test } from "vitest";
import { FANOUT, nexusProject, nodeCheck, pages, planWith, REPORT, task } from "./support.ts";

const WRITE_PAGE = 'put("site/" + id + "/index.html", id);';

/** Runs a hand-written plan in a new repository. */
async function runPlan(files, body, before = () => {}) {
  const project = nexusProject(files);
  project.commit();
  before(project);
  await project.steps("create --plan plan.json --approved");
  const ran = await project.nexus("run", project.agent(body, REPORT), "--json");
  return { ...project, ran, ...ran.json() };
}

test("three pages are written from the user's current files, and the user's git state is untouched", async () => {
  const project = nexusProject({ ...pages(), "gone.txt": "x", ".gitattributes": "*.md text eol=crlf\n" });
  project.commit();
  project.write("README.md", "stashed\n");
  project.git("stash");
  project.write("README.md", "staged\n");
  project.git("add", "README.md");
  project.write("README.md", "edited\n");
  project.write("untracked.txt", "new\r\n");
  fs.rmSync(project.at("gone.txt"));
  const gitFiles = () =>
    fs
      .readdirSync(project.at(".git"), { recursive: true })
      .map((name) => [name, fs.statSync(project.at(`.git/${name}`)).mtimeMs]);
  const before = gitFiles();
  const agent = project.agent(`
    const seen = [fs.readFileSync("README.md"), fs.readFileSync("untracked.txt"), fs.existsSync("gone.txt"), sh("git status -s")];
    put("site/" + id + "/index.html", seen.join("|"));
    sh("git add -A && git commit -qm mine");`);
  const ran = await project.moot("run", FANOUT, agent, "--json");
  expect(ran.json()).toMatchObject({ status: "complete", tally: { rate: { all: { yes: 3, of: 3 } } } });
  for (const id of ["about", "pricing", "contact"])
    expect(project.read(`site/${id}/index.html`)).toBe("edited\n|new\r\n|false|");
  expect(gitFiles()).toEqual(before);
  expect(fs.readdirSync(project.env.TMPDIR)).toEqual([]);
  expect((await project.nexus("run")).code).toBe(0);
  expect(project.calls()).toHaveLength(3);
});

test("a unit that edits another page and says done is not accepted; its work is a patch", async () => {
  const project = nexusProject(pages());
  project.commit();
  await project.moot("init", FANOUT);
  const agent = project.agent(
    `if (id !== "pricing") ${WRITE_PAGE} if (id === "about") put("site/pricing/index.html", "stray");`,
  );
  const ran = await project.nexus("run", agent, "--json");
  const [about] = ran.json().tasks;
  expect([ran.code, about.status, about.attempts]).toEqual([1, "rejected", 2]);
  expect(about.findings[0].paths).toEqual(["site/pricing/index.html"]);
  expect([project.exists("site/about"), project.read("site/pricing/index.html")]).toEqual([false, "old prices\n"]);
  const { units, spend } = (await project.moot("tally", "latest", "--json")).json().tally;
  expect(units).toMatchObject({
    valid: 2,
    skipped: [{ unit: "about", reason: expect.stringContaining("site/pricing") }],
  });
  expect(spend.calls).toBe(4);
  project.git("apply", about.patch);
  expect(project.read("site/about/index.html")).toBe("about");
});

test("a failed check's output goes to one more attempt, from a clean start", async () => {
  const check = 'if (require("fs").existsSync("a/bad")) { console.log("REMOVE-BAD"); process.exit(1); }';
  const project = await runPlan(
    {
      ...planWith([task("a", { checks: [nodeCheck("check.cjs")] })]),
      "check.cjs": check,
      ".gitignore": "*.log",
      "a/x": "1",
    },
    `if (prompt.includes("REMOVE-BAD")) put("a/seen", fs.readdirSync("a") + fs.readFileSync("a/x"));
     else for (const name of ["bad", "x", "old.log"]) put("a/" + name, "2");`,
  );
  expect([project.status, project.read("a/seen")]).toEqual(["complete", "x1"]);
  const { exchanges } = (await project.moot("show", "latest", "a", "--json")).json().jobs[0];
  expect(exchanges.map(({ brief }) => brief.own.includes("REMOVE-BAD"))).toEqual([false, true]);
});

test("an invalid answer, an altered script and a link out are each rejected, and hold up what depends on them", async () => {
  const tasks = [task("a"), task("b", { checks: [nodeCheck("check.cjs")] }), task("c"), task("d", { dependsOn: "a" })];
  const project = await runPlan(
    { ...planWith(tasks), "check.cjs": "process.exit(1)" },
    `put(id + "/x", "1");
     if (id === "a") return { done: "maybe" };
     if (id === "b") put("check.cjs", ""); else fs.symlinkSync(project, "c/link");`,
  );
  expect(project.tasks.map(({ findings }) => findings.at(-1)?.message)).toEqual([
    expect.stringContaining("answer is invalid"),
    expect.stringContaining("script was altered"),
    expect.stringContaining("link leads out of the scope: c/link"),
    undefined,
  ]);
  expect(project.git("status", "-s")).toBe("");
  expect(project.calls()).not.toContain("d");
});

test("nothing is applied over a file that the user changed meanwhile", async () => {
  const project = await runPlan(
    { ...planWith([task("a"), task("b")]), "a/x": "old", "b/other": "old" },
    'put(id + "/x", "agent"); put(id + "/y", "agent"); put(project + (id === "a" ? "/a/x" : "/b/other"), "user");',
  );
  expect(project.tasks[0]).toMatchObject({ status: "rejected", attempts: 1, findings: [{ paths: ["a/x"] }] });
  expect(project.read(project.tasks[0].patch)).toContain("+agent");
  expect([project.read("a/x"), project.exists("a/y")]).toEqual(["user", false]);
  expect([project.read("b/other"), project.read("b/x")]).toEqual(["user", "agent"]);
});

test("every kind of change is applied, and a dependent task sees it", async () => {
  const files = { "a/gone/x": "1", "a/file": "1", "a/folder/x": "1", "a/run": "1", "a/private": "1" };
  const project = await runPlan(
    { ...planWith([task("b", { dependsOn: "a" }), task("a")]), ...files },
    `if (id === "b") return void put("b", fs.readFileSync("a/folder"));
     for (const name of ["gone", "file", "folder"]) fs.rmSync("a/" + name, { recursive: true });
     put("a/file/é \\"x\\n", Buffer.from([0, 255])); put("a/folder", "now a file"); put("a/private", "2");
     fs.chmodSync("a/run", 0o755); fs.symlinkSync("run", "a/link"); sh("git init -q a/file");`,
    ({ at }) => fs.chmodSync(at("a/private"), 0o600),
  );
  expect([project.status, project.read("b"), project.exists("a/gone")]).toEqual(["complete", "now a file", false]);
  expect(fs.readFileSync(project.at('a/file/é "x\n'))).toEqual(Buffer.from([0, 255]));
  expect(fs.readlinkSync(project.at("a/link"))).toBe("run");
  expect(["a/run", "a/private"].map((name) => fs.statSync(project.at(name)).mode & 0o707)).toEqual([0o705, 0o600]);
});

test("what setup and checks write is neither out of scope nor applied; an ignored scope is applied", async () => {
  const setup = nodeCheck(
    "-e",
    'fs.mkdirSync("node_modules"); fs.writeFileSync("node_modules/m", "m"); fs.writeFileSync("lock", "2")',
  );
  const checks = [nodeCheck("-e", 'fs.readFileSync("node_modules/m"); fs.writeFileSync("coverage", "")')];
  const project = await runPlan(
    {
      ...planWith([task("a", { checks }), task("out", { checks })], {
        setup: { ...setup, id: undefined },
        maxParallel: 1,
      }),
      ".gitignore": "node_modules\nout\n*.log\n",
      lock: "1",
    },
    'put(id + "/x", fs.readFileSync("node_modules/m")); put("a/debug.log", "");',
  );
  expect(project.tasks).toMatchObject([{ changed: ["a/x"], ignored: ["a/debug.log"] }, { changed: ["out/x"] }]);
  expect([project.git("status", "-s"), project.read("out/x")]).toEqual(["?? a/\n", "m"]);
});

test("a failed setup stops the run before any call, and uses no attempt", async () => {
  const setup = { command: "node", args: ["-e", 'console.error("no network"); process.exit(1)'] };
  const project = await runPlan(planWith([task("a")], { setup }), "");
  expect([project.ran.code, project.error.message, project.calls()]).toEqual([
    1,
    expect.stringContaining("no network"),
    [],
  ]);
  expect((await project.nexus("inspect", "--json")).json().tasks[0]).toMatchObject({ status: "ready", attempts: 0 });
});

test("a project may be a subfolder of a repository that has no commit", async () => {
  const project = nexusProject({ "app/plan.json": planWith([task("a"), task("b")])["plan.json"], shared: "1" });
  project.git("init", "-q");
  await project.steps("create --plan plan.json -d app");
  const agent = project.agent(
    'put(id + "/x", fs.readFileSync("../shared")); if (id === "b") put("../shared", "2");',
    REPORT,
  );
  const { tasks } = (await project.nexus("run", "-d", "app", agent, "--json")).json();
  expect(tasks).toMatchObject([{ status: "accepted" }, { findings: [{ paths: ["../shared"] }] }]);
  expect([project.read("app/a/x"), project.read("shared")]).toEqual(["1", "1"]);
});

test("an agent that fails uses no attempt, and is asked again", async () => {
  const project = await runPlan(planWith([task("a")]), 'put("a/x", "half"); process.exit(1);');
  expect(project.tasks[0]).toMatchObject({ status: "ready", attempts: 0, patch: expect.any(String) });
  expect((await project.nexus("run", project.agent('put("a/x", "whole")', REPORT))).code).toBe(0);
  expect(project.read("a/x")).toBe("whole");
});

test("a backend without tools, a folder outside git and unapproved commands are refused before anything starts", async () => {
  const project = nexusProject(pages({ checks: [nodeCheck("-e", "0")] }));
  expect((await project.moot("run", FANOUT, project.agent())).err).toContain("not a git repository");
  project.commit();
  const http = ["--backend", "openai", "--model", "m", "--base-url", "http://127.0.0.1:9/v1"];
  expect((await project.moot("run", FANOUT, http)).err).toContain("writes files");
  expect(await project.moot("run", FANOUT, project.agent())).toMatchObject({
    code: 2,
    err: expect.stringContaining("node -e 0"),
  });
  expect([project.exists(".moot"), project.calls()]).toEqual([false, []]);
});

test("a run that was begun by hand is finished unattended, once no task is open", async () => {
  const project = nexusProject(planWith([task("a"), task("b")]));
  project.commit();
  await project.steps("create --plan plan.json", "start a");
  const agent = project.agent('put(id + "/x", "1")', REPORT);
  expect((await project.nexus("run", agent)).err).toMatch(/Next: moot nexus done \S+ a/);
  await project.steps("record a", "verify a", "accept a");
  expect([(await project.nexus("run", agent)).code, project.calls()]).toEqual([0, ["b"]]);
});

test("a nested repository's files are in the worktree, without those that it ignores", async () => {
  const project = nexusProject({
    ...planWith([task("a")]),
    "lib/code": "1",
    "lib/junk": "1",
    "lib/.gitignore": "junk",
  });
  project.git("init", "-q");
  project.git("init", "-q", "lib");
  await project.steps("create --plan plan.json");
  await project.nexus("run", project.agent('put("a", fs.readdirSync("lib").join())', REPORT));
  expect(project.read("a")).toBe(".gitignore,code");
});

test("the tally names the units that say done and changed nothing", async () => {
  const project = nexusProject(pages());
  project.commit();
  const { out } = await project.moot("run", FANOUT, project.agent('if (id === "about") put("site/about/a", "a");'));
  expect(out).toContain("2 tasks changed no file: pricing, contact.");
});

test("work that needs a file which git ignores fails its check, and that file is kept", async () => {
  const checks = [nodeCheck("-e", "require('./a/index.cjs')")];
  const project = nexusProject({ ...planWith([task("a", { checks })]), ".gitignore": "lib/\n" });
  project.commit();
  await project.steps("create --plan plan.json --approved");
  const work = `put("a/lib/util.cjs", "1"); put("a/index.cjs", "require('./lib/util.cjs')");`;
  const { code, json } = await project.nexus("run", ...project.agent(work, REPORT), "--json");
  expect([code, project.exists("a"), JSON.stringify(json().tasks)]).toEqual([
    1,
    false,
    expect.stringContaining("Git ignores a/lib"),
  ]);
  expect(project.read(`.moot/nexus/${json().run}/a-attempt-1.ignored/a/lib/util.cjs`)).toBe("1");
});
