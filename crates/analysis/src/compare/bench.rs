//! Builds and runs the cases of a comparison.

use indexmap::IndexMap;
use serde::Serialize;

use super::Entrant;
use super::yardsticks::Yardsticks;
use crate::run::{CaseResult, Settings, run_case};
use crate::search::{Move, Plan};
use crate::sketch::Sketch;
use downtime_engine::stats::Measure;
use downtime_engine::{Figures, Knob, Method, Watch};
use downtime_rules::language::{Diagnostic, Diagnostics, Name, Span, parse_expression};
use downtime_rules::scenario::{Case, Character, NoFiles, Pair, Strategy};

/// The characters and settings that every system gets.
pub(super) struct Bench<'a> {
    pub entrants: &'a [Entrant],
    pub settings: Settings,
    pub watch: &'a Watch,
    pub classes: Vec<String>,
    pub levels: Vec<u32>,
    /// The classes and the levels, where the designer chose them.
    pub chosen: (bool, bool),
    extras: Vec<Pair>,
}

/// A stock character.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Who {
    pub class: String,
    pub level: u32,
}

/// An activity, with the options that differ from its defaults.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Way {
    pub activity: String,
    pub options: IndexMap<String, String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stint {
    Year,
    /// Whole attempts, until a week has passed.
    Week,
    Once,
}

/// A case that has been run.
#[derive(Clone, Debug)]
pub(super) struct Played {
    pub case: Case,
    pub result: CaseResult,
    /// What the character was given in order to qualify.
    pub granted: Vec<String>,
}

/// Where a figure comes from.
#[derive(Clone, Debug, Serialize)]
pub struct Source {
    pub method: Method,
    pub trials: Option<u64>,
    /// Whether it rests on a stand-in table.
    pub stand_in: bool,
    /// What the character was given in order to qualify.
    pub granted: Vec<String>,
}

impl Way {
    pub(super) fn new(activity: &Name) -> Self {
        Self { activity: activity.to_string(), options: IndexMap::new() }
    }

    pub(super) fn with(mut self, option: &str, value: &str) -> Self {
        self.options.insert(option.to_owned(), value.to_owned());
        self
    }

    /// "dc=20, cheat=true".
    pub fn options_in_words(&self) -> String {
        self.options.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(", ")
    }
}

impl std::fmt::Display for Way {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.options.len() {
            0 => write!(out, "{}", self.activity),
            _ => write!(out, "{} ({})", self.activity, self.options_in_words()),
        }
    }
}

impl std::fmt::Display for Who {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "level {} {}", self.level, self.class)
    }
}

impl Played {
    pub fn source(&self, figures: &Figures) -> Source {
        let (stand_in, granted) = (!self.result.stand_ins.is_empty(), self.granted.clone());
        Source { method: figures.method, trials: figures.trials, stand_in, granted }
    }
}

/// Gold, with goods at their value.
pub(super) fn gain(figures: &Figures) -> &Measure {
    figures.net_worth.as_ref().unwrap_or(&figures.gold)
}

impl<'a> Bench<'a> {
    pub fn new(
        entrants: &'a [Entrant],
        character: &[Pair],
        settings: &Settings,
        watch: &'a Watch,
    ) -> Result<Self, Diagnostics> {
        let first = entrants.first().ok_or_else(|| Diagnostic::new("there are no rulebooks to compare"))?;
        let yardsticks = Yardsticks(&first.library);
        let is = |pair: &Pair, key: &str| pair.owner.is_none() && &*Name::new(pair.key.text()) == key;
        let [classes, levels] = ["class", "level"].map(|key| character.iter().rfind(|pair| is(pair, key)));
        let class = |span: &Span, text: &str| class(span, text, &first.library);
        let bench = Self {
            entrants,
            settings: Settings { days_worked: true, timeline: false, ..*settings },
            watch,
            classes: classes.map_or_else(|| Ok(yardsticks.classes()), |pair| listed(pair, class))?,
            levels: levels.map_or_else(|| yardsticks.levels(), |pair| listed(pair, level))?,
            chosen: (classes.is_some(), levels.is_some()),
            extras: character.iter().filter(|pair| !is(pair, "class") && !is(pair, "level")).cloned().collect(),
        };
        for pair in &bench.extras {
            if is(pair, "foundry") {
                let problem = Diagnostic::at(&pair.key, "a comparison uses stock characters, and not an export");
                return Err(problem.help("choose them with `--class` and `--level`").into());
            }
            if entrants.iter().all(|entrant| read(entrant, pair).is_err()) {
                read(first, pair)?;
            }
        }
        Ok(bench)
    }

