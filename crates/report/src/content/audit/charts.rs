//! The pictures in an audit.

use indexmap::IndexMap;

use super::activities::{name, rate, reward_words, sorts, usual};
use super::evidence::{number_name, what};
use crate::chart::{Axis, Curve, Estimate};
use crate::content::amounts::usual_range;
use crate::content::charts::{dot, dots, line, lines};
use crate::content::counters::RewardWords;
use crate::content::phrases::{capitalised, joined, only_if, uncapitalised};
use crate::{Chart, Document};
use downtime_analysis::audit::{Audit, Fault, Finding, Growth, Profile};
use downtime_analysis::thresholds::{Confidence, exactly};
use downtime_analysis::{ByFigure, Metric, Reward, Tried};
use downtime_engine::{Figures, stats};

/// What an activity's charts show: its weekly figure, or else its time.
struct Gauge<'a> {
    rate: Option<Metric>,
    words: RewardWords<'a>,
}

impl<'a> Gauge<'a> {
    fn of(audit: &'a Audit, profile: &Profile) -> Self {
        Self { rate: rate(profile), words: reward_words(audit, profile) }
    }

    /// On its axis.
    fn read(&self, run: &Tried) -> Option<stats::Estimate> {
        let days = run.completed()?.days.estimate();
        match &self.rate {
            Some(rate) => Some(run.get(rate)?.scaled(self.words.axis().1)),
            None => Some(days).filter(|days| days.mean > 0.0),
        }
    }

    fn axis(&self) -> Axis {
        if self.rate.is_some() { self.words.axis().0 } else { Axis::time("Time to finish").log() }
    }

    fn shown(&self, value: f64) -> String {
        match self.rate {
            Some(_) => self.words.rate(exactly(value / self.words.axis().1)),
            None => self.words.units.time(value),
        }
    }
}

/// What each way to the score, or else to gold, gives at its best, beside any loop. With none, the projects' times.
pub fn first(audit: &Audit) -> Option<Chart> {
    let rewards = audit.score.iter().map(|score| Reward::Score(score.clone())).chain([Reward::Gold]);
    rewards.into_iter().find_map(|reward| ways(audit, &reward)).or_else(|| times(audit))
}

fn ways(audit: &Audit, reward: &Reward) -> Option<Chart> {
    let profiles = Vec::from_iter(audit.activities.iter().filter(|it| it.is_rated && it.reward == *reward));
    let gauge = Gauge::of(audit, profiles.first()?);
    let row = |name: String, run: &Tried, remark: Option<&str>| {
        let rate = run.played().and(run.get(&reward.rate()))?.scaled(gauge.words.axis().1);
        // A loss has no place on a scale of ratios.
        Some(match rate.mean < 0.0 {
            true => Estimate::missing(name, remark.unwrap_or("makes a loss")),
            false => Estimate { remark: remark.map(str::to_owned), ..dot(name, rate) },
        })
    };
    let alone = profiles.iter().filter_map(|profile| {
        let is_its = |it: &&Finding| it.activities()[0].1 == &profile.name && matches!(it.fault, Fault::Unbounded(_));
        row(name(profile), profile.best.as_ref()?, audit.findings.iter().find(is_its).map(|_| "and up, with no limit"))
    });
    let loops = audit.findings.iter().filter(|it| matches!(it.fault, Fault::MoneyLoop) && it.reward == *reward);
    let loops = loops.filter(|it| it.activities().len() > 1).filter_map(|it| {
        let names = joined(it.activities().iter().map(|(_, name)| name.words()), ", then ");
        row(capitalised(&names), &it.evidence[0], Some("a loop"))
    });
    let rows = alone.chain(loops).sorted_by_figure(|row| -row.value.unwrap_or_default());
    let verb = if *reward == Reward::Gold { "pays most" } else { "gives most" };
    let title = leader(&rows, verb, &gauge)?;
    let note = "Each has its best options for a skilled character. A loop is as its finding tells it.";
    Some(Chart::new(&title, format!("Each way, from the best. {title}."), dots(gauge.axis().log(), rows)).note(note))
}

