import { useEffect, useRef } from "preact/hooks";
import type { ShownJob, ShowResult } from "../../../operations/show.ts";
import type { Exchange } from "../../../store/exchanges.ts";
import type { Attempt } from "../../../store/lines.ts";
import { call } from "../parts/api.ts";
import { Loaded, useLoad } from "../parts/load.tsx";
import { route } from "../parts/route.ts";
import type { ResultProps } from "./props.ts";
import { SaidList, traitLabel, traitsOf, traitText } from "./said.tsx";

const STANDINGS: Record<string, [words: string, tone: string]> = {
  valid: ["Counted", "good"],
  invalid: ["No usable answer", "bad"],
  failed: ["Failed", "bad"],
};

function troubleOf({ answer, problems, fault }: Attempt): string | undefined {
  if (answer) return undefined;
  return problems ? `The reply could not be used: ${problems.join(" ")}` : fault && `It failed: ${fault}`;
}

function factsOf({ backend, model, at, usage }: Attempt): string {
  const by = backend === "host" ? "an AI assistant" : (model ?? backend);
  const tokens = usage && `${usage.input} tokens in, ${usage.output} out`;
  return [by, new Date(at).toLocaleString(), tokens].filter(Boolean).join(" · ");
}

const Verbatim = ({ title, text }: { title: string; text: string }) => (
  <details>
    <summary>{title}</summary>
    <pre>
      <code>{text}</code>
    </pre>
  </details>
);

function ExchangeView({ exchange: { brief, attempt, rebuilt }, name }: { exchange: Exchange; name?: string }) {
  const trouble = attempt && troubleOf(attempt);
  const sent = [brief.shared, brief.own].filter(Boolean).join("\n\n");
  return (
    <div class="exchange">
      {attempt && <p class="hint">{[name, factsOf(attempt)].filter(Boolean).join(" · ")}</p>}
      {trouble && <p class="problem">{trouble}</p>}
      {rebuilt && <p class="hint">The run did not keep what it sent. This is how it would read today.</p>}
      <Verbatim title="What was sent" text={sent} />
      {attempt?.reply && <Verbatim title="What came back" text={attempt.reply} />}
    </div>
  );
}

function JobView({ job: { title, standing, told, pictures, exchanges } }: { job: ShownJob }) {
  const [words, tone] = STANDINGS[standing] ?? ["No answer yet", ""];
  return (
    <section class="box">
      <div class="row">
        <h3 class="grow">{title ?? "Answer"}</h3>
        <span class={`tag ${tone}`}>{words}</span>
      </div>
      {told && <SaidList told={told} />}
      {pictures && <p class="hint">Pictures sent with it: {pictures.length}</p>}
      {exchanges.map((exchange, i) => (
        <ExchangeView key={i} exchange={exchange} name={exchanges.length > 1 ? `Try ${i + 1}` : undefined} />
      ))}
    </section>
  );
}

/** An item's jobs belong to several cards, so none of them is described. */
function Who({ shown: { card }, unit }: { shown: ShowResult; unit: string }) {
  const traits = unit.startsWith(card.id) ? traitsOf(card) : [];
  return (
    <dl class="traits">
      {traits.map(([name, value]) => (
        <div key={name}>
          <dt>{traitLabel(name)}</dt>
          <dd>{traitText(value)}</dd>
        </div>
      ))}
    </dl>
  );
}

export function CardView({ run: { run, disclosure }, version }: ResultProps) {
  const unit = route.value.parts[3] ?? "";
  const loading = useLoad(() => call("show", { run, unit }), [run, unit], { version });
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [unit]);
  return (
    <div class="card-view">
      <p class="notice">{disclosure}</p>
      <div class="row">
        <h2 class="plain grow" ref={heading} tabIndex={-1}>
          {unit}
        </h2>
        {history.length > 1 && (
          <button type="button" class="quiet no-print" onClick={() => history.back()}>
            Back
          </button>
        )}
      </div>
      <Loaded from={loading} waiting="Reading what was sent and said…">
        {(shown) => (
          <>
            <Who shown={shown} unit={unit} />
            {shown.jobs.map((job) => (
              <JobView key={job.job} job={job} />
            ))}
          </>
        )}
      </Loaded>
    </div>
  );
}
