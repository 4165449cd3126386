//! Each fault in a sentence or two, which claim no more than its evidence shows.

use super::evidence::{number_name, what, who};
use super::figures::{choice, does, purchase, rung};
use crate::content::counters::at_a_cost;
use crate::content::phrases::{
    agreeing, capitalised, counted, joined, listed, only_if, percentage, sentence, uncapitalised,
};
use downtime_analysis::audit::{Fault, Finding, GrowsWith, Place, Rung};
use downtime_analysis::{Metric, Reward, Tried, label};
use downtime_rules::language::Name;
use downtime_rules::quantity::display::{Units, number};

pub fn summary(units: &Units, finding: &Finding) -> String {
    let Finding { fault, evidence, reward, metric, .. } = finding;
    let (run, other) = (&evidence[0], &evidence[evidence.len() - 1]);
    let (it, rival, whom, name) = (what(run), what(other), who(run), run.variant.steps[0].activity.words());
    let does = |run: &Tried| does(units, metric, run);
    let cost = |run: &Tried| at_a_cost(units, reward.cost_of_a_point(run));
    let times = || {
        let ratio = run.mean(metric) / other.mean(metric);
        number(if ratio < 10.0 { (ratio * 10.0).round() / 10.0 } else { ratio.round() })
    };
    let (comma, is_score) = (only_if(run.variant.steps.len() > 1, ","), *reward != Reward::Gold);
    match fault {
        Fault::RuleError => {
            let problem = run.outcome.as_ref().err().map_or("", |it| &it.message);
            format!("{it} cannot be played out by {whom}: {}.", problem.replace('`', ""))
        }
        Fault::NeverStarts => {
            let reason = run.ineligible().map_or("", String::as_str);
            format!("{it} could not be started by any character that was tried: {reason}.")
        }
        Fault::NeverFinishes { outcome, least } => {
            let purpose = outcome.as_ref().map_or(String::new(), |label| format!(", for {},", uncapitalised(label)));
            format!("{it}{purpose} {} for {whom}. {}", how_stuck(units, run), outlook(run, evidence.get(1), least))
        }
        Fault::Unbounded(GrowsWith::Time) => format!(
            "{it} feeds on itself. For {whom}, it {} over the first year, and {} over {}.",
            does(other),
            does(run),
            units.time(run.result().map_or(0.0, |result| result.horizon)),
        ),
        Fault::Unbounded(GrowsWith::Purchases(both)) => format!(
            "{} Nothing stops it from being done again, and after 100 times the gain is {}.",
            purchase(units, &both[1]),
            units.rate_within(both[0].gain(), 0.0),
        ),
        Fault::Unbounded(with) => format!(
            "the return on {name} grows with {}, and no limit was found. For {}, it {}, and when that is 100 times as \
             large it {}{}.",
            if let GrowsWith::Option(option) = with { format!("its {}", option.words()) } else { "the purse".into() },
            who(other),
            does(other),
            does(run),
            only_if(is_score, format!(", {}", cost(run))),
        ),
        Fault::Instant => format!("{it}{comma} {} in no time at all, and can be done again at once.", does(run)),
        Fault::TakesNoTime => {
            format!("{it} takes no time at all for {whom}, where {rival} {} for {}.", does(other), who(other))
        }
        Fault::MoneyLoop => {
            let free = only_if(is_score, " and was not seen to cost anything,");
            let wage = super::figures::does(units, &reward.rate(), other);
            format!("{it}{comma} {}{free} for {whom}, where {rival}{} {wage}.", does(run), elsewhere(run, other))
        }
        Fault::PaidProject => format!("{it} is no way to earn, and yet it {} for {whom}.", does(run)),
        Fault::Dominates { blames_worse: false } => format!(
            "{it} pays {} times what {rival} does{}. For {whom} it {}, where {rival} {}.",
            times(),
            only_if(run.figures().is_some_and(|it| it.gold.min >= 0.0), ", and was not seen to make a loss"),
            does(run),
            does(other),
        ),
        Fault::Dominates { .. } => format!(
            "{rival} is far behind {it} for every character that was tried. At best it {} for {}, where {it} {}.",
            does(other),
            who(other),
            does(run),
        ),
        Fault::Outclasses => format!(
            "{it} beat {rival} for every character that was tried. For {whom}, it {}, {}, where the other {}, {}. It \
             was not seen to have more failures.",
            does(run),
            cost(run),
            does(other),
            cost(other),
        ),
        Fault::AlwaysBest => format!(
            "{it} is far the best choice for every character that was tried. For {whom} it {}, and the next best {}.",
            does(run),
            does(other),
        ),
        Fault::PoorChoices { option, .. } => {
            let poor = &evidence[..evidence.len() - 1];
            let each = poor.iter().map(|run| format!("{} {}", choice(run, option), does(run)));
            format!(
                "in {name}, {} {} never the best choice of {} for any character that was tried. For {whom}, {}, where \
                 {} {}.",
                listed(poor.iter().map(|run| choice(run, option))),
                agreeing(poor.len(), "was", "were"),
                option.words(),
                listed(each),
                choice(other, option),
                does(other),
            )
        }
        Fault::FarFromTheRest { by_cost } => format!(
            "{it} is far {} than any other way, with the default options. For {whom}, it {}, {}. The nearest is \
             {rival}, which {}, {}.",
            if *by_cost { "cheaper" } else { "quicker" },
            does(run),
            cost(run),
            does(other),
            cost(other),
        ),
        Fault::AlwaysLoses => {
            format!("{it}{comma} {} for {whom}, and no character or option that was tried gains by it.", does(run))
        }
        Fault::FarProject { outcome } => format!(
            "by {name}, {} {} on average for {whom}, where it {}{}.",
            uncapitalised(outcome),
            does(run),
            does(other),
            elsewhere(run, other),
        ),
        Fault::FarIncome => format!(
            "{it} {} for an ordinary character. That is {} times the best that the baselines were found to offer: \
             {rival}{}, which {}.",
            does(run),
            times(),
            elsewhere(run, other),
            does(other),
        ),
        Fault::SignFlip { number, at, ends } => {
            let value =
                |at: i64| number.as_ref().map_or(format!("+{at}"), |it| format!("{} {at}", number_name(run, it)));
            let [low, high] =
                ends.map(|(at, pay)| format!("{} at {}", super::figures::at_rate(units, reward, run, pay), value(at)));
            format!("{it} turns profitable at {}, and the player sets the stake. It {low}, and {high}.", value(*at))
        }
        Fault::FailureRisk { tally, skill_helps } => {
            let label = run.figures().and_then(|figures| figures.tallies.get(tally)).map_or(tally, |it| &it.label);
            let skill =
                if *skill_helps { format!("even for {whom}") } else { "and skill makes little difference".into() };
            let chance = run.figures().map(|figures| percentage(figures.share_with(tally))).unwrap_or_default();
            format!("{it} has the failure “{label}” {chance} of the time, {skill}.")
        }
        Fault::OutOfOrder { rungs, blames_higher, is_leap } => {
            let [high, low] = if *blames_higher { [&rungs[0], &rungs[1]] } else { [&rungs[1], &rungs[0]] };
            let point = match (&high.0, is_leap) {
                (_, true) => "one step dwarfs all the others",
                (Rung::Test { .. }, _) => "failure is the better result",
                (Rung::Row { .. } | Rung::Result(..), _) => "a higher roll does worse",
                _ => "a stronger character does worse",
            };
            let [low, high] = [low, high].map(|(at, held)| format!("{} it {}", rung(run, at), does(held)));
            format!("in {name}, {point}. {}, but {high}.", capitalised(&low))
        }
        Fault::Unreachable { rung: at, limit, is_high, for_experts } => {
            let (thing, verb) = match at {
                Rung::Row { table, key } => (format!("the row for {key} in {table}"), "comes up"),
                Rung::Test { holds: true, is_check: true } => (format!("a check in {name}"), "succeeds"),
                Rung::Test { is_check: true, .. } => (format!("a check in {name}"), "fails"),
                Rung::Test { .. } => (format!("a test in {name}"), "goes the other way"),
                _ => (format!("what happens in {name} {}", rung(run, at)), "comes up"),
            };
            let (unless, side) =
                (only_if(*for_experts, " without expertise"), if *is_high { "above" } else { "below" });
            format!("{thing} never {verb}{unless}, since the total cannot be {side} {}.", number(*limit))
        }
        Fault::Slip { table, message } => format!("the table {table} has a slip: {}.", message.replace('`', "")),
        Fault::OutOfLine { cells } => {
            let Place::Cell { table, column, .. } = &cells[0].place else { return String::new() };
            let amounts = table.rows.iter().map(|row| &row[*column].text);
            let odd = listed(cells.iter().map(|cell| cell.old.clone()));
            let slip = if cells.len() > 1 { "seem to have changed places" } else { "is out of line" };
            let (header, run_of) = (&table.columns[*column].header.text, joined(amounts.take(12), ", "));
            format!("under {header} in {}, {odd} {slip}: the column runs {run_of}.", table.title)
        }
        Fault::NoSource { stock, is_needed } => {
            format!(
                "{it} {} {}, and no activity gives any.",
                if *is_needed { "needs" } else { "looks for" },
                label(stock)
            )
        }
        Fault::NeverEnough { stock, done } => format!(
            "{name} {} for want of {}, however long is spent on {}.",
            match done.round() as usize {
                0 => "can never start".to_owned(),
                done => format!("comes to a stop after {}", counted(done, "attempt")),
            },
            label(stock),
            run.variant.steps[1].activity.words(),
        ),
        Fault::KeptGoods { stock } => format!(
            "{name} needs the {0} but never uses it up, so one {0} can be cashed in for ever. It {1} for {whom}.",
            label(stock),
            super::figures::does(units, &Metric::Pay, run),
        ),
        Fault::Payback(it) => uncapitalised(&sentence(&purchase(units, it))),
    }
}

