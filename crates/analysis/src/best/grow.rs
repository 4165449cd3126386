//! Adds a step that helps a strategy, such as a purchase, a study or a rest.

use indexmap::IndexSet;

use super::explore::Explorer;
use crate::thresholds::Confidence;
use crate::{Action, ActivityInfo, Breadth, Condition, OpenOption, Tried, Variant};
use downtime_rules::language::Name;
use downtime_rules::rulebook::Deed;

/// How many lengths of a preparation are tried, each twice the last.
const MOST_DOUBLINGS: usize = 8;
/// The amounts of a stock or a number at which a step is tried. The leaders' are then refined.
const THRESHOLDS: [i64; 5] = [1, 2, 4, 10, 30];
/// How many of the leading strategies are improved in each round.
const ROUNDS: [usize; 6] = [2, 1, 1, 1, 1, 1];

impl Explorer<'_> {
    /// Refines the leaders and adds to them, for as long as that finds a new one.
    pub fn improve_leaders(&self, fallback: Option<&Action>) {
        let mut done = IndexSet::new();
        for count in ROUNDS {
            let ranked = self.aim.without_padding(self.ranked(), 0.0);
            let mut kinds = IndexSet::new();
            let leaders = ranked.iter().filter(|it| !it.variant.plays_best() && kinds.insert(it.variant.kind()));
            let fresh = Vec::from_iter(leaders.take(count).filter(|it| done.insert(it.variant.clone())));
            let refined = self.each(&fresh, |this, leader| {
                let refined = this.refine((*leader).clone());
                this.grow(&refined, fallback, true);
                refined.variant
            });
            done.extend(refined);
        }
    }

    /// Tries it with each other activity that changes something which it reads. A leader also tries any training, and
    /// whatever pays but cannot fill the time by itself.
    pub fn grow(&self, main: &Tried, fallback: Option<&Action>, is_leader: bool) {
        let links = Vec::from_iter(main.variant.steps.iter().filter_map(|step| self.activity(step)));
        let others = self.activities.iter().filter(|it| links.iter().all(|link| link.usual != it.usual));
        let helps = |helper: &&ActivityInfo| {
            let may_teach = is_leader || main.figures().is_none();
            links.iter().any(|link| {
                helper.affects(link).any(|name| !self.is_record(helper, link, name))
                    || (may_teach && helper.teaches_for(link))
            })
        };
        self.each(&Vec::from_iter(others.clone().filter(helps)), |this, helper| {
            this.help(helper, main, &links, fallback.filter(|it| !it.is_same_activity(&helper.usual)))
        });
        let ranked = if is_leader { self.ranked() } else { Vec::new() };
        let alone = |it: &ActivityInfo| {
            ranked.iter().find(|tried| tried.variant.activities() == self.start.doing([it.usual.clone()]).activities())
        };
        let first = |alone: &Tried| main.variant.doing([&alone.variant.steps[..], &main.variant.steps].concat());
        self.runner.run_all(&Vec::from_iter(others.filter_map(alone).filter(|it| it.idles()).map(first)));
    }

    /// What several activities change by one shared statement is only kept in passing, as a clock is.
    fn is_record(&self, helper: &ActivityInfo, link: &ActivityInfo, name: &Name) -> bool {
        let line = |it: &ActivityInfo| it.line(Deed::Change(name.clone()));
        link.moves(name) && self.activities.iter().any(|it| it.usual != helper.usual && line(it) == line(helper))
    }

    /// The `helper` is done first, once or more, or whenever something has run high or low, or when nothing else can start.
    fn help(&self, helper: &ActivityInfo, main: &Tried, links: &[&ActivityInfo], fallback: Option<&Action>) {
        let mut steps = main.variant.steps.clone();
        let fallback = fallback.filter(|it| steps.iter().all(|step| !step.is_same_activity(it)));
        let is_behind = matches!(links, [only] if only.is_passive()) && fallback.is_some();
        steps[0].background |= is_behind;
        let last = fallback.filter(|_| is_behind || self.may_run_short());
        // Preparations come in the order in which they were found to help.
        let place = steps[..steps.len() - 1].iter().take_while(|step| step.times.is_some()).count();
        let before =
            |step: Action| self.start.doing([&steps[..place], &[step], &steps[place..]].concat()).or_else(last);

        let own_options = OpenOption::all(&self.start.doing([helper.usual.once()]), Breadth::Bold);
        let own_options = Vec::from_iter(own_options.into_iter().map(|option| option.shifted(place)));
        // Which tool to buy can decide whether one helps. Any other step has to gain as it is before its options are tried.
        let is_tool = links.iter().any(|link| helper.affects(link).any(|name| !link.moves(name)));
        let first_options = if is_tool || main.figures().is_none() { &own_options[..] } else { &[] };
        let mut best = self.climb_over(&before(helper.usual.once()), first_options);
        let tuned = Action { times: None, ..best.variant.steps[place].clone() };
        for times in std::iter::successors(Some(2), |times| Some(2 * times)).take(MOST_DOUBLINGS - 1) {
            let longer = self.runner.run(&before(Action { times: Some(times), ..tuned.clone() }));
            let scores = self.aim.score(&best).zip(self.aim.score(&longer));
            let is_past_the_peak = scores.is_some_and(|(best, score)| Confidence::Likely.above(best, score));
            let attempts = longer.figures().and_then(|figures| figures.attempts.get(place).copied());
            best = self.better(best, longer);
            if is_past_the_peak || attempts.is_none_or(|attempts| attempts <= times as f64 / 2.0) {
                break;
            }
        }

        let shared =
            IndexSet::<_>::from_iter(links.iter().flat_map(|link| helper.affects(link).filter(|it| link.moves(it))));
        let tests = shared.into_iter().filter(|name| helper.is_plain_number(name)).flat_map(|name| {
            let both_ways = |amount| [Condition::AtLeast(name.clone(), amount), Condition::Below(name.clone(), amount)];
            THRESHOLDS.into_iter().flat_map(both_ways)
        });
        let mut variants = Vec::from_iter(tests.map(|when| before(Action { when: Some(when), ..tuned.clone() })));
        variants.extend(
            (main.idles() || main.figures().is_none()).then(|| main.variant.or_else(Some(&tuned)).or_else(last)),
        );
        best = self.runner.run_all(&variants).into_iter().fold(best, |best, next| self.better(best, next));

        if self.better(main.clone(), best.clone()).variant != main.variant {
            // With this help, other options may be best.
            let mut options = OpenOption::all(&self.reopened(&best.variant, fallback), Breadth::Bold);
            options.retain(|option| first_options.iter().all(|own| own.name != option.name));
            self.climb_over(&best.variant, &options);
        }
    }

    /// With every option open again, and without a last step that is only the fallback.
    fn reopened(&self, variant: &Variant, fallback: Option<&Action>) -> Variant {
        let mut open = variant.clone();
        open.steps.pop_if(|last| Some(&*last) == fallback);
        for step in &mut open.steps {
            step.options = self.activity(step).map(|it| it.usual.options.clone()).unwrap_or_default();
        }
        open
    }
}
