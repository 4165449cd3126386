//! Prints results for designers: in coins and weeks, with no more digits than their interval supports.
//!
//! Everything here takes plain `f64` gold pieces and days. A `margin` is half the width of a 95% interval, and is 0
//! for a value that is known exactly.

use serde::Serialize;

use super::Dimension;

const WEEK: f64 = 7.0;
const YEAR: f64 = 52.0 * WEEK;
/// Designers count downtime in weeks, so years are kept for spans of a decade or more.
const YEARS_FROM: f64 = 10.0 * YEAR;
/// What is printed for a value that is undefined.
pub const BLANK: &str = "–";

/// A unit of money worth `size` gp, or a unit of time that lasts `size` days. The name is singular.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct NamedUnit {
    pub name: String,
    pub size: f64,
}

impl NamedUnit {
    /// The name can be in either number.
    pub fn new(name: impl Into<String>, size: f64) -> Self {
        Self { name: singular(&name.into()), size }
    }

    /// The name for several of them. Abbreviations such as `gp`, and metals, do not change.
    pub fn plural(&self) -> String {
        let unchanging = ["gold", "silver", "copper", "electrum", "platinum", "wealth"].contains(&self.name.as_str());
        if unchanging || self.name.chars().count() <= 2 { self.name.clone() } else { plural(&self.name) }
    }

    /// An amount, given in gp or days, in this unit: "3.5 weeks".
    pub fn show(&self, value: f64, margin: f64) -> String {
        let digits = number_within(value / self.size, margin / self.size);
        match digits.as_str() {
            BLANK => digits,
            "1" | "−1" => format!("{digits} {}", self.name),
            _ => format!("{digits} {}", self.plural()),
        }
    }

    /// An amount with its margin, if it has one: "12.3 ± 0.2 gp".
    pub fn show_with_margin(&self, value: f64, margin: f64) -> String {
        if margin > 0.0 && value.is_finite() {
            format!("{} {}", number_with_margin(value / self.size, margin / self.size), self.plural())
        } else {
            self.show(value, 0.0)
        }
    }
}

/// The units that results are told in: coins and weeks, unless a rulebook has its own.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Units {
    pub money: Option<NamedUnit>,
    pub time: Option<NamedUnit>,
}

impl Units {
    /// The coin that suits amounts of about this size.
    pub fn money_unit(&self, gp: f64) -> NamedUnit {
        self.money.clone().unwrap_or_else(|| match gp.abs() {
            size if !(1e-9..0.9995).contains(&size) => NamedUnit::new("gp", 1.0),
            size if size >= 0.09995 => NamedUnit::new("sp", 0.1),
            _ => NamedUnit::new("cp", 0.01),
        })
    }

    /// What to call money in a sentence: "gold", or a rulebook's own "credits".
    pub fn money_noun(&self) -> String {
        match &self.money {
            Some(unit) if !matches!(&*unit.name, "gp" | "g") => {
                if unit.name.chars().count() <= 2 {
                    "money".to_owned()
                } else {
                    unit.plural()
                }
            }
            _ => "gold".to_owned(),
        }
    }

    /// An amount of any dimension: money and time in these units, and anything else as a number.
    pub fn amount_within(&self, value: f64, margin: f64, dimension: Dimension) -> String {
        match dimension {
            Dimension::MONEY => self.money_within(value, margin),
            Dimension::TIME => self.time_within(value, margin),
            Dimension::RATE => self.rate_within(value * WEEK, margin * WEEK),
            _ => number_within(value, margin),
        }
    }

    /// The unit that suits spans of about this length.
    pub fn time_unit(&self, days: f64) -> NamedUnit {
        self.time.clone().unwrap_or_else(|| match days.abs() {
            span if span >= YEARS_FROM => NamedUnit::new("year", YEAR),
            span if span >= 2.0 * WEEK || span == WEEK => NamedUnit::new("week", WEEK),
            _ => NamedUnit::new("day", 1.0),
        })
    }

    /// The span that rates are quoted for: a week, or the rulebook's own unit.
    pub fn period(&self) -> NamedUnit {
        self.time.clone().unwrap_or_else(|| NamedUnit::new("week", WEEK))
    }

    /// "a week", to follow an amount.
    pub fn per_period(&self) -> String {
        with_article(&self.period().name)
    }

    /// Turns gp a week into gp for each [`period`](Self::period).
    pub fn each_period(&self, gp_per_week: f64) -> f64 {
        gp_per_week * self.period().size / WEEK
    }

    /// "1,250 gp", "3.5 sp".
    pub fn money(&self, gp: f64) -> String {
        self.money_within(gp, 0.0)
    }

    pub fn money_within(&self, gp: f64, margin: f64) -> String {
        self.money_unit(gp).show(gp, margin)
    }

