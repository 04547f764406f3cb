schema_version: 1
id: new-survey
title: A new survey
language: en
sections:
  - id: survey
    title: What is shown, and to whom
    questions:
      - id: pitch
        ask: What should they be shown? Give a file name or the text itself (nothing gives a sample).
        kind: text
        feeds: survey.yml
      - id: audience
        ask: Who is the audience, in one sentence (nothing gives US adults)?
        kind: text
        max: 500
        feeds: survey.yml
