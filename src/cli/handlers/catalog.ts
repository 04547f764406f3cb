import type { Origin } from "../../catalog/find.ts";
import { agents } from "../../operations/agents.ts";
import { presets } from "../../operations/presets.ts";
import { type Block, heading, list, table, verbatim } from "../../render/doc.ts";
import { renderTerminal } from "../../render/text.ts";
import { clip } from "../../text/words.ts";
import type { Handler } from "../command.ts";

const from = ({ scope, file }: Origin): string => (scope === "bundled" ? scope : file);

function remarks(found: readonly (Origin & { warnings?: string[] })[]): Block[] {
  const lines = found.flatMap(({ name, overrides, problem, warnings = [] }) => [
    ...(overrides.length ? [`${name} overrides ${overrides.join(", ")}`] : []),
    ...(problem ? [`${name} cannot be used: ${problem}`] : []),
    ...warnings,
  ]);
  return lines.length ? [list(lines)] : [];
}

export const showAgents: Handler = async (input, context) => {
  const result = await agents(input, context);
  const rows = result.agents.map((agent) => {
    const pin = [agent.harness ?? agent.backend, agent.model].filter(Boolean).join(", ");
    return [agent.name, from(agent), clip(agent.description ?? "(broken)", 200) + (pin && ` [${pin}]`)];
  });
  const titled = (title: string, text?: string): Block[] => (text ? [heading(2, title), verbatim(text)] : []);
  const texts = result.agents.flatMap(({ persona, prompt }) => [
    ...titled("Persona", persona),
    ...titled("Prompt", prompt),
  ]);
  return {
    result,
    text: () => renderTerminal([table(["Agent", "From", "Role"], rows), ...remarks(result.agents), ...texts]),
  };
};

export const showPresets: Handler = async (_input, context) => {
  const result = await presets({}, context);
  const rows = result.presets.map((one) => [one.name, one.kind ?? "(broken)", from(one), one.description ?? ""]);
  const councils = result.presets.flatMap(({ name, agents, decision = "" }) =>
    agents ? [[name, decision, agents.join(", ")]] : [],
  );
  const tables = [table(["Preset", "Kind", "From", "About"], rows), table(["Council", "Decision", "Agents"], councils)];
  return { result, text: () => renderTerminal([...tables, ...remarks(result.presets)]) };
};
