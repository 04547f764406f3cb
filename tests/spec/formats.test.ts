import fc from "fast-check";
import { expect, test } from "vitest";
import { loadConfig } from "../../src/catalog/config.ts";
import { MootError } from "../../src/error.ts";
import { parseDefinition } from "../../src/kinds/poll/definition.ts";
import { parseAgent } from "../../src/spec/agent.ts";
import { parseIntake } from "../../src/spec/intake.ts";
import { readJson } from "../../src/spec/json.ts";
import { parsePlan } from "../../src/spec/nexus-plan.ts";
import { parseProfile } from "../../src/spec/profile.ts";
import { overlaps, within } from "../../src/spec/scope.ts";
import { parseUnits } from "../../src/spec/units.ts";
import { definition, panel, panelProject } from "../support/study.ts";

const unitWith = (value) =>
  parseUnits({ name: "u.yml", text: `schemaVersion: 1\nunits:\n  - id: a\n    scope: a\n    q: ${value}\n` }).cards[0]
    .q;

test.each(["007", "1.10", "0x1F", "1e3", "+49301234", "12345678901234567890", "no", "12:30", "“Hi” she said"])(
  "%s on a card stays as it was written",
  (value) => expect(unitWith(value)).toBe(value),
);

test("a number is one wherever text is not allowed, however it is written", () => {
  const text = `schemaVersion: 1.0
dimensions:
  - { name: release, values: [{ value: 1.10, share: &half 0.50 }, { value: 007, share: *half }] }
ranges: { price: [.5, 2.50] }`;
  const { dimensions, ranges } = parseProfile({ name: "p.yml", text });
  expect(dimensions[0].values).toEqual(["1.10", "007"].map((value) => ({ value, share: 0.5 })));
  expect([ranges.price, unitWith("1.5"), unitWith("a b # note")]).toEqual([[0.5, 2.5], 1.5, "a b"]);
  const intake = `{ schema_version: 1, id: i, title: t, sections: [{ id: s, title: t, questions: [
    { id: a, ask: a, kind: number, min: 1.0, default: 1.50 }, { id: b, ask: b, kind: text, default: 1.50 }] }] }`;
  const { questions } = parseIntake({ name: "i.yml", text: intake }).sections[0];
  expect(questions.map((question) => question.default)).toEqual([1.5, "1.50"]);
});

