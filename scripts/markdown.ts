export const GENERATED = "`npm run generate` writes this page from the code.";

export const cell = (text: string): string => text.replaceAll("|", "\\|").replaceAll("<", "\\<");
export const code = (text: string): string => `\`${text.replaceAll("|", "\\|")}\``;
export const codeList = (names: readonly string[]): string => names.map(code).join(", ");
export const tableOf = (head: string[], rows: string[][]): string =>
  [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
