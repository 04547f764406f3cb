import type { Procedure } from "../engine/procedure.ts";
import { isPoll, type Study } from "../engine/study.ts";
import type { Council } from "./council/definition.ts";
import { councilProcedure } from "./council/procedure.ts";
import { pollProcedure } from "./poll/procedure.ts";

export const procedureOf = (study: Study): Procedure =>
  isPoll(study) ? pollProcedure(study) : councilProcedure(study as Study<Council>);
