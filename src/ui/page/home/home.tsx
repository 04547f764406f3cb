import { either } from "../../../text/words.ts";
import { RunList, useRuns } from "../find/run-list.tsx";
import { useTitle } from "../parts/controls.tsx";
import { Loaded, useLoad } from "../parts/load.tsx";
import { allBackends, type Backends, backendLabel, loadBackends } from "../run/backends.ts";

const RECENT = 5;

const STEPS = {
  "Show it": "Paste a pitch or drop in a screenshot. Add other versions, or prices.",
  "Ask many": "Each simulated respondent answers your questions alone. Code does the counting.",
  "Read why": "Get the answer, the reasons for and against, and how far to trust it.",
};

const FirstVisit = () => (
  <ol class="bare steps">
    {Object.entries(STEPS).map(([title, text]) => (
      <li key={title} class="box">
        <strong>{title}</strong>
        <p class="hint">{text}</p>
      </li>
    ))}
  </ol>
);

function ReadyModels({ backends }: { backends: Backends }) {
  const ready = allBackends(backends).filter(({ state }) => state === "ok");
  const names = either(
    ready.map(({ name }) => backendLabel(name)),
    "and",
  );
  return (
    <div class="box row">
      <span class={ready.length ? "tag good" : "tag"}>{ready.length ? "Ready" : "No model yet"}</span>
      <span class="grow">
        {names ||
          "Your first run can download a small, free model (6 GB). It asks first. A stronger one gives far better answers."}
      </span>
      <a href="#/models">{ready.length ? "All models" : "How to get one"}</a>
    </div>
  );
}

export function Home() {
  useTitle("Start");
  const runs = useRuns({ limit: RECENT });
  const backends = useLoad(loadBackends, []);
  const isFirstVisit = runs.data?.total === 0;
  return (
    <div class="column">
      <div class="welcome">
        <h1>Rehearse a decision with many AI agents</h1>
        <p>
          Test an offer on simulated buyers, or have a council debate a question. They are not people: confirm what
          matters with real ones.
        </p>
        <div class="row">
          <a class={isFirstVisit ? "button primary" : "button"} href="#/studies/example">
            Try a worked example
          </a>
          <a class="button" href="#/studies">
            Start your own
          </a>
        </div>
      </div>
      <Loaded from={runs} waiting="Looking for runs…">
        {(found) =>
          found.total + found.starting.length === 0 ? (
            <FirstVisit />
          ) : (
            <>
              <h2 class="plain">Latest runs</h2>
              <RunList {...found} />
              {found.total > RECENT && <a href="#/runs">{`All ${found.total} runs`}</a>}
            </>
          )
        }
      </Loaded>
      <h2 class="plain">Who can answer</h2>
      <Loaded from={backends} waiting="Looking for models…">
        {(data) => <ReadyModels backends={data} />}
      </Loaded>
    </div>
  );
}
