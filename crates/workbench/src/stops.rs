//! The values at which a slider can rest.

use std::collections::BTreeSet;

use downtime_rules::quantity::{Amount, Dimension, Number};

const ABOUT_THIS_MANY: f64 = 30.0;
/// How far the slider of a plain number goes when nothing limits it: far enough for a level or an ability.
const PLAIN_REACH: i64 = 20;

/// Round values between the ends, with the ends and the present value among them. `usual` sizes an open end.
pub fn stops(value: &Amount, usual: &Amount, low: Option<&Amount>, high: Option<&Amount>) -> Vec<Amount> {
    let known = [Some(value), Some(usual), low, high].into_iter().flatten();
    let dimension = known.clone().map(|amount| amount.dimension).find(|found| *found != Dimension::PLAIN);
    let dimension = dimension.unwrap_or(Dimension::PLAIN);
    let whole = known.clone().all(|amount| amount.number.to_whole().is_some());
    let least = if whole && dimension == Dimension::PLAIN { Number::ONE } else { Number::ZERO };
    let low = low.map_or_else(|| least.min(usual.number.clone()), |low| low.number.clone());
    let high = high.map(|high| high.number.clone()).unwrap_or_else(|| {
        let times = |factor| &usual.number.clone().max(low.clone()) * &Number::whole(factor);
        let reach = match dimension {
            Dimension::PLAIN if whole => times(2).max(Number::whole(PLAIN_REACH)),
            _ if times(1).is_zero() => Number::whole(PLAIN_REACH),
            _ => times(4),
        };
        if value.number > reach { &value.number * &Number::whole(2) } else { reach }
    });
    let span = (&high - &low).to_f64();
    let mut values = BTreeSet::from([low.clone(), high.clone(), value.number.clone()]);
    if let Some(step) = round_step(span).map(|step| if whole && span >= 2.0 { step.max(Number::ONE) } else { step }) {
        let first = low.checked_div(&step).map(|steps| &steps.ceil() * &step);
        values.extend(std::iter::successors(first, |last| Some(last + &step)).take_while(|next| *next < high));
    }
    values.into_iter().map(|number| Amount { number, dimension }).collect()
}

/// 1, 2 or 5 times a power of ten.
fn round_step(span: f64) -> Option<Number> {
    let rough = Some(span / ABOUT_THIS_MANY).filter(|rough| (1e-9..1e15).contains(rough))?;
    let power = rough.log10().floor() as i32;
    let digit = [1, 2, 5].into_iter().find(|digit| *digit as f64 * 10f64.powi(power) >= rough).unwrap_or(10);
    let scale = 10i64.pow(power.unsigned_abs());
    Some(if power < 0 { Number::fraction(digit, scale) } else { Number::whole(digit * scale) })
}
