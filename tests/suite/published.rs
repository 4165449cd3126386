//! The published reports are those that today's code makes.

use std::path::Path;

use crate::support::Folder;

/// Each line of `make.sh` that publishes a report is followed again, among copies of the files that it reads.
#[test]
fn the_published_reports_are_up_to_date() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let read = |name: &str| std::fs::read(project.join(name)).unwrap();
    let mut folder = Folder::new();
    for inputs in ["scenarios", "examples"] {
        for file in std::fs::read_dir(project.join(inputs)).unwrap() {
            let name = format!("{inputs}/{}", file.unwrap().file_name().display());
            folder = folder.with(&name, read(&name));
        }
    }
    let script = String::from_utf8(read("reports/make.sh")).unwrap();
    let lines = Vec::from_iter(script.lines().filter_map(|line| line.strip_prefix("publish ")));
    assert!(lines.len() >= 5, "{script}");
    for line in lines {
        let (name, arguments) = line.split_once(' ').unwrap();
        let [html, pdf] = ["html", "pdf"].map(|format| format!("reports/{name}.{format}"));
        folder.run(&Vec::from_iter(arguments.split(' ').chain(["--report", &html, "--report", &pdf]))).success();
        for file in [&*html, &*pdf].into_iter().chain(arguments.split(' ').filter(|it| it.starts_with("reports/"))) {
            assert!(
                std::fs::read(folder.path(file)).unwrap() == read(file),
                "{file} is out of date: run reports/make.sh"
            );
        }
    }
    let chart = folder.read("reports/fishing-charts/01-estimates.svg");
    assert!(chart.as_bytes() == read("docs/images/fishing.svg"), "the README's chart is out of date");
}
