import type { ChangedFile } from "./list.ts";

/** A name with quotes or control characters is escaped, so that it cannot pass for lines of the patch. */
const quote = (name: string): string => (/["\\\p{Cc}]/u.test(name) ? JSON.stringify(name) : name);

function modeLines({ before, after }: ChangedFile): string[] {
  if (!before) return [`new file mode ${after?.mode}`];
  if (!after) return [`deleted file mode ${before.mode}`];
  return before.mode === after.mode ? [] : [`old mode ${before.mode}`, `new mode ${after.mode}`];
}

function moveLines({ before, after, status }: ChangedFile): string[] {
  if (!before || !after || before.path === after.path) return [];
  const verb = status.startsWith("C") ? "copy" : "rename";
  const similarity = `similarity index ${Number(status.slice(1))}%`;
  return [similarity, `${verb} from ${quote(before.path)}`, `${verb} to ${quote(after.path)}`];
}

function indexLines({ before, after }: ChangedFile): string[] {
  if (before?.id === after?.id) return [];
  const ids = [before, after].map((version) => version?.id.slice(0, 7) ?? "0000000");
  const mode = before?.mode === after?.mode ? ` ${after?.mode}` : "";
  return [`index ${ids.join("..")}${mode}`];
}

/** A file's hunks under the header that `git diff` gives them. */
export function renderPatch(entry: ChangedFile, hunks: string): string {
  const { before, after } = entry;
  const a = quote(`a/${(before ?? after)?.path}`);
  const b = quote(`b/${(after ?? before)?.path}`);
  const names = hunks ? [`--- ${before ? a : "/dev/null"}`, `+++ ${after ? b : "/dev/null"}`] : [];
  const details = [...modeLines(entry), ...moveLines(entry), ...indexLines(entry)];
  return [`diff --git ${a} ${b}`, ...details, ...names, hunks].join("\n");
}

const lineEnding = (text: string): string | undefined => /\r?\n/.exec(text)?.[0];

/** What happened to a file that its lines do not show. */
export function noteOn({ before, after, status }: ChangedFile, oldText: string, newText: string): string {
  if (!before || !after) return after ? "new" : "deleted";
  const notes: string[] = [];
  if (before.path !== after.path) notes.push(`${status.startsWith("C") ? "copied" : "renamed"} from ${before.path}`);
  if (before.mode !== after.mode) notes.push(`mode ${before.mode} became ${after.mode}`);
  const [was, is] = [oldText, newText].map(lineEnding);
  if (was && is && was !== is) notes.push(`line endings became ${is === "\n" ? "LF" : "CRLF"}`);
  return notes.join(", ");
}
