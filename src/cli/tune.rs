//! `downtime tune`.

use std::path::PathBuf;

use clap::Args;

use super::flags::{OutputFlags, PickFlags, SamplingFlags, Subject, typed};
use super::run::titled;
use super::session::Session;
use super::{Analyse, Outcome, Status, console};
use crate::output::save_file;
use downtime_analysis::run::{Approach, Settings};
use downtime_analysis::tune::{HouseRule, Request, tune};
use downtime_report::content;
use downtime_rules::language::Diagnostic;

const EXAMPLES: &str = "\
Examples:
  downtime tune game_master.fishing --vary fish_price --target \"gold_per_week = 14 gp\"
  downtime tune game_master.fishing --vary str=3..20 --target \"loss < 2%\"
  downtime tune game_master.apprenticeship --vary \"ranks[journeyman].dc\" --target \"days <= 1 year\"";

/// Which value gives the answer that I want?
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Tune {
    /// What to change: a ruling, an option, a character's number or "table[row].column", with a range if you like
    #[arg(long, value_name = "NAME[=VALUES]")]
    vary: String,
    /// What you want, such as "gold_per_week = 14 gp" or "days.p95 <= 1 year"
    #[arg(long, value_name = "CONDITION")]
    target: String,
    /// Save the change as a house rule, which is a .md rulebook that extends the original
    #[arg(long, value_name = "FILE")]
    write: Option<PathBuf>,
    #[command(flatten)]
    pick: PickFlags,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    sampling: SamplingFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl Analyse for Tune {
    fn output(&self) -> &OutputFlags {
        &self.output
    }

    fn once(&self, session: &Session) -> Outcome {
        let scenario = self.subject.scenario(session)?;
        let outputs = self.output.outputs(session)?;
        let usual = Settings { approach: Approach::Either, ..Settings::default() };
        let settings = self.sampling.settings(Some(&scenario), usual)?;
        let (vary, target) = (typed("--vary", &self.vary), typed("--target", &self.target));
        let request = Request { vary, target, pick: self.pick.pick(), swings: outputs.wants_document() };
        let result = session.work(|watch| tune(&scenario, &request, &settings, watch))?;
        let to_save = self.write.as_ref().filter(|_| result.met);
        let rule = to_save.map(|path| HouseRule::new(&result, &scenario, path)).transpose()?;
        if let Some((path, rule)) = to_save.zip(rule.as_ref()) {
            // The designer may have added to an earlier one.
            if std::fs::read(path).is_ok_and(|old| !old.is_empty() && old != rule.text.as_bytes()) {
                let problem =
                    Diagnostic::new(format!("`{}` is there already, and holds something else", path.display()));
                return Err(problem.help("delete it, or give `--write` another name").into());
            }
            save_file(path, rule.text.as_bytes(), &outputs.inputs)?;
        }
        let full = || titled(content::tune::full(&result, &OutputFlags::method()), &scenario);
        self.output.deliver(
            session,
            &outputs,
            &result,
            || content::tune::brief(&result),
            full,
            || content::tune::data(&result),
        )?;
        match (&self.write, rule) {
            (Some(path), Some(rule)) => {
                console::wrote(path);
                console::note(&format!("To play by it, run `{}`.", rule.activity));
            }
            (Some(_), None) => console::note("No house rule was written, as no value meets the target."),
            (None, _) => {}
        }
        Ok(if result.met { Status::Done } else { Status::Failed })
    }
}
