import type { ComponentType } from "preact";
import type { RunChoices } from "../../../operations/choices.ts";
import type { InspectResult } from "../../../operations/inspect.ts";
import { href } from "../parts/address.ts";
import { call } from "../parts/api.ts";
import { Empty, Title } from "../parts/controls.tsx";
import { Failed, useLoad } from "../parts/load.tsx";
import { route } from "../parts/route.ts";
import { AnswersDialog, AnswersView } from "./answers.tsx";
import { AskDialog, ThemesDialog } from "./ask.tsx";
import { CalibrateDialog } from "./calibrate.tsx";
import { CardView } from "./card.tsx";
import { DownloadDialog } from "./download.tsx";
import { cutHere, hereWith, type ReadingProps, valueHere } from "./place.ts";
import type { ResultProps } from "./props.ts";
import { ReportView } from "./report.tsx";
import { TABS } from "./tabs.ts";

interface Tab {
  part: string;
  label: string;
  View: ComponentType<ResultProps & Partial<ReadingProps>>;
}

const REPORT: Tab = { part: "", label: "Report", View: ReportView };
const ANSWERS: Tab = { part: "answers", label: "Answers", View: AnswersView };
const KINDS_WITH_ANSWERS = ["panel", "jury"];

interface Tool {
  View: ComponentType<ReadingProps>;
  /** Given where it has a button beside the tabs. */
  label?: string;
  isOffered?(run: InspectResult, choices: RunChoices): boolean;
}

/** Only one program adds to a run at a time. */
const canGrow = ({ state, valid }: InspectResult): boolean => state !== "running" && valid > 0;

/** What opens over a view, by the address's `open`. */
const TOOLS: Record<string, Tool> = {
  ask: {
    label: "Ask a follow-up",
    View: AskDialog,
    isOffered: (run, { followUpTypes }) => canGrow(run) && followUpTypes.length > 0,
  },
  calibrate: {
    label: "Add real answers",
    View: CalibrateDialog,
    isOffered: (run, { calibration }) => canGrow(run) && calibration !== undefined,
  },
  download: { label: "Download", View: DownloadDialog, isOffered: () => true },
  themes: { View: ThemesDialog },
  answers: { View: AnswersDialog },
};

const Missing = () => <Empty title="This run has no such view." />;

export function RunResultView({ run, version }: ResultProps) {
  const [, , part = ""] = route.value.parts;
  const stage = [run.state, run.jobs, run.valid > 0, run.missing > 0].join();
  const {
    data: choices,
    error,
    reload,
  } = useLoad(() => call("choices", { run: run.run }), [run.run], { version: stage });
  const own = KINDS_WITH_ANSWERS.includes(run.kind) ? [REPORT, ANSWERS] : [REPORT];
  const tabs: Tab[] = [...own, ...TABS.filter(({ kinds }) => kinds.includes(run.kind))];
  const View: Tab["View"] = part === "card" ? CardView : (tabs.find((tab) => tab.part === part)?.View ?? Missing);
  const tools = Object.entries(TOOLS).filter(([, { isOffered }]) => choices && isOffered?.(run, choices));
  const Opened = Object.entries(TOOLS).find(([name]) => name === valueHere("open"))?.[1].View;
  return (
    <div class="result column">
      <Title>{run.title}</Title>
      <div class="tab-row no-print">
        <nav class="tabs" aria-label="Views of this run">
          {tabs.map((tab) => (
            <a
              key={tab.part}
              href={href(["run", run.run, tab.part].filter(Boolean), own.includes(tab) ? { ...cutHere() } : {})}
              aria-current={tab.part === part ? "page" : undefined}
            >
              {tab.label}
            </a>
          ))}
        </nav>
        <div class="run-tools">
          {tools.map(([open, { label }]) => (
            <a key={open} class="button quiet" href={hereWith({ open })}>
              {label}
            </a>
          ))}
        </div>
      </div>
      {error && <Failed error={error} retry={reload} />}
      <View run={run} version={version} choices={choices} />
      {Opened && choices && <Opened run={run} version={version} choices={choices} />}
    </div>
  );
}
