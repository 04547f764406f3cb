import { execFileSync } from "node:child_process";
import { councilProject } from "./support.ts";

export const REVIEW = [1, "Merge?", "--preset", "adversarial-code-review"];
export const GATE = ["--fail-on", "revise,Reject"];

/** A repository with `base` on main and `change` on the branch that is checked out. */
export async function reviewed(base, change, respond = () => "Ready") {
  const project = await councilProject(respond, { "README.md": "Hello\n", ...base });
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const git = (...args) =>
    execFileSync("git", [...identity, ...args], { cwd: project.dir, env: project.env, stdio: "pipe" });
  git("init", "-b", "main");
  git("add", "-A");
  git("commit", "-m", "Base");
  git("checkout", "-b", "change");
  for (const [name, text] of Object.entries(change)) project.write(name, text);
  git("add", "-A");
  git("commit", "--allow-empty", "-m", "Change");
  const commit = (files = {}) => {
    for (const [name, text] of Object.entries(files)) project.write(name, text);
    git("add", "-A");
    git("commit", "--allow-empty", "-m", "More");
  };
  /** Runs the gate. `brief` is what the agents were sent, and `diff` what the synthesis says of the change. */
  const gate = async (...more) => {
    const before = project.requests.length;
    const ran = await project.moot("run", REVIEW, "--diff", "main", GATE, project.backend, "--json", ...more);
    const result = ran.json();
    return { ...ran, result, diff: result.synthesis?.diff, brief: project.requests[before]?.system };
  };
  return { ...project, git, commit, gate };
}
