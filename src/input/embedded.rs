//! The examples and the manual. The site's module embeds them from this same file.

use downtime_rules::scenario::Examples;
use downtime_workbench::Manual;
use include_dir::{Dir, include_dir};

static FOLDERS: [Dir; 2] = [include_dir!("$DOWNTIME_ROOT/scenarios"), include_dir!("$DOWNTIME_ROOT/examples")];

pub static EXAMPLES: Examples = Examples(&FOLDERS);

pub static MANUAL: Manual = Manual(&[
    ("language.md", include_str!("../../docs/language.md")),
    ("tables.md", include_str!("../../docs/tables.md")),
    ("sentences.md", include_str!("../../docs/sentences.md")),
    ("builder.md", include_str!("../../docs/builder.md")),
    ("cookbook.md", include_str!("../../docs/cookbook.md")),
    ("scenarios.md", include_str!("../../docs/scenarios.md")),
    ("campaigns.md", include_str!("../../docs/campaigns.md")),
    ("grammar.md", include_str!("../../docs/grammar.md")),
    ("glossary.md", include_str!("../../docs/glossary.md")),
]);
