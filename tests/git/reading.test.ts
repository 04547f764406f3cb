import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { applyPatch, parsePatch } from "diff";
import { expect, test } from "vitest";
import { readChange } from "../../src/git/read.ts";
import { GATE, REVIEW, reviewed } from "../kinds/council/review-support.ts";

const OTHER = { "notes.md": "More.\n" };
const latin1 = (text) => Buffer.from(text, "latin1");
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
const binary = () => Buffer.concat([Buffer.alloc(64), randomBytes(64)]);

const read = ({ dir, env }, more = {}) =>
  readChange(
    { cwd: dir, env },
    { from: "main", to: "HEAD", base: "main", paths: [], exclude: [], maxBytes: 2 ** 21, ...more },
  );

test("source with a NUL, in UTF-16 or in a code page is read, and named as altered", async () => {
  const files = (word, letter) => ({
    "join.c": `char gap = '\0';\n${word}();\n`,
    "little.ps1": utf16(`${word}-Little\r\n`),
    "big.ps1": utf16(`${word}-Big\r\n`).swap16(),
    "menu.py": latin1(`dish = "cr${letter}me"\n`),
  });
  const { code, brief, diff } = await (await reviewed(files("Keep", "\xe8"), files("Wipe", "\xe9"))).gate();
  expect(code).toBe(0);
  for (const line of ["+Wipe();", "'⟦00⟧'", "+Wipe-Little", "+Wipe-Big", '-dish = "cr⟦E8⟧me"', '+dish = "cr⟦E9⟧me"'])
    expect(brief).toContain(line);
  expect(brief).toContain("- menu.py (not UTF-8)");
  expect(diff.altered).toEqual([
    { path: "big.ps1", reason: "UTF-16" },
    { path: "join.c", reason: "control bytes" },
    { path: "little.ps1", reason: "UTF-16" },
    { path: "menu.py", reason: "not UTF-8" },
  ]);
});

test("of the files left out, only those that may be code count as unread", async () => {
  const unread = {
    ".env.js": "module.exports = { pin: 1 };\n",
    "bin/secrets": "vault read app\n",
    "tools/credentials": "#!/bin/sh\nvault read app\n",
    "secrets/Dockerfile": "FROM=x\n",
    "secrets/rotate": "vault write app\n",
    "secrets/action.yml": "runs:\n  using: node20\n",
    "play/credentials.yml": "- command: reboot\n",
    "helm/secret.yaml": "pin: {{.Values.pin}}\n",
    "long/secrets.yml": `${"a: 1\n".repeat(1_000_000)}- command: reboot\n`,
    "loader.key": 'require("./other");\n',
    "padded.js": Buffer.concat([Buffer.from("start(); //"), binary()]),
    "unmarked.ps1": Buffer.from("Remove-Item C:\\\r\n", "utf16le"),
    "addon.node": binary(),
    "setup.png": Buffer.concat([Buffer.from("#!/bin/sh\n"), binary()]),
    "stored.js": "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n",
  };
  const harmless = {
    ".env": "# Set it (twice).\nPIN=1\n",
    "icon.png": binary(),
    "Cargo.lock": "x\n",
    "secrets.prod.yaml": "# Ours\npin: 1\n",
    "secrets.json": '{"pin": "1", "puk": "2"}',
    "secrets/pin": "1234\n",
    ".aws/credentials": "[default]\npin = 1\n",
    ".kube/config": "users:\n- name: a\n",
  };
  const project = await reviewed({ "gone.so": binary() }, { ...unread, ...harmless });
  project.git("rm", "gone.so");
  project.commit();
  const { shown, leftOut } = await read(project);
  const paths = (isUnread) => leftOut.filter((file) => !!file.unread === isUnread).map((file) => file.path);
  expect(shown).toEqual([]);
  expect(paths(true).sort()).toEqual(Object.keys(unread).sort());
  expect(paths(false).sort()).toEqual([...Object.keys(harmless), "gone.so"].sort());
});

test("a gate cannot pass unread code until --exclude names it", async () => {
  const project = await reviewed({}, { ...OTHER, ".env.ts": "export const pin = 1;\n" });
  const { code, result } = await project.gate();
  expect([code, result.gate]).toEqual([1, "undecided"]);
  expect(project.readRun(result.run, "synthesis.md")).toContain("Gate undecided: some code was not read.");
  expect((await project.moot("tally", result.run)).code).toBe(1);
  expect((await project.gate("--exclude", ".env.ts")).code).toBe(0);
});

