import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { describeCommands } from "../src/cli/commands.ts";
import { createProgram } from "../src/cli/program.ts";
import { blocksOf, docsProject, needsDownload, PAGES, pageText } from "./support/docs.ts";
import { repository } from "./support/project.ts";

const commands = await describeCommands();

const DEFINITION = "examples/fanout/definition.yml";
const INIT_FANOUT = `moot init --definition ${DEFINITION} --units examples/fanout/units.yml --context pitch=pitch.md`;
const DRY_RUN = "moot run --preset pitch-jury --context pitch=pitch.md --dry-run --backend";

/** For each example file of a page, in order: the shell line that puts it in place from $BLOCK, and uses it. */
const FILES = {
  "docs/apis.md": [`cp $BLOCK ~/.moot/config.yml && ${DRY_RUN} lab`],
  "docs/backends.md": [`cp $BLOCK ~/.moot/config.yml && ${DRY_RUN} office`],
  "docs/comparing.md": [
    `echo 'schemaVersion: 1
dimensions:
  - { name: age, values: [{ value: under 18, share: 0.2 }, { value: adult, share: 0.8 }] }
  - { name: work, values: [{ value: retired, share: 0.2 }, { value: manager, share: 0.2 }, { value: other, share: 0.6 }] }' |
    cat - $BLOCK > people.yml && moot init --preset buyer-panel --context pitch=pitch.md --profile people.yml -d "$(cp -r . ../other && echo ../other)"`,
  ],
  "docs/councils.md": [
    "mkdir -p .moot/agents .moot/presets && cp $BLOCK .moot/agents/lawyer.md && moot agents lawyer",
    'cp $BLOCK .moot/presets/contract.yml && moot init 1 "Sign it?" --preset contract',
  ],
  "docs/fanouts.md": [
    `cat $BLOCK >> ${DEFINITION} && ${INIT_FANOUT}`,
    "cp $BLOCK by-hand.yml && moot nexus create --plan by-hand.yml",
  ],
  "docs/intake.md": ["cp $BLOCK intake.yml"],
  "docs/items.md": [
    `mkdir node_modules && ln -s ${repository} node_modules/moot && ln -s ${repository}/node_modules/zod node_modules/zod &&
      cp $BLOCK main.mjs && node main.mjs | grep 'crashes. bug'`,
  ],
  "docs/library.md": [
    `mkdir node_modules && ln -s ${repository} node_modules/moot && cp $BLOCK main.mjs && node main.mjs | grep yesno`,
    "sed 's/type Backend, //; s/: Backend//' $BLOCK > main.mjs && node main.mjs | grep 'doubtful: 5'",
    `$(node -p 'const { command, args } = JSON.parse(fs.readFileSync(process.env.BLOCK)).mcpServers.moot;
      [command, ...args].join(" ").replace("/path/to/project", ".")') < /dev/null`,
  ],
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

test.each(PAGES)("the links of %s lead somewhere", (page) => {
  const links = [...pageText(page).matchAll(/\]\((?!https:|#)([^)#]+)/g)].map(([, link]) => link);
  expect(links.filter((link) => !fs.existsSync(path.join(repository, path.dirname(page), link)))).toEqual([]);
});

test("every command's help has an example", () => {
  const leaves = (command) => (command.commands.length ? command.commands.flatMap(leaves) : [command]);
  for (const command of leaves(createProgram(commands))) {
    let help = "";
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    expect(help).toMatch(new RegExp(`Example:\\n +moot .*${command.name()}`));
  }
});
