# yaml-language-server: $schema=../../schemas/definition.json
schemaVersion: 1
id: cyclists
kind: panel
title: Cyclists read the Spoke pitch
units: { source: profile, idPrefix: C }
brief:
  template: brief.md
  context: [pitch]
answer:
  required: [reason, books]
  fields:
    reason: { type: string, max: 300, description: "Why you would or would not book, as yourself." }
    books: { type: boolean, description: True only if you would book a visit this season. }
    most_to_pay: { type: number, min: 0, max: 500, description: The most dollars that you would pay for a visit. }
tally:
  rate: books
  groupBy: [rider]
  quotes: { reason: 2 }
  numbers: [most_to_pay]
disclosure: Simulated cyclists are not people. Their rates can err either way; confirm with real ones.
