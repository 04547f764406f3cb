import { type DoctorResult, doctor } from "../../operations/doctor.ts";
import { type Block, heading, list, paragraph, table } from "../../render/doc.ts";
import { renderTerminal } from "../../render/text.ts";
import { count } from "../../text/words.ts";
import type { Handler } from "../command.ts";

function layOut({ status, checks, defaultBackend }: DoctorResult): Block[] {
  const rows = checks.map(({ area, name, state, detail }) => [
    state,
    area === name || area === "backend" ? name : `${area}/${name}`,
    detail,
  ]);
  const fixes = (state: string, title: string): Block[] => {
    const items = checks.flatMap((check) => (check.state === state && check.fix ? `${check.name}: ${check.fix}` : []));
    return items.length ? [heading(2, title), list(items)] : [];
  };
  const failed = checks.filter(({ state }) => state === "fail").length;
  const verdict = status === "ready" ? "Ready." : `Not ready: ${count(failed, "check")} failed.`;
  return [
    table(["State", "Check", "Detail"], rows),
    ...fixes("off", "To add a backend"),
    ...fixes("fail", "To fix"),
    paragraph(`${verdict} A run that names no backend uses ${defaultBackend}.`),
  ];
}

export const handleDoctor: Handler = async (input, context) => {
  const result = await doctor(input, context);
  return { result, text: () => renderTerminal(layOut(result)), exitCode: result.status === "ready" ? 0 : 1 };
};
