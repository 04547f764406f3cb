schemaVersion: 1
id: buyer-panel
kind: panel
title: Simulated buyers read the pitch
units: { source: profile, idPrefix: B }
brief:
  template: brief.md
  context: [pitch]
  optional:
    price: the one in the pitch
answer:
  required: [reason, buys, factor]
  fields:
    reason: { type: string, min: 30, max: 300, description: "Your honest reaction to the offer, in a sentence or two." }
    buys: { type: boolean, description: True only if you would really pay for it this month. }
    factor: { type: enum, values: [need, price, trust, effort, alternative, other], description: What weighed most. }
tally:
  rate: buys
  groupBy: [paying_bills, sex]
  counts: [factor]
  quotes: { reason: 2 }
disclosure: Simulated buyers are not people. Their rates are often too high and can err either way; confirm with real ones.
