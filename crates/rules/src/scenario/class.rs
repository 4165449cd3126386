//! Stock characters, which grow with their level.

use std::sync::LazyLock;

use super::node::{Entry, Node, Problems};
use super::toml_in;
use crate::language::{Diagnostic, Span};

const HIGHEST_LEVEL: u64 = 30;

static CLASSES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let file = Span::whole("classes.toml", include_str!("classes.toml"));
    let classes = toml_in::parse(&file, &mut Problems::default()).expect("the embedded classes are valid TOML");
    classes.entries().unwrap_or_default().to_vec()
});

pub fn class_names() -> Vec<&'static str> {
    CLASSES.iter().map(|class| &*class.key.name).collect()
}

/// The character keys that a class has gained by a level, earliest first.
pub(super) fn entries(class: &Node, level: Option<&Node>) -> Result<Vec<&'static Entry>, Diagnostic> {
    let name = class.word()?.name;
    let unknown = || Diagnostic::unknown(&class.span, "class", &name, class_names());
    let found = CLASSES.iter().find(|class| class.key.name == name).ok_or_else(unknown)?;
    let level = level.map_or(Ok(1), |level| level.whole(1, HIGHEST_LEVEL))?;
    let gains = (1..=level).filter_map(|reached| found.node.get(&reached.to_string()));
    Ok(gains.flat_map(|gain| gain.entries().unwrap_or_default()).collect())
}
