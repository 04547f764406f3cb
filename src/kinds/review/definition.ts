import type { BaseDefinition, Study } from "../../engine/study.ts";
import type { Dismissal } from "../../spec/dismissals.ts";
import type { ReviewedChange } from "../change/change.ts";
import type { Scope } from "../change/read.ts";

/** From the worst down. */
export const SEVERITIES = ["high", "medium", "low"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** What one reviewer says is wrong. */
export interface Claim {
  file: string;
  line: number;
  quote: string;
  severity: Severity;
  title: string;
  detail: string;
  fix: string;
}

/** One defect, however many reviewers reported it. Unless it is unanchored, `line` is where code found its quote. */
export interface Finding extends Claim {
  id: string;
  raisedBy: string[];
  /** What other reviewers called it. Merging can err, so these are shown too. */
  otherTitles?: string[];
  status: "confirmed" | "unsure" | "refuted" | "unanchored" | "dismissed";
  /** Why it has that status: in the words of its check, or of whoever dismissed it. */
  reason?: string;
  /** It is unsure because its check has not answered. */
  isUnchecked?: true;
  /** The line as the file has it. */
  code?: string;
  /** That line is one that the change removes, and `line` is where it stood. */
  isRemoval?: true;
  /** The name of the function that holds the line. */
  within?: string;
  /** The digest of that function, with what it uses and what uses it in the file. */
  surroundings?: string;
  /** The earlier review had it as dismissed. */
  wasDismissed?: true;
  /** Given where an earlier review is remembered: whether that one had it too. */
  since?: "new" | "earlier";
}

export const isOpen = ({ status }: Finding): boolean => status === "confirmed" || status === "unsure";

export interface ReviewedFile {
  path: string;
  /** Of its text and its hunks. */
  digest: string;
  /** The places of the parts that hold it. None if it is unchanged since an earlier review. */
  parts: number[];
}

/** What the last review found, set against the change as it is now. */
export interface Earlier {
  run: string;
  /** It had the same reviewers, models and base, so a verdict on the same code has no cause to differ. */
  isComparable: boolean;
  /** The change starts from another commit now, which may hold the code that was reviewed then. */
  hasOtherBase?: boolean;
  /** The ids of those that were fixed, and whose code has come back. */
  reopened?: string[];
  /** Those in the files of this change. */
  findings: Finding[];
  /** Open ones whose file is again as the base has it. */
  reverted: Finding[];
  /** The ids of those whose callers in other files have changed, so that their checks may now end otherwise. */
  recalled?: string[];
  /** Fixed ones that have not come back. */
  closed?: Finding[];
  /** Open ones whose code this review does not cover. */
  outside: Finding[];
}

/** Where a review is remembered, and on what terms. */
export interface MemoryPlace {
  name: string;
  seal?: string;
  terms: string;
  hasNamedBackend: boolean;
}

/** A review's frozen definition. Its reviewers are the run's cards. */
export interface ReviewDefinition extends BaseDefinition {
  kind: "review";
  change: Omit<ReviewedChange, "text">;
  scope: Scope;
  branch?: string;
  /** The commit that the change starts from. */
  from: string;
  /** The commit or tree that was read. */
  target: string;
  failOn?: Severity;
  files: ReviewedFile[];
  /** By part: its files. */
  parts: string[][];
  /** In characters: the size that a part is held to. */
  partSize: number;
  /** Each applies to the files under its `folder`. Its text is the context `key`. */
  guidelines: { path: string; folder: string; key: string }[];
  dismissals: Dismissal[];
  earlier?: Earlier;
  memory?: MemoryPlace;
}

export type ReviewStudy = Study<ReviewDefinition>;

export interface CodeFile {
  path: string;
  note: string;
  text: string;
  hunks: string;
}

/** What is frozen of the code, as the JSON of the context "code". */
export interface Code {
  /** By part: what its reviewers read. */
  parts: string[];
  /** The files that are read this time. */
  files: CodeFile[];
}
