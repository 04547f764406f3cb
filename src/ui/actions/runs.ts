import { doctor } from "../../operations/doctor.ts";
import { inspect } from "../../operations/inspect.ts";
import { list } from "../../operations/list.ts";
import { offer } from "./action.ts";

export const runActions = {
  doctor: offer(doctor, []),
  list: offer(list, ["limit", "offset", "search"]),
  inspect: offer(inspect, ["run"]),
};
