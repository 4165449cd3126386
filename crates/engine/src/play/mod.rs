//! Best play: finds the policy that serves a strategy's aim best, and writes it into the program as plain tests.
//!
//! The program is a Markov decision process. `relevant` strips it of whatever cannot bear on the aim, `states` and
//! `moments` find what some play can reach, `values` works backwards from the end, and `tree` turns the choices into
//! tests. `guide` finds a few `rules` that come close, and `advice` names their `terms`.

mod advice;
mod course;
mod effort;
mod goal;
mod guide;
mod moments;
mod relevant;
mod rules;
mod states;
mod terms;
mod tree;
mod values;

use std::sync::Arc;

pub use advice::{Advice, ChoiceAdvice, Circumstance, Guide, PlayRule};

use self::course::Visit;
use self::effort::Effort;
use self::goal::Goal;
use self::states::States;
use self::tree::{Decisions, Test, Tree};
use crate::lower::{Detail, Form, Lowered, lower_with_sites};
use crate::model::Model;
use crate::program::{Expr, Instruction, Liveness, Op, Operation, Program, Role, Value, Var};
use downtime_rules::language::{Diagnostic, Span};
use downtime_rules::scenario::Case;

/// A place where the player chooses. Until it is frozen, it sets its variable to a list: the written play, then the
/// limits of its form.
#[derive(Clone, Debug)]
pub struct Site {
    pub var: Var,
    pub form: Form,
    pub span: Span,
    /// `None` for the pick of a step.
    pub question: Option<String>,
    /// The step that it is part of, in words.
    pub step: String,
    /// For the pick of a step, what each number stands for: the step's place in the strategy, and its words.
    pub steps: Vec<(usize, String)>,
}

impl Site {
    /// The place of its instruction, with the list's items.
    fn find<'a>(&self, program: &'a Program) -> Option<(usize, &'a [Expr])> {
        program.code.iter().enumerate().find_map(|(at, instruction)| match &instruction.op {
            Op::Set(var, Expr::Apply(Operation::List, parts, _)) if *var == self.var => Some((at, &**parts)),
            _ => None,
        })
    }
}

/// What to choose at each site. It fits any program of its case, whatever else that records.
#[derive(Debug, Default)]
pub struct Policy {
    /// The role of each variable in the program that was solved.
    roles: Vec<Role>,
    /// `None` where the choice never comes up, or makes no difference.
    trees: Vec<Option<Tree>>,
    pub advice: Advice,
}

/// What best play comes to and how it chooses, without running it. It takes only a `share` of the usual limits, and
/// gives up as soon as it seems sure to pass them.
pub fn best_play(case: &Case, share: f64) -> Result<Advice, Diagnostic> {
    Ok(Policy::within(case, &lower_with_sites(case, Detail::default())?, Some(share))?.advice)
}

impl Model {
    /// `None` unless the strategy asks for best play.
    pub fn policy(&self) -> Option<&Arc<Policy>> {
        self.lowered.known.policy.as_ref()
    }
}

impl Policy {
    pub fn find(case: &Case, lowered: &Lowered) -> Result<Arc<Self>, Diagnostic> {
        Self::within(case, lowered, None).map(Arc::new)
    }

