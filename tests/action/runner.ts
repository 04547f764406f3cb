import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { parse } from "yaml";
import { gitIn, linkTools, repository, scratchProject } from "../support/project.ts";
import { startProvider } from "../support/provider.ts";
import { startGitHub, TOKEN } from "./github.ts";

export const KEY = "sk-test-4fQ9zL2mX7vB1nC8";
export const action = parse(fs.readFileSync(path.join(repository, "action.yml"), "utf8"));

export const claim = (file, quote, title, more) => ({
  ...{ file, line: 1, quote, severity: "high", title },
  ...{ detail: `${title}.`, fix: "Undo it.", ...more },
});

/**
 * A pull request, with `base` on main. Every reviewer reports those of `model.claims` whose quote it was sent, and a
 * check confirms all but a claim titled "False", or one whose line was rewritten. `model.respond` overrides both.
 */
export async function pullRequest(base = {}) {
  const project = scratchProject({ "README.md": "Hello\n", ...base });
  const { dir, home, bin } = project;
  const root = path.dirname(dir);
  linkTools(bin, ["bash"]);
  // It stands in for the build, which the tests have run already.
  fs.writeFileSync(path.join(bin, "npm"), `#!/bin/sh\necho "$PWD" >> ${root}/built\n`, { mode: 0o755 });
  const git = gitIn(project);
  git("init", "-b", "main");
  git("add", "-A");
  git("commit", "-m", "First");
  git("update-ref", "refs/remotes/origin/main", "main");
  git("checkout", "-b", "change");

  const model = { claims: [], respond: undefined };
  const provider = await startProvider((request) => {
    const { schema, system, user } = request;
    if (model.respond) return model.respond(request);
    const isRefuted = /- False|since been rewritten/.test(user);
    if (schema.properties.verdict)
      return { answer: { reason: "Traced.", verdict: isRefuted ? "refuted" : "confirmed" } };
    return { answer: { findings: model.claims.filter(({ quote }) => (system + user).includes(quote)) } };
  });
  const github = await startGitHub(git);
  const caches = new Map();
  const memory = path.join(home, ".moot/reviews");
  let runId = 0;

  /** A file that is null is removed. */
  function push(files) {
    git("checkout", "change");
    for (const [name, text] of Object.entries(files)) text === null ? git("rm", name) : project.write(name, text);
    git("add", "-A");
    git("commit", "-m", "Change");
  }

  function useCache(uses, { path: folder, key, "restore-keys": prefix }) {
    if (folder.replace("~", home) !== memory) throw new Error(`${folder} is not the memory.`);
    if (uses.includes("/save@")) {
      if (caches.has(key) || !fs.existsSync(memory)) return;
      caches.set(key, path.join(root, key));
      return fs.cpSync(memory, caches.get(key), { recursive: true });
    }
    const newest = [...caches.keys()].findLast((name) => name.startsWith(prefix));
    if (newest) fs.cpSync(caches.get(newest), memory, { recursive: true });
  }

  /** Runs the steps of action.yml as a fresh runner does. `context` overrides expressions, and `env` the job's variables. */
  async function run(inputs = {}, { context, env } = {}) {
    const temp = path.join(root, "temp");
    for (const folder of [temp, path.join(home, ".moot")]) fs.rmSync(folder, { recursive: true, force: true });
    const [event, output] = [path.join(temp, "event.json"), path.join(temp, "output")];
    const head = { sha: git("rev-parse", "change").trim(), ...context?.head };
    project.write(event, { pull_request: { number: 7, head, base: { ref: "main" } } });
    const values = {
      "github.token": TOKEN,
      "github.action_path": repository,
      "github.run_id": ++runId,
      "github.run_attempt": 1,
      "github.event.pull_request.number": 7,
      "github.event.pull_request.head.repo.full_name": "acme/shop",
      ...context,
    };
    const fill = (text = "") => text.replace(/\$\{\{ (\S+) \}\}/g, (_, name) => values[name] ?? "");
    const filled = (map = {}) => Object.fromEntries(Object.entries(map).map(([name, text]) => [name, fill(text)]));
    const given = { backend: "openai", model: "mock", "base-url": provider.url, price: "1,1", ...inputs };
    for (const [name, declared] of Object.entries(action.inputs))
      values[`inputs.${name}`] = given[name] ?? fill(declared.default);
    const variables = {
      ...project.env,
      ...{ GITHUB_REPOSITORY: "acme/shop", GITHUB_ACTOR: "author", GITHUB_RUN_ID: String(runId) },
      ...{ GITHUB_API_URL: github.url, GITHUB_SERVER_URL: "https://github.example" },
      ...{ GITHUB_WORKSPACE: dir, GITHUB_ACTION_PATH: repository, RUNNER_TEMP: temp },
      ...{ GITHUB_EVENT_PATH: event, GITHUB_OUTPUT: output, OPENAI_API_KEY: KEY, ...env },
    };

    const job = { code: 0, log: "" };
    const before = provider.requests.length;
    for (const step of action.runs.steps) {
      const [, always, name, sign, word] = /^(always\(\) && )?(\S+) ([=!])= '(\w*)'$/.exec(step.if ?? "") ?? [];
      if (job.code && !always) continue;
      if (step.if && ((values[name] ?? "") === word) !== (sign === "=")) continue;
      if (step.uses) {
        useCache(step.uses, filled(step.with));
        continue;
      }
      project.write(output, "");
      const { exitCode, all } = await execa("bash", ["--noprofile", "--norc", "-eo", "pipefail", "-c", step.run], {
        cwd: fill(step["working-directory"]) || dir,
        env: { ...variables, ...filled(step.env) },
        ...{ extendEnv: false, reject: false, stdin: "ignore", all: true },
      });
      for (const [, key, value] of project.read(output).matchAll(/^(.+?)=(.*)$/gm))
        values[`steps.${step.id}.outputs.${key}`] = value;
      job.code ||= exitCode;
      job.log += `${all}\n`;
    }
    const outputs = Object.fromEntries(Object.entries(action.outputs).map(([name, { value }]) => [name, fill(value)]));
    return { ...job, outputs, sent: provider.requests.slice(before) };
  }

  return { ...project, root, git, github, model, push, run, caches };
}
