//! Made-up rules, cells, scenarios and exports, each taken through to a short run.

use std::path::Path;

use downtime_engine::{Model, Purpose, Watch};
use downtime_rules::language::{Diagnostic, Span};
use downtime_rules::scenario::{Overrides, Scenario};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// `$X` stands for any one of the forms listed for `X`. The first is used once the text is deep enough.
const FORMS: [(char, &str); 8] = [
    ('Z', "1¦0¦2¦3¦20¦0.5¦-1¦999999999999999"),
    (
        'N',
        "d4¦$Z¦x¦ore¦($N + $N)¦($N * $N)¦($N / $N)¦($N mod $N)¦($N)d6¦(3d6 keep highest $Z)¦(d6 reroll 1 explode)¦\
         round($N, $N)¦power($N, $Z)¦average($N)¦sum($L)¦middle($L)¦$L[$N]¦t[$N].b¦(if $B then $N else $N)",
    ),
    ('B', "chance(50%)¦$N > $N¦$N in $L¦not $B¦($B or $B)¦gold > ($N) gp"),
    ('L', "pool(2d4)¦[]¦[$N, $N]¦($L + $L)¦($L where it > $N)¦($L ranked by it)¦largest_set($L)"),
    (
        'S',
        "earn ($N) gp¦x = $N¦x += $N¦wait ($N) days¦tally $N of q¦gain $N of ore¦use ore¦stop¦if $B: pay ($N) gp¦\
         repeat 3 times: x += $N¦for i in $L: earn i * 1 sp¦requires $B, \"no\"",
    ),
    ('C', "2¦$Z¦$Z¦d$Z¦$Zd6¦$C + $C¦$C × $Z¦$Z/$Z¦$Z–$Z¦$Z%¦1,000¦1½¦—¦($C)¦**$C**¦$C or more"),
    ('V', "1¦$Z¦$Z¦'$Z'¦'$Z + d4'¦true¦[$V]¦nan¦1e300¦9223372036854775807"),
    ('J', "1¦$Z¦$Z¦$Z¦\"$Z\"¦\"$C\"¦null¦[$J]¦1e308¦18446744073709551615"),
];

fn fill(template: &str, random: &mut Xoshiro256PlusPlus, depth: usize) -> String {
    let mut pieces = template.split('$');
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let forms: Vec<&str> = FORMS.iter().find(|(mark, _)| piece.starts_with(*mark)).unwrap().1.split('¦').collect();
        let form = forms[if depth == 0 { 0 } else { random.random_range(0..forms.len()) }];
        text += &(fill(form, random, depth.saturating_sub(1)) + &piece[1..]);
    }
    text
}

#[derive(Clone, Copy)]
struct Templates {
    rules: &'static str,
    cell: &'static str,
    character: &'static str,
    export: &'static str,
}

const PLAIN: Templates =
    Templates { rules: "earn (t[d4].b + check(stealth)) * 1 gp", cell: "d6", character: "", export: "" };

/// Whether it ran. If not, it has to say why and where.
fn runs(templates: Templates, seed: u64) -> bool {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let Templates { rules, cell, character, export } = templates;
    let [book, scenario, export] = [
        format!(
            "# T\n|d4|b|\n|-|-|\n|2 or less|1|\n|3+|{cell}|\n\n```downtime\nstock ore\n\
             activity a\n  x = d4\n  spend 1 week\n  {rules}\n```"
        ),
        format!(
            "horizon = '3 weeks'\nrulebooks = ['b.md']\n[strategies.s]\nsteps = ['b.a']\n[characters.c]\n{character}"
        ),
        export.into(),
    ]
    .map(|template| fill(&template, random, 3));
    let files = |path: &Path| match path.to_str() {
        Some("b.md") => Ok(Span::whole("b.md", book.clone())),
        Some("c.json") => Ok(Span::whole("c.json", export.clone())),
        _ => Err(Diagnostic::new("there is no such file")),
    };
    let outcome =
        Scenario::parse(&Span::whole("s.toml", scenario.clone()), Path::new(""), &Overrides::default(), &files)
            .and_then(|read| {
                let model = Model::compile(&read.cases()[0], Purpose::Sampling { trials: 8 }, false)?;
                Ok(model.ineligible().is_none().then(|| model.sample(8, 1, "", &Watch::default())).transpose()?)
            });
    let is_sound = match &outcome {
        Ok(figures) => figures.iter().all(|figures| figures.gold.mean.is_finite() && figures.days.max <= 21.0),
        Err(problems) => problems.0.iter().all(|problem| problem.span.is_some() && problem.help.is_some()),
    };
    assert!(is_sound, "{book}\n{scenario}\n{export}\n{:?}", outcome.map_err(|problems| problems.to_string()));
    outcome.is_ok()
}

#[track_caller]
fn assert_each_runs_or_is_explained(templates: Templates) {
    let ran = (0..200).filter(|&seed| runs(templates, seed)).count();
    assert!((10..200).contains(&ran), "{ran} of 200 ran, so one of the two outcomes is hardly tested");
}

#[test]
fn any_rules_run_or_are_explained() {
    assert_each_runs_or_is_explained(Templates { rules: "$S\n  $S\n  $S", ..PLAIN });
}

#[test]
fn any_cell_runs_or_is_explained() {
    assert_each_runs_or_is_explained(Templates { cell: "$C", ..PLAIN });
}

#[test]
fn any_character_runs_or_is_explained() {
    assert_each_runs_or_is_explained(Templates { character: "dex = $V\nhas = { ore = $V }", ..PLAIN });
}

#[test]
fn any_export_runs_or_is_explained() {
    let export = r#"{ "type": "character", "items": [{ "type": "class", "system": { "levels": 3 } }], "system": {
        "abilities": { "str": { "value": 8 }, "dex": { "value": $J }, "con": { "value": 12 }, "int": { "value": 10 },
            "wis": { "value": 13 }, "cha": { "value": 14 } },
        "currency": { "gp": $Z },
        "skills": { "ste": { "value": 1, "bonuses": { "check": $J } } } } }"#;
    assert_each_runs_or_is_explained(Templates { character: "foundry = 'c.json'", export, ..PLAIN });
}
