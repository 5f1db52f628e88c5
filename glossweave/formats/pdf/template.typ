// Sets translations. They arrive as JSON strings, so nothing in them is ever markup.
#let job = json(bytes(sys.inputs.job))

#set page(margin: 0pt, fill: none)
#set par(linebreaks: "simple", spacing: 0pt)
// Every line is one em high, whatever its fonts, so a height tells the number of lines.
#set text(lang: job.language, top-edge: 0.8em, bottom-edge: -0.2em, overhang: false, cjk-latin-spacing: none)

#let piece(run) = {
  // A drawing is added to the page later. Here it leaves a gap, and a link that tells where the gap is.
  if "gap" in run { return link(run.link, box(width: run.gap * 1em, height: 0.7em)) }
  let style = job.styles.at(run.style)
  let body = text(
    font: style.fonts,
    weight: style.weight,
    style: style.slant,
    fill: rgb(..style.colour),
    run.text,
  )
  if style.stroke == "underline" { body = underline(stroke: rgb(..style.colour) + 0.05em, body) }
  if style.stroke == "strike" { body = strike(stroke: rgb(..style.colour) + 0.05em, body) }
  if style.tint != none { body = highlight(fill: rgb(..style.tint), body) }
  if style.link != none { link(style.link, body) } else { body }
}

#let words(runs, size) = text(size: size * 1pt, runs.map(piece).join())

#let paragraph(frame) = block(width: frame.width * 1pt, breakable: false, {
  set text(size: frame.size * 1pt, dir: if frame.rtl { rtl } else { ltr }, hyphenate: frame.hyphenate)
  set align((left: left, right: right, center: center).at(frame.align))
  par(justify: frame.justify, leading: (frame.pitch - frame.size) * 1pt, hanging-indent: frame.indent * 1pt, {
    h(frame.first-indent * 1pt)
    frame.runs.map(piece).join()
    if frame.runs-on { linebreak(justify: true) }
    if frame.leader != none { box(width: 1fr, inset: (x: 0.15em), repeat(gap: 0.2em, piece(frame.leader))) }
  })
})

#context [#metadata((
  widths: job.widths.map(runs => measure(words(runs, 10)).width.pt() / 10),
  lines: job.lines.map(frame => calc.round(measure(paragraph(frame)).height.pt() / frame.size)),
)) <measures>]

#for sheet in job.sheets {
  page(width: sheet.width * 1pt, height: sheet.height * 1pt, for frame in sheet.frames {
    place(top + left, dx: frame.x * 1pt, dy: frame.y * 1pt, paragraph(frame))
  })
}