    /// With a share of the limits, only its advice is made.
    fn within(case: &Case, lowered: &Lowered, share: Option<f64>) -> Result<Self, Diagnostic> {
        if lowered.ineligible.is_some() {
            return Ok(Self::default());
        }
        let (goal, sites) = (Goal::of(case, &lowered.program)?, &lowered.sites);
        let program = relevant::part_of(&lowered.program, &goal, sites);
        let advice = Advice { most: goal.sign > 0.0, figure: goal.name.clone(), ..Advice::default() };
        if sites.iter().all(|site| site.find(&program).is_none()) {
            return Ok(Self { advice: Advice { is_proved: true, ..advice }, ..Self::default() });
        }
        let too_large = || too_many(&program.goal, "the rules keep too many things in mind at once");
        let liveness = Liveness::of(&program).ok_or_else(too_large)?;
        let layout = crate::graph::Layout::candidates(&program).into_iter().next().ok_or_else(too_large)?;
        let effort = Effort::new(share.unwrap_or(1.0), Some(program.horizon).filter(|_| !lowered.has_goal));
        let mut states = States::new(&program, &liveness, &layout, &goal, sites, effort);
        let solution = values::solve(&mut states, lowered.has_goal)?;

        let decision = |visit: &Visit| {
            let (_, offer) = states.offer(visit.state);
            (states.knowing(visit.state, visit.time), offer.choices[usize::from(visit.pick)].clone())
        };
        let tree = |(site, visits): (&Site, &Vec<Visit>)| {
            let too_intricate = || too_many(&site.span, "the best choice here follows no pattern that can be kept");
            let tree = || Decisions::new(&program, visits.iter().map(decision)).tree().ok_or_else(too_intricate);
            (share.is_none() && !visits.is_empty()).then(tree).transpose()
        };
        Ok(Self {
            roles: program.variables.iter().map(|it| it.role.clone()).collect(),
            trees: sites.iter().zip(&solution.visits).map(tree).collect::<Result<_, _>>()?,
            advice: advice.on(case, lowered, &states, &solution)?,
        })
    }

    /// Replaces each site with the tests that make its choice.
    pub fn freeze(&self, program: &mut Program, sites: &[Site]) {
        // What else a program records has roles of its own, so the variables of one role come in the same order.
        let own = |var: Var| {
            let (role, all) = (&self.roles[var], &program.variables);
            let earlier = self.roles[..var].iter().filter(|other| *other == role).count();
            (0..all.len()).filter(|&var| all[var].role == *role).nth(earlier)
        };
        let mut replacements = vec![Vec::new(); program.code.len()];
        for (place, site) in sites.iter().enumerate() {
            let Some((at, parts)) = site.find(program) else { continue };
            match self.trees.get(place).and_then(Option::as_ref) {
                Some(tree) => write_out(tree, site, &own, 3 * tree.leaves() - 1, &mut replacements[at]),
                None => replacements[at].push(Op::Set(site.var, parts[0].clone())),
            }
        }
        let lengths = replacements.iter().map(|ops| ops.len().max(1));
        let places = Vec::from_iter(lengths.scan(0, |next, length| Some(std::mem::replace(next, *next + length))));
        program.retarget(|place| places[place]);
        for (instruction, ops) in std::mem::take(&mut program.code).into_iter().zip(replacements) {
            let (start, span) = (program.code.len(), instruction.span.clone());
            program.code.extend(ops.is_empty().then_some(instruction));
            program.code.extend(
                ops.into_iter()
                    .map(|op| match op {
                        Op::Branch(test, targets) => Op::Branch(test, targets.map(|to| start + to)),
                        Op::Jump(to) => Op::Jump(start + to),
                        op => op,
                    })
                    .map(|op| Instruction { op, span: span.clone() }),
            );
        }
        program.tidy();
    }
}

/// Places count from the tree's first operation, and `end` is the one after its last.
fn write_out(tree: &Tree, site: &Site, own: &dyn Fn(Var) -> Option<Var>, end: usize, ops: &mut Vec<Op>) {
    match tree {
        Tree::Leaf(choice) => ops.extend([Op::Set(site.var, Expr::Const(choice.clone())), Op::Jump(end)]),
        Tree::Split(var, test, sides) => {
            let (operation, other) = match test {
                Test::AtLeast(least) => (Operation::AT_LEAST, least.clone()),
                Test::Among(values) => (Operation::In, Value::List(values.as_slice().into())),
            };
            let read = own(*var).map_or(Expr::Const(Value::Nothing), Expr::Var);
            let next = ops.len() + 1;
            let test = Expr::apply(operation, [read, Expr::Const(other)], &site.span);
            ops.push(Op::Branch(test, [next + 3 * sides[0].leaves() - 1, next]));
            sides.iter().for_each(|side| write_out(side, site, own, end, ops));
        }
    }
}

fn too_many(at: &Span, why: &str) -> Diagnostic {
    Diagnostic::at(at, format!("there are too many situations to work out best play: {why}")).help(
        "shorten the horizon, fix some options with `with`, round the amounts or leave out the purse; \
         or leave out `play`, and let `best` search for a good strategy",
    )
}
