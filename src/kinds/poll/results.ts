import { notice } from "../../render/doc.ts";
import type { Results } from "../kind.ts";
import type { Definition } from "./definition.ts";
import { pollFollowUp } from "./open/ask.ts";
import { themeColumns } from "./open/columns.ts";
import { pollAnswers } from "./read/answers.ts";
import { pollChoices } from "./read/choices.ts";
import { computeTally, type Tally } from "./tally/tally.ts";
import type { PollTraits } from "./traits.ts";
import { layoutFollowUps } from "./view/follow-ups.ts";
import { layoutTally, pollReport } from "./view/tally.ts";
import { fieldAsk } from "./view/themes.ts";

export const pollResults = (traits: PollTraits): Results<Definition, { tally: Tally }> => ({
  summarize: (study, state) => ({ tally: computeTally(study, state, traits) }),
  cut: (study, state, cut) => ({ tally: computeTally(study, state, traits, cut) }),
  answers: (study, state, query) => pollAnswers(study, state, traits, query),
  choices: pollChoices,
  askOf: ({ definition }, field) => fieldAsk(definition, field),
  followUp: traits.writesFiles ? undefined : pollFollowUp,
  viewFollowUps: ({ tally }) => [notice(tally.disclosure), ...layoutFollowUps(tally)],
  columns: themeColumns,
  view: ({ tally }) => layoutTally(tally, traits),
  report: ({ tally }, study) => pollReport(study, tally, traits),
});