    /// "12.3 ± 0.2 gp".
    pub fn money_with_margin(&self, gp: f64, margin: f64) -> String {
        self.money_unit(gp.abs().max(margin)).show_with_margin(gp, margin)
    }

    /// "5 days", "30.5 weeks".
    pub fn time(&self, days: f64) -> String {
        self.time_within(days, 0.0)
    }

    pub fn time_within(&self, days: f64, margin: f64) -> String {
        self.time_unit(days).show(days, margin)
    }

    pub fn time_with_margin(&self, days: f64, margin: f64) -> String {
        self.time_unit(days).show_with_margin(days, margin)
    }

    /// "14 gp a week".
    pub fn rate(&self, gp_per_week: f64) -> String {
        self.rate_within(gp_per_week, 0.0)
    }

    pub fn rate_within(&self, gp_per_week: f64, margin: f64) -> String {
        let amount = self.money_within(self.each_period(gp_per_week), self.each_period(margin));
        if amount == BLANK { amount } else { format!("{amount} {}", self.per_period()) }
    }
}

/// A number to three significant digits, or to the nearest whole if it is larger: "0.125", "12.5", "12,345".
pub fn number(value: f64) -> String {
    number_within(value, 0.0)
}

/// Like [`number`], but stopping at the first digit that the margin makes doubtful.
pub fn number_within(value: f64, margin: f64) -> String {
    fixed(value, decimals(value, margin))
}

/// "12.3 ± 0.2". A margin too small to show in the value's last digit is rounded up to it.
pub fn number_with_margin(value: f64, margin: f64) -> String {
    if margin <= 0.0 || !margin.is_finite() {
        return number(value);
    }
    let places = decimals(value.abs().max(margin), margin);
    format!("{} ± {}", fixed(value, places), fixed(margin.max(10f64.powi(-places)), places))
}

/// A whole number with its thousands marked: "100,000".
pub fn count(n: u64) -> String {
    grouped(&n.to_string())
}

/// "1 trial", "100,000 trials".
pub fn count_of(n: u64, noun: &str) -> String {
    format!("{} {}", count(n), if n == 1 { noun.to_owned() } else { plural(noun) })
}

/// A share from 0 to 1: "45%", "0.4%", "1 in 20,000". Only certainty reads as 0% or 100%.
pub fn share(p: f64) -> String {
    share_within(p, 0.0)
}

pub fn share_within(p: f64, margin: f64) -> String {
    let (percent, rest) = (100.0 * p, 100.0 * (1.0 - p));
    match p {
        _ if !p.is_finite() => BLANK.to_owned(),
        _ if p > 0.0 && p < 1e-12 => "under 1 in a trillion".to_owned(),
        _ if p > 0.0 && p < 0.001 => format!("1 in {}", fixed(1.0 / p, 1 - magnitude(1.0 / p))),
        _ if p > 0.999 && p < 1.0 - 1e-9 => "over 99.9%".to_owned(),
        _ => {
            let nearest_end = percent.abs().min(rest.abs());
            let places = if nearest_end < 1.0 { 1 } else { i32::from(nearest_end < 10.0 && margin < 0.01) };
            format!("{}%", fixed(percent, places))
        }
    }
}

/// A share seen in `trials` trials, or known exactly if that is `None`.
///
/// An event that never came up is not impossible: by the rule of three, its chance is under 3 in `trials`.
pub fn chance(p: f64, trials: Option<u64>) -> String {
    match trials {
        Some(n) if p == 0.0 && n > 3 => format!("under 3 in {}", count(n)),
        Some(n) => share_within(p, 1.96 * (p * (1.0 - p) / n as f64).sqrt()),
        None => share(p),
    }
}

/// The regular English plural.
pub fn plural(noun: &str) -> String {
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if noun.ends_with("ss") || noun.ends_with('x') || noun.ends_with("ch") || noun.ends_with("sh") => {
            format!("{noun}es")
        }
        _ if noun.ends_with('s') => noun.to_owned(),
        _ => format!("{noun}s"),
    }
}

/// Undoes [`plural`]. A noun such as `solidus` is singular already.
pub fn singular(noun: &str) -> String {
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| noun.ends_with(ending));
    match noun.len() {
        _ if noun.chars().count() <= 2 || !ends_in(&["s"]) || ends_in(&["ss", "us", "is"]) => noun.to_owned(),
        length @ 5.. if ends_in(&["ies"]) => format!("{}y", &noun[..length - 3]),
        length if ends_in(&["sses", "xes", "ches", "shes"]) => noun[..length - 2].to_owned(),
        length => noun[..length - 1].to_owned(),
    }
}

