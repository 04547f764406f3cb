import { loadBlobs } from "../../git/blobs.ts";
import { foldersAbove } from "../../git/list.ts";
import { decodeText } from "../../git/text.ts";
import type { GitCall } from "../../process/git.ts";
import type { Mask } from "../../spec/mask.ts";
import { looksLikeCredentials } from "../../spec/secrets.ts";
import { invalidInput } from "../../spec/source.ts";
import { some } from "../../text/words.ts";

const USUAL_NAMES = ["AGENTS.md", "CLAUDE.md"];
export const MAX_CHARACTERS = 200_000;

export interface Guideline {
  path: string;
  /** It applies to the files under this. */
  folder: string;
  text: string;
}

function usualPlaces(paths: string[]): Omit<Guideline, "text">[] {
  const folders = [...new Set(paths.filter((path) => !path.includes("\n")).flatMap(foldersAbove))];
  return folders.flatMap((folder) => USUAL_NAMES.map((name) => ({ path: folder + name, folder })));
}

/** The rules as the base has them: those that the config names, or else the usual files in and above the changed folders. */
export async function loadGuidelines(
  call: GitCall,
  base: string,
  paths: string[],
  named: string[] | undefined,
  mask: Mask,
): Promise<Guideline[]> {
  const places = named?.map((path) => ({ path: path.replace(/^\.?\//, ""), folder: "" })) ?? usualPlaces(paths);
  const names = places.map(({ path }) => `${base}:${path}`);
  const blobs = await loadBlobs(call, names, { followsLinks: true });
  const isUnusable = (path: string): boolean => !blobs.has(`${base}:${path}`) || looksLikeCredentials(path);
  const unusable = places.map(({ path }) => path).filter(isUnusable);
  if (named && unusable.length)
    throw invalidInput(
      `review.guidelines names ${some(unusable)}, which the base lacks or which may hold credentials. Paths go from the top of the repository.`,
    );
  const present = places.filter(({ path }) => !isUnusable(path));
  const texts = await mask(present.map(({ path }) => decodeText(blobs.get(`${base}:${path}`) as Buffer).text.trim()));
  const found = present.map((place, i) => ({ ...place, text: texts[i] as string }));
  // One of the usual two is often a link to the other, or only says to read it.
  const isRepeat = ({ text, folder }: Guideline, i: number): boolean =>
    /^(@AGENTS\.md)?$/.test(text) ||
    found.slice(0, i).some((other) => other.text === text && folder.startsWith(other.folder));
  const kept = found.filter((guideline, i) => !isRepeat(guideline, i));
  const large = kept.find(({ text }) => text.length > MAX_CHARACTERS);
  if (large)
    throw invalidInput(
      `${large.path} has over ${MAX_CHARACTERS} characters. Name shorter rules under review.guidelines in .moot/config.yml.`,
    );
  return kept;
}
