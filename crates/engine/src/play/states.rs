//! The states that some play can reach. Each is a place in the outcome tables and its registers, apart from the clock,
//! so one that comes up on many days is worked out once.

use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::effort::Effort;
use super::goal::Goal;
use super::{Site, too_many};
use crate::graph::{Layout, Place, Tabulator};
use crate::lower::Form;
use crate::program::{CLOCK, Expr, Liveness, Op, Program, Refusal, Role, Value, Var};
use downtime_rules::language::{Cause, Diagnostic};
use downtime_rules::quantity::{Amount, Dimension, Number};

/// Registers hold their amounts times this, which makes minutes, coppers and most shares of them whole.
pub const SCALE: i64 = 256 * 27 * 625 * 7;
const LARGEST: i64 = 1 << 61;

type Registers = SmallVec<[i64; 4]>;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Unexplored,
    Draw,
    /// At this site. The written play is the first link, if it is known.
    Choice(usize),
    /// Takes its second link from this time on, and its first before.
    Clock(i64),
    End(usize),
    /// The step that was picked cannot start.
    Barred,
    /// Too many draws from where time last passed to be followed yet.
    Frontier,
    /// An amount has grown too large to follow.
    Overflow,
    Fault(usize),
}

pub struct State {
    pub kind: Kind,
    links: Range<u32>,
}

pub struct Link {
    pub chance: f64,
    pub worth: f64,
    /// An index into the waits, of which the first is no time.
    pub wait: u32,
    pub next: u32,
}

/// All that can be chosen in a state, in the order of its links.
#[derive(Default)]
pub struct Offer {
    pub choices: Vec<Value>,
    /// Whether the first is known to be the written play.
    pub has_written: bool,
}

/// What happens at a place, whatever the registers hold.
enum Table {
    /// Each way on, and for a choice, what is chosen by taking it.
    Ways(Kind, Vec<Way>, Offer),
    Test {
        lane: usize,
        least: i64,
        next: [usize; 2],
    },
}

#[derive(Default)]
struct Way {
    chance: f64,
    resets: u32,
    adds: SmallVec<[(usize, i64); 2]>,
    /// What it adds to the aim's accumulators.
    gain: f64,
    next: usize,
}

impl Way {
    fn to(next: usize) -> Self {
        Self { chance: 1.0, next, ..Self::default() }
    }
}

pub struct States<'a> {
    pub program: &'a Program,
    pub goal: &'a Goal,
    pub sites: &'a [Site],
    liveness: &'a Liveness,
    layout: &'a Layout,
    tabulator: Tabulator<'a>,
    /// The instructions that choose, and those that give up on a pick.
    stops: FxHashMap<usize, Kind>,
    tables: Vec<Option<Rc<Table>>>,
    keys: IndexSet<(usize, Registers), FxBuildHasher>,
    pub all: Vec<State>,
    links: Vec<Link>,
    pub waits: IndexSet<i64, FxBuildHasher>,
    pub effort: Effort,
}

impl<'a> States<'a> {
    pub fn new(
        program: &'a Program,
        liveness: &'a Liveness,
        layout: &'a Layout,
        goal: &'a Goal,
        sites: &'a [Site],
        effort: Effort,
    ) -> Self {
        let mut tabulator = Tabulator::new(program, liveness, layout, effort.for_tabulating());
        let mut stops = FxHashMap::default();
        for (at, instruction) in program.code.iter().enumerate() {
            let Op::Set(var, value) = &instruction.op else { continue };
            if let Some(site) = sites.iter().position(|site| site.var == *var) {
                stops.insert(at, if value.constant().is_some() { Kind::Barred } else { Kind::Choice(site) });
                tabulator.end_tables_at(at);
            }
        }
        let (tables, keys, all, links) = Default::default();
        let waits = IndexSet::from_iter([0]);
        Self { program, goal, sites, liveness, layout, tabulator, stops, tables, keys, all, links, waits, effort }
    }

