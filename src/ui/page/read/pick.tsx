import { useState } from "preact/hooks";
import type { Facet } from "../../../kinds/reading.ts";
import { Pick } from "../parts/fields.tsx";
import { apart, together } from "./filters.ts";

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

const signOf = (filter: string): string | undefined => /[<>=]/.exec(filter)?.[0];

/** Narrows down the cards: pick a trait or an answer, and then any of its values. A number can have a limit at each end. */
export function Filters({ label, facets, where: joined, onChange: onJoined }: FiltersProps) {
  const [field, setField] = useState<string>();
  const where = apart(facets, joined);
  const onChange = (singles: string[]): void => onJoined(together(singles));
  const offered = facets.find((own) => own.field === field)?.values;
  const held = where.filter((filter) => offered?.some((value) => value.where === filter));
  function pick(picked = ""): void {
    const replaced = held.filter((filter) => signOf(filter) !== "=" && signOf(filter) === signOf(picked));
    if (picked) onChange([...where.filter((filter) => !replaced.includes(filter)), picked]);
  }
  const none = where.length ? "Add a filter…" : "Everyone";
  return (
    <>
      <Pick label={label} none={none} value={field} options={facetOptions(facets)} onPick={setField} />
      {offered && (
        <Pick
          label="Is"
          none={held.length ? "Add another…" : "Anything"}
          options={offered.filter((value) => !held.includes(value.where)).map((value) => [value.where, value.label])}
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
