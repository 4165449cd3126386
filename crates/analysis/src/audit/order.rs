//! More should be better: a higher roll, bonus, level or score should never give less, nor leap past all the rest.

use super::edit::{Edit, Role};
use super::finding::Rung;
use super::standing::Yardstick;
use super::subject::{Subject, TOP_RAISE, raised};
use super::survey::{Branch, Fork};
use super::{Fault, Finding, Severity};
use crate::thresholds::{A_LEAP, A_SLIPPED_DIGIT, FAR, PLAIN_TO_SEE};
use crate::{Attribute, ByFigure, LEVEL, Metric, Tried};
use downtime_engine::{Line, parallel};
use downtime_rules::rulebook::{Deed, Input};

/// A longer table has only so many of its rows tried, evenly spaced.
const MOST_RUNGS: usize = 30;

/// From the lowest to the highest.
type Ladder = Vec<(Rung, Line, Tried)>;

pub(super) fn rung(fork: &Fork, branch: &Branch) -> Rung {
    match (&fork.table, branch.numbers) {
        (Some(table), _) => {
            let cell = table.rows.iter().map(|row| &row[0]).find(|cell| cell.span == branch.at);
            Rung::Row { table: table.title.clone(), key: cell.map(|cell| cell.text.clone()).unwrap_or_default() }
        }
        (None, Some(numbers)) => Rung::Result(numbers.low, numbers.high),
        (None, None) => Rung::Test { holds: std::ptr::eq(branch, &fork.branches[1]), is_check: fork.is_ordered },
    }
}

/// A fault in a roll shows in the bonus too, so the character's numbers are tried only if no roll is at fault.
pub(super) fn findings(subject: &Subject) -> Vec<Finding> {
    if subject.ordinary.completed().is_none() {
        return Vec::new();
    }
    let forks = Vec::from_iter(subject.survey.forks.iter().filter(|fork| fork.can_fix));
    let of_rolls = parallel::some(&forks, |fork| of_fork(subject, fork));
    if of_rolls.iter().any(|it| it.severity != Severity::Minor) {
        of_rolls
    } else {
        [of_rolls, of_numbers(subject)].concat()
    }
}

/// Plays the activity with the roll held to each branch in turn.
fn of_fork(subject: &Subject, fork: &Fork) -> Option<Finding> {
    // A project that a branch never finishes is not waited for.
    let weeks = (subject.ordinary.mean(&Metric::Days) * 10.0 / 7.0).clamp(52.0, 5200.0) as u32;
    let start = subject.ordinary.variant.lasting(subject.ordinary.has_goal().then_some(weeks));
    let held = |branch: &&Branch| {
        let variant = start.rebased(|case| case.changes.values.push((fork.at.clone(), branch.value.clone())));
        (rung(fork, branch), Line::from(&branch.at), subject.runner.run(&variant))
    };
    let branches = fork.branches.iter().filter(|it| it.is_reached).step_by(fork.branches.len().div_ceil(MOST_RUNGS));
    let mut ladder = parallel::each(&Vec::from_iter(branches), held);
    if fork.is_ordered {
        let finding = kink(subject, ladder, A_SLIPPED_DIGIT, true)?;
        return Some(match reversed(fork) {
            Some(edit) => Finding { claim: None, ..finding }.offering(vec![edit], subject.usual()),
            None => finding,
        });
    }
    // Where luck alone decides, the only order is that a failure should not be the best thing that can happen.
    let yardstick = &subject.yardstick;
    ladder.retain(|(.., run)| run.completed().is_some());
    let fewest = ladder.iter().map(|(.., run)| run.mean(&Metric::Failures)).reduce(f64::min)?;
    let best = |fails: bool| {
        let alike = ladder.iter().filter(|(.., run)| (run.mean(&Metric::Failures) > fewest + 0.5) == fails);
        alike.max_by_figure(|(.., run)| run.mean(&yardstick.chief(run))).cloned()
    };
    let mut pair = [best(true)?, best(false)?];
    for (place, (rung, ..)) in pair.iter_mut().enumerate() {
        *rung = Rung::Test { holds: place == 1, is_check: false };
    }
    dip(subject, &pair, true).filter(|finding| finding.metric == yardstick.chief(&pair[0].2))
}

