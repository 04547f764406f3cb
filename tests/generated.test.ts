import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import Ajv from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { repository, scratchProject } from "./support/project.ts";

const committed = (name) => fs.readFileSync(path.join(repository, name), "utf8");

test("the schemas and reference pages are what `npm run generate` writes", () => {
  const { dir, read } = scratchProject();
  execFileSync(process.execPath, ["--import", "tsx", "scripts/generate.ts", dir], { cwd: repository });
  const names = fs.readdirSync(dir, { recursive: true }).filter((name) => path.extname(name));
  expect(names.length).toBeGreaterThan(5);
  for (const name of names) expect(committed(name), name).toBe(read(name));
});

test.each([
  ["definition", "examples/panel/definition.yml"],
  ["definition", "examples/jury/definition.yml"],
  ["profile", "examples/panel/profile.yml"],
  ["units", "examples/fanout/units.yml"],
])("the published %s schema takes %s, and refuses a misspelt key", (name, file) => {
  const fits = new Ajv({ strict: false }).compile(JSON.parse(committed(`schemas/${name}.json`)));
  const data = parse(committed(file));
  expect([fits({ ...data, $schema: "x" }), fits({ ...data, shema: 1 })]).toEqual([true, false]);
});

test("a command's help has its own flags, and points to those that it shares", async () => {
  const { moot } = scratchProject();
  const flagsOf = async (command) => (await moot(command, "--help")).out.match(/(?<=^ {2})--[a-z-]+/gm);
  const [review, run] = [await flagsOf("review"), await flagsOf("run")];
  expect(review).toEqual(expect.arrayContaining(["--staged", "--backend", "--max-cost"]));
  for (const flag of ["--base-url", "--ladder"])
    expect([review.includes(flag), run.includes(flag)]).toEqual([false, true]);
  expect((await moot("review", "--help")).out).toContain("moot run --help");
});
