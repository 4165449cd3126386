//! Sorts a program's variables into accumulators, registers and node identity.

use super::MOST_REGISTERS;
use crate::program::{CLOCK, Expr, Op, Operation, Program, Role, Value, Var};

#[derive(PartialEq)]
pub struct Layout {
    /// The variable in each lane: the clock, the other registers, then the accumulators.
    pub lanes: Vec<Var>,
    pub registers: usize,
    /// Whether each variable is part of a node's identity. An output can be that and have a lane too.
    pub in_node: Vec<bool>,
}

/// Which of a rule's own running totals to keep as registers.
#[derive(Clone, Copy)]
enum Locals {
    /// Small counts, such as a streak, stay in the node, where their loops can be closed.
    Large,
    All,
    /// For a loop whose count is what bounds another variable.
    None,
    /// Nor any stock, for one that is spent to raise another variable, as experience is.
    NorStocks,
}

/// A comparison of one variable with something else: the variable, which of less, equal and greater make it true,
/// and the other side.
pub fn comparison(condition: &Expr, is_register: impl Fn(Var) -> bool) -> Option<(Var, [bool; 3], &Expr)> {
    let Expr::Apply(Operation::Compare(wanted), sides, _) = condition else { return None };
    match &**sides {
        [Expr::Var(var), other] if is_register(*var) => Some((*var, *wanted, other)),
        [other, Expr::Var(var)] if is_register(*var) => Some((*var, [wanted[2], wanted[1], wanted[0]], other)),
        _ => None,
    }
}

impl Layout {
    /// The layouts worth trying, best first.
    pub fn candidates(program: &Program) -> Vec<Self> {
        let mut layouts: Vec<Self> = Vec::new();
        for locals in [Locals::Large, Locals::All, Locals::None, Locals::NorStocks] {
            let layout = Self::new(program, locals);
            if layout.registers <= MOST_REGISTERS && !layouts.contains(&layout) {
                layouts.push(layout);
            }
        }
        layouts
    }

    fn new(program: &Program, locals: Locals) -> Self {
        const SMALL: i64 = 3;
        let count = program.variables.len();
        let ops = || program.code.iter().map(|instruction| &instruction.op);
        let is_small = |expr: &Expr| {
            expr.constant().and_then(|value| value.integer().ok()).is_some_and(|whole| whole.abs() <= SMALL)
        };
        let (mut total, mut large, mut tested) = (vec![false; count], vec![false; count], vec![false; count]);
        total[CLOCK] = true;
        for op in ops() {
            if let Op::Add(var, amount) = op {
                total[*var] = true;
                large[*var] |= !is_small(amount);
            }
        }
        // Any reading but a direct comparison puts a variable in the node.
        let mut in_node: Vec<bool> = total.iter().map(|is_total| !is_total).collect();
        // A register holds `none` as 0. They are alike in sums and in order, but they are not equal.
        let mut may_be_none: Vec<bool> = program.variables.iter().map(|it| it.start == Value::Nothing).collect();
        let mut is_set_output = vec![false; count];
        for op in ops() {
            if let Op::Set(var, value) = op {
                is_set_output[*var] = program.variables[*var].is_output;
                may_be_none[*var] |= !value.is_surely_amount();
            }
        }
        let is_amount =
            |expr: &Expr| if let Expr::Var(var) = expr { !may_be_none[*var] } else { expr.is_surely_amount() };
        for op in ops() {
            let read = match op {
                Op::Branch(condition, _)
                    if let Some((var, [less, _, greater], other)) = comparison(condition, |var| total[var]) =>
                {
                    in_node[var] |= less == greater && (may_be_none[var] || !is_amount(other));
                    tested[var] = true;
                    large[var] |= !is_small(other);
                    Some(other)
                }
                _ => op.expr(),
            };
            read.iter().flat_map(|expr| expr.reads()).for_each(|var| in_node[var] = true);
        }
        for (var, variable) in program.variables.iter().enumerate() {
            in_node[var] |= tested[var]
                && match (&variable.role, locals) {
                    (Role::Local(_) | Role::Scratch, Locals::Large) => !large[var],
                    (Role::Local(_) | Role::Scratch, Locals::None | Locals::NorStocks) => true,
                    (Role::Possession(_), Locals::NorStocks) => true,
                    _ => false,
                };
        }
        // An accumulator cannot be set, so an output that is set needs a register.
        let is_register = |var: &Var| *var == CLOCK || (tested[*var] && !in_node[*var]) || is_set_output[*var];
        let mut lanes: Vec<Var> = (0..count).filter(is_register).collect();
        let registers = lanes.len();
        lanes.extend((0..count).filter(|var| !is_register(var) && total[*var] && program.variables[*var].is_output));
        Self { lanes, registers, in_node }
    }

    pub fn lane(&self, var: Var) -> Option<usize> {
        self.lanes.iter().position(|&other| other == var)
    }

    pub fn is_register(&self, var: Var) -> bool {
        !self.in_node[var] && self.lanes[..self.registers].contains(&var)
    }
}
