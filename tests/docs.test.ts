import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { describeCommands } from "../src/cli/commands.ts";
import { createProgram } from "../src/cli/program.ts";
import { blocksOf, docsProject, needsDownload, PAGES, pageText, proseOf } from "./support/docs.ts";
import { repository } from "./support/project.ts";

const commands = await describeCommands();

const INSTALL = `mkdir node_modules && ln -s ${repository} node_modules/moot && ln -s ${repository}/node_modules/zod node_modules/zod`;

/** For each example file of a page, in order: the shell line that puts it in place from $BLOCK, and uses it. */
const FILES = {
  "docs/assistants.md": [
    `$(node -p 'const { command, args } = JSON.parse(fs.readFileSync(process.env.BLOCK)).mcpServers.moot;
      [command, ...args].join(" ").replace("/path/to/project", ".")') < /dev/null`,
    "cp $BLOCK intake.yml",
  ],
  "docs/backends.md": [
    "cp $BLOCK ~/.moot/config.yml && moot run --preset pitch-jury --context pitch=pitch.md --dry-run --backend office",
  ],
  "docs/councils.md": [
    'mkdir -p .moot/agents && cp $BLOCK .moot/agents/lawyer.md && moot init 1 "Sign it?" --agents lawyer,product-manager-codex',
  ],
  "docs/fanouts.md": ["cp $BLOCK plan.yml"],
  "docs/files.md": ["cp $BLOCK riders.yml"],
  "docs/library.md": [
    `${INSTALL} && cp $BLOCK main.mjs && node main.mjs | grep yesno`,
    "cp $BLOCK main.mjs && node main.mjs | grep 'crashes. bug'",
    "sed 's/type Backend, //; s/: Backend//' $BLOCK > main.mjs && node main.mjs | grep 'doubtful: 5'",
  ],
  "docs/surveys.md": ["cp $BLOCK survey.yml && moot run --survey survey.yml"],
  // The workflow's inputs as the flags that they stand for. The Action itself is run in tests/action.
  "docs/review.md": [
    `moot review --dry-run $(grep -E '^ +(backend|fail-on|max-cost):' $BLOCK | sed -E 's/#.*//; s/^ +/--/; s/: /=/')`,
  ],
};

test.each(PAGES.filter((page) => blocksOf(page).some(({ language }) => language !== "text")))(
  "the examples of %s work",
  async (page) => {
    const { shell, write, home } = docsProject();
    const uses = [...(FILES[page] ?? [])];
    for (const { language, text } of blocksOf(page).filter(
      (block) => block.language !== "text" && !needsDownload(block),
    )) {
      write(path.join(home, "block"), text);
      const script = language === "sh" ? text : uses.shift();
      expect(script, `no use is given for this example:\n${text}`).toBeDefined();
      expect(await shell(script, { BLOCK: path.join(home, "block") }), script).toMatchObject({ exitCode: 0 });
    }
    expect(uses).toEqual([]);
  },
);

test.each([...PAGES, "skill/moot/SKILL.md"])("every command and flag that %s names exists", (page) => {
  for (const [, quoted, line] of pageText(page).matchAll(/`moot ([a-z][^`]*)`|^moot (.+)$/gm)) {
    const words = (quoted ?? line).split(/\s+/);
    const program = createProgram(commands);
    const inner = (parent, word) => parent.commands.find((one) => one.name() === word) ?? parent;
    const command = words.slice(0, 2).reduce(inner, program);
    const known = ["--help", ...command.options.map(({ long }) => long)];
    expect(
      [command !== program, words.filter((word) => /^--[\w-]+$/.test(word) && !known.includes(word))],
      words.join(" "),
    ).toEqual([true, []]);
  }
});

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(page) {
  const headings = [...proseOf(page).matchAll(/^#+ (.+)$/gm)].map(([, heading]) => heading.toLowerCase());
  return headings.map((heading) => heading.replace(/[^\w -]/g, "").replaceAll(" ", "-"));
}

function leadsSomewhere(page, link) {
  const [file, anchor] = link.split("#");
  const target = file ? path.join(path.dirname(page), file) : page;
  return fs.existsSync(path.join(repository, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

test.each([...PAGES, "CHANGELOG.md", "skill/moot/SKILL.md"])("the links of %s lead somewhere", (page) => {
  const links = [...proseOf(page).matchAll(/\]\((?!https:)([^)]+)\)/g)].map(([, link]) => link);
  expect(links.filter((link) => !leadsSomewhere(page, link))).toEqual([]);
});

test("the README links to every page", () => {
  expect(PAGES.filter((page) => page !== "README.md" && !pageText("README.md").includes(`](${page}`))).toEqual([]);
});

test("every command's help has an example", () => {
  const leaves = (command) => (command.commands.length ? command.commands.flatMap(leaves) : [command]);
  for (const command of leaves(createProgram(commands))) {
    let help = "";
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    expect(help).toMatch(new RegExp(`Example:\\n +moot .*${command.name()}`));
  }
});
