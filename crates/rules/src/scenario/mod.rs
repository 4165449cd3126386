//! Characters, strategies and targets: read from a scenario file, from flags, or from both.

mod analysis;
mod case;
mod character;
mod class;
mod examples;
mod files;
mod find;
mod foundry;
mod limit;
mod node;
mod open;
mod overrides;
mod read;
mod rulebooks;
mod rulings;
mod schema;
mod straighten;
mod strategy;
mod target;
mod toml_in;
mod toml_out;
mod values;
mod vocabulary;

pub use analysis::{Analysis, Given};
pub use case::{Case, CellChange, Changes, Character, Prices, Setting, Step, Strategy};
pub use class::class_names;
pub use examples::{Example, Examples};
pub use files::{Files, NoFiles, is_markdown, split_activity};
pub use overrides::{Overrides, Pair};
pub use read::Scenario;
pub use rulebooks::open_rulebook;
pub use schema::schema;
pub use strategy::find_activity;
pub use target::Target;
pub use toml_out::quoted;
pub use vocabulary::{builtin_library, is_builtin};
