import fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { repository } from "../../support/project.ts";

/** The work tree as it stands, committed in a repository of its own. */
export async function snapshot(folder) {
  const { stdout } = await execa("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: repository,
  });
  for (const name of stdout.split("\0").filter((one) => one && fs.existsSync(path.join(repository, one)))) {
    fs.cpSync(path.join(repository, name), path.join(folder, name));
  }
  const git = (...args) =>
    execa("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], { cwd: folder });
  await git("init");
  await git("add", "-A");
  await git("commit", "-m", "Snapshot");
  return folder;
}
