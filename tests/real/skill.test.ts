import { expect, test } from "vitest";
import { MOCK_URL } from "./support/agent-clis.ts";
import { agentProject } from "./support/agent-project.ts";

// Codex's built-in provider tries a WebSocket, which the mock does not speak.
const PROVIDER = ["-c", "model_provider=mock", "-c", `model_providers.mock={name="mock",base_url="${MOCK_URL}/v1"}`];
const ASK = { claude: ["-p", "Hello"], codex: ["exec", ...PROVIDER, "--skip-git-repo-check", "Hello"] };
const LISTED = { claude: /moot: Moderate a Moot run/, codex: /^- moot: .*moot\/SKILL\.md/m };

test.each([
  ["claude", []],
  ["claude", ["--global"]],
  ["codex", []],
  ["codex", ["--global"]],
])("%s offers its model the skill after an install with %j", async (cli, flags) => {
  const { moot, mock, startProgram } = await agentProject();
  expect((await moot("skill", "install", flags)).code).toBe(0);
  const ran = await startProgram([cli, ...ASK[cli]]).done;
  expect(mock.requests.map(({ text }) => text).join("\n"), ran.all).toMatch(LISTED[cli]);
});
