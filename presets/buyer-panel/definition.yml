schemaVersion: 1
id: buyer-panel
kind: panel
title: Simulated buyers read the pitch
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
    buys: { type: boolean, description: "Would you buy it at that price?" }
    factor: { type: enum, values: [need, price, trust, effort, alternative, other], description: "What weighs most in your decision?" }
tally:
  rate: buys
  groupBy: [paying_bills, sex]
  counts: [factor]
  quotes: { reason: 2 }
disclosure: Simulated buyers are not people. Their rates can err either way; confirm with real ones.
