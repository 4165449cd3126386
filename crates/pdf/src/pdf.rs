//! PDF, typeset in-process by typst.
//!
//! The template reads the document as JSON, so no text of the user's is ever parsed as typst.

use std::collections::HashMap;

use typst::diag::{FileError, FileResult, SourceDiagnostic};
use typst::foundations::{Bytes, Datetime, Duration};
use typst::syntax::{FileId, RootedPath, Source, VirtualPath, VirtualRoot};
use typst::text::{Font, FontBook};
use typst::utils::LazyHash;
use typst::{Library, LibraryExt, World};
use typst_layout::PagedDocument;

use super::fonts;
use downtime_report::Document;
use downtime_report::write::{Manuscript, Paper, manuscript};

const TEMPLATE: &str = include_str!("report.typ");

pub fn pdf(document: &Document, paper: Paper) -> Result<Vec<u8>, String> {
    print(manuscript(document, paper))
}

pub fn print(manuscript: Manuscript) -> Result<Vec<u8>, String> {
    typst_pdf::pdf(&typeset(manuscript)?, &typst_pdf::PdfOptions::default()).map_err(|errors| explain(&errors))
}

fn typeset(manuscript: Manuscript) -> Result<PagedDocument, String> {
    let files = manuscript.into_iter().map(|(name, text)| (name, Bytes::from_string(text)));
    typst::compile(&Sandbox::new(files.collect())?).output.map_err(|errors| explain(&errors))
}

fn explain(errors: &[SourceDiagnostic]) -> String {
    errors.iter().map(|error| error.message.as_str()).collect::<Vec<_>>().join("; ")
}

/// All that typst can see: no disk and no clock, so the same document gives the same bytes.
struct Sandbox {
    library: LazyHash<Library>,
    book: LazyHash<FontBook>,
    fonts: Vec<Font>,
    template: Source,
    files: HashMap<String, Bytes>,
}

impl Sandbox {
    fn new(files: HashMap<String, Bytes>) -> Result<Self, String> {
        let faces = [
            dejavu::serif_condensed::regular(),
            dejavu::serif_condensed::bold(),
            dejavu::serif_condensed::italic(),
            dejavu::sans_condensed::regular(),
            dejavu::sans_condensed::bold(),
            dejavu::sans_mono::regular(),
        ];
        let text = files.values().filter_map(|file| file.as_str().ok()).flat_map(str::chars);
        let borrowed = fonts::borrowed(text, &faces)?.into_iter().map(|(file, index)| (Bytes::new(file), index));
        let faces = faces.into_iter().map(|face| (Bytes::new(face), 0)).chain(borrowed);
        let fonts: Vec<Font> = faces.filter_map(|(file, index)| Font::new(file, index)).collect();
        let path = VirtualPath::new("report.typ").map_err(|error| error.to_string())?;
        Ok(Self {
            library: LazyHash::new(Library::default()),
            book: LazyHash::new(FontBook::from_fonts(&fonts)),
            fonts,
            template: Source::new(RootedPath::new(VirtualRoot::Project, path).intern(), TEMPLATE.to_owned()),
            files,
        })
    }
}

impl World for Sandbox {
    fn library(&self) -> &LazyHash<Library> {
        &self.library
    }

    fn book(&self) -> &LazyHash<FontBook> {
        &self.book
    }

    fn main(&self) -> FileId {
        self.template.id()
    }

    fn source(&self, id: FileId) -> FileResult<Source> {
        if id == self.main() { Ok(self.template.clone()) } else { Err(FileError::AccessDenied) }
    }

    fn file(&self, id: FileId) -> FileResult<Bytes> {
        self.files.get(id.get().vpath().get_without_slash()).cloned().ok_or(FileError::AccessDenied)
    }

    fn font(&self, index: usize) -> Option<Font> {
        self.fonts.get(index).cloned()
    }

    fn today(&self, _offset: Option<Duration>) -> Option<Datetime> {
        None
    }
}

#[cfg(test)]
mod tests {
    use downtime_report::chart::{Axis, Estimate, Plot};
    use downtime_report::{Chart, Table, Text, Tone};

    use super::*;

    /// The characters on the pages, without spaces.
    fn printed(document: &Document) -> String {
        use typst::layout::{Frame, FrameItem};
        fn text(frame: &Frame) -> String {
            let item = |(_, item): &(_, FrameItem)| match item {
                FrameItem::Group(group) => text(&group.frame),
                FrameItem::Text(run) => run.text.as_str().replace(' ', ""),
                _ => String::new(),
            };
            frame.items().map(item).collect()
        }
        typeset(manuscript(document, Paper::LETTER)).unwrap().pages().iter().map(|page| text(&page.frame)).collect()
    }

    /// A document with this name in eleven places, and in a chart.
    fn naming(name: &str) -> Document {
        let mut table = Table::new().left(name).right("Gold");
        table.row([Text::from(name), Text::new().code(name)]);
        let mut document = Document { author: Some(name.into()), notes: Some(name.into()), ..Document::new(name) };
        document
            .section(name)
            .lead(Text::new().strong(name).flag("--exact", "an exact answer"))
            .list([name])
            .table(table);
        let plot =
            Plot::Estimates { x: Axis::money(name), rows: vec![Estimate::new(name, 5.0)], baselines: Vec::new() };
        document.callout(Tone::Bad, name, name).code(name).chart(Chart::new(name, name, plot));
        document
    }

    #[test]
    fn a_name_that_looks_like_markup_stays_text() {
        for name in
            ["</svg><script>", "#import \"x\"", "=1+1", "Éowyn | 2d6*10", "$[1+1] ^6^", "\\page", "1. `a` _b_", "```"]
        {
            assert!(printed(&naming(name)).matches(&name.replace(' ', "")).count() >= 11, "{name}");
        }
    }

    #[test]
    fn the_title_is_tagged_as_the_first_heading() {
        let file = pdf(&Document::new("Does fishing pay?"), Paper::A4).unwrap();
        assert!(String::from_utf8_lossy(&file).replace(' ', "").contains("/S/H1"));
    }

    #[test]
    fn a_letter_that_no_font_has_is_named_and_never_printed_as_a_box() {
        let document = naming("Vex \u{10fffd}");
        assert!(pdf(&document, Paper::A4).unwrap_err().contains("U+10FFFD"));
        let (_, picture) = downtime_report::write::pictures(&document).remove(0);
        assert!(crate::png(&picture).unwrap_err().contains("U+10FFFD"));
    }

    #[test]
    fn the_same_document_gives_the_same_bytes() {
        assert!(pdf(&naming("Vex"), Paper::A4).unwrap() == pdf(&naming("Vex"), Paper::A4).unwrap());
    }

    #[test]
    fn a_chart_with_control_characters_still_becomes_a_picture() {
        let (_, picture) = downtime_report::write::pictures(&naming("a\x1b[31m\0b\nc")).remove(0);
        assert!(crate::png(&picture).unwrap().starts_with(b"\x89PNG"));
    }
}
