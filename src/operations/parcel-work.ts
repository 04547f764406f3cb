import { courierOf } from "../backends/courier.ts";
import type { Sitting } from "../brief/render.ts";
import type { Dispatch } from "../dispatch/dispatch.ts";
import { drive } from "../dispatch/drive.ts";
import type { Lane } from "../dispatch/lane.ts";
import { dropParcel, sentParcels } from "../dispatch/parcels.ts";
import { MootError } from "../error.ts";
import { type Context, surroundings } from "./context.ts";
import type { Route } from "./route.ts";

export const parcelNotes = ({ state }: Sitting): string[] =>
  sentParcels(state).length
    ? ["Calls that are already out are counted below. They are collected, not sent again."]
    : [];

/**
 * How the run is driven: call by call, or in parcels. Calls that are out with another backend or model
 * are given up only if the user says so, since asking again pays twice.
 */
export async function chooseWork(
  { state }: Sitting,
  lanes: Lane[],
  route: Route,
  context: Context,
): Promise<(dispatch: Dispatch) => Promise<void>> {
  const { consent, notify } = surroundings(context, route.yes);
  const lane = lanes.find(({ backend }) => courierOf(backend));
  const courier = lane && courierOf(lane.backend);
  if (lane ? lanes.length > 1 : route.batch) {
    throw new MootError(
      "refused",
      "A batch or a queue takes one backend and model for the whole run. Name one, and pin no agent to another.",
    );
  }
  const strays = sentParcels(state).filter(
    ({ backend, model }) => backend !== lane?.backend.name || model !== lane.backend.model,
  );
  if (strays[0]) {
    const where = [strays[0].backend, strays[0].model].filter(Boolean).join(", ");
    await consent(
      `This run has calls out with ${where}, which a resume without backend flags collects. Asking elsewhere may pay twice. Give them up?`,
    );
  }
  return async (dispatch) => {
    for (const sent of strays) dropParcel(dispatch.run, sent);
    if (!lane || !courier) return drive(dispatch);
    const { driveDeferred } = await import("../dispatch/deferred.ts");
    return driveDeferred(dispatch, lane, courier, { consent, notify, wait: route.wait });
  };
}
