import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { MootError, messageOf } from "../../error.ts";
import { type Env, findProgram } from "../../process/find.ts";
import { type BackendEnv, backendError } from "../contract.ts";
import { cacheFolder, type Download, fillFolder } from "./cache.ts";
import { deviceName, type Gpu, gpuOf } from "./gpu.ts";
import type { Library } from "./llama.ts";
import { manageThreads } from "./threads.ts";

const NPM_REGISTRY = "https://registry.npmjs.org";
const VERSION = "3.22.3";
const BUILDS: Record<string, string> = {
  "linux-x64": "linux-x64",
  "linux-arm64": "linux-arm64",
  "linux-arm": "linux-armv7l",
  "linux-riscv64": "linux-riscv64",
  "darwin-arm64": "mac-arm64-metal",
  "darwin-x64": "mac-x64",
  "win32-x64": "win-x64",
  "win32-arm64": "win-arm64",
};
/** The packages beside the CPU build, and the size on disk of the whole on Linux. */
const GPU_BUILDS: Record<Gpu, { suffixes: string[]; size: string }> = {
  off: { suffixes: [], size: "90 MB" },
  metal: { suffixes: [], size: "90 MB" },
  vulkan: { suffixes: ["-vulkan"], size: "170 MB" },
  cuda: { suffixes: ["-cuda", "-cuda-ext"], size: "690 MB" },
};
const ONLY_THESE_PACKAGES = ["--omit=optional", "--ignore-scripts"];
const PLAIN_INSTALL = ["--no-audit", "--no-fund", "--global=false", "--loglevel=error"];

interface Runtime {
  folder: string;
  packages: string[];
  gpu: Gpu;
}

export function runtimeOf(backendEnv: Pick<BackendEnv, "env" | "home">): Runtime {
  const machine = `${process.platform}-${process.arch}`;
  const build = BUILDS[machine];
  if (!build) throw backendError(`llama.cpp has no build for ${machine}. Name another backend with --backend.`);
  const gpu = gpuOf(backendEnv.env);
  const { suffixes } = GPU_BUILDS[gpu];
  const names = ["node-llama-cpp", ...["", ...suffixes].map((suffix) => `@node-llama-cpp/${build}${suffix}`)];
  const folder = path.join(cacheFolder(backendEnv), "runtime", `${VERSION}-${build}${suffixes[0] ?? ""}`);
  return { folder, packages: names.map((name) => `${name}@${VERSION}`), gpu };
}

/** The npm that came with this Node, or else the one on PATH. */
function npmCommand({ env, home }: BackendEnv): [string, ...string[]] {
  const script = ["../lib/node_modules", "node_modules"]
    .map((modules) => path.join(path.dirname(process.execPath), modules, "npm/bin/npm-cli.js"))
    .find((file) => fs.existsSync(file));
  if (script) return [process.execPath, script];
  const program = findProgram("npm", env, home);
  if (program) return [program];
  throw backendError("The local model's runtime is installed with npm, which is not on PATH. Install npm.");
}

export function runtimeDownload({ folder, packages, gpu }: Runtime, backendEnv: BackendEnv): Download {
  const { env, signal } = backendEnv;
  const [command, ...npmArgs] = npmCommand(backendEnv);
  const description = `node-llama-cpp ${VERSION} for ${deviceName(gpu)} (about ${GPU_BUILDS[gpu].size}, from npm)`;
  const install = async (cwd: string): Promise<void> => {
    backendEnv.notify(`Installing ${description}.`);
    fs.writeFileSync(path.join(cwd, "package.json"), '{ "private": true }\n');
    const { runProcess } = await import("../../process/run.ts");
    const args = [...npmArgs, "install", "--prefix", cwd, ...ONLY_THESE_PACKAGES, ...PLAIN_INSTALL, ...packages];
    const { proxyFor } = await import("../connection.ts");
    // npm reads HTTPS_PROXY and NO_PROXY by itself, but not ALL_PROXY.
    const proxy = env.HTTPS_PROXY || proxyFor(new URL(NPM_REGISTRY));
    const result = await runProcess({ command, args, cwd, env: { ...env, HTTPS_PROXY: proxy }, signal });
    signal?.throwIfAborted();
    if (result.exitCode === 0 && fs.existsSync(path.join(cwd, "node_modules/node-llama-cpp"))) return;
    const firstLines = result.stderr.trim().split("\n").slice(0, 6).join("\n");
    throw backendError(`npm could not install node-llama-cpp. Check the connection and run again.\n${firstLines}`);
  };
  return { description, fetch: () => fillFolder(folder, install) };
}

/** Starts llama.cpp, on the CPU if the GPU build does not work here. Its log goes to `log` and nowhere else. */
export async function loadRuntime({ folder, gpu }: Runtime, env: Env, log: (line: string) => void) {
  try {
    const entry = createRequire(path.join(folder, "package.json")).resolve("node-llama-cpp");
    const library: Library = await import(pathToFileURL(entry).href);
    const logger = (_level: string, line: string) => log(line);
    const quiet = { progressLogs: false, debug: false, logLevel: "error", logger };
    const start = (on: string | false) => library.getLlama({ ...quiet, gpu: on, build: "never", skipDownload: true });
    const llama = await (gpu === "off" ? start(false) : start(gpu).catch(() => start(false)));
    manageThreads(llama, env);
    return { library, llama };
  } catch (cause) {
    if (cause instanceof MootError) throw cause;
    const fix = `Delete ${folder} to install it afresh. On Linux it needs glibc.`;
    throw backendError(`llama.cpp does not start: ${messageOf(cause)}\n${fix}`, { cause });
  }
}
