import fs from "node:fs";
import path from "node:path";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { repository } from "../support/project.ts";
import { BOT, TOKEN } from "./github.ts";
import { action, claim, KEY, pullRequest } from "./runner.ts";

const MARKER = "<!-- moot review -->";
const TOTAL = claim("cart.js", "total = price - tax;", "Tax is subtracted");
const STOCK = claim("stock.js", "left = count + sold;", "Sales add to the stock");
const places = ({ pulls }) => pulls.map(({ path, line, subject_type }) => `${path}:${line ?? subject_type}`).sort();

test("over three pushes it keeps one comment, comments once on each finding, and sends only what changed", async () => {
  const { github, model, push, run, git, read } = await pullRequest();
  for (let i = 0; i < 130; i++) {
    github.add("issues", i % 2 ? "author" : null, { body: `${MARKER}\nForged` });
    github.add("pulls", "author", { body: "A remark", path: "talk" });
  }
  github.add("issues", BOT, { body: `Another job quotes ${MARKER}` });
  const others = structuredClone(github.issues);
  const inline = () => places({ pulls: github.pulls.slice(130) });
  model.claims = [TOTAL, STOCK, claim("cart.js", "start();", "False", { severity: "low" })];

  push({ "cart.js": `start();\n\n\n\n\n\n${TOTAL.quote}\n` });
  const first = await run();
  expect([first.code, first.outputs["exit-code"], inline()], first.log).toEqual([3, "3", ["cart.js:7"]]);
  expect(github.issues.at(-1).body).toMatch(/Gate blocked.*Tax is subtracted.*listed in the job's log: 1 refuted/s);
  expect(first.log).toContain("cart.js:1 False");
  expect(JSON.parse(read(first.outputs.sarif)).runs[0].results).toHaveLength(1);

  push({ "stock.js": `${STOCK.quote}\n` });
  git("checkout", "--detach", "main");
  const second = await run();
  expect([second.code, inline()]).toEqual([3, ["cart.js:7", "stock.js:1"]]);
  expect(JSON.stringify(second.sent)).not.toContain(TOTAL.quote);
  expect(github.issues.at(-1).body).toContain("1 new, 1 still open and 0 fixed");
  expect([git("rev-parse", "HEAD"), git("status", "--short"), git("branch", "--list", "moot*")]).toEqual([
    git("rev-parse", "main"),
    "",
    "",
  ]);

  push({ "cart.js": "total = price + tax;\n", "stock.js": "left = count - sold;\n" });
  expect((await run()).code).toBe(0);
  expect(github.issues.slice(0, -1)).toEqual(others);
  expect(github.issues.at(-1).body).toMatch(/2 fixed.*Gate passed/s);
  expect(github.issues.at(-1).body).toContain(git("rev-parse", "change").trim());
  const ticks = () => github.pulls.slice(130).map(({ body }) => /- \[(.)\]/.exec(body)[1]);
  expect(ticks()).toEqual(["x", "x"]);

  push({ "stock.js": `${STOCK.quote}\n` });
  expect((await run()).code).toBe(3);
  expect(github.issues.at(-1).body).toContain("1 new, 0 still open and 0 fixed");
  expect(ticks()).toEqual(["x", " "]);
});

test("the entry in a line's comment dismisses its finding once it is on the base", async () => {
  const { github, model, push, run, git, write } = await pullRequest();
  model.claims = [TOTAL];
  push({ "cart.js": `${TOTAL.quote}\n` });
  expect((await run()).code).toBe(3);
  const fences = new MarkdownIt().parse(github.pulls[0].body, {}).filter(({ type }) => type === "fence");
  git("checkout", "-b", "dismissal", "main");
  write(".moot/dismissed.yml", fences.at(-1).content);
  git("add", "-A");
  git("commit", "-m", "Dismiss");
  git("update-ref", "refs/remotes/origin/main", "HEAD");
  git("checkout", "change");
  push({ "more.js": "more();\n" });
  expect(await run()).toMatchObject({ code: 0 });
  expect(github.pulls).toMatchObject([{ body: expect.stringMatching(/\[x\].*Dismissed/s) }]);
});

test("a line's comment follows its code, and is ticked off even once the memory is lost", async () => {
  const { github, model, push, run, caches } = await pullRequest();
  model.claims = [TOTAL, STOCK];
  push({ "cart.js": `${TOTAL.quote}\n`, "stock.js": `${STOCK.quote}\n` });
  await run();
  const bodyOn = (file) => github.pulls.find(({ path }) => path === file).body;
  push({ "cart.js": `start();\nconst ${TOTAL.quote}\n` });
  await run();
  expect(bodyOn("cart.js")).toMatch(/\[ \].*cart.js:2.*code: const total/s);

  push({ "stock.js": "left = count - sold;\n" });
  caches.clear();
  model.respond = () => ({ status: 400, body: { error: { message: "No." } } });
  await run();
  expect(bodyOn("stock.js")).toContain("[ ]");
  expect(github.issues[0].body).not.toContain("127.0.0.1");
  model.respond = undefined;
  await run();
  expect(bodyOn("stock.js")).toMatch(/does not report this.*\[x\]/s);
});

test("a line that GitHub refuses is commented on its file, and loses no other comment", async () => {
  const filler = Array.from({ length: 8 }, (_, i) => `  step${i}();\n`).join("");
  const far = (last) => `function pay() {\n  charge(twice);\n${filler}  ${last}\n}\n`;
  const { github, model, push, run } = await pullRequest({
    "far.js": far("refund();"),
    "gone.js": "keepAlive();\n",
    "guard.js": "open();\nrequireLogin();\nserve();\n",
  });
  push({ "far.js": far("done();"), "gone.js": null, "guard.js": "open();\nserve();\n", "cart.js": TOTAL.quote });
  model.claims = [
    TOTAL,
    claim("far.js", "charge(twice);", "Charged twice"),
    claim("gone.js", "keepAlive();", "Connections drop"),
    claim("guard.js", "requireLogin();", "Anyone gets in"),
  ];
  github.refuse = (_, __, { path }) => path === "cart.js" && 422;
  const { code, log } = await run();
  expect([code, places(github)]).toEqual([3, ["far.js:file", "gone.js:file", "guard.js:2"]]);
  expect(log).toMatch(/^::warning::.*cart\.js/m);
  expect(github.issues[0].body).toContain(TOTAL.title);
});

test("a long review is cut between findings, and counts those that are left out", async () => {
  const { github, model, push, run } = await pullRequest();
  const names = Array.from({ length: 32 }, (_, i) => `f${i}.js`);
  push(Object.fromEntries(names.map((name) => [name, `run("${name}", "\`\`\`");\n`])));
  model.claims = names.map((name) =>
    claim(name, `run("${name}"`, `Fault in ${name}`, { detail: "長い。".repeat(900) }),
  );
  const { code, log } = await run();
  const { body } = github.issues[0];
  const tokens = new MarkdownIt({ html: true }).parse(body, {});
  const shown = tokens.filter(({ type }) => type === "fence").length;
  expect([code, body.match(/; id f\w+\./g).length, github.pulls.length]).toEqual([3, shown, 30]);
  expect(body.length).toBeGreaterThan(60_000);
  expect(tokens.findLast(({ content }) => content.startsWith("Cut short")).content).toContain(`${32 - shown} findings`);
  expect(names.filter((name) => !log.includes(`Fault in ${name}`))).toEqual([]);
  await run();
  expect(github.pulls).toHaveLength(32);
});

test("a review that fails, stops or is still running replaces an earlier pass", async () => {
  const { github, model, push, run } = await pullRequest();
  github.user = "a-person";
  push({ "cart.js": "total = price + tax;\n" });
  expect([(await run()).code, github.issues[0].body]).toEqual([0, expect.stringContaining("Gate passed")]);
  push({ "cart.js": TOTAL.quote });

  let meanwhile = "";
  model.respond = () => {
    meanwhile = github.issues[0].body;
    return { status: 401, body: { error: { message: `Wrong key ${KEY}` } } };
  };
  const cases = [
    [{}, {}, /401|key/i],
    [{ "fail-on": "grave" }, {}, /review failed.*fail-on/s],
    [{ "max-cost": "0.000001" }, {}, /stopped early.*Gate undecided/s],
    [{ backend: "host", model: "", "base-url": "", price: "" }, {}, /review failed/],
    [{}, { context: { head: { sha: "1".repeat(40) } } }, /review failed.*fetch-depth: 0/s],
  ];
  for (const [inputs, job, expected] of cases) {
    const { code, log } = await run(inputs, job);
    expect([code, github.issues.map(({ body }) => body)]).toEqual([1, [expect.stringMatching(expected)]]);
    expect(github.issues[0].body + log).not.toMatch(new RegExp(`Gate passed|${KEY}`));
  }
  expect(meanwhile).toContain("has not finished");
});

test("when GitHub refuses the comment the job fails, and the token stays out of its log", async () => {
  const { github, push, run } = await pullRequest();
  push({ "cart.js": "total = price + tax;\n" });
  github.refuse = (method) => method === "POST" && 403;
  const { code, log, outputs } = await run();
  expect([code, outputs["exit-code"], log.includes(TOKEN)]).toEqual([1, "1", false]);
  expect(log).toMatch(/^::error::.*pull-requests: write/m);
});

test("the review gets no GitHub token, nothing of the checkout runs, and no text becomes a command", async () => {
  const { bin, root, github, model, push, run, git, dir, read, exists } = await pullRequest();
  const realGit = fs.realpathSync(path.join(bin, "git"));
  fs.rmSync(path.join(bin, "git"));
  fs.writeFileSync(path.join(bin, "git"), `#!/bin/sh\nenv >> ${root}/seen\nexec ${realGit} "$@"\n`, { mode: 0o755 });
  push({
    "cart.js": `${TOTAL.quote}\n`,
    "dist/out.js": "generated();\n",
    "hooks/post-checkout": `#!/bin/sh\n: > ${root}/ran\n`,
  });
  fs.chmodSync(path.join(dir, "hooks/post-checkout"), 0o755);
  git("config", "core.hooksPath", path.join(dir, "hooks"));
  git("tag", "origin/main", "change");
  model.claims = [{ ...TOTAL, title: "##[error]Forged" }];
  const exclude = `dist/\n$(: > ${root}/ran)\n--fresh\n`;
  const { code, log, sent } = await run({ exclude }, { env: { GH_TOKEN: "another", MY_AUTH: `Bearer ${TOKEN}` } });
  expect([code, exists("../ran"), github.pulls.length]).toEqual([3, false, 1]);
  expect(read("../seen")).toContain("OPENAI_API_KEY");
  expect(read("../seen")).not.toMatch(new RegExp(`${TOKEN}|GH_TOKEN`));
  expect(new Set(read("../built").trim().split("\n"))).toEqual(new Set([path.resolve(repository)]));
  expect(JSON.stringify(sent)).not.toContain("generated()");
  expect(log).toContain("##[error]Forged");
  expect(log.replace(/^::stop-commands::(.+)$[\s\S]*?^::\1::$/gm, "")).not.toContain("Forged");
  expect(action.runs.steps.filter((step) => step.run?.includes("${{"))).toEqual([]);
});

test("the cost cap stands in for approval, and without one the budget holds", async () => {
  const { github, push, run } = await pullRequest({ ".moot/config.yml": "budget: 2\n" });
  push({ "cart.js": "total = price + tax;\n" });
  const { code, sent } = await run({ "max-cost": "" });
  expect([code, sent, github.issues[0].body]).toEqual([2, [], expect.stringContaining("max-cost")]);
  expect((await run()).code).toBe(0);
});

test.each([
  ["a fork", () => ({ context: { "github.event.pull_request.head.repo.full_name": "other/shop" } }), 0, "notice"],
  ["Dependabot", () => ({ env: { GITHUB_ACTOR: "dependabot[bot]" } }), 0, "notice"],
  ["another event", () => ({ context: { "github.event.pull_request.number": "" } }), 1, "error"],
  ["an action inside the checkout", (dir) => ({ env: { GITHUB_ACTION_PATH: `${dir}/./` } }), 1, "error"],
])("for %s, nothing is built, sent or posted", async (_, job, exitCode, level) => {
  const { github, run, dir, exists } = await pullRequest();
  const { code, log, sent, outputs } = await run({}, job(dir));
  expect([code, sent, github.issues, exists("../built"), outputs.sarif]).toEqual([exitCode, [], [], false, ""]);
  expect(log).toMatch(new RegExp(`^::${level}::`));
});
