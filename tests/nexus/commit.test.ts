import fs from "node:fs";
import { expect, test } from "vitest";
import { nexusProject, nodeCheck, planWith, REPORT, task } from "./support.ts";

const LINES = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";

async function planned(tasks, files = {}) {
  const project = nexusProject({ ...planWith(tasks), "a/f": LINES, "b/f": LINES, other: "0", ...files });
  project.commit();
  await project.steps("create --plan plan.json --approved");
  return {
    ...project,
    work: (body) => project.nexus("run", ...project.agent(body, REPORT)),
    edit: (name, from, to) => project.write(name, project.read(name).replace(from, to)),
    commitRun: async (branch = "out") => (await project.nexus("commit", "--branch", branch, "--json")).json(),
  };
}

const FIVE = 'put(id + "/f", fs.readFileSync(id + "/f", "utf8").replace(/5|mine/, "five"));';

test.each(["unattended", "by hand"])("the user's edits, before and since, stay out of work done %s", async (way) => {
  const project = await planned([task("a")]);
  const { git, edit } = project;
  edit("a/f", "1", "before");
  edit("other", "0", "staged");
  git("add", "other");
  if (way === "unattended") await project.work(FIVE);
  else {
    await project.steps("start a");
    edit("a/f", "5", "five");
    await project.steps("done a");
  }
  const base = git("rev-parse", "HEAD");
  git("commit", "--allow-empty", "--only", "-m", "later");
  edit("a/f", "9", "since");
  const own = () => [fs.readFileSync(project.at(".git/index")), git("rev-parse", "HEAD"), project.read("a/f")];
  const before = own();
  expect(await project.commitRun()).toMatchObject({ status: "committed", commits: [{ task: "a", files: ["a/f"] }] });
  expect(own()).toEqual(before);
  expect([git("rev-parse", "out~"), git("show", "out:a/f"), git("show", "out:other")]).toEqual([
    base,
    LINES.replace("5", "five"),
    "0",
  ]);
});

test("work that rests on the user's uncommitted edit is left out, with what depends on it", async () => {
  const project = await planned([task("a"), task("b"), task("c", { dependsOn: "a" })], { "c/f": LINES });
  project.edit("a/f", "5", "mine");
  await project.work(FIVE);
  const ran = await project.nexus("commit", "--json");
  expect([ran.code, ran.json()]).toMatchObject([
    1,
    { commits: [{ task: "b" }], leftOut: [{ task: "a" }, { task: "c" }] },
  ]);
});

test("renames, modes and links are committed in order; idle, rejected and ignored work is not", async () => {
  const objective = "Task a: move\u001b[2J it\u0000.\nThen rest.";
  const tasks = [task("a", { dependsOn: "b", objective }), task("b"), task("idle"), task("stray"), task("secret")];
  const project = await planned(tasks, { ".gitignore": "secret\n" });
  await project.work(`if (id === "a") fs.renameSync("a/f", "a/é g"), fs.symlinkSync("é g", "a/link");
    if (id === "b") fs.chmodSync("b/f", 0o755);
    if (id === "stray") put("other", "1");
    if (id === "secret") put("secret/key", "k");`);
  const result = await project.commitRun();
  expect(result).toMatchObject({ commits: [{ task: "b" }, { task: "a" }], unaccepted: ["stray"] });
  expect(result.empty.sort()).toEqual(["idle", "secret"]);
  expect(project.git("-c", "core.quotePath=false", "diff", "--summary", "HEAD", "out").trim().split("\n ")).toEqual([
    "create mode 120000 a/link",
    "rename a/{f => é g} (100%)",
    "mode change 100644 => 100755 b/f",
  ]);
  expect(project.git("log", "-1", "--format=%an %b", "out")).toContain(
    "Moot Task a: move\\u001b[2J it\\u0000.\nThen rest.",
  );
});

test("a repeat changes nothing, and no branch is moved", async () => {
  const project = await planned([task("a")]);
  const { git, commitRun } = project;
  git("config", "user.name", "Owner");
  git("config", "user.email", "owner@localhost");
  git("branch", "taken");
  expect((await commitRun()).error.code).toBe("refused");
  await project.work(FIVE);
  expect(await commitRun()).toMatchObject({ status: "committed", warnings: [] });
  const refs = git("show-ref");
  expect((await commitRun()).status).toBe("unchanged");
  expect((await commitRun("taken")).error.code).toBe("refused");
  expect((await commitRun("no..name")).error.code).toBe("invalid-input");
  expect([git("show-ref"), git("log", "-1", "--format=%an", "out")]).toEqual([refs, "Owner\n"]);
});

test("nothing is committed while the combined work fails, and a reopened task is one commit", async () => {
  const checks = [nodeCheck("-e", 'process.exit(+(fs.existsSync("a/x") && fs.existsSync("b/x")))')];
  const project = await planned([task("a", { checks }), task("b")]);
  await project.steps("start a");
  project.write("a/x", "x");
  project.edit("a/f", "1", "one");
  await project.steps("done a", "start b");
  project.write("b/x", "x");
  await project.nexus("done", "b");
  expect((await project.commitRun()).error.code).toBe("refused");
  project.edit("a/f", "5", "mine");
  await project.steps("retry a", "start a");
  fs.rmSync(project.at("a/x"));
  project.edit("a/f", "9", "nine");
  await project.steps("done a");
  expect((await project.commitRun()).commits).toHaveLength(2);
  expect(project.git("diff", "--name-only", "HEAD", "out")).toBe("a/f\nb/x\n");
  expect(project.git("show", "out:a/f")).toBe(LINES.replace("1", "one").replace("9", "nine"));
});

test("line endings are converted as git would, also in a subfolder's project", async () => {
  const files = { "app/plan.json": planWith([task("a")])["plan.json"], "app/a/f": "4\r\n5\r\n" };
  const project = nexusProject({ ...files, ".gitattributes": "* text eol=crlf\n" });
  project.commit();
  await project.steps("create --plan plan.json -d app");
  await project.nexus("run", "-d", "app", ...project.agent(FIVE, REPORT));
  await project.steps("commit --branch out -d app");
  expect(project.git("show", "out:app/a/f")).toBe("4\nfive\n");
});

test("a run of an earlier release is refused with the reason", async () => {
  const project = nexusProject({});
  fs.cpSync(new URL("../fixtures/stored/fanout/moot", import.meta.url), project.at(".moot"), { recursive: true });
  const { error } = (await project.nexus("commit", "--json")).json();
  expect(error).toMatchObject({ code: "refused", message: expect.stringContaining("earlier Moot") });
});
