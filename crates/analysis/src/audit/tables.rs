//! What the text shows without a run: branches that nobody can reach, and slips in the tables.

use std::sync::Arc;

use super::edit::{Dial, Edit, Role};
use super::order::rung;
use super::subject::Subject;
use super::survey::{Fork, Survey};
use super::{Fault, Finding, Severity};
use crate::check::proofs;
use crate::thresholds::{A_SLIPPED_DIGIT, DOMINANCE, FAR};
use crate::{ByFigure, distinct};
use downtime_engine::Line;
use downtime_rules::rulebook::Table;

/// A column with fewer amounts has no run to break.
const FEWEST_CELLS: usize = 4;
const MOST_CELLS: usize = 100;
/// A cell that is this factor from both of its neighbours stands out from them.
const A_SPIKE: f64 = 1.5;
/// What a slip multiplies an amount by: a digit or a coin, two of them, or weeks for days.
const SLIPS: [f64; 6] = [10.0, 0.1, 100.0, 0.01, 7.0, 1.0 / 7.0];

/// A table that is read without naming a column is a grid, of which any column may be meant.
pub(super) fn columns_read(survey: &Survey) -> impl Iterator<Item = (&Arc<Table>, usize)> {
    survey.tables.values().flat_map(|(table, _)| {
        let named = |column: &usize| survey.columns.contains(&table.columns[*column].name);
        let is_grid = !(1..table.columns.len()).any(|column| named(&column));
        (1..table.columns.len()).filter(move |column| is_grid || named(column)).map(move |column| (table, column))
    })
}

pub(super) fn findings(subjects: &[Subject]) -> Vec<Finding> {
    let Some(book) = subjects.first().map(|subject| subject.activity.book) else { return Vec::new() };
    let mut found = unreachable(subjects);
    for proof in proofs(book) {
        let reader = subjects.iter().find(|it| it.survey.tables.contains_key(&*proof.name));
        let (severity, reader) = (Severity::notable_if(reader.is_some()), reader.unwrap_or(&subjects[0]));
        found.extend(proof.slips.iter().filter_map(|slip| {
            let fault = Fault::Slip { table: proof.title.clone(), message: slip.problem.message.clone() };
            let line = Line::from(slip.problem.span.as_ref()?);
            Some(reader.finding(fault, severity, line, vec![reader.ordinary.clone()]))
        }));
    }
    let read = subjects.iter().flat_map(|it| columns_read(&it.survey)).map(|(table, column)| (&table.name, column));
    for (name, column) in distinct(read) {
        let reader = subjects.iter().find_map(|it| Some((it, &it.survey.tables.get(name)?.0)));
        found.extend(reader.and_then(|(reader, table)| out_of_line(reader, table, column)));
    }
    found
}

/// Each fork as all of the activities together come to it. Every look-up in one table counts as the same fork.
fn forks<'s>(surveys: &[(&'s Subject<'s>, &Survey)]) -> Vec<(&'s Subject<'s>, Fork)> {
    let mut all: Vec<(&Subject, Fork)> = Vec::new();
    for (subject, fork) in surveys.iter().flat_map(|(subject, it)| it.forks.iter().map(move |fork| (subject, fork))) {
        match all.iter_mut().find(|(_, known)| known.branches[0].at == fork.branches[0].at) {
            Some((_, known)) => known.join(fork),
            None => all.push((subject, fork.clone())),
        }
    }
    let is_loose = |table: &Table| surveys.iter().any(|(_, it)| it.tables.get(&table.name).is_some_and(|it| it.1));
    all.retain(|(_, fork)| fork.table.as_deref().is_none_or(|table| !is_loose(table)));
    all
}

