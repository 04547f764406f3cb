import { useState } from "preact/hooks";
import type { Facet } from "../../../kinds/reading.ts";
import { clip } from "../../../text/words.ts";
import { Field } from "../parts/controls.tsx";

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

export const facetOptions = (facets: Facet[]): [string, string][] => facets.map(({ field, label }) => [field, label]);

/** A filter that the address holds but no picker offers is shown as it is. */
function filterLabel(facets: Facet[], where: string): string {
  const labels = facets.flatMap(({ label, values }) =>
    values.filter((value) => value.where === where).map((value) => `${label.replace(/[^?]$/, "$&:")} ${value.label}`),
  );
  return labels[0] ?? where;
}

interface FiltersProps {
  label: string;
  facets: Facet[];
  where: string[];
  onChange(where: string[]): void;
}

/** Narrows down the cards: pick a trait or an answer, and then its value. */
export function Filters({ label, facets, where, onChange }: FiltersProps) {
  const [field, setField] = useState<string>();
  const [picked, setPicked] = useState<string>();
  const facet = facets.find((own) => own.field === field);
  const filter = facet?.values.find((value) => value.where === picked) ?? facet?.values[0];
  function add(event: Event): void {
    (event.currentTarget as HTMLElement).parentElement?.querySelector("select")?.focus();
    setField(undefined);
    if (filter) onChange([...new Set([...where, filter.where])]);
  }
  return (
    <div class="filters">
      <Pick
        label={label}
        none={where.length ? "Add a filter…" : "Everyone"}
        value={field}
        options={facetOptions(facets)}
        onPick={setField}
      />
      {facet && (
        <>
          <Pick
            label="Is"
            value={filter?.where}
            options={facet.values.map((value) => [value.where, value.label])}
            onPick={setPicked}
          />
          <button type="button" class="primary" onClick={add}>
            Apply
          </button>
        </>
      )}
      {where.length > 0 && (
        <ul class="bare chips">
          {where.map((own) => (
            <li key={own}>
              <button type="button" onClick={() => onChange(where.filter((other) => other !== own))}>
                <span class="unseen">Remove the filter </span>
                {filterLabel(facets, own)}
                <span aria-hidden="true">×</span>
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
