schema_version: 1
id: new-fanout
title: A new fan-out
language: en
sections:
  - id: work
    title: The work, and how it is split
    questions:
      - id: task
        ask: What should each agent do in its own file or folder?
        kind: text
        default: Write a short guide to this project, on the subject that your file's name gives.
        feeds: task.md
      - id: scopes
        ask: Which files or folders? One for each agent, with commas between.
        kind: list
        min: 1
        max: 1000
        default: [guides/installing.md, guides/troubleshooting.md]
        feeds: units.yml
