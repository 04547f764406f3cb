import { councilProcedure } from "../council/procedure.ts";
import type { Council } from "../spec/council.ts";
import { pollProcedure } from "./poll.ts";
import type { Procedure } from "./procedure.ts";
import { isPoll, type Study } from "./study.ts";

export const procedureOf = (study: Study): Procedure =>
  isPoll(study) ? pollProcedure(study) : councilProcedure(study as Study<Council>);
