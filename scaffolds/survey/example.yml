# The web app's worked example. Ladle is made up.
title: Two ways to pitch a soup subscription
audience: Adults who work full time and live in a town or city
variants:
  pitch:
    - label: Fresh and local
      text: Ladle brings three jars of soup to your door every Monday, cooked that morning in your own town from what is in season. Leave the empty jars out and we take them back. A week costs $18, and you can skip any week.
    - label: Saves time
      text: Three lunches, sorted. Ladle brings three jars of soup to your door every Monday, each ready in two minutes with no shopping or washing up. A week costs $18, and you can skip any week.
questions:
  - id: tries
    ask: Would you try this for a week?
    type: yesno
  - id: value
    ask: How do you find the price?
    type: scale
    options: [Very poor value, Poor value, Fair, Good value, Very good value]
  - id: appeal
    ask: What appeals to you most?
    type: choice
    options: [The food, The time it saves, Being able to skip a week, Nothing]
    last: [Nothing]
  - id: change
    ask: What would make you try it?
    type: text
    if: { tries: "no" }
