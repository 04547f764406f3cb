import type { ComponentChildren } from "preact";

interface ToolProps {
  onClick(): void;
  /** In full, where the button shows less. */
  label?: string;
  name?: string;
  /** It stays in the tab order, so that the focus is not lost when it becomes idle. */
  isIdle?: boolean;
  children: string;
}

export const Tool = ({ onClick, label, name, isIdle, children }: ToolProps) => (
  <button
    type="button"
    class="quiet"
    name={name}
    title={label}
    aria-label={label}
    aria-disabled={isIdle}
    onClick={isIdle ? undefined : onClick}
  >
    {children}
  </button>
);

/** The problems of a group of controls. */
export const Problems = ({ messages }: { messages: string[] }) => (
  <div aria-live="polite">
    {messages.map((message) => (
      <p key={message} class="problem" tabIndex={-1}>
        {message}
      </p>
    ))}
  </div>
);

export const Section = ({ title, children }: { title: string; children: ComponentChildren }) => (
  <section class="editor-step" aria-label={title}>
    <h2 class="plain">{title}</h2>
    {children}
  </section>
);

/** Moves the focus to the control of this name, once the edit that makes it has been drawn. */
export function focusOn(name: string): void {
  setTimeout(() => document.getElementsByName(name)[0]?.focus());
}

export const toggled = (items: string[], item: string, isOn: boolean): string[] =>
  items.filter((other) => other !== item).concat(isOn ? [item] : []);
