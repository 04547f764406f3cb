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

/** Narrows down the cards: pick a trait or an answer, and then its value. A number can have a limit at each end. */
export function Filters({ label, facets, where, onChange }: FiltersProps) {
  const [field, setField] = useState<string>();
  const facet = facets.find((own) => own.field === field);
  const isOfFacet = (filter: string): boolean => facet?.values.some((value) => value.where === filter) === true;
  const signOf = (filter: string): string | undefined => /[<>=]/.exec(filter)?.[0];
  function pick(picked?: string): void {
    const kept = where.filter((filter) => !isOfFacet(filter) || (picked && signOf(filter) !== signOf(picked)));
    onChange(picked ? [...kept, picked] : kept);
  }
  const none = where.length ? "Add a filter…" : "Everyone";
  return (
    <>
      <Pick label={label} none={none} value={field} options={facetOptions(facets)} onPick={setField} />
      {facet && (
        <Pick
          label="Is"
          none="Anything"
          value={where.findLast(isOfFacet)}
          options={facet.values.map((value) => [value.where, value.label])}
          onPick={pick}
        />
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
    </>
  );
}
