import path from "node:path";
import { MootError } from "../../error.ts";
import { readData } from "../../spec/document.ts";
import { invalidInput } from "../../spec/source.ts";
import { loadBundled, loadBytes, loadInput, type Project } from "../../store/project.ts";
import { findDataFiles, isPresent, writablePath } from "../../store/study-files.ts";
import { decodeInput } from "../../store/text.ts";
import { digest } from "../../text/digest.ts";
import { parseSurvey } from "../poll/survey/file.ts";
import { QUESTION_TYPES } from "../poll/survey/question.ts";
import { createDraft, loadDraft, loadDrafts, type StudyDraft, storeDraft } from "./draft.ts";
import { titleOf } from "./editing.ts";
import { type StudyForm, USUAL_SEED } from "./form.ts";
import { formOf } from "./survey-form.ts";

const FIRST_QUESTION = { id: "buys", ask: "Would you buy this?", type: "yesno" as const };

/** What a new draft starts from. */
export const STARTS = {
  survey: (): StudyForm =>
    formOf({
      title: "",
      seed: USUAL_SEED,
      method: "shares",
      show: { pitch: { text: "" } },
      questions: [FIRST_QUESTION],
    }),
  council: (): StudyForm => ({ kind: "council", topic: "", agents: [], docs: [], decision: "", goal: "", rounds: 2 }),
  example: (): StudyForm =>
    formOf({ seed: USUAL_SEED, ...parseSurvey(loadBundled("scaffolds", "survey", "example.yml")) }),
};

/** A survey file as it is now. */
export function readSurveyFile(project: Project, typed: string) {
  const real = writablePath(project, typed);
  if (!/\.(ya?ml|json)$/i.test(real)) throw invalidInput(`${typed} is no survey. Name a .yml or .json file.`);
  const { bytes } = loadBytes(project, real);
  return { path: real, digest: digest(bytes), bytes };
}

function fromFile(project: Project, typed: string): Pick<StudyDraft, "form" | "folder" | "file" | "isChanged"> {
  const { bytes, ...file } = readSurveyFile(project, typed);
  const form = formOf(parseSurvey(decodeInput(file.path, bytes)));
  return { form, folder: path.posix.dirname(file.path), file, isChanged: false };
}

/** Drops a draft's edits, and gives it what its file says now. */
export function revertDraft(project: Project, draft: StudyDraft): StudyDraft {
  if (!draft.file) return draft;
  return storeDraft(project, { id: draft.id, revision: draft.revision + 1, ...fromFile(project, draft.file.path) });
}

/** Whether its survey file was changed or deleted by something else. */
export const isOutdated = (project: Project, { file }: StudyDraft): boolean =>
  file !== undefined && (!isPresent(project, file.path) || readSurveyFile(project, file.path).digest !== file.digest);

/** A draft without edits of its own follows its file. */
export function openDraft(project: Project, id: string): StudyDraft {
  const draft = loadDraft(project, id);
  const follows = !draft.isChanged && isOutdated(project, draft) && isPresent(project, draft.file?.path ?? "");
  return follows ? revertDraft(project, draft) : draft;
}

/** The one draft of a survey file. */
export function draftOfFile(project: Project, typed: string): StudyDraft {
  const real = writablePath(project, typed);
  const known = loadDrafts(project).find(({ file }) => file?.path === real);
  if (known) return known;
  const opened = fromFile(project, typed);
  return createDraft(project, opened.form, opened);
}

const HAS_QUESTIONS = new RegExp(`\\btype["']?\\s*:\\s*["']?(${QUESTION_TYPES.join("|")})\\b`);

/** The title of a file that looks like a survey. One that does not parse is listed too, so that it can say why. */
function surveyTitle(project: Project, file: string): string | undefined {
  let looksRight = false;
  try {
    const source = loadInput(project, file);
    looksRight = [/\bquestions["']?\s*:/, /\bask["']?\s*:/, HAS_QUESTIONS].every((sign) => sign.test(source.text));
    const { questions, title, kind } = Object(looksRight && readData(source));
    return Array.isArray(questions) && !kind ? String(title ?? file) : undefined;
  } catch (error) {
    if (!(error instanceof MootError || "syscall" in Object(error))) throw error;
    return looksRight ? file : undefined;
  }
}

/** The drafts with edits, and the project's survey files. */
export function listStudies(project: Project) {
  const drafts = loadDrafts(project)
    .filter(({ isChanged }) => isChanged)
    .map(({ id, form, updatedAt, file }) => ({
      id,
      kind: form.kind,
      title: titleOf(form),
      updatedAt,
      file: file?.path,
    }));
  const { files, isWhole } = findDataFiles(project);
  const surveys = files.sort().flatMap((file) => {
    const title = surveyTitle(project, file);
    return title === undefined ? [] : { file, title };
  });
  return { drafts, surveys, isWhole };
}
