# Who sits on the jury, what it is asked, and how its answers are counted.
schemaVersion: 1
id: jury
kind: jury
title: Is this ready to show to customers?
units:
  source: list
  idPrefix: J
  # One juror an entry. Any other key that all have can be used in brief.md, as {{card.KEY}}.
  list:
    - lens: clarity
brief:
  template: brief.md # What each juror is told.
  context: [pitch] # Each name needs --context NAME=FILE.
answer:
  required: [reason, agrees]
  # Types: boolean, integer, number, string, enum, list. The reason comes first, so it is written before the verdict.
  fields:
    reason:
      type: string
      min: 1
      max: 500
      description: Is this ready to show to customers?
    agrees:
      type: boolean
      description: Is this ready to show to customers?
    fixes:
      type: list
      maxItems: 2
      description: The changes that would help most.
tally:
  rate: agrees # A count of jurors, not a sample of anyone.
# Printed before every result.
disclosure: Simulated jurors are not people, and one model's jurors share its blind spots.
