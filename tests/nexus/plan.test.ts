import { expect, test } from "vitest";
import { parsePlan } from "../../src/spec/nexus-plan.ts";
import { FANOUT, nexusProject, nodeCheck, pages, task } from "./support.ts";

const parse = (tasks) => parsePlan({ name: "plan.json", text: JSON.stringify({ id: "p", tasks }) });

test.each([
  [[task("a", { scope: "Site" }), task("b", { scope: "site/b" })], /site\/b, which overlaps Site of task a/],
  [[task("a", { scope: ".git/hooks" })], /stay out of \.git/],
  [[task("a", { scope: "x/.MOOT" })], /stay out of \.MOOT/],
  [[task("a", { scope: ".bmad-plus" })], /stay out of \.bmad-plus/],
  [[task("a", { scope: "../x" })], /"\.\." part/],
  [[task("a"), task("a", { scope: "b" })], /repeats "a"/],
  [[task("about"), task("b", { dependsOn: ["abut"] })], /no task\. Did you mean "about"/],
  [
    [task("a", { dependsOn: ["b"] }), task("b", { dependsOn: ["c"] }), task("c", { dependsOn: ["b"] })],
    /: b needs c needs b/,
  ],
  [[task("a", { artifacts: ["b/x"] })], /outside the task's scope/],
  [Array.from({ length: 1001 }, (_, i) => task(`t${i}`)), /at most 1000 entries/],
])("a faulty plan is refused: %#", (tasks, message) => {
  expect(() => parse(tasks)).toThrow(message);
});

test("a scope may be typed as a shell completes it", () => {
  expect(parse([task("a", { scope: "./site/a/" })]).tasks[0].scope).toEqual(["site/a"]);
});

test("plan gives each unit a task, with card fields as whole arguments", async () => {
  const project = nexusProject(pages({ checks: [nodeCheck("check.js", "{{card.id}}", "{{card.scope}}")] }));
  const { run } = (await project.moot("init", FANOUT, "--json")).json();
  expect((await project.moot("plan", run, "--out", "plan.json")).out).toContain("3 tasks");
  const pricing = JSON.parse(project.read("plan.json")).tasks[1];
  expect(pricing.scope).toEqual(["site/pricing", "site/data/prices.json"]);
  expect(pricing.checks).toEqual([
    nodeCheck("check.js", "pricing", ...pricing.scope),
    { id: "answer", builtin: "answer" },
  ]);
  expect(project.read(/\.moot\S+/.exec(pricing.objective)[0])).toContain("Task pricing");
});

test("only a fan-out has a plan", async () => {
  const project = nexusProject({ "pitch.md": "A pitch." });
  await project.moot("init", "--preset", "pitch-jury", "--context", "pitch=pitch.md");
  expect(await project.moot("plan", "latest")).toMatchObject({ code: 1, err: expect.stringContaining("is a jury") });
});
