import { gitIn } from "../../support/project.ts";
import { councilProject } from "./support.ts";

export const REVIEW = [1, "Merge?", "--preset", "adversarial-code-review"];
export const GATE = ["--fail-on", "revise,Reject"];

/** A repository with `base` on main and `change` on the branch that is checked out. */
export async function reviewed(base, change, respond = () => "Ready") {
  const project = await councilProject(respond, { "README.md": "Hello\n", ...base });
  const git = gitIn(project);
  const commit = (files = {}) => {
    for (const [name, text] of Object.entries(files)) project.write(name, text);
    git("add", "-A");
    git("commit", "--allow-empty", "-m", "Change");
  };
  git("init", "-b", "main");
  commit();
  git("checkout", "-b", "change");
  commit(change);
  /** Runs the gate. `brief` is what the agents were sent, and `diff` what the synthesis says of the change. */
  const gate = async (...more) => {
    const before = project.requests.length;
    const ran = await project.moot("run", REVIEW, "--diff", "main", GATE, project.backend, "--json", ...more);
    const result = ran.json();
    return { ...ran, result, diff: result.synthesis?.diff, brief: project.requests[before]?.system };
  };
  return { ...project, git, commit, gate };
}
