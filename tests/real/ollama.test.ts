import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchProject } from "../support/project.ts";
import { cachedModel } from "./support/local-model.ts";
import { freePort } from "./support/redis.ts";

const folder = path.join(tmpdir(), "moot-real", "ollama");
const program = path.join(folder, "bin", "ollama");

/** Serves the small model as "tiny", with a short context. conda-forge's build is installed once per machine. */
async function startOllama(project) {
  if (!fs.existsSync(program))
    await execa("micromamba", ["create", "-y", "-p", folder, "-c", "conda-forge", "ollama=*=cpu*"]);
  const host = `127.0.0.1:${await freePort()}`;
  const env = { HOME: project.home, OLLAMA_HOST: host, OLLAMA_NO_CLOUD: "1", OLLAMA_CONTEXT_LENGTH: "1024" };
  const options = { env, extendEnv: false, cwd: project.dir, reject: false };
  const server = execa(program, ["serve"], options);
  onTestFinished(() => server.kill() && server);
  project.write("Modelfile", `FROM ${await cachedModel()}\nPARAMETER num_thread 1\nPARAMETER temperature 0\n`);
  await vi.waitUntil(async () => !(await execa(program, ["create", "tiny"], options)).failed, {
    timeout: 120_000,
    interval: 500,
  });
  return `http://${host}`;
}

test("Ollama answers a panel, and neither an unknown model nor a brief that it cut gives a vote", async () => {
  const project = scratchProject({
    "short.md": "A kettle that sings.",
    "long.md": "The kettle sings a new tune. ".repeat(200),
  });
  const flags = [
    "--preset",
    "buyer-panel",
    "--n",
    1,
    "--seed",
    1,
    "--backend",
    "ollama",
    "--base-url",
    await startOllama(project),
    "--json",
  ];
  const run = async (model, pitch) =>
    (await project.moot("run", flags, "--model", model, "--context", `pitch=${pitch}`)).json();
  expect(await run("tiny", "short.md")).toMatchObject({ status: "complete", valid: 1 });
  expect(await run("absent", "short.md")).toMatchObject({
    status: "paused",
    reason: expect.stringContaining("model name"),
  });
  expect(await run("tiny", "long.md")).toMatchObject({
    valid: 0,
    gaps: [{ reason: expect.stringContaining("OLLAMA_CONTEXT_LENGTH") }],
  });
});
