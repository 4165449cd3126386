//! Looks for the smallest round change to one number, or to one column of a table, that makes a finding go away.

use super::edit::{Dial, Edit, Place, Role};
use super::finding::{Claim, FaultKind, Finding};
use super::house_rule::{house_rule, under};
use super::subject::Subject;
use super::tables::columns_read;
use crate::{ByFigure, Literal, Tried};
use downtime_engine::parallel;

/// Each number is first turned this far, to see whether it matters and which way.
const NUDGE: f64 = 2.0;
/// The factors that one which matters is then turned by, or divided by. The last stands for all the way to 0.
const FACTORS: [f64; 9] = [1.1, 1.25, 1.5, 2.0, 4.0, 10.0, 25.0, 100.0, f64::INFINITY];
const HALVINGS: usize = 3;
const MOST_NUDGED: usize = 40;
const MOST_TURNED: usize = 3;

#[derive(Clone, Debug)]
pub struct Cure {
    /// Never empty.
    pub edits: Vec<Edit>,
    /// The runs that checked it, with the one that was at fault first.
    pub after: Vec<Tried>,
}

/// A change that a test can name outright, such as a limit on a stake, and the run to check it by.
#[derive(Clone, Debug)]
pub(super) struct Offer(pub Vec<Edit>, pub crate::Variant);

/// `slips` are the mendings of cells that look mistyped, which may be the cause of any finding.
pub(super) fn cure(finding: &Finding, subjects: &[Subject], slips: &[&[Edit]]) -> Option<Cure> {
    let runner = subjects.first()?.runner;
    let offered = finding.offer.as_ref().and_then(|Offer(edits, variant)| {
        let after = runner.run(&under(&house_rule(edits, subjects[0].activity.book)?, variant)?);
        after.completed().is_some().then(|| Cure { edits: edits.clone(), after: vec![after] })
    });
    offered.or_else(|| searched(finding, finding.claim.as_ref()?, subjects, slips))
}

