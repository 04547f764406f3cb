# Who the panel is dealt from. A model's draft fills in each part.
schemaVersion: 1
target: "" # Each unit is told this, as {{target}} in brief.md.
# Dealt by exact quota. The shares of a dimension add up to 1.
dimensions: []
# Each card draws a number from every range.
ranges: {}
# Each card draws an entry from every pool.
pools: {}
