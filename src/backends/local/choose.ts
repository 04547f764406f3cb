import type { ListFileEntry as HubFile } from "@huggingface/hub";
import { some, suggestion } from "../../text/words.ts";
import { backendError } from "../contract.ts";
import type { HubModel } from "./name.ts";

export interface ModelFiles {
  format: "gguf" | "safetensors";
  weights: HubFile[];
  /** What a conversion reads besides the weights. */
  settings: HubFile[];
}

/** In order of preference, where the name does not say. */
const QUANTS = ["Q4_K_M", "Q4_0", "Q5_K_M", "Q8_0"];
const SETTINGS = ["config.json", "tokenizer.json", "tokenizer_config.json"];
/** Newer models keep their chat template here, and not in tokenizer_config.json. */
export const TEMPLATE_FILE = "chat_template.jinja";
const SAFETENSORS = /^model(-\d{5}-of-\d{5})?\.safetensors$/;
/** A file name that is safe to write. An mmproj file is a vision projector, not a model. */
const GGUF = /(^|\/)(?!mmproj)\w[\w.+-]*\.gguf$/;

/** The same for every part of a split model. */
const unsplitName = (file: string): string => file.replace(/-\d{5}-of-\d{5}\.gguf$/, ".gguf");

function pickGguf({ repo, file, quant }: HubModel, models: string[]): string {
  const withQuant = (wanted: string) =>
    models.find((model) => [".", "-", "_"].some((mark) => model.toUpperCase().endsWith(`${mark}${wanted}.GGUF`)));
  let picked = models.length === 1 ? models[0] : QUANTS.map(withQuant).find(Boolean);
  if (file) picked = models.find((model) => model === unsplitName(file));
  else if (quant) picked = withQuant(quant.toUpperCase());
  if (picked) return picked;
  const asked = file ?? quant;
  const problem = asked
    ? `${repo} has no GGUF file for ${asked}.${suggestion(asked, models)}`
    : `${repo} has several models.`;
  const fix = models.length ? `Name one as ${repo}/FILE: ${some(models)}.` : "Name a repository of GGUF files.";
  throw backendError(`${problem} ${fix}`);
}

/** The files of a repository that make up the model. */
export function chooseFiles(model: HubModel, files: HubFile[]): ModelFiles {
  const ggufs = files.filter((file) => GGUF.test(file.path));
  if (ggufs.length > 0 || model.file || model.quant) {
    const picked = pickGguf(model, [...new Set(ggufs.map((file) => unsplitName(file.path)))]);
    const named = ggufs.filter((file) => unsplitName(file.path) === picked);
    const single = named.filter((file) => file.path === picked);
    return { format: "gguf", weights: single.length ? single : named, settings: [] };
  }
  const weights = files.filter((file) => SAFETENSORS.test(file.path));
  const settings = files.filter((file) => SETTINGS.includes(file.path));
  const template = files.filter((file) => file.path === TEMPLATE_FILE);
  if (weights.length > 0 && settings.length === SETTINGS.length) {
    return { format: "safetensors", weights, settings: [...settings, ...template] };
  }
  throw backendError(`${model.repo} has no GGUF file, and no safetensors model to convert. Name a GGUF build of it.`);
}
