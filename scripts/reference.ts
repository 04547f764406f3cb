import type { Command } from "commander";
import { describeCommands } from "../src/cli/commands.ts";
import { createProgram } from "../src/cli/program.ts";
import { cell, code, tableOf } from "./markdown.ts";
import { OTHER_FORMATS } from "./other-formats.ts";
import type { Schema } from "./schemas.ts";

const leaves = (command: Command): Command[] =>
  command.commands.length ? command.commands.flatMap(leaves) : [command];
const nameOf = (command: Command): string =>
  command.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name();

/** Every command with its flags. A group of flags that several commands take is spelt out once. */
export async function commandReference(): Promise<string> {
  const seen = new Map<string, string>();
  const sections = leaves(createProgram(await describeCommands())).map((command) => {
    const name = nameOf(command);
    const groups = [...new Set(command.options.map(({ helpGroupHeading }) => helpGroupHeading))].filter(
      (group) => group !== "Common options:",
    );
    const borrowed: string[] = [];
    const rows = groups.flatMap((group) => {
      const own = command.options.filter(({ helpGroupHeading }) => helpGroupHeading === group);
      const key = own.map(({ flags }) => flags).join();
      const first = own.length > 3 ? seen.get(key) : undefined;
      if (first) borrowed.push(`${own.map(({ long }) => code(long ?? "")).join(", ")}: as for ${code(first)}.`);
      else seen.set(key, name);
      return first ? [] : own.map(({ flags, description }) => [code(flags), cell(description)]);
    });
    const summary = cell(command.description().replace(/^./, (letter) => letter.toUpperCase()));
    const usage = `${name} ${command.usage().replace("[options]", "")}`.replace(/ +/g, " ").trim();
    return [
      `## ${name}`,
      `${code(usage)}: ${summary}.`,
      rows.length ? tableOf(["Flag", "Meaning"], rows) : "",
      ...borrowed,
    ]
      .filter(Boolean)
      .join("\n\n");
  });
  const intro =
    "Every command takes `-d DIR` (the project folder) and `--json`, and has an example in its `--help`. " +
    "`RUN` is a run's id, a unique start of one, or `latest`. `npm run generate` writes this page.";
  return `# Commands\n\n${intro}\n\n${sections.join("\n\n")}\n`;
}

const branchesOf = (schema: Schema): Schema[] => (schema.oneOf ?? schema.anyOf ?? [schema]) as Schema[];

function describeValue(schema: Schema): string {
  const { type, minimum, maximum, minLength, maxLength, minItems, maxItems, maxProperties } = schema;
  const words = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (words) return words.map((word) => code(String(word))).join(", ");
  const [low, high] = [minimum ?? minItems ?? minLength, maximum ?? maxItems ?? maxLength ?? maxProperties].map(
    (bound) => (Math.abs(bound ?? Infinity) < Number.MAX_SAFE_INTEGER ? bound : undefined),
  );
  const kind =
    { string: "text", array: "list" }[String(type)] ?? [type ?? "any"].flat().join(" or ").replace("string", "text");
  if (high !== undefined) return `${kind}, ${low === undefined ? "up" : low} to ${high}`;
  return low === undefined || type === "string" ? kind : `${kind}, ${low} or more`;
}

function notesOn({ description = "", default: fallback }: Schema): string {
  const isUnstated = fallback !== undefined && typeof fallback !== "object" && !description.includes("default");
  return cell(isUnstated ? `${description} The default is ${code(String(fallback))}.`.trim() : description);
}

function* fieldRows(schema: Schema, path: string): Generator<string[]> {
  const branches = branchesOf(schema);
  const need = (key: string): string =>
    branches.every(({ required }) => required?.includes(key)) ? "yes" : "in that form";
  for (const { properties = {}, required = [], items, additionalProperties } of branches) {
    for (const [key, field] of Object.entries(properties as Record<string, Schema>)) {
      if (key === "$schema" || field.not) continue;
      const values = [...new Set(branchesOf(field).map(describeValue))].join(" or ");
      yield [code(path + key), values, required.includes(key) ? need(key) : "", notesOn(field)];
      yield* fieldRows(field, `${path}${key}.`);
    }
    if (typeof items === "object" && !Array.isArray(items)) yield* fieldRows(items, path.replace(/\.$/, "[]."));
    if (typeof additionalProperties === "object") yield* fieldRows(additionalProperties, `${path}NAME.`);
  }
}

/** Every key of every file that users write. A key that differs between the forms of an object has one row with all its values. */
export function fileReference(schemas: [string, Schema][]): string {
  const sections = schemas.map(([name, schema]) => {
    const rows = new Map<string, string[]>();
    for (const [key = "", values = "", ...rest] of fieldRows(schema, "")) {
      const earlier = rows.get(key)?.[1]?.split(" or ") ?? [];
      const kinds = [...earlier, ...values.split(" or ")];
      // A bound that holds for only some of the branches is left to the notes.
      const general = kinds.filter((kind) => !kinds.some((other) => kind.startsWith(`${other}, `)));
      rows.set(key, [key, [...new Set(general)].join(" or "), ...rest]);
    }
    const table = tableOf(["Key", "Value", "Required", "Notes"], [...rows.values()]);
    return `## ${schema.title}\n\nSchema: [${name}.json](../schemas/${name}.json)\n\n${table}`;
  });
  const intro =
    "A file with a schema may be JSON or YAML. Point `$schema` at that schema for completion in an editor. " +
    "Bounds on text and lists are lengths. `npm run generate` writes this page from the validators.";
  return `# File formats\n\n${intro}\n\n${[...sections, ...OTHER_FORMATS].join("\n\n")}\n`;
}
