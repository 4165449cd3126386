//! The cases of a run, named for prose and sorted by the question that each answers.

use crate::chart::MOST_CURVES;
use crate::content::columns::grouped;
use crate::content::phrases::{capitalised, joined, only_if, spoken};
use downtime_analysis::run::{CaseResult, Effect, Run, Standing, downtime_gold, effects, standings, yardstick};
use downtime_analysis::thresholds::{RELIABLE, ROUNDING};
use downtime_analysis::{ByFigure, Counter, distinct, label};
use downtime_engine::stats::{Estimate, Measure, Share};
use downtime_engine::{Figures, TallyFigures};
use downtime_rules::language::syntax::TallyKind;
use downtime_rules::quantity::Dimension;
use downtime_rules::quantity::display::Units;

/// A chart has at most this many small panels.
const MOST_PANELS: usize = 24;
/// With more cases than this, a chart of luck has only the best, the worst and the yardstick.
const MOST_FEATURED: usize = 6;

pub struct Cases<'a> {
    pub run: &'a Run,
    pub units: &'a Units,
    /// Those that have figures, in the file's order.
    pub all: Vec<Case<'a>>,
    pub standings: Vec<Standing>,
    pub effects: Vec<Effect>,
}

#[derive(Clone)]
pub struct Case<'a> {
    /// Among the run's cases.
    pub place: usize,
    pub name: String,
    /// The key to its colour in every chart.
    pub colour: Option<String>,
    pub is_yardstick: bool,
    /// The rulebook of its first step, if the cases have different ones.
    pub system: Option<String>,
    pub result: &'a CaseResult,
    pub figures: &'a Figures,
    /// The gold that downtime moves, which leaves out loot.
    pub purse: &'a Measure,
}

