//! Rolling, the tables and the solver are three ways to run one program, and have to agree.

use downtime_engine::stats::Measure;
use downtime_engine::{Figures, Model, Purpose, Watch};
use downtime_rules::scenario::{Case, builtin_library};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use crate::cases::{block, case};
use crate::fit::same_distribution_p_value;

/// Thousands of comparisons are made, so each has to be very unlikely to count.
const LEAST_P_VALUE: f64 = 1e-7;

pub fn activities() -> Vec<String> {
    let names = |book: &std::sync::Arc<downtime_rules::rulebook::Rulebook>| {
        book.activities.keys().map(|activity| format!("{}.{activity}", book.name)).collect::<Vec<_>>()
    };
    builtin_library().unwrap().books().flat_map(names).collect()
}

fn measures(figures: &Figures) -> Vec<(String, &Measure)> {
    let fixed = [("gold", Some(&figures.gold)), ("days", Some(&figures.days)), ("failures", Some(&figures.failures))];
    let fixed = fixed
        .into_iter()
        .chain([("net worth", figures.net_worth.as_ref()), ("finish", figures.time_to_finish.as_ref())]);
    let tallies = figures
        .tallies
        .iter()
        .flat_map(|(name, tally)| [(name.clone(), Some(&tally.count)), (format!("day of {name}"), tally.day.as_ref())]);
    fixed
        .map(|(name, measure)| (name.to_owned(), measure))
        .chain(tallies)
        .filter_map(|(name, measure)| Some((name, measure?)))
        .collect()
}

/// The ways in which a sample is too far from another sample, or from an exact result.
fn misfits(sample: &Figures, other: &Figures) -> Vec<String> {
    let (trials, others) = (sample.trials.unwrap(), measures(other));
    let mut misfits = Vec::new();
    for (name, ours) in measures(sample) {
        // Only some trials have these, so their counts come from their errors.
        let count = |measure: &Measure, all: Option<u64>| match all {
            None => 1_000_000_000,
            Some(_) if measure.se > 0.0 => (measure.sd / measure.se).powi(2).round() as u64,
            Some(all) => {
                if name.starts_with("day of") || name == "finish" {
                    1
                } else {
                    all
                }
            }
        };
        let Some((_, theirs)) = others.iter().find(|(other, _)| *other == name) else {
            // A sample also lists the tallies that it could not rule out.
            let happened = sample.tallies.get(&name).is_none_or(|tally| tally.any > 0.0);
            misfits.extend((happened && other.trials.is_none()).then(|| format!("{name} cannot happen")));
            continue;
        };
        let (ours_count, theirs_count) = (count(ours, Some(trials)), count(theirs, other.trials));
        let fits = match (&ours.distribution, &theirs.distribution) {
            (Some(a), Some(b)) => same_distribution_p_value([(a, ours_count), (b, theirs_count)]) > LEAST_P_VALUE,
            _ => true,
        };
        let spread = ours.sd.max(theirs.sd) * (1.0 / ours_count as f64 + 1.0 / theirs_count as f64).sqrt();
        let leeway = 6.0 * spread + 10.0 * (theirs.max - theirs.min).min(ours.sd.max(1.0)) / ours_count as f64 + 1e-6;
        if !fits || (ours_count > 50 && theirs_count > 50 && (ours.mean - theirs.mean).abs() > leeway) {
            misfits.push(format!("{name}: {} ± {} against {} ± {}", ours.mean, ours.se, theirs.mean, theirs.se));
        }
    }
    if let Some((ours, theirs)) = sample.gold_per_week.zip(other.gold_per_week) {
        // A sample that missed a rare outcome has too small an error.
        let leeway = 6.0 * ours.minus(&theirs).se + 300.0 / trials as f64;
        misfits.extend(((ours.mean - theirs.mean).abs() > leeway).then(|| format!("pay: {ours:?} against {theirs:?}")));
    }
    let idle = |figures: &Figures| figures.idle.iter().map(|idle| idle.days).sum::<f64>() / figures.days.max.max(1.0);
    if (sample.finished.p - other.finished.p).abs().max((idle(sample) - idle(other)).abs())
        > 3.5 / (trials as f64).sqrt()
    {
        misfits.push(format!(
            "finished or idle: {:?} and {:?} against {:?} and {:?}",
            sample.finished, sample.idle, other.finished, other.idle
        ));
    }
    misfits
}

