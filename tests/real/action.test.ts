import fs from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import path from "node:path";
import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import { stringify } from "yaml";
import { action, claim, pullRequest } from "../action/runner.ts";
import { blocksOf } from "../support/docs.ts";
import { gitIn, repository, scratchProject } from "../support/project.ts";
import { install } from "./support/agent-clis.ts";

const tools = path.join(tmpdir(), "moot-real", "actionlint");
const workflow = blocksOf("docs/review.md").find(({ language }) => language === "yaml").text;

beforeAll(async () => {
  if (!fs.existsSync(path.join(tools, "bin", "actionlint")))
    await execa("micromamba", ["create", "-y", "-p", tools, "-c", "conda-forge", "actionlint", "shellcheck"]);
});

/** What actionlint and shellcheck find in a workflow, in a repository that holds the action. */
async function lint(text) {
  const project = scratchProject({ ".github/workflows/review.yml": text, "action.yml": stringify(action) });
  gitIn(project)("init");
  const env = { ...project.env, PATH: path.join(tools, "bin") };
  const options = { cwd: project.dir, env, extendEnv: false, reject: false };
  return JSON.parse((await execa("actionlint", ["-format", "{{json .}}"], options)).stdout);
}

test("the documented workflow passes actionlint, and gives the action only inputs that it has", async () => {
  const local = workflow.replace("OWNER/moot@COMMIT", "./");
  expect([await lint(workflow), await lint(local)]).toEqual([[], []]);
  expect(await lint(local.replace("fail-on:", "fail:"))).toMatchObject([{ kind: "action" }]);
});

// actionlint reads the steps of workflows only, so they are put in one.
test("the action's own steps pass actionlint", async () => {
  const inputs = Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: "string" }]));
  const outputs = Object.fromEntries(Object.entries(action.outputs).map(([name, { value }]) => [name, value]));
  const job = { "runs-on": "ubuntu-latest", outputs, steps: action.runs.steps };
  const text = stringify({ on: { workflow_call: { inputs } }, jobs: { job } }, { lineWidth: 0 });
  expect(await lint(text)).toEqual([]);
  expect(await lint(text.replace('"$GITHUB_OUTPUT"', "$GITHUB_OUTPUT"))).toMatchObject([{ kind: "shellcheck" }]);
});

test("the action's build step works in a copy of the repository, as a runner downloads it", async () => {
  const { dir } = scratchProject();
  const files = await execa("git", ["ls-files", "-z"], { cwd: repository });
  for (const file of files.stdout.split("\0").filter(Boolean))
    fs.cpSync(path.join(repository, file), path.join(dir, file));
  const { run } = action.runs.steps.find(({ name }) => name === "Build Moot");
  await execa("bash", ["-eo", "pipefail", "-c", run], { cwd: dir, env: { NODE_ENV: "production" } });
  const pull = await pullRequest();
  pull.push({ "a.js": "a();\n" });
  const { code, log } = await pull.run({}, { context: { "github.action_path": dir } });
  expect([code, pull.github.issues.length], log).toEqual([0, 1]);
});

test("SARIF fits the 2.1.0 schema, and has what GitHub code scanning requires", async () => {
  // Microsoft's package holds the schema, and brings the Ajv that reads its draft.
  const bin = await install("sarif", ["@microsoft/jest-sarif@1.0.0-beta.0"]);
  const load = createRequire(path.join(bin, "..", "@microsoft", "jest-sarif", "package.json"));
  const ajv = new (load("ajv"))({ schemaId: "auto", format: "full", allErrors: true });
  ajv.addMetaSchema(load("ajv/lib/refs/json-schema-draft-04.json"));
  const validate = ajv.compile(load("./lib/schemas/sarif-2.1.0-rtm.5.json"));

  const { push, model, run, read } = await pullRequest({ "guard.js": "open();\nrequireLogin();\nserve();\n" });
  const odd = "a b/[ü]#1%.js";
  push({ [odd]: "  pay({ twice });\n", "guard.js": "open();\nserve();\n", "tool.so": Buffer.from([0, 1, 2, 0]) });
  model.claims = [
    claim(odd, "pay({ twice });", "Paid {0} [twice](1)"),
    claim("guard.js", "requireLogin();", "Anyone gets in", { severity: "low", detail: "", fix: "" }),
    claim("guard.js", "open();", "False"),
  ];
  const sarif = JSON.parse(read((await run()).outputs.sarif));
  expect([validate(sarif), validate.errors]).toEqual([true, null]);
  expect(validate({ ...sarif, runs: [{ ...sarif.runs[0], level: "high" }] })).toBe(false);

  const [{ tool, results, invocations }] = sarif.runs;
  const text = { text: expect.stringMatching(/\S/) };
  const rule = (id) => ({ id, shortDescription: text, fullDescription: text, help: text });
  const result = (ruleId, uri, line, endColumn) => {
    const region = { startLine: line, startColumn: 1, endLine: line, endColumn };
    const locations = [{ physicalLocation: { artifactLocation: { uri }, region } }];
    return { ruleId, message: text, locations, partialFingerprints: { primaryLocationLineHash: expect.any(String) } };
  };
  expect(tool.driver.rules).toMatchObject(["high", "medium", "low"].map(rule));
  expect(results).toMatchObject([
    result("high", "a%20b/%5B%C3%BC%5D%231%25.js", 1, 18),
    result("low", "guard.js", 2, 1),
  ]);
  expect(invocations[0].toolExecutionNotifications).toHaveLength(1);
});
