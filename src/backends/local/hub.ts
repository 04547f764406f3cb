import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { HubApiError, type ListFileEntry as HubFile, listFiles } from "@huggingface/hub";
import { sum } from "../../analysis/describe.ts";
import { MootError, messageOf, systemCode } from "../../error.ts";
import { type BackendEnv, backendError } from "../contract.ts";
import { type Download, fillFolder } from "./cache.ts";
import { chooseFiles, type ModelFiles } from "./choose.ts";
import type { OnBytes } from "./convert/write.ts";
import { fetchWith, get } from "./download.ts";
import type { HubModel } from "./name.ts";

/** How many connections in a row may break without bringing a byte. */
const TRIES = 3;

function hubOf({ repo }: HubModel, { env, signal }: BackendEnv) {
  const hubUrl = (env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  const accessToken = env.HF_TOKEN || undefined;
  return { repo: { type: "model", name: repo } as const, hubUrl, accessToken, fetch: fetchWith(signal), signal };
}
type Hub = ReturnType<typeof hubOf>;

/** Hides the system call of a lost connection, which would pass for a fault of the disk. */
const networkError = (cause: unknown): unknown =>
  cause instanceof Error && "syscall" in cause ? new Error(cause.message) : cause;

function downloadError(cause: unknown, { name }: HubModel, { signal }: BackendEnv): unknown {
  if (signal?.aborted) return signal.reason;
  if (cause instanceof MootError || (cause instanceof Error && "syscall" in cause)) return cause;
  const status = cause instanceof HubApiError ? cause.statusCode : 0;
  if (status === 407) {
    return backendError(`${name} could not be fetched: the proxy wants a login. Give it in HTTPS_PROXY.`, { cause });
  }
  const message = [401, 403, 404].includes(status)
    ? `${name} is not a file here, and Hugging Face does not offer it (${status}). Check the name; a gated or private model needs HF_TOKEN.`
    : `${name} could not be fetched: ${messageOf(cause) || systemCode(cause)}. Check the connection and run again, or give --model a .gguf file.`;
  return backendError(message, { cause });
}

/** The library's `downloadFile` insists on an ETag for a range, which mirrors leave out. */
async function request(hub: Hub, file: HubFile, offset: number): Promise<AsyncIterable<Uint8Array>> {
  const url = `${hub.hubUrl}/${hub.repo.name}/resolve/main/${file.path.split("/").map(encodeURIComponent).join("/")}`;
  const headers: Record<string, string> = {};
  if (hub.accessToken) headers.authorization = `Bearer ${hub.accessToken}`;
  if (offset > 0) headers.range = `bytes=${offset}-`;
  const response = await get(url, headers, hub.signal);
  if (response.status === (offset > 0 ? 206 : 200)) return response.body;
  response.body.destroy();
  throw new HubApiError(url, response.status, undefined, `${file.path} was answered with ${response.status}`);
}

/** A file's bytes. A broken connection is resumed where it broke. */
async function* bytesOf(hub: Hub, file: HubFile): AsyncGenerator<Uint8Array> {
  for (let offset = 0, failures = 0; offset < file.size; ) {
    try {
      for await (const chunk of await request(hub, file, offset)) {
        offset += chunk.length;
        if (offset > file.size) break;
        failures = 0;
        yield chunk;
      }
      if (offset !== file.size) throw new Error(`${file.path} does not have its listed size`);
    } catch (error) {
      failures += 1;
      if (failures >= TRIES || offset > file.size) throw networkError(error);
    }
  }
}

async function save(hub: Hub, file: HubFile, folder: string, onBytes: OnBytes): Promise<string> {
  const target = path.join(folder, path.posix.basename(file.path));
  const hash = createHash("sha256");
  async function* counted() {
    for await (const chunk of bytesOf(hub, file)) {
      hash.update(chunk);
      onBytes(chunk.length);
      yield chunk;
    }
  }
  await fs.promises.writeFile(target, counted(), { flush: true });
  // A large file's `oid` is its SHA-256.
  if (file.lfs && hash.digest("hex") !== file.lfs.oid) throw new Error(`${file.path} arrived damaged`);
  return target;
}

/** Reports progress once for each percent. */
function progressReporter(text: string, total: number, { notify }: BackendEnv): OnBytes {
  let done = 0;
  return (bytes) => {
    const before = Math.floor((100 * done) / total);
    done = Math.min(total, done + bytes);
    if (done === bytes || Math.floor((100 * done) / total) > before) notify(text, { done, total });
  };
}

const renderSize = (bytes: number): string =>
  bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.max(1, Math.round(bytes / 1e6))} MB`;

const sizeOf = (files: HubFile[]): number => sum(files.map((file) => file.size));
const totalSize = ({ settings, weights }: ModelFiles): number => sizeOf(settings) + sizeOf(weights);

async function fetchInto(folder: string, model: HubModel, chosen: ModelFiles, backendEnv: BackendEnv): Promise<void> {
  const hub = hubOf(model, backendEnv);
  const onBytes = progressReporter(`Downloading ${model.name}`, totalSize(chosen), backendEnv);
  const saveAll = async (files: HubFile[]): Promise<string[]> => {
    const saved: string[] = [];
    for (const file of files) saved.push(await save(hub, file, folder, onBytes));
    return saved;
  };
  if (chosen.format === "gguf") {
    await saveAll(chosen.weights);
    return;
  }
  const { loadMetadata } = await import("./convert/metadata.ts");
  const { convert } = await import("./convert/write.ts");
  // The small files come first: they tell whether the weights are worth fetching.
  const settings = await saveAll(chosen.settings);
  const metadata = loadMetadata(folder, model.name);
  const weights = await saveAll(chosen.weights);
  const onConverted = progressReporter(`Converting ${model.name}`, sizeOf(chosen.weights), backendEnv);
  await convert(weights, metadata, path.join(folder, "model.gguf"), (bytes) => {
    backendEnv.signal?.throwIfAborted();
    onConverted(bytes);
  });
  onConverted(Infinity);
  for (const file of [...settings, ...weights]) fs.rmSync(file);
}

/** Asks the hub for the list of a model's files, and nothing more until `fetch` is called. */
export async function modelDownload(model: HubModel, backendEnv: BackendEnv): Promise<Download> {
  const explain = (cause: unknown): never => {
    throw downloadError(cause, model, backendEnv);
  };
  const files: HubFile[] = [];
  try {
    for await (const file of listFiles({ ...hubOf(model, backendEnv), recursive: true })) files.push(file);
  } catch (cause) {
    explain(networkError(cause));
  }
  const chosen = chooseFiles(model, files);
  return {
    description: `${model.name} (${renderSize(totalSize(chosen))}, from Hugging Face)`,
    fetch: () => fillFolder(model.folder, (folder) => fetchInto(folder, model, chosen, backendEnv)).catch(explain),
  };
}
