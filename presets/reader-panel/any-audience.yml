# Dealt for an audience that is given in a sentence. Each trait fits any audience. The shares are invented.
schemaVersion: 1
dimensions:
  - name: knowledge
    values:
      - { value: less than most in the group, share: 0.33 }
      - { value: usual for the group, share: 0.34 }
      - { value: more than most in the group, share: 0.33 }
  - name: attention
    values:
      - { value: skims, share: 0.5, note: reads headings and first lines }
      - { value: hunts, share: 0.3, note: looks for one fact and ignores the rest }
      - { value: studies, share: 0.2, note: reads every line }
