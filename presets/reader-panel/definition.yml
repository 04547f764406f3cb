schemaVersion: 1
id: reader-panel
kind: panel
title: Simulated readers see the page
method: shares
units: { source: profile, idPrefix: R }
brief:
  template: brief.md
  context: [page]
answer:
  required: [takeaway, reaction, clarity, acts]
  votesOnly: [reaction]
  fields:
    takeaway: { type: string, min: 20, max: 240, description: "What the page offers or claims, in one sentence of your own." }
    reaction: { type: string, min: 20, max: 300, description: "What you do next, and which words on the page led to that." }
    clarity: { type: enum, values: [clear, patchy, lost], description: "How well did you follow it?" }
    acts: { type: boolean, description: "Would you take the next step that the page asks for?" }
tally:
  rate: acts
  groupBy: [knowledge, attention]
  counts: [clarity]
  quotes: { takeaway: 1, reaction: 2 }
disclosure: Simulated readers are not people. They read more patiently than people do, and their rates can err either way; confirm with real ones.
