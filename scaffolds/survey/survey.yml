# A survey: what is shown, to whom, and what they are asked.
title: A first read of the offer
audience: Adults who might buy it # Leave this out for US adults. --profile or --population give cards of your own.
show:
  pitch: pitch.md # Files are relative to this one. { text: "…" } takes the words themselves.
# To compare versions:   variants: { pitch: [{ label: Plain, file: a.md }, { label: Bold, file: b.md }] }
# Or to try prices:      ladder: { price: [$29, $39, $49] }
# The first question leads the result. Types: yesno, choice, multi, scale, nps, rank, number, text.
questions:
  - id: intent
    ask: Would you buy this?
    type: scale # From lowest to highest. The top two count as yes.
    options: [Definitely not, Probably not, Maybe, Probably, Definitely]
  - id: appeal
    ask: What, if anything, appeals to you about it?
    type: multi
    options: [The price, The time it saves, The quality, None of these]
    last: [None of these] # The other options rotate.
  - id: barrier
    ask: What holds you back?
    type: text
    if: { intent: [Definitely not, Probably not, Maybe] }
