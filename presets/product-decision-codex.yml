name: product-decision-codex
description: The product-decision council, on Codex.
agents: [product-manager-codex, principal-engineer-codex]
resolve: orchestrator
goal: Decide whether this is worth building now, given its value and its lasting cost.
decision: Proceed / Defer / Reject