/// `None` if there is nothing to tell them apart by.
fn leader(rows: &[Estimate], verb: &str, gauge: &Gauge) -> Option<String> {
    let [top, next, ..] = rows else { return None };
    let is_clear = top.interval.zip(next.interval).is_some_and(|(top, next)| top.0 > next.1);
    let verb = if is_clear || next.value.is_none() {
        verb.to_owned()
    } else {
        format!("or {} {verb}", uncapitalised(&next.name))
    };
    (top.value != rows.last()?.value)
        .then(|| format!("{} {verb}, at {}", top.name, gauge.shown(top.value.unwrap_or_default())))
}

/// How long each project takes, under any that is not finished.
pub fn times(audit: &Audit) -> Option<Chart> {
    let all = usual(audit, &None);
    let gauge = Gauge::of(audit, all.first()?.0);
    let row = |(profile, figures): (&Profile, &Figures)| {
        let range = usual_range(&figures.days).filter(|(low, high)| low < high);
        Some(Estimate { range, ..dot(name(profile), gauge.read(&profile.judged)?) })
    };
    let rows = all.into_iter().filter_map(row).sorted_by_figure(|row| -row.value.unwrap_or_default());
    let is_stuck = |it: &&Finding| matches!(it.fault, Fault::NeverFinishes { .. });
    let stuck = Vec::from_iter(audit.findings.iter().filter(is_stuck).map(|it| capitalised(&what(&it.evidence[0]))));
    let longest = leader(&rows, "takes longest", &gauge)?;
    let title = stuck.first().map_or(longest, |first| format!("{first} is not finished"));
    let rows = stuck.into_iter().map(|name| Estimate::missing(name, "not finished")).chain(rows).collect::<Vec<_>>();
    let note = "A dot is the average with the default options, and a pale bar holds 9 in 10 attempts.";
    Some(Chart::new(&title, format!("Each project, from the longest. {title}."), dots(gauge.axis(), rows)).note(note))
}

/// A chart for each thing that grows, leaving out the activities that it does not change.
pub fn growth(document: &mut Document, audit: &Audit) {
    let curve = |profile: &Profile, growth: &Growth| {
        let point = |(at, run): &(i64, Tried)| Some((*at as f64, Gauge::of(audit, profile).read(run)?));
        let points = Vec::from_iter(growth.points.iter().filter_map(point));
        let class = growth.class.as_ref().map(|class| format!(" ({class})")).unwrap_or_default();
        let changes = Confidence::AmongMany.differ(points.first()?.1, points.last()?.1);
        changes.then(|| line(name(profile) + &class, points.into_iter()))
    };
    let mut groups: IndexMap<_, (Gauge, Vec<Curve>)> = IndexMap::new();
    for (profile, growth) in audit.activities.iter().filter_map(|it| Some((it, it.growth.as_ref()?))) {
        let group = (rate(profile), number_name(&profile.usual, &growth.by), growth.class.is_some());
        groups.entry(group).or_insert((Gauge::of(audit, profile), Vec::new())).1.extend(curve(profile, growth));
    }
    groups.retain(|_, (_, curves)| !curves.is_empty());
    groups.sort_by_key(|(rate, ..), _| sorts(audit).iter().position(|(_, sort)| sort == rate));
    if !groups.is_empty() {
        document.appendix("As characters grow");
    }
    for ((_, by, has_class), (gauge, curves)) in groups {
        let ends = |curve: &Curve| [curve.points[0], curve.points[curve.points.len() - 1]];
        let change = |curve: &&Curve| (ends(curve)[1].1 - ends(curve)[0].1).abs();
        let told = |curve: &Curve| {
            let [from, to] = ends(curve).map(|(at, value)| format!("{} at {by} {at}", gauge.shown(value)));
            format!("{} goes from {from} to {to}", curve.name)
        };
        let Some(title) = curves.iter().max_by_figure(change).map(told) else { continue };
        let alt = joined(curves.iter().map(|curve| told(curve) + "."), " ");
        let note = only_if(has_class, ", for the stock character who does best at it");
        let plot = lines(Axis::number(capitalised(&by)), gauge.axis(), curves);
        document.chart(Chart::new(title, alt, plot).note(format!("Each activity has its default options{note}.")));
    }
}