/// A check that asks for a low roll, turned to ask for a high one.
fn reversed(fork: &Fork) -> Option<Edit> {
    let (test, sign) = (fork.at.text(), fork.target.as_ref().map(|target| target.start)?);
    let is_low = sign > fork.at.start && test.matches(['<', '>']).eq(["<"]);
    is_low.then(|| Edit::of_rule(&fork.at, &fork.owner, Role::Fixed, test.replace('<', ">")))
}

fn of_numbers(subject: &Subject) -> Vec<Finding> {
    let Subject { activity, ordinary: base, .. } = subject;
    let ceilings = subject.benchmarks().ceilings();
    let bonuses = [0, ceilings.skilled_bonus, ceilings.bonus].map(|it| (Rung::Bonus(it), Attribute::Bonus(it)));
    let mut axes = Vec::from_iter(activity.reads(Input::FlatBonus).then(|| (bonuses.to_vec(), true)));
    for (name, range) in subject.needs.numbers.iter().filter(|(name, _)| subject.survey.mentions.contains(name)) {
        let has_limits = activity.book.possessions.get(name).is_some_and(|it| it.limits.is_some());
        let values = if has_limits { range.clone() } else { raised(range, TOP_RAISE) };
        let step = if activity.is_basic(name) && subject.is_ability(name) { 2 } else { 1 };
        let at = |value| (Rung::Number(name.clone(), value), Attribute::Number(name.clone(), value));
        // A fee may well rise with the level, and a number that the rules raise may be a burden, such as stress.
        let is_burden = !subject.is_ability(name) && subject.all.iter().any(|it| it.changes(name));
        let is_fee = &**name == LEVEL && !subject.yardstick.is_rated;
        axes.push((values.step_by(step).take(MOST_RUNGS).map(at).collect(), !is_burden && !is_fee));
    }
    parallel::some(&axes, |(points, must_rise)| {
        let point = |(rung, attribute): &(Rung, Attribute)| {
            let variant = if matches!(rung, Rung::Bonus(0)) {
                base.variant.clone()
            } else {
                base.variant.given(attribute.clone())
            };
            (rung.clone(), activity.line_of(&subject.reward), subject.runner.run(&variant))
        };
        let mut found = kink(subject, parallel::each(points, point), A_LEAP, *must_rise)?;
        if let Fault::OutOfOrder { rungs, is_leap, .. } = &found.fault {
            // Three bonuses are too few to show a leap.
            (!is_leap || !matches!(rungs[0].0, Rung::Bonus(_))).then_some(())?;
            found.evidence = rungs.iter().map(|(_, run)| run.clone()).collect();
        }
        Some(found)
    })
}

/// Unless it `must_rise`, a ladder that only ever falls is taken to be meant.
fn kink(subject: &Subject, mut ladder: Ladder, notable_leap: f64, must_rise: bool) -> Option<Finding> {
    let standing = |ours: &Tried, theirs: &Tried| subject.yardstick.compare(ours, theirs);
    ladder.retain(|(.., run)| run.completed().is_some());
    ladder.dedup_by(|(.., next), (.., last)| {
        [standing(next, last), standing(last, next)].iter().all(|it| it.behind.is_empty() && !it.differs)
    });
    let rises = ladder.windows(2).any(|pair| standing(&pair[0].2, &pair[1].2).shortfall().is_some());
    dip(subject, &ladder, false).filter(|_| must_rise || rises).or_else(|| leap(subject, &ladder, notable_leap))
}

/// The two rungs of which the higher is furthest behind the lower.
fn deepest(yardstick: &Yardstick, runs: &[Tried]) -> Option<([usize; 2], Metric, f64)> {
    let pairs = (0..runs.len()).flat_map(|low| (low + 1..runs.len()).map(move |high| [low, high]));
    let dips = pairs.filter_map(|[low, high]| {
        let standing = yardstick.compare(&runs[high], &runs[low]);
        let (metric, gap) = standing.shortfall()?.clone();
        // Success may cost more than failure, in fees or in time, for something that the figures do not show.
        let is_outlay =
            !yardstick.is_rated && runs[low].mean(&Metric::Gold) <= 0.0 && !matches!(metric, Metric::Gain(_));
        (!is_outlay || (standing.ahead.is_empty() && !standing.differs)).then_some(([low, high], metric, gap))
    });
    dips.min_by_figure(|(.., gap)| -gap)
}

