import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { scratchProject } from "../support/project.ts";

/** Three pages, each with its own scope. */
export const pages = (definition = {}) => ({
  "pages.json": {
    schemaVersion: 1,
    id: "pages",
    kind: "fanout",
    title: "Three pages",
    units: { source: "input" },
    brief: { template: "page.md" },
    answer: { required: ["id", "done"], fields: { done: { type: "boolean" }, words: { type: "integer", min: 0 } } },
    tally: { rate: "done" },
    disclosure: "Each page has its own writer.",
    ...definition,
  },
  "page.md": "Task {{unit.id}}: write {{card.scope}}, then answer in {{answer.path}}.",
  "units.json": {
    schemaVersion: 1,
    units: [
      { id: "about", scope: "site/about" },
      { id: "pricing", scope: ["site/pricing", "site/data/prices.json"] },
      { id: "contact", scope: "site/contact" },
    ],
  },
  "site/pricing/index.html": "old prices\n",
  "README.md": "readme\n",
});

export const FANOUT = ["--definition", "pages.json", "--units", "units.json"];

export const task = (id, more = {}) => ({ id, objective: `Task ${id}: do it.`, scope: id, ...more });
export const planWith = (tasks, more = {}) => ({ "plan.json": { id: "work", tasks, ...more } });
export const nodeCheck = (...args) => ({ id: "test", command: "node", args });

/** Adds what the Nexus tests share to a scratch project. */
export function equip(project) {
  const outside = path.dirname(project.dir);
  project.env.TMPDIR ??= fs.mkdtempSync(path.join(outside, "tmp-"));
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@localhost", ...args], {
      cwd: project.dir,
      env: project.env,
      encoding: "utf8",
      stdio: "pipe",
    });
  const nexus = (verb, ...args) => project.moot("nexus", verb, ...(verb === "create" ? [] : ["latest"]), ...args);
  return {
    ...project,
    outside,
    git,
    nexus,
    at: (name) => path.join(project.dir, name),
    commit() {
      git("init", "-q");
      git("add", "-A");
      git("commit", "-qm", "first");
    },
    /** Takes steps that must all succeed, such as "start a". */
    async steps(...lines) {
      for (const line of lines) {
        const { code, all } = await nexus(...line.split(" "));
        if (code !== 0) throw new Error(`${line}: ${all}`);
      }
    },
    /**
     * The flags for an agent that runs `body` in its worktree, with `id`, `prompt`, `put(file, text)`, `fs`,
     * `sh(line)` and `project` at hand. Unless it returns a reply, it says that it is done.
     */
    agent(body = "", reply = { done: true }) {
      const script = path.join(outside, "agent.cjs");
      const text = `const fs = require("fs"), path = require("path");
        const project = ${JSON.stringify(project.dir)}, prompt = fs.readFileSync(0, "utf8");
        const id = /Task (\\S+):/.exec(prompt)[1];
        const sh = (line) => require("child_process").execSync(line, { encoding: "utf8" });
        const put = (file, text) => { fs.mkdirSync(path.dirname(file), { recursive: true }); fs.writeFileSync(file, text); };
        fs.appendFileSync(project + "/../calls", id + "\\n");
        (async () => { ${body} })().then((reply) => console.log(JSON.stringify(reply ?? ${JSON.stringify(reply)})));`;
      fs.writeFileSync(script, text);
      return ["--backend", "command", "--command", `node ${script}`];
    },
    calls: () => (project.exists("../calls") ? project.read("../calls").trim().split("\n") : []),
  };
}

export const nexusProject = (files) => equip(scratchProject(files));

/** The reply of an agent on a hand-written plan. */
export const REPORT = { done: true, summary: "Did it." };

/** Two tasks whose agents wait until `../go` is written. The check runs `failure` once `src/b.js` changes. */
export function startHeldFanout(failure) {
  const check = `if (require("fs").readFileSync("src/b.js", "utf8") === "new") { ${failure} }`;
  const project = nexusProject({ "src/a.js": "old", "src/b.js": "old", "test.js": check });
  project.commit();
  const agent = project.agent(
    `while (!fs.existsSync(project + "/../go")) await new Promise((resolve) => setTimeout(resolve, 20));
     put(/one file: (\\S+)\\./.exec(prompt)[1], "new");`,
    { done: true, summary: "Renewed." },
  );
  const args = ["fanout", "Task all: renew", "--each", "src/*.js", "--check", "node test.js", ...agent];
  return { project, done: project.start(args).done };
}
