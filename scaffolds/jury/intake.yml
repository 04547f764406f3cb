schema_version: 1
id: new-jury
title: A new jury
language: en
sections:
  - id: jury
    title: What is judged, and from which angles
    questions:
      - id: pitch
        ask: What should the jury read? Give a file name or the text itself (nothing gives a sample).
        kind: text
        feeds: pitch.md
      - id: question
        ask: Which yes-or-no question should each juror answer?
        kind: text
        max: 200
        default: Is this ready to show to customers?
        feeds: definition.yml
      - id: lenses
        ask: From which angles? One for each juror, with commas between.
        kind: list
        min: 1
        default: [clarity, credibility, value for money]
        feeds: definition.yml