    /// Forgets every state but the one that a trial starts in, which is the first.
    pub fn restart(&mut self) -> Result<(), Diagnostic> {
        (self.keys, self.all, self.links) = Default::default();
        self.effort.restart();
        let (variables, mut registers) = (&self.program.variables, Registers::new());
        for (lane, &var) in self.layout.lanes[..self.layout.registers].iter().enumerate() {
            let start = Some(&variables[var].start).filter(|start| **start != Value::Unset);
            let start = self.tabulator.for_lane(lane, start.unwrap_or(&Value::Nothing)).map_err(|_| self.refusal())?;
            registers.push(self.scaled(lane, &start)?);
        }
        let in_node = (0..variables.len()).filter(|&var| self.layout.in_node[var]);
        let mut identity = Vec::from_iter(in_node.map(|var| (var, variables[var].start.clone())));
        identity.retain(|(_, value)| *value != Value::Unset);
        let place = self.tabulator.place_at(0, &identity, 0);
        self.number(place, registers);
        Ok(())
    }

    #[inline]
    pub fn links(&self, state: u32) -> &[Link] {
        let Range { start, end } = self.all[state as usize].links;
        &self.links[start as usize..end as usize]
    }

    /// The links that a state can take at a time.
    #[inline]
    pub fn open_links(&self, state: u32, time: i64) -> &[Link] {
        match self.all[state as usize].kind {
            Kind::Clock(least) => std::slice::from_ref(&self.links(state)[usize::from(time >= least)]),
            _ => self.links(state),
        }
    }

    /// Whether one of a choice's links is anything but a step that surely cannot start.
    pub fn is_open(&self, state: u32, link: usize, time: i64) -> bool {
        let next = |link: &&Link| match self.open_links(link.next, time) {
            [only] if link.wait == 0 => Some(only),
            _ => None,
        };
        let mut certain = std::iter::successors(Some(&self.links(state)[link]), next).take(100);
        certain.all(|link| self.all[link.next as usize].kind != Kind::Barred)
    }

    pub fn fault(&self, fault: usize) -> Diagnostic {
        self.tabulator.faults[fault].clone()
    }

    /// Explores all that follows from these states with no time passing, up to so many links away.
    pub fn explore(&mut self, roots: &[u32], reach: usize) -> Result<(), Diagnostic> {
        let is_new = |this: &Self, state: u32| this.all[state as usize].kind == Kind::Unexplored;
        let mut open = VecDeque::from_iter(roots.iter().filter(|root| is_new(self, **root)).map(|root| (*root, 0)));
        while let Some((state, depth)) = open.pop_front() {
            if is_new(self, state) && depth > reach {
                self.all[state as usize].kind = Kind::Frontier;
            } else if is_new(self, state) {
                self.expand(state as usize)?;
                let at_once = self.links(state).iter().filter(|link| link.wait == 0 && is_new(self, link.next));
                open.extend(at_once.map(|link| (link.next, depth + 1)));
            }
        }
        Ok(())
    }

    fn expand(&mut self, state: usize) -> Result<(), Diagnostic> {
        (self.effort.states, self.effort.links) = (self.all.len(), self.links.len());
        if self.effort.is_spent() {
            return Err(self.refusal());
        }
        let ((place, registers), start) = (self.keys[state].clone(), self.links.len() as u32);
        let kind = match &*self.table(place)? {
            _ if registers.iter().any(|value| value.unsigned_abs() > LARGEST as u64) => Kind::Overflow,
            Table::Ways(kind, ways, _) => {
                ways.iter().try_for_each(|way| self.follow(way, &registers)).map(|()| *kind)?
            }
            Table::Test { lane: 0, least, next } => {
                next.iter().try_for_each(|next| self.follow(&Way::to(*next), &registers))?;
                Kind::Clock(*least)
            }
            Table::Test { .. } => self.follow(&Way::to(place), &registers).map(|()| Kind::Draw)?,
        };
        self.all[state] = State { kind, links: start..self.links.len() as u32 };
        Ok(())
    }

