import { expect, test } from "vitest";
import { BUG, claim, repo, stats } from "./support.ts";

const GATE = ["--fail-on", "high"];

test("a dismissed finding does not hide a graver one that is merged with it", async () => {
  const { model, review, moot, git, commit } = await repo();
  const detail = "It happens on every call with real input from the shopping cart page.";
  model.review = () => [claim({ severity: "low", title: "The length is read again", detail })];
  const [{ id }] = (await review()).findings;
  await moot("dismiss", "latest", id, "--reason", "It is cheap.");
  git("checkout", "main");
  commit();
  git("checkout", "change");
  git("rebase", "main");
  expect((await review(GATE)).findings).toMatchObject([{ status: "dismissed" }]);
  model.review = () => [claim({ title: "Customers are charged twice", detail })];
  expect(await review("--fresh", GATE)).toMatchObject({ code: 3 });
});

test.each([
  ["rewrapped", stats("return total /\n    items.length;")],
  ["renamed", stats().replaceAll("items", "values")],
])("a line that is only %s is checked again, though no reviewer reports it", async (_, text) => {
  const { model, review, commit } = await repo();
  const [{ id }] = (await review()).findings;
  model.review = () => [];
  commit({ "stats.js": text });
  expect(await review(GATE)).toMatchObject({ code: 3, fixed: [], findings: [{ id, since: "earlier" }], checks: [{}] });
});

test("an open finding keeps its severity when reviewers rate it lower", async () => {
  const { model, review, commit } = await repo();
  await review();
  model.review = () => [claim({ severity: "low" })];
  commit({ "stats.js": `${stats()}// More.\n` });
  expect(await review(GATE)).toMatchObject({ code: 3, findings: [{ severity: "high" }] });
});

test.each([
  ["for (i = 0; i <= items.length; ++i)", 4, "confirmed"],
  ["for (i = 0; i <= items.length; ++i)", 12, "unanchored"],
  ["for (let i = 0; ... i++)", 3, "confirmed"],
  ["for (let i = 0; i <= items.length; i++) {} // one too many", 3, "confirmed"],
  ["for (let j = 0; ... j++)", 3, "unanchored"],
  ["for (i = 0; i <= people.length; ++i)", 3, "unanchored"],
])("the retyped quote %s at line %i is %s", async (quote, line, status) => {
  const { model, review, read } = await repo(undefined, {
    "stats.js": stats("for (let i = 0; i <= items.length; i++) {}"),
  });
  model.review = () => [claim({ quote, line })];
  const { findings, result } = await review();
  expect(findings).toMatchObject([{ status }]);
  expect(read(result.path).includes("could not be found in the code")).toBe(status === "unanchored");
});

test("the titles of merged findings all stay in sight", async () => {
  const { model, review, read } = await repo();
  model.review = ({ user }) => [claim(user.includes("safety") ? { title: "An empty list divides by zero" } : {})];
  const { findings, result } = await review();
  expect(findings).toMatchObject([{ otherTitles: ["An empty list divides by zero"] }]);
  expect(read(result.path)).toContain("An empty list divides by zero");
});

test("the file of dismissals is not reviewed", async () => {
  const dismissed = `- { id: f1, file: other.js, code: "${BUG}", title: Old, reason: None }\n`;
  const { review } = await repo(undefined, { "stats.js": stats(), ".moot/dismissed.yml": dismissed });
  expect((await review()).coverage.reviewed).toEqual(["stats.js"]);
});

test("a gate that waits for a host has not passed", async () => {
  const { moot } = await repo();
  const codeOf = async (...flags) => (await moot("review", "--backend", "host", ...flags)).code;
  expect([await codeOf(), await codeOf(GATE)]).toEqual([0, 1]);
});

const QUERY = 'return db.query("SELECT * FROM t WHERE n = " + items);';

async function withInjection() {
  const project = await repo(undefined, { "stats.js": stats(QUERY) });
  project.model.review = () => [claim({ quote: QUERY })];
  const [{ id }] = (await project.review(GATE)).findings;
  return { ...project, id };
}

test.each([
  ["other quotes", QUERY.replaceAll('"', "'")],
  ["a trailing comma", 'return db.query(\n    "SELECT * FROM t WHERE n = " + items,\n  )'],
  ["another receiver", 'const rows = db.query("SELECT * FROM t WHERE n = " + items).all();'],
  ["one more argument", 'return db.query("SELECT * FROM t WHERE n = " + items, options);'],
  ["its text apart", 'const sql = "SELECT * FROM t WHERE n = " + items;\n  return db.query(sql);'],
  ["other words", 'const where = ["n = " + items];\n  return run(where);'],
])("a line that has only got %s is checked again", async (_, line) => {
  const { model, review, commit, id } = await withInjection();
  model.review = () => [];
  commit({ "stats.js": stats(line) });
  expect(await review(GATE)).toMatchObject({ code: 3, fixed: [], findings: [{ id }], checks: [{}] });
});