test.each([
  ["Fix bug #12 today", /:5: .*#12 starts a comment/],
  ["“Hello”", /:5: .*curly quotes/],
  ["“Note: hello”", /:5: .*curly quotes/],
  ["Note: hello", /:5: .*quotes around a text that holds ": "/],
  ["&more text", /:5: .*&more is taken for an anchor/],
  ["9007199254740992", /:5: .*too long for a number/],
  ["!important thing", /:5: .*starts with a sign/],
  ["{{card.id}}", /:5: .*starts with \{\{/],
  ['"C:\\users"', /:5: .*single quotes/],
  ["a\n\tb: 1", /:6: .*indented with a tab/],
  ["a\n\u00a0\u00a0\u00a0\u00a0b: 1", /:6: .*no-break space/],
  ["a\n    b:\u00a01", /:6: .*no-break space/],
  ["a\n    q: b", /:6: .*"q" is given twice/],
  ["a\n  - { id: b, scope: b, q: lost, stolen }", /:6: .*"stolen" has no value.*comma/],
  ["a\n  - { id: 7, scope: b }", /:6: .*must be text, not 7\. Put quotes/],
  ["a\n---\nb: 1", /:6: .*second document/],
  ["a\n```", /:6: .*Markdown/],
])("YAML with %j is refused with its line and cause", (value, message) => {
  expect(() => unitWith(value)).toThrow(message);
});

test.each([
  ['{"units": [{"id": "a",\n"\\u0069d": "b"}]}', /:2: .*"id" is given twice/],
  ["{\n“units”: []}", /:2: .*straight double quotes/],
  ['{\n"units": [] // none\n}', /:2: .*no comments/],
  ['{\n\u00a0"units": []}', /:2: .*no-break space/],
  ['{\n"units": [],\n}', /:3: .*none after the last/],
  ['{"scope": "C:\\users"}', /:1: .*path with \//],
  ["```json\n{}\n```", /:1: .*Markdown/],
  [" \n", /is empty/],
])("JSON such as %j is refused with its line and cause", (text, message) => {
  expect(() => parseUnits({ name: "u.json", text })).toThrow(message);
});

test("any JSON is read as JSON.parse reads it", () => {
  fc.assert(
    fc.property(fc.json({ stringUnit: "binary" }), (text) => {
      expect(readJson({ name: "x", text })).toEqual(JSON.parse(text));
    }),
    { numRuns: 500 },
  );
});

test("any text in any file gives a result or a refusal, never a crash", () => {
  const keys = "schemaVersion units id scope tasks dimensions values answer fields sections questions toString".split(
    " ",
  );
  const signs = [..."{}[],\"'#|>\t\n“", ": ", "- ", "\n  ", "&a ", "*a", "<<: ", "!!set ", "? ", "---\n", "1.0", "~"];
  const texts = fc.array(fc.constantFrom(...keys.map((key) => `${key}: `), ...signs), { maxLength: 16 });
  const parsers = fc.constantFrom(parseUnits, parseDefinition, parseProfile, parsePlan, parseIntake, parseAgent);
  fc.assert(
    fc.property(parsers, fc.constantFrom("x.yml", "x.json", "x.csv"), texts, (parse, name, parts) => {
      expect(() => parse({ name, text: parts.join("") })).toThrow(MootError);
    }),
    { numRuns: 5000 },
  );
});

test("of another tool's config, only the part that Moot reads is held to these rules", () => {
  const configOf = (text) => loadConfig(panelProject({ "_bmad/config.yaml": text }).context);
  expect(configOf("root: {project-root}\nname: Team #1\nswarm:\n  budget: 040").budget).toBe(40);
  expect(() => configOf("swarm:\n  budget: 40\n  budget: 4")).toThrow(/given twice/);
});

test("a scope overlaps exactly when it lies in another", () => {
  const path = fc.array(fc.constantFrom("a", "A", "a-b", "a.b", "ab"), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(fc.array(path), (paths) => {
      const claims = paths.map((parts) => ({ path: parts.join("/") }));
      const inside = (one, i) =>
        claims.some(({ path }, k) => within(one.path, path) && (k < i || !within(path, one.path)));
      expect(overlaps(claims).map(({ inner }) => inner)).toEqual(claims.filter(inside));
    }),
  );
});

const MIB = 1024 * 1024;
const many = (n, make) => Array.from({ length: n }, (_, i) => make(i));
const bomb = many(12, (i) => `a${i + 1}: &a${i + 1} [${`*a${i},`.repeat(9)}]`).join("\n");
const wordy = { schemaVersion: 1, dimensions: [{ name: "segment", values: [{ value: "a", share: 1 }] }] };
const units = (file) => ["--definition", "fanout.json", "--units", file];
const fanout = { ...definition, kind: "fanout", units: { source: "input" }, tally: {} };

test.each([
  ["UTF-16 with no mark", "u.yml", () => Buffer.from("id: x", "utf16le"), /not UTF-8.*--encoding/],
  ["a file past the limit", "u.json", () => Buffer.alloc(16 * MIB + 1, " "), /limit is 16 MiB/],
  ["YAML past the limit", "u.yml", () => "#".repeat(MIB + 1), /1 MiB at most/],
  ["alias expansion", "u.yml", () => `a0: &a0 [x]\n${bomb}`, /too many aliases/],
  ["many aliases", "u.yml", () => many(30_000, (i) => `- &a${i} 1\n- *a${i}\n`).join(""), /too many aliases/],
  ["deep JSON", "u.json", () => "[".repeat(8 * MIB) + "]".repeat(8 * MIB), /100 levels/],
  ["deep YAML", "u.yml", () => "[".repeat(MIB), /100 levels/],
  ["many keys", "u.yml", () => many(90_000, (i) => `k${i}: 1\n`).join(""), /unknown key/],
  ["a long path", "u.json", () => ({ units: [{ id: "a", scope: "a/".repeat(2 * MIB) }] }), /at most 500 characters/],
  ["too many units", "u.json", () => ({ units: many(100_001, () => 0) }), /at most 100000 entries/],
  ["too many rows", "u.csv", () => `id,scope\n${"a,b\n".repeat(4_000_000)}`, /more than 1000000 rows/],
  [
    "too many columns",
    "u.csv",
    () => `id,scope,${many(20_000, (i) => `c${i}`)}\na,b${",".repeat(20_000)}`,
    /100 columns/,
  ],
  ["a template past the limit", "brief.md", () => "{{".repeat(MIB), /limit is 1 MiB/, panel(1)],
  [
    "cards past the limit",
    "profile.json",
    () => ({ ...wordy, pools: { life: ["x".repeat(2000)] } }),
    /more than 128 MiB/,
    panel(100_000),
  ],
])("%s is refused within 384 MiB of heap", async (_name, file, content, problem, flags = units(file)) => {
  const { moot, env } = panelProject({ "fanout.json": fanout, [file]: content() });
  env.NODE_OPTIONS = "--max-old-space-size=384";
  const { code, json } = await moot("init", flags, "--json");
  expect([code, json().error.code]).toEqual([1, "invalid-input"]);
  expect(json().error.message).toMatch(problem);
});