fn unreachable(subjects: &[Subject]) -> Vec<Finding> {
    let without_experts = |it: &Subject| Survey::new(it.activity, it.all, it.usual().base(), 1);
    let modest = Vec::from_iter(subjects.iter().map(without_experts));
    let by_anyone = forks(&Vec::from_iter(subjects.iter().map(|subject| (subject, &subject.survey))));
    let finding = |((subject, fork), (_, widest)): (&(&Subject, Fork), &(&Subject, Fork))| {
        let is_missed = |fork: &Fork| fork.branches.iter().position(|branch| !branch.is_reached);
        let (place, for_experts) = is_missed(widest).map(|it| (it, false)).or(is_missed(fork).map(|it| (it, true)))?;
        let (branch, reach) = (&fork.branches[place], if for_experts { fork.reach } else { widest.reach });
        let target = fork.target.as_ref().and_then(|target| target.text().parse::<f64>().ok());
        let is_high = branch.numbers.map(|it| it.low).or(target).map_or(place > 0, |needed| needed >= reach.high);
        let limit = Some(if is_high { reach.high } else { reach.low }).filter(|limit| limit.is_finite())?;
        // A table may go on to epic levels, or begin below any roll, only to be safe.
        let is_spare = branch.numbers.is_some() && (!reach.rolls || (!is_high && reach.is_skilled));
        (!is_spare).then_some(())?;
        let fault = Fault::Unreachable { rung: rung(fork, branch), limit, is_high, for_experts };
        let (severity, master) = (Severity::notable_if(!for_experts), &subject.party[subject.party.len() - 1]);
        let finding = subject.finding(fault, severity, Line::from(&branch.at), vec![master.clone()]);
        let nearest = if is_high { fork.reach.high } else { reach.low + 1.0 };
        Some(finding.offering(brought_to(subject, fork, place, nearest).unwrap_or_default(), &master.variant))
    };
    forks(&Vec::from_iter(subjects.iter().zip(&modest))).iter().zip(&by_anyone).filter_map(finding).collect()
}

/// Moves a target, or the start of a last row and the end of the one before it, to a number that can come up.
fn brought_to(subject: &Subject, fork: &Fork, place: usize, number: f64) -> Option<Vec<Edit>> {
    let Some(table) = &fork.table else {
        let at = fork.target.as_ref()?;
        let dial = subject.survey.dials.iter().find(|dial| dial.edit.at == *at)?;
        let is_strict = !fork.at.text().contains('=') || fork.at.text().contains("<=");
        let new = (number - f64::from(is_strict && place > 0)).to_string();
        return matches!(dial.edit.place, super::Place::Rule { role: Role::Target, .. })
            .then(|| vec![Edit { new, ..dial.edit.clone() }]);
    };
    let [before, last] = fork.branches.get(place.checked_sub(1)?..)? else { return None };
    let moves = [(before, before.numbers?.high, number - 1.0), (last, last.numbers?.low, number)];
    let moved = moves.map(|(branch, old, new)| {
        let row = table.rows.iter().position(|row| row[0].span == branch.at)?;
        let (start, end) = table.rows[row][0].text.rsplit_once(&old.to_string())?;
        Some(Edit::of_cell(table, row, 0, format!("{start}{new}{end}")))
    });
    moved.into_iter().collect::<Option<_>>().filter(|_| before.numbers.is_some_and(|it| it.low < number - 1.0))
}

/// 1 if the amounts only ever rise, and -1 if they only ever fall.
fn trend(amounts: &[f64]) -> Option<f64> {
    let only = |way: &f64| amounts.windows(2).all(|pair| (pair[1] - pair[0]) * way >= 0.0);
    [1.0, -1.0].into_iter().find(only).filter(|_| amounts.first() != amounts.last())
}

/// The largest factor between neighbours.
fn steepest(amounts: &[f64]) -> f64 {
    let factors = amounts.windows(2).filter(|pair| pair[0] * pair[1] > 0.0).map(|pair| pair[0] / pair[1]);
    factors.map(|factor| factor.max(1.0 / factor)).fold(1.0, f64::max)
}

/// How far the amounts are from growing by one factor at each step.
fn roughness(amounts: &[f64]) -> f64 {
    amounts.windows(2).filter(|pair| pair[0] * pair[1] > 0.0).map(|pair| (pair[0] / pair[1]).ln().powi(2)).sum()
}