/// " in Xanathar's Guide", if the second run is under other rules than the first.
fn elsewhere(ours: &Tried, theirs: &Tried) -> String {
    let [ours, name] = [ours, theirs].map(|run| &run.variant.steps[0].rulebook);
    let book = theirs.variant.library().get(name).filter(|_| ours != name);
    book.map(|book| format!(" in {}", book.title)).unwrap_or_default()
}

fn how_stuck(units: &Units, run: &Tried) -> String {
    let horizon = units.time(run.result().map_or(0.0, |result| result.horizon));
    match run.result().and_then(|result| result.never_finishes.as_ref()) {
        Some(_) => "never finishes".to_owned(),
        None if run.mean(&Metric::Finished) == 0.0 => format!("was not seen to finish in {horizon}"),
        None => format!("does not usually finish within {horizon}"),
    }
}

/// Who could finish it.
fn outlook(stuck: &Tried, better: Option<&Tried>, least: &Option<(Name, i64)>) -> String {
    match (least, better) {
        (Some((name, least)), _) => format!("It is usually out of reach below {} {least}.", number_name(stuck, name)),
        (None, Some(master)) if master.completed().is_some() => format!("It is usually finished by {}.", who(master)),
        (None, Some(master)) => format!("Nor does it for {}.", who(master)),
        (None, None) => "No better score or training was found to try.".to_owned(),
    }
}
