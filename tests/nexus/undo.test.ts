import fs from "node:fs";
import { expect, test } from "vitest";
import { FANOUT, nexusProject, nodeCheck, pages, planWith, REPORT, task } from "./support.ts";

test("a fan-out names the uncommitted edit that it replaced, and a patch that brings it back", async () => {
  const project = nexusProject({ ...pages(), "site/about/index.html": "committed\n" });
  project.commit();
  project.write("site/pricing/index.html", "my new prices\n");
  const { code, out } = await project.moot("run", FANOUT, project.agent('put("site/" + id + "/index.html", id)'));
  const patches = out.match(/\S+\.patch/g);
  expect([code, patches.length, out]).toEqual([0, 1, expect.stringContaining("site/pricing/index.html")]);
  expect((await project.moot("resume", "latest")).out).toContain(patches[0]);
  project.git("apply", patches[0]);
  expect([project.read("site/pricing/index.html"), project.read("site/about/index.html")]).toEqual([
    "my new prices\n",
    "about",
  ]);
});

test("the patch undoes every kind of change, and what the checks rewrote, in a subfolder of a repository", async () => {
  const checks = [nodeCheck("-e", 'fs.appendFileSync("a/edited", " formatted")')];
  const project = nexusProject({
    "app/plan.json": planWith([task("a", { checks })])["plan.json"],
    "app/a/edited": "1\n",
    "app/a/clean": "1\n",
    "app/a/removed": "1\n",
    "app/a/windows.txt": "1\r\n",
    ".gitattributes": "*.txt text eol=crlf\n",
  });
  project.commit();
  project.write("app/a/edited", "mine\n");
  project.write("app/a/é drawing", Buffer.from([0, 255, 1]));
  fs.rmSync(project.at("app/a/removed"));
  const contents = () =>
    fs.readdirSync(project.at("app/a")).map((name) => [name, fs.readFileSync(project.at(`app/a/${name}`))]);
  const before = contents();
  await project.steps("create --plan plan.json --approved -d app");
  const work = `for (const name of ["edited", "removed", "new"]) put("a/" + name, "agent");
    put("a/windows.txt", "2\\r\\n"); fs.rmSync("a/é drawing"); fs.rmSync("a/clean"); put("a/clean/inner", "2");`;
  const [{ replaced }] = (await project.nexus("run", "-d", "app", project.agent(work, REPORT), "--json")).json().tasks;
  expect(replaced.paths).toEqual(["a/edited", "a/removed", "a/é drawing"]);
  project.git("-C", "app", "apply", replaced.undo);
  expect(contents()).toEqual(before);
});

test("by hand, an uncommitted edit survives a retry, and accept names the patch", async () => {
  const project = nexusProject({ ...planWith([task("a")]), "a/notes": "committed\n" });
  project.commit();
  project.write("a/notes", "mine\n");
  await project.steps("create --plan plan.json", "start a");
  project.write("a/notes", "first try\n");
  await project.steps("record a --outcome failed", "retry a", "start a");
  project.write("a/extra", "second try\n");
  await project.steps("record a", "verify a");
  const { replaced } = (await project.nexus("accept", "a", "--json")).json().task;
  expect(replaced.paths).toEqual(["a/notes"]);
  project.git("apply", replaced.undo);
  expect([project.read("a/notes"), project.exists("a/extra")]).toEqual(["mine\n", false]);
});