test("generated and excluded files are named and not sent, and only BASE says what is generated", async () => {
  const base = { "web/.gitattributes": "out/** linguist-generated\nout/hand.js -linguist-generated\n" };
  const project = await reviewed(base, {
    ".gitattributes": "own.js linguist-generated\n",
    "own.js": "own();\n",
    "web/out/bundle.js": "UNSEEN();\n".repeat(600_000),
    "web/out/hand.js": "hand();\n",
    "a/b/view.snap": "UNSEEN\n",
    "a/vendor/.lib/x.js": "UNSEEN\n",
  });
  const { code, brief, diff } = await project.gate("--exclude", "*.snap", "--exclude", "vendor/");
  expect([code, brief.includes("UNSEEN"), /\+own\(\).*\+hand\(\)/s.test(brief)]).toEqual([0, false, true]);
  expect(diff.leftOut).toEqual([
    { path: "a/b/view.snap", reason: "excluded" },
    { path: "a/vendor/.lib/x.js", reason: "excluded" },
    { path: "web/out/bundle.js", reason: "generated" },
  ]);
});

test("a file that moves out of or into what is left out is read whole", async () => {
  const project = await reviewed({ "vendor/a.js": "arrives();\n", "b.js": "leaves();\n" }, {});
  project.git("mv", "vendor/a.js", "a.js");
  project.git("mv", "b.js", "b.lock");
  project.commit();
  const { shown } = await read(project, { exclude: ["vendor"] });
  expect(shown.map(({ patch }) => patch.split("\n").at(-2))).toEqual(["+arrives();", "-leaves();"]);
});

test("a notebook's code is sent without its plots", async () => {
  const notebook = (source, bytes) => {
    const outputs = [{ data: { "image/png": randomBytes(bytes).toString("base64"), "text/plain": ["A figure"] } }];
    return { "study.ipynb": JSON.stringify({ cells: [{ outputs, source: [source] }] }, null, 1) };
  };
  const { shown, altered } = await read(await reviewed(notebook("plot(a)", 900), notebook("plot(b)", 6_000_000)));
  expect(shown[0].patch.match(/^[+-] .*/gm)).toEqual(['-    "plot(a)"', '+    "plot(b)"']);
  expect(altered).toEqual([{ path: "study.ipynb", reason: "plots left out" }]);
});

test("each patch is valid, and turns the old file into the new", async () => {
  const long = Array.from({ length: 30 }, (_, i) => `line ${i}\n`).join("");
  const odd = 'odd "name"\n+++ b/x.txt';
  const base = { "old.txt": long, "crlf.txt": "a\r\nb\r\n", "emptied.txt": "x\n" };
  const change = {
    [odd]: "x\rdiff --git a/0 b/0\n@@ no end",
    "crlf.txt": "a\r\nc\r\n",
    "emptied.txt": "",
    "new.txt": "",
  };
  const project = await reviewed(base, change);
  project.git("mv", "old.txt", "moved.txt");
  const after = { ...change, "moved.txt": `${long}more\n` };
  project.commit(after);
  const patches = parsePatch((await read(project)).shown.map(({ patch }) => patch).join(""));
  const applied = patches.map((patch) => [
    patch.newFileName.slice(2),
    applyPatch(base[patch.oldFileName.slice(2)] ?? "", patch),
  ]);
  expect(Object.fromEntries(applied)).toEqual(after);
});

test("no git setting, attribute or replacement changes what is sent", async () => {
  const lines = (word) => `${"same\n\n".repeat(9)}${word}\n`;
  const project = await reviewed({ "a.js": lines("old"), "z.js": "z\n" }, { "a.js": lines("new"), "z.js": "y\n" });
  project.write("inner/.env", "PIN=UNSEEN\n");
  for (const step of [["init"], ["add", "-A"], ["commit", "-m", "Inner"]]) project.git("-C", "inner", ...step);
  project.commit();
  const plain = await project.gate();
  const home = (name, text) => project.write(path.join(project.home, name), text);
  const settings = ["submodule=diff", "context=0", "noprefix=true", "suppressBlankEmpty=true", "ignoreSubmodules=all"];
  home("order", "z.js\n");
  home(".gitconfig", `[diff]\n${settings.join("\n")}\norderFile=~/order\n[color]\nui=always\n[core]\nabbrev=20\n`);
  home(".config/git/attributes", "* -diff linguist-generated\n");
  project.write(".git/info/attributes", "*.js binary linguist-generated\n");
  project.git("replace", ...["HEAD:z.js", "main:z.js"].map((name) => project.git("rev-parse", name).toString().trim()));
  project.env.GIT_DIFF_OPTS = "-u1";
  expect(plain.brief).toContain("+Subproject commit ");
  expect((await project.gate()).brief).toBe(plain.brief);
});

