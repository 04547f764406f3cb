title: Which promise sells Spoke, and at what price?
audience: US adults who cycle to work at least twice a week
show:
  screenshot: screenshot.png
variants:
  promise:
    - label: Saves time
      text: Spoke tunes up your bike at your office while you work. No trip to the shop, and no day without it.
    - label: Keeps you safe
      text: Worn brakes give no warning. A Spoke mechanic visits, tunes up your bike and checks 20 safety points.
    - label: Saves money
      text: Small faults become big bills. A Spoke mechanic visits and tunes up your bike, so that its parts last longer.
ladder:
  price: [$39, $59, $89]
questions:
  - id: intent
    ask: Would you book a tune-up in the next six months?
    type: scale
    options: [Definitely not, Probably not, Maybe, Probably, Definitely]
  - { id: clear, ask: "Is it clear what you would get?", type: yesno }
  - { id: believe, ask: "How believable is the promise?", type: scale, options: [Not at all, Slightly, Fairly, Very] }
  - { id: lock, ask: "Would you enter your lock's combination?", type: yesno }
  - { id: today, ask: "Who services your bike today?", type: choice, options: [A shop, I do, A friend, Nobody], last: [Nobody] }
  - { id: shop, ask: "Would you recommend your shop?", type: nps, if: { today: A shop } }
  - { id: spend, ask: "How many dollars a year do you spend on repairs?", type: number, min: 0 }
  - { id: order, ask: "What matters most in a repair?", type: rank, options: [Price, Speed, Trust] }
  - { id: extras, ask: "What would you add?", type: multi, options: [A wash, A loan bike, Weekend visits] }
  - { id: screen, ask: "What would you change on the booking screen?", type: text }
