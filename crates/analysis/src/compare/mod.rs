//! How do these systems, or two versions of one, stand side by side?

mod edits;
mod living;
mod outcome;
mod party;
mod score;
mod scorecard;
mod system;
mod verdict;
mod versions;

pub use edits::{Change, Edit};
pub use living::{CharacterPay, LivingKind, PartyPay};
pub use outcome::{Campaign, Outcome, Route, RouteFigures, TimeAndCost};
pub use party::{Source, StockCharacter};
pub use score::ScoreWay;
pub use scorecard::Question;
pub use system::System;
pub use verdict::{Claim, TestedClaim};
pub use versions::{Movement, Versions};

use serde::Serialize;

use self::party::Party;
use crate::request::Request;
use crate::run::{CaseResult, Inquiry, Settings};
use crate::{ByFigure, Provenance, Tried, distinct};
use downtime_engine::parallel::try_each;
use downtime_engine::{RulingUsed, StandInUsed};
use downtime_rules::language::Diagnostics;

/// Money is in gp and time in days.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Comparison {
    pub systems: Vec<System>,
    /// Whether any is for the game of the basics. If none is, there are no classes or levels but those that were named.
    pub is_basic_game: bool,
    pub classes: Vec<String>,
    pub levels: Vec<u32>,
    /// The level at which verdicts on livings are given.
    #[serde(skip_serializing_if = "party::is_no_level")]
    pub level: u32,
    /// The levels at which the best living is sought.
    pub searched_levels: Vec<u32>,
    pub campaign: Campaign,
    pub verdicts: Vec<TestedClaim>,
    /// Each system's ways to the score, if any system names one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scores: Vec<ScoreWay>,
    pub livings: Vec<PartyPay>,
    /// Each system and income that takes no time, and so has no pay for a week.
    pub instant_incomes: Vec<(String, String)>,
    /// Those that could never start on their own, as when they sell what another activity makes.
    pub unstarted_incomes: Vec<(String, String)>,
    pub outcomes: Vec<Outcome>,
    /// Activities that name no purpose, given only where the systems have nothing else in common.
    pub others: Vec<Outcome>,
    /// Only for two versions of one rulebook.
    pub versions: Option<Versions>,
    pub rulings: Vec<RulingUsed>,
    pub stand_ins: Vec<StandInUsed>,
    #[serde(flatten)]
    pub provenance: Provenance,
}

/// Of two versions of one rulebook, the older comes first.
pub fn compare(
    systems: &[System],
    request: &Request,
    settings: &Settings,
    inquiry: &Inquiry,
) -> Result<Comparison, Diagnostics> {
    let party = Party::new(systems, &request.overrides()?.character, settings, inquiry)?;
    let mut comparison = line_up(&party, request.pace()?, true)?;
    comparison.scores = try_each(systems, |system| score::ways(&party, system))?.concat();
    match party.systems {
        [old, new] if old.is_version_of(new) => comparison.versions = Some(versions::versions(&party)?),
        _ if !comparison.has_common_ground() => {
            comparison.others = outcome::others(&party, &comparison.campaign, &comparison.scores)?
        }
        _ => {}
    }
    comparison.verdicts = verdict::verdicts(&party, &comparison)?;
    Ok(comparison.with_sources(settings.seed))
}

/// The honest and risky livings and the outcomes, with no search and no verdicts.
pub(crate) fn against_baselines(
    systems: &[System],
    settings: &Settings,
    inquiry: &Inquiry,
) -> Result<Comparison, Diagnostics> {
    Ok(line_up(&Party::new(systems, &[], settings, inquiry)?, None, false)?.with_sources(settings.seed))
}

