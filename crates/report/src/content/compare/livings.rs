//! What a year of earning a living pays.

use indexmap::IndexSet;

use super::notes::{STAND_IN, mark};
use super::verdicts::{living_words, ranked, rate};
use crate::chart::{Axis, Curve, Estimate, Plot};
use crate::content::phrases::{agreeing, capitalised, listed, range};
use crate::{Chart, Document, Table, Text};
use downtime_analysis::compare::{Comparison, Living, LivingKind};
use downtime_rules::quantity::display::{BLANK, number, number_within};

const HEADING: &str = "A year of earning a living";
/// More activities than this would make a terminal's table too wide.
const MOST_NAMED: usize = 2;

pub fn brief(document: &mut Document, comparison: &Comparison) {
    if !comparison.livings.is_empty() {
        document.section(HEADING).paragraph(explanation(comparison)).table(by_level(comparison, &kinds(comparison)));
    }
}

/// The table and the charts, with no figures for single characters.
pub fn overview(document: &mut Document, comparison: &Comparison) {
    brief(document, comparison);
    for kind in kinds(comparison) {
        document.chart(chart(comparison, kind));
    }
}

pub fn full(document: &mut Document, comparison: &Comparison) {
    brief(document, comparison);
    for kind in kinds(comparison) {
        document.subsection(capitalised(living_words(kind))).chart(chart(comparison, kind));
        if comparison.livings_at(kind, comparison.level).next().is_some() {
            document.paragraph(format!("Each character at level {}:", comparison.level));
            document.table(by_character(comparison, kind));
        }
    }
}

fn kinds(comparison: &Comparison) -> Vec<LivingKind> {
    LivingKind::ALL.into_iter().filter(|kind| comparison.livings.iter().any(|living| living.kind == *kind)).collect()
}

fn explanation(comparison: &Comparison) -> Text {
    let units = &comparison.units;
    let (coin, period) = (units.money_unit(1.0).plural(), units.per_period());
    let best =
        " The best living searches each income's options, such as a stake or a DC, which the others leave alone. An \
        amount with no upper limit stays at its default."
            .to_owned();
    let where_sought = match comparison.searched_levels[..] {
        [only] if comparison.levels.len() > 1 => format!(" It is sought at level {only}, unless levels are named."),
        _ => String::new(),
    };
    let whose = agreeing(comparison.classes.len(), "for", "averaged over");
    Text::from(format!("In {coin} {period}, with goods at their value, {whose} the stock "))
        .then(listed(&comparison.classes))
        .plain(". Each has unlimited credit, and takes the one activity that pays them most. ")
        .plain(
            "Unless its rulebook says which it is, a living is honest if it leaves a well-suited character \
             ahead in 19 weeks of 20, and otherwise risky.",
        )
        .plain(if kinds(comparison).contains(&LivingKind::Best) { best + &where_sought } else { String::new() })
}

fn of_system<'a>(comparison: &'a Comparison, kind: LivingKind, system: &str) -> Vec<&'a Living> {
    comparison.livings.iter().filter(|living| living.kind == kind && living.system == system).collect()
}

fn by_level(comparison: &Comparison, kinds: &[LivingKind]) -> Table {
    let table = Table::new().left("Living").left("System");
    let mut table =
        comparison.levels.iter().fold(table, |table, level| table.right(format!("Level {level}"))).left("How");
    let units = &comparison.units;
    let in_units = |gp_per_week| units.each_period(gp_per_week) / units.money_unit(1.0).size;
    for &kind in kinds {
        for (place, system) in comparison.systems.iter().enumerate() {
            let livings = of_system(comparison, kind, &system.name);
            let cell = |level: &u32| match livings.iter().find(|living| living.level == *level) {
                Some(Living { gold_per_week: rate, .. }) => number_within(in_units(rate.mean), in_units(rate.margin())),
                None if kind == LivingKind::Best && !comparison.searched_levels.contains(level) => String::new(),
                None => BLANK.to_owned(),
            };
            let earnings = || livings.iter().flat_map(|living| &living.characters);
            let name = format!("{}{}", system.name, mark(earnings().map(|earning| &earning.source)));
            let ways: IndexSet<&str> = earnings().map(|earning| earning.named.as_str()).collect();
            let how = Vec::from_iter(ways.iter().copied().take(MOST_NAMED)).join(", ");
            let how = if ways.len() > MOST_NAMED { format!("{how} and {} more", ways.len() - MOST_NAMED) } else { how };
            let kind = if place == 0 { capitalised(kind.word()) } else { String::new() };
            table.row([kind, name].into_iter().chain(comparison.levels.iter().map(cell)).chain([how]));
        }
    }
    table
}

