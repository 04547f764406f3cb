schema_version: 1
id: new-labels
title: A new jury that labels many items
language: en
sections:
  - id: labels
    title: Who labels the items
    questions:
      - id: lenses
        ask: From which angles? One for each juror, with commas between.
        kind: list
        min: 1
        default: [what it says, what its writer wants, its tone]
        feeds: definition.yml