/// A case with one of its stocks or tallies.
pub type Counted<'c, 'a> = (&'c Case<'a>, Counter<'a>);

fn by_counter<'c, 'a>(all: impl Iterator<Item = Counted<'c, 'a>>) -> Vec<Vec<Counted<'c, 'a>>> {
    grouped(all.map(|it| (it.1.name, it))).into_values().collect()
}

/// What the cases change. Where they follow several rulebooks, one's own bookkeeping is left out.
pub fn in_common<'c, 'a>(cases: &[&'c Case<'a>]) -> Vec<Vec<Counted<'c, 'a>>> {
    let mut all =
        by_counter(cases.iter().flat_map(|case| case.result.changed().into_iter().map(move |it| (*case, it))));
    let systems = |counted: &[Counted]| {
        let has_it = cases.iter().filter(|case| Counter::named(case.figures, counted[0].1.name).is_some());
        distinct(has_it.map(|case| &case.system)).len()
    };
    let most = all.iter().map(|counted| systems(counted)).max().unwrap_or(0);
    all.retain(|counted| 2 * systems(counted) >= most || counted.iter().any(|(case, it)| case.is_score(it)));
    all
}

impl<'a> Cases<'a> {
    pub fn new(run: &'a Run) -> Self {
        let system = |result: &'a CaseResult| Some(result.steps.first()?.split_once('.')?.0);
        let activity = |result: &CaseResult| Some(capitalised(&label(result.plan.activity()?.1)));
        let several_systems = run.cases.iter().any(|result| system(result) != system(&run.cases[0]));
        // The finest thing that tells cases apart, if there are colours enough for it.
        let keys: [&dyn Fn(&'a CaseResult) -> Option<String>; 3] =
            [&|it| Some(it.strategy.clone()), &activity, &|it| Some(capitalised(&label(system(it)?)))];
        let key = keys.into_iter().find(|key| {
            let all = distinct(run.cases.iter().map(key));
            all.len() <= MOST_CURVES && all.iter().all(Option::is_some)
        });
        let yardstick = yardstick(&run.cases);
        let case = |(place, result): (usize, &'a CaseResult)| {
            let figures = result.figures.as_ref()?;
            Some(Case {
                place,
                name: result.name_among(&run.cases),
                colour: key.and_then(|key| key(result)),
                is_yardstick: yardstick == Some(&result.strategy),
                system: system(result).filter(|_| several_systems).map(str::to_owned),
                result,
                figures,
                purse: downtime_gold(figures),
            })
        };
        let all = run.cases.iter().enumerate().filter_map(case).collect();
        Self { run, units: &run.provenance.units, all, standings: standings(&run.cases), effects: effects(&run.cases) }
    }

    /// The one at this place in the run, which must have figures.
    pub fn at(&self, place: usize) -> &Case<'a> {
        &self.all[self.all.partition_point(|case| case.place < place)]
    }

    pub fn characters(&self) -> Vec<&'a str> {
        distinct(self.all.iter().map(|case| &*case.result.character))
    }

    /// One character's cases, named by their strategies.
    pub fn of_character(&self, character: &str) -> Self {
        let own = self.all.iter().filter(|case| case.result.character == character);
        let all = own.map(|case| Case { name: case.result.strategy.clone(), ..case.clone() }).collect();
        let standings = self.standings.iter().filter(|it| it.character.as_deref() == Some(character)).cloned();
        Self { all, standings: standings.collect(), effects: Vec::new(), ..*self }
    }

    /// The standings that the answer is about: one for each character, by the same figure.
    pub fn foremost(&self) -> Vec<&Standing> {
        self.standings.iter().take_while(|it| it.metric == self.standings[0].metric).collect()
    }

    /// Few enough of these for a chart of luck: all of them, or else the best, the yardstick and the worst.
    pub fn featured<'c>(&self, cases: &[&'c Case<'a>]) -> Vec<&'c Case<'a>> {
        let order = self.standings.iter().flat_map(|standing| &standing.ranked);
        let ranked = Vec::from_iter(order.filter_map(|place| cases.iter().find(|case| case.place == *place)));
        if ranked.len() <= MOST_FEATURED {
            return cases.to_vec();
        }
        let inner = &ranked[1..ranked.len() - 1];
        let middle = inner.iter().find(|case| case.is_yardstick).unwrap_or(&inner[inner.len() / 2]);
        vec![ranked[0], middle, ranked[ranked.len() - 1]]
    }

    /// The cases that are judged by their pay.
    pub fn earners(&self) -> Vec<&Case<'a>> {
        self.all.iter().filter(|case| !case.result.is_project() && case.result.lead().is_none()).collect()
    }

    /// The cases that are judged by what they gain of a stock or a tally, together with those that gain the same.
    pub fn gainers(&self) -> Vec<Vec<Counted<'_, 'a>>> {
        let led = self.all.iter().filter_map(|case| Some((case, case.result.lead()?)));
        by_counter(led.filter(|(case, _)| !case.result.is_project()))
    }

    /// The same for every lead, and every stock or number that changes.
    pub fn measures(&self) -> Vec<Vec<Counted<'_, 'a>>> {
        by_counter(self.all.iter().flat_map(|case| case.measures().into_iter().map(move |counter| (case, counter))))
    }

    /// The cases that are judged by how long they take.
    pub fn projects(&self) -> Vec<&Case<'a>> {
        self.all.iter().filter(|case| case.result.is_project()).collect()
    }
}

impl<'a> Case<'a> {
    pub fn gold(&self) -> Estimate {
        self.purse.estimate()
    }

    /// The change in gold and stock together, less any loot. `None` if no stock with a worth changes.
    pub fn worth(&self) -> Option<Estimate> {
        self.figures.earned_worth.as_ref().or(self.figures.net_worth.as_ref()).map(Measure::estimate)
    }

    pub fn leads_with(&self, counter: &Counter) -> bool {
        self.result.lead().is_some_and(|lead| lead.name == counter.name)
    }

    pub fn is_score(&self, counter: &Counter) -> bool {
        self.result.score.as_deref() == Some(counter.name)
    }

