//! The steps that best play picks among: each activity, with each combination of its options.

use indexmap::IndexSet;
use serde::Serialize;

use crate::{Action, ActivityInfo, Breadth, Literal, Parameter, Slot, Variant};
use downtime_engine::KnobChoices;
use downtime_rules::language::Name;

pub const MOST_WAYS: usize = 1200;
/// The most values of a range that are tried. Each is tried in turn, until the ways are few enough.
const MOST_VALUES: [i64; 3] = [1001, 101, 0];

/// An activity with a value for every option.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Way {
    /// Sets only those that are not at their defaults.
    pub plain: Action,
    /// Sets them all, which leaves none for best play to pick.
    pub fixed: Action,
}

/// An option that was not tried at every value that it can take.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Sampled {
    pub activity: String,
    pub option: String,
    /// As a scenario would write them. Amounts are in rising order.
    pub values: Vec<String>,
}

/// `None` if there are too many. A range is sure to be tried at the values that the `leaders` have.
pub(super) fn all(
    start: &Variant,
    activities: &[&ActivityInfo],
    leaders: &[&Action],
) -> Option<(Vec<Way>, Vec<Sampled>)> {
    let values = |usual: &Action, name: &Name, option: &Parameter, most: i64| {
        let own = leaders.iter().filter(|step| step.is_same_activity(usual));
        values(start, option, most, own.filter_map(|step| step.options.get(name)))
    };
    let opened =
        Vec::from_iter(activities.iter().map(|it| (&it.usual, open_options(start, &it.usual).unwrap_or_default())));
    let count = |most: i64| {
        let ways = |(usual, options): &(&Action, Vec<(Name, Parameter)>)| {
            options.iter().map(|(name, option)| values(usual, name, option, most).0.len() as f64).product::<f64>()
        };
        opened.iter().map(ways).sum::<f64>()
    };
    let most = MOST_VALUES.into_iter().find(|most| count(*most) <= MOST_WAYS as f64)?;
    let (mut ways, mut sampled) = (Vec::new(), IndexSet::new());
    for (usual, _) in &opened {
        ways.extend(expanded(start, usual, &mut |name, option| {
            let (tried, is_whole) = values(usual, name, option, most);
            let mut sorted = tried.clone();
            sorted.sort_by(|one, other| one.number.partial_cmp(&other.number).unwrap_or(std::cmp::Ordering::Equal));
            let (activity, values) = (usual.activity.words(), sorted.into_iter().map(|it| it.text).collect());
            sampled.extend((!is_whole).then(|| Sampled { activity, option: name.to_string(), values }));
            tried
        }));
    }
    (ways.len() <= MOST_WAYS).then(|| (ways, Vec::from_iter(sampled)))
}

/// A step with the options that it has.
pub(super) fn only(start: &Variant, step: &Action) -> Vec<Way> {
    expanded(start, step, &mut |_, option| Vec::from_iter(option.now.clone()))
}

/// The player's choices that a step does not set. `None` if the rules refuse those that it does.
fn open_options(start: &Variant, step: &Action) -> Option<Vec<(Name, Parameter)>> {
    let case = start.doing([step.clone()]).case().ok()?;
    let mut options = Parameter::options(&case, &case.strategy.steps[0]).ok()?;
    options.retain(|(name, option)| !option.is_given() && !step.options.contains_key(name));
    Some(options)
}

/// Earlier options can change what a later one offers, so each is looked at with those before it set.
fn expanded(start: &Variant, step: &Action, values: &mut dyn FnMut(&Name, &Parameter) -> Vec<Literal>) -> Vec<Way> {
    let mut ways = vec![Way { plain: step.clone(), fixed: step.clone() }];
    for (name, _) in open_options(start, step).unwrap_or_default() {
        for way in std::mem::take(&mut ways).into_iter().take(MOST_WAYS + 1) {
            let mut options = open_options(start, &way.fixed).into_iter().flatten();
            let Some((_, option)) = options.find(|(other, _)| *other == name) else { continue };
            for value in values(&name, &option) {
                let is_default = option.now.as_ref() == Some(&value);
                let is_picked = option.is_listed() && !holds_a_list(&option);
                let with = |step: &Action, is_set| if is_set { step.with(&name, value.clone()) } else { step.clone() };
                ways.push(Way {
                    plain: with(&way.plain, !is_default),
                    fixed: with(&way.fixed, is_picked || !is_default),
                });
            }
        }
    }
    ways.retain(|way| open_options(start, &way.fixed).is_some());
    ways
}

fn holds_a_list(option: &Parameter) -> bool {
    matches!(option.slot, Slot::Option { is_list: true, .. })
}

/// The values to try, with the default first, and whether they are all that the option can take.
fn values<'a>(
    start: &Variant,
    option: &Parameter,
    most: i64,
    leading: impl Iterator<Item = &'a Literal>,
) -> (Vec<Literal>, bool) {
    let is_percentage = option.scale.as_ref().is_some_and(|scale| scale.percent);
    let (others, is_whole) = match (&option.choices, option.whole_values(most).filter(|_| !is_percentage)) {
        _ if holds_a_list(option) => (Vec::new(), false),
        (KnobChoices::Listed(_), _) => (option.values(start.library()).unwrap_or_default(), true),
        (_, Some(all)) => (all, option.scale.as_ref().is_some_and(|scale| scale.whole)),
        _ => {
            let stepped = option.values(start.library()).ok().filter(|_| most > 0);
            (stepped.unwrap_or_else(|| option.candidates(start.base(), Breadth::Bold)), false)
        }
    };
    let leading = leading.filter(|value| value.amount().is_some()).cloned();
    (Vec::from_iter(IndexSet::<_>::from_iter(option.now.clone().into_iter().chain(others).chain(leading))), is_whole)
}
