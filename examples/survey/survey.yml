title: Spoke concept test
audience: Adults who live in a city and work away from home
show:
  pitch:
    text: Spoke comes to your door and services your bicycle while you work. A visit costs $39, and parts are extra.
questions:
  - id: intent
    ask: Would you book a visit in the next six months?
    type: scale
    options: [Definitely not, Probably not, Maybe, Probably, Definitely]
  - { id: owns, ask: "Do you own a bicycle?", type: yesno }
  - id: today
    ask: Who looks after it today?
    type: choice
    options: [A shop, I do, A friend, Nobody]
    last: [Nobody]
    if: { owns: yes }
  - { id: extras, ask: "What would you add to a visit?", type: multi, options: [A wash, A loan bicycle, Weekend hours] }
  - { id: order, ask: "What matters most in a repair?", type: rank, options: [Price, Speed, Trust] }
  - { id: shop, ask: "Would you recommend your shop?", type: nps, if: { today: A shop } }
  - { id: spend, ask: "How many dollars a year do you spend on repairs?", type: number, min: 0, if: { owns: yes } }
  - { id: barrier, ask: "What holds you back?", type: text, if: { intent: [Definitely not, Probably not] } }
