//! Turns a program's instructions into blocks of steps.

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Arithmetic, Block, Call, Code, Comparison, Exit, Held, ONES, RANDOM, Step, Term, ZEROS};
use super::form::{Form, Numbered, Symbols};
use super::order::Order;
use super::switches::{self, Switch};
use super::types::{Type, Types};
use crate::budget::Ticks;
use crate::program::{Expr, Liveness, Op, Operation, Program, Value, Var};
use downtime_rules::language::Span;

pub struct Compiler<'a> {
    pub types: Types,
    pub symbols: Symbols<'a>,
    /// Of the block at hand.
    pub steps: Vec<Step>,
    pub calls: Vec<Call>,
    /// The lanes for which the expression at hand is worked out, and its rule.
    pub lanes: usize,
    pub rule: &'a Span,
    /// Where each variable is. One that a `Let` binds is wherever its value was put.
    pub variables: FxHashMap<Var, Held>,
    pub may_be_unset: FxHashSet<Var>,
    /// The first that is none of the program's, and so is free for a call's arguments.
    pub spare_variable: Var,
    /// How many are in use. Each instruction's own are free again for the next.
    registers: usize,
    masks: usize,
}

/// The code, and the symbols that it names.
pub fn compile(program: &Program) -> (Code, Numbered) {
    let liveness = Liveness::of(program);
    let matters = |var: Var, at: usize| {
        program.variables[var].is_output || liveness.as_ref().is_none_or(|live| live.is_live(var, at))
    };
    let assignments: Vec<Option<(Var, Expr)>> = program.code.iter().map(|it| assignment(&it.op, &it.span)).collect();
    let starts =
        (0..program.variables.len()).map(|var| Some(&program.variables[var].start).filter(|_| matters(var, 0)));
    let starts: Vec<Option<&Value>> = starts.collect();
    let types = Types::infer(
        starts.iter().map(|start| start.map(Type::of).unwrap_or_default()).collect(),
        &assignments.iter().flatten().map(|(var, value)| (*var, value)).collect::<Vec<_>>(),
    );

    let order = Order::of(program);
    let mut masks = order.heads.len();
    let switches = switches::find(program, &starts, &mut masks);

    let cleared = program.code.iter().flat_map(|it| if let Op::Clear(vars) = &it.op { &vars[..] } else { &[] });
    let unset = (0..starts.len()).filter(|&var| starts[var] == Some(&Value::Unset));
    let no_symbols = Numbered::default();
    let mut compiler = Compiler {
        types,
        symbols: Symbols::beyond(&no_symbols),
        steps: Vec::new(),
        calls: Vec::new(),
        lanes: 0,
        rule: &program.goal,
        variables: FxHashMap::default(),
        may_be_unset: unset.chain(cleared.clone().copied()).collect(),
        spare_variable: program.variables.len(),
        registers: RANDOM + 1,
        masks,
    };
    let set = assignments.iter().flatten().map(|(var, _)| *var).chain(cleared.copied());
    for var in (0..starts.len()).filter(|&var| starts[var].is_some()).chain(set) {
        if !compiler.variables.contains_key(&var) && !switches.contains_key(&var) {
            let held = Held { register: compiler.register(), form: Form::of(compiler.types.variable(var)) };
            compiler.variables.insert(var, held);
        }
    }
    let variables: Vec<Option<Held>> = (0..starts.len()).map(|var| compiler.variables.get(&var).cloned()).collect();
    let starts = starts.iter().zip(&variables).filter_map(|(start, held)| start.zip(held.as_ref()));
    let starts = starts.map(|(start, held)| (held.register, held.form.encode(start.clone(), &mut compiler.symbols)));
    let (starts, lasting) = (starts.collect(), compiler.registers);
    let (blocks, calls) = Default::default();
    let mut code = Code { blocks, calls, variables, starts, switches, registers: lasting, masks };

    let block_at = |to: usize| order.block_reached(program, to);
    for (block, &head) in order.heads.iter().enumerate() {
        let mut at = head;
        compiler.lanes = block;
        let exit = loop {
            (compiler.rule, compiler.registers, compiler.masks) = (&program.code[at].span, lasting, masks);
            let mut exit = None;
            match &program.code[at].op {
                Op::Set(var, Expr::Const(value)) if let Some(switch) = code.switches.get(var) => {
                    compiler.turn(switch, value)
                }
                Op::Branch(test, targets)
                    if let [var] = test.reads()[..]
                        && let Some(switch) = code.switches.get(&var) =>
                {
                    let holds = |value: &Value| switches::verdict(program, test, var, value) == Some(true);
                    exit = Some(compiler.branch_by(switch, holds, targets.map(block_at)))
                }
                op @ (Op::Set(..) | Op::Add(..)) if let Some((var, value)) = &assignments[at] => match op {
                    _ if !matters(*var, at + 1) => op.expr().into_iter().for_each(|it| compiler.keep_faults_of(it)),
                    Op::Add(..) => compiler.add(*var, value),
                    _ => compiler.store(*var, value),
                },
                Op::Clear(vars) => vars.iter().for_each(|&var| compiler.store(var, &Expr::Const(Value::Unset))),
                Op::Branch(condition, targets) => exit = Some(compiler.branch(condition, targets.map(block_at))),
                Op::Jump(to) => exit = Some(Exit::Jump(block_at(*to))),
                Op::End(ending) => exit = Some(Exit::End(*ending)),
                Op::Set(..) | Op::Add(..) | Op::Begin(_) | Op::TestUntil => {}
            }
            (code.registers, code.masks) = (code.registers.max(compiler.registers), code.masks.max(compiler.masks));
            at += 1;
            if let Some(exit) = exit.or(order.block_at(at).map(Exit::Jump)) {
                break exit;
            }
        };
        let ticks = Ticks::BATCH / 3 + compiler.steps.iter().map(Step::ticks).sum::<u64>();
        code.blocks.push(Block {
            at: head,
            steps: std::mem::take(&mut compiler.steps),
            exit,
            closes: Vec::new(),
            ticks,
        });
    }
    let leads =
        (0..).zip(&code.blocks).flat_map(|(from, block)| block.exit.targets().iter().map(move |&to| (to, from)));
    let mut last_to_lead_back = vec![None; code.blocks.len()];
    leads.filter(|(head, from)| head <= from).for_each(|(head, from)| last_to_lead_back[head] = Some(from));
    for (head, last) in last_to_lead_back.into_iter().enumerate().rev() {
        last.inspect(|&last| code.blocks[last].closes.push(head));
    }
    (Code { calls: compiler.calls, ..code }, compiler.symbols.own)
}

