# A council that you can put any topic to. Add --doc FILE to a run for what it should read.
name: council
description: A council of your own.
# 2 to 5 roles. "moot agents" lists them, and .moot/agents holds yours.
agents: [product-manager, principal-engineer]
# The stances that are counted.
decision: Proceed / Defer / Reject
# Who sets the next round's questions: off (code does) or orchestrator (a model, one more call a round).
resolve: "off"
