import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { blocksOf, docsProject, PAGES } from "../support/docs.ts";
import { repository, scratchProject } from "../support/project.ts";
import { snapshot } from "./support/snapshot.ts";

const examples = PAGES.flatMap(blocksOf).filter(({ text }) => text.includes('from "moot"'));

// It is only compiled.
const TYPES = `
import { type DefinitionInput, audit, judge, resume, review, run, tally } from "moot";
import * as z from "zod";

/** True only where no key, at any depth, is any or unknown. */
type IsTyped<T, Depth extends 0[] = []> = unknown extends T ? false
  : Depth["length"] extends 7 ? true
  : T extends readonly (infer Item)[] ? IsTyped<Item, [...Depth, 0]>
  : T extends object ? { [K in keyof T]-?: IsTyped<T[K], [...Depth, 0]> }[keyof T]
  : true;

const result = await run({ preset: "triad" });
export const typed: IsTyped<typeof result>[] extends true[] ? "yes" : "no" = "yes";
export const typedInput: IsTyped<DefinitionInput>[] extends true[] ? "yes" : "no" = "yes";
if ("tally" in result) result.valid;
if (result.status === "planned" || result.status === "needs-approval") {
  // @ts-expect-error: nobody was asked
  result.tally;
  result.forecast.length;
} else {
  const texts: string[] = [result.run, result.path, result.next];
  for (const job of result.answers) job.status === "valid" ? job.answer.buys : job.reason.length;
  if (result.kind === "panel") result.tally.rate;
  if (result.kind === "review") result.review.findings.length;
  if (result.kind === "council") {
    result.synthesis.consensus;
    // @ts-expect-error: a council has no tally
    result.tally.rate;
  }
}

const asked = { items: [{ id: 1, body: "Soup?" }], judges: ["a cook"], prompt: "Sort it." };
const schema = z.object({ why: z.string(), kind: z.enum(["a", "b"]), stars: z.int().optional() });
for (const { item, verdict, answers } of (await judge({ ...asked, schema })).items) {
  [item.body, verdict, answers.J001?.why] satisfies [string, "a" | "b" | null, string | undefined];
  // @ts-expect-error: no such verdict
  verdict === "c";
}
(await judge({ ...asked, schema, primary: "stars" })).items[0]?.verdict satisfies number | null | undefined;
// @ts-expect-error: a text cannot be voted in
await judge({ ...asked, schema, primary: "why" });

const inMemory = await run({ preset: "triad" }, { memory: true });
if (inMemory.status === "complete") inMemory.path satisfies undefined;
const resumed = await resume({ run: "latest" });
if (resumed.status === "paused" && resumed.kind === "jury") resumed.tally.jurors;
const tallied = await tally({ run: "latest" });
if (tallied.kind === "council") tallied.synthesis.consensus;
const reviewed = await review({});
if (reviewed.status === "blocked") reviewed.review.findings;
const audited = await audit({ against: [{ text: "Soup?", options: ["Yes", "No"], counts: [1, 2] }] });
if (audited.status === "complete") audited.audit.controls;

interface Person { age: number }
declare const population: Person[];
const definition = {
  schemaVersion: 1, id: "soup", kind: "panel", title: "Soup", disclosure: "Simulated.",
  units: { source: "profile", idPrefix: "S" },
  brief: { template: { text: "{{card}}" } },
  answer: { fields: { pick: { type: "enum", values: ["a", "b"] }, buys: { type: "boolean" } } },
} as const;
await run({ definition, population, columns: ["age"], context: ["pitch=pitch.md"], doc: ["a.md", { text: "B" }] });
// @ts-expect-error: no such type of field
await run({ definition: { ...definition, answer: { fields: { buys: { type: "bool" } } } } });
// @ts-expect-error: no such type of question
await run({ survey: { questions: [{ id: "buys", type: "maybe", ask: "Soup?" }] } });
// @ts-expect-error: a context is a text
await run({ context: { pitch: { words: "Soup." } } });
`;

test("every library example compiles under --strict against the packed package, and runs", async () => {
  const { dir, env, write } = docsProject();
  write("package.json", { type: "module" });
  // Packing builds, so it is done in a copy, where it disturbs no other test.
  const source = await snapshot(scratchProject().dir);
  fs.symlinkSync(path.join(repository, "node_modules"), path.join(source, "node_modules"));
  await execa("npm", ["pack", "--pack-destination", dir], { cwd: source });
  await execa("npm", ["install", `./${fs.readdirSync(dir).find((name) => name.endsWith(".tgz"))}`], { cwd: dir });

  expect(new Set(examples.map(({ language }) => language))).toEqual(new Set(["ts"]));
  const names = examples.map((_, i) => `example-${i}`);
  for (const [i, { text }] of examples.entries()) write(`${names[i]}.ts`, text);
  write("types.ts", TYPES);
  const files = [...names, "types"].map((name) => `${name}.ts`);
  const flags = ["--strict", "--noUncheckedIndexedAccess", "--module", "nodenext", "--target", "es2023"];
  const types = ["--types", "node", "--typeRoots", path.join(repository, "node_modules/@types")];
  await execa(path.join(repository, "node_modules/.bin/tsc"), [...files, ...flags, ...types], { cwd: dir });

  // An example that names Claude Code gets its stand-in. One that names an API needs a key.
  for (const [i, { text }] of examples.entries()) {
    if (/backend: "(anthropic|openai|openrouter|google)/.test(text)) continue;
    const { stdout } = await execa(process.execPath, [`${names[i]}.js`], { cwd: dir, env, extendEnv: false });
    expect(stdout, text).toMatch(/\d/);
  }
});
