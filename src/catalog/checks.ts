import { describeFailure } from "../failure.ts";
import type { Agent } from "../spec/agent.ts";
import type { Config } from "../spec/config.ts";
import { parseProfile } from "../spec/profile.ts";
import type { Source } from "../spec/source.ts";
import { loadDocument } from "../store/documents.ts";
import type { Project } from "../store/project.ts";
import { count } from "../text/words.ts";
import { findAgent, findPreset, listCatalog } from "./find.ts";
import { type CatalogEntry, type CatalogName, tryLoad } from "./search-paths.ts";

export interface DoctorCheck {
  area: "config" | CatalogName | "backend";
  name: string;
  /** `fail` stands in the way of a run. `off` is a backend that is not set up, and that nothing here asks for. */
  state: "ok" | "warn" | "fail" | "off";
  detail: string;
  fix?: string;
}

type CheckDefinition = (definition: Source) => unknown;

/** Loads an agent or a preset as a run would, and gives its warnings. */
function warningsOf(project: Project, area: CatalogName, name: string, checkDefinition: CheckDefinition): string[] {
  if (area === "agents") return findAgent(project, name).warnings;
  const found = findPreset(project, name);
  if (found.kind === "council") for (const agent of found.preset.agents) findAgent(project, agent);
  else {
    checkDefinition(found.definition);
    if (found.profile) parseProfile(found.profile);
  }
  return [];
}

export function checkCatalog(project: Project, area: CatalogName, checkDefinition: CheckDefinition): DoctorCheck[] {
  const load = ({ name }: CatalogEntry) => ({ warnings: warningsOf(project, area, name, checkDefinition) });
  const entries = listCatalog(project, area, load);
  const findings = entries.flatMap(({ name, problem, warnings = [] }): DoctorCheck[] => {
    if (problem) return [{ area, name, state: "fail", detail: problem }];
    return warnings.map((detail) => ({ area, name, state: "warn", detail }));
  });
  const usable = entries.filter(({ problem }) => !problem).length;
  return [{ area, name: area, state: "ok", detail: `${count(usable, area.slice(0, -1))} can be used` }, ...findings];
}

/** The agents of the council that the config sets up, if it does. */
export function configuredAgents(project: Project, { agents, preset }: Config): Agent[] {
  const found = preset && !agents ? findPreset(project, preset) : undefined;
  const names = agents ?? (found?.kind === "council" ? found.preset.agents : []);
  return names.map((name) => findAgent(project, name.trim().toLowerCase()).agent);
}

/** Whether what the config names exists. */
export async function checkConfig(project: Project, config: Config): Promise<DoctorCheck[]> {
  const docs = await Promise.allSettled((config.docs ?? []).map((doc) => loadDocument(project, doc)));
  const problems = [
    tryLoad(() => configuredAgents(project, config)).problem,
    ...docs.map((doc) => (doc.status === "rejected" ? describeFailure(doc.reason).error.message : undefined)),
  ].filter((problem) => problem !== undefined);
  if (problems.length === 0) return [{ area: "config", name: "config", state: "ok", detail: "no problem found" }];
  return problems.map((detail) => ({ area: "config", name: "config", state: "fail", detail }));
}
