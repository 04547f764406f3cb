import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import MarkdownIt from "markdown-it";
import { expect, onTestFinished, test, vi } from "vitest";
import { review as reviewInCode } from "../../../src/index.ts";
import { anchorIn } from "../../../src/kinds/review/anchor.ts";
import { rowsOf } from "../../../src/kinds/review/rows.ts";
import { startBatchProvider } from "../../backends/http/batch-provider.ts";
import { cli } from "../../support/project.ts";
import { never } from "../../support/provider.ts";
import { claim, DOWN, isCheck, lensOf, repo, stats } from "./support.ts";

const GATE = ["--fail-on", "high"];
const TRIM = claim({ quote: "name.trim()", title: "A null name throws", detail: "`greet(null)` crashes." });

test.each([
  ["a wrong line", "b  =  2", 9, 2],
  ["a repeated line", "go();", 6, 7],
  ["a line that another holds", "go();", 4, 3],
  ["a copied number", "2+b = 2", 1, 2],
  ["a removed line", "-b = 0", 7, 2],
  ["a wrapped statement", "f(x, y)", 1, 8],
  ["lines with a gap", "a = 1\n...\ngo();", 5, 1],
  ["an invented line", "c = 3", 2, undefined],
  ["nothing", " ", 2, undefined],
])("a quote of %s", (_, quote, claimed, line) => {
  const text = "a = 1\nb = 2\ngo();\n\nergo();\n\ngo();\nf(x,\n  y)\n";
  const rows = rowsOf({ text, hunks: "@@ -2 +2 @@\n-b = 0\n+b = 2\n" });
  expect(anchorIn(rows)(quote, claimed)?.number).toBe(line);
});

test("findings are placed, merged, ranked and checked, and none is dropped unseen", async () => {
  const { review, model, moot, json, read } = await repo();
  const slight = claim({ quote: "String(mean(items))", severity: "low", title: "Too many digits", detail: "" });
  const wrong = claim({ quote: "items.reduce(", title: "Strings are joined", detail: "Text is not summed." });
  const said = {
    "logic-reviewer": [slight, TRIM, claim({ line: 40 })],
    "caller-reviewer": [claim({ title: "An empty list gives a division by zero" }), wrong],
    "safety-reviewer": [claim({ quote: "eval(items)", title: "Code injection", detail: "It runs its input." })],
  };
  model.review = (request) => said[lensOf(request)];
  model.check = ({ user }) => (user.includes("Strings are joined") ? "refuted" : "confirmed");
  const { findings, checks, code, result } = await review();
  expect(findings.map(({ line, status, raisedBy }) => [line, status, raisedBy.length])).toEqual([
    [3, "confirmed", 2],
    [11, "confirmed", 1],
    [7, "confirmed", 1],
    [3, "unanchored", 1],
    [2, "refuted", 1],
  ]);
  expect([code, checks.length]).toEqual([0, 4]);
  for (const { system, user } of checks)
    expect([system.includes("greet"), /-reviewer/.test(user)]).toEqual([true, false]);
  const { out } = await moot("tally", "latest");
  expect(out).toMatch(/\[ \] High stats.js:3 .*Why: .*Fix: .*stats.js:11.*What was read.*Refuted by their checks: 1/s);
  expect(out).not.toContain("Strings are joined");
  expect((await moot("tally", "latest", "--where", "status=refuted")).out).toContain("Strings are joined");
  expect((await json("export", "latest", "--out", "all.csv")).rows).toBe(5);
  expect(read("all.csv")).toContain(`${findings[0].id},confirmed,high,stats.js,3,`);
  expect(JSON.parse(read(`.moot/runs/${result.run}/review.json`)).findings).toEqual(findings);
  expect((await json("list")).runs).toMatchObject([{ kind: "review", valid: 7, calls: 7 }]);
});

const USERS = 'db.exec("DELETE FROM users WHERE id = " + id);';
const ORDERS = 'db.exec("DELETE FROM orders WHERE owner = " + name);';
const removal = (orders) => ({ "stats.js": `export function remove(db, id, name) {\n  ${USERS}\n  ${orders}\n}\n` });
const injection = (quote, from, more) =>
  claim({ quote, title: `SQL injection through ${from}`, detail: "It goes into the query unescaped.", ...more });

async function twoLines(isSame) {
  const project = await repo({ "stats.js": "" }, removal(ORDERS));
  const said = {
    "logic-reviewer": [injection(USERS, "id", { severity: "medium" })],
    "safety-reviewer": [injection(ORDERS, "name")],
  };
  project.model.review = (request) => said[lensOf(request)] ?? [];
  project.model.check = ({ user }) =>
    user.includes("# A like claim")
      ? { answer: { reason: "So.", verdict: "confirmed", same_defect: isSame } }
      : "confirmed";
  return project;
}

