//! The plan behind a block that [`write`](super::write) wrote.

use super::plan::{
    Backed, Finds, Goes, Kind, OTHERWISE, Outcome, Pick, Plan, Reading, Roll, SUCCESS, Stake, Step, Track, Verb,
};
use super::text::{regex, split_outside};
use super::write;

const DEEPEST: usize = 40;

/// A line, with the lines under it or after its colon.
struct Line<'a> {
    text: &'a str,
    under: Vec<Line<'a>>,
}

/// The lines that are still to be read.
struct Rest<'a, 'b>(&'b [Line<'a>]);

/// `None` unless writing the plan gives the same block, so that nothing typed into it by hand is lost.
pub fn plan(block: &str) -> Option<Plan> {
    let filled =
        |text: &str| Vec::from_iter(text.lines().map(|it| it.trim_end().to_owned()).filter(|it| !it.is_empty()));
    let written = filled(block);
    let top = lines(written.get(1..written.len().checked_sub(1)?)?, 0)?;
    let (activity, above) = top.split_last()?;
    let head = regex!(r#"^activity (\w+)(?: for income)? "(.*)"$"#).captures(activity.text)?;
    let declarations = above.iter().map(|line| line.text.to_owned()).collect();
    let mut plan = Plan { name: head[1].into(), title: head[2].into(), declarations, ..Plan::default() };
    let mut rest = Rest(&activity.under);
    plan.picks = Backed::confirmed(std::iter::from_fn(|| rest.pick()).collect());
    plan.stake = Backed::confirmed(rest.after("option stake = ").map(stake));
    let mut track = Track::default();
    if rest.0.iter().any(|line| line.text == "progress = 0") {
        track.outlay = rest.after("pay ").unwrap_or_default().into();
        rest.after("progress = 0")?;
        let (goal, under) = rest.opening("until progress >= ")?;
        (track.goal, track.reward) = (goal.into(), rest.steps()?);
        rest = Rest(under);
    }
    plan.track = Backed::confirmed(track);
    rest.round(&mut plan)?;
    let known = regex!(concat!(
        r"^(stock \w+|unit \w+ = 1 gp|report \w+ in \w+|works \d+ hours a day|",
        r"table \w+ gives \w+ to the \w+ row)$"
    ));
    let is_known = plan.declarations.iter().all(|line| known.is_match(line));
    (is_known && filled(&write::block(&plan, None)) == written).then_some(plan)
}

fn lines(mut written: &[String], depth: usize) -> Option<Vec<Line<'_>>> {
    let indent = |line: &String| line.len() - line.trim_start().len();
    let mut found = Vec::new();
    while let [first, rest @ ..] = written {
        let (under, later) = rest.split_at(rest.iter().take_while(|line| indent(line) > indent(first)).count());
        written = later;
        found.push(match split_outside(first.trim(), ": ")[..] {
            [text] if depth < DEEPEST => Line { text, under: lines(under, depth + 1)? },
            [text, "nothing"] => Line { text, under: Vec::new() },
            [text, body] => {
                Line { text, under: body.split("; ").map(|text| Line { text, under: Vec::new() }).collect() }
            }
            _ => return None,
        });
    }
    Some(found)
}

fn stake(written: &str) -> Stake {
    let (usual, limits) = written.split_once(" from ").unwrap_or((written, ""));
    let (least, most) = limits.split_once(" to ").unwrap_or((limits.trim_end_matches(" or more"), ""));
    Stake { usual: usual.into(), least: least.into(), most: most.into(), is_handed_over: false }
}

fn outcome(when: &str, under: &[Line]) -> Option<Outcome> {
    Some(Outcome { when: when.into(), steps: Backed::confirmed(Rest(under).steps()?) })
}

impl<'a, 'b> Rest<'a, 'b> {
    /// Takes the next line if it starts so, and gives the rest of it and the lines under it.
    fn opening(&mut self, start: &str) -> Option<(&'a str, &'b [Line<'a>])> {
        let (first, later) = self.0.split_first()?;
        let rest = first.text.strip_prefix(start)?;
        self.0 = later;
        Some((rest, &first.under))
    }

    fn after(&mut self, start: &str) -> Option<&'a str> {
        Some(self.opening(start)?.0)
    }

    fn pick(&mut self) -> Option<Pick> {
        let option = regex!(r"^option (\w+) = (.+?) from (.+)$").captures(self.0.first()?.text);
        let place = usize::from(option.is_some());
        let row = regex!(r"^chosen\d* = \(?(\w+)(?:\[(.*)\]| where .*)$").captures(self.0.get(place)?.text)?;
        self.0 = &self.0[place + 1..];
        let key = option.as_ref().and_then(|option| option.get(2)).or(row.get(2))?.as_str().into();
        Some(Pick { table: row[1].into(), option: option.map(|it| (it[1].into(), it[3].into())), key })
    }

    fn round(&mut self, plan: &mut Plan) -> Option<()> {
        let (duration, outlay) = (self.after("duration = "), self.after("outlay = "));
        let spent = self.after("spend ")?;
        let (time, cost) = spent.split_once(" costing ").unwrap_or((spent, ""));
        plan.time = Backed::confirmed(duration.unwrap_or(time).into());
        plan.cost = Backed::confirmed(outlay.unwrap_or(cost).into());
        let repeated = match self.after("goes = ") {
            Some(times) => Some((times, self.opening("while goes > 0")?.1.get(1..)?)),
            None => self.opening("repeat ").map(|(times, under)| (times.trim_end_matches(" times"), under)),
        };
        let (mut goes, mut steps) = (Goes::default(), Vec::new());
        if let Some((times, under)) = repeated {
            let mut go = Rest(under);
            go.hand_over(plan);
            goes = Goes { times: times.into(), each: go.after("pay ").unwrap_or_default().into() };
            steps = go.steps()?;
        } else {
            self.hand_over(plan);
        }
        steps.extend(self.steps()?);
        let has_others = steps.len() > 1;
        plan.complication =
            Backed::confirmed(match steps.pop_if(|last| has_others && matches!(last, Step::Chance(..))) {
                Some(Step::Chance(chance, then)) => (chance, then),
                _ => Default::default(),
            });
        (plan.goes, plan.steps) = (Backed::confirmed(goes), Backed::confirmed(steps));
        Some(())
    }

