//! The options that a strategy leaves open, and the strategies that come of choosing them.

use indexmap::{IndexMap, IndexSet};

use crate::thresholds::MOST_LISTED;
use crate::{Breadth, Literal, Parameter, Variant, activity_of};
use downtime_engine::KnobChoices;
use downtime_rules::language::Name;

/// Up to this many combinations of options are all tried. More are tried one option at a time.
pub const MOST_COMBINATIONS: usize = 24;

/// Steps that have an option of the same name choose it together.
#[derive(Clone, Debug)]
pub struct OpenOption {
    pub name: Name,
    /// As the first of those steps has it.
    pub parameter: Parameter,
    /// The place of each step that has it, with the values to try there. The first of them is its default.
    steps: Vec<(usize, Vec<Literal>)>,
}

impl OpenOption {
    /// The player's choices. Lists come before amounts, since a stake that is turned down to nothing would hide what
    /// the others do.
    pub fn all(variant: &Variant, breadth: Breadth) -> Vec<Self> {
        Self::with_givens(variant, breadth).into_iter().filter(|option| !option.parameter.is_given()).collect()
    }

    /// The variant in each circumstance that its rules list. These are not the player's to choose.
    pub fn circumstances(variant: &Variant, breadth: Breadth) -> Vec<Variant> {
        let givens = Self::with_givens(variant, breadth).into_iter();
        givens
            .filter(|it| it.parameter.is_given() && it.parameter.is_listed())
            .flat_map(|it| it.variants(variant))
            .collect()
    }

    fn with_givens(variant: &Variant, breadth: Breadth) -> Vec<Self> {
        let Ok(case) = variant.case() else { return Vec::new() };
        let mut options: IndexMap<(Name, bool), Self> = IndexMap::new();
        for (place, step) in case.strategy.steps.iter().enumerate() {
            // A share of the purse is slow to run, and makes sense only where it is put to work.
            let is_income = activity_of(&case.library, step).is_some_and(|activity| activity.is_income());
            let can_stake = breadth == Breadth::Bold && case.character.gold.is_some() && is_income;
            for (name, parameter) in Parameter::options(&case, step).unwrap_or_default() {
                if !variant.steps[place].options.contains_key(&name) {
                    let stake = parameter.share_of_purse().filter(|_| can_stake);
                    let values = parameter.now.clone().into_iter().chain(parameter.candidates(&case, breadth));
                    let key = (name.clone(), parameter.is_given());
                    let option = options.entry(key).or_insert(Self { name, parameter, steps: Vec::new() });
                    option.steps.push((place, values.chain(stake).collect()));
                }
            }
        }
        options.sort_by_key(|_, option| !option.parameter.is_listed());
        options.into_values().collect()
    }

    /// The same, once so many steps have been put before its own.
    pub fn shifted(mut self, by: usize) -> Self {
        self.steps.iter_mut().for_each(|(place, _)| *place += by);
        self
    }

    /// Whether it lists more values than are tried.
    pub fn is_cut_short(&self) -> bool {
        matches!(&self.parameter.choices, KnobChoices::Listed(all) if all.len() > MOST_LISTED)
    }

    /// The variant at each value, the defaults first.
    pub fn variants(&self, variant: &Variant) -> Vec<Variant> {
        let at = |value: &Literal| {
            let mut variant = variant.clone();
            for (place, values) in &self.steps {
                let options = &mut variant.steps[*place].options;
                if *value != values[0] && values.contains(value) {
                    options.insert(self.name.clone(), value.clone());
                } else {
                    options.remove(&self.name);
                }
            }
            variant
        };
        Vec::from_iter(self.steps.iter().flat_map(|(_, values)| values).map(at).collect::<IndexSet<_>>())
    }
}

/// Every combination of the options, if there are few enough.
pub fn combinations(start: &Variant, options: &[OpenOption]) -> Option<Vec<Variant>> {
    options.iter().try_fold(vec![start.clone()], |variants, option| {
        let more: Vec<Variant> = variants.iter().flat_map(|variant| option.variants(variant)).collect();
        (more.len() <= MOST_COMBINATIONS).then_some(more)
    })
}

/// Each two listed options at all of their values, the shortest lists first, for as long as there are no more than `most`.
pub fn pairs(start: &Variant, options: &[OpenOption], most: usize) -> Vec<Variant> {
    let mut listed = Vec::from_iter(options.iter().filter(|option| option.parameter.is_listed()));
    listed.sort_by_cached_key(|option| option.variants(start).len());
    let mut variants = IndexSet::new();
    for (one, other) in
        listed.iter().enumerate().flat_map(|(place, one)| listed[..place].iter().map(move |it| (one, it)))
    {
        let before = variants.len();
        variants.extend(one.variants(start).iter().flat_map(|variant| other.variants(variant)));
        variants.truncate(if variants.len() > most { before } else { most });
    }
    Vec::from_iter(variants)
}

/// The variant with one amount that it has changed put back, and another at each of its values. Where two amounts buy
/// the same thing, as time and gold may, changing one at a time cannot move from one to the other.
pub fn trades(variant: &Variant, options: &[OpenOption]) -> Vec<Variant> {
    let amounts = options.iter().filter(|option| !option.parameter.is_listed());
    let put_back = amounts.map(|option| (option, option.variants(variant).swap_remove(0)));
    let changed = Vec::from_iter(put_back.filter(|(_, without)| without != variant));
    let pairs = changed.iter().flat_map(|one| changed.iter().map(move |(other, _)| (one, other)));
    pairs
        .filter(|((one, _), other)| one.name != other.name)
        .flat_map(|((_, without), other)| other.variants(without))
        .collect()
}
