schema_version: 1
id: new-council
title: A new council
language: en
sections:
  - id: decision
    title: What is decided, and by whom
    questions:
      - id: topic
        ask: Which question should the council decide?
        kind: text
        default: Should we offer a free plan?
      - id: decision
        ask: Which stances may it take? Put / between them.
        kind: text
        max: 500
        default: Proceed / Defer / Reject
      - id: agents
        ask: Which 2 to 5 roles? Put commas between them; a new role gets a file to edit.
        kind: list
        min: 2
        max: 5
        default: [product-manager, principal-engineer, finance-lead]
      - id: rounds
        ask: How many rounds?
        kind: number
        min: 1
        max: 5
        default: 2
