import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { addAnalysisCommands } from "./commands/analysis.ts";
import { addCatalogCommands } from "./commands/catalog.ts";
import { addDoctorCommands } from "./commands/doctor.ts";
import { addDriveCommands } from "./commands/drive.ts";
import { addHostCommands, addReadCommands } from "./commands/host.ts";
import { addIntakeCommands } from "./commands/intake.ts";
import { addNexusCommands } from "./commands/nexus.ts";
import { addReportCommands } from "./commands/report.ts";
import { addServeCommands } from "./commands/serve.ts";
import { addWorkerCommands } from "./commands/worker.ts";

const GROUPS: [string, ((program: Command) => void)[]][] = [
  ["Run by itself:", [addDriveCommands]],
  ["Run with your assistant:", [addHostCommands]],
  ["Read results:", [addReadCommands, addReportCommands, addAnalysisCommands]],
  ["Edit files, verified:", [addNexusCommands]],
  ["Prepare:", [addIntakeCommands, addCatalogCommands, addDoctorCommands]],
  ["Serve:", [addServeCommands, addWorkerCommands]],
];

const EXAMPLES = `
Examples:
  moot run --preset buyer-panel --context pitch=pitch.md
  moot run 2 "Should the trial ask for a card up front?" --preset customer-panel`;

export function createProgram(): Command {
  const program = new Command("moot")
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .addHelpText("after", EXAMPLES);
  for (const [title, adders] of GROUPS) {
    program.commandsGroup(title);
    for (const add of adders) add(program);
  }
  return program;
}
