//! The cases side by side.

use super::cases::{Case, Cases};
use super::gains;
use crate::content::amounts::{coin_for, in_unit, or_blank, span_for, spread};
use crate::content::columns::table_of;
use crate::content::method::sampling;
use crate::content::phrases::{NONE_SEEN, capitalised, chance_cell, only_if};
use crate::{Document, Table};
use downtime_analysis::thresholds::ROUNDING;
use downtime_rules::quantity::display::{NamedUnit, Units, chance};

/// Tables of the gainers, of the earners and one of the projects, then how to read them. A terminal has room for fewer columns.
pub fn add(document: &mut Document, cases: &Cases, is_wide: bool) {
    let mut tables = Vec::from_iter(cases.gainers().iter().map(|gainers| gains::table(cases.units, gainers)));
    // Where no campaign reaches its whole goal, the levels tell all that there is.
    let mut with_goals = cases.projects();
    if with_goals.iter().all(|case| case.result.is_campaign && case.figures.finished.p == 0.0) {
        with_goals.clear();
    }
    tables.extend([earners(cases.units, &cases.earners()), projects(cases.units, &with_goals, is_wide)]);
    let cells = || tables.iter().flat_map(|table| table.rows.iter().flatten());
    let shows = |sign: &str| cells().any(|cell| cell.to_string().contains(sign));
    let trials = Vec::from_iter(cases.all.iter().map(|case| case.figures.trials));
    let fewest = trials.iter().flatten().min().copied();
    let is_partly = |case: &&Case| case.figures.finished.p > 0.0 && case.figures.finished.p < 1.0 - ROUNDING;
    let notes = sampling(&trials, cases.run.provenance.seed, "case")
        + only_if(shows("±"), " The ± is how far sampling could put an average out (a 95% interval).")
        + &only_if(shows(NONE_SEEN) && fewest > Some(3), format!(" “None seen” is a chance {}.", chance(0.0, fewest)))
        + only_if(cases.projects().iter().any(is_partly), " The average time counts only the trials that finished.");
    tables.into_iter().fold(&mut *document, Document::table);
    if !cases.all.is_empty() {
        document.paragraph(notes);
    }
}

fn earners(units: &Units, cases: &[&Case]) -> Table {
    let coin = coin_for(units, cases.iter().map(|case| case.purse.mean.abs().max(case.purse.sd)));
    let rate = |case: &Case| case.rate().scaled(units.each_period(1.0));
    let rate_coin = coin_for(units, cases.iter().map(|case| rate(case).mean));
    let span = cases.first().map(|case| case.days().mean).filter(|days| cases.iter().all(|it| it.days().mean == *days));
    let total = span.map_or("In all".to_owned(), |days| format!("In {}", units.time(days)));
    let varies = cases.iter().any(|case| case.purse.min < case.purse.max);
    table_of(cases.iter().copied())
        .left("Case", |case| &case.name)
        .right(format!("{} {}", capitalised(&units.money_noun()), units.per_period()), |it| {
            rate_coin.show_with_margin(rate(it).mean, rate(it).margin())
        })
        .right_if(span.is_none(), "Time", |case| units.time(case.days().mean))
        .right(total, |case| in_unit(&coin, case.gold()))
        .right_if(varies, "9 in 10 trials", |case| spread(&coin, case.purse))
        .right_if(
            varies && cases.iter().any(|case| case.loss().is_some() || !case.result.is_campaign),
            "Loss",
            |case| or_blank(case.loss().map(chance_cell)),
        )
        .right_if(has_stock(cases), "With stock", |case| with_stock(&coin, case))
        .built
}

fn projects(units: &Units, cases: &[&Case], is_wide: bool) -> Table {
    let coin = coin_for(units, cases.iter().map(|case| case.purse.mean));
    let span = span_for(units, cases.iter().filter_map(|case| Some(case.figures.time_to_finish.as_ref()?.mean)));
    let is_stuck = |case: &Case| case.result.never_finishes.is_some();
    let average = |case: &Case| {
        case.figures.time_to_finish.as_ref().map(|it| span.show_with_margin(it.mean, it.estimate().margin()))
    };
    let by = |case: &Case, share: f64| match case.finished_by(share) {
        Some(day) => span.show(day, 0.0),
        None if is_stuck(case) => "never".to_owned(),
        None => {
            or_blank((share > case.figures.finished.p).then(|| format!("over {}", units.time(case.result.horizon))))
        }
    };
    let varies = cases.iter().any(|case| case.figures.days.min < case.figures.days.max);
    table_of(cases.iter().copied())
        .left("Case", |case| &case.name)
        .right("Finished", |case| if is_stuck(case) { "never".to_owned() } else { chance_cell(case.figures.finished) })
        .right("Average time", |case| or_blank(average(case)))
        .right_if(varies && is_wide, "Half by", |case| by(case, 0.5))
        .right_if(varies, "19 in 20 by", |case| by(case, 0.95))
        .right_if(cases.iter().any(|case| case.moves_gold()), &capitalised(&units.money_noun()), |case| {
            in_unit(&coin, case.gold())
        })
        .right_if(has_stock(cases) && is_wide, "With stock", |case| with_stock(&coin, case))
        .built
}

fn has_stock(cases: &[&Case]) -> bool {
    cases.iter().any(|case| case.figures.net_worth.is_some())
}

fn with_stock(coin: &NamedUnit, case: &Case) -> String {
    in_unit(coin, case.worth().unwrap_or(case.gold()))
}
