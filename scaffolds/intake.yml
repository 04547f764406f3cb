schema_version: 1
id: new
title: A new study
language: en
sections:
  - id: kind
    title: The kind of study
    questions:
      - id: kind
        ask: What do you want to run?
        kind: choice
        choices: [panel, survey, jury, labels, fanout, council]
        default: panel
