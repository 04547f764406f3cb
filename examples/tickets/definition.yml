# yaml-language-server: $schema=../../schemas/definition.json
schemaVersion: 1
id: tickets
kind: jury
title: Support tickets, sorted
units:
  source: list
  list:
    - { id: support, lens: what the customer needs from us today }
    - { id: engineer, lens: whether the product does what it was built to do }
    - { id: product, lens: whether the product lacks something }
brief:
  template: brief.md
answer:
  required: [reason, kind]
  fields:
    reason: { type: string, max: 200, description: One sentence. }
    kind: { type: enum, values: [bug, feature, question], description: "What kind of ticket is it?" }
tally:
  counts: [kind]
disclosure: Models gave these verdicts. Jurors on one model share its blind spots.
