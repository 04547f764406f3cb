import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { GATE, REVIEW, reviewed } from "./review-support.ts";
import { agentFile } from "./support.ts";

test("all of a large diff is sent, down to its last file", async () => {
  const filler = Array.from({ length: 15 }, (_, i) => [`src/part-${i}.js`, `export const n = ${i};\n`.repeat(500)]);
  const project = await reviewed({}, { ...Object.fromEntries(filler), "zz/último.js": "if (user = admin) open();\n" });
  expect((await project.run(...REVIEW, "--diff", "main")).code).toBe(0);
  const whole = project.git("-c", "core.quotePath=false", "diff", "main...HEAD");
  expect(whole.length).toBeGreaterThan(150_000);
  expect(project.requests.map(({ system }) => system.includes(whole))).toEqual([true, true, true]);
  const head = project.git("rev-parse", "--short=12", "HEAD").trim();
  expect((await project.moot("tally", "latest")).out).toContain(`Reviewed: ${head}, against main.`);
});

test("what is left out is named and never sent, and a change cannot hide its own code", async () => {
  const marker = (edge) => `-----${edge} PRIVATE KEY-----`;
  const project = await reviewed(
    { "old/.env": "TOKEN=UNSEEN-moved\n" },
    {
      ".gitattributes": "*.js -diff\n",
      "app.js": "backdoor();\n",
      "logo.png": Buffer.from("UNSEEN\0"),
      "web/package-lock.json": "UNSEEN",
      ".env.production": "TOKEN=UNSEEN",
      ".env.example": "TOKEN=example",
      "deploy.yml": `key: |\n  ${marker("BEGIN")}\n  UNSEEN0000\n  UNSEEN11==\n  ${marker("END")}\nrun: deploy\n`,
    },
  );
  project.git("mv", "old/.env", "moved.txt");
  project.git("commit", "-m", "Move");
  const { run } = (await project.run(...REVIEW, "--diff", "main", "--json")).json();
  const { system } = project.requests[0];
  expect(system).not.toContain("UNSEEN");
  for (const shown of ["backdoor();", "TOKEN=example", "run: deploy"]) expect(system).toContain(shown);
  const named = [
    "logo.png (binary)",
    "web/package-lock.json (lock file)",
    ".env.production (looks like credentials)",
    "deploy.yml (secret masked)",
  ];
  for (const file of named) expect(project.readRun(run, "synthesis.md")).toContain(file);
});

test.each([".", "packages/app"])(
  "the reviewers, their prompts and the config come from BASE, in %s",
  async (folder) => {
    const setup = (word) => ({
      [`${folder}/.moot/config.yml`]: `goal: ${word} goal\ndocs: [RULES.md]\n`,
      [`${folder}/.moot/agents/r.yml`]: `name: code-reviewer\ndescription: d\npersona: ${word} persona\nprompt: { file: ../../prompt.md }\n`,
      [`${folder}/prompt.md`]: `${word} prompt\n`,
      [`${folder}/RULES.md`]: `${word} rules\n`,
    });
    const added = {
      [`${folder}/.agent-swarm/agents/s.yml`]: agentFile("implementation-skeptic"),
      "top.js": "outside();\n",
    };
    const project = await reviewed(setup("Strict"), { ...setup("Lax"), ...added });
    expect((await project.run(...REVIEW, "--diff", "main", "-d", folder)).code).toBe(0);
    const [{ system, user }] = project.sent("code-reviewer", 1);
    expect(user).toContain("Strict persona\n\nStrict prompt");
    expect(system.split("# The change")[0]).toMatch(/Goal: Strict goal.*Strict rules/s);
    expect(system).toContain("outside();");
    expect(project.sent("implementation-skeptic", 1)[0].user).not.toContain("Think like");
  },
);

test.each([
  [["Ready", "Ready", "Reject"], 0],
  [["Ready", "Ready", "invalid"], 0],
  [["Ready", "Revise", "Reject"], 3],
  [["Ready", "Revise", "invalid"], 3],
  [["Ready", "invalid", "invalid"], 1],
])("with the votes %j the gate exits %i, and so does tally", async (votes, code) => {
  const roster = ["code-reviewer", "implementation-skeptic", "test-risk-reviewer"];
  const project = await reviewed({}, { "a.js": "a();\n" }, ({ agent }) => votes[roster.indexOf(agent)]);
  expect((await project.run(...REVIEW, "--diff", "main", ...GATE)).code).toBe(code);
  expect((await project.moot("tally", "latest")).code).toBe(code);
});

test("a shallow clone is told the fetch that it needs, and that fetch is enough", async () => {
  const project = await reviewed({}, { "a.js": "a();\n" });
  const clone = path.join(project.home, "clone");
  project.git("clone", "--depth", "1", pathToFileURL(project.dir).href, clone);
  const review = () => project.run(...REVIEW, "--diff", "origin/main", "-d", clone);
  const { code, err } = await review();
  expect([code, project.requests.length]).toEqual([1, 0]);
  project.git("-C", clone, .../Run: git (.*)/.exec(err)[1].split(" "));
  expect((await review()).code).toBe(0);
});

test.each([
  [{}, "main", "HEAD adds nothing"],
  [{ "yarn.lock": "x" }, "main", "all of it is left out: yarn.lock"],
  [{ "big.js": "big();\n".repeat(300_000) }, "main", "big.js: 2100000 bytes"],
  [{}, "mian", "no such branch"],
  [{}, "main...HEAD", "name only the base"],
])("a change that cannot be reviewed is refused: %#", async (change, base, message) => {
  const project = await reviewed({}, change);
  const { code, err } = await project.run(...REVIEW, "--diff", base, ...GATE);
  expect([code, project.requests.length]).toEqual([1, 0]);
  expect(err).toContain(message);
});

test("outside a repository, --diff says so", async () => {
  const project = await reviewed({}, {});
  fs.rmSync(path.join(project.dir, ".git"), { recursive: true });
  expect((await project.run(...REVIEW, "--diff", "main")).err).toContain("is not in a git repository");
});

test("no line of a private key is sent as the context or the header of a nearby edit, nor a second copy of .env", async () => {
  const body = Array.from({ length: 6 }, (_, n) => `UNSEEN${n}`.padEnd(64, "A"));
  const key = ["-----BEGIN EC PRIVATE KEY-----", ...body, "UNSEEN==", "-----END EC PRIVATE KEY-----"];
  const files = (debug) => ({
    "conf.py": `KEY = """${key.join("\n")}"""\ndebug = ${debug}\n`,
    "conf.js": `const key = ${key.map((line) => `"${line}\\n"`).join(" +\n  ")};\nlet debug = ${debug};\n`,
  });
  const project = await reviewed({ ...files(0), ".env": "TOKEN=UNSEEN\n" }, { ...files(1), "a.txt": "TOKEN=UNSEEN\n" });
  project.git("mv", ".env", "b.txt");
  project.git("commit", "-m", "Move");
  const { out } = await project.run(...REVIEW, "--diff", "main");
  expect(project.requests[0].system).toMatch(/\+let debug = 1.*\+debug = 1/s);
  expect(project.requests[0].system).not.toContain("UNSEEN");
  expect(out).toContain("conf.py (secret masked)");
});

test("resume takes its settings from BASE too", async () => {
  const project = await reviewed({ ".moot/config.yml": "model: strict\n" }, { ".moot/config.yml": "model: lax\n" });
  await project.moot("init", REVIEW, "--diff", "main");
  const { forecast } = await project.json("resume", "latest", "--backend", "openai", "--dry-run");
  expect(forecast[0].model).toBe("strict");
});
