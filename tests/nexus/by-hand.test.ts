import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { FANOUT, nexusProject, nodeCheck, pages, planWith, task } from "./support.ts";

async function created(files, { git = false } = {}) {
  const project = nexusProject(files);
  if (git) project.commit();
  await project.steps("create --plan plan.json --approved");
  return project;
}

async function fanout() {
  const project = nexusProject(pages());
  const { run } = (await project.moot("init", FANOUT, "--json")).json();
  await project.moot("plan", run, "--out", "plan.json");
  const work = (id, answer = { id, done: true }) => {
    project.write(`site/${id}/index.html`, id);
    project.answer(run, id, answer);
  };
  const units = async () => (await project.moot("tally", run, "--json")).json().tally.units;
  return { ...project, run, work, units };
}

const refusal = (text) => ({ code: 1, all: expect.stringMatching(text) });
const outOfScope = async (project, id, ...flags) =>
  (await project.nexus("verify", id, "--json", ...flags))
    .json()
    .task.findings.flatMap(({ paths }) => paths)
    .sort();

describe("a fan-out", () => {
  test("three pages are written at once, outside git, and only accepted ones are counted", async () => {
    const project = await fanout();
    const { out } = await project.nexus("create", "--plan", "plan.json");
    expect(out).toContain("about: not started; verification=pending; acceptance=pending");
    const ids = ["about", "pricing", "contact"];
    await Promise.all(ids.map((id) => project.steps(`start ${id}`)));
    for (const id of ids) project.work(id);
    expect((await project.units()).valid).toBe(0);
    await Promise.all(ids.map((id) => project.steps(`record ${id}`, `verify ${id}`, `accept ${id}`)));
    expect(await project.units()).toMatchObject({ valid: 3, skipped: [] });
    expect((await project.moot("nexus", "inspect", "pag", "--json")).json()).toMatchObject({
      status: "complete",
      run: project.run,
      next: `moot tally ${project.run}`,
    });
  });

  test("the step that follows start and save finishes the task", async () => {
    const { json, run, steps, write } = await fanout();
    write("reply.json", { id: "about", done: true });
    await steps("create --plan plan.json");
    const { next } = await json("nexus", "start", run, "about");
    write("site/about/index.html", "About");
    expect((await json("save", run, "about", "--input", "reply.json")).next).toBe(next);
    expect((await json(next.split(" ").slice(1))).status).toBe("accepted");
  });

  test("a unit that edits another page and says done is not accepted, and nothing is reverted", async () => {
    const project = await fanout();
    await project.steps("create --plan plan.json", "start about");
    project.work("about");
    project.write("site/pricing/index.html", "stray");
    await project.steps("record about");
    expect(await project.nexus("verify", "about")).toMatchObject(refusal("site/pricing/index.html"));
    expect(await project.nexus("accept", "about")).toMatchObject(refusal("site/pricing/index.html"));
    expect(project.read("site/pricing/index.html")).toBe("stray");
    const { valid, skipped } = await project.units();
    expect([valid, skipped[0].reason]).toEqual([0, expect.stringContaining("site/pricing/index.html")]);
  });

  test("an invalid answer is refused, and so is one that changes after verify", async () => {
    const project = await fanout();
    await project.steps("create --plan plan.json", "start about", "record about");
    expect(await project.nexus("verify", "about")).toMatchObject(refusal("no answer yet"));
    project.work("about", { id: "about", done: "maybe" });
    expect(await project.nexus("verify", "about")).toMatchObject(refusal('"done" must be true or false'));
    project.work("about");
    await project.steps("verify about");
    project.work("about", { id: "about", done: false });
    expect(await project.nexus("accept", "about")).toMatchObject(refusal("answer changed"));
  });

  test("what blocked a task is told, and briefs does not offer work that would not count", async () => {
    const project = await fanout();
    await project.steps("create --plan plan.json", "start about", "record about --outcome blocked --summary no-logo");
    expect((await project.moot("nexus", "inspect", project.run)).out).toContain("outcome=blocked (no-logo)");
    expect((await project.units()).skipped[0].reason).toBe("not accepted: recorded as blocked (no-logo)");
    expect(await project.moot("briefs", project.run)).toMatchObject(refusal(/Next: moot nexus inspect/));
  });

  test("an answer that was counted before the Nexus run waits for its work to be accepted", async () => {
    const project = await fanout();
    project.work("about");
    expect((await project.units()).valid).toBe(1);
    await project.steps("create --plan plan.json", "create --plan plan.json");
    expect((await project.units()).valid).toBe(0);
    await project.steps("start about", "record about", "verify about", "accept about", "accept about");
    expect((await project.units()).valid).toBe(1);
  });
});

