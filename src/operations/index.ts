import type { DeclaredOperation } from "./operation.ts";

/** Every operation, by its command. Each is loaded when it is first used. */
export const OPERATIONS = {
  run: async () => (await import("./run.ts")).run,
  resume: async () => (await import("./resume.ts")).resume,
  review: async () => (await import("./review.ts")).review,
  ask: async () => (await import("./ask.ts")).ask,
  themes: async () => (await import("./themes.ts")).themes,
  audit: async () => (await import("./audit.ts")).audit,
  init: async () => (await import("./init.ts")).init,
  briefs: async () => (await import("./briefs.ts")).briefs,
  check: async () => (await import("./check.ts")).check,
  save: async () => (await import("./save.ts")).save,
  tally: async () => (await import("./tally.ts")).tally,
  inspect: async () => (await import("./inspect.ts")).inspect,
  list: async () => (await import("./list.ts")).list,
  show: async () => (await import("./show.ts")).show,
  answers: async () => (await import("./answers.ts")).answers,
  report: async () => (await import("./report.ts")).report,
  compare: async () => (await import("./compare.ts")).compare,
  calibrate: async () => (await import("./calibrate.ts")).calibrate,
  export: async () => (await import("./export.ts")).exportRun,
  dismiss: async () => (await import("./dismiss.ts")).dismiss,
  fanout: async () => (await import("./fanout.ts")).fanout,
  plan: async () => (await import("./plan.ts")).plan,
  "nexus create": async () => (await import("./nexus-create.ts")).nexusCreate,
  "nexus run": async () => (await import("./nexus-run.ts")).nexusRun,
  "nexus start": async () => (await import("./nexus-task.ts")).nexusStart,
  "nexus done": async () => (await import("./nexus-task.ts")).nexusDone,
  "nexus record": async () => (await import("./nexus-task.ts")).nexusRecord,
  "nexus verify": async () => (await import("./nexus-task.ts")).nexusVerify,
  "nexus accept": async () => (await import("./nexus-task.ts")).nexusAccept,
  "nexus retry": async () => (await import("./nexus-task.ts")).nexusRetry,
  "nexus cancel": async () => (await import("./nexus-task.ts")).nexusCancel,
  "nexus inspect": async () => (await import("./nexus-inspect.ts")).nexusInspect,
  "nexus commit": async () => (await import("./nexus-commit.ts")).nexusCommit,
  "new": async () => (await import("./new.ts")).newStudy,
  "intake check": async () => (await import("./intake.ts")).intakeCheck,
  "intake plan": async () => (await import("./intake.ts")).intakePlan,
  "intake record": async () => (await import("./intake.ts")).intakeRecord,
  "intake render": async () => (await import("./intake.ts")).intakeRender,
  "skill install": async () => (await import("./skill.ts")).skillInstall,
  presets: async () => (await import("./presets.ts")).presets,
  agents: async () => (await import("./agents.ts")).agents,
  doctor: async () => (await import("./doctor.ts")).doctor,
  worker: async () => (await import("./worker.ts")).worker,
};

export type OperationName = keyof typeof OPERATIONS;

export const loadOperation = (name: string): Promise<DeclaredOperation> =>
  OPERATIONS[name as OperationName]() as Promise<unknown> as Promise<DeclaredOperation>;

export function loadOperations(): Promise<[string, DeclaredOperation][]> {
  return Promise.all(Object.keys(OPERATIONS).map(async (name) => [name, await loadOperation(name)]));
}