fn by_character(comparison: &Comparison, kind: LivingKind) -> Table {
    let units = &comparison.units;
    let table = Table::new().left("System").left("Class").left("How").right(format!("Gold {}", units.per_period()));
    let mut table = table.right("9 in 10 years").right("Days worked");
    for living in comparison.livings_at(kind, comparison.level) {
        for (place, earning) in living.characters.iter().enumerate() {
            let [rate, margin] =
                [earning.gold_per_week.mean, earning.gold_per_week.margin()].map(|it| units.each_period(it));
            let year =
                earning.year_p5.zip(earning.year_p95).map(|(low, high)| range(&units.money_unit(1.0), low, high));
            table.row([
                if place == 0 { living.system.clone() } else { String::new() },
                earning.class.clone(),
                format!("{}{}", earning.way, mark([&earning.source])),
                units.money_with_margin(rate, margin),
                year.unwrap_or_else(|| BLANK.to_owned()),
                earning.days_worked.map_or(BLANK.to_owned(), |days| number(days.round())),
            ]);
        }
    }
    table
}

fn chart(comparison: &Comparison, kind: LivingKind) -> Chart {
    let livings = ranked(comparison, kind);
    let what = capitalised(living_words(kind));
    let starred = |livings: &[&Living]| livings.iter().flat_map(|it| &it.characters).any(|it| it.source.stand_in);
    let title = match livings[..] {
        [most, .., least] if rate(comparison, most) != rate(comparison, least) => {
            let [from, to] = [least, most].map(|living| rate(comparison, living));
            format!("{what} pays from {from} to {to} at level {}", comparison.level)
        }
        [only] => format!("{what} pays {} at level {} in {}", rate(comparison, only), comparison.level, only.system),
        [only, ..] => format!("{what} pays {} at level {}", rate(comparison, only), comparison.level),
        [] => format!("{what} is closed to level {}", comparison.level),
    };
    let readings = livings.iter().map(|living| format!("{} in {}", rate(comparison, living), living.system));
    let alt = format!("{what} by level. At level {} it pays {}.", comparison.level, listed(readings));
    let systems = comparison.systems.iter().map(|system| (&system.name, of_system(comparison, kind, &system.name)));
    let systems: Vec<_> = systems.filter(|(_, livings)| !livings.is_empty()).collect();
    let name = |system: &str, livings: &[&Living]| format!("{system}{}", if starred(livings) { STAND_IN } else { "" });
    let y = Axis::rate("Gold").log();
    let plot = if systems.iter().any(|(_, livings)| livings.len() > 1) {
        let curve = |(system, livings): &(&String, Vec<&Living>)| {
            let rates = || livings.iter().map(|living| (f64::from(living.level), living.gold_per_week));
            let curve = Curve::new(name(system, livings), rates().map(|(level, rate)| (level, rate.mean)).collect());
            curve.band(rates().map(|(level, rate)| (level, rate.low(), rate.high())).collect()).colour(*system)
        };
        Plot::Curves { x: Axis::number("Level"), y, curves: systems.iter().map(curve).collect(), baselines: Vec::new() }
    } else {
        let row = |(system, livings): &(&String, Vec<&Living>)| {
            let rate = livings[0].gold_per_week;
            Estimate::new(name(system, livings), rate.mean).interval(rate.low(), rate.high()).colour(*system)
        };
        Plot::Estimates { x: y, rows: systems.iter().map(row).collect(), baselines: Vec::new() }
    };
    let star = if systems.iter().any(|(_, livings)| starred(livings)) { " A star marks stand-in numbers." } else { "" };
    Chart::new(title, alt, plot).note(format!("The average over the stock characters.{star}"))
}
