schemaVersion: 1
id: pitch-jury
kind: jury
title: Five lenses on the pitch
units:
  source: list
  list:
    - { id: clarity, lens: clarity, question: "After one reading, could a stranger say what this is and whom it is for?" }
    - { id: evidence, lens: evidence, question: "Which claims could a reader check, and which must be taken on faith?" }
    - { id: value, lens: value, question: "Is what the buyer gets plainly worth the money and the trouble?" }
    - { id: rivals, lens: rivals, question: "Why this, rather than the obvious alternative or doing nothing?" }
    - { id: action, lens: action, question: "Is there one next step, and is it small enough to take today?" }
brief:
  template: brief.md
  context: [pitch]
answer:
  required: [finding, verdict]
  fields:
    finding: { type: string, min: 30, max: 500, description: "Your answer to your question, quoting the words that it rests on." }
    verdict: { type: enum, values: [holds, doubtful, fails], description: "How does the pitch stand under your lens?" }
    fixes: { type: list, maxItems: 2, description: "Changes that would raise your verdict, the best first." }
tally:
  counts: [verdict]
disclosure: Simulated jurors are not people, and jurors on one model share its blind spots. Take this as a rehearsal.