test.each(['return db.query("SELECT ..." + items);', "db.run(sql + userInput)", QUERY])(
  "a finding whose line changed, and that is reported again as %s, is left to its check",
  async (quote) => {
    for (const verdict of ["confirmed", "refuted"]) {
      const { model, review, commit } = await withInjection();
      Object.assign(model, { review: () => [claim({ quote })], check: () => verdict });
      commit({ "stats.js": stats(QUERY.replace("FROM t", "FROM users")) });
      const { fixed, code } = await review(GATE);
      expect([code, fixed.length]).toEqual(verdict === "refuted" ? [0, 1] : [3, 0]);
    }
  },
);

test("a claim in other words about a dismissed line is put to a check, with the dismissal", async () => {
  const { review, moot, model } = await repo();
  await moot("dismiss", "latest", (await review()).findings[0].id, "--reason", "It is never empty.");
  model.check = ({ user }) =>
    user.includes("It is never empty.") && user.includes("crash") ? "dismissed" : "confirmed";
  model.review = () => [claim({ title: "Division by the length ignores quantities" })];
  expect((await review("--fresh")).findings).toMatchObject([
    { status: "confirmed", title: expect.stringContaining("quantities") },
  ]);
  model.review = () => [claim({ title: "An empty list makes it crash" })];
  expect((await review("--fresh")).findings).toMatchObject([{ status: "dismissed" }]);
  expect(await review()).toMatchObject({ findings: [{ status: "dismissed" }], sent: "" });
});

test("a dismissal in other words reaches a finding that is remembered", async () => {
  const { review, model, write } = await repo();
  await review();
  write(
    ".moot/dismissed.yml",
    JSON.stringify([{ id: "f1", file: "stats.js", code: BUG, title: "NaN", reason: "No." }]),
  );
  model.check = () => "dismissed";
  expect((await review()).findings).toMatchObject([{ status: "dismissed" }]);
  write(".moot/dismissed.yml", "[]");
  model.check = () => "confirmed";
  expect((await review()).findings).toMatchObject([{ status: "confirmed", since: "earlier" }]);
});

test("a finding is not fixed by being unstaged", async () => {
  const { review, git, write } = await repo();
  git("reset", "--soft", "main");
  const [{ id }] = (await review("--staged")).findings;
  git("restore", "--staged", "stats.js");
  write("next.js", "next();\n");
  git("add", "next.js");
  expect(await review("--staged")).toMatchObject({ fixed: [], outside: [{ id }] });
});

test("a blocked review says that the change's own dismissal does not count, and names a committed secret", async () => {
  const { review, moot, commit, read } = await repo();
  const [{ id }] = (await review()).findings;
  await moot("dismiss", "latest", id, "--reason", "It is never empty.");
  commit({ ".env": "TOKEN=1\n" });
  const { code, result } = await review(GATE);
  expect(code).toBe(3);
  expect(read(result.path)).toMatch(/May hold a secret.*\.env/);
  expect(read(result.path)).toMatch(/heeds .moot.dismissed.yml as main has it/);
});

test("a finding opens again when its fix is reverted, though no reviewer reports it", async () => {
  const { model, review, commit, id } = await withInjection();
  model.review = () => [];
  commit({ "stats.js": stats('return db.query("SELECT * FROM t WHERE n = ?", [items]);') });
  model.check = ({ user }) => (user.includes("since been rewritten") ? "refuted" : "confirmed");
  expect(await review(GATE)).toMatchObject({ code: 0, fixed: [{ id }], checks: [{}] });
  commit({ "other.js": "export {};\n" });
  expect(await review(GATE)).toMatchObject({ code: 0, fixed: [] });
  commit({ "stats.js": stats(QUERY) });
  expect(await review(GATE)).toMatchObject({ code: 3, findings: [{ id, status: "confirmed" }], checks: [{}] });
});

test("a blocker that a fresh check refutes is named", async () => {
  const { model, review, read } = await withInjection();
  model.check = () => "refuted";
  const { code, result } = await review("--fresh", GATE);
  expect(code).toBe(0);
  expect(read(result.path)).toContain("Open then, and now refuted by a check: stats.js:3.");
  expect(read((await review(GATE)).result.path)).not.toContain("Open then");
});

