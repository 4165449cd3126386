//! A year of earning a living.

use serde::Serialize;

use super::Entrant;
use super::bench::{Bench, Played, Source, Stint, Way, Who, gain};
use crate::run::{Approach, Settings};
use crate::search::best_incomes;
use downtime_engine::parallel::try_each;
use downtime_engine::stats::Estimate;
use downtime_engine::{Figures, KnobChoices};
use downtime_rules::language::{Diagnostics, Name};
use downtime_rules::rulebook::Library;

/// An honest living leaves someone no better off in at most this share of weeks.
const LEAN_WEEKS: f64 = 0.05;
/// A search only has to rank the options, and runs some hundreds of them.
const SEARCH_YEARS: u64 = 100;
/// How many of a search's incomes are run afresh.
const FINALISTS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Honest,
    Risky,
    /// Any income, with its options searched.
    Best,
}

/// One kind of living in one system at one level. A system with no such living has none of these.
#[derive(Clone, Debug, Serialize)]
pub struct Living {
    pub kind: Kind,
    pub system: String,
    pub level: u32,
    /// The mean over the characters.
    pub gold_per_week: Estimate,
    /// Each character who can earn it, in the way that pays them most.
    pub characters: Vec<Earning>,
    /// Every way that each of them tried.
    #[serde(skip)]
    pub(super) played: Vec<Played>,
}

/// Goods count at their value.
#[derive(Clone, Debug, Serialize)]
pub struct Earning {
    pub class: String,
    #[serde(flatten)]
    pub way: Way,
    /// The activity, or the other income that one of its options names.
    #[serde(skip)]
    pub named: String,
    pub gold_per_week: Estimate,
    /// The 5th and 95th percentiles of the year's gold.
    pub year_p5: Option<f64>,
    pub year_p95: Option<f64>,
    pub days: f64,
    pub days_worked: Option<f64>,
    /// How many the year has.
    pub failures: f64,
    #[serde(flatten)]
    pub source: Source,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Honest, Self::Risky, Self::Best];

    pub fn word(self) -> &'static str {
        match self {
            Self::Honest => "honest",
            Self::Risky => "risky",
            Self::Best => "best",
        }
    }
}

/// Every trial of a year lasts the year, so the rate is a plain mean.
pub(super) fn weekly(figures: &Figures) -> Estimate {
    gain(figures).estimate().scaled(if figures.days.mean > 0.0 { 7.0 / figures.days.mean } else { 0.0 })
}

pub(super) fn average(estimates: &[Estimate]) -> Estimate {
    let sum = estimates.iter().fold(Estimate { mean: 0.0, se: 0.0 }, |sum, next| sum.minus(&next.scaled(-1.0)));
    sum.scaled(1.0 / estimates.len().max(1) as f64)
}

/// The livings of one system. The best is left out unless there is to be a `search`.
pub(super) fn livings(bench: &Bench, entrant: &Entrant, search: bool) -> Result<Vec<Living>, Diagnostics> {
    let (ways, party) = (ways(bench, entrant)?, bench.party());
    let kinds = try_each(&ways, |way| kind(bench, entrant, way))?;
    let play = |who: &Who, way: &Way| {
        bench.play_as(entrant, who, way, Stint::Year).map(|played| (who.clone(), way.clone(), played))
    };
    let tried = try_each(&ways, |way| try_each(&party, |who| play(who, way)))?;
    let mut livings = Vec::new();
    for kind in [Kind::Honest, Kind::Risky] {
        let own = tried.iter().zip(&kinds).filter(|(_, own)| **own == kind).flat_map(|(tried, _)| tried.clone());
        livings.extend(by_level(bench, entrant, kind, &Vec::from_iter(own)));
    }
    if search && !ways.is_empty() {
        let is_searched = |who: &Who| bench.searched_levels().contains(&who.level);
        let seekers: Vec<&Who> = party.iter().filter(|who| is_searched(who)).collect();
        let found = try_each(&seekers, |who| {
            let unusual = search_for(bench, entrant, who)?.into_iter().filter(|way| !ways.contains(way));
            try_each(&Vec::from_iter(unusual), |way| play(who, way))
        })?;
        let all = tried.into_iter().chain(found).flatten().filter(|(who, ..)| is_searched(who));
        livings.extend(by_level(bench, entrant, Kind::Best, &Vec::from_iter(all)));
    }
    Ok(livings)
}