    pub fn yardsticks(&self) -> Yardsticks<'a> {
        Yardsticks(&self.entrants[0].library)
    }

    /// The level that verdicts are given at: the middle one, or the lower of two.
    pub fn usual_level(&self) -> u32 {
        self.levels[(self.levels.len() - 1) / 2]
    }

    /// A search costs more than all the rest, so it is made at several levels only if the designer names them.
    pub fn searched_levels(&self) -> Vec<u32> {
        if self.chosen.1 { self.levels.clone() } else { vec![self.usual_level()] }
    }

    /// Each class at each level, lowest level first.
    pub fn party(&self) -> Vec<Who> {
        let at = |&level: &u32| self.classes.iter().map(move |class| Who { class: class.clone(), level });
        self.levels.iter().flat_map(at).collect()
    }

    /// The designer's changes to a character apply wherever a rulebook knows the name.
    pub fn sketch(&self, entrant: &Entrant, who: &Who) -> Sketch {
        let own = self.extras.iter().filter(|pair| read(entrant, pair).is_ok());
        own.fold(Sketch::stock(&who.class, who.level.into()), |sketch, pair| {
            let owner = pair.owner.as_ref().map_or(String::new(), |owner| format!("{}.", owner.text()));
            sketch.with(&format!("{owner}{}", pair.key.text()), pair.value.text())
        })
    }

    /// The character under the entrant's rules, with nothing to do.
    pub fn idle(&self, entrant: &Entrant, sketch: &Sketch) -> Result<Case, Diagnostics> {
        let Entrant { library, changes, prices, .. } = entrant.clone();
        let name = ["class", "level"].map(|key| sketch.get(key).unwrap_or_default()).join(" ");
        let character = Character { name, ..sketch.character(&library)? };
        let strategy = Strategy { name: String::new(), steps: Vec::new(), until: None };
        Ok(Case { library, character, strategy, horizon: None, changes, prices })
    }

    /// Its names leave the rulebook out, so that two versions of it meet the same dice.
    fn case(&self, entrant: &Entrant, sketch: &Sketch, way: &Way, stint: Stint) -> Result<Case, Diagnostics> {
        let mut step = Move::new(&entrant.book.name, &Name::new(&way.activity));
        step.options = way.options.iter().map(|(name, value)| (Name::new(name), value.clone())).collect();
        let mut base = self.idle(entrant, sketch)?;
        match stint {
            Stint::Year => {}
            Stint::Week => base.strategy.until = Some(parse_expression(&Span::whole("a week", "elapsed >= 1 week"))?),
            Stint::Once => step = step.once(),
        }
        Ok(Plan::of([step]).lasting((stint != Stint::Once).then_some(52)).case(&base)?)
    }

    /// The options of a way. It is an error if the activity refuses the values that they were given.
    pub fn options(&self, entrant: &Entrant, sketch: &Sketch, way: &Way) -> Result<Vec<Knob>, Diagnostics> {
        let case = self.case(entrant, sketch, way, Stint::Once)?;
        Ok(downtime_engine::options(&case, &case.strategy.steps[0])?)
    }

    /// Runs a way, first giving the character any training or trait that it requires.
    pub fn play(&self, entrant: &Entrant, sketch: &Sketch, way: &Way, stint: Stint) -> Result<Played, Diagnostics> {
        let run = |sketch: &Sketch, granted| -> Result<Played, Diagnostics> {
            let case = self.case(entrant, sketch, way, stint)?;
            Ok(Played { result: run_case(&case, &self.settings, self.watch)?, case, granted })
        };
        let plain = run(sketch, Vec::new())?;
        let Some(fitted) = plain.result.ineligible.as_ref().and_then(|_| sketch.made_eligible(&plain.case, false))
        else {
            return Ok(plain);
        };
        let added = fitted.keys().iter().filter(|key| !sketch.keys().contains(key));
        run(&fitted, added.map(|(_, value)| Name::new(value).words()).collect())
    }

    /// The same case again, with more attempts.
    pub fn repeat(&self, played: &Played, times: u64) -> Result<CaseResult, Diagnostic> {
        let mut case = played.case.clone();
        case.strategy.name += " again";
        case.strategy.steps.iter_mut().for_each(|step| step.times = Some(times));
        run_case(&case, &self.settings, self.watch)
    }

    pub fn play_as(&self, entrant: &Entrant, who: &Who, way: &Way, stint: Stint) -> Result<Played, Diagnostics> {
        self.play(entrant, &self.sketch(entrant, who), way, stint)
    }
}

fn read(entrant: &Entrant, pair: &Pair) -> Result<(), Diagnostics> {
    Character::from_pairs("", std::slice::from_ref(pair), &entrant.library, &NoFiles).map(drop)
}

/// The values between the commas, each once.
fn listed<T: Ord>(pair: &Pair, read: impl Fn(&Span, &str) -> Result<T, Diagnostic>) -> Result<Vec<T>, Diagnostic> {
    let values = pair.value.text().split(',').map(|text| read(&pair.value, text.trim()));
    Ok(values.collect::<Result<std::collections::BTreeSet<T>, _>>()?.into_iter().collect())
}

fn class(span: &Span, text: &str, library: &downtime_rules::rulebook::Library) -> Result<String, Diagnostic> {
    let (name, known) = (Name::new(text), downtime_rules::scenario::class_names(library));
    if known.contains(&&*name) { Ok(name.to_string()) } else { Err(Diagnostic::unknown(span, "class", &name, known)) }
}

fn level(span: &Span, text: &str) -> Result<u32, Diagnostic> {
    text.parse().ok().filter(|level| (1..=20).contains(level)).ok_or_else(|| {
        Diagnostic::at(span, format!("`{text}` is not a level from 1 to 20")).help("write them like `1,5,11`")
    })
}
