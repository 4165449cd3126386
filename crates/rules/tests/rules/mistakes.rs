//! The mistakes that a rulebook is checked for, and its limits.

use std::path::Path;

use downtime_rules::language::{Diagnostic, Severity, Span};
use downtime_rules::rulebook::Library;

fn problems(files: &[Span]) -> Vec<Diagnostic> {
    Library::load(files, &[]).map_or_else(|problems| problems.0, |library| library.warnings().0.clone())
}

/// The messages for a rulebook that has only these rules.
fn refusal(rules: &str) -> String {
    let file = Span::whole("rules.md", format!("```downtime\n{rules}\n```\n"));
    Library::load(&[file], &[]).unwrap_err().0.iter().map(|problem| problem.message.clone() + "\n").collect()
}

/// A line expects a problem by ending in a comment like `error: part of the message | part of the help`.
fn disagreements(file: &Span) -> Vec<String> {
    let mut found = problems(std::slice::from_ref(file));
    let mut wrong = Vec::new();
    for (number, line) in (1..).zip(file.text().lines()) {
        for (mark, severity) in [(" error: ", Severity::Error), (" warning: ", Severity::Warning)] {
            let Some((_, expected)) = line.split_once(mark) else { continue };
            let expected = expected.trim_end_matches(" -->");
            let (message, help) = expected.split_once(" | ").unwrap_or((expected, ""));
            let fits = |problem: &Diagnostic| {
                problem.severity == severity
                    && problem.span.as_ref().is_some_and(|span| span.line() == number)
                    && problem.message.contains(message)
                    && problem.help.as_ref().is_some_and(|given| given.contains(help))
            };
            match found.iter().position(fits) {
                Some(index) => drop(found.remove(index)),
                None => wrong.push(format!("{}:{number} lacks{mark}{expected}", file.source.name)),
            }
        }
    }
    wrong.extend(found.iter().map(|problem| format!("not expected: {problem}")));
    wrong
}

#[test]
fn each_mistake_is_reported_at_its_line_and_nothing_else_is() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/mistakes");
    let read = |path: &Path| Span::whole(path.to_string_lossy(), std::fs::read_to_string(path).unwrap());
    let files: Vec<Span> = folder.read_dir().unwrap().map(|file| read(&file.unwrap().path())).collect();
    let wrong: Vec<String> = files.iter().flat_map(disagreements).collect();
    assert!(files.len() > 5 && wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_built_in_rulebooks_have_no_problems() {
    let files: Vec<Span> = Library::builtin_names().iter().filter_map(|name| Library::builtin_file(name)).collect();
    let found: Vec<String> = problems(&files).iter().map(Diagnostic::to_string).collect();
    assert!(files.len() > 1 && found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn rulebooks_that_extend_each_other_are_refused() {
    let file = |name: &str, parent: &str| Span::whole(name, format!("```downtime\nextends {parent}\n```"));
    let found = problems(&[file("a.md", "b"), file("b.md", "a")]);
    assert_eq!(found.len(), 1);
    assert_eq!(found[0].message, "these rulebooks extend each other: `a` extends `b` extends `a`");
    assert_eq!(problems(&[file("srd.md", "srd")])[0].message, "`srd` cannot extend itself");
}

#[test]
fn rules_past_a_limit_are_refused_without_overflowing_the_stack() {
    let brackets = |depth: usize| format!("define x = {}1{}", "(".repeat(depth), ")".repeat(depth));
    let chain = |link: fn(usize) -> String| (0..500).map(link).collect::<String>();
    let cases = [
        (brackets(100_000), "longer than 10000"),
        (brackets(1000), "nested more than 40"),
        (format!("define x = {}1", "not ".repeat(1000)), "nested more than 40"),
        (format!("define x = 1{}", " +\n 1".repeat(50_000)), "more than 200 operations"),
        (format!("define x = level{}", ".a".repeat(1000)), "more than 200 operations"),
        (format!("activity a\n if true: stop\n{}", " else if true: stop\n".repeat(5000)), "nested more than 100"),
        (format!("activity a\n {}stop", "if true: ".repeat(1000)), "nested more than 100"),
        (chain(|n| format!("define f{n} = f{} + 1\n", n + 1)), "calls go more than 50 deep"),
        (chain(|n| format!("activity a{n}: do a{}\n", n + 1)), "more than 50 deep"),
        ("stock a\n".repeat(100_000), "limit of 500 kB"),
        ("stock a\n".repeat(3000), "2000 declarations"),
        ("define x = 1000000000000000000".into(), "too many digits"),
    ];
    for (rules, expected) in cases {
        let said = refusal(&rules);
        assert!(said.contains(expected), "{rules:.40} gave {said:.200}");
    }
}

#[test]
fn formulas_that_double_at_each_step_are_checked_in_bounded_time() {
    let rules: String = (0..45).map(|n| format!("define f{n} = f{0} + f{0}\n", n + 1)).collect();
    assert_eq!(refusal(&(rules + "define f45 = f46")), "there is no value called `f46`\n");
}