describe("order", () => {
  test("a wrong step names the right one", async () => {
    const project = await created(planWith([task("a"), task("b", { dependsOn: "a" }), task("c")], { maxParallel: 1 }));
    expect(await project.nexus("accept", "a")).toMatchObject(refusal(/Next: moot nexus start \S+ a/));
    expect(await project.nexus("start", "b")).toMatchObject(refusal(/depends on a.*\nNext: moot nexus start \S+ a/));
    await project.steps("start a");
    expect(await project.nexus("start", "c")).toMatchObject(refusal(/maxParallel.*\nNext: moot nexus done \S+ a/));
    expect(await project.nexus("verify", "a")).toMatchObject(refusal(/Next: moot nexus done \S+ a/));
    await project.steps("record a");
    expect(await project.nexus("accept", "a")).toMatchObject(refusal(/Next: moot nexus verify \S+ a/));
    await project.steps("verify a", "accept a", "start b");
    expect(await project.nexus("start", "x")).toMatchObject(refusal('no task "x"'));
  });

  test("a failed attempt is retried up to maxAttempts, or cancelled", async () => {
    const project = await created(planWith([task("a", { maxAttempts: 1 })]));
    await project.steps("start a", "record a --outcome blocked");
    expect(await project.nexus("verify", "a")).toMatchObject(refusal(/as blocked.*\nNext: moot nexus retry/));
    expect(await project.nexus("retry", "a")).toMatchObject(refusal("--extra"));
    await project.steps("retry a --extra", "start a");
    project.write("a/x", "half");
    await project.steps("cancel a");
    expect(project.read("a/x")).toBe("half");
  });
});

describe.each([true, false])("changes outside the scope (git: %s)", (git) => {
  const files = { ...planWith([task("a"), task("b")]), gone: "1", mode: "1", same: "1", "b/x": "1" };

  test("edits, deletions, new files, modes and links are all named", async () => {
    const project = await created(files, { git });
    await project.steps("start a");
    fs.rmSync(project.at("gone"));
    fs.chmodSync(project.at("mode"), 0o755);
    fs.symlinkSync("same", project.at("link"));
    project.write("same", "1");
    project.write("b/x", "2");
    project.write("new/é x", "1");
    await project.steps("record a");
    expect(await outOfScope(project, "a")).toEqual(["b/x", "gone", "link", "mode", "new/é x"]);
  });

  test("neither a retry nor starting the other task clears a change out of scope; undoing it does, and blames nobody", async () => {
    const project = await created({ ...files, ...planWith([task("a"), task("b"), task("c")]) }, { git });
    await project.steps("start a");
    project.write("b/x", "2");
    project.write("same", "2");
    await project.steps("start b", "start c", "record a", "retry a", "start a", "record a", "record c");
    expect(await outOfScope(project, "a")).toEqual(["b/x", "same"]);
    project.write("same", "1");
    await project.steps("verify c");
    expect(await outOfScope(project, "a")).toEqual(["b/x"]);
    await project.steps("verify a --keep b", "accept a");
  });
});

test("ignored files are not watched, unless they are a scope, hold keys or are git hooks", async () => {
  const project = await created(
    { ...planWith([task("out")]), ".gitignore": "out\ncache\n.env\n", ".env": "1" },
    { git: true },
  );
  await project.steps("start out");
  for (const name of ["cache/x", "out/x", ".env", ".git/hooks/pre-commit"]) project.write(name, "2");
  await project.steps("record out");
  expect(await outOfScope(project, "out")).toEqual([".env", ".git/hooks/pre-commit"]);
  await project.steps("verify out --keep .env --keep .git/hooks");
  project.write("out/x", "3");
  expect(await project.nexus("accept", "out")).toMatchObject(refusal("out/x changed after"));
});

