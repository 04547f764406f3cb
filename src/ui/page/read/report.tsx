import type { RunChoices } from "../../../operations/choices.ts";
import { Markup } from "../parts/controls.tsx";
import { Loaded, useLoad } from "../parts/load.tsx";
import { go } from "../parts/route.ts";
import { CutFilters, cutFacets, fitsNobody, Nobody } from "./cut.tsx";
import { facetOptions, Pick } from "./pick.tsx";
import { cutHere, hereWith } from "./place.ts";
import type { ResultProps } from "./props.ts";
import { callOnce } from "./recent.ts";

function CutBar({ choices }: { choices: RunChoices }) {
  const options = facetOptions(cutFacets(choices));
  if (options.length === 0) return null;
  return (
    <div class="pickers no-print">
      <Pick
        label="Group by"
        none="The study's own groups"
        value={cutHere().by[0]}
        options={options}
        onPick={(by) => go(hereWith({ by }))}
      />
      <CutFilters choices={choices} />
    </div>
  );
}

export function ReportView({ run, version, choices }: ResultProps & { choices?: RunChoices }) {
  const input = { run: run.run, ...cutHere() };
  const loading = useLoad(() => callOnce("report", input, version), [input], { version });
  return (
    <>
      {choices && run.valid > 0 && <CutBar choices={choices} />}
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
          {({ html }) => <Markup html={html} class="whole-report" />}
        </Loaded>
      )}
    </>
  );
}
