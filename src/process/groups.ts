import { spawn } from "node:child_process";
import path from "node:path";
import type { Writable } from "node:stream";
import { startWatchdog } from "./watchdog.ts";

/** Where there are process groups, each child leads its own, so one signal reaches all that it started. */
export const HAS_GROUPS = process.platform !== "win32";

/** Reads `ps`, and prints the groups that were started from the `live` ones, at any depth. */
const FIND_DESCENDANTS = `BEGIN { for (i = split(live, given); i; i--) ours[-given[i]] }
{ parent[$1] = $2; group[$1] = $3 }
END { do { more = 0
  for (pid in parent) if (group[pid] > 1 && !(group[pid] in ours) && group[parent[pid]] in ours) {
    ours[group[pid]]; more = 1; print -group[pid] }
} while (more) }`;

/** Ends the groups on the last line of its input. The pause is enough for a program to remove a lock file. */
const KILL_GROUPS = `while read -r line; do live=$line; done
[ -n "$live" ] || exit
live="$live $(command -p ps -A -o pid= -o ppid= -o pgid= | command -p awk -v live="$live" "$1")"
kill -s TERM -- $live; command -p sleep 0.3; kill -s KILL -- $live`;

const live = new Set<number>();
let watchdog: Writable | undefined;

function tellWatchdog(): void {
  if (!watchdog?.writable) watchdog = startWatchdog(KILL_GROUPS, FIND_DESCENDANTS);
  watchdog?.write(`${[...live].map((pid) => -pid).join(" ")}\n`);
}

/** Ends a child and all its descendants, with SIGTERM and then SIGKILL. */
export function stopTree(pid: number): void {
  if (HAS_GROUPS) {
    startWatchdog(KILL_GROUPS, FIND_DESCENDANTS)?.end(`${-pid}\n`);
    return;
  }
  const taskkill = path.join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
  spawn(taskkill, ["/pid", String(pid), "/t", "/f"], { stdio: "ignore", windowsHide: true }).on("error", () => {});
}

/** From now on, the group that `pid` leads cannot outlive this process. */
export function adoptGroup(pid: number): void {
  live.add(pid);
  tellWatchdog();
}

/** Kills what a finished child left behind. */
export function releaseGroup(pid: number): void {
  try {
    if (HAS_GROUPS) process.kill(-pid, "SIGKILL");
  } catch {
    // The group is already empty.
  }
  live.delete(pid);
  tellWatchdog();
}