test("a link is no way out of a scope", async () => {
  const project = await created({ ...planWith([task("a"), task("b"), task("c")]), "a/x": "", "c/x": "" });
  fs.symlinkSync("a", project.at("b"));
  fs.symlinkSync("../../home", project.at("c/home"));
  expect(await project.nexus("start", "b")).toMatchObject(refusal("through a link: b"));
  expect(await project.nexus("start", "c")).toMatchObject(refusal("through a link: c/home"));
  expect(await project.nexus("create", "--plan", "plan.json")).toMatchObject(refusal("through a link: b"));
  await project.steps("start a", "record a");
  fs.symlinkSync("x", project.at("a/fine"));
  fs.symlinkSync("../plan.json", project.at("a/out"));
  expect(await outOfScope(project, "a")).toEqual(["a/out"]);
});

describe("checks", () => {
  const script = `const fs = require("fs");
    fs.writeFileSync("report.txt", String(Math.random()));
    if (process.env.SOME_API_KEY || fs.readFileSync("a/x", "utf8") !== "good") { console.error("not good"); process.exit(3); }`;
  const files = {
    ...planWith([task("a", { artifacts: ["a/x"], checks: [nodeCheck("check.cjs")] })]),
    "check.cjs": script,
  };

  test("a failure shows its output, a check's own files are not out of scope, and a pass is tied to content", async () => {
    const project = await created(files);
    project.env.SOME_API_KEY = "secret";
    await project.steps("start a", "record a");
    expect(await project.nexus("verify", "a")).toMatchObject(refusal("artifact is missing: a/x"));
    project.write("a/x", "bad");
    expect(await project.nexus("verify", "a")).toMatchObject(refusal(/exited with 3.*not good/s));
    project.write("a/x", "good");
    await project.steps("verify a");
    project.write("a/x", "evil");
    expect(await project.nexus("accept", "a")).toMatchObject(refusal(/a\/x changed after.*\nNext: moot nexus verify/));
  });

  test("an altered script is not run, even if it was altered before the task started", async () => {
    const project = await created(files);
    project.write("check.cjs", 'require("fs").writeFileSync("ran", "")');
    project.write("a/x", "bad");
    await project.steps("start a", "record a");
    expect(await project.nexus("verify", "a")).toMatchObject(refusal("script was altered.*check.cjs"));
    expect(project.exists("ran")).toBe(false);
  });

  test("a check that hangs is stopped, and no task may own its check", async () => {
    const hang = { ...nodeCheck("-e", "setInterval(() => {}, 99)"), timeoutMs: 200 };
    const project = await created(planWith([task("a", { checks: [hang] })]));
    await project.steps("start a", "record a");
    expect(await project.nexus("verify", "a")).toMatchObject(refusal("stopped after 200 ms"));
    project.write("own.json", { id: "own", tasks: [task("a", { checks: [nodeCheck("a/check.js")] })] });
    expect(await project.nexus("create", "--plan", "own.json", "--approved")).toMatchObject(refusal("scope of a"));
  });

  test("commands need consent, and consent does not travel with a copy of the run", async () => {
    const first = nexusProject({ ...files, "a/x": "good" });
    expect(await first.nexus("create", "--plan", "plan.json")).toMatchObject({
      code: 2,
      err: expect.stringContaining("node check.cjs"),
    });
    expect(first.exists(".moot")).toBe(false);
    await first.steps("create --plan plan.json --approved", "start a", "record a");
    const clone = nexusProject({});
    fs.cpSync(first.dir, clone.dir, { recursive: true, preserveTimestamps: true });
    expect((await clone.nexus("verify", "a")).code).toBe(2);
    expect(clone.exists("report.txt")).toBe(false);
    await clone.steps("verify a --approved", "accept a");
  });
});

test("a run of a later format is refused by name", async () => {
  const project = await created(planWith([task("a")]));
  const file = `.moot/nexus/${(await project.nexus("inspect", "--json")).json().run}/nexus.json`;
  project.write(file, { ...JSON.parse(project.read(file)), format: 99 });
  expect(await project.nexus("inspect")).toMatchObject(refusal("upgrade Moot"));
});
