import { spawn } from "node:child_process";

import path from "node:path";
import type { Writable } from "node:stream";
import { afterDeath } from "./watchdog.ts";

/** Where there are process groups, each child leads its own, so one signal reaches all that it started. */
export const GROUPS = process.platform !== "win32";

// Each line lists the live groups.
const WATCHDOG = `while read -r line; do live=$line; done
[ -n "$live" ] || exit
kill -s TERM -- $live; command -p sleep 0.3; kill -s KILL -- $live`;

const live = new Set<number>();
let watchdog: Writable | undefined;

function tellWatchdog(): void {
  if (!watchdog?.writable) watchdog = afterDeath(WATCHDOG);
  watchdog?.write(`${[...live].map((pid) => -pid).join(" ")}\n`);
}

export function signalGroup(pid: number, signal: NodeJS.Signals): void {
  if (!GROUPS) {
    const taskkill = path.join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
    spawn(taskkill, ["/pid", String(pid), "/t", "/f"], { stdio: "ignore", windowsHide: true }).on("error", () => {});
    return;
  }
  try {
    process.kill(-pid, signal);
  } catch {
    // The group is already empty.
  }
}

/** From now on, the group that `pid` leads cannot outlive this process. */
export function adoptGroup(pid: number): void {
  live.add(pid);
  tellWatchdog();
}

/** Kills what a finished child left behind. */
export function releaseGroup(pid: number): void {
  if (GROUPS) signalGroup(pid, "SIGKILL");
  live.delete(pid);
  tellWatchdog();
}
