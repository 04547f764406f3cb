# yaml-language-server: $schema=../../schemas/units.json
schemaVersion: 1
units:
  - { id: booking, scope: help/booking.md, question: "How do I book a visit?" }
  - { id: parts, scope: help/parts.md, question: "What if my bicycle needs parts?" }
  - { id: handover, scope: help/handover.md, question: "Do I have to be at home?" }
