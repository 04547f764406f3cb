import type { Job } from "../../engine/jobs.ts";
import type { Procedure } from "../../engine/procedure.ts";
import { isSelfDriven, isSettled, type State } from "../../engine/state.ts";
import type { Card } from "../../spec/card.ts";
import { PANEL } from "../poll/traits.ts";
import { itemBriefs } from "./briefs.ts";
import type { Item, ItemStudy } from "./definition.ts";
import { alwaysAsked, jobId, jurorOrders, standingOf, voteIn } from "./voting.ts";

export function itemsProcedure(study: ItemStudy): Procedure {
  const { definition, cards } = study;
  const orderOf = jurorOrders(study);

  /** Every job that an item can have, in the order of asking. */
  function jobsOf({ id }: Item, itemIndex: number): Job[] {
    const item = { id, index: itemIndex };
    return orderOf(itemIndex).map((index) => {
      const card = cards[index] as Card;
      return { id: jobId(definition, itemIndex, card.id), card, index, variant: 0, round: 1, repeat: 0, item };
    });
  }

  function isDecided(jobs: Job[], state: State): boolean {
    const votes = jobs.flatMap(({ id }) => voteIn(definition, state.jobs.get(id)) ?? []);
    return standingOf(votes, cards.length).isSettled;
  }

  /** Past those who are always asked, a juror waits for the ones before, and is asked only if they leave the item open. */
  function isCalledFor(item: Item, jobs: Job[], turn: number, state: State): boolean {
    if (turn < alwaysAsked(definition, item, cards.length) || state.jobs.has(jobs[turn]?.id ?? "")) return true;
    return jobs.slice(0, turn).every(({ id }) => isSettled(state.jobs.get(id))) && !isDecided(jobs, state);
  }

  function* allJobs(state?: State): Generator<Job> {
    for (const [itemIndex, item] of definition.items.entries()) {
      const jobs = jobsOf(item, itemIndex);
      for (const [turn, job] of jobs.entries()) if (!state || isCalledFor(item, jobs, turn, state)) yield job;
    }
  }

  /** A host that gave up on a juror has no `resume`, and can do without the vote if the others decide the item. */
  function isDone({ id, item }: Job, state: State): boolean {
    const job = state.jobs.get(id);
    if (job?.answer) return true;
    if (!item || isSelfDriven(state) || !isSettled(job)) return false;
    return isDecided(jobsOf(definition.items[item.index] as Item, item.index), state);
  }

  return {
    jobs: (stage, state) => (stage === 0 ? allJobs(state) : []),
    continues: () => false,
    complete(state) {
      for (const job of allJobs(state)) if (!isDone(job, state)) return false;
      return true;
    },
    foreseen: (state) =>
      definition.items.flatMap((item, itemIndex) => {
        const jobs = jobsOf(item, itemIndex);
        return isDecided(jobs, state) ? [] : jobs.filter((_, turn) => !isCalledFor(item, jobs, turn, state));
      }),
    hasLaterJobs: true,
    answerSchema: () => definition.answer,
    brief: itemBriefs(study),
    modelWish: ({ card }) => ({ harness: card.backend as string | undefined, model: card.model as string | undefined }),
    defaultModels: PANEL.defaultModels,
  };
}
