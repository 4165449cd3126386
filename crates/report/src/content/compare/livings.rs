//! What a year of earning a living pays.

use indexmap::IndexSet;

use super::notes::{PART_OF_THE_PARTY, STAND_IN, mark};
use super::verdicts::{at_level, living_words, rate};
use crate::chart::{Axis, Categories, Plot};
use crate::content::amounts::{Wording, digits, or_blank, range};
use crate::content::charts::{add_charts, dot, dots, line, lines};
use crate::content::columns::table_of;
use crate::content::phrases::{agreeing, capitalised, joined, listed, only_if};
use crate::content::strategies::action;
use crate::{Chart, Document, Table, Topic};
use downtime_analysis::ByFigure;
use downtime_analysis::compare::{CharacterPay, Comparison, LivingKind, PartyPay};
use downtime_analysis::thresholds::{Confidence, is_gain};
use downtime_rules::quantity::display::{BLANK, number};

/// More activities than this would make a terminal's table too wide.
const MOST_NAMED: usize = 2;
const HEADING: &str = "A year of earning a living";

pub fn brief(document: &mut Document, comparison: &Comparison) {
    if !comparison.livings.is_empty() {
        document.section(HEADING).paragraph(explanation(comparison)).table(by_level(comparison));
    }
}

/// The table and the first chart, with no figures for single characters.
pub fn overview(document: &mut Document, comparison: &Comparison) {
    brief(document, comparison);
    add_charts(document, kinds(comparison).into_iter().find_map(|kind| by_class(comparison, kind)));
}

pub fn full(document: &mut Document, comparison: &Comparison) {
    let Some(&first) = kinds(comparison).first() else { return };
    document.section_on(Topic::Gold, HEADING).paragraph(explanation(comparison));
    add_charts(document, [by_class(comparison, first), growth(comparison, first)].into_iter().flatten());
    document.appendix("Livings, level by level and character by character").table(by_level(comparison));
    for kind in
        kinds(comparison).into_iter().filter(|kind| comparison.livings_at(*kind, comparison.level).next().is_some())
    {
        document
            .subsection(capitalised(living_words(kind)) + &at_level(comparison.level))
            .table(by_character(comparison, kind));
    }
}

fn kinds(comparison: &Comparison) -> Vec<LivingKind> {
    LivingKind::ALL.into_iter().filter(|kind| comparison.livings.iter().any(|living| living.kind == *kind)).collect()
}

fn explanation(comparison: &Comparison) -> String {
    let units = &comparison.provenance.units;
    let (coin, period) = (units.money_unit(1.0).plural(), units.per_period());
    let (whose, classes) = (agreeing(comparison.classes.len(), "for", "averaged over"), listed(&comparison.classes));
    let who = match comparison.classes.is_empty() {
        true => "for a character with the rulebook's starting numbers, or any that you set, who has".to_owned(),
        false => format!("{whose} the stock {classes}. Each has"),
    };
    let mut text = format!(
        "In {coin} {period}, with goods at their value, {who} unlimited credit, and takes the one activity that pays \
         them most. Unless its rulebook says which it is, a living is steady if it leaves a well-suited character \
         ahead in 19 weeks of 20, and otherwise risky."
    );
    if kinds(comparison).contains(&LivingKind::Best) {
        text += " The best living searches each income's options";
        text += only_if(comparison.is_basic_game, ", such as a stake or a DC");
        text += ", which the others leave alone. An amount with no upper limit stays at its default. Where there are many choices, one option \
                 is changed at a time, so a better choice may exist.";
        if let ([only], 2..) = (&comparison.searched_levels[..], comparison.levels.len()) {
            text += &format!(" It is sought at level {only}, unless levels are named.");
        }
    }
    text
}

fn of_system<'a>(comparison: &'a Comparison, kind: LivingKind, system: &str) -> Vec<&'a PartyPay> {
    comparison.livings.iter().filter(|living| living.kind == kind && living.system == system).collect()
}

fn by_level(comparison: &Comparison) -> Table {
    let table = Table::new().left("Living").left("System");
    let levels = if comparison.levels.is_empty() { vec![comparison.level] } else { comparison.levels.clone() };
    let heading = |level: &u32| if *level > 0 { format!("Level {level}") } else { "Pay".to_owned() };
    let mut table = levels.iter().fold(table, |table, level| table.right(heading(level))).left("How");
    let units = &comparison.provenance.units;
    let to_units = units.each_period(1.0) / units.money_unit(1.0).size;
    for kind in kinds(comparison) {
        for (place, system) in comparison.systems.iter().enumerate() {
            let livings = of_system(comparison, kind, &system.name);
            let cell = |level: &u32| match livings.iter().find(|living| living.level == *level) {
                Some(PartyPay { gold_per_week: rate, only, .. }) => {
                    digits(rate.scaled(to_units)) + only_if(!only.is_empty(), PART_OF_THE_PARTY)
                }
                None if kind == LivingKind::Best && *level > 0 && !comparison.searched_levels.contains(level) => {
                    String::new()
                }
                None => BLANK.to_owned(),
            };
            let earnings = || livings.iter().flat_map(|living| &living.characters);
            let name = format!("{}{}", system.name, mark(earnings().map(|earning| &earning.source)));
            let ways: IndexSet<&str> = earnings().map(|earning| earning.named.as_str()).collect();
            let more = only_if(ways.len() > MOST_NAMED, format!(" and {} more", ways.len().saturating_sub(MOST_NAMED)));
            let how = joined(ways.iter().take(MOST_NAMED), ", ") + &more;
            let kind = only_if(
                place == 0,
                if kind == LivingKind::Honest { "Steady".to_owned() } else { capitalised(kind.word()) },
            );
            table.row([kind, name].into_iter().chain(levels.iter().map(cell)).chain([how]));
        }
    }
    table
}

