import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { parseTemplate } from "../../src/kinds/poll/template.ts";
import { init } from "../../src/operations/init.ts";
import { definition, panel, panelInput, panelProject, profile } from "../support/study.ts";

test("a bad file gets all its problems at once, with places and near misses, and nothing is written", async () => {
  const fields = { ...definition.answer.fields, buys: { type: "bolean" }, score: { type: "integer", min: 5, max: 1 } };
  const { disclosure, ...rest } = definition;
  const bad = {
    ...rest,
    disclosur: disclosure,
    answer: { fields },
    tally: { counts: ["reason"], quotes: { reson: 1 } },
  };
  const { moot, exists } = panelProject({
    "panel.json": JSON.stringify(bad, null, 2),
    "profile.json": { ...profile, dimensions: [] },
  });
  const { code, err } = await moot("init", panel(4));
  expect(code).toBe(1);
  for (const problem of [
    /panel\.json:\d+: answer\.fields\.buys\.type must be .*Did you mean "boolean"/,
    /answer\.fields\.score has min 5 above max 1/,
    /unknown key "disclosur"\. Did you mean "disclosure"/,
    /tally\.counts\[0\] must name a field of type enum/,
    /tally\.quotes\.reson names "reson".*Did you mean "reason"/,
    /profile\.json.*dimensions must have at least 1/,
  ]) {
    expect(err).toMatch(problem);
  }
  expect(exists(".moot")).toBe(false);
});

const jury = (list) => ({ kind: "jury", units: { source: "list", list }, tally: {} });

test.each([
  [{ schemaVersion: 2 }, /schemaVersion must be 1/],
  [{ id: "Shoppers" }, /lowercase/],
  [{ kind: "jury" }, /units\.source must be "list" for a jury/],
  [{ units: { source: "profile" } }, /idPrefix is missing/],
  [{ brief: { template: "../brief.md", context: ["pitch"] } }, /"\.\." part/],
  [{ brief: { template: "/etc/hosts", context: ["pitch"] } }, /not absolute/],
  [{ tally: { groupBy: ["segmnt"] } }, /groupBy\[0\].*Did you mean "segment"/],
  [{ tally: { quotes: { reason: 11 } } }, /at most 10/],
  [{ answer: { fields: { id: { type: "string" } } } }, /id is implicit/],
  [{ answer: { fields: { constructor: { type: "string" } } } }, /reserved/],
  [{ answer: { fields: { a: { type: "enum", values: ["x", "x"] } } } }, /twice/],
  [{ disclosure: "x".repeat(501) }, /at most 500 characters/],
  [{ checks: [{ id: "a", command: "true" }] }, /for a fanout only/],
  [jury([{ stance: "No lens." }]), /lens is missing/],
  [jury([{ lens: "a" }, { id: "j001", lens: "b" }]), /repeats "j001"/],
])("refuses a definition with %j", async (change, problem) => {
  const { context } = panelProject({ "panel.json": { ...definition, ...change } });
  await expect(init(panelInput(4), context)).rejects.toThrow(problem);
});

test.each([
  ["Hello\n{{card.segmnt}}", /brief\.md:2: card S001 has no field "segmnt"\. Did you mean "segment"/],
  ["{{context.price}}", /does not declare "price"/],
  ["{{unit.name}}", /not a placeholder/],
  ["An open {{ brace", /literal "\{\{"/],
  ["{{card.constructor}}", /no field/],
  ["", /is empty/],
])("refuses the template %j", async (template, problem) => {
  await expect(init(panelInput(4), panelProject({ "brief.md": template }).context)).rejects.toThrow(problem);
});

test("the template parser loses no text, whatever it is given", () => {
  const pieces = fc.array(fc.constantFrom("{", "}", "{{", "}}", "{{card.a}}", ".", " ", "\n", "x"), { maxLength: 40 });
  fc.assert(
    fc.property(pieces, (parts) => {
      const text = parts.join("");
      const literals = parseTemplate(text).filter((segment) => typeof segment === "string");
      expect(literals.join("")).toBe(text.replace(/\{\{([^{}\n]*\}\})?/g, ""));
      expect(literals.some((literal) => literal.includes("{{"))).toBe(false);
    }),
    { numRuns: 1000 },
  );
});

