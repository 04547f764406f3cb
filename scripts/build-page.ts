import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { build } from "rolldown";
import { STYLE } from "../src/render/style.ts";

const PAGE = "src/ui/page";

/** The report's style comes first, then that of the shared parts, then each screen's own. */
function styleSheet(): string {
  const files = readdirSync(PAGE, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".css"));
  const isShared = (file: string): number => Number(file.startsWith("parts"));
  files.sort((a, b) => isShared(b) - isShared(a) || a.localeCompare(b, "en"));
  return [STYLE, ...files.map((file) => readFileSync(path.join(PAGE, file), "utf8"))].join("\n");
}

/** Builds the web app's script and style sheet into a folder. Gives the modules that the script holds. */
export async function buildPage(folder: string): Promise<string[]> {
  const { output } = await build({
    input: path.join(PAGE, "main.tsx"),
    platform: "browser",
    // A module of Node's cannot be resolved for a browser, and would leave the page blank.
    onLog: (level, log, print) => print(log.code === "UNRESOLVED_IMPORT" ? "error" : level, log),
    output: { file: path.join(folder, "app.js"), minify: true, codeSplitting: false },
  });
  writeFileSync(path.join(folder, "app.css"), styleSheet());
  return output[0].moduleIds;
}
