import { readdirSync, readFileSync } from "node:fs";
import { builtinModules } from "node:module";
import path from "node:path";

/** Top to bottom. A file imports from its own folder or a lower one. */
const ORDER = `cli ui mcp index.ts operations kinds intake nexus runner catalog store backends git process disk
  engine render spec analysis text failure.ts error.ts`.split(/\s+/);
/** This folder and those below it have no effects. */
const FIRST_PURE = "engine";
const PURE_BUILTINS = ["crypto"];

/** Modules that reach outside the process, and the only folder that may import them. */
const GUARDED: [RegExp, string][] = [
  [/^(child_process|cluster|execa)$/, "process"],
  [/^(https?|http2|net|tls|dgram|dns|undici|openai|@anthropic-ai|@huggingface|bullmq|ioredis)(\/|$)/, "backends"],
];
const IMPORT = /(?:\bfrom\s+|\bimport\s*\(?\s*)"([^"\s]+)"/g;
const EXPORTED_TYPE = /^export (?:interface|type|class) (\w+)/gm;

const root = process.argv[2] ?? "src";
const files = readdirSync(root, { recursive: true, encoding: "utf8" })
  .filter((file) => /\.tsx?$/.test(file))
  .map((file) => file.replaceAll(path.sep, "/"))
  .sort();

const folderOf = (file: string): string => file.split("/")[0] ?? file;
const rankOf = (file: string): number => ORDER.indexOf(folderOf(file));
const isLocal = (specifier: string): boolean => specifier.startsWith(".") && !specifier.endsWith(".json");
const resolve = (file: string, specifier: string): string => path.posix.join(path.posix.dirname(file), specifier);

function matchesIn(file: string, pattern: RegExp): string[] {
  return [...readFileSync(path.join(root, file), "utf8").matchAll(pattern)].map(([, match = ""]) => match);
}

function objection(file: string, specifier: string): string | undefined {
  if (isLocal(specifier)) {
    const target = resolve(file, specifier);
    if (rankOf(target) < rankOf(file)) return "imports point down only";
    const reachesOut = ["backends", "git", "process"].includes(folderOf(target));
    return folderOf(file) === "store" && reachesOut ? "the store opens no connection and starts no process" : undefined;
  }
  const name = specifier.replace(/^node:/, "");
  if (name === "open" || name.startsWith("@hono/"))
    return folderOf(file) === "ui" ? undefined : "only ui may import it";
  const allowed = GUARDED.find(([pattern]) => pattern.test(name))?.[1];
  if (allowed && allowed !== folderOf(file)) return `only ${allowed} may import it`;
  const hasEffects = builtinModules.includes(name) && !PURE_BUILTINS.includes(name);
  return rankOf(file) >= rankOf(FIRST_PURE) && hasEffects ? "this folder is pure" : undefined;
}

function orderProblems(file: string): string[] {
  if (rankOf(file) < 0) return [`${file}: its folder has no place in the order`];
  return matchesIn(file, IMPORT).flatMap((specifier) => {
    const reason = objection(file, specifier);
    return reason ? [`${file} imports ${specifier}: ${reason}`] : [];
  });
}

/** Imports of types and imports on demand count too. */
function cycles(): string[] {
  const found: string[] = [];
  const done = new Set<string>();
  const visit = (file: string, trail: string[]): void => {
    if (trail.includes(file)) found.push(`A cycle: ${[...trail.slice(trail.indexOf(file)), file].join(" > ")}`);
    if (trail.includes(file) || done.has(file) || !files.includes(file)) return;
    for (const specifier of matchesIn(file, IMPORT).filter(isLocal)) visit(resolve(file, specifier), [...trail, file]);
    done.add(file);
  };
  for (const file of files) visit(file, []);
  return found;
}

function repeatedTypes(): string[] {
  const homes = new Map<string, string[]>();
  for (const file of files) {
    for (const name of matchesIn(file, EXPORTED_TYPE)) homes.set(name, [...(homes.get(name) ?? []), file]);
  }
  const repeated = [...homes].filter(([, where]) => where.length > 1);
  return repeated.map(([name, where]) => `The type ${name} has two meanings: ${where.join(", ")}`);
}

const problems = [...files.flatMap(orderProblems), ...cycles(), ...repeatedTypes()];
console.log(problems.join("\n") || `Imports of ${files.length} files point down, with no cycle.`);
process.exitCode = problems.length ? 1 : 0;
