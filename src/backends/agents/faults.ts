import { stripVTControlCharacters } from "node:util";
import type { Fault } from "../../engine/call.ts";
import type { Env } from "../../process/find.ts";
import type { ProcessResult } from "../../process/run.ts";
import { clip } from "../../text/words.ts";
import { ABOUT_PICTURES, PICTURE_FIX } from "../pictures.ts";

/** A CLI's name and the commands that error messages suggest for it. */
export interface Advice {
  name: string;
  login?: string;
  update?: string;
}

const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL/i;
const SECRET_SHAPE = /\b(sk-[\w*-]{8,}|eyJ[\w.-]{20,})|(?<=\bBearer )[\w.~+/=-]{8,}|(?<=:\/\/)[^\s/@]+(?=@)/g;

/** A program's output, safe to store and show: one short line with no secret of its environment. */
export function quote(text: string, env: Env): string {
  let hidden = stripVTControlCharacters(text);
  for (const [name, value = ""] of Object.entries(env)) {
    if (SECRET_NAME.test(name) && value.length >= 8) hidden = hidden.replaceAll(value, "[key]");
  }
  const line = hidden.slice(0, 4000).replace(SECRET_SHAPE, "[key]").replace(/\s+/g, " ").trim();
  return clip(line, 500).replace(/\.$/, "");
}

const SPENT =
  /usage_limit|hit your .{0,30}limit|usage limit (is |has been )?(reached|exceeded)|insufficient.(quota|balance|credits)|quota exceeded|credit balance|out of credits|billing_error|status:? 402/i;
const TOO_LONG = /too long|context.?(window|length|overflow)|maximum length|status:? 413/i;
const BUSY = /status:? (429|529)|rate.?limit|too many requests|overloaded|at capacity/i;
const NO_LOGIN =
  /status:? 40[13]|not logged in|unauthori[sz]ed|authenticat|AuthError|(log|sign) ?in again|(invalid|incorrect|missing) api.key/i;
const BAD_MODEL =
  /status:? 404|model.{0,80}(not.?found|not exist|not supported)|provider\.no-route|(unknown|invalid) model/i;
const BAD_FLAG = /(unknown|unrecognized) (option|flag|command)|unexpected argument/i;
const TRANSIENT =
  /status:? (408|5\d\d)|server_error|high demand|connect|sending request|timed out|network|hang up|ECONN|ENOTFOUND|EAI_AGAIN/i;

/** The first match decides. CLIs report errors as text, so an HTTP status is matched as text too. */
const KNOWN_ERRORS: [RegExp, Fault["kind"], ((advice: Advice) => string)?][] = [
  [SPENT, "fatal", () => "Wait for the limit to reset or add credit, then resume."],
  [TOO_LONG, "failed", () => "Shorten the context, or use a model with more room."],
  [BUSY, "throttled"],
  [NO_LOGIN, "fatal", ({ login }) => (login ? `Log in with: ${login}` : "Check its login.")],
  [ABOUT_PICTURES, "fatal", () => PICTURE_FIX],
  [BAD_MODEL, "fatal", () => "Check the model's name, or choose another with --model."],
  [BAD_FLAG, "fatal", ({ update }) => (update ? `Update it with: ${update}` : "Check the command.")],
  [TRANSIENT, "passing"],
];

/** `codes` are read like the message, but not shown. */
export function diagnose(advice: Advice, message: string, codes = ""): Fault {
  const [, kind = "failed", fix] = KNOWN_ERRORS.find(([pattern]) => pattern.test(`${codes} ${message}`)) ?? [];
  return { kind, message: `${advice.name} failed: ${message}.${fix ? ` ${fix(advice)}` : ""}` };
}

/** How a program ended, with its last lines of output, where the cause usually is. */
export function describeExit(result: ProcessResult, env: Env): string {
  const lastLines = (result.stderr.trim() || result.stdout.trim()).split("\n").slice(-6).join("\n");
  const how = result.end === "exited" ? `exit code ${result.exitCode}` : result.end;
  return lastLines ? `${quote(lastLines, env)} (${how})` : `${how}, with no message`;
}

export const stoppedFault = ({ name }: Advice): Fault => ({
  kind: "timeout",
  message: `${name} was stopped before it answered. If it needs longer, raise --timeout-ms.`,
});

/** The fault of a process that ended without a result. */
export function processFault(advice: Advice, result: ProcessResult, env: Env): Fault {
  const { name } = advice;
  const { end, stderr } = result;
  if (end === "exited" || end === "killed") return diagnose(advice, describeExit(result, env));
  if (end === "timeout" || end === "aborted") return stoppedFault(advice);
  if (end === "overflow") {
    return { kind: "failed", message: `${name} wrote more output than any answer needs, and was stopped.` };
  }
  return { kind: "fatal", message: `${name} could not be started: ${quote(stderr, env)}. Run moot doctor.` };
}
