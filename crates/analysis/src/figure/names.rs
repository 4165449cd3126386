//! The figures that an expression can name, such as `gold.p5`, `jailed.any` or `gold per week`.

use serde::{Serialize, Serializer};

use super::other_case::Qualified;
use crate::run::CaseResult;
use crate::{Counter, Metric};
use downtime_rules::language::syntax::{Expr, ExprKind, Operator, TallyKind};
use downtime_rules::language::{Diagnostic, Name, Span};
use downtime_rules::quantity::display::NamedUnit;
use downtime_rules::quantity::{Amount, Dimension};
use downtime_rules::rulebook::{Library, Rulebook};

const FIGURES: [(&str, Metric); 9] = [
    ("gold", Metric::Gold),
    ("days", Metric::Days),
    ("gold_per_week", Metric::Pay),
    ("finished", Metric::Finished),
    ("loss", Metric::Loss),
    ("failures", Metric::Failures),
    ("any_failure", Metric::AnyFailure),
    ("time_to_finish", Metric::TimeToFinish),
    ("net_worth", Metric::NetWorth),
];
const STATISTICS: [&str; 7] = ["mean", "median", "min", "max", "p5", "p50", "p95"];

/// Which of a metric's values over the trials is meant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Summary {
    Mean,
    Least,
    Most,
    /// The share of trials that fall below it.
    Quantile(f64),
}

/// An expression that is shown as a figure. JSON has its text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Figure {
    pub text: String,
    /// Where the expression is simply the mean of one.
    pub metric: Option<Metric>,
}

impl Figure {
    pub fn new(expr: &Expr, library: &Library) -> Self {
        let named = figure(expr, library).and_then(Result::ok).filter(|(_, summary)| *summary == Summary::Mean);
        Self { text: expr.span.text().to_owned(), metric: named.map(|(metric, _)| metric) }
    }

    /// One of the figures that every case has.
    pub fn of(metric: Metric) -> Self {
        let name = FIGURES.into_iter().find(|(_, known)| *known == metric).map_or("", |(name, _)| name);
        Self { text: name.to_owned(), metric: Some(metric) }
    }

    /// The text of what a case gains in each `period`: its lead, or else its pay.
    pub fn income_of(result: &CaseResult, period: &NamedUnit) -> String {
        let period = Name::new(&period.name);
        result.lead().map_or("gold_per_week".to_owned(), |lead| format!("{} per {period}", lead.name))
    }

    /// The share of trials that finish, if the horizon cuts this figure short.
    pub fn cut_short(&self, result: &CaseResult) -> Option<f64> {
        result.falls_short().filter(|_| self.metric == Some(Metric::Days))
    }
}

impl Serialize for Figure {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&self.text)
    }
}

/// `gold.p5` as its two words. A unit is not a figure.
fn path<'a>(expr: &'a Expr, library: &Library) -> Option<Vec<&'a str>> {
    match &expr.kind {
        ExprKind::Word(name) if unit(name, library).is_none() => Some(vec![&**name]),
        ExprKind::Field(owner, word) => Some([path(owner, library)?, vec![&*word.name]].concat()),
        _ => None,
    }
}

fn unit(name: &str, library: &Library) -> Option<Amount> {
    library.books_by_units().find_map(|book| book.unit(name)).filter(|_| !matches!(name, "gold" | "days"))
}

pub(super) fn is_figure(name: &str) -> bool {
    FIGURES.iter().any(|(known, _)| *known == name)
}

/// Whether a word can follow a figure's name.
pub(super) fn is_statistic(word: &str) -> bool {
    STATISTICS.contains(&word) || matches!(word, "p" | "any" | "day" | "per_week") || percentile(word).is_some()
}

fn percentile(word: &str) -> Option<u8> {
    word.strip_prefix('p')?.parse().ok().filter(|percent| (1..100).contains(percent))
}

pub(super) fn is_declared(name: &str, library: &Library) -> bool {
    is_possession(name, library) || is_tally(name, library)
}

fn is_possession(name: &str, library: &Library) -> bool {
    library.books().any(|book| book.possessions.contains_key(name))
}

fn is_tally(name: &str, library: &Library) -> bool {
    library.books().any(|book| book.tallies.contains_key(name))
}

/// The two sides of `failures per week`, with the period in days.
pub(super) fn per_period<'a>(expr: &'a Expr, library: &Library) -> Option<(&'a Expr, f64)> {
    let ExprKind::Binary(Operator::Divide, total, period) = &expr.kind else { return None };
    let ExprKind::Word(period) = &period.kind else { return None };
    let period = unit(period, library).filter(|unit| unit.dimension == Dimension::TIME)?;
    (!figures_in(total, library).is_empty()).then(|| (&**total, period.number.to_f64()))
}

