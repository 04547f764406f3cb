import fs from "node:fs";
import path from "node:path";
import { GGUFValueType as Type } from "@huggingface/gguf";
import { z } from "zod";
import type { MootError } from "../../../error.ts";
import { backendError } from "../../contract.ts";

const size = z.int().positive();

/** Only what the conversion is known to get right: plain Llama, with SmolLM's kind of tokenizer. */
const configSchema = z.object({
  model_type: z.literal("llama"),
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

const tokenizerSchema = z.object({
  normalizer: z.null(),
  pre_tokenizer: z.object({
    pretokenizers: z.tuple([
      z.object({ type: z.literal("Digits"), individual_digits: z.literal(true) }),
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

const chatSchema = z.object({ chat_template: z.string(), add_bos_token: z.boolean().default(false) });

type GgufEntry = { type: Type; value: unknown; subType?: Type };
type Entries = Record<string, GgufEntry>;

export interface Metadata {
  entries: Entries;
  /** The rows of one attention head. */
  headSize: number;
}

const TOKEN_TYPE = { normal: 1, control: 3, added: 4, unused: 5 };
const MOSTLY_Q8_0 = 7;

const text = (value: string): GgufEntry => ({ type: Type.STRING, value });
const uint32 = (value: number): GgufEntry => ({ type: Type.UINT32, value });
const float32 = (value: number): GgufEntry => ({ type: Type.FLOAT32, value });
const list = (subType: Type, value: unknown[]): GgufEntry => ({ type: Type.ARRAY, subType, value });

function vocabulary({ model, added_tokens }: z.output<typeof tokenizerSchema>, length: number): Entries {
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
    "tokenizer.ggml.pre": text("smollm"),
    "tokenizer.ggml.tokens": list(Type.STRING, contents),
    "tokenizer.ggml.token_type": list(Type.INT32, types),
    "tokenizer.ggml.merges": list(Type.STRING, merges),
  };
}

function architecture(config: z.output<typeof configSchema>, headSize: number): Entries {
  return {
    "general.architecture": text("llama"),
    "general.file_type": uint32(MOSTLY_Q8_0),
    "general.quantization_version": uint32(2),
    "llama.block_count": uint32(config.num_hidden_layers),
    "llama.context_length": uint32(config.max_position_embeddings),
    "llama.embedding_length": uint32(config.hidden_size),
    "llama.feed_forward_length": uint32(config.intermediate_size),
    "llama.vocab_size": uint32(config.vocab_size),
    "llama.attention.head_count": uint32(config.num_attention_heads),
    "llama.attention.head_count_kv": uint32(config.num_key_value_heads ?? config.num_attention_heads),
    "llama.attention.key_length": uint32(headSize),
    "llama.attention.value_length": uint32(headSize),
    "llama.attention.layer_norm_rms_epsilon": float32(config.rms_norm_eps),
    "llama.rope.dimension_count": uint32(headSize),
    "llama.rope.freq_base": float32(config.rope_theta),
    "tokenizer.ggml.bos_token_id": uint32(config.bos_token_id),
    "tokenizer.ggml.eos_token_id": uint32(config.eos_token_id),
  };
}

export function unconvertible(why: string): MootError {
  const problem = "This model has no GGUF file, and Moot converts only Llama chat models built like SmolLM2";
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
  const headSize = config.head_dim ?? config.hidden_size / config.num_attention_heads;
  const entries = {
    ...architecture(config, headSize),
    ...vocabulary(load("tokenizer.json", tokenizerSchema), config.vocab_size),
    "general.name": text(name),
    "tokenizer.ggml.add_bos_token": { type: Type.BOOL, value: chat.add_bos_token },
    "tokenizer.chat_template": text(chat.chat_template),
  };
  return { entries, headSize };
}
