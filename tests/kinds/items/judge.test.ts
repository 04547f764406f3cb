import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import * as z from "zod";
import * as mini from "zod/mini";
import { judge, tally } from "../../../dist/index.js";
import { repository, scratchProject } from "../../support/project.ts";
import { startProvider } from "../../support/provider.ts";
import { scripted } from "../../support/study.ts";
import { askedIn, JURORS, tickets, voteOn, voting } from "./support.ts";

const schema = z.object({ reason: z.string(), label: z.enum(["bug", "feature"]) });
const judges = JURORS.slice(0, 3).map((name) => `the lens of ${name}`);
const INPUT = { items: tickets(2), judges, prompt: "What kind of ticket is this?", schema };

test("200 texts get their verdicts and answers from a program's backend, and nothing is written", async () => {
  const { context, dir, home } = scratchProject();
  const texts = tickets(200).map(({ text }) => text);
  const backend = voting(({ n }) => (n % 4 ? "bug" : "feature"));
  const { status, items, agreement } = await judge({ ...INPUT, items: texts }, { ...context, backend });
  expect([status, agreement.alpha, backend.calls.length]).toEqual(["complete", 1, 400]);
  expect(items.map(({ item, verdict }) => [item, verdict])).toEqual(
    texts.map((text, n) => [text, n % 4 ? "bug" : "feature"]),
  );
  expect(Object.values(items[4].answers)).toEqual(Array(2).fill({ reason: "So it reads.", label: "feature" }));
  expect([dir, home].flatMap((folder) => fs.readdirSync(folder))).toEqual([]);
});

test("a program that judges prints nothing but its own output", () => {
  const { dir, env } = scratchProject();
  const program = `
    const { judge } = await import(${JSON.stringify(`${repository}dist/index.js`)});
    const z = await import(${JSON.stringify(`${repository}node_modules/zod/index.js`)});
    const input = { items: ["Soup"], judges: ["a cook"], prompt: "Is it food?", schema: z.object({ is: z.boolean() }) };
    const { items } = await judge(input, { backend: { name: "own", call: async () => ({ text: '{"is":true}' }) } });
    console.log(items[0].verdict);`;
  const { stdout, stderr } = spawnSync(process.execPath, ["--input-type=module", "-e", program], {
    cwd: dir,
    env,
    encoding: "utf8",
  });
  expect([stdout, stderr]).toEqual(["true\n", ""]);
});

test("a named backend needs approval over the budget, and a judge may name its model", async () => {
  const { context } = scratchProject();
  const provider = await startProvider(voteOn);
  const own = { id: "own", lens: "the lens of elm", model: "large" };
  const input = {
    ...INPUT,
    items: tickets(12),
    judges: [...judges.slice(1), own],
    backend: "openai",
    baseUrl: provider.url,
    model: "small",
  };
  await expect(judge(input, context)).rejects.toMatchObject({
    code: "needs-approval",
    message: expect.stringContaining("approved: true"),
  });
  expect(provider.requests).toEqual([]);
  const { items, run } = await judge({ ...input, approved: true }, { ...context, memory: false });
  for (const { system, model } of provider.requests)
    expect(model).toBe(askedIn(system).juror === "elm" ? "large" : "small");
  expect(items).toMatchObject((await tally({ run }, context)).tally.items);
});

test("a schema's bounds, descriptions and gaps reach the judge, and its answers fit the schema", async () => {
  const rich = z.object({
    isUrgent: z.boolean().describe("Must it be done today?"),
    stars: z.int().positive().max(5),
    sure: z.number().min(0).max(1).optional(),
    note: z.string().max(80).nullable(),
    tags: z.array(z.string()).max(3),
  });
  const backend = scripted(() => ({ text: '{"isUrgent":false,"stars":2,"sure":null,"note":null,"tags":[]}' }));
  const options = { ...scratchProject().context, backend };
  const { items } = await judge({ ...INPUT, schema: rich }, options);
  expect(backend.calls[0].brief.shared).toContain("Must it be done today?");
  expect(backend.calls[0].schema.properties).toMatchObject({
    stars: { type: "integer", minimum: 1, maximum: 5 },
    note: { maxLength: 80 },
    tags: { maxItems: 3 },
  });
  expect(items[0].verdict).toBe(false);
  expect(rich.parse(Object.values(items[0].answers)[0])).toEqual({ isUrgent: false, stars: 2, note: null, tags: [] });
  expect((await judge({ ...INPUT, schema: rich, primary: "stars" }, options)).items[0].verdict).toBe(2);
});

test("zod/mini serves as well", async () => {
  const small = mini.object({ reason: mini.string(), label: mini.enum(["bug", "feature"]) });
  const { items } = await judge({ ...INPUT, schema: small }, { ...scratchProject().context, backend: voting() });
  expect(items[0].verdict).toBe("bug");
});

const withField = (extra) => ({ schema: schema.extend({ extra }) });

test.each([
  ["a nested object", withField(z.object({ a: z.string() })), /"extra"/],
  ["a format", withField(z.email()), /"extra"/],
  ["a refinement", withField(z.string().optional().refine(Boolean)), /"extra"/],
  ["a transform", withField(z.string().transform(Number)), /"extra"/],
  ["a default", withField(z.string().default("")), /"extra"/],
  ["a list of numbers", withField(z.array(z.number())), /"extra"/],
  ["two fields that could decide", withField(z.boolean()), /"primary".*"label" or "extra"/],
  ["a text as the verdict", { primary: "reason" }, /"primary"/],
  ["no field to vote in", { schema: z.object({ reason: z.string() }) }, /no field to vote in/],
  ["a refined object", { schema: schema.refine(Boolean) }, /z\.object/],
  ["a JSON Schema", { schema: { type: "object" } }, /z\.object/],
  ["no judge", { judges: [] }, /judges/],
  ["no item", { items: [] }, /no rows/],
  ["a gap among the items", { items: ["a", undefined] }, /row 2/],
])("%s is refused before any call", async (_, change, message) => {
  const backend = voting();
  const refusal = { code: "invalid-input", message: expect.stringMatching(message) };
  await expect(judge({ ...INPUT, ...change }, { ...scratchProject().context, backend })).rejects.toMatchObject(refusal);
  expect(backend.calls).toEqual([]);
});
