//! One table of every system by every question, and the headline that it comes to.

use super::notes::{PART_OF_THE_PARTY, mark};
use super::routes::{marks, shortfall};
use super::scores;
use super::verdicts::{at_level, living_words};
use crate::content::amounts::{digits, span_for};
use crate::content::phrases::{capitalised, counted, listed, only_if};
use crate::content::prose::strong;
use crate::{Document, Table, Text};
use downtime_analysis::compare::{Comparison, Question, System};
use downtime_analysis::thresholds::STRAYS;
use downtime_rules::quantity::display::{BLANK, number};

/// The system that is most often far from its baseline. `None` if nothing could be set against one.
pub fn headline(comparison: &Comparison) -> Option<String> {
    let questions = comparison.questions();
    let tally = |(place, system): (usize, &System)| {
        let judged = Vec::from_iter(questions.iter().filter_map(|it| comparison.strays(it, place)));
        (!judged.is_empty()).then(|| (system.name.clone(), judged.iter().filter(|it| **it).count(), judged.len()))
    };
    let tallies = Vec::from_iter(comparison.systems.iter().enumerate().filter_map(tally));
    let most = tallies.iter().map(|(_, far, _)| *far).max()?;
    let furthest = Vec::from_iter(tallies.iter().filter(|(_, far, _)| *far == most));
    let (names, baseline) = (listed(furthest.iter().map(|it| &it.0)), baseline(comparison));
    let within = format!("is within a factor of {} of {baseline} throughout.", number(STRAYS));
    let off = format!("by over a factor of {}", number(STRAYS));
    Some(match (most, &furthest[..]) {
        (0, [_]) => format!("{names} {within}"),
        (0, _) => format!("Every system {within}"),
        (_, [(_, far, all)]) => {
            let most = only_if(tallies.len() > 1, " most often");
            format!("{names} differs{most} from {baseline}: {off} on {far} of {}.", counted(*all, "question"))
        }
        _ => format!("{names} differ most often from {baseline}: each {off} on {}.", counted(most, "question")),
    })
}

fn baseline(comparison: &Comparison) -> String {
    match &comparison.baselines()[..] {
        [only] => only.name.clone(),
        all => format!("the baselines ({})", listed(all.iter().map(|it| &it.name))),
    }
}

pub fn add(document: &mut Document, comparison: &Comparison) {
    let questions = comparison.questions();
    let mut table = comparison.systems.iter().fold(Table::new().left("Question"), |table, it| table.right(&it.name));
    let mut has_bold = false;
    for question in &questions {
        let (label, cells) = row(comparison, question);
        let cell = |(place, cell): (usize, Option<String>)| match cell {
            Some(cell) if comparison.strays(question, place) == Some(true) => strong(cell),
            cell => cell.unwrap_or_else(|| BLANK.to_owned()).into(),
        };
        let cells = Vec::from_iter(cells.into_iter().enumerate().map(cell));
        has_bold |= cells.iter().any(Text::is_all_strong);
        table.row([label.into()].into_iter().chain(cells));
    }
    let is_paid = questions.iter().any(|it| matches!(it, Question::Living(..))) && !comparison.classes.is_empty();
    let first = listed(comparison.baselines().iter().map(|it| &it.name)).to_string().replace(" and ", ", or else ");
    let key = [
        only_if(
            is_paid,
            format!("Pay is the average of the {}{}.", listed(&comparison.classes), at_level(comparison.level)),
        ),
        only_if(
            !comparison.outcomes.is_empty(),
            "A time is for the same character in each system, research included.".to_owned(),
        ),
        only_if(
            has_bold,
            format!("A bold figure is more than {0} times that in {first}, or as far below it.", number(STRAYS)),
        ),
    ];
    if !questions.is_empty() {
        document.table(table).paragraph(Vec::from_iter(key.into_iter().filter(|it| !it.is_empty())).join(" "));
    }
}

/// The question with its unit, and each system's figure.
fn row(comparison: &Comparison, question: &Question) -> (String, Vec<Option<String>>) {
    let units = &comparison.provenance.units;
    match question {
        Question::Score(ways) => {
            let words = |way| scores::words(comparison, way);
            let label = ways.iter().flatten().next().map(|way| format!("{}, at best", words(way).heading()));
            let cells = ways
                .iter()
                .map(|way| way.map(|it| words(it).cell(words(it).each_period(it.per_week)) + &mark([&it.source])));
            (label.unwrap_or_default(), cells.collect())
        }
        Question::Living(kind, livings) => {
            let coin = units.money_unit(1.0);
            let cells = livings.iter().map(|living| {
                let living = (*living)?;
                let pay = digits(living.gold_per_week.scaled(units.each_period(1.0) / coin.size));
                Some(
                    pay + &mark(living.characters.iter().map(|it| &it.source))
                        + only_if(!living.only.is_empty(), PART_OF_THE_PARTY),
                )
            });
            (
                format!("{} ({} {})", capitalised(living_words(*kind)), coin.plural(), units.per_period()),
                cells.collect(),
            )
        }
        Question::Time(outcome, routes) => {
            let span = span_for(units, routes.iter().flatten().filter_map(|it| Some(it.first()?.days.mean)));
            let cells = routes.iter().map(|route| {
                let route = (*route)?;
                Some(
                    route
                        .first()
                        .map_or_else(|| shortfall(route), |it| digits(it.days.scaled(1.0 / span.size)) + &marks(route)),
                )
            });
            (format!("{} ({})", capitalised(&outcome.label), span.plural()), cells.collect())
        }
    }
}
