schemaVersion: 1
subject: Any consumer offer
target: Adults of mixed means and habits, an invented general audience
dimensions:
  - name: money
    values:
      - { value: tight, share: 0.35, note: little is left at the end of the month }
      - { value: comfortable, share: 0.45, note: "some spare money, spent with thought" }
      - { value: ample, share: 0.2, note: time is scarcer than money }
  - name: outlook
    values:
      - { value: tries new things, share: 0.2 }
      - { value: waits for others, share: 0.45 }
      - { value: keeps to habits, share: 0.35 }
ranges:
  age: [22, 68]
pools:
  household: [lives alone, lives with a partner, has children at home, shares a flat, looks after a relative]
  days: [works shifts, works in an office, works from home, runs a small business, works part time]
  place: [a big city, a suburb, a small town, the countryside]
