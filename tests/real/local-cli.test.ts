import { expect, test } from "vitest";
import { scratchProject } from "../support/project.ts";
import { startLlamaServer } from "./support/llama-server.ts";
import { cachedModel, cacheEnv, networkEnv, SMALL_MODEL } from "./support/local-model.ts";

const PITCH = "Fresh bread at your door every morning, for $20 a month. Cancel whenever you like.";
const PANEL = ["run", "--preset", "buyer-panel", "--context", "pitch=pitch.md", "--json"];
const LOCAL = ["--backend", "local", "--model", SMALL_MODEL];

function projectWith(env) {
  const project = scratchProject({ "pitch.md": PITCH });
  Object.assign(project.env, env);
  return project;
}

function expectAnswered(project, result, units) {
  expect(result.code, result.all).toBe(0);
  const tally = JSON.parse(project.readRun(result.json().run, "tally.json"));
  expect(tally.rate.all.of).toBe(units);
}

test("on a new machine, a panel asks before it downloads, and then runs to its tally", async () => {
  const { XDG_CACHE_HOME: _, ...tuning } = cacheEnv;
  const project = projectWith({ ...tuning, ...networkEnv });
  const unasked = await project.moot(PANEL, LOCAL, "--n", 6);
  expect([unasked.code, unasked.json().status]).toEqual([2, "needs-approval"]);
  expect(unasked.out).toMatch(/SmolLM2-135M-Instruct \(27\d MB.*node-llama-cpp/);
  expect(project.exists("../home/.cache/moot")).toBe(false);

  const result = await project.moot(PANEL, LOCAL, "--n", 6, "--yes");
  expectAnswered(project, result, 6);
  expect(project.readRun(result.json().run, "tally.md")).toContain("SmolLM2-135M-Instruct");
});

test("a run keeps what the model was shown: the card, then the material, and no answer format", async () => {
  await cachedModel();
  const project = projectWith(cacheEnv);
  expectAnswered(project, await project.moot(PANEL, LOCAL, "--n", 2), 2);
  const { out } = await project.moot("show", "latest", "B001");
  expect(out).toMatch(/- age: .*Fresh bread at your door.*Q: /s);
  expect(out).not.toContain("Answer format");
});

test("Ctrl-C keeps the finished answers, and resume needs no network", async () => {
  await cachedModel();
  const project = projectWith(cacheEnv);
  const { child, done } = project.start([...PANEL, ...LOCAL, "--n", 5, "--concurrency", 2]);
  child.stderr.on("data", (text) => text.includes("[1/5]") && child.kill("SIGINT"));
  expect((await done).json().status).toBe("paused");
  const resumed = await project.moot("resume", "latest", "--json");
  expectAnswered(project, resumed, 5);
  expect(resumed.err).not.toContain("[1/5]");
});

test("a brief too long for the model leaves only its own job", async () => {
  await cachedModel();
  const project = projectWith(cacheEnv);
  const bios = ["1 ".repeat(4500), "A baker", "A nurse", "A driver"];
  project.write("people.csv", ["id,bio", ...bios.map((bio, i) => `p${i},${bio}`)].join("\n"));
  const people = ["--population", "people.csv", "--columns", "bio", "--n", 4];
  const result = await project.moot(PANEL, LOCAL, people, "--concurrency", 1);
  const gaps = [{ reason: expect.stringMatching(/The brief has \d+ tokens/) }];
  expect(result.json()).toMatchObject({ status: "incomplete", valid: 3, failed: 1, missing: 0, gaps });
});

test("a council of two sits on a model file", async () => {
  const model = await cachedModel();
  const project = projectWith(cacheEnv);
  const council = ["run", 1, "Should we add a free tier?", "--agents", "product-manager,principal-engineer"];
  const result = await project.moot(council, "--backend", "local", "--model", model, "--json");
  expect(result.code, result.all).toBe(0);
  expect(JSON.parse(project.readRun(result.json().run, "synthesis.json")).failed).toEqual([]);
});

test("the openai backend runs a panel on a real llama-server", async () => {
  const url = await startLlamaServer(await cachedModel());
  const project = projectWith({});
  expectAnswered(
    project,
    await project.moot(PANEL, "--backend", "openai", "--base-url", url, "--model", "smol", "--n", 4),
    4,
  );
});
