schemaVersion: 1
subject: Any web page or announcement
target: First-time visitors with mixed knowledge and patience, an invented general audience
dimensions:
  - name: knowledge
    values:
      - { value: new to the subject, share: 0.4 }
      - { value: knows the basics, share: 0.4 }
      - { value: expert, share: 0.2 }
  - name: attention
    values:
      - { value: skims, share: 0.5, note: reads headings and first lines }
      - { value: hunts, share: 0.3, note: looks for one fact and ignores the rest }
      - { value: studies, share: 0.2, note: reads every line }
ranges:
  age: [18, 70]
pools:
  came_from: [a search result, a colleague's link, a social post, a newsletter, an advert]
  reading_on: [a phone on the move, a phone at home, a laptop at work]
