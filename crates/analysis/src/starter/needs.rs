//! What a character must be given before an activity can be tried at all.

use crate::economy::supplied;
use crate::run::{Approach, Inquiry, Settings};
use crate::{ActivityInfo, Build, Runner, Variant};
use downtime_engine::Watch;
use downtime_rules::scenario::Case;

/// Enough to see whether an attempt starts.
const TRIALS: u64 = 200;

/// For the case's first step, with its usual options.
pub fn needs(case: &Case) -> Build {
    let watch = Watch::default();
    let inquiry = Inquiry::new(&watch);
    let runner =
        Runner::budgeted(Settings { trials: TRIALS, approach: Approach::Means, ..Settings::default() }, &inquiry);
    let given = case.strategy.steps.first().and_then(|step| {
        let all = ActivityInfo::all(&case.library, case.library.get(&step.rulebook)?);
        let activity = all.iter().find(|activity| *activity.name() == step.activity)?;
        Some(supplied(&runner, &Variant::of(case.clone()).doing([activity.usual.once()]), activity).variant.who)
    });
    given.unwrap_or_default()
}
