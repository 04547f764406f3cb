import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { findAgent, findPreset } from "../../src/catalog/find.ts";
import { decisionWords } from "../../src/spec/council.ts";
import { agentFile } from "../kinds/council/support.ts";
import { scratchProject } from "../support/project.ts";

const withPromptFile = (file) => `name: x\ndescription: d\npersona: p\nprompt: { file: ${JSON.stringify(file)} }\n`;
const promptOf = (project, name = "x") => findAgent(project.context, name).agent.prompt;

test("the project beats the user, who beats the bundled, and the listing says so", async () => {
  const project = scratchProject({
    ".agent-swarm/agents/team/pm.yaml": agentFile("product-manager", "model: of-project"),
    "../home/.moot/agents/pm.yml": agentFile("product-manager", "model: of-user"),
    "../home/.swarm/agents/buyer.yml": agentFile("skeptical-buyer", "model: of-user"),
  });
  expect(findAgent(project.context, "product-manager").agent.model).toBe("of-project");
  expect(findAgent(project.context, "skeptical-buyer").agent.model).toBe("of-user");
  const { agents } = await project.json("agents");
  expect(agents.find(({ name }) => name === "product-manager")).toMatchObject({
    scope: "project",
    file: ".agent-swarm/agents/team/pm.yaml",
    overrides: ["~/.moot/agents/pm.yml", "(bundled)/agents/product-manager.md"],
  });
  expect((await project.moot("agents")).out).toContain("skeptical-buyer overrides (bundled)/agents/skeptical-buyer.md");
});

test("a Markdown agent saved on Windows takes its body as the prompt", () => {
  const text = "\ufeff---\r\nname: x\r\ndescription: d\r\npersona: p\r\n---\r\n\r\nOne.\r\n\r\n---\r\nTwo.\r\n";
  expect(promptOf(scratchProject({ ".moot/agents/x.md": text }))).toBe("One.\n\n---\nTwo.");
});

test("a README or an unrelated broken file stops nothing, and the listing names what is broken", async () => {
  const project = scratchProject({
    ".moot/agents/README.md": "# Our agents\nSee product-manager and x.",
    ".moot/agents/draft.yml": "name: [product-manager",
    ".moot/agents/binary.yml": Buffer.from([0xff, 0xfe, 0]),
    ".moot/agents/x.md": "A prompt, not an agent.",
    ".moot/agents/x.yml": withPromptFile("x.md"),
  });
  expect(promptOf(project, "product-manager")).toMatch(/best use/);
  expect(promptOf(project)).toBe("A prompt, not an agent.");
  const { agents } = await project.json("agents");
  expect(agents.filter(({ problem }) => problem).map(({ name }) => name)).toEqual(["binary", "draft"]);
});

test.each([
  [{ "pm.yml": "name: product-manager\npersona: [" }, /pm\.yml:\d+: not valid YAML/],
  [{ "product-manager.md": "---\nname: product-manager\nYou are a manager." }, /has no complete front matter/],
  [{ "a.yml": agentFile("product-manager", "modle: big") }, /unknown key "modle"\. Did you mean "model"/],
  [{ "a.md": `---\n${agentFile("product-manager")}---\nA body.` }, /both a "prompt" key and a body/],
  [
    { "a.yml": agentFile("product-manager"), "b.yml": agentFile("product-manager") },
    /a\.yml and .*b\.yml share the name/,
  ],
])("a broken override is an error, never the bundled agent: %#", (files, message) => {
  const project = scratchProject(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`.moot/agents/${name}`, text])),
  );
  expect(() => findAgent(project.context, "product-manager")).toThrow(message);
});

test("an unknown key in an agent-swarm file is a warning", () => {
  const { context } = scratchProject({ ".agent-swarm/agents/x.yml": agentFile("x", "modle: big") });
  expect(findAgent(context, "x").warnings).toEqual([
    expect.stringMatching(/"modle"\. Did you mean "model"\? It is ignored/),
  ]);
});

describe("a prompt file", () => {
  test("may lie anywhere in the project, or under the user's own folder", () => {
    expect(
      promptOf(scratchProject({ ".moot/agents/x.yml": withPromptFile("../../docs/x.md"), "docs/x.md": "Ours." })),
    ).toBe("Ours.");
    expect(
      promptOf(
        scratchProject({ "../home/.moot/agents/x.yml": withPromptFile("../x.md"), "../home/.moot/x.md": "Mine." }),
      ),
    ).toBe("Mine.");
  });

  test.each(["../../../home/private.txt", "link.txt", "../../.git/config", "../../.env", "absolute"])(
    "is never %s",
    (file) => {
      const project = scratchProject({ "../home/private.txt": "private", ".git/config": "private", ".env": "private" });
      const outside = path.join(project.home, "private.txt");
      project.write(".moot/agents/x.yml", withPromptFile(file === "absolute" ? outside : file));
      fs.symlinkSync(outside, path.join(project.dir, ".moot/agents/link.txt"));
      expect(() => promptOf(project)).toThrow(/outside the project|credentials/);
    },
  );
});

test("a link in the project's agents folder does not lead out of the project, or round in circles", () => {
  const project = scratchProject({ "../home/other/x.yml": agentFile("x"), ".moot/agents/y.yml": agentFile("y") });
  fs.symlinkSync(path.join(project.home, "other"), path.join(project.dir, ".moot/agents/out"));
  fs.symlinkSync(".", path.join(project.dir, ".moot/agents/loop"));
  expect(() => promptOf(project)).toThrow(/no agent named "x"/);
  expect(promptOf(project, "y")).toBe("Think like y.");
});

test("a role with an agent CLI's name after it runs there, without a model meant for another", () => {
  const { context } = scratchProject({ ".moot/agents/pm.yml": agentFile("product-manager", "model: sonnet") });
  const { agent } = findAgent(context, "product-manager-codex");
  expect(agent).toMatchObject({
    name: "product-manager-codex",
    harness: "codex",
    model: undefined,
    prompt: "Think like product-manager.",
  });
});

test("every bundled council preset has its agents and decision words", async () => {
  const { presets } = await scratchProject().json("presets");
  const councils = presets.filter(({ kind }) => kind === "council");
  expect(presets.filter(({ problem }) => problem)).toEqual([]);
  expect(councils.map(({ decision }) => decisionWords(decision).length)).toEqual(Array(7).fill(3));
});

test("a folder with a definition is a study preset, and a near miss is offered", () => {
  const { context } = scratchProject({
    ".moot/presets/ours/definition.yml": "kind: jury",
    ".moot/presets/ours/profile.json": "{}",
  });
  expect(findPreset(context, "ours")).toMatchObject({
    kind: "study",
    definition: { text: "kind: jury" },
    profile: { text: "{}" },
  });
  expect(() => findPreset(context, "costumer-panel")).toThrow('Did you mean "customer-panel"?');
});
