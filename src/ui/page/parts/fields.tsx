import type { ComponentChildren, TargetedKeyboardEvent } from "preact";
import { clip } from "../../../text/words.ts";
import { Field } from "./controls.tsx";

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

const OPTION_MAX = 90;

interface PickProps {
  label: string;
  value?: string;
  options: (string | [value: string, label: string])[];
  /** What the empty choice is called, where there is one. */
  none?: string;
  onPick(value: string | undefined): void;
}

export function Pick({ label, value = "", options, none, onPick }: PickProps) {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  return (
    <Field label={label}>
      {(control) => (
        <select {...control} value={value} onChange={(event) => onPick(event.currentTarget.value || undefined)}>
          {none && <option value="">{none}</option>}
          {pairs.map(([own, text = ""]) => (
            <option key={own} value={own}>
              {clip(text, OPTION_MAX)}
            </option>
          ))}
        </select>
      )}
    </Field>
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
