import fs from "node:fs";
import { expect, test } from "vitest";
import { resume, run } from "../dist/index.js";
import { scratchProject } from "./support/project.ts";
import { startProvider } from "./support/provider.ts";
import { panelInput, panelProject, scripted } from "./support/study.ts";

const filesIn = ({ dir, home }) => [dir, home].flatMap((folder) => fs.readdirSync(folder, { recursive: true }));

test("a panel in memory has the tally of a stored one, and writes nothing", async () => {
  const { context } = panelProject();
  const before = filesIn(context);
  const input = { ...panelInput(10), seed: 3 };
  const result = await run(input, { ...context, backend: scripted(), memory: true });
  expect(filesIn(context)).toEqual(before);
  expect([result.status, result.path, result.next]).toEqual(["complete", undefined, undefined]);
  const stored = await run(input, { ...context, backend: scripted() });
  expect(result.tally.rate).toEqual(stored.tally.rate);
});

test("a council in memory leaves an empty project and home empty, whether it runs or is priced", async () => {
  const { context } = scratchProject();
  const provider = await startProvider();
  const input = { topic: "Soup?", preset: "triad", rounds: 2, backend: "openai", baseUrl: provider.url };
  const options = { ...context, memory: true };
  expect(await run(input, options)).toMatchObject({ status: "complete", synthesis: { consensus: true } });
  expect(await run({ ...input, dryRun: true }, options)).toMatchObject({ status: "planned" });
  expect(filesIn(context)).toEqual([]);
});

test("over the budget, a run in memory is not recorded as refused", async () => {
  const { context } = panelProject();
  const before = filesIn(context);
  const backend = scripted();
  const result = await run({ ...panelInput(40), approved: false }, { ...context, backend, memory: true });
  expect([result.status, result.run, backend.calls, filesIn(context)]).toEqual([
    "needs-approval",
    undefined,
    [],
    before,
  ]);
});

test("what needs a folder is refused before any call", async () => {
  const { context } = panelProject();
  const backend = scripted();
  const options = { ...context, backend, memory: true };
  const refusal = { code: "refused", message: expect.stringContaining("memory: true") };
  await expect(run({ ...panelInput(4), batch: true }, options)).rejects.toMatchObject(refusal);
  await expect(resume({ run: "latest" }, options)).rejects.toMatchObject(refusal);
  expect(backend.calls).toEqual([]);
});