    fn hand_over(&mut self, plan: &mut Plan) {
        if let Some(stake) =
            plan.stake.value.as_mut().filter(|_| self.0.first().is_some_and(|it| it.text == "pay stake"))
        {
            stake.is_handed_over = self.after("").is_some();
        }
    }

    fn steps(&mut self) -> Option<Vec<Step>> {
        let mut steps = Vec::new();
        while !self.0.is_empty() {
            steps.push(self.step()?);
        }
        Some(steps)
    }

    fn step(&mut self) -> Option<Step> {
        let stock =
            |gains, amount: &str, thing: &str| Step::Stock { gains, amount: amount.into(), thing: thing.into() };
        Some(if let Some((verb, amount)) = Verb::ALL.into_iter().find_map(|it| Some((it, self.after(it.written())?))) {
            Step::Amount(verb, amount.into())
        } else if let Some(gained) = self.after("gain ") {
            let (amount, thing) = gained.rsplit_once(" of ")?;
            stock(true, amount, thing)
        } else if let Some(event) = self.after("tally ") {
            Step::Tally(event.into())
        } else if let Some((chance, under)) = self.opening("if chance(") {
            Step::Chance(chance.strip_suffix(')')?.into(), Rest(under).steps()?)
        } else if let Some((thing, amount)) = self.0.first()?.text.split_once(" -= ") {
            self.after("");
            stock(false, amount, thing)
        } else if self.after("stop").is_some() {
            Step::Stop
        } else {
            Step::Roll(self.roll()?.into())
        })
    }

    fn roll(&mut self) -> Option<Roll> {
        let named = self.after("total = ");
        let total = |written: &str| vec![named.unwrap_or(written).to_owned()];
        let mut roll = Roll { is_outermost: named.is_some(), ..Roll::default() };
        if let Some((test, under)) = self.opening("if ") {
            let (rolled, dc) = test.rsplit_once(" >= ")?;
            let failure = self.opening(OTHERWISE).map_or(&[][..], |(_, under)| under);
            let outcomes = vec![outcome(SUCCESS, under)?, outcome(OTHERWISE, failure)?];
            return Some(Roll { kind: Kind::Check, totals: total(rolled), dc: dc.into(), outcomes, ..roll });
        } else if let Some(margin) = self.after("margin = ") {
            let dc = *split_outside(margin, " - ").last()?;
            (roll.kind, roll.dc) = (Kind::Check, dc.into());
            roll.totals = total(margin.strip_suffix(dc)?.strip_suffix(" - ")?);
        } else if let Some(checks) = self.after("successes = count(") {
            for check in split_outside(checks.strip_suffix(')')?, ", ") {
                let (rolled, dc) = check.rsplit_once(" >= ")?;
                (roll.kind, roll.dc) = (Kind::Count, dc.into());
                roll.totals.push(rolled.into());
            }
        }
        let result = self.results(&mut roll)?;
        if roll.kind == Kind::Total {
            roll.totals = total(result);
        }
        while let Some((column, arms)) = self.opening(&format!("read {}.", roll.row)) {
            let mut reading = Reading { column: column.into(), ..Reading::default() };
            for arm in arms {
                reading.has_rest |= arm.text == OTHERWISE;
                for quote in arm.text.split('"').skip(1).step_by(2) {
                    reading.outcomes.push(outcome(quote, &arm.under)?);
                }
            }
            roll.readings.push(reading);
        }
        Some(roll)
    }

    /// Reads the lines that find a row or an outcome, and gives what they find it by.
    fn results(&mut self, roll: &mut Roll) -> Option<&'a str> {
        let lookup = |line: &'a str| regex!(r"^(row\d*) = (\w+)\[(.*)\]$").captures(line);
        let Some((matched, arms)) = self.opening("match ") else {
            let (reached, found) = (self.after("reached = "), lookup(self.after("")?)?);
            (roll.row, roll.table) = (found[1].into(), found[2].into());
            let key = found.get(3)?.as_str();
            let nearest = key.strip_prefix(&format!("nearest({}, ", roll.table)).and_then(|it| it.strip_suffix(')'));
            roll.finds = match (reached, nearest) {
                (Some(_), _) => Finds::Reached(regex!(r"\.(\w+)").captures(key)?[1].into()),
                (_, Some(_)) => Finds::Nearest,
                _ => Finds::Exactly,
            };
            return reached.or(nearest).or(Some(key));
        };
        let found = |arm: &Line<'a>| if let [line] = &*arm.under { lookup(line.text) } else { None };
        match arms.iter().map(found).collect::<Option<Vec<_>>>() {
            Some(rows) => {
                (roll.row, roll.table) = (rows.first()?[1].into(), rows[0][2].into());
                roll.finds =
                    Finds::Named(arms.iter().zip(rows).map(|(arm, row)| (arm.text.into(), row[3].into())).collect());
            }
            None => roll.outcomes = arms.iter().map(|arm| outcome(arm.text, &arm.under)).collect::<Option<_>>()?,
        }
        Some(matched)
    }
}
