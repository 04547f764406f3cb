import { execFileSync } from "node:child_process";
import { chmodSync, rmSync, writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { build } from "rolldown";
import { bytecodePath, scriptOf } from "../src/cli/bytecode.ts";
import { describeCommands } from "../src/cli/commands.ts";
import { buildPage } from "./build-page.ts";
import { packagesIn, renderInventory, renderNotices } from "./bundled.ts";

/**
 * What the commonest commands load, as a few chunks with bytecode. The first group that imports a module takes it.
 * Nothing in them may import() a package that is not bundled, which a script started from bytecode cannot do.
 */
const GROUPS = {
  base: /src.(cli.(bytecode|heap)|failure|runner.context|operations.index)\.ts|package\.json$/,
  // Loading this one runs the command line, so nothing that the library needs may fall into it.
  program: /src.cli.main\.ts/,
  core: /src.(cli.execute|operations.(briefs|check|save|inspect|list|show|tally))\.ts/,
  tally: /src.kinds.poll.results\.ts/,
  run: /src.(operations.(init|run|resume)|kinds.(poll|council).define)\.ts/,
  processes: /src.process.run\.ts/,
  prices: /node_modules.@pydantic.genai-prices/,
  mcp: /src.mcp.server\.ts/,
  page: /src.render.page\.ts/,
  http: /src.backends.http.(adapter|chat|messages)\.ts/,
};

/** V8 compiles functions on first use unless told otherwise, and takes bytecode only under the flags that it was saved with. */
function writeBytecode(chunk: string): void {
  setFlagsFromString("--no-lazy");
  const script = scriptOf(chunk);
  setFlagsFromString("--lazy");
  writeFileSync(bytecodePath(chunk), script.createCachedData());
}

rmSync("dist", { recursive: true, force: true });
const { output } = await build({
  input: { moot: "src/cli/launch.ts", library: "src/index.ts" },
  platform: "node",
  external: ["bullmq", "ioredis", "canvas"],
  // Every operation is imported on demand, also those that GROUPS puts in one chunk with their callers.
  checks: { ineffectiveDynamicImport: false },
  // unpdf looks for an optional package through import.meta, and goes on without it.
  onLog: (level, log, print) => (log.code === "EMPTY_IMPORT_META" && log.id?.includes("unpdf")) || print(level, log),
  transform: { target: "node20", define: { COMMANDS: JSON.stringify(await describeCommands()) } },
  output: {
    dir: "dist",
    // Node loads CommonJS faster than modules, and only CommonJS can start from bytecode.
    format: "cjs",
    minify: true,
    entryFileNames: "[name].cjs",
    chunkFileNames: "chunks/[name]-[hash].cjs",
    codeSplitting: {
      groups: Object.entries(GROUPS).map(([name, test], i) => ({ name, test, priority: 100 - i })),
    },
  },
});
const chunks = output.filter((file) => file.type === "chunk");
for (const { name, fileName } of chunks) if (name in GROUPS) writeBytecode(`dist/${fileName}`);
chmodSync("dist/moot.cjs", 0o755);
writeFileSync("dist/index.js", 'export * from "./library.cjs";\n');
const pageModules = await buildPage("dist/ui");
const packages = packagesIn([...chunks.flatMap(({ moduleIds }) => moduleIds), ...pageModules]);
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", renderNotices(packages));
writeFileSync("dist/moot.cdx.json", renderInventory(packages));
// The GitHub Action is no part of the package.
await build({
  input: "action/main.ts",
  platform: "node",
  transform: { target: "node20" },
  output: { file: "action/dist/main.js", codeSplitting: false },
});
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--project", "tsconfig.types.json"], {
  stdio: "inherit",
});
