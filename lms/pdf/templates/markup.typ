// Shows the tree that markup.py makes of Markdown and maths. Its strings are placed as text, never evaluated.

// Plain styles and grids, unlike strong, emph and table, let typst reuse a layout from one student to the next.
#let bold(body) = text(weight: "bold", body)
#let italic(body) = text(style: "italic", body)
#let mono(body) = text(font: "DejaVu Sans Mono", body)

#let accents = (
  "^": "\u{302}", "ˆ": "\u{302}", "¯": "\u{304}", "~": "\u{303}", "˜": "\u{303}", "˙": "\u{307}", "¨": "\u{308}",
  "→": "\u{20d7}", "ˇ": "\u{30c}", "˘": "\u{306}", "´": "\u{301}", "`": "\u{300}",
)

#let letters(node) = if type(node) == str { node } else { node.at(2).map(letters).join(default: "") }

#let token(tag, attributes, word) = {
  if word == "" { return [] }
  // In an `aligned` environment this marks where the lines meet.
  if word == "&" and tag == "mi" { return $&$.body }
  if tag == "mtext" or tag == "mn" { return [#word] }
  if word.clusters().len() > 1 { return math.op(word, limits: word in ("lim", "min", "max")) }
  let sign = [#symbol(word)]
  if attributes.at("mathvariant", default: "") == "normal" { math.upright(sign) } else { sign }
}

#let maths(node) = {
  if type(node) == str { return [#node] }
  let (tag, attributes, children) = node
  if tag in ("mi", "mn", "mo", "mtext") { return token(tag, attributes, letters(node)) }
  if tag == "mtable" {
    let rows = children.filter(row => type(row) != str).map(row => row.at(2).map(maths))
    return math.mat(delim: none, align: left, ..rows)
  }
  let parts = children.map(maths)
  let (base, first, second, ..) = parts + ([], [], [])
  let whole = parts.join(default: [])
  if tag == "mspace" {
    let ems = attributes.at("width", default: "").match(regex("^(-?[0-9]{0,2}\\.?[0-9]+)em$"))
    if "linebreak" in attributes { linebreak() } else { h(if ems == none { 0.3em } else { float(ems.captures.first()) * 1em }) }
  } else if tag == "msub" { math.attach(base, b: first) }
  else if tag == "msup" {
    if letters(children.last(default: "")) == "′" { math.attach(base, tr: math.primes(1)) } else { math.attach(base, t: first) }
  }
  else if tag == "msubsup" { math.attach(base, b: first, t: second) }
  else if tag == "munderover" { math.attach(math.limits(base), b: first, t: second) }
  else if tag in ("mover", "munder") {
    let mark = letters(children.last(default: ""))
    if tag == "munder" {
      if mark == "―" { math.underline(base) } else if mark == "⏟" { math.underbrace(base) } else { math.attach(math.limits(base), b: first) }
    } else if mark == "―" { math.overline(base) } else if mark == "⏞" { math.overbrace(base) }
    else if mark in accents { math.accent(base, accents.at(mark)) } else { math.attach(math.limits(base), t: first) }
  } else if tag == "mfrac" {
    if attributes.at("linethickness", default: "") == "0" { math.vec(delim: none, base, first) } else { math.frac(base, first) }
  } else if tag == "msqrt" { math.sqrt(whole) }
  else if tag == "mroot" { math.root(first, base) }
  else if tag == "mphantom" { hide(whole) }
  else if tag == "menclose" { box(stroke: 0.5pt, inset: 0.25em, baseline: 0.25em, math.equation(whole)) }
  else {
    // Brackets grow round what they hold: those of \left and \right, and those beside a matrix.
    let is(index, test) = 0 <= index and index < children.len() and type(children.at(index)) != str and test(children.at(index))
    let is-bracket(child) = child.first() == "mo" and letters(child) in ("(", ")", "[", "]", "{", "}", "|", "‖")
    let is-stack(child) = child.first() == "mtable" or "linethickness" in child.at(1)
    if is(0, child => "fence" in child.at(1)) { return math.lr(whole) }
    let index = 0
    while index < parts.len() {
      let count = if is(index, is-bracket) and is(index + 1, is-stack) { if is(index + 2, is-bracket) { 3 } else { 2 } } else { 1 }
      if count == 1 { parts.at(index) } else { math.lr(parts.slice(index, count: count).join()) }
      index += count
    }
    []
  }
}

#let ruled-table(header, cells, align: auto, ..options) = grid(
  columns: header.len(),
  align: if align == auto { (left + bottom,) + (right + bottom,) * (header.len() - 1) } else { align },
  stroke: none,
  inset: (x: 0.6em, y: 0.3em),
  ..options,
  grid.header(grid.hline(stroke: 0.8pt), ..header.map(bold), grid.hline(stroke: 0.4pt)),
  ..cells,
  grid.hline(stroke: 0.8pt),
)

#let rich(node) = {
  if type(node) == str { return if node != "" { node } }
  let (tag, attributes, children) = node
  // Terms of a calculation that need no layout, in the face and weight that an equation has.
  if tag == "terms" { return text(font: "New Computer Modern Math", weight: 450, spacing: 0.29em, children.first()) }
  if tag == "math" {
    // A tall fraction pushes the lines apart rather than running into them.
    let body = maths(("mrow", (:), children))
    let formula = math.equation(block: attributes.at("display") == "block", if "displaystyle" in attributes { math.display(body) } else { body })
    return text(top-edge: "bounds", bottom-edge: "bounds", formula)
  }
  if tag == "table" {
    let rows = children.map(group => group.at(2)).sum().map(row => row.at(2))
    let sides = rows.first().map(cell => (
      "text-align:right": right, "text-align:center": center,
    ).at(cell.at(1).at("style", default: ""), default: left))
    return align(center, ruled-table(rows.first().map(rich), rows.slice(1).sum(default: ()).map(rich), align: sides))
  }
  let parts = children.map(rich).map(part => [#part])
  let body = parts.join(default: [])
  if tag == "p" { parbreak() + body + parbreak() }
  else if tag == "em" { italic(body) }
  else if tag == "strong" { bold(body) }
  else if tag == "code" { mono(text(size: 0.82em, body)) }
  else if tag == "pre" { block(inset: (left: 1em), mono(text(size: 0.82em, body))) }
  else if tag == "ul" { list(..parts) }
  else if tag == "ol" { enum(start: int(attributes.at("start", default: "1")), ..parts) }
  else if tag == "blockquote" { block(inset: (left: 1em, y: 0.2em), stroke: (left: 1pt + gray), body) }
  else if tag == "br" { linebreak() }
  else if tag == "hr" { line(length: 100%, stroke: 0.4pt) }
  else if tag == "picture" { box(image(bytes(attributes.svg), format: "svg", width: float(attributes.points) * 1pt)) }
  else if tag == "img" { italic("[Picture: " + attributes.at("alt", default: "") + "]") }
  else if tag == "a" { body + if letters(node) != attributes.href { " (" + attributes.href + ")" } }
  else if tag in ("h1", "h2", "h3", "h4", "h5", "h6") { block(sticky: true, bold(body)) }
  else { body }
}
