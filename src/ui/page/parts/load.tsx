import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

/** The server is left idle for this many times as long as a refresh took, so that a large run is not slowed. */
const REST_FACTOR = 4;

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** A tab in the background gets no frames, so it asks for nothing until it is shown again. */
const inView = (): Promise<unknown> => new Promise((resolve) => requestAnimationFrame(resolve));

/** Wakes the one who last asked for its next ring. */
class Bell {
  ring = (): void => {};

  next(): Promise<void> {
    return new Promise((resolve) => {
      this.ring = resolve;
    });
  }
}

export interface Loading<T> {
  data?: T;
  error?: Error;
  reload(): void;
}

interface Refreshing {
  /** Loads again when this changes, and shows the earlier data until then. */
  version?: unknown;
  everyMs?: number;
}

/** Loads data whenever one of `keys` changes. Only one request is under way at a time. */
export function useLoad<T>(load: () => Promise<T>, keys: unknown[], { version, everyMs }: Refreshing = {}): Loading<T> {
  const key = JSON.stringify(keys);
  const [state, setState] = useState<{ key?: string; data?: T; error?: Error }>({});
  const [{ reloads, changes }] = useState(() => ({ reloads: new Bell(), changes: new Bell() }));
  const latest = useRef({ load, everyMs });
  latest.current = { load, everyMs };

  useEffect(() => {
    let isCurrent = true;
    async function keepLoaded(): Promise<void> {
      while (isCurrent) {
        const [reloaded, changed] = [reloads.next(), changes.next()];
        const began = performance.now();
        const outcome = await latest.current.load().then(
          (data) => ({ data, error: undefined }),
          (error: Error) => ({ error }),
        );
        if (!isCurrent) return;
        setState((earlier) => ({ ...(earlier.key === key && earlier), ...outcome, key }));
        const { everyMs: pause } = latest.current;
        const rested = sleep(Math.max(pause ?? 0, REST_FACTOR * (performance.now() - began)));
        await Promise.race([reloaded, rested.then(() => (pause ? inView() : changed))]);
      }
    }
    keepLoaded();
    return () => {
      isCurrent = false;
      reloads.ring();
    };
  }, [key]);

  const seen = useRef(version);
  useEffect(() => {
    if (seen.current !== version) changes.ring();
    seen.current = version;
  }, [version]);

  return { ...(state.key === key && state), reload: () => reloads.ring() };
}

export function Failed({ error, retry }: { error: Error | string; retry?: () => void }) {
  return (
    <div class="failed" role="alert">
      <p>{typeof error === "string" ? error : error.message}</p>
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

export const Waiting = ({ children }: { children: string }) => (
  <p class="waiting" role="status">
    {children}
  </p>
);

interface LoadedProps<T> {
  from: Loading<T>;
  /** What to say meanwhile: "Reading the run…". */
  waiting: string;
  children(data: T): ComponentChildren;
}

/** Shows data once it has come, and until then that it is coming or why it failed. */
export function Loaded<T>({ from: { data, error, reload }, waiting, children }: LoadedProps<T>) {
  return (
    <>
      {error && <Failed error={error} retry={reload} />}
      {data === undefined ? !error && <Waiting>{waiting}</Waiting> : children(data)}
    </>
  );
}

export interface Attempting<A extends unknown[]> {
  attempt(...input: A): Promise<void>;
  isBusy: boolean;
  error?: Error;
}

/** What a button does: whether it is under way, and why it last failed. */
export function useAttempt<A extends unknown[]>(act: (...input: A) => Promise<unknown>): Attempting<A> {
  const [state, setState] = useState<{ isBusy: boolean; error?: Error }>({ isBusy: false });
  async function attempt(...input: A): Promise<void> {
    setState({ isBusy: true });
    const error = await act(...input).then(
      () => undefined,
      (failure: Error) => failure,
    );
    setState({ isBusy: false, error });
  }
  return { ...state, attempt };
}
