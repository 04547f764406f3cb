import * as z from "zod";
import { METHODS } from "../../engine/shares.ts";
import { problemsOf } from "../../kinds/drafts/check.ts";
import { copyRun } from "../../kinds/drafts/copy.ts";
import {
  createDraft,
  loadCurrentDraft,
  loadDraft,
  loadDraftFile,
  type StudyDraft,
  storeDraft,
} from "../../kinds/drafts/draft.ts";
import { formSchema, listSchema } from "../../kinds/drafts/form.ts";
import { draftOfFile, isOutdated, listStudies, openDraft, revertDraft, STARTS } from "../../kinds/drafts/open.ts";
import { previewDraft } from "../../kinds/drafts/preview.ts";
import { runInputOf, saveDraft } from "../../kinds/drafts/save.ts";
import { describeList, describeMaterial, keepUpload, tryList } from "../../kinds/drafts/uploads.ts";
import { agents } from "../../operations/agents.ts";
import { presets } from "../../operations/presets.ts";
import { portablePath } from "../../spec/scope.ts";
import { draftId, removeDraft } from "../../store/drafts.ts";
import type { Project } from "../../store/project.ts";
import { action, offer } from "./action.ts";

const byId = z.strictObject({ id: draftId });
const atRevision = byId.extend({ revision: z.int() });
const byFile = byId.extend({ file: portablePath });
const place = z.int().min(0).default(0);

/** How a draft stands, without its form. */
const standing = (project: Project, draft: StudyDraft) => ({
  revision: draft.revision,
  isChanged: draft.isChanged,
  path: draft.file?.path,
  isOutdated: isOutdated(project, draft),
  problems: problemsOf(project, draft.form),
});

const fileOf = (project: Project, id: string, name: string) => loadDraftFile(project, loadDraft(project, id), name);

export const composeActions = {
  roles: offer(agents, []),
  presets: offer(presets, []),
  studies: action(z.strictObject({}), (_, context) => listStudies(context)),

  newDraft: action(z.strictObject({ from: z.enum(["survey", "council", "example"]) }), ({ from }, context) => ({
    id: createDraft(context, STARTS[from]()).id,
  })),
  draftOfFile: action(z.strictObject({ file: z.string() }), ({ file }, context) => ({
    id: draftOfFile(context, file).id,
  })),
  draftOfRun: action(z.strictObject({ run: z.string().min(1) }), async ({ run }, context) => ({
    id: (await copyRun(context, run)).id,
  })),

  draft: action(byId, ({ id }, context) => {
    const draft = openDraft(context, id);
    return { id, form: draft.form, notes: draft.notes ?? [], ...standing(context, draft) };
  }),
  draftStanding: action(byId, ({ id }, context) => standing(context, loadDraft(context, id))),
  keepDraft: action(atRevision.extend({ form: formSchema }), ({ id, revision, form }, context) => {
    const edited = { ...loadCurrentDraft(context, id, revision), form, revision: revision + 1, isChanged: true };
    return standing(context, storeDraft(context, edited));
  }),
  saveDraft: action(atRevision.extend({ asNew: z.boolean().optional() }), ({ id, revision, asNew }, context) => {
    const saved = saveDraft(context, loadCurrentDraft(context, id, revision), asNew);
    return { ...standing(context, saved), input: runInputOf(saved) };
  }),
  revertDraft: action(byId, ({ id }, context) => standing(context, revertDraft(context, loadDraft(context, id)))),
  discardDraft: action(byId, ({ id }, context) => {
    removeDraft(context, id);
    return {};
  }),
  previewDraft: action(byId.extend({ card: place, variant: place }), ({ id, card, variant }, context) =>
    previewDraft(context, loadDraft(context, id), card, variant),
  ),

  addToDraft: action(
    byId.extend({ name: z.string().min(1).max(300), data: z.string(), isList: z.boolean().optional() }),
    async ({ id, name, data, isList }, context) => {
      const upload = { name, bytes: Buffer.from(data, "base64") };
      const list = isList ? await describeList(context, upload) : undefined;
      if (!list) await describeMaterial(context, upload);
      return { file: keepUpload(context, loadDraft(context, id), upload), list };
    },
  ),
  draftMaterial: action(byFile, ({ id, file }, context) => describeMaterial(context, fileOf(context, id, file))),
  draftList: action(byFile, ({ id, file }, context) => describeList(context, fileOf(context, id, file))),
  tryDraftList: action(
    byId.extend({ list: listSchema, n: z.string(), method: z.enum(METHODS) }),
    ({ id, list, ...size }, context) => tryList(context, fileOf(context, id, list.file), list, size),
  ),
};
