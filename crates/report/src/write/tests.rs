//! What every writer must do with the same document.

use pulldown_cmark::{Event, Options, Parser};

use super::*;
use crate::chart::tests::gallery;
use crate::{Table, Text, Tone};

const HOSTILE: [&str; 10] = [
    "</svg><script>",
    "#import \"x\"",
    "{{wide",
    "=1+1",
    "Éowyn | 2d6*10",
    "[95% CI]: $[1+1] ^6^ a :: b",
    "\\page",
    "1. `a` _b_ &amp; ~~c~~",
    "- ![x](y)",
    "```",
];
/// How many places, apart from its chart, [`naming`] puts a name.
const PLACES: usize = 12;

/// A document with this name wherever text can go.
fn naming(name: &str) -> Document {
    let mut table = Table::new().left(name).right("Gold");
    table.row([Text::from(name), Text::new().code(name)]);
    let mut document = Document { author: Some(name.into()), notes: Some(name.into()), ..Document::new(name) };
    document.section(name).lead(Text::new().strong(name)).list([name]).table(table);
    document.callout(Tone::Bad, name, name).code(name).chart(gallery(&[name.to_owned()], 5.0, 2.0).swap_remove(4));
    document
}

fn plain_markdown(document: &Document) -> String {
    markdown(document, Some("my report-charts"))
}

/// The text that a Markdown reader would show.
fn shown(markdown: &str) -> String {
    let text = |event| match event {
        Event::Text(text) | Event::Code(text) => text.into_string(),
        Event::Html(html) => html_escape::decode_html_entities(&html).into_owned(),
        Event::End(_) => "\n".to_owned(),
        _ => String::new(),
    };
    Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH)
        .map(text)
        .collect()
}

#[test]
fn hostile_names_stay_text_in_html() {
    for name in HOSTILE {
        let html = html::page(&naming(name));
        assert!(html.matches(&*html_escape::encode_text(name)).count() > PLACES, "{name}");
        assert!(!html.contains("<script"), "{name}");
        assert_eq!(html.matches("</svg>").count(), 2, "{name}");
    }
}

#[test]
fn hostile_names_stay_text_in_both_kinds_of_markdown() {
    for (name, write) in HOSTILE.into_iter().flat_map(|name| [plain_markdown, homebrewery].map(|write| (name, write))) {
        let markdown = write(&naming(name));
        assert!(shown(&markdown).matches(name).count() >= PLACES, "{name} in {markdown}");
    }
}

#[test]
fn hostile_names_add_no_markup_to_a_brew() {
    let marks = |name: &str| {
        let brew = homebrewery(&naming(name));
        let body = brew.split_once("\n```\n\n").unwrap().1.to_owned();
        ["{{", "}}", "\\", "$[", "]:", "|", "<", "`"].map(|mark| body.replace("\\page\n", "").matches(mark).count())
    };
    for name in HOSTILE {
        assert_eq!(marks(name), marks(&"x".repeat(name.len())), "{name}");
    }
}

#[test]
fn hostile_names_stay_text_in_a_chart() {
    for name in HOSTILE {
        let (_, picture) = pictures(&naming(name)).remove(0);
        let svg = roxmltree::Document::parse(&picture.svg).unwrap();
        assert!(svg.descendants().any(|node| node.is_text() && node.text().unwrap().trim() == name), "{name}");
    }
}

#[test]
fn control_characters_reach_no_format() {
    let document = naming("a\x1b[31m\0b\nc");
    assert!(!terminal(&document, 80).contains("\x1b[31m"));
    assert!(!html::page(&document).contains(['\x1b', '\0']));
}

#[test]
fn the_same_document_gives_the_same_bytes() {
    let document = naming("Vex");
    for write in [html::page, plain_markdown, homebrewery] {
        assert!(write(&document) == write(&document));
    }
}

#[test]
fn markdown_links_to_the_charts_beside_it() {
    assert!(plain_markdown(&naming("Vex")).contains("![Vex](my%20report-charts/01-estimates.svg)"));
}

#[test]
fn a_long_table_is_shared_among_the_pages_of_a_brew_under_its_headings() {
    let mut table = Table::new().left("Case");
    for number in 0..200 {
        table.row([format!("case {number}")]);
    }
    let brew = homebrewery(Document::new("Long").table(table));
    let pages: Vec<&str> = brew.split("\n\\page\n").collect();
    assert!(pages.iter().all(|page| page.contains("| Case |") && page.matches("| case").count() <= 2 * 56));
    assert_eq!(brew.matches("| case").count(), 200);
}

#[test]
fn no_page_of_a_brew_ends_with_the_words_that_introduce_a_table() {
    for rows in 15..40 {
        let (mut document, mut table) = (Document::new("Long"), Table::new().left("Case"));
        (0..rows).for_each(|number| _ = table.row([format!("case {number}")]));
        (0..6).for_each(|_| _ = document.section("Pay").paragraph("By case:").table(table.clone()));
        let brew = homebrewery(&document);
        assert_eq!(brew.matches("| case").count(), 6 * rows);
        for page in brew.split("\n\\page\n") {
            assert!(page.rfind("| case") > page.rfind("By case").max(page.rfind("## Pay")), "{page}");
        }
    }
}

#[test]
fn the_terminal_wraps_prose_and_lines_up_figures() {
    let mut table = Table::new().left("Case").right("Gold");
    table.row(["Vex", "5 gp"]).row(["Brunhilde", "1,250 gp"]);
    let mut document = Document::new("");
    document.lead("Crime pays a good deal better than work.").table(table);
    let expected = "Crime pays a good deal better\nthan work.\n\n\
                    Case           Gold\n───────────────────\nVex            5 gp\nBrunhilde  1,250 gp\n";
    assert_eq!(terminal(&document, 30), expected);
}