fn line_up(party: &Party, pace: Option<f64>, search: bool) -> Result<Comparison, Diagnostics> {
    let benchmarks = party.benchmarks;
    let campaign = match party.is_basic_game {
        true => Campaign { days_a_level: pace.unwrap_or(benchmarks.pace()), typical_wealth: benchmarks.wealth() },
        false => Campaign::default(),
    };
    let named = |levels: &[u32]| Vec::from_iter(levels.iter().copied().filter(|level| *level > 0));
    let (livings, outcomes) = rayon::join(
        || try_each(party.systems, |it| living::livings(party, it, search)),
        || outcome::line_up(party, &campaign),
    );

    let livings = livings?.concat();
    let runs = party.runner.tried();
    let incomes_whose_runs = |test: fn(&[&Tried]) -> bool| {
        let mut found = Vec::new();
        for system in party.systems {
            for (name, _) in system.book.activities.iter().filter(|(_, activity)| activity.is_income()) {
                let is_own = |run: &&Tried| system.is_played_in(run) && run.variant.steps[0].activity == *name;
                let own = Vec::from_iter(runs.iter().filter(is_own).filter(|run| run.figures().is_some()));
                found.extend((!own.is_empty() && test(&own)).then(|| (system.name.clone(), name.to_string())));
            }
        }
        found
    };
    Ok(Comparison {
        systems: party.systems.to_vec(),
        is_basic_game: party.is_basic_game,
        classes: party.classes.iter().filter(|class| !class.is_empty()).cloned().collect(),
        levels: named(&party.levels),
        level: party.usual_level(),
        searched_levels: if search { named(&party.searched_levels()) } else { Vec::new() },
        livings,
        instant_incomes: incomes_whose_runs(|runs| runs.iter().any(|run| run.takes_no_time())),
        unstarted_incomes: incomes_whose_runs(|runs| runs.iter().all(|run| !run.started(0))),
        outcomes: outcomes?,
        campaign,
        ..Comparison::default()
    })
}

impl Comparison {
    pub fn livings_at(&self, kind: LivingKind, level: u32) -> impl Iterator<Item = &PartyPay> {
        self.livings.iter().filter(move |living| living.kind == kind && living.level == level)
    }

    /// The route that a system's own is measured against: that of the first baseline to have one or, where no
    /// baseline takes part, that of the first system. A baseline is measured only against an earlier one, and only
    /// where baselines are all that there is.
    pub fn yardstick<'a>(&self, outcome: &'a Outcome, system: &str) -> Option<&'a Route> {
        let baselines = self.baselines();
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

    /// Each system's best way to the first score, at the verdicts' level. The best of all comes first.
    pub fn best_scores(&self) -> Vec<&ScoreWay> {
        let is_rival = |way: &&ScoreWay| way.level == self.level && way.score == self.scores[0].score;
        let best = |system: &System| self.scores.iter().filter(is_rival).find(|way| way.system == system.name);
        self.systems.iter().filter_map(best).sorted_by_figure(|way| -way.per_week.mean)
    }

    /// Those of the runs that it quotes.
    pub fn results(&self) -> impl Iterator<Item = &CaseResult> + Clone {
        let moves = self.versions.iter().flat_map(|versions| &versions.moves);
        (self.livings.iter().flat_map(|living| &living.runs))
            .chain(self.scores.iter().flat_map(|way| &way.runs))
            .chain(self.routes().map(|(_, route)| &route.run))
            .chain(moves.flat_map(|moved| moved.runs.iter().flatten()))
            .filter_map(Tried::result)
    }

    pub fn routes(&self) -> impl Iterator<Item = (&Outcome, &Route)> + Clone {
        self.outcomes.iter().chain(&self.others).flat_map(|it| it.routes.iter().map(move |route| (it, route)))
    }

    fn with_sources(self, seed: u64) -> Self {
        let books = Vec::from_iter(self.systems.iter().map(|system| (system.library(), &*system.book)));
        let mut provenance = Provenance::new(seed, &books, self.results());
        if !self.is_basic_game {
            // Coins and weeks, which stand in for units that differ, would belong to none of these games.
            provenance.units = self.systems[0].book.report_units();
        }
        Self {
            rulings: distinct(self.results().flat_map(|result| result.rulings.clone())),
            stand_ins: distinct(self.results().flat_map(|result| result.stand_ins.clone())),
            provenance,
            ..self
        }
    }
}
