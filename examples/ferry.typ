// The source of ferry.pdf. To build it: typst compile --no-pdf-tags ferry.typ
#let blue = rgb("#174a6b")
#set document(title: "The island ferry", date: none)
#set page(paper: "a5", margin: (x: 13mm, top: 14mm, bottom: 16mm), footer: text(7.5pt, fill: gray)[
  Information for passengers #h(1fr) #context counter(page).display()
])
#set text(9.5pt, lang: "en")
#set par(justify: true, leading: 0.62em, spacing: 1em)
#show heading: set text(10.5pt, fill: blue)
#show heading: set block(above: 1.5em, below: 0.9em)
#show link: set text(fill: rgb("#1a62c7"))
#show figure: set block(above: 2em)
#show figure.caption: set text(8pt, style: "italic")

#block(fill: blue, width: 100%, inset: 12pt, radius: 3pt, text(fill: white)[
  #text(21pt, weight: "bold")[A new ferry for the island]

  The journey is now shorter, and the ship uses less energy.
])

#block(height: 88mm, columns(2, gutter: 6mm)[
  = The new ship
  The new ferry has an electric motor and room for 300 passengers. It leaves the port every morning at seven
  and returns in the evening. In summer there is a second trip in the afternoon.#footnote[
    The ship stays in the port if the wind is too strong.
  ]

  = Speed and energy
  A fast ship needs much more energy than a slow ship. If the speed is $v$ and the distance is $d$, we can
  calculate the energy with this formula:
  $ E = k dot d dot v^2 $
  The captain therefore reduces the speed when the sea is calm and there is enough time. The passengers arrive
  ten minutes later, but the company saves a third of the energy, and the price of a ticket remains low.

  #figure(kind: image, caption: [The energy increases with the speed.], numbering: none, box(
    stroke: (bottom: 0.6pt), inset: (x: 6pt),
    stack(dir: ltr, spacing: 6pt, ..range(3, 9).map(n => align(bottom, rect(
      width: 14pt, height: n * n * 0.9pt, fill: blue.lighten((8 - n) * 13%),
    )))),
  ))

  = Before you travel
  - Please buy your ticket *before* the trip.
  - Dogs and bicycles are welcome.
  - Our #link("https://example.com/ferry")[website] shows the current prices.
])

= Prices
#table(
  columns: (2fr, 1fr, 1fr), align: (left, right, right), inset: 5pt, stroke: 0.4pt + gray,
  fill: (_, row) => if row == 0 { blue.lighten(85%) },
  [*Passengers*], [*Summer*], [*Winter*],
  [Adults], [18.00], [14.00],
  [Children under 12 years], [9.00], [7.00],
  [Families with two children], [45.00], [35.00],
)
