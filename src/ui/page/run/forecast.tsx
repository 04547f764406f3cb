import { count, points } from "../../../text/words.ts";
import type { OutputOf } from "../parts/api.ts";
import { backendLabel } from "./backends.ts";

type Plan = OutputOf<"forecast">;
type Part = Plan["forecast"][number];

function costText({ billing, costUsd }: Part): string {
  if (billing === "free") return "Free";
  if (billing === "plan") return "Within your subscription";
  if (!costUsd) return "Price unknown";
  return costUsd[1] < 0.01 ? "Under a cent" : costUsd.map((usd) => `$${usd.toFixed(2)}`).join(" to ");
}

function Audit({ audit }: Pick<Part, "audit">) {
  if (!audit)
    return (
      <p class="hint">
        This model has not been audited, so nothing shows yet that it can judge. <a href="#/models">Audit it</a>
      </p>
    );
  const { passed, controls, error, uniformError } = audit;
  const score = `It got ${controls.passed} of ${controls.of} checks right, on offers whose right order is known.`;
  const miss =
    error === null
      ? ""
      : ` It missed real people's answers by ${points(error)} on average; a blind guess misses by ${points(uniformError ?? 0)}.`;
  return (
    <p class={passed ? "hint" : "notice"}>{`This model ${passed ? "passed" : "failed"} its audit. ${score}${miss}`}</p>
  );
}

export function Forecast({ plan }: { plan: Plan }) {
  if (plan.forecast.length === 0)
    return (
      <p>{plan.calls ? `Your assistant is to answer ${count(plan.calls, "more question")}.` : "No call is needed."}</p>
    );
  return (
    <>
      {plan.forecast.map((part) => (
        <section key={`${part.backend} ${part.model}`} class="box forecast">
          <dl>
            <div>
              <dt>Calls</dt>
              <dd>{part.calls.toLocaleString("en-US")}</dd>
            </div>
            <div>
              <dt>Cost</dt>
              <dd>{costText(part)}</dd>
            </div>
            <div>
              <dt>Model</dt>
              <dd>{part.model ?? backendLabel(part.backend)}</dd>
            </div>
          </dl>
          <Audit audit={part.audit} />
        </section>
      ))}
      <details>
        <summary>How this was worked out</summary>
        {plan.notes.map((note) => (
          <p key={note} class="hint">
            {note}
          </p>
        ))}
      </details>
    </>
  );
}
