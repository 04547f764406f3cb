/** V8 lets its heap grow to four times what is in use. Short commands never call this, since V8 then refuses saved bytecode. */
export function limitHeapGrowth(): void {
  process.getBuiltinModule("node:v8").setFlagsFromString("--heap-growing-percent=50");
}
