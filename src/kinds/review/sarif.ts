import manifest from "../../../package.json" with { type: "json" };
import { paragraphs } from "../../text/words.ts";
import { type Finding, isOpen, SEVERITIES, type Severity } from "./definition.ts";
import type { Review } from "./summarize.ts";

// SARIF 2.1.0, as OASIS defines it, with all that GitHub code scanning requires.

const LEVELS: Record<Severity, string> = { high: "error", medium: "warning", low: "note" };

const uriOf = (file: string): string => Buffer.from(file).toString().split("/").map(encodeURIComponent).join("/");

/** In a message, braces would be placeholders and brackets a link. */
const plain = (text: string): string => text.replace(/[{}]/g, "$&$&").replace(/[\\[\]]/g, "\\$&");

const locationOf = (file: string, more?: object): object => ({
  physicalLocation: { artifactLocation: { uri: uriOf(file), uriBaseId: "%SRCROOT%" }, ...more },
});

/** The whole line. For one that was removed, the point where it stood. */
function regionOf({ line, code = "", isRemoval }: Finding): object {
  const number = Math.max(1, line);
  return { startLine: number, startColumn: 1, endLine: number, endColumn: isRemoval ? 1 : code.length + 1 };
}

const ruleOf = (severity: Severity): object => ({
  id: severity,
  shortDescription: { text: `A defect of ${severity} severity` },
  fullDescription: { text: `A defect of ${severity} severity, found and checked by AI reviewers.` },
  help: { text: "AI reviewers report false defects too, so read the code. Record a false alarm with moot dismiss." },
  defaultConfiguration: { level: LEVELS[severity] },
});

function resultOf(finding: Finding): object {
  const { id, file, severity, title, detail, fix, status, raisedBy } = finding;
  return {
    ruleId: severity,
    level: LEVELS[severity],
    message: { text: plain(paragraphs(title, detail, fix && `Fix: ${fix}`)) },
    locations: [locationOf(file, { region: regionOf(finding) })],
    // GitHub reads no other fingerprint than the first.
    partialFingerprints: { primaryLocationLineHash: id, "moot/v1": id },
    properties: { status, raisedBy },
  };
}

function warningAbout(file: string, text: string): object {
  return { level: "warning", message: { text: plain(text) }, locations: [locationOf(file)] };
}

/** The open findings. What was not read or not checked is told as a notification. */
export function sarifOf({ findings, coverage, complete }: Review): { document: object; results: number } {
  const results = findings.filter(isOpen).map(resultOf);
  const rules = SEVERITIES.map(ruleOf);
  const unread = coverage.leftOut.filter((file) => file.unread);
  const unchecked = findings.filter(({ isUnchecked }) => isUnchecked);
  const toolExecutionNotifications = [
    ...unread.map(({ path, why }) => warningAbout(path, `Not fully reviewed: ${why}`)),
    ...unchecked.map(({ file, reason = "" }) => warningAbout(file, reason)),
  ];
  const run = {
    tool: { driver: { name: "Moot", version: manifest.version, rules } },
    invocations: [{ executionSuccessful: complete, toolExecutionNotifications }],
    columnKind: "utf16CodeUnits",
    results,
  };
  const document = { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
  return { document, results: results.length };
}
