import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { repository, scratchProject } from "./support/project.ts";

function check(files) {
  const script = ["--import", "tsx", "scripts/check-imports.ts", scratchProject(files).dir];
  const { status, stdout } = spawnSync(process.execPath, script, { cwd: repository, encoding: "utf8" });
  return [status, stdout.trim().split("\n").sort()];
}

test("the import check names each import that points up or reaches outside", () => {
  const files = {
    "engine/up.ts": 'import { x } from "../store/runs.ts";\nimport fs from "node:fs";',
    "store/out.ts": 'const net = await import("node:net");\nimport { execa } from "execa";',
    "cli/down.ts": 'import { x } from "../engine/up.ts";',
  };
  expect(check(files)).toEqual([
    1,
    [
      "engine/up.ts imports ../store/runs.ts: imports point down only",
      "engine/up.ts imports node:fs: this folder is pure",
      "store/out.ts imports execa: only process may import it",
      "store/out.ts imports node:net: only backends may import it",
    ],
  ]);
});

test("it refuses a cycle inside one folder, and one name for two types", () => {
  const files = {
    "kinds/a.ts": 'import type { B } from "./b.ts";\nexport type Same = 1;',
    "kinds/b.ts": 'const a = await import("./a.ts");\nexport interface Same {}',
  };
  expect(check(files)).toEqual([
    1,
    ["A cycle: kinds/a.ts > kinds/b.ts > kinds/a.ts", "The type Same has two meanings: kinds/a.ts, kinds/b.ts"],
  ]);
});
