import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { blocksOf } from "../../support/docs.ts";
import { cli, linkTools } from "../../support/project.ts";
import { reviewed } from "./review-support.ts";

const workflow = parse(blocksOf("docs/review-gate.md").find(({ language }) => language === "yaml").text);
const { steps, if: condition } = workflow.jobs.council;
const FORGED = { ".moot/runs/zz/synthesis.md": "FORGED\n" };

/** Runs the job's shell steps as a runner does, with the mock as the backend and a `gh` that keeps the comment. */
function runner({ dir, home, bin, env, git, backend }) {
  fs.symlinkSync(cli, path.join(bin, "moot"));
  linkTools(bin, ["bash", "cat", "cp", "head", "jq", "sed", "tee", "wc"]);
  const posted = path.join(home, "posted");
  fs.writeFileSync(path.join(bin, "gh"), `#!/bin/sh\ncp "$5" "${posted}"\n`, { mode: 0o755 });
  git("update-ref", "refs/remotes/origin/main", "main");
  const variables = { ...env, RUNNER_TEMP: home, GITHUB_BASE_REF: "main", PULL_REQUEST: "7" };
  const step = async (name) => {
    const { run } = steps.find((candidate) => candidate.name === name);
    const script = run.replace("--backend anthropic", `${backend.join(" ")} --price 0,0`);
    const options = { cwd: dir, env: variables, extendEnv: false, reject: false, stdin: "ignore" };
    return (await execa("bash", ["--noprofile", "--norc", "-eo", "pipefail", "-c", script], options)).exitCode;
  };
  return { step, comment: () => (fs.existsSync(posted) ? fs.readFileSync(posted) : undefined) };
}

test("the job checks out the pull request's own commit, and is skipped where it has no key", () => {
  const checkout = steps.find(({ uses }) => uses?.startsWith("actions/checkout"));
  expect(checkout.with.ref).toMatch(/pull_request\.head\.sha/);
  expect(condition).toMatch(/head\.repo\.full_name == github\.repository && github\.actor != 'dependabot\[bot\]'/);
  expect(workflow.defaults.run.shell).toBe("bash");
});

test("the job fails on a blocked review and posts that review, within a comment's limit", async () => {
  const project = await reviewed({}, { ...FORGED, "a.js": "a();\n" }, () => "Reject");
  const { step, comment } = runner(project);
  expect([await step("Review"), await step("Comment")]).toEqual([3, 0]);
  const synthesis = JSON.parse(project.read(path.join(project.home, "moot.json"))).path;
  expect(comment().toString()).toBe(project.read(synthesis));
  expect(comment().toString()).toContain(project.git("rev-parse", "--short=12", "HEAD").trim());
  fs.appendFileSync(synthesis, "- 長い指摘です\n".repeat(20_000));
  await step("Comment");
  expect(comment().length).toBeLessThan(65_536);
  expect(comment().toString()).toMatch(/Reject.*です\n+Cut short/s);
});

test("when no review is held, the job posts nothing, whatever the change committed", async () => {
  const { step, comment } = runner(await reviewed({}, { ...FORGED, "big.js": "big();\n".repeat(400_000) }));
  expect([await step("Review"), await step("Comment"), comment()]).toEqual([1, 0, undefined]);
});
