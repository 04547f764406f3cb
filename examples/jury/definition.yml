# yaml-language-server: $schema=../../schemas/definition.json
schemaVersion: 1
id: launch-jury
kind: jury
title: What could go wrong with this offer
units:
  source: list
  idPrefix: J
  list:
    - { lens: operations, worry: promises that a small team cannot keep on a busy day }
    - { lens: liability, worry: "who pays when something is lost, stolen or broken" }
    - { lens: margin, worry: whether one visit earns more than it costs }
brief:
  template: brief.md
  context: [pitch]
answer:
  required: [gap, severity]
  fields:
    gap: { type: string, min: 5, max: 400, description: The largest gap that you see. }
    severity: { type: enum, values: [none, minor, serious] }
tally:
  counts: [severity]
disclosure: Simulated jurors are not people, and this is no legal or financial advice.
