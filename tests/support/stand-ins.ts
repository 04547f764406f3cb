import fs from "node:fs";
import path from "node:path";

/** Puts a Node script on the project's PATH. It can use `fs` and `args`. */
export function standIn(project, name, script) {
  const head = `#!${process.execPath}\nconst fs = require("fs"), args = process.argv.slice(2);\n`;
  fs.writeFileSync(path.join(project.bin, name), head + script, { mode: 0o755 });
}

/** A `claude` whose every answer is its own process id. Gives a function that lists the ids of all that started, but for `--version`. */
export function claudeStandIn(
  project,
  status = { loggedIn: true, authMethod: "claude.ai", apiProvider: "firstParty" },
  version = "2.1.358",
) {
  const log = path.join(project.home, "started.log");
  standIn(
    project,
    "claude",
    `if (args.includes("--version")) console.log("${version} (Claude Code)"), process.exit();
    fs.appendFileSync(${JSON.stringify(log)}, process.pid + " ");
    if (args.includes("auth")) console.log(${JSON.stringify(JSON.stringify(status))});
    else process.stdin.resume().on("end", () => console.log(JSON.stringify({ type: "result", structured_output: { pid: process.pid } })));`,
  );
  return () => project.read(log).trim().split(" ").map(Number);
}
