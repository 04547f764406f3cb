# yaml-language-server: $schema=../../schemas/profile.json
schemaVersion: 1
subject: Spoke, a bicycle service that comes to the door
target: People in a city who own a bicycle
dimensions:
  - name: rider
    values:
      - { value: commuter, share: 0.5, ranges: { km_a_week: [30, 120] } }
      - { value: weekender, share: 0.3, ranges: { km_a_week: [5, 40] } }
      - { value: racer, share: 0.2, ranges: { km_a_week: [120, 350] } }
ranges:
  age: [20, 65]
pools:
  last_repair: [did it myself, took it to a shop, asked a friend, cannot remember one]
