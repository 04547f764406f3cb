import path from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { blocksOf, needsDownload, PAGES } from "../support/docs.ts";
import { scratchProject } from "../support/project.ts";
import { cacheEnv, networkEnv } from "./support/local-model.ts";
import { snapshot } from "./support/snapshot.ts";

// CI runs the README's test command itself.
const examples = PAGES.flatMap(blocksOf).filter((block) => needsDownload(block) && !/npm test/.test(block.text));

// The default model is a download of 6 GB.
const onSmallModel = (script) =>
  script.replace(/--backend local(?! --model)/, "$& --model HuggingFaceTB/SmolLM2-360M-Instruct");

test("the examples that install or download work in a fresh clone", async () => {
  const { dir, home, bin, env } = scratchProject();
  await snapshot(dir);
  const { stdout: registry } = await execa("npm", ["config", "get", "registry"]);
  const { stdout: programs } = await execa("which", ["npm", "bash"]);
  await execa("ln", ["-s", ...programs.split("\n"), bin]);
  // `npm link` then puts `moot` in the scratch PATH.
  const npm = { npm_config_prefix: path.dirname(bin), npm_config_registry: registry };
  const options = { cwd: dir, env: { ...networkEnv, ...cacheEnv, ...env, ...npm, HOME: home }, extendEnv: false };

  expect(examples.filter(({ text }) => text.includes("--backend local"))).not.toEqual([]);
  for (const { text } of examples) {
    const { stdout } = await execa("bash", ["-e", "-c", onSmallModel(text)], options);
    if (text.includes("--backend local"))
      expect(stdout).toMatch(/12 of 12 units[\s\S]*Answered by local, HuggingFaceTB\/SmolLM2-360M-Instruct/);
  }
  expect((await execa("bash", ["-c", "moot presets"], options)).stdout).toContain("buyer-panel");
});
