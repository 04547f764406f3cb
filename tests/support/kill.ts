import path from "node:path";

/**
 * Calls `start`, and has the process that it starts send itself SIGKILL at its nth journal line or rename whose text
 * fits `only`: `when` it is "after" that write, "before" it, or "halfway" through a line.
 */
export function startToBeKilled(project, n, start, { only = "", when = "after" } = {}) {
  const preload = path.join(project.home, "kill.cjs");
  project.write(
    preload,
    `const fs = require("fs"), when = ${JSON.stringify(when)};
    delete process.env.NODE_OPTIONS;
    let left = ${n};
    for (const name of ["appendFileSync", "renameSync"]) {
      const real = fs[name];
      fs[name] = (...args) => {
        if (!args.join().includes(${JSON.stringify(only)}) || --left !== 0) return real(...args);
        if (when === "after") real(...args);
        if (when === "halfway" && name === "appendFileSync") real(args[0], args[1].slice(0, args[1].length >> 1));
        process.kill(process.pid, "SIGKILL");
      };
    }`,
  );
  project.env.NODE_OPTIONS = `--require ${preload}`;
  const started = start();
  delete project.env.NODE_OPTIONS;
  return started;
}

/** Runs a command that is killed in that way. */
export const killedAt = (project, n, args, point = {}) =>
  startToBeKilled(project, n, () => project.start(args), point).done;
