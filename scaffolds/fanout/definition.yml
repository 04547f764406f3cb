# What each agent is told, and what it reports back.
schemaVersion: 1
id: fanout
kind: fanout
title: One agent for each scope
units: { source: input } # They come from --units.
brief:
  template: brief.md
  context: [task] # Each name needs --context NAME=FILE.
answer:
  required: [summary, done]
  fields:
    summary: { type: string, min: 1, max: 400, description: "What you did, and what is left." }
    done: { type: boolean, description: True only if the work is finished. }
tally:
  rate: done
# "done" is only the agent's word. To verify each unit's work, add commands; no shell reads them:
# checks:
#   - { id: tests, command: npm, args: [test] }

# Printed before every result.
disclosure: Models did this work, each without seeing the rest. Review it as a whole before you use it.
