import type { InspectResult } from "../../../operations/inspect.ts";

export interface ResultProps {
  run: InspectResult;
  /** Changes whenever the run gains an answer. */
  version: string;
}
