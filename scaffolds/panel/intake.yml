schema_version: 1
id: new-panel
title: A new panel
language: en
sections:
  - id: subject
    title: What is judged
    questions:
      - id: pitch
        ask: What should the panel read? Give a file name or the text itself (nothing gives a sample).
        kind: text
        feeds: pitch.md
      - id: question
        ask: Which yes-or-no question should be counted?
        kind: text
        max: 200
        default: Would you pay for this?
        feeds: definition.yml
  - id: audience
    title: Who judges it
    questions:
      - id: audience
        ask: Who is the audience, in one sentence (nothing gives US adults)?
        kind: text
        max: 500
        feeds: profile.yml
      - id: draft
        ask: Should a model draft the profile from that sentence? It takes one call.
        kind: boolean
        default: false
        feeds: profile.yml
      - id: n
        ask: How many simulated people?
        kind: number
        min: 1
        max: 100000
        default: 12
