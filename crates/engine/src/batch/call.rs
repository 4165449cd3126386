//! Works out, lane by lane, what has no steps of its own: tables, lists, pools and faults.
//!
//! The evaluator that rolls single trials does the work, so each operation keeps its one meaning. A pilot run remembers
//! each result, or its odds, by the values that it came from. Later batches share that memory and never add to it, so
//! their dice do not depend on which thread ran what.

use std::borrow::Cow;

use fearless_simd::{f64x8, prelude::*};
use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::code::{Call, Outcomes, Term};
use super::form::Symbols;
use super::lanes::{LANES, Mask, Register};
use super::memory::{FIRST_KEY, Memory, mix};
use crate::budget::Ticks;
use crate::program::{Odds, Work, overflow, roll};
use downtime_rules::language::Diagnostic;

/// The odds of one roll may take this many steps, or half of those that are left if that is more.
const FOR_ONE_ROLL: usize = 60_000;
/// Adding this leaves a small whole number in the lowest bits of a float, which is quicker than converting it.
const WHOLE_IN_LOW_BITS: f64 = (1u64 << 52) as f64;

pub struct Caller<'a> {
    pub calls: &'a [Call],
    /// For each call. Only a pilot owns them, and so adds to them.
    pub memories: Cow<'a, [Memory]>,
    pub symbols: Symbols<'a>,
    /// Has the variables that a call reads, and the steps that are left for working out odds.
    pub odds: Odds,
    pub random: Xoshiro256PlusPlus,
    /// The ticks taken by lanes one at a time, and the part of them that went on what is now remembered.
    pub work: u64,
    pub learnt: u64,
    /// Room for a list of lanes.
    pub listed: [u8; LANES + 8],
}

impl Caller<'_> {
    #[inline(always)]
    pub fn call<S: Simd>(
        &mut self,
        simd: S,
        place: usize,
        lanes: Mask,
        registers: &mut [Register],
    ) -> Result<(), Box<Diagnostic>> {
        let (call, memory, count) = (&self.calls[place], &self.memories[place], lanes.count());
        let (to, groups, to_search) = (call.result.register, lanes.groups(), Ticks::BATCH + count);
        if let Some(ladder) = memory.ladder.as_ref().filter(|ladder| groups.share_of(ladder.ticks()) < to_search) {
            ladder.climb(simd, registers, Term::plain(call.arguments[0].1.register), to, groups);
            self.work += groups.share_of(ladder.ticks());
        } else {
            let (mut keys, listed) = ([FIRST_KEY; LANES], lanes.listed(&mut self.listed));
            for (_, held) in &call.arguments {
                let arguments = &registers[held.register];
                for &lane in listed {
                    keys[usize::from(lane)] = mix(keys[usize::from(lane)], arguments[lane.into()]);
                }
            }
            let results = &mut registers[to];
            for &lane in listed {
                results[lane.into()] = memory.get(keys[usize::from(lane)]);
            }
            self.work += to_search;
        }
        let results = &mut registers[to];
        let unknown = lanes.those(
            groups,
            #[inline(always)]
            |group| f64x8::load_array_ref(simd, &results.0[group]).is_nan(),
        );
        if call.rolls {
            let (mut random, odds) = (self.random.clone(), &memory.odds[..]);
            for &lane in lanes.except(unknown).listed(&mut self.listed) {
                let result = &mut results[lane.into()];
                *result = odds[(*result + WHOLE_IN_LOW_BITS).to_bits() as u32 as usize].draw(random.next_u64());
            }
            self.random = random;
            self.work += 2 * count;
        }
        for lane in unknown.lanes() {
            registers[to][lane] = self.work_out(place, registers, lane).map_err(|problem| problem.or_at(&call.rule))?;
        }
        Ok(())
    }

    #[inline(never)]
    fn work_out(&mut self, place: usize, registers: &[Register], lane: usize) -> Result<f64, Diagnostic> {
        let (call, mut work) = (&self.calls[place], Work::default());
        for (var, held) in &call.arguments {
            let value = held.form.decode(registers[held.register][lane], &self.symbols);
            self.odds.variables[*var] = value.ok_or_else(overflow)?;
        }
        let value = roll(&call.expr, &mut self.odds.variables, &mut self.random, &mut (), &mut work);
        let value = value.map_err(|problem| *problem)?;
        let ticks = Ticks::ROLLING * (2 + call.arguments.len() + work.0 + value.weight()) as u64;
        let value = call.result.form.encode(value, &mut self.symbols);
        self.work += ticks;

        if let Cow::Owned(memories) = &mut self.memories {
            let key = call.arguments.iter().fold(FIRST_KEY, |key, (_, held)| mix(key, registers[held.register][lane]));
            let memory = &mut memories[place];
            if memory.has_room_for(key) {
                let steps = FOR_ONE_ROLL.max(self.odds.budget / 2);
                let known = match call.rolls.then(|| self.odds.within(steps, &call.expr)) {
                    None => value,
                    Some(Ok(odds)) => {
                        memory.odds.push(Outcomes::new(&odds, &call.result.form, &mut self.symbols));
                        (memory.odds.len() - 1) as f64
                    }
                    // It can go wrong, or has too many outcomes to list.
                    Some(Err(_)) => f64::NAN,
                };
                memory.insert(key, known);
                if let [(_, only)] = &call.arguments[..]
                    && !(only.form.is_float() || only.form.is_optional())
                {
                    memory.by_argument.push((registers[only.register][lane], known));
                }
            }
            self.learnt += if memory.get(key).is_nan() { 0 } else { ticks };
        }
        Ok(value)
    }
}
