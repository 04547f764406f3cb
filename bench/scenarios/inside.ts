// The two scenarios that call Moot's source in this process, since they need parts that no command exposes.
import type { Figure, Options } from "../figure.ts";

export async function* local({ quick, model, paths }: Options): AsyncIterable<Figure> {
  const { benchBusy, benchLocal, benchShares, SMALL_MODEL } = await import("../local.ts");
  const results = await benchLocal({ model, llamaServer: paths.llamaServer, units: quick ? 1 : 24 });
  const ours = results[0]?.seconds ?? Number.NaN;
  for (const { name, seconds, evaluatedTokens, writtenTokens } of results) {
    yield { name: `${name}: wall`, value: seconds, unit: "s" };
    yield { name: `${name}: tokens evaluated`, value: evaluatedTokens };
    yield { name: `${name}: tokens written`, value: writtenTokens };
    const least = name === "llama-server" ? 1 : 4;
    if (name !== "moot") yield { name: `${name}: wall time over Moot's`, value: seconds / ours, unit: "x", least };
  }
  const [oneThread, unset] = await benchBusy(quick ? 1 : 4, model);
  yield { name: "busy cores, one thread: wall", value: oneThread.seconds, unit: "s" };
  yield { name: "busy cores, no setting: wall", value: unset.seconds, unit: "s" };
  yield {
    name: "busy cores: no setting over one thread",
    value: unset.seconds / oneThread.seconds,
    unit: "x",
    most: 2,
  };
  const cards = quick ? 1 : 12;
  const { seconds, evaluatedTokens, writtenTokens } = await benchShares(cards, quick ? (model ?? SMALL_MODEL) : model);
  yield { name: "buyer panel: a card", value: seconds / cards, unit: "s", most: 2.5 };
  yield { name: "buyer panel: tokens evaluated", value: evaluatedTokens };
  yield { name: "buyer panel: tokens written", value: writtenTokens };
}

export async function* nexus({ quick }: Options): AsyncIterable<Figure> {
  const { benchNexus } = await import("../nexus.ts");
  const figures = await benchNexus(quick ? { tasks: 4, files: 100, parallel: 2 } : {});
  const size = `${figures.tasks} tasks, ${figures.files} files`;
  yield { name: `${size}: a task, unattended`, value: figures.unattendedSecondsPerTask, unit: "s", ideal: 0 };
  yield { name: `${size}: a task, by hand`, value: figures.byHandSecondsPerTask, unit: "s", ideal: 0 };
}
