import fs from "node:fs";
import { GGMLQuantizationType, GGUFValueType, serializeGgufMetadata } from "@huggingface/gguf";
import type { Metadata } from "./metadata.ts";
import { BLOCK, BLOCK_BYTES, pairRows, type Quant, quantise, toFloats, WIDTHS } from "./numbers.ts";
import { loadTensors, readBytes, type Tensor } from "./tensors.ts";

/** Gets the size of each piece that is read. */
export type OnBytes = (count: number) => void;

const ALIGNMENT = 32;
/** About how many weights are in memory at once. */
const CHUNK = 2 ** 19;

const padding = (length: number): Uint8Array => new Uint8Array((ALIGNMENT - (length % ALIGNMENT)) % ALIGNMENT);
/** The embeddings keep eight bits, since the probabilities of tokens come straight from them. */
const quantOf = ({ name }: Tensor, { quant }: Metadata): Quant => (name.startsWith("blk.") ? quant : "Q8_0");
const storedSize = ({ columns, rows }: Tensor, quant: Quant): number =>
  rows ? ((rows * columns) / BLOCK) * BLOCK_BYTES[quant] : columns * 4;
const uint32 = (value: number): Uint8Array => new Uint8Array(Uint32Array.of(value).buffer);
const uint64 = (value: number): Uint8Array => new Uint8Array(BigUint64Array.of(BigInt(value)).buffer);

function header(metadata: Metadata, tensors: Tensor[]): Uint8Array {
  const entries = {
    version: { type: GGUFValueType.UINT32, value: 3 },
    tensor_count: { type: GGUFValueType.UINT64, value: BigInt(tensors.length) },
    ...metadata.entries,
  };
  const parts = [serializeGgufMetadata(entries as Parameters<typeof serializeGgufMetadata>[0], { alignment: 1 })];
  let offset = 0;
  for (const tensor of tensors) {
    const { name, columns, rows } = tensor;
    const shape = rows ? [columns, rows] : [columns];
    const quant = quantOf(tensor, metadata);
    const type = GGMLQuantizationType[rows ? quant : "F32"];
    parts.push(uint64(name.length), Buffer.from(name));
    parts.push(uint32(shape.length), ...shape.map(uint64));
    parts.push(uint32(type), uint64(offset));
    offset += storedSize(tensor, quant) + padding(storedSize(tensor, quant)).length;
  }
  const bytes = Buffer.concat(parts);
  return Buffer.concat([bytes, padding(bytes.length)]);
}

async function* data(tensor: Tensor, metadata: Metadata, onBytes: OnBytes): AsyncGenerator<Uint8Array> {
  const { columns, rows = 1 } = tensor;
  const { headSize } = metadata;
  const quant = quantOf(tensor, metadata);
  const rowBytes = columns * WIDTHS[tensor.dtype];
  const step = headSize * Math.ceil(CHUNK / headSize / columns);
  for (let row = 0; row < rows; row += step) {
    const bytes = await readBytes(tensor.file, tensor.start + row * rowBytes, Math.min(step, rows - row) * rowBytes);
    const floats = toFloats(bytes, tensor.dtype);
    if (!tensor.rows) yield new Uint8Array(floats.buffer);
    else yield quantise(/attn_[qk]\./.test(tensor.name) ? pairRows(floats, columns, headSize) : floats, quant);
    onBytes(bytes.byteLength);
  }
  yield padding(storedSize(tensor, quant));
}

/** Writes Llama safetensors as one GGUF file, with its matrices quantised. */
export async function convert(files: string[], metadata: Metadata, target: string, onBytes: OnBytes): Promise<void> {
  const tensors = (await Promise.all(files.map(loadTensors))).flat();
  async function* pieces() {
    yield header(metadata, tensors);
    for (const tensor of tensors) yield* data(tensor, metadata, onBytes);
  }
  await fs.promises.writeFile(target, pieces(), { flush: true });
}
