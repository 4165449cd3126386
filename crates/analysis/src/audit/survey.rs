//! The characters and options that one activity is tried with.

use std::sync::Arc;

use indexmap::IndexSet;

use super::lab::{Lab, Probe};
use crate::compare::Comparison;
use crate::search::{Daring, Dial, Plan, Pursuit, combinations};
use crate::sketch::{Reads, Sketch, label, whole};
use downtime_engine::Line;
use downtime_engine::parallel;
use downtime_rules::language::Name;
use downtime_rules::language::syntax::{PossessionKind, StatementKind};

const LEVEL: &str = "level";
/// How far a rulebook's own number is raised: for a capable character, for a master, and at the top of a curve.
const OWN_STEPS: [i64; 3] = [1, 3, 4];

pub(super) struct Survey<'a> {
    pub lab: &'a Lab<'a>,
    pub pursuit: &'a Pursuit<'a>,
    pub reads: Reads,
    /// With the default options.
    pub usual: Plan,
    /// Someone with nothing but what the activity requires.
    pub ordinary: Probe,
    /// A beginner who is trained for it, and as gifted as the best of the stock party.
    pub capable: Sketch,
    /// The same at the last level that is compared.
    pub master: Sketch,
    pub dials: Vec<Dial>,
    /// How it goes as a character grows, if it reads anything that does.
    pub growth: Option<Ladder>,
}

pub(super) struct Ladder {
    /// "level", or a number of the rulebook's own.
    pub label: String,
    pub rungs: Vec<(i64, Probe)>,
}

impl<'a> Survey<'a> {
    pub fn new(lab: &'a Lab<'a>, pursuit: &'a Pursuit<'a>, party: &Comparison) -> Self {
        let (usual, nobody) = (pursuit.steady(), Sketch::default());
        let ordinary = lab.qualified(&nobody, &usual, true);
        let mut survey = Self {
            lab,
            pursuit,
            reads: Reads::of(lab.book, &pursuit.reach),
            dials: Dial::all(&usual, &lab.bench(&ordinary.who).case, Daring::Modest),
            usual,
            ordinary,
            capable: nobody.clone(),
            master: nobody,
            growth: None,
        };
        survey.capable = survey.gifted(party, party.levels.first(), OWN_STEPS[0]);
        survey.master = survey.gifted(party, party.levels.last(), OWN_STEPS[1]);
        survey.growth = survey.by_level(party).or_else(|| survey.by_own_number());
        survey
    }

    /// Whether a number is the basics' own, and so one that stock characters have.
    pub fn is_basic(&self, name: &Name) -> bool {
        let basic = self.lab.case.library.basics().possessions.get(name);
        basic.zip(self.lab.book.possessions.get(name)).is_some_and(|(basic, own)| Arc::ptr_eq(basic, own))
    }

    pub fn label(&self, name: &Name) -> String {
        self.lab.book.possessions.get(name).map_or_else(|| name.words(), |found| label(found))
    }

    fn gifted(&self, party: &Comparison, level: Option<&u32>, own_step: i64) -> Sketch {
        let (library, level) = (&self.lab.case.library, i64::from(level.copied().unwrap_or(1)));
        let is_ability =
            |name: &Name| library.basics().possessions.get(name).is_some_and(|it| it.kind == PossessionKind::Ability);
        let members = party.classes.iter().filter_map(|class| Sketch::stock(class, level).character(library).ok());
        let scores = members.flat_map(|it| it.possessions).filter(|(name, _)| is_ability(name));
        let best_score = scores.filter_map(|(_, score)| whole(&score)).max();
        let raised = self.reads.numbers.iter().fold(Sketch::default(), |sketch, (name, range)| {
            let value = match self.is_basic(name) {
                true if is_ability(name) => best_score,
                true => Some(level).filter(|_| &**name == LEVEL),
                false => Some(range.start() + own_step),
            };
            value.filter(|value| value > range.start()).map_or(sketch.clone(), |value| sketch.with(name, value))
        });
        let listed = self.reads.listed_skills.iter().take(usize::from(self.reads.skills.is_empty()));
        self.reads.skills.iter().chain(listed).fold(raised, |sketch, skill| sketch.with("proficient", skill))
    }

    /// The member of the stock party who does best at it, at each level.
    fn by_level(&self, party: &Comparison) -> Option<Ladder> {
        self.reads.numbers.iter().find(|(name, _)| self.is_basic(name))?;
        let at = |class: &str, level: u32| self.lab.qualified(&Sketch::stock(class, level.into()), &self.usual, false);
        let merit = |probe: &Probe| match self.pursuit.is_income() {
            true => Some(probe.pay()?.mean),
            false => Some(-probe.figures()?.days.mean - probe.who.keys().len() as f64 * 1e-6),
        };
        let tried = parallel::each(&party.classes, |class| (class, merit(&at(class, party.level))));
        let able = tried.into_iter().rev().filter_map(|(class, merit)| Some((class, merit?)));
        let (class, _) = able.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let rungs = parallel::each(&party.levels, |&level| (level.into(), at(class, level)));
        Some(Ladder { label: LEVEL.to_owned(), rungs })
    }

    fn by_own_number(&self) -> Option<Ladder> {
        let (name, range) = self.reads.numbers.iter().find(|(name, _)| !self.is_basic(name))?;
        Some(self.ladder(name, self.label(name), *range.start()..=range.start() + OWN_STEPS[2]))
    }

    /// The ordinary character with one key at each value.
    pub fn ladder(&self, key: &str, label: String, values: std::ops::RangeInclusive<i64>) -> Ladder {
        let rung = |&value: &i64| (value, self.lab.run(&self.ordinary.who.with(key, value), &self.usual));
        Ladder { label, rungs: parallel::each(&Vec::from_iter(values), rung) }
    }

    pub fn grown(&self) -> impl Iterator<Item = &Probe> {
        self.growth.iter().flat_map(|ladder| &ladder.rungs).map(|(_, probe)| probe)
    }

    /// That character's run, or the ordinary one's where a gift gets in the way, as in learning what is already known.
    pub fn tried_by(&self, who: &Sketch, plan: &Plan) -> Probe {
        let own = self.lab.qualified(who, plan, true);
        if own.tried.figures().is_some() { own } else { self.lab.qualified(&Sketch::default(), plan, true) }
    }

    /// The defaults, then each other value of each option that lists its values.
    pub fn choices(&self) -> Vec<Plan> {
        let listed = self.dials.iter().filter(|dial| dial.listed).flat_map(|dial| dial.turns(&self.usual));
        Vec::from_iter(std::iter::once(self.usual.clone()).chain(listed).collect::<IndexSet<_>>())
    }

    /// Every combination of options if there are few, and otherwise each value of each in turn.
    pub fn variants(&self) -> Vec<Plan> {
        let singly = self.dials.iter().flat_map(|dial| dial.turns(&self.usual));
        let together = combinations(&self.usual, &self.dials).filter(|_| !self.pursuit.is_income());
        let all = self.choices().into_iter().chain(singly).chain(together.into_iter().flatten());
        Vec::from_iter(all.collect::<IndexSet<_>>())
    }

    /// The first such statement, or else the activity's own line.
    pub fn line(&self, wanted: impl Fn(&StatementKind) -> bool) -> Line {
        Line::from(self.pursuit.reach.first(wanted).map_or(&self.pursuit.activity.name.span, |found| &found.span))
    }

    pub fn earning_line(&self) -> Line {
        self.line(|kind| matches!(kind, StatementKind::Earn(_)))
    }
}
