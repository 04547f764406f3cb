import { useEffect } from "preact/hooks";
import { href } from "../parts/address.ts";
import { call } from "../parts/api.ts";
import { Title } from "../parts/controls.tsx";
import { Failed, Loaded, useLoad, Waiting } from "../parts/load.tsx";
import { go, route } from "../parts/route.ts";
import { Editor } from "./editor.tsx";
import { Studies } from "./studies.tsx";

type Starter = (query: URLSearchParams) => Promise<{ id: string }>;

/** Addresses that find or make a draft, and then give way to its own. */
const STARTERS = new Map<string, Starter>([
  ["survey", () => call("newDraft", { from: "survey" })],
  ["council", () => call("newDraft", { from: "council" })],
  ["example", () => call("newDraft", { from: "example" })],
  ["file", (query) => call("draftOfFile", { file: query.get("path") ?? "" })],
  ["copy", (query) => call("draftOfRun", { run: query.get("run") ?? "" })],
]);

function Unopened({ error, retry }: { error: Error; retry(): void }) {
  return (
    <div class="column">
      <Title>This cannot be opened here</Title>
      <Failed error={error} retry={retry} />
      <a href="#/studies">See all studies</a>
    </div>
  );
}

function Starting({ start }: { start: Starter }) {
  const { query } = route.value;
  const { data, error, reload } = useLoad(() => start(query), [query.toString()]);
  useEffect(() => {
    if (data) go(href(["studies", data.id]), { replace: true });
  }, [data]);
  return error ? <Unopened error={error} retry={reload} /> : <Waiting>Opening the study…</Waiting>;
}

function Opening({ id }: { id: string }) {
  const loading = useLoad(() => call("draft", { id }), [id]);
  if (loading.error) return <Unopened error={loading.error} retry={loading.reload} />;
  return (
    <Loaded from={loading} waiting="Opening the study…">
      {(draft) => <Editor key={draft.revision} opened={draft} reopen={loading.reload} />}
    </Loaded>
  );
}

export function Compose() {
  const [, name] = route.value.parts;
  if (!name) return <Studies />;
  const start = STARTERS.get(name);
  return start ? <Starting start={start} /> : <Opening id={name} />;
}
