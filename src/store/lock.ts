import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { MootError, systemCode } from "../error.ts";

type Release = () => void;

/** When a process started, on Linux. That sets it apart from a later one with the same id. A zombie counts as dead. */
function startTimeOf(pid: number): string {
  try {
    const stat = fs.readFileSync(`/proc/${pid}/stat`, "latin1");
    const fields = stat.replace(/^.*\) /s, "").split(" ");
    return fields[0] === "Z" ? "dead" : (fields[19] ?? "");
  } catch {
    return "";
  }
}

function isAlive(claim: string): boolean {
  const [, pid, startTime] = claim.split(".");
  try {
    process.kill(Number(pid), 0);
  } catch (error) {
    if (systemCode(error) !== "EPERM") return false;
  }
  return startTimeOf(Number(pid)) === startTime;
}

const claimsIn = (folder: string): string[] => fs.readdirSync(folder).filter((name) => /^lock\.\d+\./.test(name));

/** The id of the live process that writes to this folder, if one does. */
export function lockHolder(folder: string): number | undefined {
  const claim = claimsIn(folder).find(isAlive);
  return claim ? Number(claim.split(".")[1]) : undefined;
}

/**
 * Each contender files a claim of its own, then looks for others. Two that meet both step back,
 * and a dead process's claim is only ever removed, so there is no takeover to race for.
 */
export function tryLock(folder: string): Release | undefined {
  const own = `lock.${process.pid}.${startTimeOf(process.pid)}.${Math.random().toString(36).slice(2)}`;
  const remove = (claim: string): void => fs.rmSync(path.join(folder, claim), { force: true });
  fs.writeFileSync(path.join(folder, own), "");
  const others = claimsIn(folder).filter((claim) => claim !== own);
  if (others.some(isAlive)) {
    remove(own);
    return undefined;
  }
  others.forEach(remove);
  return () => remove(own);
}

/** Waits long enough for a short command to finish, but not for another driver. */
export async function lock(folder: string, waitMs = 3000): Promise<Release> {
  for (const deadline = Date.now() + waitMs; Date.now() < deadline; await sleep(10 + Math.random() * 40)) {
    const release = tryLock(folder);
    if (release) return release;
  }
  const problem = `${path.basename(folder)} is in use by process ${lockHolder(folder) ?? "unknown"}`;
  throw new MootError("locked", `${problem}. Wait for it to end, or stop it.`);
}
