import fs from "node:fs";
import { MootError, messageOf } from "../../error.ts";
import type { Surroundings } from "../contract.ts";
import { cacheFolder } from "./cache.ts";
import type { Loaded } from "./llama.ts";
import { cachedFile, locateModel } from "./name.ts";
import { loadRuntime, runtimeDownload, runtimeOf } from "./runtime.ts";

/** Fetches whatever the cache lacks, after one question, and returns the model's GGUF file. */
export async function provideModel(name: string, surroundings: Surroundings): Promise<string> {
  const model = locateModel(name, surroundings);
  const runtime = runtimeOf(surroundings);
  const downloads = fs.existsSync(runtime.folder) ? [] : [runtimeDownload(runtime, surroundings)];
  if ("folder" in model && !fs.existsSync(model.folder)) {
    const { modelDownload } = await import("./hub.ts");
    downloads.unshift(await modelDownload(model, surroundings));
  }
  const wanted = downloads.map((download) => download.description).join(" and ");
  if (wanted) await surroundings.consent(`Download ${wanted} into ${cacheFolder(surroundings)}?`);
  for (const download of downloads) await download.fetch();
  return "folder" in model ? cachedFile(model) : model.file;
}

export async function loadModel(name: string, surroundings: Surroundings): Promise<Loaded> {
  const modelPath = await provideModel(name, surroundings);
  const runtime = runtimeOf(surroundings);
  let complaint = "";
  const { library, llama } = await loadRuntime(runtime, surroundings.env, (line) => {
    complaint ||= line.trim();
  });
  if (runtime.gpu !== "off" && !llama.gpu)
    surroundings.notify(`The ${runtime.gpu} build does not work here, so the model runs on the CPU.`);
  try {
    return { library, llama, model: await llama.loadModel({ modelPath, loadSignal: surroundings.signal }) };
  } catch (cause) {
    await llama.dispose();
    surroundings.signal?.throwIfAborted();
    const fix = "If the file is damaged, fetch it again; if memory is short, use a smaller model.";
    throw new MootError("backend", `${modelPath} does not load: ${complaint || messageOf(cause)}. ${fix}`, { cause });
  }
}
