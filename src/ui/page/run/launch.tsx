import { useState } from "preact/hooks";
import type { WorkRequest } from "../../actions/work.ts";
import { href } from "../parts/address.ts";
import { call } from "../parts/api.ts";
import { Dialog, Field } from "../parts/controls.tsx";
import { Pick, TextField } from "../parts/fields.tsx";
import { Failed, Loaded, useAttempt, useLoad } from "../parts/load.tsx";
import { go } from "../parts/route.ts";
import { type Backends, backendLabel, loadBackends, usableBackends } from "./backends.ts";
import { Forecast } from "./forecast.tsx";

interface LaunchProps {
  title: string;
  request: WorkRequest;
  onClose(): void;
}

const NO_PRICE = "No price is known for this model, so spending cannot be capped. Empty this, or choose another model.";

/** As typed. An empty text leaves the choice to the run or the settings. */
interface Choices {
  backend: string;
  model: string;
  cap: string;
}

function withChoices({ task, input }: WorkRequest, { backend, model, cap }: Choices): WorkRequest {
  const chosen = {
    backend: backend || undefined,
    model: model.trim() || undefined,
    maxCost: cap ? Number(cap) : undefined,
  };
  return { task, input: { ...input, ...chosen } } as WorkRequest;
}

function Approval({ request, backends, onClose }: Omit<LaunchProps, "title"> & { backends: Backends }) {
  const [choices, setChoices] = useState<Choices>({ backend: String(request.input.backend ?? ""), model: "", cap: "" });
  const choose = (change: Partial<Choices>): void => setChoices({ ...choices, ...change });
  const uncapped = withChoices(request, { ...choices, cap: "" });
  const plan = useLoad(() => call("forecast", uncapped), [choices.backend, choices.model.trim()]);
  const isCapRefused = choices.cap !== "" && plan.data?.forecast.some(({ refusesCap }) => refusesCap);
  const chosen = withChoices(request, choices);
  const start = useAttempt(async () => {
    const { id } = await call("start", { ...chosen, input: { ...chosen.input, approved: true } } as WorkRequest);
    go(href(["starting", id]));
  });
  const isNew = !("run" in request.input);
  const offered = usableBackends(backends).map(({ name, state }): [string, string] => [
    name,
    backendLabel(name) + (state === "ok" ? "" : " (a download)"),
  ]);
  const isUsual = ([name]: [string, string]): boolean => isNew && name === backends.defaultBackend;
  const [, usual = backendLabel(backends.defaultBackend)] = offered.find(isUsual) ?? [];
  return (
    <>
      <Pick
        label="Who answers"
        none={isNew ? `${usual}: the default` : "The same as before, or else the default"}
        value={offered.some((own) => isUsual(own) && own[0] === choices.backend) ? "" : choices.backend}
        options={offered.filter((own) => !isUsual(own))}
        onPick={(backend = "") => choose({ backend, model: "" })}
      />
      <div class="pair">
        <TextField
          label="Model"
          hint="Leave it empty for the usual one."
          value={choices.model}
          onChange={(model) => choose({ model })}
        />
        <Field
          label="Spend at most, in US dollars"
          hint="The run pauses before it would cost more."
          problems={isCapRefused ? [NO_PRICE] : []}
        >
          {(control) => (
            <input
              {...control}
              type="number"
              min="0"
              step="any"
              value={choices.cap}
              onInput={(e) => choose({ cap: e.currentTarget.value })}
            />
          )}
        </Field>
      </div>
      <div class="plan">
        <Loaded from={plan} waiting="Working out the calls and the cost…">
          {(data) => <Forecast plan={data} />}
        </Loaded>
      </div>
      {start.error && <Failed error={start.error} />}
      <div class="row buttons">
        <button type="button" onClick={onClose}>
          Not now
        </button>
        <button
          type="button"
          class="primary"
          disabled={!plan.data || isCapRefused || start.isBusy}
          onClick={() => start.attempt()}
        >
          Approve and start
        </button>
      </div>
    </>
  );
}

/** Shows who will answer and what it will take, and starts the work on approval. It then goes to the run. */
export function Launch({ title, request, onClose }: LaunchProps) {
  const backends = useLoad(loadBackends, []);
  return (
    <Dialog title={title} onClose={onClose}>
      <Loaded from={backends} waiting="Looking for models…">
        {(data) => <Approval request={request} backends={data} onClose={onClose} />}
      </Loaded>
    </Dialog>
  );
}
