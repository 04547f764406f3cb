import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { cli, gitIn, linkTools, repository, scratchProject } from "./project.ts";
import { example } from "./provider.ts";
import { standIn } from "./stand-ins.ts";

const manual = fs.readdirSync(path.join(repository, "docs")).filter((name) => name.endsWith(".md"));

export const PAGES = ["README.md", ...manual.map((name) => `docs/${name}`)];

export const pageText = (page) => fs.readFileSync(path.join(repository, page), "utf8");

export const proseOf = (page) => pageText(page).replace(/^```.*?^```/gms, "");

export const blocksOf = (page) =>
  [...pageText(page).matchAll(/^```(\w+)\n(.*?)^```/gms)].map(([, language, text]) => ({ language, text }));

/** Such examples are run by the tests on real components. */
export const needsDownload = ({ language, text }) => language === "sh" && /\bnpm |--backend local/.test(text);

// Claude Code as Moot calls it, logged in.
// It echoes pictures, answers from the schema, and writes the page that a brief asks for.
export const CLAUDE = `${example}
  if (args.includes("auth")) console.log(JSON.stringify({ loggedIn: true, authMethod: "claude.ai", apiProvider: "firstParty" }));
  else {
    const input = fs.readFileSync(0, "utf8");
    if (args.includes("--replay-user-messages")) console.log(JSON.stringify({ ...JSON.parse(input), isReplay: true }));
    const page = /help\\/\\w+\\.md/.exec(input)?.[0];
    if (page) fs.mkdirSync("help", { recursive: true }), fs.writeFileSync(page, "Text.");
    const structured_output = example(JSON.parse(args[args.indexOf("--json-schema") + 1]));
    console.log(JSON.stringify({ type: "result", structured_output, total_cost_usd: 0.01 }));
  }`;

/** A reader's project: the examples, a study, a pitch, a branch with one change, and `moot` and `claude` on PATH. */
export function docsProject() {
  const project = scratchProject({ "pitch.md": "Soup on Mondays." });
  const { dir, bin, env, home, write } = project;
  fs.cpSync(path.join(repository, "examples"), path.join(dir, "examples"), { recursive: true });
  fs.cpSync(path.join(repository, "examples/study"), dir, { recursive: true });
  fs.mkdirSync(path.join(home, ".moot"));
  fs.symlinkSync(cli, path.join(bin, "moot"));
  linkTools(bin, ["bash", "cat", "cp", "grep", "ln", "mkdir", "sed", "tr"]);
  standIn(project, "claude", CLAUDE);
  const git = gitIn(project);
  git("init", "-b", "main");
  git("add", "-A");
  git("commit", "-m", "First");
  git("checkout", "-b", "change");
  write("pitch.md", "Soup on Mondays and Fridays.");
  git("commit", "-am", "Second");
  const shell = async (script, more) => {
    const options = { cwd: dir, env: { ...env, ...more }, extendEnv: false, reject: false, stdin: "ignore" };
    const { exitCode, stdout, stderr } = await execa("bash", ["-e", "-o", "pipefail", "-c", script], options);
    return { exitCode: exitCode === 0 ? 0 : `${exitCode}: ${stdout}\n${stderr}`, stdout };
  };
  return { ...project, shell };
}
