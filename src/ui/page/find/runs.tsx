import { href } from "../parts/address.ts";
import { Empty, Pager, Title } from "../parts/controls.tsx";
import { Loaded } from "../parts/load.tsx";
import { go, route } from "../parts/route.ts";
import { RunList, useRuns } from "./run-list.tsx";

const PAGE = 20;

function Nothing({ search }: { search?: string }) {
  if (search) return <Empty title="No run has all those words." />;
  return (
    <Empty title="No runs yet.">
      <p class="hint">Runs appear here, whether you start them in this app, in a terminal or through an assistant.</p>
      <p>
        <a href="#/studies">Start a study</a>
      </p>
    </Empty>
  );
}

export function Runs() {
  const { query } = route.value;
  const search = query.get("search") || undefined;
  const offset = Number(query.get("from")) || 0;
  const loading = useRuns({ limit: PAGE, offset, search });
  return (
    <div class="column">
      <Title>Runs</Title>
      <search class="row">
        <span class="grow">
          <input
            type="search"
            aria-label="Search the runs"
            placeholder="Search titles, questions and material"
            maxLength={200}
            defaultValue={search}
            onInput={(e) => go(href(["runs"], { search: e.currentTarget.value || undefined }), { replace: true })}
          />
        </span>
        <a class="button" href="#/compare">
          Compare two
        </a>
      </search>
      <Loaded from={loading} waiting="Looking for runs…">
        {(found) => (
          <>
            {found.total + found.starting.length ? <RunList {...found} /> : <Nothing search={search} />}
            <Pager
              offset={offset}
              size={PAGE}
              total={found.total}
              hrefAt={(from) => href(["runs"], { search, from })}
            />
          </>
        )}
      </Loaded>
    </div>
  );
}