/// One cell that is a digit or a unit away from the run of its column or stands out from it, or two that have changed
/// places. It is more than minor only if other columns show that the rows are meant to be in order.
fn out_of_line(reader: &Subject, table: &Arc<Table>, column: usize) -> Option<Finding> {
    let (book, library) = (reader.activity.book, reader.usual().library());
    let dials = |column| {
        let all = (0..table.rows.len()).map(|row| Dial::in_cell(table, row, column, book, library));
        all.collect::<Option<Vec<_>>>()
            .filter(|all| (FEWEST_CELLS..=MOST_CELLS).contains(&all.len()) && all.iter().all(Dial::is_whole_cell))
    };
    let amounts = |dials: &[Dial]| Vec::from_iter(dials.iter().map(|dial| dial.now));
    let cells = dials(column)?;
    let now = amounts(&cells);
    let others = (1..table.columns.len()).filter(|other| *other != column).filter_map(dials);
    let is_ladder = reader
        .survey
        .forks
        .iter()
        .any(|it| it.is_ordered && it.table.as_ref().is_some_and(|it| Arc::ptr_eq(it, table)));
    let witnesses = others.filter(|it| trend(&amounts(it)).is_some()).count() + 2 * usize::from(is_ladder);

    let is_numbered = table.die().is_none() && table.rows.iter().all(|row| !row[0].key.ranges.is_empty());

    let mended = |edits: &[(usize, f64)]| {
        let mut mended = now.clone();
        edits.iter().for_each(|(row, amount)| mended[*row] = *amount);
        Some(mended).filter(|mended| trend(mended).is_some())
    };
    let swapped = |[a, b]: [usize; 2]| mended(&[(a, now[b]), (b, now[a])]);
    let factors = &SLIPS[..if cells[0].is_time() { SLIPS.len() } else { SLIPS.len() - 2 }];
    let slips =
        (0..now.len()).flat_map(|row| factors.iter().map(move |factor| (row, *factor))).filter_map(|(row, factor)| {
            let (mended, rest) = (mended(&[(row, now[row] * factor)])?, [&now[..row], &now[row + 1..]].concat());
            let is_far = match trend(&now) {
                None => {
                    steepest(&now[row.saturating_sub(1)..now.len().min(row + 2)]) >= DOMINANCE.max(steepest(&mended))
                }
                // A first row is often a pittance.
                Some(_) => steepest(&now) >= A_SLIPPED_DIGIT.max(FAR * steepest(&mended)) && factor < 1.0,
            };
            // A table for a die may well end in a jackpot.
            let may_be_a_prize = table.die().is_some() && (row == 0 || row + 1 == now.len());
            let is_notable = witnesses > 0 || (now.len() > FEWEST_CELLS + 1 && !may_be_a_prize);
            let is_a_count = cells[row].is_count() && mended[row].fract() != 0.0;
            (is_far && !is_a_count && trend(&mended) == trend(&rest))
                .then(|| (roughness(&mended), vec![cells[row].turned(factor)], is_notable))
        });
    let pairs = (0..now.len()).flat_map(|a| (a + 1..now.len()).map(move |b| [a, b]));
    let pairs = pairs.filter(|&[a, b]| trend(&now).is_none() && witnesses > 0 && swapped([a, b]).is_some());
    // Where several swaps would put the column in order, the mildest is the likeliest.
    let swaps = pairs.min_by_figure(|&[a, b]| steepest(&[now[a], now[b]])).into_iter().filter_map(|[a, b]| {
        let edits =
            [[a, b], [b, a]].map(|[to, from]| Edit { new: cells[from].edit.old.clone(), ..cells[to].edit.clone() });
        let is_wide = (cells[a].is_money() || cells[a].is_time()) && steepest(&[now[a], now[b]]) >= 2.0;
        // A few rows with names are often in no order.
        (witnesses + now.len() > FEWEST_CELLS + 1).then_some(())?;
        Some((roughness(&swapped([a, b])?), edits.to_vec(), is_wide))
    });
    let spikes = (1..now.len() - 1).filter(|_| trend(&now).is_none() && is_numbered).filter_map(|row| {
        let (between, [before, after]) = ((now[row - 1] + now[row + 1]) / 2.0, [now[row - 1], now[row + 1]]);
        let is_far = [before, after].iter().all(|it| steepest(&[*it, now[row]]) >= A_SPIKE);
        let edit = cells[row].turned(if cells[row].is_count() { between.round() } else { between } / now[row]);
        Some((roughness(&mended(&[(row, between)]).filter(|_| is_far)?), vec![edit], false))
    });
    let likely = slips.chain(swaps.clone().filter(|it| it.2)).min_by_figure(|it| it.0);
    let (_, edits, is_notable) = likely.or_else(|| swaps.chain(spikes).min_by_figure(|it| it.0))?;
    (witnesses > 0 || now.len() > FEWEST_CELLS).then_some(())?;
    let (line, severity) = (Line::from(&edits[0].at), Severity::notable_if(is_notable));
    let finding =
        reader.finding(Fault::OutOfLine { cells: edits.clone() }, severity, line, vec![reader.ordinary.clone()]);
    Some(finding.offering(edits, &reader.ordinary.variant))
}
