//! A document's sections: opening them, picking among them, and taking in another document's.

use crate::{Block, Chart, Document, Topic};
use downtime_rules::scenario::Contents;

impl Block {
    /// The topic of the section that this opens, if it opens one.
    pub fn opens(&self) -> Option<Topic> {
        if let Self::Heading { level: 1, topic, .. } = self { Some(*topic) } else { None }
    }
}

impl Document {
    /// Opens a section of findings.
    pub fn section(&mut self, text: impl Into<String>) -> &mut Self {
        self.section_on(Topic::Findings, text)
    }

    /// Opens a section of the appendix. It can come at any point, and runs until the next section opens.
    pub fn appendix(&mut self, text: impl Into<String>) -> &mut Self {
        self.section_on(Topic::Appendix, text)
    }

    pub fn section_on(&mut self, topic: Topic, text: impl Into<String>) -> &mut Self {
        self.push(Block::Heading { level: 1, text: text.into(), topic })
    }

    pub fn subsection(&mut self, text: impl Into<String>) -> &mut Self {
        self.heading(2, text)
    }

    pub fn heading(&mut self, level: u8, text: impl Into<String>) -> &mut Self {
        self.push(Block::Heading { level, text: text.into(), topic: Topic::Findings })
    }

    /// The blocks of the opening, and of each section from its heading on.
    pub fn sections(&self) -> impl Iterator<Item = (Topic, &[Block])> {
        let sections = self.blocks.chunk_by(|_, next| next.opens().is_none());
        sections.map(|blocks| (blocks[0].opens().unwrap_or(Topic::Answer), blocks))
    }

    /// The opening and the sections that are wanted, with those of the appendix numbered and last.
    pub fn with_only(&self, contents: &Contents) -> Self {
        let wanted = self.sections().filter(|(topic, _)| *topic == Topic::Answer || contents.has(*topic));
        let (appendix, body): (Vec<_>, Vec<_>) = wanted.partition(|(topic, _)| *topic == Topic::Appendix);
        let mut blocks = Vec::from_iter(body.into_iter().flat_map(|(_, blocks)| blocks.to_vec()));
        for (number, (_, section)) in (1..).zip(appendix) {
            blocks.extend(retitled(section, |text| format!("Appendix {number}. {text}")));
        }
        Self { blocks, ..self.clone() }
    }

    /// With all but its opening and its findings moved to the appendix, for when it is only a part of a report.
    pub fn abridged(mut self) -> Self {
        for block in &mut self.blocks {
            if let Block::Heading { topic, .. } = block
                && *topic != Topic::Findings
            {
                *topic = Topic::Appendix;
            }
        }
        self
    }

    /// Opens a section for those of these charts that the document does not have yet, if there are any.
    pub fn section_of_charts(&mut self, topic: Topic, heading: &str, charts: impl IntoIterator<Item = Chart>) {
        let fresh = Vec::from_iter(charts.into_iter().filter(|chart| !self.shows(chart)));
        if !fresh.is_empty() {
            fresh.into_iter().fold(self.section_on(topic, heading), Self::chart);
        }
    }

    pub fn shows(&self, chart: &Chart) -> bool {
        self.charts().any(|it| (&it.title, &it.alt) == (&chart.title, &chart.alt))
    }

    /// Adds another document as a section of findings.
    pub fn include(&mut self, part: Self) -> &mut Self {
        self.include_as(Topic::Findings, part)
    }

    /// Adds another document as a section under its title, with its headings one level deeper. Its appendix joins
    /// this one's.
    pub fn include_as(&mut self, topic: Topic, mut part: Self) -> &mut Self {
        for block in &mut part.blocks {
            if let Block::Chart(chart) = block {
                chart.units.get_or_insert_with(|| part.units.clone());
            }
        }
        self.colours.append(&mut part.colours);
        self.section_on(topic, &part.title).blocks.extend(part.note_paragraphs().into_iter().map(Block::Note));
        let (appendix, body): (Vec<_>, Vec<_>) = part.sections().partition(|(topic, _)| *topic == Topic::Appendix);
        for block in body.into_iter().flat_map(|(_, blocks)| blocks) {
            match block {
                Block::Heading { level, text, .. } => self.heading((level + 1).min(3), text),
                other => self.push(other.clone()),
            };
        }
        for (_, section) in appendix {
            self.blocks.extend(retitled(section, |text| format!("{text}, for “{}”", part.title)));
        }
        self
    }
}

fn retitled(section: &[Block], title: impl Fn(&str) -> String) -> Vec<Block> {
    let mut section = section.to_vec();
    if let Block::Heading { text, .. } = &mut section[0] {
        *text = title(text);
    }
    section
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headings(contents: Contents) -> Vec<String> {
        let (mut document, mut part) = (Document::new("Report"), Document::new("Sweep"));
        part.appendix("Every value").section("Crossings");
        document.lead("Yes.").appendix("Cases").section_on(Topic::Gold, "Gold").include_as(Topic::Analyses, part);
        let picked = document.with_only(&contents);
        assert_eq!(picked.blocks[0], Block::Lead("Yes.".into()));
        let heading = |block| if let Block::Heading { text, .. } = block { Some(text) } else { None };
        picked.blocks.into_iter().filter_map(heading).collect()
    }

    #[test]
    fn the_appendix_is_left_out_unless_asked_for_and_then_comes_last() {
        assert_eq!(headings(Contents::default()), ["Gold", "Sweep", "Crossings"]);
        let all = ["Gold", "Sweep", "Crossings", "Appendix 1. Cases", "Appendix 2. Every value, for “Sweep”"];
        assert_eq!(headings(Contents::default().folding()), all);
    }

    #[test]
    fn picking_sections_keeps_the_opening_and_drops_the_rest_even_where_they_could_fold() {
        assert_eq!(headings(Contents { sections: vec![Topic::Gold], appendix: false }.folding()), ["Gold"]);
    }
}
