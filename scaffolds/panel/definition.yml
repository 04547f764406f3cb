# What the panel is asked, and how its answers are counted.
schemaVersion: 1
id: panel
kind: panel
title: Would you pay for this?
method: shares # Each card says how 100 people like it would answer. With votes, it answers as one.
units: { source: profile, idPrefix: P }
brief:
  template: brief.md # What each unit is told.
  context: [pitch] # Each name needs --context NAME=FILE.
  optional: { price: the one given there } # --ladder price=5,9,15 tries others.
answer:
  required: [reason, agrees]
  votesOnly: [reason] # Shares come with reasons of their own: why some would, and why others would not.
  # Types: boolean, integer, number, string, enum, list. The reason comes first, so it is written before the verdict.
  fields:
    reason:
      type: string
      min: 1
      max: 300
      description: Would you pay for this?
    agrees:
      type: boolean
      description: Would you pay for this?
tally:
  rate: agrees # The share of yes, with its interval.
  groupBy: [money, outlook] # Dimensions of profile.yml.
  quotes: { reason: 2 } # Word for word, per group.
# Printed before every result.
disclosure: Simulated units are not people. Their rates can err either way; confirm with real ones.
