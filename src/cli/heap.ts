let limit = Number.POSITIVE_INFINITY;

/** V8 lets its heap grow to four times what is in use. Short commands never call this, since V8 then refuses saved bytecode. */
export function limitHeapGrowth(percent: number): void {
  limit = Math.min(limit, percent);
  process.getBuiltinModule("node:v8").setFlagsFromString(`--heap-growing-percent=${limit}`);
}

/** V8 doubles the room for new objects, up to 48 MB, which makes a run that waits for models no faster. */
export function limitNewSpace(): void {
  process.getBuiltinModule("node:v8").setFlagsFromString("--semi-space-growth-factor=1");
}
