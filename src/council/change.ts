import { looksLikeCredentials } from "../spec/secrets.ts";

/** Something in a change that the council is not shown. */
export interface LeftOut {
  path: string;
  reason: "binary" | "lock file" | "looks like credentials" | "private key removed";
}

/** What `--diff` puts before a council. */
export interface Change {
  text: string;
  /** As typed. */
  base: string;
  baseCommit: string;
  headCommit: string;
  leftOut: LeftOut[];
}

const LOCK_FILE =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|packages\.lock\.json|go\.sum|Package\.resolved|\.terraform\.lock\.hcl|[^/]+\.(lock|lockb|lockfile))$/;

// Added and deleted lines ("-" for a binary), then a path, or an empty field and both paths of a rename.
const NUMSTAT = /([\d-]+)\t[\d-]+\t(?:\0([^\0]+)\0)?([^\0]+)\0/g;

/** The changed files of `git diff --numstat -z`, and those of them that are not for a model to read. */
export function sortChange(numstat: string): { files: string[]; leftOut: LeftOut[] } {
  const rows = [...numstat.matchAll(NUMSTAT)].map(([, added, from, path = ""]) => ({ added, from, path }));
  const leftOut = rows.flatMap(({ added, from, path }): LeftOut[] => {
    const paths = from ? [from, path] : [path];
    if (paths.some(looksLikeCredentials)) return paths.map((path) => ({ path, reason: "looks like credentials" }));
    if (added === "-") return [{ path, reason: "binary" }];
    return LOCK_FILE.test(path) ? [{ path, reason: "lock file" }] : [];
  });
  const unseen = new Set(leftOut.map(({ path }) => path));
  const named = [...new Map(leftOut.map((one) => [one.path, one])).values()];
  return { files: rows.map(({ path }) => path).filter((path) => !unseen.has(path)), leftOut: named };
}

// Only lines of Base64 go, so no code can hide behind the marker.
const KEY_BODY = /(-----BEGIN [A-Z ]*PRIVATE KEY-----)(?:(?:\\n|\r?\n[ +-][ \t]*)[A-Za-z0-9+/=]+(?=\\n|\r?\n))+/g;

/** A line that holds only Base64, perhaps as one piece of a quoted text. A short one could be a word of code. */
const KEY_LINE = /^["'`]?([A-Za-z0-9+/]{16,}=*|[A-Za-z0-9+/]+=+)(\\n)?["'`]?[ +,;\\]*$/;

/** The lines between the markers of each private key in a text, trimmed. */
function keyLines(text: string): Set<string> {
  const found = new Set<string>();
  let inside = false;
  for (const line of text.split("\n").map((one) => one.trim())) {
    if (line.includes("PRIVATE KEY-----")) inside = !line.includes("-----END");
    else if (inside && KEY_LINE.test(line)) found.add(line);
  }
  return found;
}

/**
 * The diff without the private keys that are written inside other files. A hunk or its header can show a key's lines
 * without its markers, so `whole` gives those keys as the files hold them.
 */
export function withoutKeys(diff: string, whole: string): { text: string; leftOut: LeftOut[] } {
  const secret = keyLines(whole);
  const hide = (line: string, lead: string, rest: string): string =>
    secret.has(rest.trim()) ? `${lead}[key removed]` : line;
  const leftOut: LeftOut[] = [];
  const parts = diff.split(/^(?=diff --git )/m).map((part) => {
    const kept = part.replace(KEY_BODY, "$1 [key removed]").replace(/^(@@ [^@\n]* @@ |[ +-])(.*)/gm, hide);
    const path = /^diff --git .* "?b\/(.*?)"?$/m.exec(part)?.[1] ?? "";
    if (kept !== part) leftOut.push({ path, reason: "private key removed" });
    return kept;
  });
  return { text: parts.join(""), leftOut };
}

export const describeLeftOut = (leftOut: readonly LeftOut[]): string[] =>
  leftOut.map(({ path, reason }) => `${path} (${reason})`);
