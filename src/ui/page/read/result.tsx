import { href } from "../parts/address.ts";
import { Empty, Title } from "../parts/controls.tsx";
import { route } from "../parts/route.ts";
import { CardView } from "./card.tsx";
import { ReportView } from "./report.tsx";
import { type ResultProps, TABS } from "./tabs.ts";

const REPORT = { part: "", label: "Report", View: ReportView };

const Missing = () => <Empty title="This run has no such view." />;

export function RunResultView({ run, version }: ResultProps) {
  const [, , part = ""] = route.value.parts;
  const tabs = [REPORT, ...TABS.filter(({ kinds }) => kinds.includes(run.kind))];
  const View = part === "card" ? CardView : (tabs.find((tab) => tab.part === part)?.View ?? Missing);
  return (
    <div class="result">
      <Title>{run.title}</Title>
      <nav class="tabs no-print" aria-label="Views of this run">
        {tabs.map((tab) => (
          <a
            key={tab.part}
            href={href(["run", run.run, tab.part].filter(Boolean))}
            aria-current={tab.part === part ? "page" : undefined}
          >
            {tab.label}
          </a>
        ))}
      </nav>
      <View run={run} version={version} />
    </div>
  );
}
