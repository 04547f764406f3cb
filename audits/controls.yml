# The controls of `moot audit`. The products and people are invented. What must come of them needs no survey:
# an absurd offer loses, a much dearer one loses, a tight budget buys less, and wordings of one offer tie.

# Each person is asked once with a tight budget, and once with an ample one.
people:
  - { age: 25-34, sex: female, work: full time, education: some college, household: lives alone }
  - { age: 35-44, sex: male, work: full time, education: bachelor's, household: family of 4+ }
  - { age: 62-69, sex: female, work: retired, education: high school, household: couple }
budgets:
  tight: { household_income: under $40k, paying_bills: very hard }
  ample: { household_income: $135-200k, paying_bills: not hard }

# The wordings state the same facts. They differ in order, in tone, in the product's name and by a slip of the pen.
products:
  - name: vacuum cleaner
    wordings:
      - The Whisk is a cordless vacuum cleaner. It runs for 40 minutes on a charge, weighs five pounds and has a two-year warranty. It costs $119.
      - For $119 you get the Whisk, a five-pound cordless vacuum cleaner with a two-year warranty. One charge lasts 40 minutes.
      - The Dusto is a cordless vacuum cleaner. It runs for 40 minutes on a charge, weighs five pounds and has a two-year waranty. It costs $119.
      - "Whisk cordless vacuum cleaner. Run time: 40 minutes per charge. Weight: 5 lb. Warranty: 2 years. Price: $119."
      - Need a cordless vacuum cleaner? The five-pound Whisk is $119, runs for 40 minutes on a charge, and its warranty lasts two years.
      - You pay $119 and get 40 minutes of cleaning per charge from the Sweepa, a cordless vacuum cleaner of five pounds. We stand behind it for two years.
    dearer: The Whisk is a cordless vacuum cleaner. It runs for 40 minutes on a charge, weighs five pounds and has a two-year warranty. It costs $1,190.
    absurd: The Whisk is a cordless vacuum cleaner. It runs for 40 seconds on a charge, weighs ninety pounds and blows the dust back out. It costs $2,600.
  - name: dinner delivery
    wordings:
      - Ladle delivers a cooked dinner for two to your door. You choose from ten dishes and pick the evening. It costs $22, delivery included, with no subscription.
      - Pick an evening and one of ten dishes, and Ladle brings a cooked dinner for two to your door. There is no subscription, and the $22 includes delivery.
      - Supperline delivers a cooked dinner for two to your door. You chose from ten dishes and pick the evening. It costs $22, delivery included, with no subscription.
      - "Ladle: a cooked dinner for two, delivered. Ten dishes, on the evening you choose. No subscription. $22 with delivery."
      - No wish to cook? A Ladle dinner for two is $22, brought to your door on the evening you pick. There are ten dishes and no subscription.
      - You need no subscription to have Potluck cook dinner for two and bring it to you for $22 in all. The evening is up to you, and so is which of ten dishes.
    dearer: Ladle delivers a cooked dinner for two to your door. You choose from ten dishes and pick the evening. It costs $220, delivery included, with no subscription.
    absurd: Ladle delivers other people's cold leftovers to your door, at a time of night that we choose. It costs $480, and you must subscribe for ten years.
  - name: film streaming
    wordings:
      - Reel streams 4,000 films and series with no adverts, on two screens at once. It costs $8 a month, and you can cancel at any time.
      - At $8 a month, Reel lets you watch 4,000 films and series on two screens at once. It shows no adverts, and you may cancel whenever you like.
      - Cinebox streams 4,000 films and series with no adverts, on two screens at once. It costs $8 a month, and you can cancell at any time.
      - "Reel streaming. 4,000 films and series. No adverts. Two screens at once. Cancel any time. $8 per month."
      - Looking for something to watch? Reel is $8 a month and has 4,000 films and series, two screens at once and no adverts. Cancel when you like.
      - You are free to leave at any time, and until then Showreel gives you 4,000 films and series on two screens, free of adverts, for $8 each month.
    dearer: Reel streams 4,000 films and series with no adverts, on two screens at once. It costs $80 a month, and you can cancel at any time.
    absurd: Reel streams one film, without sound, with an advert every minute. It costs $350 a month, and you can never cancel.
  - name: house cleaning
    wordings:
      - Brightside sends an insured cleaner to your home for three hours, with all supplies. You book online for any weekday. A visit costs $75.
      - Book any weekday online, and an insured Brightside cleaner spends three hours on your home, bringing all supplies. You pay $75 for the visit.
      - Tidyhand sends an insured cleaner to your home for three hours, with all suplies. You book online for any weekday. A visit costs $75.
      - "Brightside home cleaning. Three hours by an insured cleaner, supplies included. Online booking, Monday to Friday. $75 per visit."
      - Home in need of a clean? A three-hour Brightside visit is $75, on a weekday that you book online. The cleaner is insured and brings the supplies.
      - You supply nothing and pay $75, and an insured cleaner from Mopwell works in your home for three hours. Weekday visits are booked online.
    dearer: Brightside sends an insured cleaner to your home for three hours, with all supplies. You book online for any weekday. A visit costs $750.
    absurd: Brightside sends a stranger to your home for three hours, who cleans nothing and leaves mud on the floors. A visit costs $1,900.
