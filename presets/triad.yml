name: triad
description: Value, architecture and usability of a larger bet.
agents: [product-manager, principal-engineer, product-designer]
resolve: orchestrator
goal: Decide whether to commit to this direction, for the business, the system and the people who use it.
decision: Proceed / Defer / Reject
