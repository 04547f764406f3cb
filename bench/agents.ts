import path from "node:path";
import type { Stage } from "./stage.ts";
import { type AgentMock, agentClis, agentMock } from "./support.ts";

/** Logs the stage's user in to the real agent CLIs with dummy credentials, and starts the mock that they reach. */
export async function withAgents(stage: Stage): Promise<{ commands: string; mock: AgentMock }> {
  const { installAgentClis, mockLogins } = await agentClis();
  const { files, env } = mockLogins();
  for (const [name, value] of Object.entries(files)) stage.write(path.join(stage.home, name), value);
  Object.assign(stage.env, env, { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" });
  const mock = await (await agentMock()).startAgentMock(stage.socket);
  stage.atEnd(mock.close);
  return { commands: await installAgentClis(), mock };
}
