# One agent a unit. It may write only in its scope, and no scope may contain another.
# Any other key that all units have can be used in brief.md, as {{card.KEY}}.
schemaVersion: 1
units:
  - { id: installing, scope: guides/installing.md }