fn searched(finding: &Finding, claim: &Claim, subjects: &[Subject], slips: &[&[Edit]]) -> Option<Cure> {
    let runner = subjects.first()?.runner;
    let culprits = Vec::from_iter(subjects.iter().filter(|it| finding.blames(it.activity.name())));
    let is_on_the_line = |dials: &[Dial]| matches!(dials, [only] if only.edit.at.line() == finding.line.line && only.edit.at.source.name == finding.line.file);
    let mut all = dials(&culprits);
    // A table may be long, so the rows that the runs chose come before its others.
    let steps = claim.runs.iter().flat_map(|run| &run.variant.steps);
    let chosen = Vec::from_iter(steps.flat_map(|step| step.options.values()).filter_map(Literal::name));
    let is_a_long_shot = |dials: &[Dial]| match &dials[0].edit.place {
        Place::Cell { table, row, .. } => {
            dials.len() == 1 && !chosen.iter().any(|it| table.rows[*row][0].key.is_called(it))
        }
        Place::Rule { role, .. } => *role == Role::Number,
    };
    all.sort_by_key(|dials| (!is_on_the_line(dials), is_a_long_shot(dials)));
    all.truncate(MOST_NUDGED);

    // A change that breaks the rules, or stops them from being played, cures nothing.
    let edited = |edits: Vec<Edit>| {
        let again = |run: &Tried| {
            if edits.is_empty() || run.variant.steps[0].rulebook != culprits[0].activity.book.name {
                return Some(run.clone());
            }
            let variant = run.variant.rebased(|case| edits.iter().for_each(|edit| edit.apply(&mut case.changes)));
            Some(runner.run(&variant))
                .filter(|it| it.played().is_some() || (it.outcome.is_ok() && run.played().is_none()))
        };
        let runs = claim.runs.iter().map(again).collect::<Option<Vec<_>>>()?;
        // Nor does one that puts two results in order by making both worthless.
        let gains = |runs: &[Tried]| runs.iter().any(|run| finding.reward.is_gained(run));
        (finding.fault.kind() != FaultKind::OutOfOrder || gains(&runs) || !gains(&claim.runs)).then_some(())?;
        Some((claim.excess(&runs), Cure { edits, after: runs }))
    };
    let turned = |dials: &[Dial], factor: f64| {
        edited(dials.iter().map(|dial| dial.turned(factor)).filter(|it| it.new != it.old).collect())
    };
    if let Some((_, cure)) = slips.iter().filter_map(|edits| edited(edits.to_vec())).find(|(excess, _)| *excess <= 0.0)
    {
        return Some(cure);
    }
    let excess = claim.excess(&claim.runs);
    let nudged = parallel::some(&all, |dials| {
        let relief = |way: f64| Some(excess - turned(dials, NUDGE.powf(way))?.0).filter(|relief| relief.abs() > 1e-9);
        match relief(-1.0).map(|it| (-1.0, it)).or_else(|| Some((1.0, relief(1.0)?))) {
            Some((way, relief)) => Some((dials, way * relief.signum(), relief.abs())),
            // A target that is far out of reach is no better for being halved.
            None => (is_on_the_line(dials) || matches!(dials[0].edit.place, Place::Rule { role: Role::Target, .. }))
                .then_some((dials, -1.0, 0.0)),
        }
    });
    // The line that is at fault comes first, and then sums of money, which change least about how a thing plays.
    let rank = |dials: &[Dial]| (!is_on_the_line(dials), !dials[0].is_money());
    let mut nudged = nudged.into_iter().sorted_by_figure(|(.., relief)| -relief);
    nudged.sort_by_key(|(dials, ..)| rank(dials));
    nudged.chunk_by(|a, b| rank(a.0) == rank(b.0)).find_map(|alike| {
        let cures = parallel::some(&alike[..alike.len().min(MOST_TURNED)], |(dials, way, _)| {
            let cured =
                |factor: f64| turned(dials, factor.powf(*way)).filter(|(excess, _)| *excess <= 0.0).map(|it| it.1);
            let factors = &FACTORS[..FACTORS.len() - usize::from(*way > 0.0)];
            let (place, mut cure) = factors.iter().enumerate().find_map(|(place, it)| Some((place, cured(*it)?)))?;
            let (mut less, mut enough) = (place.checked_sub(1).map_or(1.0, |it| factors[it]), factors[place]);
            for _ in 0..if enough.is_finite() { HALVINGS } else { 0 } {
                let middle = (less * enough).sqrt();
                match cured(middle) {
                    Some(smaller) => (enough, cure) = (middle, smaller),
                    None => less = middle,
                }
            }
            Some((enough.min(1e6).ln() * cure.edits.len() as f64, cure))
        });
        cures.into_iter().filter(|(_, cure)| !cure.edits.is_empty()).min_by_figure(|it| it.0).map(|it| it.1)
    })
}

/// Each number in their rules and their tables alone, and each column of money as a whole.
fn dials(subjects: &[&Subject]) -> Vec<Vec<Dial>> {
    let mut all: Vec<Vec<Dial>> = Vec::new();
    for subject in subjects {
        let (book, library) = (subject.activity.book, subject.usual().library());
        let mut own = Vec::from_iter(subject.survey.dials.iter().map(|dial| vec![dial.clone()]));
        for (table, column) in columns_read(&subject.survey) {
            let cells = (0..table.rows.len()).filter_map(|row| Dial::in_cell(table, row, column, book, library));
            let cells = Vec::from_iter(cells);
            own.extend(cells.iter().map(|dial| vec![dial.clone()]));
            own.extend(Some(cells).filter(|cells| cells.len() > 1 && cells.iter().any(Dial::is_money)));
        }
        own.retain(|new| all.iter().all(|old| old.len() != new.len() || !old[0].edit.is_where(&new[0].edit)));
        all.extend(own);
    }
    all
}
