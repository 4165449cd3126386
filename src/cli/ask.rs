//! Makes a request from what was typed, prints its answer and writes its files.

use std::path::PathBuf;

use clap::{ArgMatches, Args, FromArgMatches};

use super::flags::{self, typed};
use super::watch::{Inputs, repeat};
use super::{Ending, Status, console, each_trial};
use crate::output::{Batch, Outputs, Replace, cannot_write};
use downtime_analysis::request::{Answered, Ask, Depth, Request};
use downtime_analysis::tune::HouseRule;
use downtime_report::content::answer;
use downtime_rules::quantity::display::count;

#[derive(Args)]
pub struct Delivery {
    /// Print JSON instead of the summary, with money in gp and time in days
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    outputs: Outputs,
    /// Run again each time that a file is saved
    #[arg(long)]
    watch: bool,
    #[arg(skip)]
    each_trial: bool,
    /// Where to save a tuned value, or an audit's cures.
    #[arg(skip)]
    house_rule: Option<PathBuf>,
    #[arg(skip)]
    cures: Vec<usize>,
}

pub fn execute(ask: Ask, matches: &ArgMatches) -> Ending {
    let of = matches.get_many::<String>("of").into_iter().flatten().map(|of| typed("", of)).collect();
    let request = flags::request(ask, &ask.fields(), of, matches)?;
    let delivery = Delivery {
        each_trial: ask == Ask::Run && matches.get_flag("each-trial"),
        house_rule: matches.try_get_one("write").ok().flatten().cloned(),
        cures: matches.try_get_many("cure").ok().flatten().into_iter().flatten().copied().collect(),
        ..Delivery::from_arg_matches(matches).unwrap_or_else(|error| error.exit())
    };
    if let Ok(Some(&threads)) = matches.try_get_one::<u16>("threads") {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global().ok();
    }
    repeat(delivery.watch, |inputs| delivery.deliver(&request, inputs))
}

impl Delivery {
    fn deliver(&self, request: &Request, inputs: &Inputs) -> Ending {
        let prepared = request.prepare(inputs)?;
        console::problems(&prepared.warnings);
        let (outputs, inputs) = (&self.outputs, inputs.paths());
        let mut batch = Batch::new(&inputs);
        outputs.check(&batch)?;
        self.house_rule.iter().try_for_each(|path| batch.check(path, Replace::Anything))?;

        let depth = if outputs.wants_document() { Depth::Report } else { Depth::Summary };
        let answer = console::with_progress(|watch| prepared.execute(depth, watch))?;
        let house_rule = match (&self.house_rule, &answer.answered, prepared.scenario()) {
            (Some(path), Answered::Tune(tuning), Some(scenario)) if tuning.met => {
                Some(HouseRule::new(tuning, scenario, path)?)
            }
            (Some(path), Answered::Audit(audit), _) => audit.saved(&self.cures, path)?,
            _ => None,
        };
        let house_rule = self.house_rule.as_ref().zip(house_rule);
        if let Some((path, rule)) = &house_rule {
            // Scenarios may rest on an earlier house rule, so even one that downtime wrote is kept.
            let differs = std::fs::read(path).is_ok_and(|old| !old.is_empty() && old != rule.text.as_bytes());
            batch.add(path, rule.text.as_bytes(), if differs { Replace::Nothing } else { Replace::Anything })?;
        }
        if self.json { console::json(&answer::json(&answer)) } else { console::document(&answer::summary(&answer)) }?;

        let mut written = Vec::new();
        if outputs.wants_document() {
            let report = answer::report(&answer, &request.command());
            written = outputs.add_document(&report, &prepared.contents, &mut batch)?;
        }
        if let Some((path, format)) = outputs.data_file()? {
            batch.stream(path, Replace::OurData, |file| match prepared.scenario().filter(|_| self.each_trial) {
                Some(scenario) => each_trial::write(&scenario.cases(), &prepared.settings, (path, format), file),
                None => format.write(file, answer::data(&answer)).map_err(|reason| cannot_write(path, reason)),
            })?;
            written.push(path.to_owned());
        }
        batch.commit()?;

        written.iter().for_each(|path| console::wrote(path));
        if let Some((path, rule)) = house_rule {
            console::wrote(path);
            console::note(&format!("To play by it, run `{}`.", rule.activity));
        } else if self.house_rule.is_some() {
            let why =
                if request.ask == Ask::Audit { "no fault has a cure to save" } else { "no value meets the target" };
            console::note(&format!("No house rule was written, as {why}."));
        }
        if prepared.cases_to_trace() > 1 {
            let cases = count(prepared.cases_to_trace() as u64);
            console::note(&format!(
                "This is the first of {cases} cases. Choose another with --character or --strategy."
            ));
        }
        Ok(if answer.has_missed_a_target() { Status::Failed } else { Status::Done })
    }
}