fn dip(subject: &Subject, ladder: &[(Rung, Line, Tried)], blames_lower: bool) -> Option<Finding> {
    let (yardstick, runs) = (subject.yardstick.clone(), Vec::from_iter(ladder.iter().map(|(.., run)| run.clone())));
    let ([low, high], metric, gap) = deepest(&yardstick, &runs)?;
    // The rung to blame is the one without which the rest are more nearly in order.
    let without =
        |place: usize| deepest(&yardstick, &[&runs[..place], &runs[place + 1..]].concat()).map_or(0.0, |(.., gap)| gap);
    let is_spike = without(low) == 0.0 && low > 0 && gap > 1.0 - 1.0 / FAR;
    let is_a_mishap = without(low) == 0.0 && runs[low].mean(&Metric::Failures) > runs[high].mean(&Metric::Failures);
    let blames_higher = !blames_lower && without(high) <= without(low) && !is_spike && !is_a_mishap;
    let is_excused = yardstick.compare(&runs[high], &runs[low]).differs && !yardstick.is_rated
        || (subject.activity.does(Deed::Learn) && matches!(ladder[low].0, Rung::Test { .. }));
    let order = if blames_higher { [high, low] } else { [low, high] };
    let finding = found(subject, ladder, order, false, Severity::notable_if(gap >= PLAIN_TO_SEE && !is_excused));
    // Only the rung that is blamed has to move.
    let (pair, was) = (order.map(|place| runs[place].clone()).to_vec(), runs[order[1]].mean(&metric));
    let is_unwanted = matches!(metric, Metric::Days | Metric::Failures);
    let sign = if blames_higher == is_unwanted { 1.0 } else { -1.0 };
    Some(finding.by(metric.clone()).decided_by(pair, move |runs| {
        let [blamed, other] = [0, 1].map(|place| sign * runs[place].mean(&metric));
        blamed - other.min(sign * was)
    }))
}

/// A step that multiplies the reward several times over, and dwarfs all the other steps together.
fn leap(subject: &Subject, ladder: &Ladder, notable: f64) -> Option<Finding> {
    let metric = subject.yardstick.chief(&ladder.first()?.2);
    let steps = Vec::from_iter(ladder.windows(2).map(|pair| [&pair[0].2, &pair[1].2].map(|run| run.mean(&metric))));
    let (place, [from, to]) = steps.iter().enumerate().max_by_figure(|(_, [from, to])| to - from)?;
    let others = || steps.iter().enumerate().filter(|(other, _)| *other != place).map(|(_, step)| step);
    let usual = others().filter(|[from, _]| *from > 0.0).map(|[from, to]| to / from).fold(1.0, f64::max);
    let is_alone = to - from >= FAR * others().map(|[from, to]| to - from).sum::<f64>() && to / from >= FAR * usual;
    // One bare step between two rolls is only the difference between failure and success.
    let has_a_pattern = others().any(|[from, _]| *from > 0.0) || notable == A_LEAP;
    (*from > 0.0 && to / from >= A_LEAP && is_alone && has_a_pattern).then_some(())?;
    let finding = found(subject, ladder, [place + 1, place], true, Severity::notable_if(to / from >= notable));
    let (pair, most) = ([place + 1, place].map(|it| ladder[it].2.clone()).to_vec(), usual.max(2.0));
    Some(finding.by(metric.clone()).decided_by(pair, move |runs| runs[0].mean(&metric) - most * runs[1].mean(&metric)))
}

fn found(
    subject: &Subject,
    ladder: &[(Rung, Line, Tried)],
    order: [usize; 2],
    is_leap: bool,
    severity: Severity,
) -> Finding {
    let rungs = Box::new(order.map(|place| (ladder[place].0.clone(), ladder[place].2.clone())));
    let fault = Fault::OutOfOrder { rungs, blames_higher: order[0] > order[1], is_leap };
    subject.finding(fault, severity, ladder[order[0]].1.clone(), vec![subject.ordinary.clone()])
}
