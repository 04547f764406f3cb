import { useLayoutEffect } from "preact/hooks";
import type { RunChoices } from "../../../operations/choices.ts";
import type { Html } from "../../../render/markup.ts";
import { Empty, Markup } from "../parts/controls.tsx";
import { Pick } from "../parts/fields.tsx";
import { Loaded, useLoad } from "../parts/load.tsx";
import { go, route } from "../parts/route.ts";
import { CutFilters, cutFacets, fitsNobody, Nobody } from "./cut.tsx";
import { facetOptions } from "./pick.tsx";
import { cutHere, hereWith } from "./place.ts";
import type { ResultProps } from "./props.ts";
import { callOnce } from "./recent.ts";

function CutBar({ choices }: { choices: RunChoices }) {
  const options = facetOptions(cutFacets(choices));
  if (options.length === 0) return null;
  return (
    <div class="choosers no-print">
      <Pick
        label="Group by"
        none="The study's own groups"
        value={cutHere().by[0]}
        options={options}
        onPick={(by) => go(hereWith({ by }))}
      />
      <CutFilters choices={choices} />
      <p class="hint">Click a bar, a theme or an underlined number to read the answers behind it.</p>
    </div>
  );
}

/** By run: how far down its report was when the reader left it, as to open a card. */
const scrolled = new Map<string, number>();

function WholeReport({ run, html }: { run: string; html: Html }) {
  useLayoutEffect(() => {
    if (scrolled.has(run)) scrollTo(0, scrolled.get(run) ?? 0);
    scrolled.clear();
    return () => {
      if (route.peek().parts[2] === "card") scrolled.set(run, scrollY);
    };
  }, [run]);
  return <Markup html={html} class="whole-report" />;
}

export function ReportView({ run, version, choices }: ResultProps & { choices?: RunChoices }) {
  const input = { run: run.run, ...cutHere() };
  const loading = useLoad(() => callOnce("report", input, version), [input], { version });
  if (run.valid + run.invalid + run.failed === 0 && run.missing > 0)
    return (
      <Empty title="No answers yet.">
        <p class="hint">The report fills in here as they come.</p>
      </Empty>
    );
  return (
    <>
      {choices && run.valid > 0 && run.kind !== "fanout" && <CutBar choices={choices} />}
      {choices?.isUnsorted && run.state !== "running" && (
        <p class="row offer no-print">
          <span class="grow">Some answers in words are not sorted into themes yet.</span>
          <a class="button" href={hereWith({ open: "themes" })}>
            Sort into themes
          </a>
        </p>
      )}
      {fitsNobody(loading) ? (
        <Nobody />
      ) : (
        <Loaded from={loading} waiting="Counting the answers…">
          {({ html }) => <WholeReport run={run.run} html={html} />}
        </Loaded>
      )}
    </>
  );
}
