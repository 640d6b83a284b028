// What the sheets, the solutions and the keys share.
#import "markup.typ": bold, italic, mono, rich, ruled-table

#let setup = json(bytes(sys.inputs.layout))
#let copies = json(bytes(sys.inputs.copies))
#let size = setup.size * 1pt
#let indent = 1.9 * size
// Large print has no small, grey or italic type.
#let aside(body) = if setup.large { body } else { text(size: 0.82 * size, fill: luma(70), body) }

// The footer looks its copy up. Were it set for each copy, typst could reuse no layout from one student to the next.
#let footer = context {
  let start = query(selector(<start>).before(here())).last()
  let end = query(selector(<end>).after(start.location())).first()
  let (first, now, last) = (start.location().page(), here().page(), end.location().page())
  let (owner, code) = start.value
  bold(owner) + aside(" · " + code) + h(1fr)
  aside(if now > last { "Blank page" } else { "Page " + str(now - first + 1) + " of " + str(last - first + 1) })
}

#let styled(body) = {
  let margin = (x: setup.margin * 1pt, y: setup.head_margin * 1pt)
  set document(date: none)
  set page(footer: footer, width: setup.width * 1pt, height: setup.height * 1pt, margin: margin)
  // Libertinus's tilde is so small that `y ~ x` reads as a subtraction.
  let faces = ((name: "Libertinus Serif", covers: regex("[^~]")), "New Computer Modern Math", "DejaVu Sans Mono")
  set text(font: faces, size: size, ligatures: false)
  set par(leading: if setup.large { 0.7em } else { 0.58em }, spacing: 0.9em, linebreaks: "simple")
  body
}

// One copy's pages. With `two-sided`, a blank page follows an odd one, so no leaf holds two students' work.
#let booklet(copy, body, two-sided: true) = {
  [#metadata((owner: copy.owner, code: copy.code))<start>]
  block(width: 100%, inset: (bottom: 0.7em), stroke: (bottom: 1.2pt), below: 1em, {
    block(text(size: 1.55em, weight: "bold", copy.title), below: 0.8em)
    if copy.name != "" { copy.name + " · " }
    bold(copy.owner) + h(1fr) + copy.worth
  })
  body
  [#metadata(none)<end>]
  pagebreak(weak: true, to: if two-sided { "odd" })
}

#let exercise-heading(number, exercise) = block(above: 1.7em, below: 0.8em, width: 100%, sticky: true, {
  text(size: 1.15em, weight: "bold", str(number + 1) + ".  " + exercise.title) + h(1fr) + box(aside(exercise.code))
})

#let grid-display(part) = {
  set text(size: part.size * 1pt)
  set align(center)
  if part.caption != "" { block(sticky: true, below: 0.6em, part.caption) }
  let panels = part.panels.map(cells => ruled-table(part.header, cells))
  for row in panels.chunks(part.abreast) {
    if row.len() == 1 { row.first() }
    else { block(breakable: false, grid(columns: row.len(), column-gutter: 1.5em, ..row)) }
  }
  if part.note != "" { block(above: 0.6em, aside(part.note)) }
}

#let display(part) = {
  let body = if part.type == "paragraph" { block(part.text) }
  else if part.type == "equation" { align(center, block(inset: (y: 0.2em), part.text)) }
  else if part.type == "grid" { block(width: 100%, breakable: part.long, spacing: 1.1em, grid-display(part)) }
  else if part.type == "plot" {
    let room = if part.turned { (height: 100%, fit: "contain") }
    align(center, image(bytes(part.svg), format: "svg", width: part.width * 1pt, ..room))
  } else {
    if part.caption != "" { block(sticky: true, below: 0.5em, aside(part.caption)) }
    set text(size: part.size * 1pt)
    set par(leading: 0.5em)
    block(width: 100%, breakable: part.long, stroke: 0.4pt + luma(120), inset: 0.7em, mono(part.text))
  }
  if part.at("turned", default: false) { page(flipped: true, body) } else { body }
}

// A question stays on one page with what follows it, unless that is too long for a page.
#let lettered(question, body, after-prompt: none, breakable: false) = block(
  width: 100%, inset: (left: indent), above: 1.2em, breakable: breakable,
  {
    place(dx: -indent, bold("(" + question.letter + ")"))
    rich(question.text)
    block(sticky: true, question.prompt + after-prompt + " " + box(aside("[" + question.worth + "]")))
    body
  },
)
