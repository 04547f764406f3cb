export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The JSON objects in a program's output, one to a line. Other lines are ignored. */
export function jsonLines<T>(text: string): T[] {
  const lines = text.split("\n").filter((line) => line.startsWith("{"));
  return lines.flatMap((line) => (parseJson(line) as T | undefined) ?? []);
}
