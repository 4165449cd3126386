//! Sentences with bold words and code in them.

use std::cell::RefCell;
use std::fmt;

use crate::{Inline, Text};

/// `format!` for a [`Text`]. Each `{}` takes a part that keeps its style: `text!("It pays {} {period}.", strong(pay))`.
macro_rules! text {
    ($template:literal $(, $part:expr)* $(,)?) => {{
        let writer = $crate::content::prose::TextWriter::default();
        writer.finish(format_args!($template $(, writer.part($part))*))
    }};
}

pub fn strong(words: impl Into<String>) -> Text {
    Text::new().strong(words)
}

pub fn code(words: impl Into<String>) -> Text {
    Text::new().code(words)
}

/// A flag of the command line, and what to say instead to a reader who has none.
pub fn flag(flag: &str, instead: &'static str) -> Text {
    Text::new().flag(flag, instead)
}

/// Collects the plain words of a template and its styled parts, in the order that they are formatted.
#[derive(Default)]
pub struct TextWriter(RefCell<Text>);

impl TextWriter {
    pub fn part(&self, part: impl Into<Text>) -> impl fmt::Display {
        let part = part.into();
        fmt::from_fn(move |_| {
            self.0.replace(self.0.take().then(part.clone()));
            Ok(())
        })
    }

    pub fn finish(mut self: &Self, template: fmt::Arguments) -> Text {
        fmt::write(&mut self, template).ok();
        let mut text = self.0.take();
        // A writer may escape the start of each part, so plain words that meet are joined.
        text.0.dedup_by(|next, last| {
            let (Inline::Plain(next), Inline::Plain(last)) = (next, last) else { return false };
            last.push_str(next);
            true
        });
        text
    }
}

impl fmt::Write for &TextWriter {
    fn write_str(&mut self, words: &str) -> fmt::Result {
        self.0.replace(self.0.take().plain(words));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_keep_their_style_and_braces_in_a_name_stay_text() {
        let name = "{}";
        let wanted = Text::from("For {}, it is ").strong("5 gp");
        assert_eq!(text!("For {name}, it is {}", strong("5 gp")), wanted);
    }
}
