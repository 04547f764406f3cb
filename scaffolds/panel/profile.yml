# Who the panel is dealt from. These groups and shares are placeholders: put in what you know of your audience.
schemaVersion: 1
target: Adults of mixed means and habits # Each unit is told this, as {{target}} in brief.md.
# Dealt by exact quota. The shares of a dimension add up to 1.
dimensions:
  - name: money
    values:
      - { value: counts every coin, share: 0.4 }
      - { value: has some to spare, share: 0.6 }
  - name: outlook
    values:
      - { value: curious, share: 0.25, note: likes to be the first to try things }
      - { value: cautious, share: 0.75, note: changes a habit only for a good reason }
# Each card draws a number from every range.
ranges:
  age: [21, 65]
# Each card draws an entry from every pool.
pools:
  situation: [has a minute to spare, is in the middle of something, is tired after a long day]
