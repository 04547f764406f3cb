import fs from "node:fs";
import { messageOf } from "../../error.ts";
import { type Adapter, type BackendEnv, backendError, type Readiness, type Target } from "../contract.ts";
import { cacheFolder } from "./cache.ts";
import { localBackend } from "./engine.ts";
import { deviceName } from "./gpu.ts";
import type { LoadedModel } from "./llama.ts";
import { cachedFile, DEFAULT_MODEL, locateModel } from "./name.ts";
import { loadRuntime, runtimeDownload, runtimeOf } from "./runtime.ts";

/** Fetches whatever the cache lacks, after one question, and returns the model's GGUF file. */
export async function provideModel(name: string, backendEnv: BackendEnv): Promise<string> {
  const model = locateModel(name, backendEnv);
  const runtime = runtimeOf(backendEnv);
  const downloads = fs.existsSync(runtime.folder) ? [] : [runtimeDownload(runtime, backendEnv)];
  if ("folder" in model && !fs.existsSync(model.folder)) {
    const { modelDownload } = await import("./hub.ts");
    downloads.unshift(await modelDownload(model, backendEnv));
  }
  const wanted = downloads.map((download) => download.description).join(" and ");
  if (wanted) await backendEnv.consent(`Download ${wanted} into ${cacheFolder(backendEnv)}?`);
  for (const download of downloads) await download.fetch();
  return "folder" in model ? cachedFile(model) : model.file;
}

export async function loadModel(name: string, backendEnv: BackendEnv): Promise<LoadedModel> {
  const modelPath = await provideModel(name, backendEnv);
  const runtime = runtimeOf(backendEnv);
  let firstLogLine = "";
  const { library, llama } = await loadRuntime(runtime, backendEnv.env, (line) => {
    firstLogLine ||= line.trim();
  });
  const fellBack = runtime.gpu !== "off" && !llama.gpu;
  if (fellBack) backendEnv.notify(`The ${runtime.gpu} build does not work here, so the model runs on the CPU.`);
  try {
    return { library, llama, model: await llama.loadModel({ modelPath, loadSignal: backendEnv.signal }) };
  } catch (cause) {
    await llama.dispose();
    backendEnv.signal?.throwIfAborted();
    const fix = "If the file is damaged, fetch it again; if memory is short, use a smaller model.";
    throw backendError(`${modelPath} does not load: ${firstLogLine || messageOf(cause)}. ${fix}`, { cause });
  }
}

async function probe({ model: name = DEFAULT_MODEL }: Target, backendEnv: BackendEnv): Promise<Readiness> {
  const model = locateModel(name, backendEnv);
  const runtime = runtimeOf(backendEnv);
  const missing = [
    "folder" in model && !fs.existsSync(model.folder) && (name === DEFAULT_MODEL ? `${name} (about 6 GB)` : name),
    !fs.existsSync(runtime.folder) && runtimeDownload(runtime, backendEnv).description,
  ].filter(Boolean);
  if (missing.length === 0) {
    return { ready: true, detail: `${name} is installed, for ${deviceName(runtime.gpu)}` };
  }
  const fix = "moot run --preset buyer-panel --context pitch=FILE --backend local";
  return { ready: false, detail: `the first run asks to download ${missing.join(" and ")}`, fix };
}

/** A model that runs inside this process, on llama.cpp. */
export const local: Adapter = {
  open: async ({ model = DEFAULT_MODEL }, backendEnv) => localBackend(await loadModel(model, backendEnv), model),
  probe: (target, backendEnv) =>
    probe(target, backendEnv).catch((error) => ({ ready: false, detail: messageOf(error) })),
};
