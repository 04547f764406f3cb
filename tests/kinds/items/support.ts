import { scratchProject } from "../../support/project.ts";
import { scripted } from "../../support/study.ts";

export const JURORS = ["ash", "birch", "cedar", "elm", "fir"];

export const juryOf = (size = 3, changes = {}) => ({
  schemaVersion: 1,
  id: "tickets",
  kind: "jury",
  title: "Sort the tickets",
  units: { source: "list", list: JURORS.slice(0, size).map((id) => ({ id, lens: `the lens of ${id}` })) },
  brief: { template: "brief.md" },
  answer: {
    required: ["reason", "label"],
    fields: {
      reason: { type: "string", max: 200 },
      label: { type: "enum", values: ["bug", "feature", "question"], description: "What kind of ticket is it?" },
    },
  },
  disclosure: "Models gave these labels.",
  ...changes,
});

export const tickets = (n) => Array.from({ length: n }, (_, i) => ({ id: `T${i}`, text: `Ticket number ${i}.` }));

export const itemsProject = (files = {}) =>
  scratchProject({
    "jury.json": juryOf(),
    "brief.md": "Look through {{card.lens}} at {{item}}.",
    "items.json": tickets(6),
    ...files,
  });

export const FLAGS = ["--definition", "jury.json", "--items", "items.json"];
export const INPUT = { definition: "jury.json", items: "items.json", approved: true };

/** Who is asked about which ticket. */
export const askedIn = (text) => ({
  juror: /the lens of (\w+)/.exec(text)?.[1],
  n: Number(/Ticket number (\d+)/.exec(text)?.[1]),
});

/** On every second ticket, one juror differs from the others. */
export const usualVote = ({ juror, n }) => (n % 2 && juror === JURORS[n % 3] ? "feature" : "bug");

export const answerTo = (text, vote = usualVote) => ({ reason: "So it reads.", label: vote(askedIn(text)) });

/** For `startProvider`. */
export const voteOn = ({ system, user }) => ({ answer: answerTo(system + user) });

/** A backend whose jurors vote as `vote` says, and fail where it gives nothing. */
export const voting = (vote = usualVote) =>
  scripted(({ brief }) => {
    const answer = answerTo(brief.shared + brief.own, vote);
    return { text: answer.label ? JSON.stringify(answer) : "I cannot say." };
  });
