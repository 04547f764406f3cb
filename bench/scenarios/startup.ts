import { type Figure, median, type Options } from "../figure.ts";
import { type Command, MOOT, Stage } from "../stage.ts";
import { panelOf } from "../work.ts";

const UNITS = 30;

/** A hosted run with every answer file in but the last. It gives the unit that is left for `save`. */
async function nearlyAnswered(stage: Stage): Promise<string> {
  const { run } = JSON.parse((await stage.moot("init", ...panelOf(stage, UNITS), "--json")).stdout);
  const [last, ...rest] = JSON.parse(stage.read(`.moot/runs/${run}/cards.json`)).reverse();
  const answerOf = (id: string) => ({
    id,
    why_yes: "It saves time.",
    why_no: `Buyer ${id} wants to try it before paying.`,
    buys: 30,
  });
  for (const { id } of rest) stage.write(`.moot/runs/${run}/answers/${id}.json`, answerOf(id));
  stage.write("reply.json", answerOf(last.id));
  await stage.moot("tally", run);
  return last.id;
}

/** The commands take turns, so that a busy moment weighs on all of them. */
export async function* startup({ quick, paths }: Options): AsyncIterable<Figure> {
  const times = new Map<string, number[]>();
  for (let turn = 0; turn < (quick ? 1 : 15); turn++) {
    await using stage = await Stage.open();
    const unit = await nearlyAnswered(stage);
    const commands: Record<string, Command> = {
      nothing: ["true"],
      node: [process.execPath, "-e", "0"],
      "moot --help": [...MOOT, "--help"],
      "moot save": [...MOOT, "save", "latest", unit, "--input", "reply.json"],
      ...Object.fromEntries(["check", "tally", "inspect"].map((verb) => [`moot ${verb}`, [...MOOT, verb, "latest"]])),
      ...(paths.agentSwarm && { "agent-swarm --help": [paths.agentSwarm, "--help"] }),
    };
    for (const [name, command] of Object.entries(commands))
      times.set(name, [...(times.get(name) ?? []), (await stage.measure(command)).seconds]);
  }
  // What it costs to start anything would flatter every ratio.
  const net = (name: string): number => median(times.get(name) ?? []) - median(times.get("nothing") ?? []);
  yield { name: "node -e 0", value: net("node") * 1000, unit: "ms" };
  for (const name of [...times.keys()].slice(2)) {
    const target = name === "moot --help" ? 1.6 : 3.1;
    const most = name.startsWith("moot") ? target : undefined;
    yield { name: `${name}, over bare Node`, value: net(name) / net("node"), unit: "x", ideal: 1, most };
  }
}