fn by_character(comparison: &Comparison, kind: LivingKind) -> Table {
    let units = &comparison.provenance.units;
    let rows = comparison.livings_at(kind, comparison.level).flat_map(|living| {
        living.characters.iter().enumerate().map(|(place, it)| (only_if(place == 0, &*living.system), it))
    });
    let year = |it: &CharacterPay| Some(range(&units.money_unit(1.0), it.year_p5?, it.year_p95?));
    let table = table_of(rows).left("System", |(system, _)| system);
    let table = if comparison.classes.is_empty() { table } else { table.left("Class", |(_, it)| &it.class) };
    let money = capitalised(&units.money_noun());
    table
        .left("How", |(_, it)| format!("{}{}", action(&it.way), mark([&it.source])))
        .right(format!("{money} {}", units.per_period()), |(_, it)| {
            let pay = it.gold_per_week.scaled(units.each_period(1.0));
            units.money_unit(1.0).show_with_margin(pay.mean, pay.margin())
        })
        .right("9 in 10 years", |(_, it)| or_blank(year(it)))
        .right("Days worked", |(_, it)| or_blank(it.days_worked.map(|days| number(days.round()))))
        .built
}

fn starred(livings: &[&PartyPay]) -> String {
    let is_stand_in = livings.iter().flat_map(|it| &it.characters).any(|it| it.source.stand_in);
    livings.first().map(|it| it.system.clone()).unwrap_or_default() + only_if(is_stand_in, STAND_IN)
}

/// Each system's pay for each character, so that no average hides who a living is for. `None` if they all tie.
fn by_class(comparison: &Comparison, kind: LivingKind) -> Option<Chart> {
    let units = &comparison.provenance.units;
    let livings = Vec::from_iter(comparison.livings_at(kind, comparison.level));
    let all = || livings.iter().flat_map(|living| living.characters.iter().map(move |it| (living, it)));
    let said = |(living, it): (&&PartyPay, &CharacterPay)| {
        let whose = only_if(!it.class.is_empty(), format!(" for the {}", it.class));
        format!("{}{whose} in {}", units.pay(it.gold_per_week), living.system)
    };
    let [least, most] = [1.0, -1.0].map(|sign| all().min_by_figure(|it| sign * it.1.gold_per_week.mean));
    let (least, most) =
        least.zip(most).filter(|(a, b)| Confidence::Shown.differ(a.1.gold_per_week, b.1.gold_per_week))?;
    let what = capitalised(living_words(kind)) + &at_level(comparison.level);
    let value = Axis::rate(capitalised(&units.money_noun()));
    let plot = if comparison.classes.len() > 1 {
        let pay = |living: &PartyPay, class: &String| Some(living.for_classes(std::slice::from_ref(class))?.mean);
        // A heat map has its first row at the bottom.
        let rows = || livings.iter().rev();
        Plot::HeatMap {
            x: Categories {
                label: String::new(),
                names: comparison.classes.iter().map(|it| capitalised(it)).collect(),
            },
            y: Categories { label: String::new(), names: rows().map(|it| starred(&[it])).collect() },
            value,
            cells: rows().map(|it| comparison.classes.iter().map(|class| pay(it, class)).collect()).collect(),
        }
    } else {
        dots(value.log(), livings.iter().map(|it| dot(starred(&[it]), it.gold_per_week).colour(&it.system)))
    };
    let alt = format!("{what} pays {}.", listed(all().map(said)));
    Some(Chart::new(format!("{what} pays from {} to {}", said(least), said(most)), alt, plot))
}

/// The livings that the whole party earns, by level. `None` unless some grow.
fn growth(comparison: &Comparison, kind: LivingKind) -> Option<Chart> {
    let systems = comparison.systems.iter().map(|system| of_system(comparison, kind, &system.name));
    let (whole, partial): (Vec<_>, Vec<_>) =
        systems.filter(|own| own.len() > 1).partition(|own| own.iter().all(|it| it.only.is_empty()));
    let rise = |own: &[&PartyPay]| own[own.len() - 1].gold_per_week.minus(&own[0].gold_per_week);
    let most = whole.iter().max_by_figure(|own| rise(own).mean).filter(|own| is_gain(&rise(own)))?;
    let at = |it: &PartyPay| format!("{} at level {}", rate(comparison, it), it.level);
    let said =
        |own: &Vec<&PartyPay>| format!("in {}, from {} to {}", own[0].system, at(own[0]), at(own[own.len() - 1]));
    let curves = whole.iter().map(|own| {
        line(starred(own), own.iter().map(|it| (f64::from(it.level), it.gold_per_week))).colour(&own[0].system)
    });
    let y = Axis::rate(capitalised(&comparison.provenance.units.money_noun())).log();
    let left_out = listed(partial.iter().map(|own| &own[0].system));
    let left_out = only_if(!partial.is_empty(), format!(" It leaves out {left_out}, where only some can earn it."));
    let (what, alt) = (capitalised(living_words(kind)), joined(whole.iter().map(said), "; "));
    let chart = Chart::new(
        format!("{what} grows most {}", said(most)),
        format!("{what} goes, {alt}."),
        lines(Axis::number("Level"), y, curves),
    );
    Some(chart.note(format!("The average of the whole party.{left_out}")))
}
