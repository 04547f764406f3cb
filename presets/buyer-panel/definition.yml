schemaVersion: 1
id: buyer-panel
kind: panel
title: Simulated buyers read the pitch
units: { source: profile, idPrefix: B }
brief:
  template: brief.md
  context: [pitch]
  optional:
    price: whatever the pitch says
answer:
  required: [reason, buys, factor]
  fields:
    reason: { type: string, min: 1, max: 300, description: "Would you pay for this, and why or why not? One or two sentences, as yourself." }
    buys: { type: boolean, description: True only if you would really pay for it this month. }
    factor: { type: enum, values: [need, price, trust, effort, alternative, other], description: What weighed most. }
tally:
  rate: buys
  groupBy: [money, outlook]
  counts: [factor]
  quotes: { reason: 2 }
disclosure: Simulated buyers are not people. Their rates are often too high and can err either way; confirm with real ones.
