import { useEffect } from "preact/hooks";
import type { WorkStatus } from "../../actions/work.ts";
import { href } from "../parts/address.ts";
import { call } from "../parts/api.ts";
import { Empty, Title } from "../parts/controls.tsx";
import { Failed, Loaded, useAttempt, useLoad, Waiting } from "../parts/load.tsx";
import { go, route } from "../parts/route.ts";

const megabytes = (bytes: number): string => Math.round(bytes / 1e6).toLocaleString("en-US");

const Back = () => (
  <button type="button" onClick={() => history.back()}>
    Go back
  </button>
);

export function Question({ work: { id, question } }: { work: WorkStatus }) {
  const reply = useAttempt((agrees: boolean) => call("reply", { id, agrees }));
  return (
    <section class="box" role="alert">
      <h2>May Moot go ahead?</h2>
      <p class="question">{question}</p>
      {reply.error && <Failed error={reply.error} />}
      <div class="row">
        <button type="button" class="primary" onClick={() => reply.attempt(true)}>
          Yes, go ahead
        </button>
        <button type="button" onClick={() => reply.attempt(false)}>
          No
        </button>
      </div>
    </section>
  );
}

function Preparing({ work: { id, latest } }: { work: WorkStatus }) {
  const cancel = useAttempt(() => call("pause", { id }));
  const download = latest?.type === "download" && latest.done < latest.total ? latest : undefined;
  return (
    <section class="box">
      {download ? (
        <label>
          <span class="lead">Downloading the model</span>
          <progress value={download.done} max={download.total} />
          <span class="hint">{`${megabytes(download.done)} of ${megabytes(download.total)} MB. It is kept for later runs.`}</span>
        </label>
      ) : (
        <Waiting>Getting the model ready…</Waiting>
      )}
      <p class="hint">You can close this tab. The work goes on for as long as Moot is running.</p>
      <p>
        <button type="button" onClick={() => cancel.attempt()}>
          Cancel
        </button>
      </p>
    </section>
  );
}

function Step({ work }: { work: WorkStatus }) {
  const { run, ended, question } = work;
  const hasFailed = ended && (ended.failure !== undefined || !run);
  useEffect(() => {
    if (run && !hasFailed) go(href(["run", run]), { replace: true });
  }, [run, hasFailed]);
  if (!hasFailed) return question ? <Question work={work} /> : <Preparing work={work} />;
  return (
    <>
      {ended.failure && !ended.isDeclined ? <Failed error={ended.failure} /> : <p>Nothing was started.</p>}
      <Back />
    </>
  );
}

/** Approved work, until its first call: a consent, a download, or why it cannot start. */
export function Starting() {
  const [, id] = route.value.parts;
  const loading = useLoad(() => call("work", {}), [], { everyMs: 200 });
  return (
    <div class="column">
      <Title>Starting</Title>
      <Loaded from={loading} waiting="Starting…">
        {({ work }) => {
          const own = work.find((each) => each.id === id);
          if (own) return <Step work={own} />;
          return (
            <Empty title="This is no longer starting.">
              <a href="#/runs">See the runs</a>
            </Empty>
          );
        }}
      </Loaded>
    </div>
  );
}
