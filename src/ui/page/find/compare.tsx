import { useState } from "preact/hooks";
import type { ComparableRun } from "../../../operations/comparable.ts";
import { clip } from "../../../text/words.ts";
import { href } from "../parts/address.ts";
import { call } from "../parts/api.ts";
import { Empty, Field, Markup, Title } from "../parts/controls.tsx";
import { Loaded, useLoad } from "../parts/load.tsx";
import { go, route } from "../parts/route.ts";

const REFRESH_MS = 2000;

function nameOf({ run, title, shown, createdAt }: ComparableRun): string {
  const when = new Date(createdAt).toLocaleString("en-US", { dateStyle: "medium", timeStyle: "medium" });
  return [clip(title, 60), ...shown, when, run.slice(-4)].join(" · ");
}

interface PickerProps {
  label: string;
  runs: ComparableRun[];
  chosen?: string;
  choose(run: string): void;
}

function Picker({ label, runs, chosen, choose }: PickerProps) {
  return (
    <div>
      <Field label={label}>
        {(control) => (
          <select
            {...control}
            value={chosen ?? ""}
            disabled={!chosen && !runs.length}
            onChange={(e) => choose(e.currentTarget.value)}
          >
            <option value="">Choose a run</option>
            {chosen && !runs.some(({ run }) => run === chosen) && <option value={chosen}>{chosen}</option>}
            {runs.map((candidate) => (
              <option key={candidate.run} value={candidate.run}>
                {nameOf(candidate)}
              </option>
            ))}
          </select>
        )}
      </Field>
      {chosen && (
        <a class="button" href={href(["run", chosen])} aria-label={`Open ${label}`}>
          Open
        </a>
      )}
    </div>
  );
}

function Comparison({ a, b }: { a: string; b: string }) {
  const [isGrowing, setGrowing] = useState(true);
  async function load() {
    const compared = await call("compare", { a, b });
    setGrowing(compared.complete === false);
    return compared;
  }
  const loading = useLoad(load, [a, b], { everyMs: isGrowing ? REFRESH_MS : undefined });
  return (
    <Loaded from={loading} waiting="Comparing the answers…">
      {({ html, obstacle }) =>
        html ? (
          <Markup html={html} class="compared" />
        ) : (
          <Empty title="These two cannot be compared.">
            <p>{obstacle.reason}</p>
            <p>{obstacle.advice}</p>
          </Empty>
        )
      }
    </Loaded>
  );
}

const NothingPairs = ({ title }: { title: string }) => (
  <Empty title={title}>
    <p class="hint">Two runs can be compared if they asked the same cards the same question, about one version each.</p>
    <p>
      To get such a pair, open <a href="#/runs">a run</a> and choose “Copy to a new study”. Change what is shown, keep
      the audience, the number of cards and the leading question, and run it.
    </p>
  </Empty>
);

/** A copy keeps its title, so the original is taken to be the last such run before it. */
function originalOf(runs: ComparableRun[], copy?: string): string | undefined {
  const place = runs.findIndex(({ run }) => run === copy);
  return runs.slice(place + 1).find(({ pairs, title }) => pairs && title === runs[place]?.title)?.run;
}

export function Compare() {
  const [a, picked] = ["a", "b"].map((key) => route.value.query.get(key) || undefined);
  // The lists stay while the next ones load, so that a picker keeps the focus.
  const loading = useLoad(() => call("comparable", { a }).then((found) => ({ ...found, about: a })), [], {
    version: a,
  });
  const b = picked ?? (loading.data?.about === a ? originalOf(loading.data?.runs ?? [], a) : undefined);
  return (
    <div class="column">
      <Title note="See whether the same cards answered differently in two runs.">Compare two runs</Title>
      <Loaded from={loading} waiting="Looking for runs…">
        {({ runs, about, obstacle }) => {
          if (!a && !b && runs.length < 2) return <NothingPairs title="There are not yet two runs to compare." />;
          const partners = runs.filter(({ run, pairs }) => pairs || run === b);
          return (
            <>
              <div class="run-pair">
                <Picker
                  label="Run A"
                  runs={runs}
                  chosen={a}
                  choose={(run) => go(href(["compare"], { a: run || undefined, b: picked }))}
                />
                <Picker
                  label="Run B"
                  runs={partners}
                  chosen={b}
                  choose={(run) => go(href(["compare"], { a, b: run || undefined }))}
                />
              </div>
              {a && about === a && !b && partners.length === 0 && (
                <NothingPairs
                  title={obstacle ? `${obstacle.reason} ${obstacle.advice}` : "No other run pairs with this one."}
                />
              )}
            </>
          );
        }}
      </Loaded>
      {a && b && <Comparison key={`${a} ${b}`} a={a} b={b} />}
    </div>
  );
}
