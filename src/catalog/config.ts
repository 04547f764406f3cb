import fs from "node:fs";
import path from "node:path";
import * as z from "zod";
import { together } from "../error.ts";
import {
  agentSwarmConfigSchema,
  bmadConfigSchema,
  type Config,
  mergeConfig,
  projectConfigSchema,
  userConfigSchema,
} from "../spec/config.ts";
import { parseSource } from "../spec/document.ts";
import { loadFile } from "../store/files.ts";
import type { Project } from "../store/project.ts";

const MOOT = [".moot/config.yml", ".moot/config.yaml"];
const AGENT_SWARM = [".agent-swarm/config.yml", ".swarm/config.yml"];

/** The first of the named files that exists. An empty one, or one with comments only, sets nothing. */
function loadFirst<T>(dir: string, names: string[], schema: z.ZodType<T>, { prefix = "", part = "" } = {}): Partial<T> {
  const name = names.find((file) => fs.existsSync(path.join(dir, file)));
  if (!name) return {};
  return parseSource({ ...loadFile(path.join(dir, name), prefix + name), part }, z.nullable(schema)) ?? {};
}

export function loadConfig({ dir, home }: Project): Config {
  const isHome = fs.existsSync(home) && fs.realpathSync.native(home) === dir;
  const [project, swarm, bmad, user, userSwarm] = together(
    () => (isHome ? {} : loadFirst(dir, MOOT, projectConfigSchema)),
    () => (isHome ? {} : loadFirst(dir, AGENT_SWARM, agentSwarmConfigSchema)),
    () => loadFirst(dir, ["_bmad/config.yaml"], bmadConfigSchema, { part: "swarm" }).swarm ?? {},
    () => loadFirst(home, MOOT, userConfigSchema, { prefix: "~/" }),
    () => loadFirst(home, AGENT_SWARM, agentSwarmConfigSchema, { prefix: "~/" }),
  );
  return mergeConfig([project, swarm, bmad, user, userSwarm], { ...userSwarm, ...user });
}
