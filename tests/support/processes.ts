import { spawnSync } from "node:child_process";

/** The command lines of the live processes that mention `marker`. A zombie has none left, so it is not listed. */
export const processesWith = (marker) =>
  spawnSync("ps", ["-Aww", "-o", "args="], { encoding: "utf8" })
    .stdout.split("\n")
    .filter((line) => line.includes(marker));
