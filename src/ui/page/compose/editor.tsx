import { useEffect, useRef, useState } from "preact/hooks";
import { titleOf } from "../../../kinds/drafts/editing.ts";
import type { WorkRequest } from "../../actions/work.ts";
import { href } from "../parts/address.ts";
import { call } from "../parts/api.ts";
import { useTitle } from "../parts/controls.tsx";
import { Failed, useAttempt } from "../parts/load.tsx";
import { go, route } from "../parts/route.ts";
import { Launch } from "../run/launch.tsx";
import { CouncilEditor } from "./council.tsx";
import { Tool } from "./fields.tsx";
import { Preview } from "./preview.tsx";
import { DraftSession, type OpenedDraft, SessionContext } from "./session.ts";
import { SurveyEditor } from "./survey.tsx";

function focusFirstProblem(): void {
  const problem = document.querySelector<HTMLElement>(".editor .problem");
  problem?.closest("details")?.setAttribute("open", "");
  const target = problem?.closest(".field")?.querySelector<HTMLElement>("[aria-invalid=true]") ?? problem;
  target?.focus({ preventScroll: true });
  target?.scrollIntoView({ block: "center" });
}

/** Whether the study can go on. If not, it shows why. */
async function isReady(session: DraftSession): Promise<boolean> {
  await session.keep();
  if (session.error.value) return false;
  session.isStrict.value = true;
  await new Promise((drawn) => setTimeout(drawn));
  focusFirstProblem();
  return session.standing.value.problems.length === 0 && !document.querySelector(".editor .problem");
}

function statusOf({ standing, isStrict, uploads, error, isKept }: DraftSession): string {
  const { problems, isChanged, path } = standing.value;
  if (uploads.value) return "Reading your files…";
  if (error.value) return "Your last edit is not kept yet";
  if (isStrict.value && problems.length) return "Fix what is marked to go on";
  if (!isChanged && isKept) return path ? `Saved as ${path}` : "";
  return path ? "Edits kept as a draft" : "Draft kept";
}

/** Warns before the tab closes on an edit that the server lacks, and keeps a stray drop from replacing the page. */
function useGuards(session: DraftSession): void {
  useEffect(() => {
    const closed = new AbortController();
    const { signal } = closed;
    addEventListener("beforeunload", (event) => session.isKept || event.preventDefault(), { signal });
    for (const type of ["dragover", "drop"] as const)
      addEventListener(type, (e) => e.dataTransfer?.types.includes("Files") && e.preventDefault(), { signal });
    return () => closed.abort();
  }, []);
}

export function Editor({ opened, reopen }: { opened: OpenedDraft; reopen(): void }) {
  const [session] = useState(() => new DraftSession(opened));
  const [request, setRequest] = useState<WorkRequest>();
  const status = useRef<HTMLParagraphElement>(null);
  const { id } = session;
  const form = session.form.value;
  const { isOutdated, path } = session.standing.value;
  const removed = session.removed.value.at(-1);
  const isSurvey = form.kind === "survey";
  const heading = isSurvey ? "Test an offer" : "Ask a council";
  useTitle(titleOf(form) || heading);
  useGuards(session);

  const { attempt, error, isBusy } = useAttempt((act: () => Promise<unknown>) => act());
  const whenReady = (act: () => unknown) => (): void => {
    if (!isBusy && !session.uploads.value) attempt(async () => (await isReady(session)) && act());
  };
  async function save() {
    await session.refresh();
    return session.standing.value.isOutdated ? undefined : session.save();
  }
  async function run(): Promise<void> {
    const input = await save();
    setRequest(input && { task: "run", input });
  }
  function undo(): void {
    session.undo();
    if (session.removed.value.length === 0) status.current?.focus();
  }
  const preview = () => go(href(["studies", id], { card: 1 }));
  const revert = () => attempt(() => call("revertDraft", { id }).then(reopen));

  return (
    <SessionContext.Provider value={session}>
      <div class="column editor">
        <div class="title-row">
          <h1>{heading}</h1>
        </div>
        {opened.notes.map((note) => (
          <p key={note} class="notice">
            {note}
          </p>
        ))}
        {isSurvey ? <SurveyEditor /> : <CouncilEditor />}
        <div class="editor-bar no-print">
          {session.error.value && <Failed error={session.error.value} retry={() => session.keep()} />}
          {error && <Failed error={error} />}
          {removed && (
            <div class="row removed">
              <span class="grow" role="status">{`Removed ${removed.what}.`}</span>
              <Tool onClick={undo}>Undo</Tool>
            </div>
          )}
          {isOutdated && (
            <div class="failed" role="alert">
              <p>{`${path} was changed or deleted since you opened it, so it is left alone.`}</p>
              <div class="row">
                <button type="button" onClick={whenReady(() => session.save(true))}>
                  Save mine as a new study
                </button>
                <button type="button" onClick={revert}>
                  Drop my edits and load the file
                </button>
              </div>
            </div>
          )}
          <div class="row">
            <p class="hint grow" role="status" ref={status} tabIndex={-1}>
              {statusOf(session)}
            </p>
            {isSurvey && (
              <>
                <button type="button" title="Preview what one card will be told" onClick={whenReady(preview)}>
                  Preview
                </button>
                <button type="button" onClick={whenReady(save)}>
                  Save
                </button>
              </>
            )}
            <button type="button" class="primary" onClick={whenReady(run)}>
              Run…
            </button>
          </div>
        </div>
      </div>
      {route.value.query.has("card") && <Preview id={id} />}
      {request && (
        <Launch
          title={isSurvey ? "Run this study" : "Run this council"}
          request={request}
          onClose={() => setRequest(undefined)}
        />
      )}
    </SessionContext.Provider>
  );
}
