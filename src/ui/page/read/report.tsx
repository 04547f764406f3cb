import { call } from "../parts/api.ts";
import { Markup } from "../parts/controls.tsx";
import { Loaded, useLoad } from "../parts/load.tsx";
import type { ResultProps } from "./tabs.ts";

export function ReportView({ run: { run }, version }: ResultProps) {
  const loading = useLoad(() => call("report", { run }), [run], { version });
  return (
    <Loaded from={loading} waiting="Counting the answers…">
      {({ html }) => <Markup html={html} class="whole-report" />}
    </Loaded>
  );
}