test("like claims on two lines stay two findings, so that fixing one leaves the other open", async () => {
  const { review, model, commit } = await twoLines(false);
  const { findings } = await review();
  expect(findings).toMatchObject([
    { line: 3, raisedBy: ["safety-reviewer"] },
    { line: 2, raisedBy: ["logic-reviewer"] },
  ]);
  commit(removal('db.run("DELETE FROM orders WHERE owner = ?", name);'));
  model.review = () => [];
  model.check = ({ user }) => (user.includes("through id") ? "confirmed" : "refuted");
  expect(await review("--fail-on", "medium")).toMatchObject({ code: 3, findings: [{ line: 2 }], fixed: [{ line: 3 }] });
});

test("like claims on two lines become one finding if a check says so, and its next check hears both", async () => {
  const { review, model, commit } = await twoLines(true);
  const { findings } = await review();
  const raisedBy = expect.arrayContaining(["logic-reviewer", "safety-reviewer"]);
  expect(findings).toMatchObject([{ line: 3, severity: "high", raisedBy, otherTitles: ["SQL injection through id"] }]);
  commit(removal(`return ${ORDERS}`));
  model.review = () => [];
  const again = await review();
  expect(again.checks.map(({ user }) => user)).toEqual([expect.stringMatching(/through name.*through id/s)]);
  expect(again.findings).toMatchObject([{ id: findings[0].id, otherTitles: findings[0].otherTitles }]);
});

test("a dismissal covers a claim on another line that a check calls the same defect", async () => {
  const { review, moot } = await twoLines(true);
  await moot("dismiss", "latest", (await review()).findings[0].id, "--reason", "Both are constants.");
  expect((await review("--fresh")).findings).toMatchObject([{ status: "dismissed" }]);
});