fn with_article(noun: &str) -> String {
    let vowel = noun.starts_with(['a', 'e', 'i', 'o']) || noun.starts_with("hour");
    format!("{} {noun}", if vowel { "an" } else { "a" })
}

/// The power of ten of the leading digit.
fn magnitude(value: f64) -> i32 {
    (value.abs().log10() + 1e-9).floor() as i32
}

/// Decimal places worth printing, which are negative for rounding to tens or more. The leading digit always stays.
fn decimals(value: f64, margin: f64) -> i32 {
    if value.abs() < 1e-12 || !value.is_finite() {
        return 0;
    }
    let readable = (2 - magnitude(value)).max(0);
    if margin > 0.0 && margin.is_finite() { (-magnitude(margin)).clamp(-magnitude(value), readable) } else { readable }
}

/// Rounds to so many decimal places, and drops trailing zeros.
pub fn fixed(value: f64, places: i32) -> String {
    if !value.is_finite() {
        return BLANK.to_owned();
    }
    let sign = if value < 0.0 { "−" } else { "" };
    if value.abs() >= 1e15 {
        return format!("{sign}{:.2e}", value.abs());
    }
    let scale = 10f64.powi(places);
    let digits = format!("{:.*}", places.max(0) as usize, (value.abs() * scale).round() / scale);
    let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
    match (whole, fraction.trim_end_matches('0')) {
        ("0", "") => "0".to_owned(),
        (_, "") => format!("{sign}{}", grouped(whole)),
        (_, fraction) => format!("{sign}{}.{fraction}", grouped(whole)),
    }
}

fn grouped(digits: &str) -> String {
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn money_is_told_in_the_coin_that_suits_it() {
        let shown = [1250.4, 12.345, 0.35, 0.021, -23.0, 0.0, 0.99999].map(|gp| Units::default().money(gp));
        assert_eq!(shown, ["1,250 gp", "12.3 gp", "3.5 sp", "2.1 cp", "−23 gp", "0 gp", "1 gp"]);
    }

    #[test]
    fn time_is_told_in_days_weeks_or_years() {
        let shown = [1.0, 5.0, 7.0, 10.0, 364.0, 1470.0, 100.0 * YEAR].map(|days| Units::default().time(days));
        assert_eq!(shown, ["1 day", "5 days", "1 week", "10 days", "52 weeks", "210 weeks", "100 years"]);
    }

    #[test]
    fn digits_stop_where_the_margin_starts() {
        assert_eq!(number_within(1234.567, 30.0), "1,230");
        assert_eq!(number_within(12.3456, 2.0), "12");
        assert_eq!(number_within(3.2, 400.0), "3");
        assert_eq!(number_with_margin(12.3456, 0.21), "12.3 ± 0.2");
        assert_eq!(number_with_margin(1234.5, 0.01), "1,235 ± 1");
        assert_eq!(number_with_margin(0.004, 0.3), "0 ± 0.3");
    }

    #[test]
    fn a_rulebooks_own_units_replace_coins_and_weeks() {
        let units = Units { money: Some(NamedUnit::new("coin", 5.0)), time: Some(NamedUnit::new("respite", 14.0)) };
        assert_eq!(units.money(5.0), "1 coin");
        assert_eq!(units.time(42.0), "3 respites");
        assert_eq!(units.rate(10.0), "4 coins a respite");
    }

    #[test]
    fn a_unit_is_in_the_right_number_however_it_was_named() {
        let named =
            |money, time| Units { money: Some(NamedUnit::new(money, 1.0)), time: Some(NamedUnit::new(time, 7.0)) };
        assert_eq!(named("gp", "days").rate(50.0), "50 gp a day");
        assert_eq!(named("credits", "seasons").time(7.0), "1 season");
        assert_eq!(named("pennies", "watches").rate(1.0), "1 penny a watch");
        assert_eq!(named("solidus", "hours").rate(1.0), "1 solidus an hour");
        assert_eq!(["gp", "cr", "credit"].map(|coin| named(coin, "day").money_noun()), ["gold", "money", "credits"]);
    }

    #[test]
    fn only_certainty_reads_as_none_or_all() {
        let shown = [0.0, 0.00005, 0.004, 0.052, 0.4512, 0.996, 0.99999, 1.0].map(share);
        assert_eq!(shown, ["0%", "1 in 20,000", "0.4%", "5.2%", "45%", "99.6%", "over 99.9%", "100%"]);
        assert_eq!(chance(0.0, Some(100_000)), "under 3 in 100,000");
        assert_eq!(chance(0.0, None), "0%");
    }

    #[test]
    fn an_undefined_value_is_a_dash() {
        assert_eq!(Units::default().rate(f64::NAN), BLANK);
    }
}
