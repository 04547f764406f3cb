import type { ComponentChildren, TargetedKeyboardEvent } from "preact";
import { Field } from "../parts/controls.tsx";

interface TextProps {
  label: string;
  value: string;
  onChange(value: string): void;
  onEnter?(): void;
  hint?: string;
  problems?: string[];
  placeholder?: string;
  /** Given for a text of several lines. */
  rows?: number;
  /** The label is for screen readers only. */
  isBare?: boolean;
  /** For `focusOn`. */
  name?: string;
}

export function TextField({ label, hint, problems, isBare, onChange, onEnter, rows, ...rest }: TextProps) {
  const onInput = ({ currentTarget }: { currentTarget: { value: string } }): void => onChange(currentTarget.value);
  const onKeyDown = (event: TargetedKeyboardEvent<HTMLElement>): void => {
    if (event.key === "Enter" && !event.isComposing) onEnter?.();
  };
  const shared = { ...rest, onInput, dir: "auto", autocomplete: "off" } as const;
  return (
    <div class={isBare ? "grow unlabelled" : "grow"}>
      <Field label={label} hint={hint} problems={problems}>
        {(control) =>
          rows ? (
            <textarea {...control} {...shared} rows={rows} />
          ) : (
            <input {...control} {...shared} onKeyDown={onKeyDown} />
          )
        }
      </Field>
    </div>
  );
}

interface SelectProps<T extends string> {
  label: string;
  value: T;
  /** Each value, and what it is called. */
  choices: (readonly [T, string])[];
  onChange(value: T): void;
  hint?: string;
}

export function SelectField<T extends string>({ label, hint, value, choices, onChange }: SelectProps<T>) {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <select {...control} value={value} onChange={(event) => onChange(event.currentTarget.value as T)}>
          {choices.map(([key, name]) => (
            <option key={key} value={key}>
              {name}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

interface TickProps {
  isOn: boolean;
  onChange(isOn: boolean): void;
  isDisabled?: boolean;
  children: ComponentChildren;
}

export const Tick = ({ isOn, onChange, isDisabled, children }: TickProps) => (
  <label class="tick">
    <input type="checkbox" checked={isOn} disabled={isDisabled} onChange={(e) => onChange(e.currentTarget.checked)} />
    <span class="grow">{children}</span>
  </label>
);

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
