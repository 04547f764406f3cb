import fs from "node:fs";
import path from "node:path";
import { GGUFValueType as Type } from "@huggingface/gguf";
import { z } from "zod";
import type { MootError } from "../../../error.ts";
import { backendError } from "../../contract.ts";
import { TEMPLATE_FILE } from "../choose.ts";
import type { Quant } from "./numbers.ts";

const size = z.int().positive();

/** Only what the conversion is known to get right: plain Llama and SmolLM3. GGUF has the same names for the two. */
const configSchema = z.object({
  model_type: z.enum(["llama", "smollm3"]),
  // llama.cpp does not read these two: in SmolLM3 it leaves every fourth layer unrotated, and uses no window.
  no_rope_layer_interval: z.literal(4).optional(),
  use_sliding_window: z.literal(false).optional(),
  hidden_act: z.literal("silu").optional(),
  attention_bias: z.literal(false).optional(),
  mlp_bias: z.literal(false).optional(),
  rope_scaling: z.null().optional(),
  rope_theta: z.number(),
  rms_norm_eps: z.number(),
  hidden_size: size,
  intermediate_size: size,
  max_position_embeddings: size,
  num_hidden_layers: size,
  num_attention_heads: size,
  num_key_value_heads: size.optional(),
  head_dim: size.optional(),
  vocab_size: size.max(2 ** 20),
  bos_token_id: z.int(),
  eos_token_id: z.int(),
});

const LLAMA_3_WORDS = String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;

/** How text is split into words, and the name that llama.cpp's own converter gives that way of splitting. */
const splitterSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("Digits"), individual_digits: z.literal(true) }),
  z.object({ type: z.literal("Split"), pattern: z.object({ Regex: z.literal(LLAMA_3_WORDS) }) }),
]);
const PRE_TOKENIZERS = { Digits: "smollm", Split: "smaug-bpe" };

const tokenizerSchema = z.object({
  normalizer: z.null(),
  pre_tokenizer: z.object({
    pretokenizers: z.tuple([
      splitterSchema,
      z.object({ type: z.literal("ByteLevel"), add_prefix_space: z.literal(false) }),
    ]),
  }),
  added_tokens: z.array(z.object({ id: z.int(), content: z.string(), special: z.boolean() })),
  model: z.object({
    type: z.literal("BPE"),
    vocab: z.record(z.string(), z.int()),
    merges: z.array(z.union([z.string(), z.tuple([z.string(), z.string()])])),
  }),
});

const chatSchema = z.object({ chat_template: z.string().optional(), add_bos_token: z.boolean().default(false) });

type GgufEntry = { type: Type; value: unknown; subType?: Type };
type Entries = Record<string, GgufEntry>;

export interface Metadata {
  entries: Entries;
  /** The rows of one attention head. */
  headSize: number;
  /** How the matrices of the layers are stored. */
  quant: Quant;
}

const TOKEN_TYPE = { normal: 1, control: 3, added: 4, unused: 5 };
const FILE_TYPES = { Q4_0: 2, Q8_0: 7 };
/** Q4_0 runs twice as fast on a CPU. A model narrower than this loses too much by it, and is quick anyway. */
const NARROWEST_FOR_Q4 = 2048;

const text = (value: string): GgufEntry => ({ type: Type.STRING, value });
const uint32 = (value: number): GgufEntry => ({ type: Type.UINT32, value });
const float32 = (value: number): GgufEntry => ({ type: Type.FLOAT32, value });
const list = (subType: Type, value: unknown[]): GgufEntry => ({ type: Type.ARRAY, subType, value });

