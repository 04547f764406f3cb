import { expect, test } from "vitest";
import { findAgent } from "../../src/catalog/find.ts";
import { councilDraft } from "../../src/kinds/council/draft.ts";
import { councilProcedure } from "../../src/kinds/council/procedure.ts";
import { assignModels } from "../../src/runner/targets.ts";
import { councilProject } from "../kinds/council/support.ts";
import { scratchProject } from "../support/project.ts";

const subAgent = (name, head = "", description = "Checks things.") => ({
  [`.moot/agents/${name}.md`]: `---\nname: ${name}\ndescription: ${description}\n${head}\n---\n\nYou audit as ${name}.\n`,
});

const TOOL_SETTINGS = `tools: Bash, Write
disallowedTools: [Edit]
permissionMode: bypassPermissions
mcpServers: [tracker]
hooks:
  Stop: [{ hooks: [{ type: command, command: ./after.sh }] }]
color: pink`;

test("Claude Code sub-agents join a council, on the run's model and without their tools", async () => {
  const names = ["keys", "locks", "java-1.8", "logs"];
  const models = ["inherit", "sonnet", "opus", "claude-opus-5"];
  const files = names.map((name, i) => subAgent(name, `${TOOL_SETTINGS}\nmodel: ${models[i]}`));
  const project = await councilProject(() => "Yes", Object.assign({}, ...files));
  const result = await project.run(2, "Ship?", "--agents", names.join(), "--json");
  expect([result.code, result.json().synthesis.outcome]).toEqual([0, "consensus"]);
  expect(project.requests.map(({ body }) => [body.model, body.tools])).toEqual(Array(8).fill(["mock", undefined]));
  expect(project.sent("java-1.8", 1)[0].user).toContain("You audit as java-1.8.");
  const { card } = await project.json("show", "latest", "keys");
  expect(Object.keys(card).sort()).toEqual(["description", "id", "prompt"]);
  expect(findAgent(project.context, "keys").warnings).toEqual([]);
});

test.each([
  ["model: opus", { backend: ["claude"] }, "opus"],
  ["model: opus", { fallback: "claude" }, "opus"],
  ["model: opus", { fallback: "local" }, undefined],
  ["model: opus", { backend: ["codex"] }, undefined],
  ["model: opus\npersona: An auditor.\nbackend: claude", { backend: ["anthropic:ours"] }, "ours"],
  ["model: opus\nharness: proxy", { backend: ["codex"] }, "opus"],
  ["model: inherit", { backend: ["claude:haiku"] }, "haiku"],
  ["model: tuned", { backend: ["openai:ours"] }, "tuned"],
  ["model: claude-opus-5\npersona: An auditor.", { backend: ["anthropic:ours"] }, "claude-opus-5"],
])("an agent with %j, in a run on %j, has the model %s", (head, options, model) => {
  const { agent } = findAgent(scratchProject(subAgent("keys", head)).context, "keys");
  const { setup, ...inputs } = councilDraft({
    terms: { topic: "Ship?", rounds: 1, words: [], failOn: [] },
    agents: [agent],
    docs: [],
  });
  const study = { ...inputs, manifest: setup };
  expect(assignModels({ study, procedure: councilProcedure(study) }, options).get("keys").model).toBe(model);
});

test.each([
  ['Use it for audits. Example: user: "Check ticket #4"\\nassistant: "On it"', undefined],
  ['"Quoted: as YAML has it"', "Quoted: as YAML has it"],
  [">\n  Folded: over\n  two lines", "Folded: over two lines"],
  ["Plain # a comment", "Plain"],
])("a sub-agent's description may be %j", (written, read = written) => {
  const { context } = scratchProject(subAgent("keys", "color: red", written));
  expect(findAgent(context, "keys").agent.description).toBe(read);
});

test("a key that neither Claude Code nor Moot knows is a warning in a sub-agent", () => {
  const { context } = scratchProject(subAgent("keys", "category: security"));
  expect(findAgent(context, "keys").warnings).toEqual([expect.stringContaining('"category"')]);
});
