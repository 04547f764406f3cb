import type { ComponentChildren } from "preact";
import { useEffect, useId, useLayoutEffect, useRef } from "preact/hooks";
import type { Html } from "../../../render/markup.ts";
import { patch } from "./patch.ts";

/** Names the view in the browser's tab and history. */
export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Moot`;
  }, [title]);
}

export function Title({ children, note }: { children: string; note?: ComponentChildren }) {
  useTitle(children);
  return (
    <div class="title-row">
      <h1>{children}</h1>
      {note && <p class="hint">{note}</p>}
    </div>
  );
}

/** What a field's control must carry, to be tied to its label, hint and problems. */
export interface ControlProps {
  id: string;
  "aria-describedby": string;
  "aria-invalid": boolean;
}

interface FieldProps {
  label: string;
  hint?: string;
  problems?: string[];
  children(control: ControlProps): ComponentChildren;
}

export function Field({ label, hint, problems = [], children }: FieldProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, "aria-describedby": `${id}-about`, "aria-invalid": problems.length > 0 })}
      <div id={`${id}-about`}>
        {problems.map((problem) => (
          <p class="problem" key={problem}>
            {problem}
          </p>
        ))}
        {hint && <p class="hint">{hint}</p>}
      </div>
    </div>
  );
}

/** A panel over the view. Escape closes it, and the focus then returns to where it was. */
export function Dialog({ title, onClose, children }: { title: string; onClose(): void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    return () => void setTimeout(() => opener?.focus({ preventScroll: true }));
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <div class="dialog-head">
        <h2 id={id}>{title}</h2>
        <button type="button" class="quiet" onClick={onClose}>
          Close
        </button>
      </div>
      {children}
    </dialog>
  );
}

/** The only place where markup enters the page. It comes from the report's renderer, which escapes all text. */
export function Markup({ html, class: name }: { html: Html; class?: string }) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const parsed = document.createElement("template");
    parsed.innerHTML = html.markup;
    if (box.current) patch(box.current, parsed.content);
  }, [html.markup]);
  return <div ref={box} class={name} />;
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <p class="lead">{title}</p>
      {children}
    </div>
  );
}

interface PagerProps {
  offset: number;
  size: number;
  total: number;
  hrefAt(offset: number): string;
}

export function Pager({ offset, size, total, hrefAt }: PagerProps) {
  if (total <= size && offset === 0) return null;
  const [from, to, of] = [offset + 1, Math.min(total, offset + size), total].map((n) => n.toLocaleString("en-US"));
  return (
    <nav class="pager" aria-label="Pages">
      {offset > 0 && (
        <a class="button" href={hrefAt(Math.max(0, offset - size))}>
          Previous
        </a>
      )}
      <span class="hint">{`${from} to ${to} of ${of}`}</span>
      {offset + size < total && (
        <a class="button" href={hrefAt(offset + size)}>
          Next
        </a>
      )}
    </nav>
  );
}
