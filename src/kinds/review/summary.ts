import { groupBy } from "../../analysis/describe.ts";
import type { ShownFile } from "../../git/read.ts";
import type { LeftOut } from "../../spec/change.ts";
import { fenced, oneLine } from "../../text/escape.ts";
import { clip, count, paragraphs, some } from "../../text/words.ts";
import { describeLeftOut } from "../change/change.ts";

const HEADING = "# The whole change";
const MESSAGE_MAX = 1500;
const MESSAGES_MAX = 4000;
const FOLDERS_LISTED = 20;
const FILES_LISTED = 8;

/** The newest messages whole, as far as they fit, and the first line of each other. */
function messagesText(messages: string[]): string {
  let room = MESSAGES_MAX;
  const kept = messages.toReversed().map((message) => {
    const whole = clip(message, MESSAGE_MAX);
    room -= whole.length;
    return room >= 0 ? whole : clip(message.split("\n")[0] ?? "", 120);
  });
  return kept.reverse().join("\n---\n");
}

function filesText(files: ShownFile[]): string {
  const folders = [...groupBy(files, ({ path }) => path.slice(0, path.lastIndexOf("/") + 1))];
  const lines = folders.slice(0, FOLDERS_LISTED).map(([folder, own]) => {
    const names = own.map(({ path, note }) => path.slice(folder.length) + (note ? ` (${note})` : ""));
    return `- ${oneLine(`${folder || "./"}: ${some(names, FILES_LISTED)}`)}`;
  });
  const rest = folders.length - FOLDERS_LISTED;
  return [...lines, ...(rest > 0 ? [`- and ${count(rest, "more folder")}`] : [])].join("\n");
}

/** What a check is told of a change that has several parts. Empty where there is no commit. */
export function intentOf(messages: string[]): string {
  if (messages.length === 0) return "";
  return paragraphs(HEADING, `Its author's commit messages:\n${fenced(messagesText(messages))}`);
}

/** What a reviewer is told of it. It stays short, however large that is. */
export function summaryOf(files: ShownFile[], leftOut: LeftOut[], messages: string[]): string {
  return paragraphs(
    intentOf(messages) || HEADING,
    `It changes ${count(files.length, "file")}:\n${filesText(files)}`,
    leftOut.length > 0 &&
      `Also changed, and shown to nobody: ${oneLine(some(describeLeftOut(leftOut), FILES_LISTED))}.`,
  );
}
