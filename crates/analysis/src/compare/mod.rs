//! How do these systems, or two versions of one, stand side by side?

mod edits;
mod entrant;
mod living;
mod outcome;
mod party;
mod verdict;
mod versions;

pub use edits::{Change, Edit};
pub use entrant::Entrant;
use indexmap::IndexSet;
pub use living::{Earning, Living, LivingKind};
pub use outcome::{Bill, Campaign, Effort, Outcome, Route};
pub use party::{Source, Who};
use serde::Serialize;
pub use verdict::{Claim, Verdict};
pub use versions::{Movement, Versions};

use self::party::Party;
use super::run::{self, Approach, Settings};
use super::runner::Tried;
use downtime_engine::parallel::try_each;
use downtime_engine::{RulingUsed, StandInUsed, Watch};
use downtime_rules::language::Diagnostics;
use downtime_rules::quantity::display::Units;
use downtime_rules::scenario::Pair;

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Two that are versions of one rulebook come oldest first.
    pub entrants: Vec<Entrant>,
    /// Changes to every character. `class` and `level` replace the stock party's, and can each list several.
    pub character: Vec<Pair>,
    /// The days of downtime that a campaign grants at each level, if not the usual.
    pub pace: Option<f64>,
}

/// Money is in gp and time in days.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    pub systems: Vec<System>,
    pub classes: Vec<String>,
    pub levels: Vec<u32>,
    /// The level at which verdicts on livings are given.
    pub level: u32,
    /// The levels at which the best living is sought.
    pub searched_levels: Vec<u32>,
    pub campaign: Campaign,
    pub verdicts: Vec<Verdict>,
    pub livings: Vec<Living>,
    /// Each system and income that takes no time, and so has no pay for a week.
    pub instant_incomes: Vec<(String, String)>,
    pub outcomes: Vec<Outcome>,
    /// Activities that name no purpose, given only where the systems have nothing else in common.
    pub others: Vec<Outcome>,
    /// Only for two versions of one rulebook.
    pub versions: Option<Versions>,
    pub rulings: Vec<RulingUsed>,
    pub stand_ins: Vec<StandInUsed>,
    pub seed: u64,
    pub rules_hash: String,
    /// The trials of each case, or `None` for one that was solved exactly.
    #[serde(skip)]
    pub trials: Vec<Option<u64>>,
    #[serde(skip)]
    pub units: Units,
}

#[derive(Clone, Debug, Serialize)]
pub struct System {
    pub name: String,
    pub title: String,
    /// Its place among the baselines, from 0.
    pub baseline: Option<usize>,
}

/// The settings that suit a comparison, which runs some hundreds of cases.
pub fn usual_settings() -> Settings {
    Settings { trials: 10_000, approach: Approach::Either, ..Settings::default() }
}

pub fn compare(request: &Request, settings: &Settings, watch: &Watch) -> Result<Comparison, Diagnostics> {
    let party = Party::new(&request.entrants, &request.character, settings, watch)?;
    let mut comparison = line_up(&party, request.pace, true)?;
    match party.entrants {
        [old, new] if old.is_version_of(new) => comparison.versions = Some(versions::versions(&party)?),
        _ if !comparison.has_common_ground() => comparison.others = outcome::others(&party, &comparison.campaign)?,
        _ => {}
    }
    comparison.verdicts = verdict::verdicts(&party, &comparison)?;
    Ok(comparison.with_workings())
}

/// The honest and risky livings and the outcomes, with no search and no verdicts.
pub(crate) fn against_baselines(
    entrants: &[Entrant],
    settings: &Settings,
    watch: &Watch,
) -> Result<Comparison, Diagnostics> {
    Ok(line_up(&Party::new(entrants, &[], settings, watch)?, None, false)?.with_workings())
}

