/** A changed file that no model is shown. */
export interface LeftOut {
  path: string;
  /** "private key removed" occurs only in stored runs, for a file that was otherwise shown. */
  reason: "binary" | "lock file" | "generated" | "excluded" | "looks like credentials" | "private key removed";
  /** It may be code, and nobody chose to leave it out. A gate cannot pass. */
  unread?: true;
}

/** A file that is shown, but not byte for byte. */
export interface Altered {
  path: string;
  reason: "secret masked" | "not UTF-8" | "control bytes" | "UTF-16" | "plots left out";
}
