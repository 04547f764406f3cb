# yaml-language-server: $schema=../../schemas/definition.json
schemaVersion: 1
id: help-pages
kind: fanout
title: One writer for each help page
units: { source: input }
brief:
  template: brief.md
  context: [pitch]
answer:
  required: [written]
  fields:
    written: { type: boolean, description: True if the page is finished. }
    unknowns: { type: list, maxItems: 5, description: Facts that the page needs and the pitch does not give. }
tally:
  rate: written
disclosure: A model wrote each page without seeing the others. Read them before you publish.