function vocabulary({ model, added_tokens, pre_tokenizer }: z.output<typeof tokenizerSchema>, length: number): Entries {
  const tokens = Array.from({ length }, (_, id) => ({ content: `[PAD${id}]`, type: TOKEN_TYPE.unused }));
  for (const [content, id] of Object.entries(model.vocab)) tokens[id] = { content, type: TOKEN_TYPE.normal };
  for (const { id, content, special } of added_tokens) {
    tokens[id] = { content, type: special ? TOKEN_TYPE.control : TOKEN_TYPE.added };
  }
  const contents = tokens.map((token) => token.content);
  const types = tokens.map((token) => token.type);
  const merges = model.merges.map((merge) => [merge].flat().join(" "));
  return {
    "tokenizer.ggml.model": text("gpt2"),
    "tokenizer.ggml.pre": text(PRE_TOKENIZERS[pre_tokenizer.pretokenizers[0].type]),
    "tokenizer.ggml.tokens": list(Type.STRING, contents),
    "tokenizer.ggml.token_type": list(Type.INT32, types),
    "tokenizer.ggml.merges": list(Type.STRING, merges),
  };
}

function architecture(config: z.output<typeof configSchema>, headSize: number): Entries {
  const kind = config.model_type;
  return {
    "general.architecture": text(kind),
    "general.quantization_version": uint32(2),
    [`${kind}.block_count`]: uint32(config.num_hidden_layers),
    [`${kind}.context_length`]: uint32(config.max_position_embeddings),
    [`${kind}.embedding_length`]: uint32(config.hidden_size),
    [`${kind}.feed_forward_length`]: uint32(config.intermediate_size),
    [`${kind}.vocab_size`]: uint32(config.vocab_size),
    [`${kind}.attention.head_count`]: uint32(config.num_attention_heads),
    [`${kind}.attention.head_count_kv`]: uint32(config.num_key_value_heads ?? config.num_attention_heads),
    [`${kind}.attention.key_length`]: uint32(headSize),
    [`${kind}.attention.value_length`]: uint32(headSize),
    [`${kind}.attention.layer_norm_rms_epsilon`]: float32(config.rms_norm_eps),
    [`${kind}.rope.dimension_count`]: uint32(headSize),
    [`${kind}.rope.freq_base`]: float32(config.rope_theta),
    "tokenizer.ggml.bos_token_id": uint32(config.bos_token_id),
    "tokenizer.ggml.eos_token_id": uint32(config.eos_token_id),
  };
}

export function unconvertible(why: string): MootError {
  const problem = "This model has no GGUF file, and Moot converts only chat models built like SmolLM2 or SmolLM3";
  return backendError(`${problem}: ${why}. Name a GGUF build of it.`);
}

/** The GGUF header's entries, from the settings files of a Hugging Face model. */
export function loadMetadata(folder: string, name: string): Metadata {
  const load = <T>(file: string, schema: z.ZodType<T>): T => {
    const parsed = schema.safeParse(JSON.parse(fs.readFileSync(path.join(folder, file), "utf8")));
    if (parsed.success) return parsed.data;
    throw unconvertible(`${name} differs in "${parsed.error.issues[0]?.path.join(".")}" of ${file}`);
  };
  const config = load("config.json", configSchema);
  const chat = load("tokenizer_config.json", chatSchema);
  const templateFile = path.join(folder, TEMPLATE_FILE);
  const template = fs.existsSync(templateFile) ? fs.readFileSync(templateFile, "utf8") : chat.chat_template;
  if (!template) throw unconvertible(`${name} has no chat template`);
  const headSize = config.head_dim ?? config.hidden_size / config.num_attention_heads;
  const quant = config.hidden_size >= NARROWEST_FOR_Q4 ? "Q4_0" : "Q8_0";
  const entries = {
    ...architecture(config, headSize),
    ...vocabulary(load("tokenizer.json", tokenizerSchema), config.vocab_size),
    "general.name": text(name),
    "general.file_type": uint32(FILE_TYPES[quant]),
    "tokenizer.ggml.add_bos_token": { type: Type.BOOL, value: chat.add_bos_token },
    "tokenizer.chat_template": text(template),
  };
  return { entries, headSize, quant };
}
