import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { repository, scratchProject } from "../support/project.ts";
import { startProvider } from "../support/provider.ts";
import { useBrowser } from "./support/browser.ts";
import { snapshot } from "./support/snapshot.ts";

const visit = useBrowser();

const CONSUMER = `
import { type Backend, run } from "moot";
const backend: Backend = { name: "mine", call: async () => ({ text: '{"finding": "The pitch says what it is and what it costs.", "verdict": "holds"}' }) };
const result = await run({ preset: "pitch-jury", context: ["pitch=pitch.md"] }, { backend });
if (result.status === "complete" && result.kind === "jury") console.log(result.tally.units.valid);
// @ts-expect-error: a misspelt key must not compile
export const misspelt = () => run({ prest: "triad" });
`;

const SOURCES = {
  async "npm pack"(folder) {
    await execa("npm", ["ci"], { cwd: folder });
    await execa("npm", ["pack"], { cwd: folder });
    return path.join(
      folder,
      fs.readdirSync(folder).find((name) => name.endsWith(".tgz")),
    );
  },
  "a git URL": (folder) => `git+${pathToFileURL(folder)}`,
};

test.each(Object.keys(SOURCES))(
  "installed from %s, it runs a panel, a council, the web app and a typed program",
  async (name) => {
    const provider = await startProvider();
    const { dir, env, write } = scratchProject({ "package.json": { type: "module" }, "pitch.md": "Soup on Mondays." });
    const source = await snapshot(scratchProject().dir);
    await execa("npm", ["install", await SOURCES[name](source)], { cwd: dir });
    fs.rmSync(source, { recursive: true });

    const entries = fs.readdirSync(path.join(dir, "node_modules"), { recursive: true, withFileTypes: true });
    const bytes = entries.reduce((sum, entry) => sum + fs.lstatSync(path.join(entry.parentPath, entry.name)).size, 0);
    expect(bytes).toBeLessThan(40e6);

    const isolated = { cwd: dir, env, extendEnv: false };
    const moot = (...args) => execa(path.join(dir, "node_modules/.bin/moot"), args, isolated);
    const backend = ["--backend", "openai", "--base-url", provider.url];
    expect((await moot("run", "--preset", "buyer-panel", "--context", "pitch=pitch.md", ...backend)).stdout).toMatch(
      /12 of 12/,
    );
    expect(JSON.parse((await moot("audit", "--approved", "--json", ...backend)).stdout).audit.controls.of).toBe(16);
    expect((await moot("report", "latest")).stdout).toMatch(/report\.html/);
    expect(
      JSON.parse((await moot("run", "2", "Soup?", "--preset", "triad", "--json", ...backend)).stdout).synthesis
        .consensus,
    ).toBe(true);

    const server = moot("ui", "--no-open");
    onTestFinished(() => void server.kill());
    const [url] = await once(createInterface(server.stdout), "line");
    const page = await visit(`${url}#/runs`);
    await page.getByRole("link", { name: /Simulated buyers read the pitch/ }).click();
    await page.locator(".finding").waitFor();
    await page.goto(`${url}#/studies/example`);
    await page.getByRole("button", { name: "Run…" }).waitFor();

    write("main.ts", CONSUMER);
    const types = ["--types", "node", "--typeRoots", path.join(repository, "node_modules/@types")];
    await execa(
      path.join(repository, "node_modules/.bin/tsc"),
      ["main.ts", "--strict", "--module", "nodenext", "--target", "es2023", ...types],
      { cwd: dir },
    );
    expect((await execa(process.execPath, ["main.js"], isolated)).stdout).toBe("5");
  },
);