    /// Adds the link for a way, which goes on through whatever is certain.
    fn follow(&mut self, way: &Way, before: &Registers) -> Result<(), Diagnostic> {
        const MOST_JOINED: usize = 32;
        let (mut registers, mut gain) = (before.clone(), 0.0);
        let mut take = |way: &Way, registers: &mut Registers| {
            (0..registers.len()).filter(|lane| way.resets >> lane & 1 == 1).for_each(|lane| registers[lane] = 0);
            way.adds.iter().for_each(|&(lane, amount)| registers[lane] = registers[lane].saturating_add(amount));
            gain += way.gain;
            way.next
        };
        let mut place = take(way, &mut registers);
        for _ in 0..MOST_JOINED {
            place = match &*self.table(place)? {
                Table::Test { lane: lane @ 1.., least, next } => next[usize::from(registers[*lane] >= *least)],
                Table::Ways(Kind::Draw, ways, _) if ways.len() == 1 => take(&ways[0], &mut registers),
                _ => break,
            };
        }
        for lane in (0..registers.len()).filter(|&lane| self.goal.vars.contains(&self.layout.lanes[lane])) {
            gain += registers[lane].saturating_sub(before[lane]) as f64 / SCALE as f64;
        }
        let wait = self.waits.insert_full(std::mem::take(&mut registers[0])).0 as u32;
        if matches!(&*self.table(place)?, Table::Ways(_, ways, _) if ways.is_empty()) {
            registers.clear();
        }
        let next = self.number(place, registers);
        self.links.push(Link { chance: way.chance, worth: self.goal.sign * gain, wait, next });
        Ok(())
    }

    fn number(&mut self, place: usize, registers: Registers) -> u32 {
        let (state, is_new) = self.keys.insert_full((place, registers));
        self.all.extend(is_new.then_some(State { kind: Kind::Unexplored, links: 0..0 }));
        state as u32
    }

    fn table(&mut self, place: usize) -> Result<Rc<Table>, Diagnostic> {
        if let Some(Some(table)) = self.tables.get(place) {
            return Ok(table.clone());
        }
        let stop = |kind| Table::Ways(kind, Vec::new(), Offer::default());
        let table = Rc::new(match self.tabulator.places[place].clone() {
            Place::End(ending) => stop(Kind::End(ending)),
            Place::Fault(fault) if self.tabulator.faults[fault].is(Cause::Overflow) => stop(Kind::Overflow),
            Place::Fault(fault) => stop(Kind::Fault(fault)),
            Place::Test { lane, threshold, strict, next, .. } => {
                let scaled = &threshold * &Number::whole(SCALE);
                let least = if strict { &scaled.floor() + &Number::ONE } else { scaled.ceil() };
                Table::Test { lane, least: least.to_whole().unwrap_or(least.to_f64() as i64), next }
            }
            Place::At { at, identity, zeroes } => match self.stops.get(&at).copied() {
                Some(Kind::Choice(site)) => match self.choices(site, &identity) {
                    Ok(offer) => {
                        let mut way = |choice: &Value| {
                            let mut after = identity.clone();
                            after.push((self.sites[site].var, choice.clone()));
                            after.sort_by_key(|(var, _)| *var);
                            Way::to(self.tabulator.place_at(at + 1, &after, zeroes))
                        };
                        Table::Ways(Kind::Choice(site), offer.choices.iter().map(&mut way).collect(), offer)
                    }
                    Err(Refusal::TooLarge) => return Err(self.refusal()),
                    Err(Refusal::Fault(problem)) => {
                        self.tabulator.faults.push(problem.or_at(&self.sites[site].span));
                        stop(Kind::Fault(self.tabulator.faults.len() - 1))
                    }
                },
                Some(kind) => stop(kind),
                None => Table::Ways(Kind::Draw, self.draw(at, identity, zeroes)?, Offer::default()),
            },
        });
        self.tables.resize(self.tabulator.places.len(), None);
        Ok(self.tables[place].insert(table).clone())
    }

    fn draw(&mut self, at: usize, identity: Vec<(Var, Value)>, zeroes: u32) -> Result<Vec<Way>, Diagnostic> {
        let mut ways = Vec::new();
        for ((effect, next), chance) in self.tabulator.table(at, identity, zeroes).map_err(|_| self.refusal())? {
            let mut way = Way { chance, resets: effect.resets, ..Way::to(next) };
            for (lane, amount) in &effect.adds {
                if *lane < self.layout.registers {
                    way.adds.push((*lane, self.scaled(*lane, amount)?));
                } else {
                    way.gain += amount.to_f64();
                }
            }
            ways.push(way);
        }
        Ok(ways)
    }

