import fs from "node:fs";
import path from "node:path";
import type { Env } from "../../process/find.ts";
import { either, quoted } from "../../text/words.ts";
import { backendError } from "../contract.ts";

export type Gpu = "metal" | "cuda" | "vulkan" | "off";

const GPUS: Gpu[] = ["cuda", "vulkan", "off"];
const LIBRARIES = ["/usr/lib/x86_64-linux-gnu", "/usr/lib64", "/usr/lib", "/usr/local/cuda/lib64"];

export const deviceName = (gpu: Gpu): string => (gpu === "off" ? "the CPU" : gpu);

const hasFile = (folders: string[], name: RegExp): boolean =>
  folders.some((folder) => fs.existsSync(folder) && fs.readdirSync(folder).some((entry) => name.test(entry)));

/** The CUDA build needs the toolkit's libraries as well as a driver; with a driver alone, Vulkan is used. */
function detectGpu(env: Env): Gpu {
  if (process.arch !== "x64") return "off";
  if (process.platform === "win32") {
    const system = [path.join(env.SystemRoot ?? "C:\\Windows", "System32")];
    if (env.CUDA_PATH && hasFile(system, /^nvcuda\.dll$/i)) return "cuda";
    return hasFile(system, /^vulkan-1\.dll$/i) ? "vulkan" : "off";
  }
  const nvidia = hasFile(["/dev"], /^(nvidiactl|dxg)$/);
  if (nvidia && hasFile(LIBRARIES, /^libcublas\.so/)) return "cuda";
  return (nvidia || hasFile(["/dev/dri"], /^renderD/)) && hasFile(LIBRARIES, /^libvulkan\.so/) ? "vulkan" : "off";
}

export function gpuOf(env: Env): Gpu {
  // Apple silicon has the Metal build only.
  if (process.platform === "darwin") return process.arch === "arm64" ? "metal" : "off";
  if (!env.MOOT_LOCAL_GPU) return detectGpu(env);
  const gpu = GPUS.find((name) => name === env.MOOT_LOCAL_GPU?.toLowerCase());
  if (gpu) return gpu;
  throw backendError(`MOOT_LOCAL_GPU is ${quoted(env.MOOT_LOCAL_GPU)}. Set it to ${either(GPUS)}, or unset it.`);
}
