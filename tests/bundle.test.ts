import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { repository } from "./support/project.ts";

const read = (name) => fs.readFileSync(path.join(repository, name), "utf8");
const { components } = JSON.parse(read("dist/moot.cdx.json"));

test("the bundled packages are listed with their versions, those inside other packages too", () => {
  const installed = ["openai", "yaml", "cross-spawn"].map((name) => {
    const { version } = JSON.parse(read(`node_modules/${name}/package.json`));
    return `pkg:npm/${name}@${version}`;
  });
  const inner = expect.stringMatching(/^pkg:npm\/ajv-formats@\d/);
  expect(components.map(({ purl }) => purl)).toEqual(expect.arrayContaining([...installed, inner]));
});

test("each has its licence text, vendored code included", () => {
  const sections = read("dist/THIRD-PARTY-NOTICES.txt").split(/\n-{80}\n(?=\S+ \d+\.\d+\S* )/);
  expect(sections).toHaveLength(components.length);
  expect(sections.filter((text) => !/permission|redistribution|apache|public domain/i.test(text))).toEqual([]);
  for (const sdk of ["openai ", "@anthropic-ai/sdk "]) {
    expect(sections.find((text) => text.startsWith(sdk))).toContain(
      read(`node_modules/${sdk.trim()}/src/internal/qs/LICENSE.md`),
    );
  }
});

test("every dependency is used", () => {
  const { dependencies, devDependencies, scripts } = JSON.parse(read("package.json"));
  const files = ["src", "tests", "scripts", "bench"].flatMap((folder) =>
    fs.readdirSync(path.join(repository, folder), { recursive: true }).map((name) => path.join(folder, name)),
  );
  const code = [...files.filter((name) => /\.tsx?$/.test(name)).map(read), ...Object.values(scripts)].join("\n");
  const tools = /^(@types\/|@secretlint\/types$|@biomejs\/|typescript$)/;
  const unused = Object.keys({ ...dependencies, ...devDependencies }).filter(
    (name) => !tools.test(name) && !new RegExp(`(from |import\\()"${name}["/]|^${name} `, "m").test(code),
  );
  expect(unused).toEqual([]);
});

test("the commands that only read a run load no YAML parser", () => {
  const chunks = fs.readdirSync(path.join(repository, "dist/chunks")).filter((name) => name.endsWith(".cjs"));
  const parsing = chunks.filter((name) => read(`dist/chunks/${name}`).includes("tag:yaml.org"));
  expect(parsing).not.toEqual([]);
  expect(parsing.filter((name) => /^(base|program|core|tally)-/.test(name))).toEqual([]);
});

test("no chunk that the library can load starts the command line", () => {
  const chunks = fs.readdirSync(path.join(repository, "dist/chunks")).filter((name) => name.endsWith(".cjs"));
  const files = ["library.cjs", ...chunks.map((name) => `chunks/${name}`)];
  expect(files.filter((name) => /\/program-[\w-]+\.cjs/.test(read(`dist/${name}`)))).toEqual([]);
});