    /// All that can be chosen at a site, with the written play first.
    fn choices(&mut self, site: usize, identity: &[(Var, Value)]) -> Result<Offer, Refusal> {
        let (site, odds) = (&self.sites[site], &mut self.tabulator.odds);
        let parts = site.find(self.program).map_or(&[][..], |(_, parts)| parts);
        parts.iter().flat_map(Expr::reads).for_each(|var| odds.variables[var] = Value::Unset);
        identity.iter().for_each(|(var, value)| odds.variables[*var] = value.clone());
        let mut value = |part: &Expr| odds.of(part).map(|mut only| only.swap_remove(0).0);
        let (written, limits) = (value(&parts[0]), parts[1..].iter().map(value).collect::<Result<Vec<_>, _>>()?);
        let mut choices = Form::choices(site.form, &limits)?;
        odds.spend(choices.len() * (2 + identity.len()))?;
        let is_written = |choice: &Value| written.as_ref().is_ok_and(|it| it.equals(choice).unwrap_or(false));
        choices.sort_by_key(|choice| !is_written(choice));
        Ok(Offer { has_written: is_written(&choices[0]), choices })
    }

    fn scaled(&self, lane: usize, amount: &Number) -> Result<i64, Diagnostic> {
        let whole = amount.parts().filter(|(_, bottom)| SCALE % bottom == 0);
        whole.map(|(top, bottom)| top.saturating_mul(SCALE / bottom)).ok_or_else(|| {
            let var = self.layout.lanes[lane];
            let why = format!("{} is divided too finely", self.program.variables[var].role.in_words());
            too_many(self.program.last_change_to(var), &why)
        })
    }

    /// The variables that matter in a state, with their values. The clock is among them only if a rule reads it.
    fn variables(&self, state: usize) -> Vec<(Var, Value)> {
        let (place, registers) = &self.keys[state];
        let Place::At { at, identity, .. } = &self.tabulator.places[*place] else { return Vec::new() };
        let lanes = (1..registers.len()).map(|lane| (lane, self.layout.lanes[lane]));
        let live = lanes.filter(|&(_, var)| self.layout.is_register(var) && self.liveness.is_live(var, *at));
        let held = live.map(|(lane, var)| {
            let dimension = self.tabulator.dimensions[lane].unwrap_or(Dimension::PLAIN);
            (var, Value::Amount(Amount { number: Number::fraction(registers[lane], SCALE), dimension }))
        });
        identity.iter().cloned().chain(held).collect()
    }

    /// What a player who makes a choice knows.
    pub fn knowing(&self, state: u32, time: i64) -> Vec<(Var, Value)> {
        let mut knowing = self.variables(state as usize);
        knowing.extend((!self.layout.in_node[CLOCK]).then(|| (CLOCK, Self::clock(time))));
        knowing
    }

    pub fn clock(time: i64) -> Value {
        Value::Amount(Amount::days(Number::fraction(time, SCALE)))
    }

    /// The site of a choice, and what can be chosen.
    pub fn offer(&self, state: u32) -> (usize, &Offer) {
        match self.tables[self.keys[state as usize].0].as_deref() {
            Some(Table::Ways(Kind::Choice(site), _, offer)) => (*site, offer),
            _ => unreachable!("only a choice has an offer"),
        }
    }

    /// Names the variables that take the most values.
    pub fn refusal(&self) -> Diagnostic {
        let mut values: FxHashMap<Var, FxHashSet<Value>> = FxHashMap::default();
        for state in (0..self.all.len()).step_by(1 + self.all.len() / 50_000) {
            self.variables(state).into_iter().for_each(|(var, value)| _ = values.entry(var).or_default().insert(value));
        }
        let role = |var: Var| &self.program.variables[var].role;
        let mut counts = Vec::from_iter(values.iter().map(|(var, values)| (values.len(), *var)));
        counts.retain(|&(count, var)| count > 5 && *role(var) != Role::Scratch);
        counts.sort_unstable_by(|a, b| b.cmp(a));
        let Some(&(_, worst)) = counts.first() else {
            return too_many(&self.program.code[self.tabulator.at].span, "the rules have too many outcomes");
        };
        let named = IndexSet::<_>::from_iter(counts.iter().map(|&(_, var)| role(var).in_words()));
        let named = Vec::from_iter(named.into_iter().take(3)).join(" and ");
        let why = format!("it has to allow for every value of {named}");
        too_many(self.program.last_change_to(worst), &why)
    }
}