/// Whether the case had tables and was solved, and every disagreement.
fn compare(case: &Case, rolled_trials: u64, table_trials: u64) -> Result<(bool, Vec<String>), String> {
    let compile = |purpose| Model::compile(case, purpose, false).map_err(|problem| problem.to_string());
    let sample = |model: &Model, trials, seed| {
        model.sample(trials, seed, "", &Watch::default()).map_err(|problem| problem.to_string())
    };
    let (tables, dice) = (compile(Purpose::Solving)?, compile(Purpose::Rolling)?);
    if let Some(reason) = tables.ineligible() {
        return Err(reason.into());
    }
    assert!(!dice.has_tables());
    let rolled = sample(&dice, rolled_trials, 1)?;
    if !tables.has_tables() {
        return Ok((false, Vec::new()));
    }
    let sampled = sample(&tables, table_trials, 2)?;
    let mut misfits = misfits(&rolled, &sampled);
    let solved = tables.solve();
    if let Ok(exact) = &solved {
        assert!(exact.cut_off.unwrap() < 1e-12);
        misfits.extend([&rolled, &sampled].into_iter().flat_map(|sample| self::misfits(sample, exact)));
    }
    Ok((solved.is_ok(), misfits))
}

/// Meets every built-in requirement, but for not knowing a craft yet.
const PRODIGY: &str = r#"
[characters.prodigy]
level = 17
str = 14
dex = 16
int = 18
cha = 14
traits = ["spellcaster"]
has = { common_item = 2, uncommon_item = 2, rare_item = 2, skilled_staff = 1, room_rents = "2 gp" }
proficient = ["arcana", "stealth", "smiths_tools", "herbalism_kit""#;

/// Tries some attempts at a built-in activity, with the craft known if the activity needs that.
pub fn with_prodigy<T>(
    activity: &str,
    times: u32,
    weeks: u32,
    try_it: impl Fn(&Case) -> Result<T, String>,
) -> Result<T, String> {
    let strategy = format!("[strategies.only]\nsteps = [{{ do = '{activity}', times = {times} }}]");
    let knowing = |more: &str| try_it(&case("", &format!("horizon = '{weeks} weeks'{PRODIGY}{more}]\n{strategy}"))?);
    knowing("").or_else(|_| knowing(", 'arcane_crafting'"))
}

#[test]
fn every_built_in_activity_runs_with_its_defaults_and_its_tables_fit_its_dice() {
    let check = |activity: &String| match with_prodigy(activity, 2, 100, |case| compare(case, 3000, 100_000)) {
        Ok((true, misfits)) => misfits.into_iter().map(|misfit| format!("{activity}: {misfit}")).collect(),
        Ok((false, _)) => vec![format!("{activity} has no tables, or cannot be solved")],
        Err(problem) => vec![format!("{activity}: {problem}")],
    };
    let faults: Vec<String> = activities().par_iter().flat_map(check).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Writes small random rules.
struct Author(Xoshiro256PlusPlus);

impl Author {
    fn one_of(&mut self, choices: &str) -> String {
        let choices: Vec<&str> = choices.split('|').collect();
        choices[self.0.random_range(0..choices.len())].to_owned()
    }

    fn number(&mut self) -> String {
        self.one_of("1|2|d2|d4|2d3|(3d4 keep highest)|(3d3 keep middle)|(d4 reroll 1)|(d3 reroll 1 repeatedly)|(d4 with disadvantage)|min(d3 explode, 7)|count(pool(3d4) >= 3)|(d3 / 2)|spoils[d6].loot|x")
    }

    fn condition(&mut self) -> String {
        let condition = self.one_of("chance(30%)|d6 >= 3|check(athletics) >= 12|gold >= 12 gp|gold < 3 gp|ore >= 2|ore == 1|x > 1|N > 1|elapsed > 6 days");
        condition.replace('N', &self.number())
    }

    fn statements(&mut self, depth: usize) -> String {
        let indent = "  ".repeat(depth);
        let mut text = String::new();
        for _ in 0..self.0.random_range(1..=if depth == 1 { 4 } else { 2 }) {
            let plain = "earn N * 1 gp|earn N * 5 sp|pay N * 1 gp|tally mishap|tally N of catch|tally lucky_day|gain ore|use ore|x = d3|spend N * 1 day|wait 2 days costing 1 gp|spend 5 days costing 2 gp\n_  every 2 days: if chance(25%): tally mishap";
            let nested = "if C\nB|if C\nB_else\nB|repeat 2 times\nB|while chance(20%)\nB|if C: stop|tD = 0\n_until tD >= 5\n_  tD += d4\nB|match d3\n_  1: earn 4 gp\n_  else: tally mishap";
            let form = if depth < 3 && self.0.random_bool(0.45) { self.one_of(nested) } else { self.one_of(plain) };
            text += &indent;
            for letter in form.replace("\n_", &format!("\n{indent}")).replace("B_", &format!("B{indent}")).chars() {
                text += &match letter {
                    'N' => self.number(),
                    'C' => self.condition(),
                    'B' => self.statements(depth + 1),
                    'D' => depth.to_string(),
                    other => other.to_string(),
                };
            }
            text += if text.ends_with('\n') { "" } else { "\n" };
        }
        text
    }

    fn rulebook(&mut self) -> String {
        let mut rules = String::from("stock ore worth 3 gp\nfailure mishap\nmilestone lucky_day\n");
        for name in ["first", "second"] {
            rules += &format!(
                "activity {name}\n  x = d2\n  spend {}\n{}",
                self.one_of("1 day|3 days costing 2 gp|d2 days|36 hours"),
                self.statements(1)
            );
        }
        format!("## Spoils\n| d6 | Loot |\n|-|-|\n| 1-3 | 0 |\n| 4-5 | 1d2 |\n| 6 | 5 |\n\n{}", block(&rules))
    }

    fn scenario(&mut self) -> String {
        let terms = "||, times = 1|, times = 5|, when = 'gold >= 6 gp'|, when = 'ore < 2'";
        let lines = [
            format!("horizon = '{} days'", self.one_of("4|7.5|10|17")),
            format!("[characters.anyone]\n{}", self.one_of("|gold = '1 gp'|gold = '10 gp'")),
            format!("[strategies.any]\n{}", self.one_of("||until = 'gold >= 14 gp'|until = 'ore >= 2'")),
            format!(
                "steps = [{{ do = 'mine.first'{} }}, {{ do = 'mine.second'{} }}]",
                self.one_of(&format!("{terms}|, background = true")),
                self.one_of(terms)
            ),
            self.one_of("||[prices]\nlifestyle = 'poor'|[prices]\nmishap = '1 gp'"),
        ];
        lines.join("\n")
    }
}

#[test]
fn random_rules_come_out_the_same_rolled_sampled_and_solved() {
    let rulebooks: u64 = std::env::var("DOWNTIME_RANDOM_RULEBOOKS").map_or(150, |count| count.parse().unwrap());
    let solved = (0..rulebooks).into_par_iter().filter(|&seed| {
        let mut author = Author(Xoshiro256PlusPlus::seed_from_u64(seed));
        let (rules, scenario) = (author.rulebook(), author.scenario());
        // Few and many trials get differently composed tables.
        let compared =
            case(&rules, &scenario).and_then(|case| compare(&case, 3000, if seed % 4 == 0 { 400_000 } else { 20_000 }));
        let (solved, misfits) =
            compared.unwrap_or_else(|problem| panic!("seed {seed}: {problem}\n{rules}\n{scenario}"));
        assert!(misfits.is_empty(), "seed {seed}:\n{}\n{rules}\n{scenario}", misfits.join("\n"));
        solved
    });
    let solved = solved.count() as u64;
    assert!(solved > rulebooks * 8 / 10, "only {solved} of {rulebooks} were solved");
}
