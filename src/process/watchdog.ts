import { spawn } from "node:child_process";
import type { Writable } from "node:stream";

/**
 * Starts a shell script that reads from the returned pipe. The pipe closes however this process ends, kill -9
 * included, and the script then cleans up. Windows has no such shell, and ends children with their parent.
 */
export function startWatchdog(script: string, ...args: string[]): Writable | undefined {
  if (process.platform === "win32") return undefined;
  const shell = spawn("/bin/sh", ["-c", script, "moot-watchdog", ...args], {
    cwd: "/",
    env: {},
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  shell.on("error", () => {}).unref();
  return shell.stdin?.on("error", () => {});
}