/// The variable that an operation changes, and its new value.
fn assignment(op: &Op, rule: &Span) -> Option<(Var, Expr)> {
    match op {
        Op::Set(var, value) => Some((*var, value.clone())),
        Op::Add(var, more) => {
            Some((*var, Expr::Apply(Operation::Add, [Expr::Var(*var), more.clone()].into(), rule.clone())))
        }
        _ => None,
    }
}

impl Compiler<'_> {
    pub fn register(&mut self) -> usize {
        self.registers += 1;
        self.registers - 1
    }

    fn mask(&mut self) -> usize {
        self.masks += 1;
        self.masks - 1
    }

    /// Those of the present lanes in which the terms compare so.
    pub fn those(&mut self, a: Term, comparison: Comparison, b: Term) -> usize {
        if a.register == ONES && b.register != ONES {
            return self.those(b, comparison.mirrored(), a);
        }
        // Dividing a constant through cannot move it past a whole number, unless that is beyond 2⁵².
        let (terms, comparison) = match b.register == ONES && a.times != 0.0 {
            true => (
                [Term::plain(a.register), Term::constant(b.times / a.times)],
                if a.times < 0.0 { comparison.mirrored() } else { comparison },
            ),
            false => ([a, b], comparison),
        };
        let to = self.mask();
        self.steps.push(Step::Compare { to, lanes: self.lanes, comparison, terms });
        to
    }

    /// Those of the present lanes that are not in a mask.
    pub fn all_but(&mut self, others: usize) -> usize {
        let to = self.mask();
        self.steps.push(Step::Except { to, lanes: self.lanes, others });
        to
    }

    pub fn either(&mut self, masks: [usize; 2]) -> usize {
        let to = self.mask();
        self.steps.push(Step::Either { to, masks });
        to
    }

    pub fn among<T>(&mut self, lanes: usize, compile: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.lanes, lanes);
        let result = compile(self);
        self.lanes = outer;
        result
    }

    /// The lanes in which a variable is not set, if there can be any.
    pub fn unset(&mut self, var: Var) -> Option<usize> {
        self.may_be_unset.contains(&var).then(|| {
            let held = Term::plain(self.variables[&var].register);
            let set = self.those(held, Comparison::Equal, held);
            self.all_but(set)
        })
    }

    fn branch(&mut self, condition: &Expr, [yes, no]: [usize; 2]) -> Exit {
        let (holds, all) = (self.test(condition), self.lanes);
        match self.steps.pop_if(|last| matches!(*last, Step::Except { to, lanes, .. } if to == holds && lanes == all)) {
            Some(Step::Except { others, .. }) => Exit::Branch(others, [no, yes]),
            _ => Exit::Branch(holds, [yes, no]),
        }
    }

    fn branch_by(&mut self, switch: &Switch, holds: impl Fn(&Value) -> bool, [yes, no]: [usize; 2]) -> Exit {
        let (those, others): (Vec<_>, Vec<_>) = switch.iter().partition(|(value, _)| holds(value));
        let (fewer, targets) = if those.len() < others.len() { (those, [yes, no]) } else { (others, [no, yes]) };
        let lanes = fewer.into_iter().map(|(_, mask)| *mask).reduce(|all, mask| self.either([all, mask]));
        lanes.map_or(Exit::Jump(targets[1]), |lanes| Exit::Branch(lanes, targets))
    }

    fn turn(&mut self, switch: &Switch, value: &Value) {
        self.steps.extend(switch.iter().map(|&(ref own, to)| match own == value {
            true => Step::Either { to, masks: [to, self.lanes] },
            false => Step::Except { to, lanes: to, others: self.lanes },
        }));
    }

    /// A running total that is not set starts from 0.
    fn add(&mut self, var: Var, total: &Expr) {
        if let Some(unset) = self.unset(var) {
            self.among(unset, |this| this.store(var, &Expr::whole(0)));
        }
        self.store(var, total);
    }

    fn store(&mut self, var: Var, value: &Expr) {
        let Held { register: to, form } = self.variables[&var].clone();
        let (first_new, lanes) = (self.registers, Some(self.lanes));
        let terms = self.terms_of_sum(value, &form).unwrap_or_else(|| [Term::plain(ZEROS), self.term(value, &form)]);
        match (self.steps.last_mut(), terms) {
            // The step that works the value out can store it too.
            (Some(Step::Compute { to: last, lanes: its_lanes, .. }), [Term { register: ZEROS, .. }, term])
                if term.register == *last && term.times == 1.0 && *last >= first_new =>
            {
                (*last, *its_lanes) = (to, lanes)
            }
            _ => self.steps.push(Step::Compute { to, lanes, arithmetic: Arithmetic::Add, terms }),
        }
    }

    /// A value that nothing reads is worked out only if it could go wrong.
    fn keep_faults_of(&mut self, value: &Expr) {
        let first = self.steps.len();
        self.value(value);
        if !self.steps[first..].iter().any(|step| matches!(step, Step::Call { .. })) {
            self.steps.truncate(first);
        }
    }
}
