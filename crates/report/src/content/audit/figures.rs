//! The pieces that findings are told in: what a run does, a roll, a choice and a purchase.

use super::evidence::{number_name, what};
use crate::content::amounts::{Wording, digits, unsigned};
use crate::content::counters::RewardWords;
use crate::content::phrases::{capitalised, percentage};
use downtime_analysis::audit::{Purchase, Rung};
use downtime_analysis::thresholds::exactly;
use downtime_analysis::{Metric, Reward, Tried};
use downtime_rules::language::Name;
use downtime_rules::quantity::display::{Units, number};

/// "pays 14 gp a week", "loses 2 XP a week".
pub fn at_rate(units: &Units, reward: &Reward, run: &Tried, rate: f64) -> String {
    format!("{} {}", verb(reward, rate), RewardWords::new(units, reward, run.result()).rate(exactly(rate.abs())))
}

fn verb(reward: &Reward, amount: f64) -> &'static str {
    match reward {
        _ if amount < 0.0 => "loses",
        Reward::Gold => "pays",
        Reward::Score(_) => "gives",
    }
}

/// One of a run's figures, to follow "it": "pays 14 gp a week", "takes 3 weeks".
pub fn does(units: &Units, metric: &Metric, run: &Tried) -> String {
    let value = run.get(metric).unwrap_or(exactly(0.0));
    let reward = match metric {
        Metric::PerWeek(name) | Metric::Gain(name) => Reward::Score(name.clone()),
        _ => Reward::Gold,
    };
    let (words, verb) = (RewardWords::new(units, &reward, run.result()), verb(&reward, value.mean));
    match (metric, run.figures()) {
        (Metric::Days, _) => format!("takes {}", units.duration(value)),
        (Metric::Cost, _) => format!("costs {}", units.gold(value)),
        (Metric::Failures, _) => format!("has {} failures on average", digits(value)),
        (Metric::Finished, Some(figures)) => format!("finishes {} of the time", percentage(figures.finished)),
        (Metric::Any(tally), Some(figures)) => {
            format!("has that failure {} of the time", percentage(figures.share_with(tally)))
        }
        _ if value.mean == 0.0 => format!("{verb} nothing"),
        (Metric::Gold, _) if value.mean < 0.0 => format!("costs {}", words.amount(unsigned(value))),
        (Metric::Gold | Metric::Gain(_), _) => format!("{verb} {}", words.amount(unsigned(value))),
        _ => format!("{verb} {}", words.rate(unsigned(value))),
    }
}

/// "on 20+", "at level 7".
pub fn rung(run: &Tried, rung: &Rung) -> String {
    match rung {
        Rung::Row { key, .. } => format!("on {key}"),
        Rung::Result(low, high) if low == high => format!("on {}", number(*low)),
        Rung::Result(low, high) if high.is_infinite() => format!("on {} or more", number(*low)),
        Rung::Result(low, high) if low.is_infinite() => format!("on {} or less", number(*high)),
        Rung::Result(low, high) => format!("on {} to {}", number(*low), number(*high)),
        Rung::Test { holds: true, is_check: true } => "when the check succeeds".to_owned(),
        Rung::Test { is_check: true, .. } => "when the check fails".to_owned(),
        Rung::Test { holds: true, .. } => "with no mishap".to_owned(),
        Rung::Test { .. } => "with a mishap".to_owned(),
        Rung::Bonus(bonus) => format!("at +{bonus}"),
        Rung::Number(name, value) => format!("at {} {value}", number_name(run, name)),
    }
}

/// The value that a run has for an option, as the rulebook writes it.
pub fn choice(run: &Tried, option: &Name) -> String {
    let step = &run.variant.steps[0];
    let usual = || {
        let activity = run.variant.library().get(&step.rulebook)?.activities.get(&step.activity)?;
        Some(activity.options.iter().find(|it| it.name.name == *option)?.default.span.text().to_owned())
    };
    match step.options.get(option).map(|value| value.text.clone()).or_else(usual).unwrap_or_default().as_str() {
        "true" => "“yes”".to_owned(),
        "false" => "“no”".to_owned(),
        text if text.contains(char::is_numeric) => text.to_owned(),
        name => Name::new(name).words(),
    }
}

/// "repays in 12 weeks".
pub fn repays(units: &Units, purchase: &Purchase) -> String {
    match purchase.weeks_to_repay() {
        Some(weeks) if weeks * 7.0 < 1.0 => "repays at once".to_owned(),
        Some(weeks) => format!("repays in {}", units.time((weeks * 7.0).round())),
        None if purchase.gain() > 0.0 && purchase.reward != Reward::Gold => "helps".to_owned(),
        None => "never repays".to_owned(),
    }
}

/// A sentence on what it costs, what it does and when it repays.
pub fn purchase(units: &Units, purchase: &Purchase) -> String {
    let [both, alone, before] = &purchase.runs;
    let [was, is] = [purchase.before(), purchase.after()].map(|it| at_rate(units, &purchase.reward, both, it.mean));
    let without = if purchase.is_optional { "without it, it".to_owned() } else { what(before) };
    let without = if purchase.before().mean == 0.0 { String::new() } else { format!(", and {without} {was}") };
    format!(
        "{} {}. It costs {}, counting the pay that is lost meanwhile. With it, {} {is}{without}.",
        capitalised(&what(alone)),
        repays(units, purchase),
        units.gold(exactly(purchase.price())),
        both.variant.steps[1].activity.words(),
    )
}
