import manifest from "../../../package.json" with { type: "json" };
import { paragraphs } from "../../text/words.ts";
import type { Finding, Severity } from "./definition.ts";
import { isOpen, SEVERITIES } from "./definition.ts";
import type { Review } from "./summarize.ts";

// SARIF 2.1.0, as OASIS defines it.

const LEVELS: Record<Severity, string> = { high: "error", medium: "warning", low: "note" };

const uriOf = (file: string): string => Buffer.from(file).toString().split("/").map(encodeURIComponent).join("/");

/** In a message, braces would be placeholders and brackets a link. */
const plain = (text: string): string => text.replace(/[{}]/g, "$&$&").replace(/[\\[\]]/g, "\\$&");

const locationOf = (file: string, more?: object): object => ({
  physicalLocation: { artifactLocation: { uri: uriOf(file), uriBaseId: "%SRCROOT%" }, ...more },
});

function resultOf({ id, file, line, severity, title, detail, fix, status, raisedBy }: Finding): object {
  return {
    ruleId: severity,
    level: LEVELS[severity],
    message: { text: plain(paragraphs(title, detail, fix && `Fix: ${fix}`)) },
    locations: [locationOf(file, { region: { startLine: Math.max(1, line) } })],
    partialFingerprints: { "moot/v1": id },
    properties: { status, raisedBy },
  };
}

/** The open findings. What was not read is told as a notification. */
export function sarifOf({ findings, coverage, complete }: Review): { document: object; results: number } {
  const results = findings.filter(isOpen).map(resultOf);
  const rules = SEVERITIES.map((id) => ({
    id,
    shortDescription: { text: `A defect of ${id} severity, found and checked by AI reviewers` },
    defaultConfiguration: { level: LEVELS[id] },
  }));
  const unread = coverage.leftOut.filter((file) => file.unread);
  const toolExecutionNotifications = unread.map(({ path, why }) => {
    return { level: "warning", message: { text: plain(`Not read: ${why}`) }, locations: [locationOf(path)] };
  });
  const run = {
    tool: { driver: { name: "Moot", version: manifest.version, rules } },
    invocations: [{ executionSuccessful: complete, toolExecutionNotifications }],
    results,
  };
  const document = { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
  return { document, results: results.length };
}
