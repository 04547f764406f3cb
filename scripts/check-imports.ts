import { readdirSync, readFileSync } from "node:fs";
import { builtinModules } from "node:module";
import path from "node:path";

/** Top to bottom. A file imports from its own layer or a lower one. */
const LAYERS = [
  ["cli", "mcp", "index.ts"],
  ["operations"],
  ["dispatch", "nexus", "store"],
  ["backends"],
  ["git"],
  ["process", "disk"],
  ["spec", "deal", "brief", "answer", "plan", "tally", "stats", "council", "intake", "report", "text", "error.ts"],
];
const PURE = LAYERS.length - 1;
const PURE_BUILTINS = ["crypto"];

/** Modules that reach outside the process, and the only folders that may import them. */
const GUARDED: [RegExp, string[]][] = [
  [/^(child_process|cluster|execa)$/, ["process"]],
  [/^(https?|http2|net|tls|dgram|dns|undici|openai|@anthropic-ai|@huggingface|bullmq|ioredis)(\/|$)/, ["backends"]],
];
const IMPORT = /(?:\bfrom\s+|\bimport\s*\(?\s*)"([^"\s]+)"/g;

const folderOf = (file: string): string => file.split("/")[0] ?? file;
const layerOf = (file: string): number => LAYERS.findIndex((layer) => layer.includes(folderOf(file)));

function objection(file: string, specifier: string): string | undefined {
  if (specifier.startsWith(".")) {
    const target = path.posix.join(path.posix.dirname(file), specifier);
    if (target.endsWith(".json")) return undefined;
    if (layerOf(target) < layerOf(file)) return "imports point down only";
    const reachesOut = ["backends", "git", "process"].includes(folderOf(target));
    return folderOf(file) === "store" && reachesOut ? "the store opens no connection and starts no process" : undefined;
  }
  const name = specifier.replace(/^node:/, "");
  const allowed = GUARDED.find(([pattern]) => pattern.test(name))?.[1];
  if (allowed && !allowed.includes(folderOf(file))) return `only ${allowed.join(", ")} may import it`;
  const hasEffects = builtinModules.includes(name) && !PURE_BUILTINS.includes(name);
  return layerOf(file) === PURE && hasEffects ? "this layer is pure" : undefined;
}

function problemsOf(root: string, file: string): string[] {
  if (layerOf(file) < 0) return [`${file}: its folder is in no layer`];
  return [...readFileSync(path.join(root, file), "utf8").matchAll(IMPORT)].flatMap(([, specifier = ""]) => {
    const reason = objection(file, specifier);
    return reason ? [`${file} imports ${specifier}: ${reason}`] : [];
  });
}

const root = process.argv[2] ?? "src";
const files = readdirSync(root, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".ts"));
const problems = files.flatMap((file) => problemsOf(root, file.replaceAll(path.sep, "/")));
console.log(problems.join("\n") || `Imports of ${files.length} files point down.`);
process.exitCode = problems.length ? 1 : 0;