/// The ways that seem to pay a character most, to be run afresh.
fn search_for(bench: &Bench, entrant: &Entrant, who: &Who) -> Result<Vec<Way>, Diagnostics> {
    let trials = bench.settings.trials.min(SEARCH_YEARS);
    let settings = Settings { trials, approach: Approach::Sample, days_worked: false, ..bench.settings };
    let case = bench.idle(entrant, &bench.sketch(entrant, who))?;
    let finalists = best_incomes(&case, &entrant.book, &settings, bench.watch).into_iter().take(FINALISTS);
    let ways = finalists.map(|(step, _)| {
        step.options.iter().fold(Way::new(&step.activity), |way, (name, value)| way.with(name, value))
    });
    Ok(ways.collect())
}

/// Each character takes the way that pays most.
fn by_level(bench: &Bench, entrant: &Entrant, kind: Kind, tried: &[(Who, Way, Played)]) -> Vec<Living> {
    let at = |&level: &u32| {
        let tried: Vec<_> = tried.iter().filter(|(who, ..)| who.level == level).collect();
        let earning = |class: &String| {
            let own = tried.iter().filter(|(who, ..)| who.class == *class);
            let earnings = own.filter_map(|(who, way, played)| Earning::new(who, way, played));
            earnings.min_by(|a, b| b.gold_per_week.mean.total_cmp(&a.gold_per_week.mean))
        };
        let characters: Vec<Earning> = bench.classes.iter().filter_map(earning).collect();
        let rates: Vec<Estimate> = characters.iter().map(|earning| earning.gold_per_week).collect();
        let (system, played) = (entrant.name.clone(), tried.iter().map(|(.., played)| played.clone()).collect());
        (!rates.is_empty()).then(|| Living { kind, system, level, gold_per_week: average(&rates), characters, played })
    };
    bench.levels.iter().filter_map(at).collect()
}

impl Earning {
    fn new(who: &Who, way: &Way, played: &Played) -> Option<Self> {
        let figures = played.result.figures.as_ref()?;
        Some(Self {
            class: who.class.clone(),
            way: way.clone(),
            named: (way.options.values().find(|value| names_income(&played.case.library, value)))
                .unwrap_or(&way.activity)
                .clone(),
            gold_per_week: weekly(figures),
            year_p5: gain(figures).p5,
            year_p95: gain(figures).p95,
            days: figures.days.mean,
            days_worked: figures.days_worked.map(|days| days.mean),
            failures: figures.failures.mean,
            source: played.source(figures),
        })
    }
}

fn names_income(library: &Library, choice: &str) -> bool {
    library.books().filter_map(|book| book.activities.get(&Name::new(choice))).any(|activity| activity.is_income())
}

/// Each income at its default options. An option that chooses among other incomes makes it several.
fn ways(bench: &Bench, entrant: &Entrant) -> Result<Vec<Way>, Diagnostics> {
    let names_income = |choice: &&String| names_income(&entrant.library, choice);
    let mut ways = Vec::new();
    for (name, _) in entrant.book.activities.iter().filter(|(_, activity)| activity.is_income()) {
        let way = Way::new(name);
        let before = ways.len();
        for knob in
            bench.options(entrant, &bench.sketch(entrant, &bench.party()[0]), &way)?.iter().filter(|knob| !knob.given)
        {
            if let KnobChoices::Listed(choices) = &knob.choices
                && choices.iter().filter(names_income).count() > 1
            {
                ways.extend(choices.iter().filter(names_income).map(|choice| way.clone().with(&knob.name, choice)));
            }
        }
        if ways.len() == before {
            ways.push(way);
        }
    }
    Ok(ways)
}

/// The usual party judges, at the first level that allows it, so that a way keeps its kind whoever is compared.
fn kind(bench: &Bench, entrant: &Entrant, way: &Way) -> Result<Kind, Diagnostics> {
    let activity = &entrant.book.activities[&*way.activity];
    if let Some(declared) = [Kind::Risky, Kind::Honest].into_iter().find(|kind| activity.is_for(kind.word())) {
        return Ok(declared);
    }
    let yardsticks = bench.yardsticks();
    for level in yardsticks.levels()?.into_iter().chain(bench.levels.iter().copied()) {
        let party: Vec<Who> = yardsticks.classes().into_iter().map(|class| Who { class, level }).collect();
        let weeks = try_each(&party, |who| bench.play_as(entrant, who, way, Stint::Week))?;
        let gains = weeks.iter().filter_map(|week| gain(week.result.figures.as_ref()?).distribution.as_ref());
        if let Some(lean) = gains.map(|gain| gain.share_where(|gold| gold <= 1e-9)).min_by(f64::total_cmp) {
            return Ok(if lean <= LEAN_WEEKS + 1e-9 { Kind::Honest } else { Kind::Risky });
        }
    }
    Ok(Kind::Risky)
}