    /// The chance of ending poorer. `None` where loot would hide what downtime loses.
    pub fn loss(&self) -> Option<Share> {
        self.figures.loss.filter(|_| !self.has_loot())
    }

    pub fn has_loot(&self) -> bool {
        self.purse.mean != self.figures.gold.mean
    }

    /// What it is judged by, and the stocks and numbers that it changes, but for an item that comes with finishing
    /// and for goods that are held as their worth, which is told with the gold.
    pub fn measures(&self) -> Vec<Counter<'a>> {
        let is_project = self.result.is_project();
        let is_product =
            |it: &Counter| is_project && it.is_one_item() && it.end.mean >= RELIABLE * self.figures.finished.p;
        let is_goods = |it: &Counter| {
            it.dimension == Dimension::MONEY
                && self.worth().is_some_and(|all| {
                    (all.mean - self.purse.mean - it.gain().mean).abs() <= ROUNDING * all.mean.abs().max(1.0)
                })
        };
        let is_told = |it: &Counter| match it.tally {
            Some(_) => self.leads_with(it) && !is_project,
            None => !is_product(it) && (self.leads_with(it) || !is_goods(it)),
        };
        self.result.changed().into_iter().filter(|it| self.is_score(it) || is_told(it)).collect()
    }

    pub fn days(&self) -> Estimate {
        self.figures.days.estimate()
    }

    pub fn moves_gold(&self) -> bool {
        !self.purse.is_zero()
    }

    /// The name, for use in a sentence.
    pub fn spoken(&self) -> String {
        spoken(&self.name)
    }

    /// Gold a week, or none at all if no time passes.
    pub fn rate(&self) -> Estimate {
        self.figures.gold_per_week.unwrap_or(Estimate { mean: 0.0, se: 0.0 })
    }

    pub fn is_reliable(&self) -> bool {
        self.figures.finished.p >= RELIABLE
    }

    /// The day by which this share of all trials have finished, or `None` if that is beyond the horizon.
    pub fn finished_by(&self, share: f64) -> Option<f64> {
        let finished = self.figures.finished.p;
        let among_finishers = self.figures.time_to_finish.as_ref().filter(|_| share <= finished + 1e-9)?;
        among_finishers.distribution.as_ref()?.quantile(share / finished)
    }

    /// The kinds of failure that some trial had, commonest first.
    pub fn failures(&self) -> Vec<&'a TallyFigures> {
        let happened = |tally: &&TallyFigures| tally.kind == TallyKind::Failure && !tally.money && tally.any > 0.0;
        self.figures.tallies.values().filter(happened).sorted_by_figure(|it| -it.count.mean)
    }
}

/// The cases from the least to the greatest of something, with equals in the file's order.
pub fn ranked<'c, 'a>(cases: &[&'c Case<'a>], by: impl Fn(&Case) -> f64) -> Vec<&'c Case<'a>> {
    cases.iter().copied().sorted_by_figure(|it| by(it))
}

/// What the note of a chart must add if it has only some of the cases.
pub fn some_of<T>(shown: &[T], all: &[T]) -> String {
    only_if(shown.len() < all.len(), format!(" It shows {} of the {} cases.", shown.len(), all.len()))
}

/// As many cases as a chart has panels for, and what its note must add if that is not all of them.
pub fn for_panels<T>(cases: &[T]) -> (&[T], String) {
    let note = format!(" The first {MOST_PANELS} of {} cases are shown.", cases.len());
    (&cases[..cases.len().min(MOST_PANELS)], only_if(cases.len() > MOST_PANELS, note))
}

/// A text alternative that reads out each case's figure.
pub fn read_out(what: &str, cases: &[&Case], figure: impl Fn(&Case) -> String) -> String {
    format!("{what}. {}.", joined(cases.iter().map(|case| format!("{}: {}", case.name, figure(case))), "; "))
}
