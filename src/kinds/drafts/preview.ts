import { renderBrief } from "../../engine/briefs.ts";
import type { Job } from "../../engine/jobs.ts";
import { emptyState } from "../../engine/state.ts";
import type { Context } from "../../runner/context.ts";
import { invalidInput } from "../../spec/source.ts";
import { propose } from "../define.ts";
import { procedureOf } from "../index.ts";
import { refuseUnfinished } from "./check.ts";
import { loadDraftFile, type StudyDraft, withFiles } from "./draft.ts";
import { filesOf, USUAL_SEED } from "./form.ts";
import { surveyOf } from "./survey-form.ts";

const SURVEY = "<study>.json";

function findJob(jobs: Iterable<Job>, index: number, variant: number): Job {
  for (const job of jobs) if (job.index === index && job.variant === variant) return job;
  throw invalidInput("The study has no such card or version.");
}

/** What a backend would be sent for one card. Nothing is written, and no model is called. */
export async function previewDraft(context: Context, draft: StudyDraft, card: number, variant: number) {
  const { form } = draft;
  if (form.kind !== "survey") throw invalidInput("Only a survey has cards to preview.");
  refuseUnfinished(context, form);
  const survey = { name: SURVEY, bytes: Buffer.from(JSON.stringify(surveyOf(form))) };
  const files = filesOf(form).map((name) => loadDraftFile(context, draft, name));
  const { study } = await propose(withFiles(context, [survey, ...files]), {
    survey: SURVEY,
    seed: form.seed ?? USUAL_SEED,
  });
  const procedure = procedureOf(study);
  const state = emptyState();
  const job = findJob(procedure.jobs(state.stage), card, variant);
  const { shared, own, pictures = [] } = renderBrief({ study, procedure, state }, job);
  return {
    shared,
    own,
    images: pictures.map(({ mediaType, data }) => `data:${mediaType};base64,${data}`),
    cards: study.cards.length,
    variants: study.manifest.variants.map(({ name }) => name),
  };
}
