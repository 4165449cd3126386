//! Markdown as a tree that the page builds element by element, so that no text in it can become markup.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde::Serialize;

/// Anything deeper is shown at this depth.
const DEEPEST: usize = 24;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Node {
    Text(String),
    Element(Element),
}

#[derive(Default, Serialize)]
pub struct Element {
    pub tag: &'static str,
    /// Where a link or a mark leads.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    pub children: Vec<Node>,
}

impl Node {
    pub fn new(tag: &'static str, children: impl IntoIterator<Item = Self>) -> Self {
        Self::Element(Element { tag, to: None, children: children.into_iter().collect() })
    }

    pub fn tag(&self) -> &str {
        if let Self::Element(element) = self { element.tag } else { "" }
    }

    pub fn children(&self) -> &[Self] {
        if let Self::Element(element) = self { &element.children } else { &[] }
    }

    pub fn text(&self) -> String {
        if let Self::Text(text) = self { text.clone() } else { self.children().iter().map(Self::text).collect() }
    }
}

pub fn events(text: &str) -> Parser<'_> {
    Parser::new_ext(
        text,
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS,
    )
}

pub fn plain(words: &str, _: Range<usize>) -> Vec<Node> {
    vec![Node::Text(words.to_owned())]
}

/// `link` says where a link leads, or that it is to be plain words. `shown` is given each run of words, with its place.
/// A block of HTML is shown as it was written, and tags among words are left out.
pub fn tree(
    text: &str,
    link: impl Fn(&str) -> Option<String>,
    shown: impl Fn(&str, Range<usize>) -> Vec<Node>,
) -> Vec<Node> {
    let (mut outer, mut open) = (Vec::<Element>::new(), Element::default());
    let (mut too_deep, mut in_header) = (0, false);
    for (event, range) in events(text).into_offset_iter() {
        in_header =
            matches!(event, Event::Start(Tag::TableHead)) || in_header && event != Event::End(TagEnd::TableHead);
        match event {
            Event::Start(_) if outer.len() == DEEPEST => too_deep += 1,
            Event::End(_) if too_deep > 0 => too_deep -= 1,
            Event::Start(tag) => {
                let to = if let Tag::Link { dest_url, .. } = &tag { link(dest_url) } else { None };
                let tag = if to.is_some() { "a" } else { name(&tag, in_header) };
                outer.push(std::mem::replace(&mut open, Element { tag, to, children: Vec::new() }));
            }
            Event::End(_) => {
                let closed = std::mem::replace(&mut open, outer.pop().unwrap_or_default());
                open.children.push(Node::Element(closed));
            }
            Event::Text(words) | Event::Html(words) => open.children.extend(shown(&words, range)),
            Event::Code(words) => open.children.push(Node::new("code", shown(&words, range))),
            Event::SoftBreak => open.children.push(Node::Text(" ".into())),
            Event::HardBreak => open.children.push(Node::new("br", [])),
            _ => {}
        }
    }
    open.children
}

fn name(tag: &Tag, in_header: bool) -> &'static str {
    match tag {
        Tag::Paragraph => "p",
        Tag::Heading { level, .. } => ["h1", "h2", "h3", "h4", "h5", "h6"][*level as usize - 1],
        Tag::BlockQuote(_) => "blockquote",
        Tag::CodeBlock(_) => "pre",
        Tag::HtmlBlock | Tag::MetadataBlock(_) => "samp",
        Tag::List(Some(_)) => "ol",
        Tag::List(None) => "ul",
        Tag::Item => "li",
        Tag::Table(_) => "table",
        Tag::TableHead | Tag::TableRow => "tr",
        Tag::TableCell if in_header => "th",
        Tag::TableCell => "td",
        Tag::Emphasis => "em",
        Tag::Strong => "strong",
        Tag::Strikethrough => "s",
        _ => "span",
    }
}
