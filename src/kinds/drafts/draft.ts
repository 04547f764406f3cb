import path from "node:path";
import * as z from "zod";
import { MootError } from "../../error.ts";
import { MAX_DOCUMENT_BYTES, type MemoryFile } from "../../spec/source.ts";
import { draftIds, newDraftId, readDraftFile, uploadPath, writeDraftFile } from "../../store/drafts.ts";
import { loadBytes, type Project } from "../../store/project.ts";
import { isPresent, readablePath } from "../../store/study-files.ts";
import { formSchema, type StudyForm } from "./form.ts";

const draftSchema = z.object({
  form: formSchema,
  /** Counts the edits, so that a tab which fell behind cannot undo newer ones. */
  revision: z.int(),
  /** It holds edits that are in no survey file. */
  isChanged: z.boolean(),
  updatedAt: z.string(),
  /** Where its files lie, once it has been saved. */
  folder: z.string().optional(),
  /** Its survey file, as it was last read or written. */
  file: z.object({ path: z.string(), digest: z.string() }).optional(),
  /** How a copy differs from its run. */
  notes: z.array(z.string()).optional(),
});

export type StudyDraft = z.infer<typeof draftSchema> & { id: string };

export function loadDraft(project: Project, id: string): StudyDraft {
  const { data } = draftSchema.safeParse(readDraftFile(project, id));
  if (!data) throw new MootError("damaged", "This draft is damaged, or was made by a newer Moot. Start another.");
  return { ...data, id };
}

/** Newest first, without the damaged ones. */
export function loadDrafts(project: Project): StudyDraft[] {
  const drafts = draftIds(project).flatMap((id) => {
    const { data } = draftSchema.safeParse(readDraftFile(project, id));
    return data ? { ...data, id } : [];
  });
  return drafts.sort((a, b) => b.updatedAt.localeCompare(a.updatedAt));
}

export function storeDraft(project: Project, draft: Omit<StudyDraft, "updatedAt">): StudyDraft {
  const stored = { ...draft, updatedAt: new Date().toISOString() };
  writeDraftFile(project, draft.id, stored);
  return stored;
}

export const createDraft = (project: Project, form: StudyForm, rest: Partial<StudyDraft> = {}): StudyDraft =>
  storeDraft(project, { id: newDraftId(), form, revision: 0, isChanged: false, ...rest });

/** The draft, if nothing has changed it since `revision`. */
export function loadCurrentDraft(project: Project, id: string, revision: number): StudyDraft {
  const draft = loadDraft(project, id);
  if (draft.revision === revision) return draft;
  throw new MootError("refused", "This study was changed in another tab. Reload to see it as it is now.");
}

/** Where a draft's file lies: among its uploads, or else beside its study. */
export function placeOfFile(project: Project, { id, folder }: StudyDraft, name: string): string {
  const upload = uploadPath(id, name);
  return folder === undefined || isPresent(project, upload) ? upload : path.posix.join(folder, name);
}

export function loadDraftFile(project: Project, draft: StudyDraft, name: string): MemoryFile {
  const place = placeOfFile(project, draft, name);
  if (!isPresent(project, place)) throw new MootError("not-found", `${name} is gone. Remove it, or add it again.`);
  return { name, bytes: loadBytes(project, `./${readablePath(project, place)}`, MAX_DOCUMENT_BYTES).bytes };
}

/** The project, as if these files lay at its top. */
export const withFiles = <P extends Project>(project: P, files: MemoryFile[]): P => ({
  ...project,
  files: new Map(files.map((file) => [path.normalize(file.name), file])),
});