test.each([
  ["changes", "mean(0, []);\n"],
  ["leaves the change", null],
])("a finding is checked again when the file that guards its function %s", async (_, text) => {
  const { model, review, commit } = await repo();
  const [{ id }] = (await review()).findings;
  model.review = () => [];
  model.check = ({ system }) => (system.includes("if (list.length)") ? "refuted" : "confirmed");
  commit({ "caller.js": "if (list.length) mean(0, list);\n" });
  expect(await review(GATE)).toMatchObject({ code: 0, findings: [{ id, status: "refuted" }] });
  commit({ "caller.js": text });
  expect(await review(GATE)).toMatchObject({ code: 3, findings: [{ id, status: "confirmed" }] });
});

test("a finding follows its line into a helper in another file", async () => {
  const { model, review, commit } = await repo();
  const [{ id }] = (await review()).findings;
  model.review = () => [];
  const helper = `export function divide(total, items) {\n  ${BUG}\n}\n`;
  commit({ "stats.js": stats("return divide(total, items);"), "divide.js": helper });
  expect(await review(GATE)).toMatchObject({ code: 3, fixed: [], findings: [{ id, file: "divide.js" }] });
});

test("a finding is checked in the file that its function moved to, though its line was rewritten", async () => {
  const { model, review, commit } = await repo();
  const [{ id }] = (await review()).findings;
  model.review = () => [];
  commit({ "stats.js": "nothing();\n", "maths.js": stats().replaceAll("items", "list") });
  expect(await review(GATE)).toMatchObject({ code: 3, fixed: [], findings: [{ id, file: "maths.js" }] });
});

test("a removed line is fixed by its return, and not by git losing sight of a rename", async () => {
  const GUARD = "if (!name) throw new Error();";
  const guarded = stats("return total;", { other: `  ${GUARD}\n` });
  const unguarded = stats("return total;");
  const { model, review, commit } = await repo({ "stats.js": guarded }, { "stats.js": null, "maths.js": unguarded });
  model.review = () => [claim({ file: "maths.js", line: 11, quote: GUARD, title: "The guard is dropped" })];
  const [{ id }] = (await review()).findings;
  model.review = () => [];
  const growth = Array.from({ length: 60 }, (_, i) => `export const limit${i} = ${i};\n`).join("");
  commit({ "maths.js": unguarded + growth });
  expect(await review(GATE)).toMatchObject({ code: 3, fixed: [], findings: [{ id }] });
  commit({ "maths.js": guarded + growth });
  model.check = () => "refuted";
  expect(await review(GATE)).toMatchObject({ code: 0, fixed: [{ id }] });
});

test.each([
  ["file", { "stats.js": null, "maths.js": stats() }, "maths.js"],
  ["function", { "stats.js": stats().replaceAll("mean", "average") }, "stats.js"],
])("a dismissal holds when its %s is renamed", async (_, files, file) => {
  const { model, review, moot, commit } = await repo({}, { "stats.js": stats() });
  await moot("dismiss", "latest", (await review()).findings[0].id, "--reason", "It is never empty.");
  model.review = () => [claim({ file })];
  commit(files);
  expect((await review()).findings).toMatchObject([{ file, status: "dismissed" }]);
});

test.each([
  ["is on the base", { "stats.js": stats() }],
  ["is on another branch", {}],
])("a dismissal does not cover a copy of its function, whose own file %s", async (_, files) => {
  const dismissed = JSON.stringify([
    { id: "f1", file: "stats.js", within: "mean", code: BUG, title: claim().title, reason: "Never empty." },
  ]);
  const { model, review } = await repo({ ...files, ".moot/dismissed.yml": dismissed }, { "copy.js": stats() });
  model.review = () => [claim({ file: "copy.js" })];
  expect(await review(GATE)).toMatchObject({ code: 3, findings: [{ file: "copy.js", status: "confirmed" }] });
});

test("a finding is not fixed by being committed", async () => {
  const { model, review, git, write } = await repo();
  git("reset", "--soft", "main");
  const [{ id }] = (await review("--staged")).findings;
  git("commit", "-m", "Keep the defect");
  write("stats.js", stats().replace("  const total", "  log(items);\n  const total"));
  git("add", "stats.js");
  model.check = () => "refuted";
  expect(await review("--staged")).toMatchObject({ findings: [], fixed: [], outside: [{ id, line: 4 }] });
});

test("a gate that is blocked exits 3, though the review pauses", async () => {
  const { model, review, commit } = await repo();
  await review();
  commit({ "more.js": "more();\n" });
  model.review = () => ({ status: 401, body: { error: { message: "No." } } });
  const { code, result } = await review(GATE);
  expect([code, result.review.complete, result.reason]).toEqual([3, false, expect.stringContaining("401")]);
});
