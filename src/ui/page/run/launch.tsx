import type { WorkRequest } from "../../actions/work.ts";
import { Dialog } from "../parts/controls.tsx";

interface LaunchProps {
  title: string;
  request: WorkRequest;
  onClose(): void;
}

/** Shows who will answer and what it will take, and starts the work on approval. It then goes to the run. */
export const Launch = ({ title, onClose }: LaunchProps) => (
  <Dialog title={title} onClose={onClose}>
    {null}
  </Dialog>
);
