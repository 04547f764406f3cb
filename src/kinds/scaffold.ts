import fs from "node:fs";
import path from "node:path";
import type { Context } from "../runner/context.ts";
import type { DriveFlags } from "../runner/flags.ts";
import { loadBundled } from "../store/project.ts";

/** The files of a new study. */
export interface Scaffold {
  /** By path in the project. */
  files: Record<string, string>;
  /** The input of `moot run`. */
  run: Record<string, unknown>;
  notes: string[];
}

/** `A` is the answers to the kind's questions in scaffolds/KIND/intake.yml, and the study's name. */
export interface Scaffolder<A = { name: string }> {
  build(answers: A, context: Context): Scaffold;
  /** Builds it with a model's help, where the answers ask for a draft. */
  draft?(answers: A, flags: DriveFlags, context: Context): Promise<Scaffold>;
  /** Given where a study is not a folder of its name. */
  isTaken?(name: string, context: Context): boolean;
}

export const scaffoldText = (file: string): string => loadBundled("scaffolds", file).text;

/** One word, or a line that ends like a document's name, is meant as a file. */
const FILE_NAME = /^([!-~]+|.*\.(md|txt|html?|pdf|docx?|rtf))$/i;

export const namesFile = (typed: string, { dir }: Context): boolean =>
  FILE_NAME.test(typed) || fs.existsSync(path.resolve(dir, typed));
