import { useState } from "preact/hooks";
import { capitalized, withStop } from "../../../text/words.ts";
import { Title } from "../parts/controls.tsx";
import { Failed, Loaded, useLoad } from "../parts/load.tsx";
import { allBackends, type Backends, backendLabel, loadBackends } from "../run/backends.ts";
import { Launch } from "../run/launch.tsx";

const LOCAL =
  "It is free and private, and can rank plainly different offers. Its percentages mean little, and it cannot see pictures.";

type Backend = Backends["checks"][number];

function HowToGet({ name, fix }: Backend) {
  if (name === "local")
    return <p class="hint">Choose it when you run a study. Moot asks before it downloads anything.</p>;
  if (!fix) return null;
  return (
    <details>
      <summary>How to set it up</summary>
      <p class="hint">In the terminal where Moot runs, press Ctrl-C, do this, and start “moot ui” again.</p>
      <pre>
        <code>{fix}</code>
      </pre>
    </details>
  );
}

function BackendRow({ backend, isDefault, onAudit }: { backend: Backend; isDefault: boolean; onAudit(): void }) {
  const { name, state, detail } = backend;
  const isReady = state === "ok";
  return (
    <li class="box">
      <div class="row">
        <strong>{backendLabel(name)}</strong>
        <span class={isReady ? "tag good" : "tag"}>{isReady ? "Ready" : "Not set up"}</span>
        {isDefault && <span class="tag">Default</span>}
        <span class="grow" />
        {isReady && (
          <button type="button" aria-label={`Audit ${backendLabel(name)}`} onClick={onAudit}>
            Audit
          </button>
        )}
      </div>
      {name === "local" && <p class="hint">{LOCAL}</p>}
      <p class="hint">{withStop(detail.startsWith(name) ? detail : capitalized(detail))}</p>
      {!isReady && <HowToGet {...backend} />}
    </li>
  );
}

const OWN_SERVER = 'endpoints:\n  office: { baseUrl: "http://127.0.0.1:8000/v1", model: my-model }';

const OwnServer = () => (
  <li class="box">
    <strong>Your own server</strong>
    <p class="hint">Any server that speaks OpenAI's API, such as vLLM or LM Studio.</p>
    <details>
      <summary>How to add it</summary>
      <p class="hint">
        Add these lines to ~/.moot/config.yml, with your address and model, and open this page again. The guide
        docs/backends.md says how to give it a key.
      </p>
      <pre>
        <code>{OWN_SERVER}</code>
      </pre>
    </details>
  </li>
);

export function Models() {
  const loading = useLoad(() => loadBackends(true), []);
  const [audited, setAudited] = useState<string>();
  const readyFirst = (a: Backend, b: Backend): number => Number(b.state === "ok") - Number(a.state === "ok");
  return (
    <div class="column">
      <Title note="Any one that is ready will do. An audit tests a model on offers whose right order is known. Keys stay in your terminal.">
        Models
      </Title>
      <Loaded from={loading} waiting="Looking for models…">
        {(backends) => (
          <>
            {backends.checks.flatMap(({ area, name, state, detail }) =>
              area !== "backend" && state === "fail" ? <Failed key={name} error={`${name}: ${detail}`} /> : [],
            )}
            <ul class="bare">
              {allBackends(backends)
                .toSorted(readyFirst)
                .map((backend) => (
                  <BackendRow
                    key={backend.name}
                    backend={backend}
                    isDefault={backend.name === backends.defaultBackend}
                    onAudit={() => setAudited(backend.name)}
                  />
                ))}
              <OwnServer />
            </ul>
          </>
        )}
      </Loaded>
      {audited && (
        <Launch
          title="Audit a model"
          request={{ task: "audit", input: { backend: audited } }}
          onClose={() => setAudited(undefined)}
        />
      )}
    </div>
  );
}
