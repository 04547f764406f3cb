import { useState } from "preact/hooks";
import type { PlacedFinding } from "../../../kinds/review/listing.ts";
import { capitalized } from "../../../text/words.ts";
import { call, type OutputOf } from "../parts/api.ts";
import { Dialog, Field, Markup } from "../parts/controls.tsx";
import { useAttempt } from "../parts/load.tsx";
import type { ResultProps } from "../read/props.ts";
import { List } from "./list.tsx";

const MARKS = { "+": "added", "-": "taken-out", " ": "" };

function Code({ finding: { file, line, lines, quote } }: { finding: PlacedFinding }) {
  // The indent that all lines share would only take room.
  const indent = Math.min(...lines.map(({ text }) => text.search(/\S/)).filter((at) => at >= 0));
  return (
    <figure class="code">
      <figcaption>{lines.length ? `${file}, line ${line}` : `${file} has no such line`}</figcaption>
      {lines.length === 0 && <code>{quote}</code>}
      {lines.map(({ number, mark, text, isMeant }, i) => (
        <code key={i} class={MARKS[mark]} aria-current={isMeant || undefined}>
          <span class="gutter">{`${mark === "-" ? "" : number} ${mark}`}</span>
          {isMeant ? <mark>{text.slice(indent)}</mark> : <span>{text.slice(indent)}</span>}
        </code>
      ))}
    </figure>
  );
}

interface DismissProps {
  run: string;
  finding: PlacedFinding;
  reload(): void;
}

function Dismiss({ run, finding: { id, title, status }, reload }: DismissProps) {
  const [isOpen, setOpen] = useState(false);
  const [reason, setReason] = useState("");
  const { attempt, isBusy, error } = useAttempt(async (event: Event) => {
    event.preventDefault();
    await call("dismiss", { run, id, reason });
    setOpen(false);
    reload();
  });
  if (status !== "confirmed" && status !== "unsure") return null;
  const hint = "It is saved in the project. Later reviews pass over this finding until its line changes.";
  return (
    <>
      <button type="button" class="no-print" onClick={() => setOpen(true)}>
        Dismiss…
      </button>
      {isOpen && (
        <Dialog title="Dismiss this finding" onClose={() => setOpen(false)}>
          <form onSubmit={attempt}>
            <p>{title}</p>
            <Field label="Why is it no defect?" hint={hint} problems={error && [error.message]}>
              {(control) => (
                <textarea
                  {...control}
                  autofocus
                  rows={3}
                  maxLength={2000}
                  value={reason}
                  onInput={(e) => setReason(e.currentTarget.value)}
                />
              )}
            </Field>
            <button type="submit" class="primary" disabled={isBusy || !reason.trim()}>
              Dismiss
            </button>
          </form>
        </Dialog>
      )}
    </>
  );
}

function FindingView(props: DismissProps & { finding: OutputOf<"findings">["rows"][number] }) {
  const { severity, title, statusLabel, status, raisedBy, of, remarks } = props.finding;
  const isGrave = severity === "high" && (status === "confirmed" || status === "unsure");
  return (
    <div class="beside finding-row">
      <div>
        <div class="row">
          <span class={`tag ${isGrave ? "bad" : ""}`}>{capitalized(severity)}</span>
          <span
            class="hint"
            aria-live="polite"
          >{`${statusLabel} · raised by ${raisedBy.length} of ${of} reviewers`}</span>
        </div>
        <h2>{title}</h2>
        <Markup html={remarks} />
        <Dismiss {...props} />
      </div>
      <Code finding={props.finding} />
    </div>
  );
}

export function Findings(props: ResultProps) {
  const { run, missing, failed, invalid } = props.run;
  const none =
    missing + failed + invalid > 0
      ? "No finding so far. Not all the code has been read."
      : "The reviewers found nothing.";
  return (
    <List {...props} noun="findings" none={none} load={(input) => call("findings", input)}>
      {(finding, reload) => <FindingView run={run} finding={finding} reload={reload} />}
    </List>
  );
}