/// The figure that an expression names, if that is all it does. Any unknown name is taken for a tally.
pub(super) fn figure(expr: &Expr, library: &Library) -> Option<Result<(Metric, Summary), Diagnostic>> {
    if let Some((total, 7.0)) = per_period(expr, library) {
        return match Figure::new(total, library).metric? {
            Metric::Gold => Some(Ok((Metric::Pay, Summary::Mean))),
            Metric::Stock(name) | Metric::Count(name) => Some(Ok((Metric::PerWeek(name), Summary::Mean))),
            _ => None,
        };
    }
    let words = path(expr, library)?;
    let known = FIGURES.into_iter().find(|(name, _)| *name == words[0]).map(|(_, metric)| metric);
    let (is_stock, own) = match &words[..] {
        ["tallies", own @ ..] if !own.is_empty() => (false, own),
        ["stocks", own @ ..] if !own.is_empty() => (true, own),
        own => (is_possession(own[0], library), own),
    };
    let weekly = own[0].strip_suffix("_per_week").filter(|_| !is_stock && !is_tally(own[0], library));
    let (metric, rest) = match (known, own) {
        (Some(Metric::Failures), [_, "any"]) => (Metric::AnyFailure, &[][..]),
        (Some(metric), _) => (metric, &words[1..]),
        (None, _) if let Some(name) = weekly => (Metric::PerWeek(name.to_owned()), &own[1..]),
        (None, [name, "per_week", rest @ ..]) => (Metric::PerWeek((*name).to_owned()), rest),
        (None, [name, "any", rest @ ..]) if !is_stock => (Metric::Any((*name).to_owned()), rest),
        (None, [name, "day", rest @ ..]) if !is_stock => (Metric::FirstDay((*name).to_owned()), rest),
        (None, _) if is_stock => (Metric::Stock(own[0].to_owned()), &own[1..]),
        (None, _) => (Metric::Count(own[0].to_owned()), &own[1..]),
    };
    Some(summary(&metric, words[0], rest, &expr.span).map(|summary| (metric, summary)))
}

fn summary(metric: &Metric, name: &str, words: &[&str], span: &Span) -> Result<Summary, Diagnostic> {
    let is_share = matches!(metric, Metric::Finished | Metric::Loss | Metric::AnyFailure | Metric::Any(_));
    match words {
        [] | ["mean"] => Ok(Summary::Mean),
        ["p"] if is_share => Ok(Summary::Mean),
        _ if is_share || matches!(metric, Metric::Pay | Metric::PerWeek(_)) => {
            let problem = Diagnostic::at(span, format!("`{name}` is one number for all of the trials"));
            Err(problem.help(format!("leave out `.{}`", words.join("."))))
        }
        ["min"] => Ok(Summary::Least),
        ["max"] => Ok(Summary::Most),
        ["median"] => Ok(Summary::Quantile(0.5)),
        [word] if let Some(percent) = percentile(word) => Ok(Summary::Quantile(f64::from(percent) / 100.0)),
        _ => Err(Diagnostic::unknown(span, "statistic", &Name::new(&words.join("_")), STATISTICS)),
    }
}

/// Each figure that an expression names.
pub fn figures_in<'a>(expr: &'a Expr, library: &Library) -> Vec<&'a Expr> {
    if path(expr, library).is_some() || per_period(expr, library).is_some() {
        return vec![expr];
    }
    expr.parts().into_iter().flat_map(|part| figures_in(part, library)).collect()
}

/// A milestone can also be one of a family, such as `reached_rare` of `reached`.
fn is_milestone(book: &Rulebook, name: &str) -> bool {
    book.tallies.iter().any(|(declared, tally)| tally.kind == TallyKind::Milestone && name.starts_with(&**declared))
}

/// Refuses a name that is not a tally or a stock, since it would read as 0. A tally is one that a rulebook declares, or
/// one that the rules of some result can count: it can take its name from a table's cell, or be one of a family.
pub fn check_tallies<'a>(
    expr: &Expr,
    library: &Library,
    results: impl IntoIterator<Item = &'a CaseResult>,
) -> Result<(), Diagnostic> {
    let results = Vec::from_iter(results);
    let found = Vec::from_iter(results.iter().flat_map(|result| &result.figures));
    let counted = found.iter().flat_map(|figures| Counter::all(figures)).map(|counter| counter.name);
    let declared = library.books().flat_map(|book| book.tallies.keys()).map(|name| &**name);
    let tallies: Vec<&str> = declared.chain(counted).collect();
    let mut parts = vec![expr];
    while let Some(part) = parts.pop() {
        if let Some(other) = Qualified::new(part, &results, library) {
            check_tallies(&other.figure, library, results.clone())?;
            continue;
        }
        match figure(part, library).transpose()? {
            Some((Metric::Stock(name) | Metric::PerWeek(name), _))
                if is_possession(&name, library) && !tallies.contains(&&*name) =>
            {
                if !found.is_empty() {
                    let problem = Diagnostic::at(&part.span, format!("no rule that is run changes `{name}`"));
                    return Err(problem.help("name a stock that holds an amount, or a number that a rule changes"));
                }
            }
            Some((
                Metric::Count(name)
                | Metric::Any(name)
                | Metric::FirstDay(name)
                | Metric::Stock(name)
                | Metric::PerWeek(name),
                _,
            )) if !tallies.contains(&&*name) => {
                let figures = FIGURES.map(|(name, _)| name);
                let problem = Diagnostic::at(&part.span, format!("there is no figure or tally called `{name}`"));
                return Err(problem.help(match Name::new(&name).nearest(figures.iter().chain(&tallies)) {
                    Some(nearest) => format!("did you mean `{nearest}`?"),
                    None => {
                        format!(
                            "name a stock, something that a rule counts with `tally`, or one of: {}",
                            figures.join(", ")
                        )
                    }
                }));
            }
            Some((Metric::FirstDay(name), _)) if !library.books().any(|book| is_milestone(book, &name)) => {
                let problem =
                    Diagnostic::at(&part.span, format!("`{name}` is not a milestone, so its day is not kept"));
                return Err(problem.help(format!("declare it with `milestone {name}`")));
            }
            Some(_) => {}
            None => parts.extend(part.parts()),
        }
    }
    Ok(())
}