test("a sparse, blobless clone fetches the change at once, and nothing else", async () => {
  const files = (folder, word) =>
    Object.fromEntries(Array.from({ length: 8 }, (_, i) => [`${folder}/${i}.js`, `${folder}.${word}(${i});\n`]));
  const project = await reviewed({ ...files("app", "old"), ...files("rest", "old") }, files("app", "new"));
  const clone = path.join(project.home, "clone");
  project.git("config", "uploadpack.allowFilter", "true");
  project.git("clone", "--filter=blob:none", "--sparse", pathToFileURL(project.dir).href, clone);
  project.git("-C", clone, "branch", "main", "origin/main");
  const packs = () => fs.readdirSync(path.join(clone, ".git/objects/pack")).filter((name) => name.endsWith(".pack"));
  const before = packs().length;
  expect((await project.gate("-d", clone)).brief).toContain("+app.new(7);");
  const missing = project.git("-C", clone, "rev-list", "--objects", "--all", "--missing=print").toString();
  expect([packs().length - before, missing.match(/^\?/gm).length]).toEqual([1, 8]);
});

test("a huge diff is refused within a small heap, while a huge picture and a small edit of a large file are not", async () => {
  const table = "1,2,3,4,5,6,7,8,9\n".repeat(300_000);
  const project = await reviewed(
    { "table.csv": table },
    { "table.csv": `${table}last\n`, "film.mp4": Buffer.alloc(4e7) },
  );
  expect((await project.gate()).brief).toContain("+last");
  project.commit({ "dump.sql": "insert into t values (1);\n".repeat(4_000_000) });
  project.env.NODE_OPTIONS = "--max-old-space-size=64";
  const { code, result, brief } = await project.gate();
  expect([code, result.error.code, brief]).toEqual([1, "invalid-input", undefined]);
  expect(result.error.message).toContain("dump.sql: 104000000 bytes");
});

test("what follows -- is pathspecs, relative to the project folder", async () => {
  const project = await reviewed(
    {},
    { "app/src/a.js": "inside();\n", "app/b.js": "UNSEEN();\n", "src/c.js": "UNSEEN();\n" },
  );
  const args = ["-d", "app", "run", REVIEW, "--diff", "main", GATE, project.backend, "--json", "--"];
  const { synthesis } = (await project.moot(...args, "src/")).json();
  expect([synthesis.topic, synthesis.diff.paths]).toEqual(["Merge?", ["src/"]]);
  expect(project.requests[0].system.match(/inside|UNSEEN/g)).toEqual(["inside"]);
  expect((await project.moot(...args, "scr/")).json().error.code).toBe("invalid-input");
});

test("uncommitted files are named, and --doc is sent beside the config's docs", async () => {
  const base = { ".moot/config.yml": "docs: [RULES.md]\n", "RULES.md": "House rules\n" };
  const project = await reviewed(base, { "a.js": "a();\n" });
  project.write("a.js", "UNSEEN();\n");
  project.write("why.md", "The motive\n");
  const { brief, diff, err } = await project.gate("--doc", "why.md", "--doc", "RULES.md");
  expect(brief.match(/House rules|The motive|UNSEEN/g)).toEqual(["House rules", "The motive"]);
  expect(diff.uncommitted).toEqual(["a.js", "why.md"]);
  expect(err).toContain("Not committed, so not reviewed: a.js, why.md.");
});

test("a gate is resumed only at the commit that it reviews, finished or not", async () => {
  const project = await reviewed({}, { "a.js": "a();\n" });
  const { run } = (await project.moot("init", REVIEW, "--diff", "main", GATE, "--json")).json();
  const resume = () => project.moot("resume", run, project.backend, "--json");
  project.commit({ "a.js": "b();\n" });
  const refused = await resume();
  expect([refused.code, refused.json().error.code, project.requests.length]).toEqual([1, "refused", 0]);
  project.git(.../git (switch .*)/.exec(refused.json().error.message)[1].split(" "));
  expect((await resume()).code).toBe(0);
  project.git("switch", "change");
  expect((await resume()).code).toBe(1);
});
