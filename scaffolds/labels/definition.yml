# Who labels the items, and which labels there are.
# If a column holds right labels, add --gold COLUMN: jurors are then scored against it, and never see it.
schemaVersion: 1
id: labels
kind: jury
title: A label for each item
units:
  source: list
  idPrefix: J
  # One juror an entry. An item's label is what more than half of them say.
  list:
    - lens: what it says
brief:
  template: brief.md # What each juror is told. {{item}} is the whole row, and {{item.COLUMN}} one cell.
answer:
  required: [reason, label]
  # The reason comes first, so it is written before the label.
  fields:
    reason:
      type: string
      max: 200
      description: Say why, in one sentence.
    label:
      type: enum
      values: [praise, complaint, question, other]
      description: Which label fits this item best?
tally:
  counts: [label]
# Printed before every result.
disclosure: Models gave these labels, and one model's jurors share its blind spots.
