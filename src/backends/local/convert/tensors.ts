import fs from "node:fs";
import { z } from "zod";
import { quoted } from "../../../text/words.ts";
import { unconvertible } from "./metadata.ts";
import { BLOCK, type Dtype } from "./numbers.ts";

export interface Tensor {
  /** As llama.cpp calls it. */
  name: string;
  file: string;
  start: number;
  dtype: Dtype;
  columns: number;
  /** Absent for a vector. */
  rows?: number;
}

const NAMES: Record<string, string> = {
  "model.embed_tokens": "token_embd",
  "model.norm": "output_norm",
  lm_head: "output",
  input_layernorm: "attn_norm",
  post_attention_layernorm: "ffn_norm",
  "self_attn.q_proj": "attn_q",
  "self_attn.k_proj": "attn_k",
  "self_attn.v_proj": "attn_v",
  "self_attn.o_proj": "attn_output",
  "mlp.gate_proj": "ffn_gate",
  "mlp.up_proj": "ffn_up",
  "mlp.down_proj": "ffn_down",
};
/** Not weights: notes, and a table that llama.cpp works out itself. */
const IGNORED = /^__metadata__$|\.inv_freq$/;

const size = z.int().positive();
const entrySchema = z.object({
  dtype: z.enum(["F32", "F16", "BF16"]),
  shape: z.union([z.tuple([size]), z.tuple([size, size.multipleOf(BLOCK)])]),
  data_offsets: z.tuple([z.int(), z.int()]),
});

export async function readBytes(file: string, start: number, length: number): Promise<ArrayBuffer> {
  const handle = await fs.promises.open(file);
  const bytes = new Uint8Array(length);
  const { bytesRead } = await handle.read(bytes, 0, length, start).finally(() => handle.close());
  if (bytesRead < length) throw unconvertible("its weights file is cut short");
  return bytes.buffer;
}

/** A safetensors file is the length of a JSON header, the header, and the data to which its offsets point. */
export async function loadTensors(file: string): Promise<Tensor[]> {
  const length = new DataView(await readBytes(file, 0, 8)).getUint32(0, true);
  const header: object = JSON.parse(Buffer.from(await readBytes(file, 8, length)).toString());
  return Object.entries(header).flatMap(([key, value]) => {
    if (IGNORED.test(key)) return [];
    const [, layer, part = ""] = /^(?:model\.layers\.(\d+)\.)?(.*)\.weight$/.exec(key) ?? [];
    const entry = entrySchema.safeParse(value).data;
    if (!entry || !Object.hasOwn(NAMES, part)) throw unconvertible(`its tensor ${quoted(key)} is of another kind`);
    const [first, second] = entry.shape;
    const name = `${layer ? `blk.${layer}.` : ""}${NAMES[part]}.weight`;
    const start = 8 + length + entry.data_offsets[0];
    return [{ name, file, start, dtype: entry.dtype, columns: second ?? first, rows: second && first }];
  });
}
