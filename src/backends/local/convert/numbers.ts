/** A block of weights is stored as one half-precision scale, and a byte (Q8_0) or half a byte (Q4_0) for each. */
export const BLOCK = 32;
export const BLOCK_BYTES = { Q8_0: 34, Q4_0: 18 };
export type Quant = keyof typeof BLOCK_BYTES;

export const WIDTHS = { F32: 4, F16: 2, BF16: 2 };
export type Dtype = keyof typeof WIDTHS;

const HALF_SIGN = 0x8000;

function fromHalf(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  return (bits & HALF_SIGN ? -1 : 1) * (exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24);
}

let halfValues: Float32Array | undefined;

/** The value of every half-precision bit pattern. */
function halves(): Float32Array {
  halfValues ??= Float32Array.from({ length: 2 ** 16 }, (_, bits) => fromHalf(bits));
  return halfValues;
}

export function toFloats(bytes: ArrayBuffer, dtype: Dtype): Float32Array {
  if (dtype === "F32") return new Float32Array(bytes);
  const source = new Uint16Array(bytes);
  const target = new Uint32Array(source.length);
  const table = new Uint32Array(halves().buffer);
  if (dtype === "BF16") for (let i = 0; i < source.length; i++) target[i] = (source[i] as number) << 16;
  else for (let i = 0; i < source.length; i++) target[i] = table[source[i] as number] as number;
  return new Float32Array(target.buffer);
}

/** The bits of the least half-precision number that is not below a positive `value`. */
function halfAbove(value: number): number {
  const scaled = value * 2 ** 24;
  const shift = Math.max(0, 21 - Math.clz32(Math.min(scaled, 2 ** 31)));
  return (shift << 10) + Math.ceil(scaled / (1 << shift));
}

function toQ8(floats: Float32Array): Uint8Array {
  const bytes = new Uint8Array((floats.length / BLOCK) * BLOCK_BYTES.Q8_0);
  const scales = halves();
  for (let from = 0, to = 0; from < floats.length; from += BLOCK, to += BLOCK_BYTES.Q8_0) {
    let largest = 0;
    for (let i = from; i < from + BLOCK; i++) largest = Math.max(largest, Math.abs(floats[i] as number));
    const scale = halfAbove(largest / 127);
    const inverse = scale ? 1 / (scales[scale] as number) : 0;
    bytes[to] = scale;
    bytes[to + 1] = scale >> 8;
    // Adding 256 keeps the sum positive, so that dropping its fraction rounds; the byte keeps the low eight bits.
    for (let i = 0; i < BLOCK; i++) bytes[to + 2 + i] = ((floats[from + i] as number) * inverse + 256.5) | 0;
  }
  return bytes;
}

/** The weight of a block that is furthest from zero, with its sign. */
function extremeOf(floats: Float32Array, from: number): number {
  let extreme = 0;
  for (let i = from; i < from + BLOCK; i++) {
    if (Math.abs(floats[i] as number) > Math.abs(extreme)) extreme = floats[i] as number;
  }
  return extreme;
}

/** Levels run from -8 to 7, and the extreme weight gets -8. A byte holds weight i in its low half, and i + 16 in its high. */
function toQ4(floats: Float32Array): Uint8Array {
  const bytes = new Uint8Array((floats.length / BLOCK) * BLOCK_BYTES.Q4_0);
  for (let from = 0, to = 0; from < floats.length; from += BLOCK, to += BLOCK_BYTES.Q4_0) {
    const extreme = extremeOf(floats, from);
    const inverse = extreme ? -8 / extreme : 0;
    const scale = halfAbove(Math.abs(extreme) / 8) | (extreme > 0 ? HALF_SIGN : 0);
    bytes[to] = scale;
    bytes[to + 1] = scale >> 8;
    for (let i = 0; i < BLOCK / 2; i++) {
      const low = Math.min(15, ((floats[from + i] as number) * inverse + 8.5) | 0);
      const high = Math.min(15, ((floats[from + i + BLOCK / 2] as number) * inverse + 8.5) | 0);
      bytes[to + 2 + i] = low | (high << 4);
    }
  }
  return bytes;
}

export const quantise = (floats: Float32Array, quant: Quant): Uint8Array =>
  quant === "Q4_0" ? toQ4(floats) : toQ8(floats);

/** Within each head, Hugging Face rotates row i with row i + half; llama.cpp wants those two side by side. */
export function pairRows(floats: Float32Array, columns: number, headSize: number): Float32Array {
  const paired = new Float32Array(floats.length);
  for (let row = 0; row < floats.length / columns; row++) {
    const inHead = row % headSize;
    const source = row - inHead + (inHead >> 1) + (inHead % 2) * (headSize / 2);
    paired.set(floats.subarray(source * columns, (source + 1) * columns), row * columns);
  }
  return paired;
}
