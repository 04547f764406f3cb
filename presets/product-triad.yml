name: product-triad
description: Value, effort and usability of a feature.
agents: [product-manager, product-engineer, product-designer]
resolve: orchestrator
goal: Decide whether to build this next, and find the smallest version that people could really use.
decision: Proceed / Defer / Reject
