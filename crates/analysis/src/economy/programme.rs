//! The linear programme: share out the time among recipes for the most value, without running any stock down.

use indexmap::IndexMap;
use microlp::{ComparisonOp, LinearExpr, OptimizationDirection, Problem};

use super::Recipe;
use downtime_rules::language::Name;

/// The time that is shared out, in days. It is long, so that no recipe's share is lost in the solver's tolerance.
const DAYS: f64 = 7000.0;
/// What an attempt that takes no time is counted as, in days, so that a loop of them has a rate.
const AN_INSTANT: f64 = 1e-4;
/// Fewer attempts than this in all that time are rounding error.
const FEWEST: f64 = 1e-6;

/// What one attempt at a recipe is worth. `None` bars it.
pub type Value<'a> = &'a (dyn Fn(&Recipe) -> Option<f64> + Sync);

pub struct Plan {
    /// The place of each recipe that it uses, and its attempts in a week.
    pub attempts: Vec<(usize, f64)>,
    /// The value of a week.
    pub rate: f64,
    /// What one more of each stock would be worth to it.
    prices: IndexMap<Name, f64>,
}

impl Plan {
    pub fn best(recipes: &[Recipe], value: Value) -> Option<Self> {
        let mut problem = Problem::new(OptimizationDirection::Maximize);
        let (mut time, mut stocks) = (LinearExpr::empty(), IndexMap::<&Name, LinearExpr>::new());
        let mut variables = Vec::new();
        for (place, recipe) in recipes.iter().enumerate() {
            let Some(value) = value(recipe).filter(|value| value.is_finite()) else { continue };
            let attempts = problem.add_var(value, (0.0, f64::INFINITY));
            time.add(attempts, recipe.days.max(AN_INSTANT));
            for (stock, change) in &recipe.changes {
                stocks.entry(stock).or_insert_with(LinearExpr::empty).add(attempts, *change);
            }
            variables.push((place, attempts));
        }
        variables.first()?;
        problem.add_constraint(time, ComparisonOp::Le, DAYS);
        let balance = |(stock, change)| (stock, problem.add_constraint(change, ComparisonOp::Ge, 0.0));
        let balances = Vec::from_iter(stocks.into_iter().map(balance));
        let solution = problem.solve().ok()?.into_solution().ok()?;
        let attempts = variables.into_iter().map(|(place, attempts)| (place, solution.var_value(attempts)));
        let price = |(stock, balance): (&Name, _)| Some((stock.clone(), -solution.dual(balance)?));
        Some(Self {
            attempts: attempts.filter(|(_, it)| *it > FEWEST).map(|(place, it)| (place, it * 7.0 / DAYS)).collect(),
            rate: solution.objective() * 7.0 / DAYS,
            prices: balances.into_iter().filter_map(price).collect(),
        })
    }

    /// What a recipe is worth at the plan's prices, beyond the time that it takes. Above 0, it would improve the plan.
    pub fn surplus(&self, recipe: &Recipe, value: f64) -> f64 {
        let goods: f64 = self.prices.iter().map(|(stock, price)| price * recipe.change_in(stock)).sum();
        value + goods - self.rate / 7.0 * recipe.days.max(AN_INSTANT)
    }
}
