import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { type AuditFigures, type Audits, auditKey } from "../engine/audit.ts";
import type { Respondent } from "../engine/events.ts";
import { MootError } from "../error.ts";
import { listFolder, loadFile, prettyJson, writeAtomic } from "./files.ts";
import { bundled, type Project } from "./project.ts";

const fraction = z.number().min(0).max(1);

const storedAudit = z.object({
  version: z.literal(1),
  backend: z.string(),
  model: z.string().optional(),
  figures: z.object({
    at: z.string(),
    passed: z.boolean(),
    controls: z.object({ passed: z.int(), of: z.int() }),
    rewording: fraction,
    error: fraction.nullable(),
    uniformError: fraction.nullable(),
    questions: z.int(),
  }),
});

/** In the home folder, so that an audit serves every project. */
const userFolder = ({ home }: Project): string => path.join(home, ".moot", "audits");

function readAudit(file: string): z.infer<typeof storedAudit> {
  try {
    return storedAudit.parse(JSON.parse(loadFile(file).text));
  } catch (cause) {
    const message = `${file} is no audit that this Moot can read. Delete it, and run "moot audit" again.`;
    throw new MootError("damaged", message, { cause });
  }
}

function auditsIn(folder: string): Audits {
  const names = listFolder(folder).filter((name) => /^[^.].*\.json$/.test(name));
  const audits = names.map((name) => readAudit(path.join(folder, name)));
  return Object.fromEntries(audits.map((audit) => [auditKey(audit), audit.figures]));
}

const shippedAudits = (): Audits => auditsIn(bundled("audits", "models"));

/** The audits that ship with Moot, and the user's own, which replace them. */
export function loadAudits(project: Project): Audits {
  return { ...shippedAudits(), ...auditsIn(userFolder(project)) };
}

/** The user's newest audit stands. One without a back-test keeps the error that was measured before. */
export function saveAudit(project: Project, { backend, model }: Respondent, found: AuditFigures): void {
  const key = auditKey({ backend, model });
  const own = auditsIn(userFolder(project))[key];
  if (own && own.at > found.at) return;
  const earlier = own ?? shippedAudits()[key];
  const { error, uniformError, questions } = found.questions === 0 && earlier ? earlier : found;
  const figures = { ...found, error, uniformError, questions };
  fs.mkdirSync(userFolder(project), { recursive: true, mode: 0o700 });
  writeAtomic(path.join(userFolder(project), `${key}.json`), prettyJson({ version: 1, backend, model, figures }));
}
