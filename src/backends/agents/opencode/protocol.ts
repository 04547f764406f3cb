import type { Call, Outcome } from "../../../engine/call.ts";
import type { CliSession, InstalledCli } from "../cli.ts";
import type { Advice } from "../faults.ts";
import type { Denial } from "./denials.ts";
import type { Api, ServerLaunch } from "./server.ts";

export const ADVICE: Advice = { name: "opencode", login: "opencode auth login", update: "opencode upgrade" };

/** One call, and the conversation that the server keeps for it. */
export interface Conversation {
  api: Api;
  id: string;
  call: Call;
  session: CliSession;
}

/** A request that failed, and that OpenCode means to send again at the time `at`. */
interface Retry {
  message: string;
  codes?: string;
  at: number;
}

/** The kind of each stored login, by provider. */
type Logins = Partial<Record<string, { type: string }>>;

/** What differs between OpenCode 1 and 2: how the server starts, where logins are kept, and the server's API. */
export interface OpenCodeProtocol {
  logins(installed: InstalledCli): Promise<Logins>;
  launch(session: CliSession): ServerLaunch;
  /** Gives the id of a new conversation. */
  begin(api: Api, denials: Denial[], call: Call, session: CliSession): Promise<string>;
  /** The models that take no pictures, as provider/model. */
  blindModels(api: Api): Promise<string[]>;
  converse(conversation: Conversation): Promise<Outcome>;
  pendingRetry(conversation: Conversation): Promise<Retry | undefined>;
  /** Stops the conversation and deletes it. */
  end(conversation: Conversation): Promise<unknown>;
  /** Frees what the server holds for the folder. */
  release(api: Api): Promise<unknown>;
}
