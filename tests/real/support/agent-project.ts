import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { cli, scratchProject } from "../../support/project.ts";
import { installAgentClis, loopbackNamespace, mockLogins } from "./agent-clis.ts";
import { startAgentMock } from "./agent-mock.ts";

/**
 * A scratch project whose user has the real `claude`, `codex` and `opencode`, logged in with dummy credentials.
 * Its `moot` and `start` run in a namespace from which only `mock` can be reached.
 */
export async function agentProject(files = {}) {
  const project = scratchProject(files);
  const commands = await installAgentClis();
  for (const name of ["claude", "codex", "opencode"])
    fs.symlinkSync(path.join(commands, name), path.join(project.bin, name));
  const logins = mockLogins();
  for (const [name, value] of Object.entries(logins.files)) project.write(path.join(project.home, name), value);
  Object.assign(project.env, logins.env);

  const socket = path.join(project.dir, "..", "mock.sock");
  const [mock, namespace] = await Promise.all([startAgentMock(socket), loopbackNamespace(socket)]);
  onTestFinished(mock.close);
  onTestFinished(namespace.close);

  const startProgram = (command, input = "") => {
    const [program, ...args] = [...namespace.enter, ...command.map(String)];
    const child = execa(program, args, { cwd: project.dir, env: project.env, extendEnv: false, input, reject: false });
    onTestFinished(() => void child.kill("SIGKILL"));
    const done = child.then(({ exitCode: code, stdout: out, stderr: err }) => ({
      code,
      out,
      err,
      all: out + err,
      json: () => JSON.parse(out),
    }));
    return { child, done };
  };
  const start = (args, stdin) => startProgram([process.execPath, cli, ...args], stdin);
  return { ...project, mock, startProgram, start, moot: (...args) => start(args.flat()).done };
}
