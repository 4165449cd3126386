//! `downtime check`.

use clap::Args;

use super::flags::typed;
use super::session::Session;
use super::{Outcome, Status, analyses, console};
use downtime_analysis::check::{Checked, check};
use downtime_report::content;
use downtime_rules::scenario::{Overrides, Scenario};

const EXAMPLES: &str = "\
Examples:
  downtime check my_rules.md
  downtime check my_rules.md --tables
  downtime check my_rules.md my_rules.toml --watch";

/// Is my file right? Every problem in a rulebook or a scenario, with its line and a cure
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    /// Rulebooks or scenarios, by file or by name
    #[arg(required = true, value_name = "FILE")]
    what: Vec<String>,
    /// Show each table as it was understood
    #[arg(long)]
    tables: bool,
    /// Load another rulebook of your own, which this one extends or calls on
    #[arg(long, value_name = "FILE")]
    rulebook: Vec<String>,
    /// Print JSON instead of messages
    #[arg(long)]
    json: bool,
    /// Check again each time that a file is saved
    #[arg(long)]
    watch: bool,
}

impl Check {
    pub fn execute(&self) -> Outcome {
        Session::run(self.watch, |session| self.once(session))
    }

    fn once(&self, session: &Session) -> Outcome {
        let rulebooks = self.rulebook.iter().map(|path| typed("--rulebook", path)).collect();
        let overrides = Overrides { rulebooks, ..Overrides::default() };
        let each = self.what.iter().map(|what| {
            let asks = |scenario: &Scenario, is_sound| analyses::check(scenario, what, is_sound, session);
            check(&typed("downtime check", what), &overrides, session, self.tables, &asks)
        });
        let files: Vec<Checked> = each.collect::<Result<_, _>>()?;
        let passed = files.iter().all(|checked| checked.passed);
        if self.json {
            console::json(&serde_json::json!({ "passed": passed, "files": files }))?;
        } else {
            files.iter().try_for_each(print)?;
        }
        Ok(if passed { Status::Done } else { Status::Failed })
    }
}

fn print(checked: &Checked) -> Result<(), downtime_rules::language::Diagnostic> {
    if let Some(tables) = &checked.tables {
        console::document(&content::check::tables(tables))?;
        console::print("\n")?;
    }
    let problems: String = checked.problems.0.iter().map(|problem| problem.render(true) + "\n\n").collect();
    console::print(&format!("{problems}{}\n", content::check::verdict(checked)))
}
