import { doctor } from "../../operations/doctor.ts";
import { type InspectResult, inspect, inspectionStamp } from "../../operations/inspect.ts";
import { list } from "../../operations/list.ts";
import { INTERRUPTED } from "../../runner/session.ts";
import { findRun } from "../../store/runs.ts";
import { withoutFlags } from "../../text/flagless.ts";
import { action, offer } from "./action.ts";

/** An open run is asked for again and again, and counting a large one is slow. */
let latest: { stamp?: string; result: InspectResult } | undefined;

/** A pause that the user asked for needs no reason. */
const inPlainWords = ({ pause, warnings, ...rest }: InspectResult): InspectResult => ({
  ...rest,
  pause: pause && pause !== INTERRUPTED.message ? withoutFlags(pause) : undefined,
  warnings: warnings.map(withoutFlags),
});

export const runActions = {
  doctor: offer(doctor, []),
  list: offer(list, ["limit", "offset", "search"]),
  inspect: action(inspect.input, async (input, context) => {
    const stamp = inspectionStamp(findRun(context, input.run));
    if (!stamp || stamp !== latest?.stamp) latest = { stamp, result: inPlainWords(await inspect(input, context)) };
    return latest.result;
  }),
};
