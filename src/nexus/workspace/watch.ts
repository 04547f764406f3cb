import fs from "node:fs";
import path from "node:path";
import { MootError } from "../../error.ts";
import type { Env } from "../../process/find.ts";
import type { Plan } from "../../spec/nexus-plan.ts";
import { looksLikeCredentials } from "../../spec/secrets.ts";
import { writeAtomic } from "../../store/files.ts";
import type { FileChange } from "../events.ts";
import { openTasks } from "../state.ts";
import type { OpenNexus } from "../store.ts";
import { fingerprint, stampOf } from "./fingerprint.ts";
import { listFiles, lstat } from "./listing.ts";

/** By path: a fingerprint, and the times and size that it holds for. */
type Seen = Map<string, [fingerprint: string, stamp: string]>;

const SEEN = "seen.json";
/** A file this fresh can change again within one tick of a coarse clock, so its stamp proves nothing. */
const SETTLED_MS = 2000;

/** The paths that are watched even if git ignores them. */
export const claimedPaths = ({ tasks }: Plan): string[] =>
  tasks.flatMap(({ scope, artifacts }) => [...scope, ...artifacts]);

function loadSeen({ folder, state }: OpenNexus): Seen {
  const file = path.join(folder, SEEN);
  try {
    return new Map(JSON.parse(fs.readFileSync(file, "utf8")));
  } catch (cause) {
    if (openTasks(state).length === 0) return new Map();
    const advice = "so changes to the project cannot be told. Cancel the open tasks, then retry them.";
    throw new MootError("damaged", `${file} is missing or damaged, ${advice}`, { cause });
  }
}

function scan(dir: string, names: Iterable<string>, earlier: Seen): Seen {
  const settled = Date.now() - SETTLED_MS;
  const seen: Seen = new Map();
  for (const name of names) {
    const file = path.join(dir, name);
    const stat = lstat(file);
    const stamp = stat && stat.ctimeMs < settled ? stampOf(stat) : "";
    const [known, knownStamp] = earlier.get(name) ?? [];
    const current = stamp && stamp === knownStamp ? known : fingerprint(file, stat);
    if (current) seen.set(name, [current, stamp]);
  }
  return seen;
}

function differences(earlier: Seen, now: Seen): FileChange[] {
  return [...new Set([...earlier.keys(), ...now.keys()])]
    .map((name) => ({ path: name, before: earlier.get(name)?.[0] ?? null, after: now.get(name)?.[0] ?? null }))
    .filter(({ before, after }) => before !== after);
}

/** Journals what changed in the project since it was last looked at, if a task was open meanwhile. */
export async function observe(nexus: OpenNexus, env: Env, checking?: boolean): Promise<FileChange[]> {
  const watching = openTasks(nexus.state).length > 0;
  const earlier = loadSeen(nexus);
  const { files, ignored } = await listFiles(nexus.dir, [...claimedPaths(nexus.plan), ".git/hooks"], env);
  const names = [...files, ...ignored.filter(looksLikeCredentials), ...(watching ? earlier.keys() : [])];
  const now = scan(nexus.dir, new Set(names), earlier);
  const changes = watching ? differences(earlier, now) : [];
  if (changes.length > 0) nexus.append({ type: "observed", changes, checking });
  writeAtomic(path.join(nexus.folder, SEEN), JSON.stringify([...now]));
  return changes;
}

/** The project's files, as last seen. */
export const seenFiles = (nexus: OpenNexus): string[] => [...loadSeen(nexus).keys()];
