//! `downtime sweep`.

use clap::Args;

use super::flags::{OutputFlags, PickFlags, SamplingFlags, Subject, typed};
use super::run::titled;
use super::session::Session;
use super::{Analyse, Outcome, Status};
use downtime_analysis::run::{Approach, Settings};
use downtime_analysis::sweep::{Request, sweep};
use downtime_report::content;

const EXAMPLES: &str = "\
Examples:
  downtime sweep careless_whisper.crime --class rogue --vary level=1..20 --vary dc
  downtime sweep game_master.fishing --vary str=8..20 --vary \"fish_price=2..25 cp\" --report map.html
  downtime sweep game_master.fishing --vary \"supplies[worms].cost=5 cp, 1 sp, 2 sp\" --show loss";

/// How does the answer move with a level, an option, a ruling or a table's cell?
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Sweep {
    /// What to vary, once or twice: level=1..20, "fish_price=2..25 cp", rod or "table[row].column=1, 2, 3"
    #[arg(long, value_name = "NAME=VALUES", required = true)]
    vary: Vec<String>,
    /// The figure to show, such as gold, days.p95 or a tally [default: gold_per_week, or days for projects]
    #[arg(long, value_name = "FIGURE")]
    show: Option<String>,
    #[command(flatten)]
    pick: PickFlags,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    sampling: SamplingFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl Analyse for Sweep {
    fn output(&self) -> &OutputFlags {
        &self.output
    }

    fn once(&self, session: &Session) -> Outcome {
        let scenario = self.subject.scenario(session)?;
        let outputs = self.output.outputs(session)?;
        let settings =
            self.sampling.settings(Some(&scenario), Settings { approach: Approach::Either, ..Settings::default() })?;
        let request = Request {
            vary: self.vary.iter().map(|text| typed("--vary", text)).collect(),
            show: self.show.as_ref().map(|text| typed("--show", text)),
            pick: self.pick.pick(),
            all_trials: self.sampling.sets_trials(),
        };
        let result = session.work(|watch| sweep(&scenario, &request, &settings, watch))?;
        let full = || titled(content::sweep::full(&result, &OutputFlags::method()), &scenario);
        self.output.deliver(
            session,
            &outputs,
            &result,
            || content::sweep::brief(&result),
            full,
            || content::sweep::data(&result),
        )?;
        Ok(Status::Done)
    }
}
