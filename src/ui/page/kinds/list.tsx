import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { ListPage, Wanted } from "../../../kinds/listing.ts";
import { href } from "../parts/address.ts";
import { Empty, Pager } from "../parts/controls.tsx";
import { Loaded, useLoad } from "../parts/load.tsx";
import { route } from "../parts/route.ts";
import type { ResultProps } from "../read/props.ts";

interface ListProps<R> extends ResultProps {
  /** What is listed: "findings". It is the tab's part of the address too. */
  noun: string;
  load(input: Wanted & { run: string }): Promise<ListPage<R>>;
  /** What to say where the run has none at all. */
  none: string;
  everyMs?: number;
  children(row: R, reload: () => void): ComponentChildren;
}

/** One page of a run's findings, items or tasks, under its filters. The address holds both. */
export function List<R extends { id: string }>({ run, version, noun, load, none, everyMs, children }: ListProps<R>) {
  const { query } = route.value;
  const only = query.get("only") || undefined;
  const offset = Math.max(0, Math.trunc(Number(query.get("from"))) || 0);
  // The rows stay until the next have come, so that the filters keep the focus.
  const refreshing = { version: `${version} ${only} ${offset}`, everyMs };
  const loading = useLoad(() => load({ run: run.run, only, offset }), [run.run], refreshing);
  const parts = ["run", run.run, noun];
  const top = useRef<HTMLElement>(null);
  useEffect(() => top.current?.scrollIntoView({ block: "nearest" }), [offset]);
  return (
    <>
      <p class="notice">{run.disclosure}</p>
      <Loaded from={loading} waiting={`Reading the ${noun}…`}>
        {({ filters, rows, size, total }) => (
          <>
            <nav ref={top} class="row list-filters no-print" aria-label={`Which ${noun}`} hidden={filters.length < 2}>
              {filters.map(({ key, label, count }) => (
                <a
                  key={key}
                  href={href(parts, { only: key || undefined })}
                  aria-current={key === (only ?? "") || undefined}
                >
                  {label} <span>{count.toLocaleString("en-US")}</span>
                </a>
              ))}
            </nav>
            {rows.length === 0 && <Empty title={only || offset ? `No such ${noun}.` : none} />}
            {rows.map((row) => (
              <article key={row.id} class="box entry">
                {children(row, loading.reload)}
              </article>
            ))}
            <Pager offset={offset} size={size} total={total} hrefAt={(from) => href(parts, { only, from })} />
          </>
        )}
      </Loaded>
    </>
  );
}
