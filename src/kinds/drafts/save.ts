import path from "node:path";
import { stringify } from "yaml";
import { MootError } from "../../error.ts";
import { rewrite } from "../../spec/rewrite.ts";
import { removeUploads, uploadPath } from "../../store/drafts.ts";
import { writeAtomic } from "../../store/files.ts";
import type { Project } from "../../store/project.ts";
import { addFile, createStudyFolder, isPresent, keepOutOfGit } from "../../store/study-files.ts";
import { decodeInput } from "../../store/text.ts";
import { digest } from "../../text/digest.ts";
import { parseSurvey } from "../poll/survey/file.ts";
import { refuseUnfinished } from "./check.ts";
import { loadDraftFile, type StudyDraft, storeDraft } from "./draft.ts";
import { titleOf } from "./editing.ts";
import { filesOf, type SurveyForm, USUAL_SEED } from "./form.ts";
import { isOutdated, readSurveyFile } from "./open.ts";
import { formOf, surveyOf } from "./survey-form.ts";

const STUDY_FILE = "study.yml";
const BOM = "\ufeff";

/** What the survey file is to hold. One that exists keeps all that the form did not change. */
function surveyText(project: Project, form: SurveyForm, file: StudyDraft["file"]): string {
  if (!file) return stringify(surveyOf(form), { lineWidth: 0 });
  const { bytes } = readSurveyFile(project, file.path);
  const source = decodeInput(file.path, bytes);
  const text = rewrite(source, surveyOf(formOf(parseSurvey(source))), surveyOf(form));
  return Buffer.from(bytes.subarray(0, 3)).toString() === BOM ? BOM + text : text;
}

/** Puts a draft's files beside its study, and gives that folder. A council without files needs none. */
function settleFiles(project: Project, draft: StudyDraft, folder: string | undefined): string | undefined {
  const files = filesOf(draft.form).map((name) => loadDraftFile(project, draft, name));
  if (draft.form.kind === "council" && files.length === 0) return folder;
  const home = folder ?? createStudyFolder(project, titleOf(draft.form));
  const moved = files.filter(({ name }) => home !== draft.folder || isPresent(project, uploadPath(draft.id, name)));
  const list = draft.form.kind === "survey" ? draft.form.list?.file : undefined;
  for (const { name, bytes } of moved) {
    addFile(project, path.posix.join(home, name), bytes);
    if (name === list) keepOutOfGit(project, path.posix.join(home, name));
  }
  return home;
}

/** Writes the survey file that `moot run --survey` runs. `asNew` leaves its earlier file alone, and starts another. */
export function saveDraft(project: Project, draft: StudyDraft, asNew = false): StudyDraft {
  const { form } = draft;
  refuseUnfinished(project, form);
  if (form.kind === "council")
    return storeDraft(project, { ...draft, folder: settleFiles(project, draft, draft.folder) });
  const earlier = asNew ? undefined : draft.file;
  if (earlier && isOutdated(project, draft))
    throw new MootError("refused", `${earlier.path} was changed or deleted since you opened it, so it was left alone.`);
  if (earlier && !draft.isChanged) return draft;
  const text = surveyText(project, form, earlier);
  parseSurvey({ name: earlier?.path ?? STUDY_FILE, text: text.replace(BOM, "") });
  const folder = settleFiles(project, draft, earlier && draft.folder) as string;
  const file = { path: earlier?.path ?? path.posix.join(folder, STUDY_FILE), digest: digest(text) };
  writeAtomic(path.join(project.dir, file.path), text, { durable: true });
  const saved = storeDraft(project, { ...draft, folder, file, isChanged: false });
  removeUploads(project, draft.id);
  return saved;
}

/** What `run` takes to run a saved draft. */
export function runInputOf({ form, file, folder = "" }: StudyDraft) {
  if (form.kind === "survey") return { survey: file?.path, seed: form.seed === undefined ? USUAL_SEED : undefined };
  const { topic, agents, rounds, resolve, decision, goal } = form;
  const doc = form.docs.map(({ label, text, file: name }, i) =>
    name ? path.posix.join(folder, name) : { name: label || `Document ${i + 1}`, text },
  );
  return { topic, agents, rounds, resolve, decision, goal, doc };
}
