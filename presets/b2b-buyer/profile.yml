# Invented: these shares are guesses, not data. Put in what you know of your market.
schemaVersion: 1
target: People who buy for their employer, an invented audience
rounding: seeded
dimensions:
  - name: company
    values:
      - { value: under 20 staff, share: 0.33 }
      - { value: 20-500 staff, share: 0.42 }
      - { value: over 500 staff, share: 0.25 }
  - name: budget
    values:
      - { value: frozen, share: 0.17 }
      - { value: tight, share: 0.5 }
      - { value: has room, share: 0.33 }
  - name: role
    values:
      - { value: staff member, share: 0.25 }
      - { value: team lead, share: 0.33 }
      - { value: department head, share: 0.25 }
      - { value: executive, share: 0.17 }
    cases: # The first that fits a card applies. One weight for each value above; 0 means never.
      - { when: { company: under 20 staff }, weights: [35, 35, 0, 30] }
      - { when: { company: 20-500 staff }, weights: [20, 30, 35, 15] }
      - { when: { company: over 500 staff }, weights: [20, 35, 40, 5] }
  - name: needs_approval_from
    values:
      - { value: the owner, share: 0.39 }
      - { value: their manager, share: 0.17 }
      - { value: finance, share: 0.27 }
      - { value: procurement, share: 0.17 }
    cases:
      - { when: { company: under 20 staff }, weights: [1, 0, 0, 0] }
      - { when: { company: 20-500 staff, role: [staff member, team lead] }, weights: [5, 60, 35, 0] }
      - { when: { company: 20-500 staff }, weights: [25, 0, 75, 0] }
      - { when: { role: [staff member, team lead] }, weights: [0, 30, 10, 60] }
      - { when: { company: over 500 staff }, weights: [0, 0, 25, 75] }
  - name: outlook
    values:
      - { value: tries new suppliers, share: 0.25 }
      - { value: wants references, share: 0.42 }
      - { value: avoids change, share: 0.33 }
