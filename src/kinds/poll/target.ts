// The page imports this file.

/** Stands in for `{{target}}` where the cards come from no profile, or from one without a target. */
export const NO_TARGET = "people in similar circumstances";
