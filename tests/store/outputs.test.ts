import { expect, test } from "vitest";
import { FANOUT, nexusProject, pages } from "../nexus/support.ts";

test.each([
  ["tally", "out.md"],
  ["export", "out.csv"],
  ["report", "out.html"],
  ["plan", "out.json"],
])("%s --out replaces its own file, and never the user's", async (verb, file) => {
  const { moot, read, write } = nexusProject(pages());
  await moot("init", FANOUT);
  const code = async () => (await moot(verb, "latest", "--out", file)).code;
  expect([await code(), await code()]).toEqual([0, 0]);
  const edited = `${read(file)}My own notes.`;
  write(file, edited);
  expect([await code(), read(file)]).toEqual([1, edited]);
});

test("--out cannot make a file that Moot would read as its config", async () => {
  const { moot, exists } = nexusProject(pages());
  await moot("init", FANOUT);
  expect((await moot("tally", "latest", "--out", ".moot/config.yml")).code).toBe(1);
  expect(exists(".moot/config.yml")).toBe(false);
});
