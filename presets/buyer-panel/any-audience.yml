# Dealt for an audience that is given in a sentence. Each trait is relative to that audience, so that it fits any.
# The shares are even thirds, not data. Those of a dimension add up to 1.
schemaVersion: 1
target: Any audience # Each unit is told this, as {{target}} in brief.md.
dimensions:
  - name: money
    values:
      - { value: less than most in the group, share: 0.33 }
      - { value: usual for the group, share: 0.34 }
      - { value: more than most in the group, share: 0.33 }
  - name: outlook
    values:
      - { value: tries new things, share: 0.33 }
      - { value: waits for others, share: 0.34 }
      - { value: keeps to habits, share: 0.33 }
  - name: age
    values:
      - { value: young for the group, share: 0.33 }
      - { value: usual for the group, share: 0.34 }
      - { value: old for the group, share: 0.33 }
