import fs from "node:fs";
import path from "node:path";
import { quoted } from "../../text/words.ts";
import { type BackendEnv, backendError } from "../contract.ts";
import { cacheFolder } from "./cache.ts";

export const DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B";

/** A model on Hugging Face, and the folder of the cache that holds it once it is fetched. */
export interface HubModel {
  name: string;
  repo: string;
  /** A file of the repository, or a quantisation such as Q4_K_M. */
  file?: string;
  quant?: string;
  folder: string;
}

/** A part starts with a letter or a digit, so no name climbs out of a folder or a URL's path, or names a host. */
const PART = String.raw`[A-Za-z0-9][\w.-]*`;
const HUB_NAME = new RegExp(`^(${PART}/${PART})(?::(${PART})|/((?:${PART}/)*${PART}\\.gguf))?$`);
const HUB_PREFIX = /^(?:hf:|(?:https:\/\/)?(?:huggingface|hf)\.co\/)/;
const LONGEST_NAME = 200;

function ggufFile(file: string, name: string): { file: string } {
  const magic = Buffer.alloc(4);
  const descriptor = fs.openSync(file, "r");
  fs.readSync(descriptor, magic);
  fs.closeSync(descriptor);
  if (magic.toString() === "GGUF") return { file };
  throw backendError(`${name} is not a GGUF file. Give --model a .gguf file or a Hugging Face name.`);
}

/** What `--model` means: a file if there is one, and otherwise a name on Hugging Face. */
export function locateModel(name: string, backendEnv: BackendEnv): { file: string } | HubModel {
  const expanded = name.replace(/^~(?=[\\/])/, () => backendEnv.home);
  const file = path.resolve(backendEnv.dir, expanded);
  // Windows logs in to a share's host merely to look for a file, and the name may come from a cloned project.
  if (file.startsWith("\\\\") && path.parse(file).root !== path.parse(backendEnv.dir).root) {
    throw backendError(`${quoted(name)} is on a network share. Map the share to a drive, or copy the file.`);
  }
  if (fs.existsSync(file) && fs.statSync(file).isFile()) return ggufFile(file, name);
  const bare = HUB_PREFIX.test(name)
    ? name.replace(HUB_PREFIX, "").replace(/\/(?:blob|resolve|tree)\/main\b|\?.*|\/$/g, "")
    : name;
  const match = bare.length <= LONGEST_NAME ? HUB_NAME.exec(bare) : null;
  const [, repo, quant, inRepo] = match ?? [];
  if (!repo || repo.endsWith(".gguf")) {
    const fix = `Give --model the path of a .gguf file, or a name such as ${DEFAULT_MODEL}, OWNER/REPO:QUANT or OWNER/REPO/FILE.gguf.`;
    throw backendError(`The model ${quoted(name)} is neither a file nor a Hugging Face name. ${fix}`);
  }
  const folder = path.join(cacheFolder(backendEnv), "models", bare.replaceAll("/", "+").replace(":", "@"));
  return { name: bare, repo, quant, file: inRepo, folder };
}

/** The file to load from a fetched model's folder: its only one, or the first of its parts. */
export function cachedFile({ folder }: HubModel): string {
  const models = fs.readdirSync(folder).filter((name) => /^[^.].*\.gguf$/.test(name));
  const [first] = models.sort();
  if (!first) throw backendError(`${folder} has lost its model. Delete the folder to download it again.`);
  return path.join(folder, first);
}
