name: product-decision
description: Value against long-term cost.
agents: [product-manager, principal-engineer]
resolve: orchestrator
goal: Decide whether this is worth building now, given its value and its lasting cost.
decision: Proceed / Defer / Reject
