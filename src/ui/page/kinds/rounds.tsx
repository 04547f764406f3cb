import type { Round, Turn } from "../../../kinds/council/minutes.ts";
import type { Vote } from "../../../kinds/council/notes.ts";
import { capitalized, spokenName } from "../../../text/words.ts";
import { cardParts, href } from "../parts/address.ts";
import { call } from "../parts/api.ts";
import { Loaded, useLoad } from "../parts/load.tsx";
import type { ResultProps } from "../read/props.ts";

const COLOURS = 6;

const POINTS = {
  reasoning: "Reasons",
  changesFromPriorRound: "What it changed",
  risks: "Risks",
  objections: "Against its own view",
  openQuestions: "Open questions",
};

function Points({ vote }: { vote: Vote }) {
  const lists = Object.entries(POINTS).map(([field, title]) => ({ title, points: vote[field as keyof typeof POINTS] }));
  const made = lists.filter(({ points }) => points.length > 0);
  if (made.length === 0) return null;
  return (
    <details>
      <summary>Its points ({made.flatMap(({ points }) => points).length})</summary>
      {made.map(({ title, points }) => (
        <div key={title}>
          <h4>{title}</h4>
          <ul>
            {points.map((point, i) => (
              <li key={i}>{point}</li>
            ))}
          </ul>
        </div>
      ))}
    </details>
  );
}

function Member({ run, turn }: { run: ResultProps["run"]; turn: Turn }) {
  const { agent, job, vote, series = 0, movedFrom, failure } = turn;
  const awaited = run.state === "running" ? "Thinking…" : "No answer yet";
  return (
    <li class={`member ${vote ? `c${series % COLOURS}` : ""}`}>
      <div>
        <h3>{capitalized(spokenName(agent))}</h3>
        <p class="stance">{vote?.stance ?? (failure ? "No vote" : awaited)}</p>
        {vote && <p class="hint">{capitalized(vote.confidence)} confidence</p>}
      </div>
      <div>
        {movedFrom && <p class="moved">Changed its mind, from {movedFrom}</p>}
        {failure && <p class="problem">{failure}</p>}
        {vote && <p>{vote.recommendation}</p>}
        {vote && <Points vote={vote} />}
        <a class="aside" href={href(cardParts(run.run, job))}>
          What it was sent
        </a>
      </div>
    </li>
  );
}

function RoundView({ run, round: { round, directive, sides, turns } }: { run: ResultProps["run"]; round: Round }) {
  return (
    <section class="round">
      <h2 class="plain">
        Round {round} <span>{sides.map(({ count, stance }) => `${count} for ${stance}`).join(", ")}</span>
      </h2>
      {round === 1 && <p class="hint">Each answers alone, without reading the others.</p>}
      {directive && <p class="hint">Asked of this round: {directive}</p>}
      <ul class="bare">
        {turns.map((turn) => (
          <Member key={turn.job} run={run} turn={turn} />
        ))}
      </ul>
    </section>
  );
}

export function Rounds({ run, version }: ResultProps) {
  const loading = useLoad(() => call("rounds", { run: run.run }), [run.run], { version });
  return (
    <>
      <p class="notice">{run.disclosure}</p>
      <Loaded from={loading} waiting="Reading the rounds…">
        {({ rounds }) => rounds.map((round) => <RoundView key={round.round} run={run} round={round} />)}
      </Loaded>
    </>
  );
}
