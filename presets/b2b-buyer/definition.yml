schemaVersion: 1
id: b2b-buyer
kind: panel
title: Simulated business buyers read the pitch
method: shares
units: { source: profile, idPrefix: B }
brief:
  template: brief.md
  context: [pitch]
  optional:
    price: the one in the pitch
answer:
  required: [reason, buys, factor]
  votesOnly: [reason, factor]
  fields:
    reason: { type: string, min: 30, max: 300, description: "Your honest reaction to the offer, in a sentence or two." }
    buys: { type: boolean, description: "Would you ask for it, and get it approved?" }
    factor: { type: enum, values: [need, price, approval, trust, effort, alternative, other], description: "What weighs most in your decision?" }
tally:
  rate: buys
  groupBy: [company, budget]
  counts: [factor]
  quotes: { reason: 2 }
disclosure: Simulated buyers are not people. Their rates can err either way; confirm with real ones.
