import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import type { State } from "../../engine/state.ts";
import type { Dismissal } from "../../spec/dismissals.ts";
import { createAtomic, writeAtomic } from "../../store/files.ts";
import type { Project } from "../../store/project.ts";
import { digest } from "../../text/digest.ts";
import type { Finding, MemoryPlace, ReviewStudy } from "./definition.ts";
import { reviewOf } from "./summarize.ts";

// What the last review of a branch found. It lies in the user's home folder, where no change can have put it.

export interface Memory {
  version: 1;
  run: string;
  createdAt: string;
  /** The commit that the change started from, and the one that was checked out. */
  from: string;
  head: string;
  /** The digest of all that decided what the reviewers said, besides the code. */
  terms: string;
  /** The digests of the files that were read and checked in full. */
  settled: string[];
  /** The paths of the change's files, and of those that were left out. */
  paths: string[];
  leftOut: string[];
  findings: Finding[];
  /** The latest that were fixed, in case their code comes back. */
  fixed: Finding[];
  /** Those that counted in that review. */
  dismissals: Dismissal[];
}

const FIXED_KEPT = 200;

const inMemory = ({ home }: Project, name: string): string => path.join(home, ".moot", "reviews", name);

/** `what` tells one line of reviews from another. */
export const memoryName = ({ dir }: Project, what: unknown[]): string => digest(JSON.stringify([dir, ...what]));

/**
 * A digest of the user's private key and the review. A run that came with a repository lacks it, so it cannot write to
 * the memory. Gives nothing where the home folder cannot be written.
 */
export function sealFor(project: Project, name: string, target: string): string | undefined {
  const file = inMemory(project, "key");
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    if (!fs.existsSync(file)) createAtomic(file, randomUUID());
    return digest([fs.readFileSync(file, "utf8"), project.dir, name, target].join("\n"));
  } catch {
    return undefined;
  }
}

/** A memory that cannot be read is ignored: the whole change is reviewed again. */
export function loadMemory(project: Project, name: string): Memory | undefined {
  try {
    const stored = JSON.parse(fs.readFileSync(inMemory(project, `${name}.json`), "utf8"));
    const memory: Memory = { paths: [], fixed: [], dismissals: [], ...stored };
    const isWhole = [
      memory.settled,
      memory.paths,
      memory.leftOut,
      memory.findings,
      memory.fixed,
      memory.dismissals,
    ].every(Array.isArray);
    return memory.version === 1 && isWhole ? memory : undefined;
  } catch {
    return undefined;
  }
}

/** What the local model said when it was only the fallback must not stand in for a review that names no backend. */
const isByFallback = ({ hasNamedBackend }: MemoryPlace, { respondents }: State): boolean =>
  !hasNamedBackend && [...respondents.values()].some(({ backend }) => backend === "local");

function memoryOf(study: ReviewStudy, state: State, terms: string): Memory {
  const { files, change, from, earlier, dismissals } = study.definition;
  const { id: run, createdAt } = study.manifest;
  const { review, settled } = reviewOf(study, state);
  const leftOut = change.leftOut.map((file) => file.path);
  return {
    version: 1,
    run,
    createdAt,
    from,
    head: change.headCommit,
    terms,
    settled: files.filter((file) => settled.has(file.path)).map((file) => file.digest),
    paths: files.map((file) => file.path),
    leftOut,
    findings: [...review.findings, ...review.outside.filter(({ file }) => leftOut.includes(file))],
    fixed: [...review.fixed, ...(earlier?.closed ?? [])].slice(0, FIXED_KEPT),
    dismissals,
  };
}

export function remember(study: ReviewStudy, state: State, project: Project): void {
  const { memory, target } = study.definition;
  if (!memory?.seal || memory.seal !== sealFor(project, memory.name, target) || isByFallback(memory, state)) return;
  if ((loadMemory(project, memory.name)?.createdAt ?? "") > study.manifest.createdAt) return;
  const text = JSON.stringify(memoryOf(study, state, memory.terms));
  try {
    writeAtomic(inMemory(project, `${memory.name}.json`), text);
  } catch {
    // The result stands without it, and the next review reads these files again.
  }
}
