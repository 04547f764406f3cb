import { fillYaml, unitsFor } from "../../intake/scaffold.ts";
import { materialScaffold, pollScaffold } from "../poll/scaffold.ts";
import { type Scaffolder, scaffoldText } from "../scaffold.ts";

const NEEDS = "A fan-out edits files, so it needs a git repository and an agent CLI, such as Claude Code or Codex.";

export const fanoutScaffolder: Scaffolder<{ name: string; task: string; scopes: string[] }> = {
  build({ name, task, scopes }, context) {
    const units = `${name}/units.yml`;
    const { files, run } = materialScaffold("task", name, task, context);
    files[units] = fillYaml(scaffoldText("fanout/units.yml"), { units: unitsFor(scopes) });
    return pollScaffold("fanout", name, { id: name }, { files, run: { units, ...run }, notes: [NEEDS] });
  },
};
