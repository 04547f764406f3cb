import type { NexusResult } from "../../nexus/result.ts";
import { layoutCombined, layoutRun, layoutStep } from "../../nexus/view.ts";
import { nexusCreate } from "../../operations/nexus-create.ts";
import { nexusInspect } from "../../operations/nexus-inspect.ts";
import * as task from "../../operations/nexus-task.ts";
import { plan as exportPlan } from "../../operations/plan.ts";
import { notice } from "../../render/doc.ts";
import { renderTerminal } from "../../render/text.ts";
import type { Context } from "../../runner/context.ts";
import { count } from "../../text/words.ts";
import type { Handler } from "../command.ts";

type Operation<R> = (input: never, context: Context) => Promise<R>;

const ofRun =
  (operation: Operation<NexusResult>): Handler =>
  async (input, context) => {
    const result = await operation(input as never, context);
    const { status, run, tasks, combinedFailures, warnings } = result;
    const offer = status === "created" ? [`To have agents do every task: moot nexus run ${run}`] : [];
    const notices = [...warnings, ...offer].map(notice);
    return {
      result,
      text: () => renderTerminal([...layoutRun(run, tasks, combinedFailures), ...notices]),
    };
  };

const ofTask =
  (operation: Operation<task.TaskResult>): Handler =>
  async (input, context) => {
    const result = await operation(input as never, context);
    const { status, combinedFailures, warnings } = result;
    const text = () =>
      renderTerminal([...layoutStep(result.task), ...layoutCombined(combinedFailures), ...warnings.map(notice)]);
    return { result, text, exitCode: status === "rejected" || combinedFailures.length > 0 ? 1 : 0 };
  };

export const plan: Handler = async (input, context) => {
  const result = await exportPlan(input as never, context);
  return { result, text: () => `${result.run}: a plan of ${count(result.tasks, "task")}.\n${result.path}` };
};

export const create = ofRun(nexusCreate);
export const inspect = ofRun(nexusInspect);
export const start = ofTask(task.nexusStart);
export const record = ofTask(task.nexusRecord);
export const verify = ofTask(task.nexusVerify);
export const accept = ofTask(task.nexusAccept);
export const retry = ofTask(task.nexusRetry);
export const cancel = ofTask(task.nexusCancel);
