import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { MAX_DOCUMENT_BYTES, MIB } from "../../../spec/source.ts";
import { base64Of, call, type OutputOf } from "../parts/api.ts";
import { useLoad } from "../parts/load.tsx";
import { Problems } from "./fields.tsx";
import { useDraft } from "./session.ts";

interface DropProps {
  /** What the button that chooses files says. */
  label?: string;
  hint?: string;
  isList?: boolean;
  /** It takes one file, and not several. */
  isSingle?: boolean;
  onAdded(upload: OutputOf<"addToDraft">): void;
  /** What stands beside the button. */
  tools?: ComponentChildren;
  children?: ComponentChildren;
}

export const MATERIAL_TYPES = "Or drop files here: pictures, PDF, Word, PowerPoint, saved web pages or text.";

/** Takes files that are chosen, dropped or pasted. One that is refused is listed with its reason. */
export function DropArea({ label, hint, isList, isSingle, onAdded, tools, children }: DropProps) {
  const { session } = useDraft();
  const picker = useRef<HTMLInputElement>(null);
  const [refusals, setRefusals] = useState<string[]>([]);
  const [isOver, setIsOver] = useState(false);

  async function upload(file: File, place: number): Promise<void> {
    const { name } = file;
    if (isSingle && place > 0) throw new Error(`${name} was left out. Only one file fits here.`);
    if (file.size > MAX_DOCUMENT_BYTES)
      throw new Error(`${name} is over ${MAX_DOCUMENT_BYTES / MIB} MiB. Use a smaller file.`);
    onAdded(await call("addToDraft", { id: session.id, name, data: await base64Of(file), isList }));
  }

  async function add(files: File[]): Promise<void> {
    setRefusals([]);
    session.uploads.value += 1;
    for (const [place, file] of files.entries()) {
      const named = ({ message }: Error): string =>
        message.includes(file.name) ? message : `${file.name}: ${message}`;
      await upload(file, place).catch((error) => setRefusals((earlier) => [...earlier, named(error)]));
    }
    session.uploads.value -= 1;
  }

  function take(event: Event, data: DataTransfer | null): void {
    setIsOver(false);
    // Words copied from Office come with a picture of themselves.
    const isText = event.type === "paste" && data?.types.includes("text/html") && data.getData("text/plain");
    if (!data?.files.length || isText) return;
    event.preventDefault();
    event.stopPropagation();
    add([...data.files]);
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: its button does the same by keyboard.
    <div
      class={isOver ? "drop over" : "drop"}
      onDragOver={(event) => setIsOver(Boolean(event.dataTransfer?.types.includes("Files")))}
      onDragLeave={() => setIsOver(false)}
      onDropCapture={() => setIsOver(false)}
      onDrop={(event) => take(event, event.dataTransfer)}
      onPaste={(event) => take(event, event.clipboardData)}
    >
      {children}
      {label && (
        <div class="row">
          <button type="button" class={hint ? undefined : "quiet"} onClick={() => picker.current?.click()}>
            {label}
          </button>
          {tools}
        </div>
      )}
      <input
        ref={picker}
        type="file"
        hidden
        multiple={!isSingle}
        onChange={({ currentTarget }) => {
          add([...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
      {hint && <p class="hint">{hint}</p>}
      {refusals.map((refusal) => (
        <p key={refusal} class="refusal" role="alert">
          {refusal}
        </p>
      ))}
    </div>
  );
}

/** A file, as a model will get it. */
export function FileView({ file }: { file: string }) {
  const { id } = useDraft().session;
  const { data, error } = useLoad(() => call("draftMaterial", { id, file }), [id, file]);
  return (
    <div class="file grow">
      {data?.image && <img class="thumbnail" src={data.image} alt="" />}
      <div class="grow">
        <strong>{file}</strong>
        {!data && !error && <p class="hint">Reading…</p>}
        {data?.excerpt && <p class="excerpt">{data.excerpt}</p>}
        {data?.note && <p class="hint">{data.note}</p>}
        {data?.image && <p class="hint">Needs a model that can see pictures.</p>}
        <Problems messages={error ? [error.message] : []} />
      </div>
    </div>
  );
}
