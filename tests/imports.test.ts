import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { repository, scratchProject } from "./support/project.ts";

test("the import check names each import that points up or reaches outside", () => {
  const { dir } = scratchProject({
    "tally/up.ts": 'import { x } from "../store/runs.ts";\nimport fs from "node:fs";',
    "store/out.ts": 'const net = await import("node:net");\nimport { execa } from "execa";',
    "cli/down.ts": 'import { x } from "../tally/up.ts";',
  });
  const script = ["--import", "tsx", "scripts/check-imports.ts", dir];
  const { status, stdout } = spawnSync(process.execPath, script, { cwd: repository, encoding: "utf8" });
  expect(status).toBe(1);
  expect(stdout.trim().split("\n").sort()).toEqual([
    "store/out.ts imports execa: only process may import it",
    "store/out.ts imports node:net: only backends may import it",
    "tally/up.ts imports ../store/runs.ts: imports point down only",
    "tally/up.ts imports node:fs: this layer is pure",
  ]);
});
