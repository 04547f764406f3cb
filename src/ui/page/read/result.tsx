import type { InspectResult } from "../../../operations/inspect.ts";
import { Title } from "../parts/controls.tsx";

export interface ResultProps {
  run: InspectResult;
  /** Changes whenever the run gains an answer. */
  version: string;
}

export const RunResultView = ({ run }: ResultProps) => <Title>{run.title}</Title>;
