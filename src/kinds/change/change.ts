import type { Altered, LeftOut } from "../../spec/change.ts";
import { some } from "../../text/words.ts";

/** What `--diff` puts before a council. */
export interface ReviewedChange {
  text: string;
  /** As typed. */
  base: string;
  baseCommit: string;
  headCommit: string;
  leftOut: LeftOut[];
  altered?: Altered[];
  /** The pathspecs that narrowed it. */
  paths?: string[];
  /** Files that differed from `headCommit` when the review began. */
  uncommitted?: string[];
}

export const describeLeftOut = (files: readonly (LeftOut | Altered)[]): string[] =>
  files.map(({ path, reason }) => `${path} (${reason})`);

/** The files that may be code and that no agent read. */
export const unreadFiles = (change?: Pick<ReviewedChange, "leftOut">): string[] =>
  (change?.leftOut ?? []).filter(({ unread }) => unread).map(({ path }) => path);

/** Each way in which what was reviewed differs from what the user has. */
export function changeNotices(change: Omit<ReviewedChange, "text">): string[] {
  const lists: [string, string[]][] = [
    ["The review covers only", change.paths ?? []],
    ["Left out of the review", describeLeftOut(change.leftOut)],
    ["May be code, so a gate cannot pass unless --exclude names it", unreadFiles(change)],
    ["Sent in altered form", describeLeftOut(change.altered ?? [])],
    ["Not committed, so not reviewed", change.uncommitted ?? []],
  ];
  return lists.filter(([, items]) => items.length).map(([title, items]) => `${title}: ${some(items, 50)}.`);
}
