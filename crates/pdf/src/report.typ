// Lays out the document in report.json. Its strings are only ever shown, never evaluated.
#let report = json("report.json")

#let sans = ("DejaVu Sans Condensed", "DejaVu Sans")
#let accent = rgb("004488")
#let muted = rgb("59616b")
#let wash = rgb("f6f7f9")
#let tones = (
  note: (accent, rgb("f0f5fa")),
  good: (rgb("117733"), rgb("f0f7f2")),
  warning: (rgb("ddaa33"), rgb("fdf8ea")),
  bad: (rgb("bb5566"), rgb("fbf1f2")),
)
#let (page-width, page-height) = if report.paper == "a4" { (210mm, 297mm) } else { (8.5in, 11in) }
#let text-width = report.text_width * 1pt

#set document(title: report.title, author: if report.author == none { () } else { report.author }, date: none)
#set page(paper: report.paper, margin: (x: (page-width - text-width) / 2, top: 19mm, bottom: 21mm), footer: {
  set text(font: sans, size: 8pt, fill: muted)
  let title = report.title.clusters()
  if title.len() > 90 { title.slice(0, 90).join() + "…" } else { report.title }
  h(1fr)
  context counter(page).display()
})
#set text(font: ("DejaVu Serif Condensed", "DejaVu Serif") + sans, size: 9.5pt, lang: "en", region: "GB", fill: rgb("1f2328"), ligatures: false)
#set par(leading: 0.68em, spacing: 1.15em)
#set list(spacing: 0.9em)
#show heading: set text(font: sans)
#show heading: set block(above: 1.7em, below: 0.9em)
// The title is the one heading of level 1.
#show heading.where(level: 1): set text(size: 22pt, fill: accent)
#show heading.where(level: 2): set text(size: 14pt, fill: accent)
#show heading.where(level: 2): set block(width: 100%, inset: (bottom: 5pt), stroke: (bottom: 1.2pt + rgb("ddaa33")))
#show heading.where(level: 3): set text(size: 11pt)
#show heading.where(level: 4): set text(size: 9.5pt, fill: muted)

#let mono(code) = text(font: "DejaVu Sans Mono", size: 0.88em, code)

// A line breaks at spaces only, so that a flag keeps its dashes.
#let command(line) = mono(line.split(" ").map(word => if word.starts-with("--") and word.len() < 40 { box(word) } else { word }).join(" "))

#let note(paragraph) = par(text(style: "italic", fill: muted, paragraph))

#let words(text) = for inline in text {
  if "plain" in inline { inline.plain } else if "strong" in inline { strong(inline.strong) } else {
    mono(if "code" in inline { inline.code } else { inline.flag.flag })
  }
}

#let grid-of(data) = {
  set text(font: sans, size: data.size * 1pt)
  set par(leading: 0.5em)
  table(
    columns: data.widths.map(width => width * 1pt),
    align: (x, y) => (if data.columns.at(x).align == "right" { right } else { left }) + if y == 0 { bottom } else { top },
    stroke: none,
    inset: (x: 4.5pt, y: 4pt),
    fill: (_, y) => if calc.odd(y) { wash },
    table.header(..data.columns.map(column => strong(column.heading)), table.hline(stroke: 0.8pt)),
    ..data.rows.map(row => row.map(cell => [#words(cell)])).flatten(),
    table.hline(stroke: 0.4pt + muted),
  )
}

#let show-block(kind, data) = if kind == "heading" {
  heading(level: 1 + calc.max(1, data.level), data.text)
} else if kind == "lead" and data.len() == 1 and "strong" in data.first() {
  block(above: 1.7em, below: 1.3em, par(leading: 0.5em, text(font: sans, size: 15pt, words(data))))
} else if kind == "lead" {
  block(below: 1.4em, par(text(size: 11pt, [#words(data)])))
} else if kind == "paragraph" {
  par([#words(data)])
} else if kind == "note" {
  note(data)
} else if kind == "list" {
  list(..data.map(item => [#words(item)]))
} else if kind == "table" {
  block(breakable: data.rows.len() > 12, grid-of(data))
} else if kind == "callout" {
  let (edge, fill) = tones.at(data.tone)
  block(width: 100%, inset: (x: 10pt, y: 8pt), fill: fill, stroke: (left: 2.5pt + edge), breakable: false, {
    text(font: sans, weight: "bold", data.title)
    if data.text.len() > 0 { linebreak() + words(data.text) }
  })
} else if kind == "code" {
  block(width: 100%, inset: 8pt, fill: wash, data.map(command).join(linebreak()))
} else {
  // A tall chart is drawn a little smaller, so that two can share a page.
  let width = calc.min(text-width * (if data.any(part => part.shape > 0.65) { 0.95 } else { 1 }), ..data.map(part => (page-height - 66mm) / part.shape))
  for part in data { block(above: 1.4em, below: 1.4em, image(part.file, width: width, alt: part.alt)) }
}

#heading(outlined: false, bookmarked: true, report.title)
#if report.author != none { par(text(font: sans, size: 11pt, fill: muted, report.author)) }
#for paragraph in report.notes { note(paragraph) }

#for (position, item) in report.blocks.enumerate() {
  if position == report.contents_at {
    block(width: 100%, inset: 10pt, fill: wash, breakable: report.blocks.len() > 80, {
      set text(font: sans, size: 8.5pt)
      block(below: 0.8em, sticky: true, strong("Contents"))
      set par(leading: 0.55em)
      // A long list would push the first chart off the first page, and the bookmarks have every part.
      let sections = report.blocks.filter(item => item.kind == "heading" and item.content.level == 1)
      outline(title: none, depth: if sections.len() > 5 { 2 } else { 3 }, indent: level => (level - 1) * 1em)
    })
  }
  // A sentence that introduces a table, a list or a command stays on its page.
  let next = report.blocks.at(position + 1, default: item).kind
  let shown = show-block(item.kind, item.content)
  if item.kind == "paragraph" and next in ("table", "list", "code") { block(sticky: true, shown) } else { shown }
}