test("a model's text stays text, and its code reads as code", async () => {
  const { review, model, readRun, moot, read } = await repo();
  const title = "<img src=x> [a](http://x.test) ` ``<img src=y>` \u001b[2J";
  const detail = "# Big\n`a < b` and ``x`y`` </p><script>1</script>";
  model.review = () => [claim({ title, detail, fix: "Write:\n```js\nif (a) {\n  <b>();\n}\n```\n- [x] done" })];
  const { result } = await review();
  await moot("report", "latest", "--out", "page.html");
  const rendered = new MarkdownIt({ html: true, linkify: true }).render(readRun(result.run, "review.md"));
  const report = read("page.html").replaceAll("&#60;", "&lt;").replaceAll("&#62;", "&gt;");
  for (const page of [rendered, report]) {
    expect(page).not.toMatch(/<img|<script>1|href="http:\/\/x|<b>\(|>Big/);
    for (const code of ["<code>a &lt; b</code>", "<code>x`y</code>", "if (a) {\n  &lt;b&gt;();"])
      expect(page).toContain(code);
  }
  expect((await moot("tally", "latest")).out).not.toContain("\u001b");
});

test.each([
  ["medium", "confirmed", "high", 0],
  ["medium", "unsure", "medium", 3],
  ["high", "refuted", "low", 0],
])("a %s finding that is %s, with --fail-on %s, exits %i", async (severity, verdict, failOn, code) => {
  const { review, model } = await repo();
  Object.assign(model, { review: () => [claim({ severity })], check: () => verdict });
  expect((await review("--fail-on", failOn)).code).toBe(code);
});

test.each([
  ["reviewer", "fails", DOWN],
  ["reviewer", "is invalid", { text: "Looks fine." }],
  ["check", "fails", DOWN],
  ["check", "is invalid", { text: "Looks fine." }],
])("where a %s %s the gate does not pass, and resume finishes it", async (who, _, reply) => {
  const { review, resume, model, read } = await repo();
  const low = [claim({ severity: "low" })];
  model.review = (request) => (who === "reviewer" && lensOf(request) === "logic-reviewer" ? reply : low);
  model.check = () => (who === "check" ? reply : "confirmed");
  const first = await review(GATE);
  expect([first.code > 0, first.gate.result, first.complete]).toEqual([true, "undecided", false]);
  expect(first.result.next).toContain("resume");
  expect(/Read only by \S+ and \S+ .*not read by logic-reviewer/.test(read(first.result.path))).toBe(
    who === "reviewer",
  );
  Object.assign(model, { review: () => low, check: () => "confirmed" });
  const second = await resume();
  expect([second.code, second.complete, second.reviews.length]).toEqual([0, true, who === "reviewer" ? 1 : 0]);
});

test("lock and generated files alone pass with no backend, and code that cannot be read does not", async () => {
  const base = { ".gitattributes": "gen.js linguist-generated\n" };
  const { moot, commit } = await repo(base, { "yarn.lock": "a\n", "gen.js": "b\n" });
  const { code, out } = await moot("review", GATE);
  expect([code, out]).toEqual([0, expect.stringContaining("Nothing to review")]);
  commit({ "tool.so": Buffer.alloc(100) });
  expect((await moot("review", GATE)).code).toBe(1);
});

test("a review is forecast, approved and capped like any run", async () => {
  const { review, resume, exists, provider } = await repo({ ".moot/config.yml": "budget: 2" });
  expect((await review("--dry-run")).result).toMatchObject({ status: "planned", calls: 6 });
  expect(exists(".moot/runs")).toBe(false);
  expect((await review()).result.status).toBe("needs-approval");
  const capped = await review(GATE, "--approved", "--price", "10,10", "--max-cost", 0.0001);
  expect([capped.result.status, capped.gate.result, provider.requests]).toEqual(["paused", "undecided", []]);
  expect((await resume("--max-cost", 5)).code).toBe(3);
});

test("Ctrl-C keeps the reviewers' answers, and a gate is not resumed on other code", async () => {
  const { start, backend, model, provider, resume, commit, git } = await repo();
  model.check = never;
  const { child, done } = start(["review", ...backend, ...GATE]);
  await vi.waitFor(() => expect(provider.requests.some(isCheck)).toBe(true), { timeout: 60_000 });
  child.kill("SIGINT");
  expect((await done).code).toBe(1);
  model.check = () => "confirmed";
  commit({ "more.js": "more();\n" });
  expect((await resume()).checks).toEqual([]);
  git("reset", "--hard", "HEAD~1");
  const { code, reviews, checks } = await resume();
  expect([code, reviews.length, checks.length]).toEqual([3, 0, 1]);
});

test("reviews and then checks go in batches", async () => {
  const { json } = await repo();
  const batches = await startBatchProvider("anthropic", (request) => {
    return { answer: isCheck(request) ? { reason: "It does.", verdict: "confirmed" } : { findings: [claim()] } };
  });
  let result = await json("review", "--backend", "anthropic", "--base-url", batches.url, "--batch");
  for (const _ of ["reviews", "checks"]) {
    expect(result.status).toBe("paused");
    batches.finish();
    result = await json("resume", "latest");
  }
  expect([result.status, result.review.findings[0].status]).toEqual(["complete", "confirmed"]);
});

test("a host answers the briefs, and can go on without a silent reviewer", async () => {
  const { json, start, moot } = await repo();
  const save = (job, reply) => start(["save", "latest", job, "--input", "-"], JSON.stringify(reply)).done;
  const created = await moot("review", "--backend", "host", GATE);
  expect(created).toMatchObject({ code: 1, all: expect.stringContaining("--fail-on has not passed") });
  expect((await json("briefs", "latest")).briefs).toHaveLength(3);
  await save("logic-reviewer", { findings: [claim({ severity: "low" })] });
  await save("caller-reviewer", { findings: [] });
  expect((await json("check", "latest")).advice).toContain("--skip-missing");
  const { briefs } = await json("briefs", "latest", "--skip-missing");
  expect(briefs.map(({ unit }) => unit)).toEqual(["check"]);
  expect((await moot("show", "latest", briefs[0].job)).out).toContain("Division by zero");
  await save(briefs[0].job, { reason: "It does.", verdict: "confirmed" });
  expect(await json("tally", "latest")).toMatchObject({
    gate: "undecided",
    review: { findings: [{ status: "confirmed" }] },
  });
  await save("safety-reviewer", { findings: [] });
  expect((await json("check", "latest")).status).toBe("complete");
  expect((await json("tally", "latest")).gate).toBe("pass");
  expect((await moot("tally", "latest")).out).toContain("(model unknown): 4 answers.");
});

test("an MCP client reviews a branch, and dismisses a finding", async () => {
  const { write, home, provider, dir, env } = await repo();
  write(`${home}/.moot/config.yml`, { backend: "openai", baseUrl: provider.url, model: "mock" });
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [cli, "mcp"], cwd: dir, env }));
  onTestFinished(() => client.close());
  const call = async (name, input) => (await client.callTool({ name, arguments: input })).structuredContent;
  const { status, run, review } = await call("moot_run", { action: "review", failOn: "high" });
  const dismissed = await call("moot_result", { action: "dismiss", run, id: review.findings[0].id, reason: "Meant." });
  expect([status, dismissed.status]).toEqual(["blocked", "dismissed"]);
});

test("the library reviews a branch", async () => {
  const { context, provider } = await repo({}, { "stats.js": stats() });
  const { review } = await reviewInCode({ baseUrl: provider.url, model: ["mock"] }, context);
  expect(review.findings).toMatchObject([{ file: "stats.js", line: 3, status: "confirmed" }]);
});
