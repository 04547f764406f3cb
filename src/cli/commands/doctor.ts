import type { Command } from "commander";
import { define, listFlag } from "../command.ts";

export function addDoctorCommands(program: Command): void {
  define(
    program,
    "doctor",
    "check the config, agents, presets and backends, without calling a model",
    "moot doctor --backend codex",
    async () => (await import("../handlers/doctor.ts")).handleDoctor,
  ).option("--backend <names>", "fail unless these backends are ready", listFlag);
}
