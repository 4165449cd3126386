//! Gives a character the stock or the purse that an activity needs.

use indexmap::IndexMap;

use crate::{ActivityInfo, Attribute, Build, Literal, Runner, Tried, Variant, amount_of};
use downtime_rules::language::Name;
use downtime_rules::quantity::{Amount, Dimension, Number};
use downtime_rules::rulebook::{Input, Library};

/// More than any attempt uses up.
const PLENTY: i64 = 100_000;
/// The amounts that are tried where the rules read how much is held, so that it matters.
const AMOUNTS: [i64; 11] = [1, 2, 3, 5, 10, 20, 50, 100, 1000, 10_000, PLENTY];

/// How much of each stock one attempt at making it gives.
pub(super) type Batches = IndexMap<Name, f64>;

/// Whether a stock is the declared one, or one of its family, as `formula_rare` is of `formula`.
pub fn is_kind_of(stock: &str, declared: &str) -> bool {
    stock.strip_prefix(declared).is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
}

/// Whether one attempt was refused, or never got to start.
pub(super) fn is_blocked(run: &Tried) -> bool {
    run.ineligible().is_some() || (run.idles() && run.figures().is_some_and(|figures| figures.finished.p == 0.0))
}

/// The batches that an activity draws on, and anything that it uses up without reading how much there is.
pub(super) fn offer(activity: &ActivityInfo, batches: &Batches) -> Batches {
    let made = batches.iter().filter(|(stock, _)| activity.draws_on().any(|it| is_kind_of(stock, it)));
    let unread = activity.takes().filter(|stock| !activity.reads_stock(stock)).map(|stock| (stock.clone(), 1.0));
    let mut offer: Batches = made.map(|(stock, amount)| (stock.clone(), *amount)).collect();
    offer.extend(unread);
    offer
}

/// So much of a stock, in whatever it is counted in.
pub(super) fn holding(library: &Library, stock: &Name, amount: f64) -> Literal {
    let declared = library.books().find_map(|book| book.possessions.get(stock));
    let start = declared.and_then(|it| amount_of(it.start.as_ref()?, library).ok());
    let amount = Amount {
        number: Number::whole((amount - 1e-6).ceil() as i64),
        dimension: start.map_or(Dimension::PLAIN, |start| start.dimension),
    };
    Literal::of(amount.clone(), amount.to_string())
}

pub fn plenty_of(library: &Library, stock: &Name) -> Attribute {
    Attribute::Stock(stock.clone(), holding(library, stock, PLENTY as f64))
}

/// One attempt with plenty of what it uses up unread, and the least that lets it start of what it reads.
pub(super) fn stocked(
    attempt: &dyn Fn(&Variant) -> Tried,
    variant: &Variant,
    activity: &ActivityInfo,
    offer: &Batches,
) -> Tried {
    let is_read = |stock: &Name| activity.draws_on().any(|it| is_kind_of(stock, it) && activity.reads_stock(it));
    let is_taken = |stock: &Name| activity.takes().any(|it| is_kind_of(stock, it));
    let with = |(tools, has_purse): &(Vec<&Name>, bool), least: i64| {
        let given = offer.iter().filter(|(stock, _)| is_taken(stock) || tools.contains(stock));
        let stocks = given.map(|(stock, batch)| {
            let amount = if is_read(stock) { batch.max(least as f64) } else { PLENTY as f64 };
            Attribute::Stock(stock.clone(), holding(variant.library(), stock, amount))
        });
        attempt(&variant.by(&variant.who.and(stocks.chain(has_purse.then_some(Attribute::Purse(least))))))
    };
    // A stock that is only read may as well bar the way as open it, so each is tried alone before all together.
    let tools = Vec::from_iter(offer.keys().filter(|stock| !is_taken(stock)));
    let kits = [vec![]].into_iter().chain(tools.iter().map(|tool| vec![*tool])).chain([tools.clone()]);
    let purses = if activity.reads(Input::Purse) { &[false, true][..] } else { &[false] };
    let mut kits = kits.flat_map(|kit| purses.iter().map(move |has_purse| (kit.clone(), *has_purse)));
    let found = kits.find_map(|kit| {
        [1, PLENTY].into_iter().find(|least| !is_blocked(&with(&kit, *least)))?;
        AMOUNTS.into_iter().map(|least| with(&kit, least)).find(|run| !is_blocked(run))
    });
    let Some(mut run) = found else { return with(&(Vec::new(), false), 1) };
    // Of several stocks that it reads, it may need only some.
    let is_held = |it: &&Attribute| matches!(it, Attribute::Stock(stock, _) if is_read(stock));
    let held = Vec::from_iter(run.variant.who.0.iter().filter(is_held).cloned());
    for spare in held.iter().filter(|_| held.len() > 1) {
        let who = Build(run.variant.who.0.iter().filter(|it| *it != spare).cloned().collect());
        let has_some = who.0.iter().any(|it| held.contains(it));
        run = has_some.then(|| attempt(&variant.by(&who))).filter(|it| !is_blocked(it)).unwrap_or(run);
    }
    run
}

/// What an attempt had to be given: as much of each stock as it used at most, or else as it read.
pub(super) fn needs(run: &Tried, is_read: impl Fn(&Name) -> bool) -> IndexMap<Name, f64> {
    let need = |attribute: &Attribute| {
        let Attribute::Stock(stock, given) = attribute else { return None };
        let used = run.figures()?.stocks.get(&**stock).map_or(0.0, |it| it.start - it.end.min);
        let need = if is_read(stock) { given.number? } else { used };
        (need > 0.0).then(|| (stock.clone(), need))
    };
    run.variant.who.0.iter().filter_map(need).collect()
}

/// The run of a character who is given what the activity requires, with any stock or purse that one attempt needs.
pub fn supplied(runner: &Runner, variant: &Variant, activity: &ActivityInfo) -> Tried {
    let attempt = |variant: &Variant| runner.qualified(variant, true);
    let bare = attempt(variant);
    let has_needs = activity.draws_on().next().is_some() || activity.reads(Input::Purse);
    if !has_needs || bare.played().is_some() || !is_blocked(&attempt(&bare.variant.times(1))) {
        return bare;
    }
    let mut offer: Batches = activity.draws_on().map(|stock| (stock.clone(), 1.0)).collect();
    // Which of a family of stocks it uses up shows only as an attempt gets that far.
    let run = loop {
        let run = stocked(&attempt, &bare.variant.times(1), activity, &offer);
        let (known, used) = (offer.len(), run.result().into_iter().flat_map(|result| &result.uses_up));
        offer.extend(used.map(|stock| (stock.clone(), 1.0)));
        match is_blocked(&run) {
            false => break run,
            true if offer.len() == known => return bare,
            true => {}
        }
    };
    let needs = needs(&run, |stock| activity.reads_stock(stock));
    let least = |attribute: &Attribute| match attribute {
        // What is put back as often as not, such as goods that found no buyer, is still needed.
        Attribute::Stock(stock, _) => Some(Attribute::Stock(
            stock.clone(),
            holding(variant.library(), stock, needs.get(stock).copied().or(needs.is_empty().then_some(1.0))?),
        )),
        other => Some(other.clone()),
    };
    let who = Build(run.variant.who.0.iter().filter_map(least).collect());
    let is_used_up = needs.keys().any(|stock| activity.takes().any(|it| is_kind_of(stock, it)));
    runner.run(&if is_used_up { &run.variant } else { variant }.by(&who))
}
