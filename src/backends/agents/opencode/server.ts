import { randomUUID } from "node:crypto";
import { addAbortListener } from "node:events";
import { text } from "node:stream/consumers";
import type { Env } from "../../../process/find.ts";
import { startProcess } from "../../../process/run.ts";
import { sendOnce } from "../../connection.ts";
import { backendError } from "../../contract.ts";
import type { CliSession } from "../cli.ts";
import { describeExit } from "../faults.ts";

/** One request. It throws unless the server answers with success. */
export type Api = <T>(route: `${"GET" | "POST" | "PUT" | "DELETE"} /${string}`, body?: object) => Promise<T>;

export interface ServerLaunch {
  args: string[];
  env: Env;
  /** The query parameter that says which folder a request is about. */
  folderParameter: string;
}

export interface Server {
  /** Waits for the server to listen, and returns a client for the agent that works in `dir`. */
  connect(dir: string, signal: AbortSignal): Promise<Api>;
  alive: boolean;
  stop(): Promise<unknown>;
}

/** `opencode serve` on loopback, behind a password that only this process knows. */
export function startServer(session: CliSession, { args, env, folderParameter }: ServerLaunch): Server {
  const password = randomUUID();
  const headers = { "content-type": "application/json", authorization: `Basic ${btoa(`opencode:${password}`)}` };
  let announce = (_url: string): void => {};
  let printed = "";
  const { done, stop } = startProcess({
    command: session.program,
    args: ["serve", ...args, "--hostname", "127.0.0.1", "--port", "0"],
    cwd: session.emptyDir,
    env: { ...env, PWD: session.emptyDir, OPENCODE_SERVER_PASSWORD: password },
    overflow: "keep-end",
    maxOutputBytes: 65_536,
    onStdout(chunk) {
      printed = (printed + chunk).slice(-1000);
      const url = /(http:\/\/127\.0\.0\.1:\d+)\s/.exec(printed)?.[1];
      if (url) announce(url);
    },
  });
  const listening = new Promise<string>((resolve, reject) => {
    announce = resolve;
    void done.then((result) => {
      server.alive = false;
      reject(backendError(`opencode did not start: ${describeExit(result, env)}. Run moot doctor.`));
    });
  });
  const server: Server = {
    alive: true,
    stop,
    async connect(dir, signal) {
      const base = await new Promise<string>((resolve, reject) => {
        addAbortListener(signal, () => reject(signal.reason));
        listening.then(resolve, reject);
      });
      return async (route, body) => {
        const [method, path = ""] = route.split(" ");
        const url = new URL(path, base);
        url.searchParams.set(folderParameter, dir);
        // Not fetch, which gives up on a reply after five minutes.
        const response = await sendOnce(url, { method, headers, body: JSON.stringify(body), signal });
        const reply = await text(response.body);
        if (response.status >= 300) throw new Error(reply || `status ${response.status}`);
        return reply ? JSON.parse(reply) : undefined;
      };
    },
  };
  return server;
}
