//! Carries out the steps of a block, with the widest instructions that the processor has.
//!
//! Only operations that IEEE 754 defines to the last bit are used, so every processor gives the same results.

use fearless_simd::{f64x8, mask64x8, prelude::*};
use rand::Rng;

use super::code::{Arithmetic, Comparison, ONES, RANDOM, ROUNDING_ERROR, Step, Term};
use super::lanes::{Groups, Register};
use super::machine::Machine;
use downtime_rules::language::Diagnostic;

#[inline(always)]
fn load<S: Simd>(simd: S, registers: &[Register], register: usize, group: usize) -> f64x8<S> {
    f64x8::load_array_ref(simd, &registers[register].0[group])
}

/// Works `$work` out with `$read` giving a group of each term. The usual kinds of term get quicker code of their own.
/// A closure that is not inlined would be compiled without the wide instructions.
macro_rules! reading {
    ($simd:ident, $terms:ident, $read:ident => $work:expr) => {{
        let [a, b] = $terms;
        macro_rules! with {
            (|$first:ident, $second:ident| $values:expr) => {{
                let $read = inlined(
                    #[inline(always)]
                    |registers: &[Register], group: usize| {
                        let $first = load($simd, registers, a.register, group);
                        let $second = load($simd, registers, b.register, group);
                        $values
                    },
                );
                $work
            }};
        }
        match (a.times == 1.0, b.register == ONES) {
            (true, true) => with!(|first, _ones| (first, f64x8::splat($simd, b.times))),
            (true, false) => with!(|first, second| (first, second * b.times)),
            (false, _) => with!(|first, second| (first * a.times, second * b.times)),
        }
    }};
}

/// A closure can be marked for inlining only where it is an argument.
#[inline(always)]
fn inlined<F>(closure: F) -> F {
    closure
}

impl Machine<'_> {
    #[inline(always)]
    pub fn carry_out<S: Simd>(&mut self, simd: S, step: &Step, groups: Groups) -> Result<(), Box<Diagnostic>> {
        let (registers, masks) = (&mut self.registers[..], &mut self.masks[..]);
        macro_rules! each {
            ($to:ident, $terms:ident, |$a:ident, $b:ident $(, $group:ident)?| $result:expr) => {
                reading!(simd, $terms, read => for group in groups {
                    let ($a, $b) = read(registers, group);
                    $(let $group = group;)?
                    $result.store_array(&mut registers[$to].0[group]);
                })
            };
        }
        macro_rules! those {
            ($lanes:ident, $terms:ident, $test:ident) => {
                reading!(simd, $terms, read => masks[$lanes].those(groups, #[inline(always)] |group| {
                    let (a, b) = read(registers, group);
                    a.$test(b)
                }))
            };
        }
        match *step {
            Step::Compute { to, lanes, arithmetic, terms } => {
                // A compiler that sees a lane keep its value makes a masked store, which some processors are slow at.
                let kept = std::hint::black_box(to);
                macro_rules! compute {
                    (|$a:ident, $b:ident| $result:expr) => {
                        match lanes.map(|lanes| masks[lanes].bytes()) {
                            None => each!(to, terms, |$a, $b| $result),
                            Some(lanes) => each!(to, terms, |$a, $b, group| {
                                mask64x8::from_bitmask(simd, lanes[group].into())
                                    .select($result, load(simd, registers, kept, group))
                            }),
                        }
                    };
                }
                match arithmetic {
                    Arithmetic::Add => compute!(|a, b| a + b),
                    Arithmetic::Multiply => compute!(|a, b| a * b),
                    Arithmetic::Divide => compute!(|a, b| a / b),
                    Arithmetic::Quotient => compute!(|a, b| (a / b).floor()),
                    Arithmetic::FloorOfSum => compute!(|a, b| (a + b).floor()),
                    Arithmetic::FloorPlus => compute!(|a, b| a.floor() + b),
                    Arithmetic::Min => compute!(|a, b| a.simd_lt(b).select(a, b)),
                    Arithmetic::Max => compute!(|a, b| a.simd_gt(b).select(a, b)),
                    Arithmetic::AddFloats => compute!(|a, b| {
                        (a + b).abs().simd_lt(a.abs() * ROUNDING_ERROR).select(f64x8::splat(simd, 0.0), a + b)
                    }),
                    Arithmetic::QuotientOfFloats => compute!(|a, b| {
                        let (quotient, above) = (a / b, (a / b).ceil());
                        (above - quotient).simd_lt(above.abs() * ROUNDING_ERROR).select(above, quotient.floor())
                    }),
                }
            }
            Step::Select { to, lanes, terms } => {
                let lanes = masks[lanes].bytes();
                each!(to, terms, |a, b, group| mask64x8::from_bitmask(simd, lanes[group].into()).select(a, b));
            }
            Step::Compare { to, lanes, comparison, terms } => {
                masks[to] = match comparison {
                    Comparison::Less => those!(lanes, terms, simd_lt),
                    Comparison::AtMost => those!(lanes, terms, simd_le),
                    Comparison::Equal => those!(lanes, terms, simd_eq),
                    Comparison::AtLeast => those!(lanes, terms, simd_ge),
                    Comparison::Greater => those!(lanes, terms, simd_gt),
                };
            }
            Step::Except { to, lanes, others } => masks[to] = masks[lanes].except(masks[others]),
            Step::Either { to, masks: [first, second] } => masks[to] = masks[first].or(masks[second]),
            Step::Uniform { lanes } => self.generators.renew(simd, masks[lanes], &mut registers[RANDOM]),
            Step::Climb { to, of, ref ladder } => ladder.climb(simd, registers, of, to, groups),
            Step::Draw { to, lanes, ref outcomes } => {
                let ((outcomes, ladder), count) = (&**outcomes, masks[lanes].count());
                let to_climb = groups.share_of(ladder.ticks());
                self.caller.work += count.min(to_climb);
                if to_climb < count {
                    self.generators.renew(simd, masks[lanes], &mut registers[RANDOM]);
                    ladder.climb(simd, registers, Term::plain(RANDOM), to, groups);
                } else {
                    let (register, mut random) = (&mut registers[to], self.caller.random.clone());
                    for &lane in masks[lanes].listed(&mut self.caller.listed) {
                        register[lane.into()] = outcomes.draw(random.next_u64());
                    }
                    self.caller.random = random;
                }
            }
            Step::Call { lanes, .. } if masks[lanes].is_empty() => {}
            Step::Call { call, lanes } => self.caller.call(simd, call, masks[lanes], registers)?,
        }
        Ok(())
    }
}
