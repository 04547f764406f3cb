import { worker } from "../../operations/worker.ts";
import { count } from "../../text/words.ts";
import { handlerOf } from "../command.ts";

export const handleWorker = handlerOf(
  worker,
  ({ answered, failed }) =>
    `Stopped after answering ${count(answered, "job")}${failed ? ` and giving up ${failed}` : ""}.`,
);
