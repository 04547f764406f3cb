import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { callOf } from "../../support/agent-call.ts";
import { cli, repository, scratchProject } from "../../support/project.ts";
import { installAgentClis, installOpencode2, loopbackNamespace, mockLogins } from "./agent-clis.ts";
import { startAgentMock } from "./agent-mock.ts";

/**
 * A scratch project whose user has the real `claude`, `codex` and `opencode`, logged in with dummy credentials.
 * Its `moot` and `start` run in a namespace from which only `mock` can be reached. Its `opencode` is version 1,
 * unless `program` is "opencode2".
 */
export async function agentProject(files = {}, program = "") {
  const project = scratchProject(files);
  const commands = await installAgentClis();
  const opencode = program === "opencode2" ? await installOpencode2() : commands;
  for (const [name, folder] of Object.entries({ claude: commands, codex: commands, opencode }))
    fs.symlinkSync(path.join(folder, name), path.join(project.bin, name));
  const logins = mockLogins();
  for (const [name, value] of Object.entries(logins.files)) project.write(path.join(project.home, name), value);
  // Codex's sandbox refuses a home inside the temporary folder.
  const TMPDIR = fs.mkdtempSync(path.join(project.dir, "..", "tmp-"));
  Object.assign(project.env, logins.env, { TMPDIR });

  const socket = path.join(project.dir, "..", "mock.sock");
  const [mock, namespace] = await Promise.all([startAgentMock(socket), loopbackNamespace(socket)]);
  onTestFinished(mock.close);
  onTestFinished(namespace.close);

  const startProgram = (command, input = "") => {
    const [file, ...args] = [...namespace.enter, ...command.map(String)];
    const child = execa(file, args, { cwd: project.dir, env: project.env, extendEnv: false, input, reject: false });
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
  /** Calls one backend directly, without the engine. */
  const calls = async (target, ...each) => {
    const tsx = path.join(repository, "node_modules/tsx/dist/loader.mjs");
    const command = [process.execPath, "--import", tsx, path.join(repository, "tests/real/support/agent-calls.ts")];
    const { code, err, json } = await startProgram(command, JSON.stringify({ target, calls: each.map(callOf) })).done;
    if (code !== 0) throw new Error(err);
    return json();
  };
  const moot = (...args) => start(args.flat()).done;
  const json = async (...args) => (await moot(...args, "--json")).json();
  return { ...project, mock, calls, startProgram, start, moot, json };
}
