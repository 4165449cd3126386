//! Stock that an activity needs and play cannot supply: nothing gives it, or nothing gives enough.

use super::subject::Subject;
use super::{Fault, Finding, Severity};
use crate::economy::{is_kind_of, plenty_of};
use crate::{Action, ActivityInfo, Attribute, Tried, Variant, amount_of};
use downtime_engine::Line;
use downtime_rules::language::Name;
use downtime_rules::rulebook::Deed;

/// An activity has come to a stop if it is done no more in twice this time than in this.
const PATIENCE_IN_WEEKS: u32 = 260;

pub(super) fn findings(subject: &Subject, subjects: &[Subject]) -> Option<Finding> {
    no_source(subject).or_else(|| no_source_of_a_kind(subject, subjects)).or_else(|| never_enough(subject, subjects))
}

fn given(variant: &Variant) -> impl Iterator<Item = &Name> {
    variant.who.0.iter().filter_map(|it| if let Attribute::Stock(stock, _) = it { Some(stock) } else { None })
}

/// Stocks that an activity needs or reads, which start at nothing and which no rule adds to.
fn no_source(subject: &Subject) -> Option<Finding> {
    let (activity, library) = (subject.activity, subject.usual().library());
    let is_lacking = |stock: &&Name| {
        let Some(declared) = activity.book.possessions.get(*stock) else { return false };
        let is_empty =
            declared.start.as_ref().is_none_or(|it| amount_of(it, library).is_ok_and(|it| it.number.is_zero()));
        // A name that is worked out has to come from a table or a list.
        let is_named =
            |by: &ActivityInfo| by.does(Deed::Change((*stock).clone())) || activity.book.labels.contains(*stock);
        is_empty
            && !library.is_basic(activity.book, stock)
            && !subject.all.iter().any(|it| it.raises(stock) && is_named(it))
    };
    let is_given = |stock: &Name| given(subject.usual()).any(|held| is_kind_of(held, stock));
    let stock = activity.draws_on().filter(is_lacking).max_by_key(|stock| is_given(stock))?;
    let fault = Fault::NoSource { stock: stock.clone(), is_needed: is_given(stock) };
    let line = Line::from(&activity.book.possessions[stock].name.span);
    Some(subject.finding(fault, Severity::notable_if(is_given(stock)), line, vec![subject.ordinary.clone()]))
}

/// One of a family of stocks, such as a herb, which some choice needs and no choice of any other activity can give.
fn no_source_of_a_kind(subject: &Subject, subjects: &[Subject]) -> Option<Finding> {
    let activity = subject.activity;
    let family = |stock: &Name| activity.takes().find(|it| *it != stock && is_kind_of(stock, it));
    let played = |it: &Subject| Vec::from_iter(it.choices().iter().map(|choice| it.tried_by(&it.master, choice)));
    given(subject.usual()).find_map(family)?;
    let makers = subjects.iter().filter(|it| activity.takes().any(|stock| it.activity.raises(stock)));
    let making = makers.flat_map(played).collect::<Vec<Tried>>();
    let is_made = |stock: &Name| {
        let may_gain = |run: &Tried| {
            let held = run.figures()?.stocks.get(&**stock)?;
            Some(held.end.max > held.start || given(&run.variant).all(|it| it != stock))
        };
        making.iter().any(|run| may_gain(run) == Some(true))
    };
    played(subject).into_iter().find_map(|run| {
        let stock = given(&run.variant).find(|stock| family(stock).is_some() && !is_made(stock))?.clone();
        let line = activity.line(Deed::Change(family(&stock)?.clone()));
        Some(subject.finding(Fault::NoSource { stock, is_needed: true }, Severity::Notable, line, vec![run]))
    })
}

/// An activity that stops for want of a stock, however long is spent on making it, and would go on with more. Only a
/// maker that looks at how much is held can have such a limit.
fn never_enough(subject: &Subject, subjects: &[Subject]) -> Option<Finding> {
    let attempts = |run: &Tried| run.figures().and_then(|figures| figures.attempts.first().copied());
    let stopped = |choice: &Variant, stock: &Name, maker: &Subject, making: &Variant| {
        let used = subject.activity.takes().chain(maker.activity.takes()).filter(|it| *it != stock);
        let who = subject.master.and(maker.master.0.clone()).and(used.map(|it| plenty_of(choice.library(), it)));
        let steps = [choice, making].map(|it| Action { times: None, ..it.steps[0].clone() });
        let both = choice.by(&who).doing(steps).lasting(Some(PATIENCE_IN_WEEKS));
        let run = subject.runner.run(&both);
        let (done, with) = (attempts(&run)?, |variant: Variant| attempts(&subject.runner.run(&variant)));
        let has_stopped = run.started(1) && with(both.lasting(Some(2 * PATIENCE_IN_WEEKS)))? < done + 0.01;
        (has_stopped && with(both.given(plenty_of(choice.library(), stock)))? > done + 0.9).then_some((run, done))
    };
    subject.activity.takes().find_map(|stock| {
        let makers = Vec::from_iter(subjects.iter().filter(|it| it.activity.raises(stock)));
        let is_limited = |it: &&Subject| it.activity.reads_stock(stock) && it.usual() != subject.usual();
        makers.iter().all(is_limited).then_some(())?;
        let (run, done) = subject.choices().iter().find_map(|choice| {
            let ways = makers.iter().flat_map(|maker| maker.choices().into_iter().map(move |it| (maker, it)));
            let all = ways.map(|(maker, making)| stopped(choice, stock, maker, &making));
            all.collect::<Option<Vec<_>>>()?.into_iter().next()
        })?;
        let (fault, line) = (Fault::NeverEnough { stock: stock.clone(), done }, Deed::Change(stock.clone()));
        let finding = subject.finding(fault, Severity::Notable, subject.activity.line(line), vec![run.clone()]);
        Some(finding.decided_by(vec![run], move |runs| done + 0.9 - attempts(&runs[0]).unwrap_or(0.0)))
    })
}
