import { findAgent, listCatalog } from "../../catalog/find.ts";
import { entriesOf, searchPaths } from "../../catalog/search-paths.ts";
import { MootError } from "../../error.ts";
import { agentName, fillYaml } from "../../intake/scaffold.ts";
import type { Context } from "../../runner/context.ts";
import { decisionWords, rosterSchema } from "../../spec/council.ts";
import { parseInput } from "../../spec/problems.ts";
import { invalidInput } from "../../spec/source.ts";
import { quoted, suggestion } from "../../text/words.ts";
import { type Scaffold, type Scaffolder, scaffoldText } from "../scaffold.ts";

interface CouncilAnswers {
  name: string;
  topic: string;
  decision: string;
  agents: string[];
  rounds: number;
}

function hasAgent(context: Context, name: string): boolean {
  try {
    findAgent(context, name);
    return true;
  } catch (error) {
    if (error instanceof MootError && error.code === "not-found") return false;
    throw error;
  }
}

function build({ name, topic, decision, agents: roles, rounds }: CouncilAnswers, context: Context): Scaffold {
  if (!decisionWords(decision).length)
    throw invalidInput(`--decision must list stances, as in "Ship / Defer", not ${quoted(decision)}.`);
  const agents = parseInput(rosterSchema, roles.map(agentName));
  const preset = fillYaml(scaffoldText("council/preset.yml"), { name, agents, decision });
  const files = { [`.moot/presets/${name}.yml`]: preset };
  const known = listCatalog(context, "agents", () => ({})).map((agent) => agent.name);
  const notes: string[] = [];
  for (const agent of agents.filter((agent) => !hasAgent(context, agent))) {
    const persona = `Your role on this council: ${agent.replace(/[-_]/g, " ")}.`;
    files[`.moot/agents/${agent}.yml`] = fillYaml(scaffoldText("council/agent.yml"), { name: agent, persona });
    notes.push(`${agent} is a new role: say in its file what it looks for.${suggestion(agent, known)}`);
  }
  // A space, which is trimmed again, keeps a topic that starts with a dash from being read as a flag.
  return { files, run: { rounds, topic: topic.replace(/^-/, " -"), preset: name }, notes };
}

export const councilScaffolder: Scaffolder<CouncilAnswers> = {
  build,
  isTaken: (name, context) => searchPaths(context, "presets").some((place) => entriesOf(context, place, name).length),
};
