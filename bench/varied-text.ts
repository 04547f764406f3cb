import fs from "node:fs";
import { pick, randomStream } from "../src/analysis/random.ts";
import { listFolder } from "../src/store/files.ts";
import { inRepository } from "./stage.ts";

const random = randomStream("varied text");
let sentences: string[] | undefined;

function sentencesOfDocs(): string[] {
  const pages = listFolder(inRepository("docs")).filter((name) => name.endsWith(".md"));
  const text = pages.map((name) => fs.readFileSync(inRepository(`docs/${name}`), "utf8")).join("\n");
  return text.match(/[A-Z][^.|\n]{30,}\./g) ?? [];
}

/** Sentences drawn from the manual, so that no two texts are alike, and words, names and numbers are as common as in prose. */
export function variedText(length: number): string {
  sentences ??= sentencesOfDocs();
  let text = "";
  while (text.length < length) text += `${pick(sentences, random)} `;
  return text.slice(0, length);
}
