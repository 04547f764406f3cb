import * as z from "zod";
import type { State } from "../../engine/state.ts";
import type { Study } from "../../engine/study.ts";
import { minutesOf } from "../../kinds/council/minutes.ts";
import type { CouncilStudy } from "../../kinds/council/rounds.ts";
import { listTasks } from "../../kinds/fanout/listing.ts";
import { type KindName, readRun } from "../../kinds/index.ts";
import type { ItemStudy } from "../../kinds/items/definition.ts";
import { listItems } from "../../kinds/items/listing.ts";
import type { Wanted } from "../../kinds/listing.ts";
import type { Poll } from "../../kinds/poll/definition.ts";
import { obstacleBetween, obstacleIn } from "../../kinds/poll/pairing.ts";
import type { ReviewStudy } from "../../kinds/review/definition.ts";
import { listFindings } from "../../kinds/review/listing.ts";
import { layoutRemarks } from "../../kinds/review/view.ts";
import { hasNexus, loadNexus } from "../../nexus/store.ts";
import { comparableRuns, isComparable } from "../../operations/comparable.ts";
import { compareRuns, contenderOf, layoutCompared } from "../../operations/compare.ts";
import { dismiss } from "../../operations/dismiss.ts";
import type { Doc } from "../../render/doc.ts";
import { type Html, html } from "../../render/markup.ts";
import type { Context } from "../../runner/context.ts";
import { DISMISSED_FILE } from "../../spec/dismissals.ts";
import { invalidInput } from "../../spec/source.ts";
import { loadDismissals } from "../../store/dismissals.ts";
import { partsInProject } from "../../store/project.ts";
import { runName } from "../../store/runs.ts";
import { withArticle } from "../../text/words.ts";
import { action, offer } from "./action.ts";

const paged = z.strictObject({ run: runName, only: z.string().optional(), offset: z.int().min(0).default(0) });

/** An action that looks at a run of one kind. */
function viewOf<S extends Study, R extends object>(
  kind: KindName,
  view: (study: S, state: State, wanted: Wanted, context: Context) => R | Promise<R>,
) {
  return action(paged, ({ run, ...wanted }, context) => {
    const { study, state } = readRun(context, run, { peek: true });
    if (study.manifest.kind !== kind) throw invalidInput(`${study.manifest.id} is not ${withArticle(kind)}.`);
    return view(study as S, state, wanted, context);
  });
}

/** The charts' library is large, so it is loaded on first use. */
async function renderer(): Promise<(doc: Doc) => Html> {
  const { renderBlock } = await import("../../render/html.ts");
  return (doc) => html`${doc.map((block) => renderBlock(block))}`;
}

export const kindActions = {
  rounds: viewOf("council", (study: CouncilStudy, state) => ({ rounds: minutesOf(study, state) })),
  items: viewOf("item-jury", (study: ItemStudy, state, wanted) => listItems(study, state, wanted)),
  findings: viewOf("review", async (study: ReviewStudy, state, wanted, context) => {
    const dismissals = partsInProject(context, DISMISSED_FILE) ? loadDismissals(context) : [];
    const { rows, ...listed } = listFindings(study, state, dismissals, wanted);
    const render = await renderer();
    return { ...listed, rows: rows.map((finding) => ({ ...finding, remarks: render(layoutRemarks(finding)) })) };
  }),
  dismiss: offer(dismiss, ["run", "id", "reason"]),
  tasks: viewOf("fanout", (study: Poll, state, wanted, context) => {
    const { id } = study.manifest;
    return listTasks(study, state, hasNexus(context, id) ? loadNexus(context, id) : undefined, wanted);
  }),
  comparable: action(z.strictObject({ a: runName.optional() }), ({ a }, context) => ({
    runs: comparableRuns(context, a),
    obstacle:
      a && !isComparable(context, a)
        ? obstacleIn(contenderOf(readRun(context, a, { peek: true }), "Run A"))
        : undefined,
  })),
  isComparable: action(z.strictObject({ run: runName }), ({ run }, context) => ({ isSo: isComparable(context, run) })),
  compare: action(z.strictObject({ a: runName, b: runName }), async (input, context) => {
    const a = contenderOf(readRun(context, input.a, { peek: true }), "Run A");
    const b = contenderOf(readRun(context, input.b, { peek: true }), "Run B");
    const obstacle = obstacleBetween(a, b);
    if (obstacle) return { obstacle };
    const render = await renderer();
    const result = compareRuns(a, b, { isPlain: true });
    return { html: render(layoutCompared(result)), complete: result.complete };
  }),
};