test("the template parser finds each placeholder, with its name and line", () => {
  const names = fc.constantFrom(["card", "age"], ["card", "a.b"], ["context", "pitch"], ["disclosure", ""]);
  const parts = fc.array(fc.tuple(fc.constantFrom("", "x", "\n", "} {x\n\n"), fc.constantFrom("", " "), names));
  fc.assert(
    fc.property(parts, (placeholders) => {
      let text = "";
      const expected = placeholders.map(([before, pad, [scope, name]]) => {
        text += `${before}{{${pad}${scope}${name && `.${name}`}${pad}}}`;
        return { scope, name, line: text.split("\n").length };
      });
      expect(parseTemplate(text).filter((segment) => typeof segment !== "string")).toEqual(expected);
    }),
  );
});

test("a placeholder that a Markdown editor escaped is filled", async () => {
  const { context, readRun } = panelProject({
    "profile.json": { ...profile, ranges: { km_a_week: [1, 9] } },
    "brief.md": String.raw`a\_b {{card.km\_a\_week}} \{\{context.pitch\}\}`,
  });
  const { run } = await init(panelInput(2), context);
  expect(readRun(run, "template.md")).toBe(String.raw`a\_b {{card.km_a_week}} {{context.pitch}}`);
});

test("YAML, a byte-order mark and CRLF give the same run as clean JSON", async () => {
  const windows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const { context, readRun, write, read } = panelProject();
  const clean = await init(panelInput(6), context);
  write("panel.yml", windows(stringify({ $schema: "x", ...definition })));
  write("profile.json", windows(JSON.stringify(profile, null, 2)));
  write("brief.md", windows(read("brief.md")));
  const saved = await init({ ...panelInput(6), definition: "panel.yml" }, context);
  for (const name of ["cards.json", "template.md"]) expect(readRun(saved.run, name)).toBe(readRun(clean.run, name));
});

test("a context flag is split at its first equals sign only", async () => {
  const { context, readRun } = panelProject({ "notes/a=b.md": "First.", "C:/pitch.md": "Second." });
  for (const [file, text] of [
    ["notes/a=b.md", "First."],
    ["C:/pitch.md", "Second."],
  ]) {
    const { run } = await init({ ...panelInput(1), context: [`pitch=${file}`] }, context);
    expect(readRun(run, "context/pitch.md")).toBe(text);
  }
});

test("a typed path must land in the project, however it is spelt, and a pipe brings in the rest", async () => {
  const { context, dir, home, write, start, readRun } = panelProject({ ".git/config": "secret" });
  write(path.join(home, "outside.md"), "Outside.");
  fs.symlinkSync(path.join(home, "outside.md"), path.join(dir, "link.md"));
  const withPitch = (file) => init({ ...panelInput(1), context: [`pitch=${file}`] }, context);
  for (const file of ["../home/outside.md", path.join(home, "outside.md"), "link.md", ".git/config"]) {
    await expect(withPitch(file)).rejects.toThrow(/outside the project.*pipe it in/);
  }
  expect((await withPitch(path.join(dir, "x/../pitch.md"))).status).toBe("created");
  const piped = await start(
    ["init", ...panel(1).map((word) => (word === "pitch=pitch.md" ? "pitch=-" : word)), "--json"],
    "Piped.",
  ).done;
  expect(readRun(piped.json().run, "context/pitch.md")).toBe("Piped.");
});

test("a template cannot lead out of the project through a link", async () => {
  const { context, dir, home, write } = panelProject();
  write(path.join(home, "secret.md"), "Secret.");
  fs.rmSync(path.join(dir, "brief.md"));
  fs.symlinkSync(path.join(home, "secret.md"), path.join(dir, "brief.md"));
  await expect(init(panelInput(1), context)).rejects.toThrow(/leads outside the project/);
});

test.each([
  [{ context: [] }, /"pitch" is missing/],
  [{ context: ["pich=pitch.md"] }, /Did you mean "pitch"/],
  [{ n: 100_001 }, /"n" must be at most 100000/],
  [{ n: undefined }, /--n/],
  [{ seed: 2 ** 31 }, /"seed" must be at most/],
  [{ units: "pitch.md" }, /--units does not apply to a panel/],
  [{ context: [], ladder: "pitch=3,50,4,20" }, /point for decimals/],
  [{ context: [], variant: ["pitch=pitch.md"] }, /two versions/],
])("refuses the flags %j", async (change, problem) => {
  await expect(init({ ...panelInput(2), ...change }, panelProject().context)).rejects.toThrow(problem);
});
