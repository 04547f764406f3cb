import path from "node:path";
import { parsePopulation } from "../../spec/population.ts";
import { portablePath } from "../../spec/scope.ts";
import { looksLikeCredentials } from "../../spec/secrets.ts";
import { invalidInput, type MemoryFile } from "../../spec/source.ts";
import { overviewOf } from "../../spec/table/overview.ts";
import { loadDocument, loadTable } from "../../store/documents.ts";
import { uploadPath, writeUpload } from "../../store/drafts.ts";
import type { Project } from "../../store/project.ts";
import { isPresent } from "../../store/study-files.ts";
import { freeName } from "../../text/names.ts";
import { clip } from "../../text/words.ts";
import { dealPopulation } from "../poll/deal/population.ts";
import { PRESET_SIZE } from "../poll/method.ts";
import { type StudyDraft, withFiles } from "./draft.ts";
import type { FormList, SurveyForm } from "./form.ts";

const EXCERPT_LENGTH = 240;

/** What a model would be shown of a file: the picture, or the start of the text. */
export async function describeMaterial(project: Project, file: MemoryFile) {
  const { text, picture, note } = await loadDocument(withFiles(project, [file]), path.normalize(file.name));
  if (!picture && !text.trim()) throw invalidInput(`${file.name} is empty. Choose another file.`);
  const image = picture && `data:${picture.mediaType};base64,${picture.data}`;
  return { image, excerpt: clip(text.trim(), EXCERPT_LENGTH), note: note?.replace(/ To send its source.*/, "") };
}

const tableOf = (project: Project, file: MemoryFile) =>
  loadTable(withFiles(project, [file]), path.normalize(file.name));

export async function describeList(project: Project, file: MemoryFile) {
  const table = await tableOf(project, file);
  const overview = "text" in table && !table.text.trim() ? undefined : overviewOf(table);
  if (!overview?.rows) throw invalidInput(`${file.name} lists nobody. It needs a header, then one row per person.`);
  return overview;
}

/** Deals from a list as a run would, and gives how many people it holds and what the user should hear of that. */
export async function tryList(
  project: Project,
  file: MemoryFile,
  list: FormList,
  form: Pick<SurveyForm, "n" | "method">,
) {
  const n = /^[1-9]\d{0,4}$/.test(form.n.trim()) ? Number(form.n) : PRESET_SIZE[form.method];
  const deal = { columns: list.columns, weight: list.weight || undefined, n, seed: 0, idPrefix: "R" };
  const table = await tableOf(project, file);
  const people = parsePopulation(table, deal.columns, deal.weight).rows.length;
  return { people, notes: dealPopulation(table, deal).notes };
}

/** Keeps a file with a draft, under a name that any system allows and that no file of the study has. */
export function keepUpload(project: Project, draft: Pick<StudyDraft, "id" | "folder">, file: MemoryFile): string {
  if (looksLikeCredentials(file.name))
    throw invalidInput(`${file.name} looks like a file of credentials. Choose another, or rename it if it is not.`);
  const { name, ext } = path.posix.parse(file.name.replaceAll("\\", "/"));
  const stem = [...name.replace(/[^\p{L}\p{M}\p{N}_]+/gu, "-").replace(/^-|-$/g, "")].slice(0, 50).join("");
  const extension = /^\.\w{1,8}$/.test(ext) ? ext : "";
  const isTaken = (candidate: string): boolean =>
    candidate.toLowerCase() === "study.yml" ||
    !portablePath.safeParse(candidate).success ||
    isPresent(project, uploadPath(draft.id, candidate)) ||
    (draft.folder !== undefined && isPresent(project, path.join(draft.folder, candidate)));
  const kept = freeName(stem || "file", isTaken, extension);
  writeUpload(project, draft.id, kept, file.bytes);
  return kept;
}
