import { call } from "../parts/api.ts";
import { Loaded, useLoad } from "../parts/load.tsx";
import { route } from "../parts/route.ts";
import { RunResultView } from "../read/result.tsx";

export function RunScreen() {
  const [, id = ""] = route.value.parts;
  const loading = useLoad(() => call("inspect", { run: id }), [id], { everyMs: 1000 });
  return (
    <Loaded from={loading} waiting="Opening the run…">
      {(run) => <RunResultView run={run} version={`${run.state} ${run.valid} ${run.spend.calls}`} />}
    </Loaded>
  );
}