fn line_up(party: &Party, pace: Option<f64>, search: bool) -> Result<Comparison, Diagnostics> {
    let yardsticks = party.yardsticks;
    let campaign = Campaign { days_a_level: pace.unwrap_or(yardsticks.pace()), typical_wealth: yardsticks.wealth() };
    let (livings, outcomes) = rayon::join(
        || try_each(party.entrants, |it| living::livings(party, it, search)),
        || outcome::line_up(party, &campaign),
    );
    let system = |it: &Entrant| System { name: it.name.clone(), title: it.book.title.clone(), baseline: it.baseline() };
    let livings = livings?.concat();
    let runs = party.runner.tried();
    let instant = |entrant: &Entrant| -> Vec<(String, String)> {
        let own = runs.iter().filter(|run| run.takes_no_time() && entrant.is_played_in(run));
        let names: IndexSet<_> = own.map(|run| &run.variant.steps[0].activity).collect();
        let incomes = entrant.book.activities.iter().filter(|(name, it)| it.is_income() && names.contains(name));
        incomes.map(|(name, _)| (entrant.name.clone(), name.to_string())).collect()
    };
    Ok(Comparison {
        systems: party.entrants.iter().map(system).collect(),
        classes: party.classes.clone(),
        levels: party.levels.clone(),
        level: party.usual_level(),
        searched_levels: if search { party.searched_levels() } else { Vec::new() },
        livings,
        instant_incomes: party.entrants.iter().flat_map(instant).collect(),
        outcomes: outcomes?,
        campaign,
        verdicts: Vec::new(),
        others: Vec::new(),
        versions: None,
        rulings: Vec::new(),
        stand_ins: Vec::new(),
        seed: party.runner.settings.seed,
        rules_hash: run::rules_hash(party.entrants.iter().map(|entrant| &entrant.library)),
        trials: Vec::new(),
        units: Units::default(),
    })
}

impl Comparison {
    pub fn livings_at(&self, kind: LivingKind, level: u32) -> impl Iterator<Item = &Living> {
        self.livings.iter().filter(move |living| living.kind == kind && living.level == level)
    }

    /// The route that a system's own is measured against: that of the first baseline to have one or, where no
    /// baseline takes part, that of the first system. A baseline is measured only against an earlier one, and only
    /// where baselines are all that there is.
    pub fn yardstick<'a>(&self, outcome: &'a Outcome, system: &str) -> Option<&'a Route> {
        let mut baselines: Vec<&System> = self.systems.iter().filter(|it| it.baseline.is_some()).collect();
        baselines.sort_by_key(|it| it.baseline);
        if baselines.is_empty() || baselines.len() == self.systems.len() {
            baselines = self.systems.iter().take(1).collect();
        }
        let mut routes = baselines.iter().filter_map(|it| outcome.route(&it.name));
        routes.find(|route| route.first().is_some()).filter(|_| baselines.iter().all(|it| it.name != system))
    }

    /// Whether a system that is not a baseline shares a living or an outcome with another.
    pub fn has_common_ground(&self) -> bool {
        let is_own = |name: &&String| self.systems.iter().any(|it| it.name == **name && it.baseline.is_none());
        let only_baselines = self.systems.iter().all(|it| it.baseline.is_some());
        let livings = self.livings.iter().map(|living| &living.system).collect::<Vec<_>>();
        let outcomes = self.outcomes.iter().map(|outcome| outcome.routes.iter().map(|route| &route.system).collect());
        outcomes.chain([livings]).any(|names: Vec<&String>| {
            names.iter().any(|name| *name != names[0]) && (only_baselines || names.iter().any(is_own))
        })
    }

    fn with_workings(mut self) -> Self {
        let routes = self.outcomes.iter().chain(&self.others).flat_map(|outcome| &outcome.routes);
        let moves = self.versions.iter().flat_map(|versions| &versions.moves);
        let runs: Vec<&Tried> = (self.livings.iter().flat_map(|living| &living.runs))
            .chain(routes.map(|route| &route.run))
            .chain(moves.flat_map(|moved| moved.runs.iter().flatten()))
            .collect();
        for result in runs.iter().filter_map(|run| run.result()) {
            add_new(&mut self.rulings, &result.rulings);
            add_new(&mut self.stand_ins, &result.stand_ins);
            self.trials.extend(result.figures.iter().map(|figures| figures.trials));
        }
        // A rulebook's own units are used only if every other has them too.
        let mut units = runs.iter().filter_map(|run| Some(run::units(&run.variant.case().ok()?)));
        self.units = units.next().filter(|first| units.all(|other| other == *first)).unwrap_or_default();
        self
    }
}

fn add_new<T: Clone + PartialEq>(known: &mut Vec<T>, more: &[T]) {
    for item in more {
        if !known.contains(item) {
            known.push(item.clone());
        }
    }
}
