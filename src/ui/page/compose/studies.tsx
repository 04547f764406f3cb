import { useState } from "preact/hooks";
import { href } from "../parts/address.ts";
import { call, type OutputOf } from "../parts/api.ts";
import { Dialog, Title } from "../parts/controls.tsx";
import { TextField } from "../parts/fields.tsx";
import { Failed, Loaded, useAttempt, useLoad } from "../parts/load.tsx";
import { go } from "../parts/route.ts";

type Found = OutputOf<"studies">;
type Listed = Found["drafts"][number];

const STARTS = [
  ["survey", "Test an offer", "Show a pitch, a page or a picture to a simulated audience, and count what they say."],
  ["council", "Ask a council", "Put a decision to a few AI advisers, who argue it out and each take a stance."],
] as const;

const fileHref = (path: string): string => href(["studies", "file"], { path });
const nameOf = ({ title, kind }: Listed): string => title || `Untitled ${kind === "council" ? "council" : "study"}`;
const when = (time: string): string => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

function Discard({ draft, onClose }: { draft: Listed; onClose(): void }) {
  const { attempt, error } = useAttempt(() => call("discardDraft", { id: draft.id }).then(onClose));
  return (
    <Dialog title="Discard this draft?" onClose={onClose}>
      <p>{draft.file ? `Your edits go, and ${draft.file} stays as it is.` : `“${nameOf(draft)}” goes for good.`}</p>
      {error && <Failed error={error} />}
      <button type="button" class="primary" onClick={attempt}>
        Discard
      </button>
    </Dialog>
  );
}

function Drafts({ drafts, reload }: { drafts: Listed[]; reload(): void }) {
  const [doomed, setDoomed] = useState<Listed>();
  function close(): void {
    setDoomed(undefined);
    reload();
  }
  return (
    <>
      <h2 class="plain">Drafts</h2>
      <ul class="bare studies">
        {drafts.map((draft) => (
          <li key={draft.id} class="row">
            <div class="grow">
              <a href={href(["studies", draft.id])}>{nameOf(draft)}</a>
              <p class="hint">{`${draft.kind === "council" ? "Council" : "Survey"} · edited ${when(draft.updatedAt)}`}</p>
            </div>
            <button
              type="button"
              class="quiet"
              aria-label={`Discard ${nameOf(draft)}`}
              onClick={() => setDoomed(draft)}
            >
              Discard
            </button>
          </li>
        ))}
      </ul>
      {doomed && <Discard draft={doomed} onClose={close} />}
    </>
  );
}

function OpenByPath() {
  const [path, setPath] = useState("");
  return (
    <div class="box">
      <TextField
        label="Open a survey that is not listed"
        hint="This project is too large to search whole. Give the file's path in it."
        value={path}
        onChange={setPath}
        onEnter={() => go(fileHref(path))}
      />
      <a class="button" href={fileHref(path)}>
        Open
      </a>
    </div>
  );
}

function Saved({ surveys, isWhole }: Found) {
  return (
    <>
      <h2 class="plain">Saved in this project</h2>
      {surveys.length === 0 && <p class="hint">None yet. A survey appears here once you save or run it.</p>}
      <ul class="bare studies">
        {surveys.map(({ file, title }) => (
          <li key={file}>
            <a href={fileHref(file)}>{title}</a>
            <p class="hint">{file}</p>
          </li>
        ))}
      </ul>
      {!isWhole && <OpenByPath />}
    </>
  );
}

export function Studies() {
  const found = useLoad(() => call("studies", {}), []);
  return (
    <div class="column">
      <Title>What do you want to find out?</Title>
      <div class="starts">
        {STARTS.map(([start, name, about]) => (
          <a key={start} href={href(["studies", start])}>
            <strong>{name}</strong>
            <span>{about}</span>
          </a>
        ))}
      </div>
      <p>
        New to this? <a href="#/studies/example">Start from a worked example</a>.
      </p>
      <Loaded from={found} waiting="Looking for your studies…">
        {(data) => (
          <>
            {data.drafts.length > 0 && <Drafts drafts={data.drafts} reload={found.reload} />}
            <Saved {...data} />
          </>
        )}
      </Loaded>
    </div>
  );
}
