import { composeActions } from "./compose.ts";
import { kindActions } from "./kinds.ts";
import { readActions } from "./read.ts";
import { runActions } from "./runs.ts";
import { type Work, workActions } from "./work.ts";

/** All that the page may ask for. */
export const createActions = (work: Work) => ({
  ...runActions,
  ...composeActions,
  ...readActions,
  ...kindActions,
  ...workActions(work),
});

export type Actions = ReturnType<typeof createActions>;
