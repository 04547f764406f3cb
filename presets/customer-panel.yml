name: customer-panel
description: A newcomer, a daily user and a buyer react as customers.
agents: [first-time-user, busy-operator, skeptical-buyer]
resolve: orchestrator
goal: Find what would most keep customers from starting, staying or paying, and decide whether to act on it now.
decision: Fix now / Defer / Reject
