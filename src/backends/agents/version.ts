/** The number in what `--version` printed, such as "codex-cli 0.177.4". */
export const versionIn = (printed: string): string | undefined => /^[a-z -]*(\d+\.\d+\.\d+)/im.exec(printed)?.[1];

export const majorOf = (version: string): number => Number.parseInt(version, 10);

/** What a build from source calls itself. */
const UNRELEASED = "0.0.0";

/** The version to update to, if this one is too old. `oldest` lists the first that works of each major version. */
export function neededVersion(version: string, oldest: string[]): string | undefined {
  const needed = oldest.find((first) => majorOf(first) >= majorOf(version));
  if (!needed || version === UNRELEASED) return undefined;
  return version.localeCompare(needed, "en", { numeric: true }) < 0 ? needed : undefined;
}
