import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { HubApiError, listFiles } from "@huggingface/hub";
import { MootError, messageOf, systemCode } from "../../error.ts";
import type { BackendEnv } from "../contract.ts";
import { type Download, fillFolder, megabytes } from "./cache.ts";
import { chooseFiles, type HubFile, type ModelFiles } from "./choose.ts";
import { fetchWith, get } from "./download.ts";
import type { HubModel } from "./name.ts";

/** Broken connections in a row that brought nothing. */
const TRIES = 3;

function hubOf({ repo }: HubModel, { env, signal }: BackendEnv) {
  const hubUrl = (env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  return {
    repo: { type: "model", name: repo } as const,
    hubUrl,
    accessToken: env.HF_TOKEN || undefined,
    fetch: fetchWith(signal),
    signal,
  };
}
type Hub = ReturnType<typeof hubOf>;

/** Hides the system call of a lost connection, which would pass for a fault of the disk. */
const networkError = (cause: unknown): unknown =>
  cause instanceof Error && "syscall" in cause ? new Error(cause.message) : cause;

function explained(cause: unknown, { name }: HubModel, { signal }: BackendEnv): unknown {
  if (signal?.aborted) return signal.reason;
  if (cause instanceof MootError || (cause instanceof Error && "syscall" in cause)) return cause;
  if (cause instanceof HubApiError && cause.statusCode === 407) {
    return new MootError("backend", `${name} could not be fetched: the proxy wants a login. Give it in HTTPS_PROXY.`, {
      cause,
    });
  }
  const refused = cause instanceof HubApiError && [401, 403, 404].includes(cause.statusCode);
  const message = refused
    ? `${name} is not a file here, and Hugging Face does not offer it (${cause.statusCode}). Check the name; a gated or private model needs HF_TOKEN.`
    : `${name} could not be fetched: ${messageOf(cause) || systemCode(cause)}. Check the connection and run again, or give --model a .gguf file.`;
  return new MootError("backend", message, { cause });
}

/** The library's `downloadFile` insists on an ETag for a range, which mirrors leave out. */
async function request(hub: Hub, file: HubFile, offset: number): Promise<AsyncIterable<Uint8Array>> {
  const url = `${hub.hubUrl}/${hub.repo.name}/resolve/main/${file.path.split("/").map(encodeURIComponent).join("/")}`;
  const headers = {
    ...(hub.accessToken && { authorization: `Bearer ${hub.accessToken}` }),
    ...(offset > 0 && { range: `bytes=${offset}-` }),
  };
  const response = await get(url, headers, hub.signal);
  if (response.status === (offset > 0 ? 206 : 200)) return response.body;
  response.body.destroy();
  throw new HubApiError(url, response.status, undefined, `${file.path} was answered with ${response.status}`);
}

/** A file's bytes. A broken connection is taken up again where it broke. */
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
      if (++failures >= TRIES || offset > file.size) throw networkError(error);
    }
  }
}

async function save(hub: Hub, file: HubFile, folder: string, onBytes: (count: number) => void): Promise<string> {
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
  if (file.lfs && hash.digest("hex") !== file.lfs.oid) throw new Error(`${file.path} arrived damaged`);
  return target;
}

/** Tells of progress once for each hundredth. */
function meter(text: string, total: number, { notify }: BackendEnv): (bytes: number) => void {
  let done = 0;
  return (bytes) => {
    const before = Math.floor((100 * done) / total);
    done = Math.min(total, done + bytes);
    if (done === bytes || Math.floor((100 * done) / total) > before) notify(text, { done, total });
  };
}

const sizeOf = (files: HubFile[]): number => files.reduce((sum, file) => sum + file.size, 0);

async function fetchInto(folder: string, model: HubModel, choice: ModelFiles, backendEnv: BackendEnv): Promise<void> {
  const hub = hubOf(model, backendEnv);
  const onBytes = meter(`Downloading ${model.name}`, sizeOf([...choice.settings, ...choice.weights]), backendEnv);
  const saveAll = async (files: HubFile[]): Promise<string[]> => {
    const saved: string[] = [];
    for (const file of files) saved.push(await save(hub, file, folder, onBytes));
    return saved;
  };
  if (choice.format === "gguf") return void (await saveAll(choice.weights));
  const [{ loadMetadata }, { convert }] = await Promise.all([
    import("./convert/metadata.ts"),
    import("./convert/write.ts"),
  ]);
  // The small files come first: they tell whether the weights are worth fetching.
  const settings = await saveAll(choice.settings);
  const metadata = loadMetadata(folder, model.name);
  const weights = await saveAll(choice.weights);
  const onConverted = meter(`Converting ${model.name}`, sizeOf(choice.weights), backendEnv);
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
    throw explained(cause, model, backendEnv);
  };
  const files: HubFile[] = [];
  try {
    for await (const file of listFiles({ ...hubOf(model, backendEnv), recursive: true })) files.push(file);
  } catch (cause) {
    explain(networkError(cause));
  }
  const choice = chooseFiles(model, files);
  const size = megabytes(sizeOf([...choice.settings, ...choice.weights]));
  return {
    description: `${model.name} (${size}, from Hugging Face)`,
    fetch: () => fillFolder(model.folder, (folder) => fetchInto(folder, model, choice, backendEnv)).catch(explain),
  };
}
