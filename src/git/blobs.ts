import { MootError } from "../error.ts";
import { type GitCall, git, gitBytes, tryGit } from "../process/git.ts";

const linesOf = (names: readonly string[]): string => names.map((name) => `${name}\n`).join("");

/** The size of each object, without reading it. */
export async function loadSizes(call: GitCall, ids: readonly string[]): Promise<Map<string, number>> {
  const args = ["cat-file", "--buffer", "--batch-check=%(objectname) %(objectsize)"];
  const listing = await git(args, { ...call, stdin: linesOf(ids) });
  const missing = /^(\w+) missing$/m.exec(listing)?.[1];
  if (missing) throw new MootError("system", `The git object ${missing} is missing. Run: git fetch --refetch`);
  return new Map(Array.from(listing.matchAll(/(\w+) (\d+)\n/g), ([, id = "", size]) => [id, Number(size)]));
}

/** Each file that exists, by its object id or `COMMIT:PATH`. No filter or attribute applies. */
export async function loadBlobs(
  call: GitCall,
  names: readonly string[],
  { followsLinks = false } = {},
): Promise<Map<string, Buffer>> {
  if (names.length === 0) return new Map();
  const args = ["cat-file", "--buffer", "--batch", ...(followsLinks ? ["--follow-symlinks"] : [])];
  const output = await gitBytes(args, { ...call, stdin: linesOf(names) });
  const blobs = new Map<string, Buffer>();
  let at = 0;
  for (const name of names) {
    const start = output.indexOf("\n", at) + 1;
    const [, type, size] = /^(?:\w+ )?(\w+) (\d+)\n$/.exec(output.toString("utf8", at, start)) ?? [];
    if (type === "blob") blobs.set(name, output.subarray(start, start + Number(size)));
    at = type ? start + Number(size) + 1 : start;
  }
  return blobs;
}

export const START_BYTES = 8192;

/** The first bytes of a file that may be too large to read. */
export async function loadStart(call: GitCall, id: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  const onStdout = (chunk: Buffer) => chunks.push(chunk);
  await tryGit(["cat-file", "blob", id], { ...call, maxOutputBytes: START_BYTES, onStdout });
  return Buffer.concat(chunks).subarray(0, START_BYTES);
}
