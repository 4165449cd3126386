//! `downtime run`.

use std::sync::mpsc::sync_channel;

use clap::Args;
use indexmap::IndexSet;

use super::flags::{OutputFlags, SamplingFlags, Subject};
use super::session::Session;
use super::{Outcome, Status, console};
use crate::analysis::run::{self, Settings};
use crate::engine::Rows;
use crate::language::{Diagnostic, Diagnostics};
use crate::report::content::{self, Method};
use crate::report::{Data, Document, Outputs};
use crate::scenario::{Case, Scenario};

const EXAMPLES: &str = "\
Examples:
  downtime run fishing --report fishing.html
  downtime run my_scenario.toml --trials 1000000 --json
  downtime run game_master.fishing --with rod=good --str 16
  downtime run careless_whisper.crime --class rogue --level 5 --until \"gold >= 1000 gp\"
  downtime run my_rules.md --exact --watch";

/// What happens? Gold, time and failures for a scenario or an activity
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    sampling: SamplingFlags,
    #[command(flatten)]
    output: OutputFlags,
    /// Give --data a row for each trial, instead of for each case
    #[arg(long, requires = "data", conflicts_with = "exact", help_heading = "Output")]
    each_trial: bool,
}

impl Run {
    pub fn execute(&self) -> Outcome {
        Session::run(self.output.watch, |session| self.once(session))
    }

    fn once(&self, session: &Session) -> Outcome {
        let scenario = self.subject.scenario(session)?;
        let mut outputs = self.output.outputs(session)?;
        let usual = Settings { timeline: outputs.wants_document(), ..Settings::default() };
        let settings = self.sampling.settings(Some(&scenario), usual)?;
        let cases = scenario.cases();
        let result = console::with_progress(|watch| run::run(&cases, &settings, watch))?;
        if self.each_trial {
            let eligible = cases.iter().zip(&result.cases).filter(|(_, result)| result.ineligible.is_none());
            save_trials(&eligible.map(|(case, _)| case).collect::<Vec<_>>(), &settings, &outputs)?;
            outputs.data.take().inspect(|path| console::wrote(path));
        }
        let method = Method { command: OutputFlags::command_line() };
        self.output.deliver(
            &outputs,
            &result,
            || titled(content::run::brief(&result), &scenario),
            || titled(content::run::full(&result, &method), &scenario),
            || content::run::data(&result),
        )?;
        Ok(Status::Done)
    }
}

/// A document under the designer's own title, name and notes.
pub fn titled(document: Document, scenario: &Scenario) -> Document {
    let Scenario { title, author, notes, .. } = scenario;
    Document {
        title: title.clone().unwrap_or(document.title),
        author: author.clone(),
        notes: notes.clone(),
        ..document
    }
}

/// The engine pushes batches and the writer pulls them, so a short queue joins the two and bounds the memory.
fn save_trials(cases: &[&Case], settings: &Settings, outputs: &Outputs) -> Result<(), Diagnostics> {
    // Cases have different tallies, and one file needs the same columns throughout.
    let mut columns = IndexSet::new();
    for case in cases {
        run::each_trial(case, &Settings { trials: 1, precision: None, ..*settings }, &mut |rows| {
            columns.extend(rows.names.iter().cloned());
            Ok(())
        })?;
    }
    let (queue, batches) = sync_channel(2);
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let sent = cases.iter().try_for_each(|case| {
                let mut done = 0;
                run::each_trial(case, settings, &mut |rows| {
                    let batch = trial_rows(case, rows, &columns, &mut done);
                    queue.send(Ok(batch)).map_err(|_| Diagnostic::new("the data file is no longer being written"))
                })
            });
            sent.or_else(|problem| queue.send(Err(Diagnostics::from(problem)))).ok();
        });
        outputs.stream_data(batches.into_iter())
    })
}

fn trial_rows(case: &Case, rows: &Rows, columns: &IndexSet<String>, done: &mut i64) -> Data {
    let count = rows.columns.first().map_or(0, Vec::len);
    let first = *done + 1;
    *done += count as i64;
    let labels = Data::new()
        .text("character", vec![case.character.name.clone(); count])
        .text("strategy", vec![case.strategy.name.clone(); count])
        .integers("trial", (first..=*done).collect());
    columns.iter().fold(labels, |data, name| {
        let found = rows.names.iter().position(|own| own == name);
        data.numbers(name, found.map_or_else(|| vec![0.0; count], |place| rows.columns[place].clone()))
    })
}
