import * as z from "zod";
import { quoted } from "../text/words.ts";

const STATE_FOLDERS = [".git", ".moot", ".bmad-plus"];
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** Paths that are one file on macOS or Windows have the same key. */
export const pathKey = (path: string): string => path.normalize("NFC").toLowerCase();

function pathProblem(path: string): string | undefined {
  const parts = path.split("/");
  if (/^([\\/]|[a-z]:)/i.test(path)) return "must be relative, not absolute";
  if (path.includes("\\")) return 'must use "/" between folders';
  if (parts.some((part) => ["", ".", ".."].includes(part))) return 'must have no empty, "." or ".." part';
  if (/[<>:"|?*\p{Cc}]/u.test(path)) return 'must be a plain path, without < > : " | ? *';
  if (parts.some((part) => /[. ]$/.test(part) || WINDOWS_DEVICE.test(part)))
    return "must be a name that Windows allows";
  const state = parts.find((part) => STATE_FOLDERS.includes(pathKey(part)));
  return state && `must stay out of ${state}`;
}

/** A path written inside a file: relative, portable, and never into git's or Moot's own state. */
export const portablePath = z
  .string()
  .max(500)
  .superRefine((path, context) => {
    const problem = pathProblem(path);
    if (problem) context.addIssue({ code: "custom", message: `${problem}: got ${quoted(path)}` });
  });

export const within = (path: string, scope: string): boolean => `${pathKey(path)}/`.startsWith(`${pathKey(scope)}/`);

/** Every claim that lies in, or equals, another one. Once they are sorted, what lies in a path follows it directly. */
export function overlaps<T extends { path: string }>(claims: readonly T[]): { inner: T; outer: T }[] {
  const sorted = claims
    .map((claim) => ({ claim, key: `${pathKey(claim.path)}/` }))
    .sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)));
  const outers = new Map<T, T>();
  let root: (typeof sorted)[number] | undefined;
  for (const entry of sorted) {
    if (root && entry.key.startsWith(root.key)) outers.set(entry.claim, root.claim);
    else root = entry;
  }
  return claims.filter((inner) => outers.has(inner)).map((inner) => ({ inner, outer: outers.get(inner) as T }));
}
