//! The figure that a search is after.

use crate::run::CaseResult;
use crate::{Evaluator, Figure, Metric, Reading, Tried, check_tallies, figures_in, parse_figure};
use downtime_rules::language::{Diagnostic, Field, Name, Span};
use downtime_rules::rulebook::Library;
use downtime_rules::scenario::{Aim, Scenario};

#[derive(Clone, Debug)]
pub(super) enum Sought {
    /// The most gold by the horizon.
    Gold,
    /// The least time to a goal.
    Speed,
    Other(Aim, Figure),
}

impl Sought {
    /// The aim that the scenario's strategies give, or else speed if there is a goal, or else the score, or else gold.
    pub fn new(scenario: &Scenario, score: Option<&Name>, has_goal: bool) -> Result<Self, Diagnostic> {
        let library = &scenario.library;
        let mut given = scenario.strategies.iter().filter_map(|strategy| strategy.aim.as_ref());
        let aim = match (given.next(), score) {
            (Some(aim), _) => aim.clone(),
            (None, _) if has_goal => return Ok(Self::Speed),
            (None, None) => return Ok(Self::Gold),
            (None, Some(score)) => Aim { most: true, figure: parse_figure(&Span::whole("score", &**score))? },
        };
        let refusal = |message: &str, help: &str, field: &'static [Field]| {
            Err(Diagnostic::at(&aim.figure.span, message).help(help).naming(field))
        };
        if let Some(other) = given.find(|other| other.to_string() != aim.to_string()) {
            let message = format!("one strategy's aim is `{aim}`, and another's is `{other}`");
            return refusal(&message, "choose one for the search with `aim`", &[Field::Aim]);
        }
        let figure = Figure::new(&aim.figure, library);
        match (aim.most, &figure.metric) {
            _ if figures_in(&aim.figure, library).is_empty() => {
                refusal("this is the same whatever is played", "name a figure, as in `most net_worth`", &[Field::Aim])
            }
            (_, Some(Metric::Days | Metric::Finished | Metric::TimeToFinish)) if !has_goal => {
                refusal("this aim needs a goal", "say what is to be reached, with `until`", &[Field::Until])
            }
            (true, Some(Metric::Gold)) if !has_goal => Ok(Self::Gold),
            (false, Some(Metric::Days)) => Ok(Self::Speed),
            _ => Ok(Self::Other(aim, figure)),
        }
    }

    pub fn text(&self) -> String {
        match self {
            Self::Gold => "most gold".to_owned(),
            Self::Speed => "least days".to_owned(),
            Self::Other(aim, _) => aim.to_string(),
        }
    }

    pub fn figure(&self) -> Option<&Figure> {
        if let Self::Other(_, figure) = self { Some(figure) } else { None }
    }

    /// The stock, number or tally of which it wants more.
    pub fn gathered(&self) -> Option<&str> {
        let Self::Other(Aim { most: true, .. }, figure) = self else { return None };
        match figure.metric.as_ref()? {
            Metric::Stock(name) | Metric::Count(name) | Metric::PerWeek(name) | Metric::Any(name) => Some(name),
            _ => None,
        }
    }

    pub fn read(&self, tried: &Tried) -> Option<Reading> {
        let result = tried.result()?;
        let plain = |metric: Metric| Some(Reading::of(metric.of(result)?, Some(metric.unit())));
        match self {
            Self::Gold => plain(Metric::Gold),
            Self::Speed => plain(Metric::Days),
            Self::Other(aim, _) => {
                let reading = Evaluator::new(result, tried.variant.library()).read(&aim.figure).ok()?;
                Some(reading).filter(|it| it.known().is_some() && it.margin().is_finite())
            }
        }
    }

    /// Refuses a figure that none of these results can have.
    pub fn check(&self, library: &Library, results: &[&CaseResult]) -> Result<(), Diagnostic> {
        let Self::Other(aim, _) = self else { return Ok(()) };
        check_tallies(&aim.figure, library, results.iter().copied())?;
        results.iter().try_for_each(|result| Evaluator::new(result, library).read(&aim.figure).map(drop))
    }
}
