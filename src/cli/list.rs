//! `downtime list`.

use clap::Args;

use super::flags::typed;
use super::{Ending, Status, console};
use crate::input::Disk;
use downtime_analysis::list::Listing;
use downtime_report::content;
use downtime_rules::scenario::{Overrides, open_rulebook, split_activity};

const EXAMPLES: &str = "\
Examples:
  downtime list
  downtime list game_master
  downtime list game_master.fishing
  downtime list basics
  downtime list my_rules.md --json";

/// Which rulebooks, activities, options and rulings are there?
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct List {
    /// A rulebook's name or file, or rulebook.activity [default: the built-in rulebooks]
    what: Option<String>,
    /// Load another rulebook of your own, which this one extends or calls on
    #[arg(long, value_name = "FILE", requires = "what")]
    rulebook: Vec<String>,
    /// Print the rulebook's own Markdown, to read or to copy
    #[arg(long, requires = "what", conflicts_with = "json")]
    source: bool,
    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,
}

impl List {
    pub fn execute(&self) -> Ending {
        let listing = match &self.what {
            None => Listing::of_builtins()?,
            Some(what) => {
                let (book, activity) = split_activity(&typed("downtime list", what));
                let rulebooks = self.rulebook.iter().map(|path| typed("--rulebook", path)).collect();
                let (library, book) = open_rulebook(&book, &Overrides { rulebooks, ..Overrides::default() }, &Disk)?;
                if self.source {
                    console::print(book.span.text())?;
                    return Ok(Status::Done);
                }
                match activity {
                    Some(activity) => Listing::of_activity(&library, &book, &activity)?,
                    None => Listing::of_rulebook(&library, &book),
                }
            }
        };
        if self.json { console::json(&listing) } else { console::document(&content::list::document(&listing)) }?;
        Ok(Status::Done)
    }
}
