name: adversarial-code-review
description: Three reviewers attack a change's code, approach and tests.
agents: [code-reviewer, implementation-skeptic, test-risk-reviewer]
resolve: orchestrator
goal: Decide whether the change can be merged as it stands (Ready), needs specific fixes first (Revise), or takes the wrong approach (Reject).
decision: Ready / Revise / Reject
