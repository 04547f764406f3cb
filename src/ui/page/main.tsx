import { type ComponentType, render } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Compose } from "./compose/compose.tsx";
import { Compare } from "./find/compare.tsx";
import { Runs } from "./find/runs.tsx";
import { Home } from "./home/home.tsx";
import { Models } from "./home/models.tsx";
import { Empty, Title } from "./parts/controls.tsx";
import { followAddress, route } from "./parts/route.ts";
import { RunScreen } from "./run/run.tsx";
import { Starting } from "./run/starting.tsx";

/** By the first part of the address. */
const SCREENS = new Map<string | undefined, ComponentType>([
  [undefined, Home],
  ["studies", Compose],
  ["runs", Runs],
  ["run", RunScreen],
  ["starting", Starting],
  ["compare", Compare],
  ["models", Models],
]);

const LINKS = { runs: "Runs", models: "Models" };

const Missing = () => (
  <>
    <Title>Nothing is here</Title>
    <Empty title="This address names no view.">
      <a href="#/">Go to the start</a>
    </Empty>
  </>
);

function App() {
  const [first, second] = route.value.parts;
  const Screen = SCREENS.get(first) ?? Missing;
  const main = useRef<HTMLElement>(null);
  const view = `${first}/${second}`;
  const firstView = useRef(view);
  // A keyboard or a screen reader goes on from the top of the new view, as after a page load.
  useEffect(() => {
    if (view === firstView.current) return;
    firstView.current = "";
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [view]);
  return (
    <>
      <header class="top">
        <nav aria-label="Main">
          <a class="brand" href="#/">
            Moot
          </a>
          {Object.entries(LINKS).map(([part, name]) => (
            <a key={part} href={`#/${part}`} aria-current={part === first ? "page" : undefined}>
              {name}
            </a>
          ))}
          <a class="button primary" href="#/studies">
            New study
          </a>
        </nav>
      </header>
      <main ref={main} tabIndex={-1}>
        <Screen key={view} />
      </main>
    </>
  );
}

followAddress();
render(<App />, document.body);
