name: product-decision-opencode
description: The product-decision council, on OpenCode.
agents: [product-manager-opencode, principal-engineer-opencode]
resolve: orchestrator
goal: Decide whether this is worth building now, given its value and its lasting cost.
decision: Proceed / Defer / Reject
