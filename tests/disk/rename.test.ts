import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { writeAtomic } from "../../src/store/files.ts";
import { scratchProject } from "../support/project.ts";
import { panel, panelProject } from "../support/study.ts";

/** A project in which the first `times` renames to each path fail. */
function heldProject(code, times) {
  const project = panelProject({
    "hold.cjs": `
      const fs = require("node:fs");
      const { renameSync } = fs;
      const failures = {};
      fs.renameSync = (from, to) => {
        failures[to] = (failures[to] ?? 0) + 1;
        if (failures[to] > ${times}) return renameSync(from, to);
        throw Object.assign(new Error("held"), { code: "${code}", syscall: "rename" });
      };`,
  });
  project.env.NODE_OPTIONS = "--require ./hold.cjs";
  return project;
}

test.each(["EPERM", "EBUSY"])("a rename that meets %s for a moment is tried again", async (code) => {
  const { moot, read } = heldProject(code, 2);
  expect((await moot("init", panel(2))).code).toBe(0);
  expect((await moot("briefs", "latest")).code).toBe(0);
  expect((await moot("export", "latest", "--out", "rows.csv")).code).toBe(0);
  expect(read("rows.csv")).toContain("S002");
});

test("a rename that never succeeds is a system error, and leaves nothing behind", async () => {
  const { moot, dir } = heldProject("EBUSY", Infinity);
  expect((await moot("init", panel(2), "--json")).json().error.code).toBe("system");
  expect(fs.readdirSync(path.join(dir, ".moot/runs"))).toEqual([]);
});

test("a replaced file keeps its mode, and a link is replaced and not followed", () => {
  const { dir, read } = scratchProject({ "private.json": "old" });
  const [file, link] = ["private.json", "link.json"].map((name) => path.join(dir, name));
  fs.chmodSync(file, 0o600);
  fs.symlinkSync(file, link);
  writeAtomic(file, "new");
  writeAtomic(link, "other");
  expect([read("private.json"), read("link.json")]).toEqual(["new", "other"]);
  expect(fs.statSync(file).mode & 0o777).toBe(0o600);
});
