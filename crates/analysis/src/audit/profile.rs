//! What each activity does, whether or not anything is wrong with it.

use serde::Serialize;

use super::Evidence;
use super::lab::Probe;
use super::survey::Survey;
use downtime_engine::Line;
use downtime_engine::parallel;

const MOST_CHOICES: usize = 12;

#[derive(Clone, Debug, Serialize)]
pub struct Profile {
    pub name: String,
    pub about: Option<String>,
    pub is_income: bool,
    pub line: Line,
    /// An ordinary character with the default options. `None` if the rules could not be played out.
    pub usual: Option<Evidence>,
    /// A capable character, with the defaults and then with each other choice.
    pub choices: Vec<Evidence>,
    pub growth: Option<Growth>,
}

/// The default options as a character grows.
#[derive(Clone, Debug, Serialize)]
pub struct Growth {
    /// "level", or a number of the rulebook's own.
    pub by: String,
    /// The stock class that does best, where it is by level.
    pub class: Option<String>,
    pub rungs: Vec<(i64, Evidence)>,
}

impl Profile {
    pub(super) fn of(survey: &Survey) -> Self {
        let lab = survey.lab;
        let mut plans = survey.choices();
        plans.truncate(MOST_CHOICES);
        let choices: Vec<Probe> = parallel::each(&plans, |plan| survey.tried_by(&survey.capable, plan));
        let rung = |(at, probe): &(i64, Probe)| Some((*at, probe.figures().and(lab.evidence([probe]).pop())?));
        Self {
            name: survey.pursuit.name().to_string(),
            about: survey.pursuit.activity.about.clone(),
            is_income: survey.pursuit.is_income(),
            line: survey.line(|_| false),
            usual: lab.evidence([&survey.ordinary]).pop(),
            choices: lab.evidence(choices.iter().filter(|probe| probe.figures().is_some())),
            growth: survey.growth.as_ref().map(|ladder| Growth {
                by: ladder.label.clone(),
                class: survey.grown().find_map(|probe| probe.who.get("class")).map(str::to_owned),
                rungs: ladder.rungs.iter().filter_map(rung).collect(),
            }),
        }
    }
}
