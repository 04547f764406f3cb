import { stripVTControlCharacters } from "node:util";
import type { Fault } from "../../engine/call.ts";
import type { Env } from "../../process/find.ts";
import type { ProcessResult } from "../../process/run.ts";
import { clip } from "../../text/words.ts";

/** How to put each kind of trouble right, for one CLI. */
export interface Advice {
  name: string;
  login?: string;
  update?: string;
}

const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL/i;
const SECRET_SHAPE = /\b(sk-[\w*-]{8,}|eyJ[\w.-]{20,})|(?<=\bBearer )[\w.~+/=-]{8,}|(?<=:\/\/)[^\s/@]+(?=@)/g;

/** A program's words, fit to store and show: one short line with no secret of its environment. */
export function quote(text: string, env: Env): string {
  const secrets = Object.entries(env).flatMap(([name, value = ""]) =>
    SECRET_NAME.test(name) && value.length >= 8 ? [value] : [],
  );
  const hidden = secrets.reduce((rest, secret) => rest.replaceAll(secret, "[key]"), stripVTControlCharacters(text));
  return clip(hidden.slice(0, 4000).replace(SECRET_SHAPE, "[key]").replace(/\s+/g, " ").trim(), 500).replace(/\.$/, "");
}

/** The first match decides. CLIs give little but words, so the status is matched as one of them. */
const KNOWN_ERRORS: [RegExp, Fault["kind"], ((advice: Advice) => string)?][] = [
  [
    /usage_limit|hit your .{0,30}limit|usage limit (is |has been )?(reached|exceeded)|insufficient.(quota|balance|credits)|quota exceeded|credit balance|out of credits|billing_error|status:? 402/i,
    "fatal",
    () => "Wait for the limit to reset or add credit, then resume.",
  ],
  [
    /too long|context.?(window|length|overflow)|maximum length|status:? 413/i,
    "failed",
    () => "Shorten the context, or use a model with more room.",
  ],
  [/status:? (429|529)|rate.?limit|too many requests|overloaded|at capacity/i, "throttled"],
  [
    /status:? 40[13]|not logged in|unauthori[sz]ed|authenticat|AuthError|(log|sign) ?in again|(invalid|incorrect|missing) api.key/i,
    "fatal",
    ({ login }) => (login ? `Log in with: ${login}` : "Check its login."),
  ],
  [
    /status:? 404|model.{0,80}(not.?found|not exist|not supported)|provider\.no-route|(unknown|invalid) model/i,
    "fatal",
    () => "Check the model's name, or choose another with --model.",
  ],
  [
    /(unknown|unrecognized) (option|flag|command)|unexpected argument/i,
    "fatal",
    ({ update }) => (update ? `Update it with: ${update}` : "Check the command."),
  ],
  [
    /status:? (408|5\d\d)|server_error|high demand|connect|sending request|timed out|network|hang up|ECONN|ENOTFOUND|EAI_AGAIN/i,
    "passing",
  ],
];

/** `codes` are read like the message, but not shown. */
export function diagnose(advice: Advice, message: string, codes = ""): Fault {
  const [, kind = "failed", fix] = KNOWN_ERRORS.find(([pattern]) => pattern.test(`${codes} ${message}`)) ?? [];
  return { kind, message: `${advice.name} failed: ${message}.${fix ? ` ${fix(advice)}` : ""}` };
}

/** What a program that gave no result had to say: its last words, where the cause usually is. */
export function describeExit(ran: ProcessResult, env: Env): string {
  const said = (ran.stderr.trim() || ran.stdout.trim()).split("\n").slice(-6).join("\n");
  const how = ran.end === "exited" ? `exit code ${ran.exitCode}` : ran.end;
  return said ? `${quote(said, env)} (${how})` : `${how}, with no message`;
}

export const stoppedFault = ({ name }: Advice): Fault => ({
  kind: "timeout",
  message: `${name} was stopped before it answered. If it needs longer, raise --timeout-ms.`,
});

/** The fault of a process that ended without a result. */
export function processFault(advice: Advice, ran: ProcessResult, env: Env): Fault {
  const { name } = advice;
  switch (ran.end) {
    case "timeout":
    case "aborted":
      return stoppedFault(advice);
    case "overflow":
      return { kind: "failed", message: `${name} wrote more output than any answer needs, and was stopped.` };
    case "not-found":
    case "failed":
      return { kind: "fatal", message: `${name} could not be started: ${quote(ran.stderr, env)}. Run moot doctor.` };
    default:
      return diagnose(advice, describeExit(ran, env));
  }
}
