# Dealt for an audience that is given in a sentence. Each trait fits any employer and role. The shares are invented.
schemaVersion: 1
dimensions:
  - name: budget
    values:
      - { value: tighter than most in the group, share: 0.33 }
      - { value: usual for the group, share: 0.34 }
      - { value: looser than most in the group, share: 0.33 }
  - name: approval
    values:
      - { value: easier than for most in the group, share: 0.33 }
      - { value: usual for the group, share: 0.34 }
      - { value: harder than for most in the group, share: 0.33 }
  - name: outlook
    values:
      - { value: tries new suppliers, share: 0.25 }
      - { value: wants references, share: 0.42 }
      - { value: avoids change, share: 0.33 }
