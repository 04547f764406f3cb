import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import type { State } from "../../engine/state.ts";
import { createAtomic, writeAtomic } from "../../store/files.ts";
import type { Project } from "../../store/project.ts";
import { digest } from "../../text/digest.ts";
import type { Finding, ReviewDefinition, ReviewStudy } from "./definition.ts";
import { reviewOf } from "./summarize.ts";

// What the last review of a branch found. It lies in the user's home folder, where no change can have put it.

export interface Memory {
  version: 1;
  run: string;
  createdAt: string;
  /** The digest of all that decided what the reviewers said, besides the code. */
  terms: string;
  /** The digests of the files that were read and checked in full. */
  settled: string[];
  findings: Finding[];
}

const inMemory = ({ home }: Project, name: string): string => path.join(home, ".moot", "reviews", name);

/** Only a run that this user began has it, so one that came with a repository cannot write to the memory. */
function sealFor(project: Project, name: string): string {
  const file = inMemory(project, "key");
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  if (!fs.existsSync(file)) createAtomic(file, randomUUID());
  return digest(fs.readFileSync(file, "utf8") + name);
}

/** A memory that cannot be read is as none: the whole change is reviewed again. */
function loadMemory(project: Project, name: string): Memory | undefined {
  try {
    const memory: Memory = JSON.parse(fs.readFileSync(inMemory(project, `${name}.json`), "utf8"));
    return memory.version === 1 ? memory : undefined;
  } catch {
    return undefined;
  }
}

/** `what` tells one line of reviews from another. Nothing where the home folder cannot be written. */
export function openMemory(
  project: Project,
  what: unknown[],
): { name: string; seal: string; held?: Memory } | undefined {
  const name = digest(JSON.stringify([project.dir, ...what]));
  try {
    return { name, seal: sealFor(project, name), held: loadMemory(project, name) };
  } catch {
    return undefined;
  }
}

/** What the local model said when it was only the fallback must not stand in for a review that names no backend. */
function isWorthKeeping(project: Project, memory: NonNullable<ReviewDefinition["memory"]>, state: State): boolean {
  const isByFallback =
    !memory.hasNamedBackend && [...state.respondents.values()].some(({ backend }) => backend === "local");
  return !isByFallback && fs.existsSync(inMemory(project, "key")) && memory.seal === sealFor(project, memory.name);
}

export function remember(study: ReviewStudy, state: State, project: Project): void {
  const { memory, files } = study.definition;
  const { id: run, createdAt } = study.manifest;
  if (!memory || !isWorthKeeping(project, memory, state)) return;
  if ((loadMemory(project, memory.name)?.createdAt ?? "") > createdAt) return;
  const { review, settled } = reviewOf(study, state);
  const digests = files.filter((file) => settled.has(file.path)).map((file) => file.digest);
  const kept: Memory = { version: 1, run, createdAt, terms: memory.terms, settled: digests, findings: review.findings };
  writeAtomic(inMemory(project, `${memory.name}.json`), JSON.stringify(kept));
}
