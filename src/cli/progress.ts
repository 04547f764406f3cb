import type { Progress } from "../runner/context.ts";
import { inert, oneLine } from "../text/escape.ts";

export interface ProgressView {
  show(event: Progress): void;
  /** Leaves the terminal ready for other output. */
  clear(): Promise<void>;
}

const BAR_WIDTH = 24;
const FRAME_MS = 100;

function bar(done: number, total: number): string {
  const filled = Math.min(BAR_WIDTH, Math.floor((BAR_WIDTH * done) / (total || 1)));
  return `${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)}`;
}

const percentDone = ({ done, total }: { done: number; total: number }): number =>
  Math.floor((100 * done) / (total || 1));

function lineFor(event: Progress): string {
  if (!("done" in event)) return inert(event.text);
  if (event.type === "job") return `[${event.done}/${event.total}] ${oneLine(event.text)}`;
  return `${oneLine(event.text)} ${Math.floor(percentDone(event) / 10) * 10}%`;
}

/** One line per event; a download gets a line for each tenth. */
function lineView(): ProgressView {
  let last = "";
  return {
    show(event) {
      const line = lineFor(event);
      if (line !== last) process.stderr.write(`${line}\n`);
      last = line;
    },
    clear: async () => {},
  };
}

/** Notes and failures scroll by; a bar with a clock is redrawn in place below them. */
function liveView(): ProgressView {
  const began = Date.now();
  let screen: Promise<ReturnType<typeof import("log-update").createLogUpdate>> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let status = "";
  const open = () => {
    screen ??= import("log-update").then((library) => library.createLogUpdate(process.stderr, { showCursor: true }));
    return screen;
  };
  const draw = async () => (await open())(`${status}  ${Math.round((Date.now() - began) / 1000)}s`);
  return {
    show(event) {
      if (!("done" in event) || (event.type === "job" && !event.ok)) {
        void open().then((update) => update.persist(inert(event.text)));
      }
      if (event.type === "job")
        status = `${bar(event.done, event.total)} ${event.done}/${event.total}  ${oneLine(event.text).slice(0, 60)}`;
      if (event.type === "download")
        status = `${bar(event.done, event.total)} ${percentDone(event)}%  ${oneLine(event.text)}`;
      status ||= "Working";
      timer ??= setInterval(draw, FRAME_MS).unref();
    },
    async clear() {
      clearInterval(timer);
      timer = undefined;
      (await screen)?.clear();
    },
  };
}

export const progressView = (live: boolean): ProgressView => (live ? liveView() : lineView());
