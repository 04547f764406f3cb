import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { describeCommands } from "../../src/cli/commands.ts";
import { createProgram } from "../../src/cli/program.ts";
import { digest } from "../../src/text/digest.ts";
import { gitIn, repository, scratchProject } from "../support/project.ts";
import { startProvider } from "../support/provider.ts";
import { on } from "../support/study.ts";

const [CLAUDE, CODEX] = [".claude/skills/moot/SKILL.md", ".agents/skills/moot/SKILL.md"];
const install = async ({ moot }, ...flags) => {
  const { code, json } = await moot("skill", "install", flags, "--json");
  return [code, ...json().copies.map(({ outcome }) => outcome)];
};

test("the skill goes to the project, or with --global to the home folder", async () => {
  const project = scratchProject();
  expect(await install(project)).toEqual([0, "installed", "installed"]);
  const { name, description } = parse(project.read(CLAUDE).split("---\n")[1]);
  expect(name).toBe("moot");
  expect(description.length).toBeLessThan(1024);
  expect(project.exists(path.join(project.home, CODEX))).toBe(false);
  project.env.CLAUDE_CONFIG_DIR = path.join(project.home, "moved/.claude");
  await install(project, "--global");
  for (const file of [`moved/${CLAUDE}`, CODEX])
    expect(project.read(path.join(project.home, file))).toBe(project.read(CODEX));
});

test("an older copy is updated, and an edited one is kept unless forced", async () => {
  const project = scratchProject();
  await install(project);
  const edited = project.read(CLAUDE).replace("one wave at a time", "two waves at a time");
  project.write(CLAUDE, edited);
  project.write(CODEX, `Old.\r\n\r\n<!-- moot skill ${digest("Old.\n")} -->\r\n`);
  expect(await install(project)).toEqual([1, "kept", "updated"]);
  expect(project.read(CLAUDE)).toBe(edited);
  expect(await install(project, "--force")).toEqual([0, "replaced", "current"]);
});

const skillText = (project) => project.read(path.join(repository, "skill/moot/SKILL.md"));
const commandsIn = (text) =>
  [...text.matchAll(/`moot ([^`]+)`/g)].map(([, line]) =>
    line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', "")),
  );

test("every command and flag that the skill names exists", async () => {
  const described = await describeCommands();
  const commands = commandsIn(skillText(scratchProject()));
  expect(commands.length).toBeGreaterThan(30);
  for (const words of commands) {
    const program = createProgram(described);
    const inner = (parent, word) => parent.commands.find((child) => child.name() === word) ?? parent;
    const command = words.slice(0, 2).reduce(inner, program);
    expect(command !== program && command.commands.length === 0, words.join(" ")).toBe(true);
    const known = ["--help", ...command.options.map(({ long }) => long)];
    expect(words.filter((word) => word.startsWith("--") && !known.includes(word))).toEqual([]);
  }
});

test("the skill's starting commands work, within the budget", async () => {
  const project = scratchProject({ "pitch.md": "Soup.", "a.md": "A.", "b.md": "B.", "task.md": "Write." });
  project.write("people.csv", `age,plan\n${"40,Pro\n".repeat(12)}`);
  const starts = commandsIn(skillText(project).match(/^\|.*/gm).join("\n"));
  expect(starts).toHaveLength(11);
  const git = gitIn(project);
  git("init", "-b", "main");
  git("commit", "--allow-empty", "-m", "First");
  git("checkout", "-b", "change");
  project.write("src/soup.ts", "export {};\n");
  fs.writeFileSync(path.join(project.bin, "npm"), "#!/bin/sh\n", { mode: 0o755 });
  git("add", "pitch.md", "src");
  git("commit", "-m", "Second");
  for (const words of starts) expect(await project.moot(words)).toMatchObject({ code: 0 });
});

test("the skill's commands for after the tally work on a list's panel", async () => {
  const rows = Array.from({ length: 24 }, (_, k) => `${20 + k},${k % 2 ? "Pro" : "Free"}`);
  const project = scratchProject({ "pitch.md": "Soup.", "people.csv": `age,plan\n${rows.join("\n")}\n` });
  const text = skillText(project);
  const start = commandsIn(text).find((words) => words.includes("--population"));
  const { run } = await project.json("run", start.slice(1), "--n", 24, on(await startProvider(), "mock"));
  const values = { RUN: run, FILE: "data.csv" };
  const commands = commandsIn(/## After the tally[^#]*/.exec(text)[0]).filter(
    (words) => words[0] !== "ui" && !words.includes("--real"),
  );
  expect(commands.map(([name]) => name)).toEqual(["tally", "answers", "export", "calibrate", "ask"]);
  for (const words of commands)
    expect(await project.moot(words.map((word) => values[word] ?? word))).toMatchObject({ code: 0 });
});
