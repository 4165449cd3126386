//! Runs the real binary in a folder of its own.

use std::path::{Path, PathBuf};
use std::process::Command;

/// A temporary folder: `Folder::new().with("rules.md", text).run(&["run", "rules.md"])`.
pub struct Folder(tempfile::TempDir);

#[derive(Debug)]
pub struct Output {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
        self
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_downtime"));
        command.args(arguments).current_dir(&self.0).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Output {
    /// What a command that succeeded printed.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.success()).unwrap()
    }

    /// The message of a command that refused its input, and so printed no result.
    #[track_caller]
    pub fn refusal(self) -> String {
        assert_eq!((self.status, &*self.stdout), (Some(2), ""), "{}", self.stderr);
        self.stderr
    }
}

/// A small rulebook, to be saved as `mine.md`.
pub const MINE: &str = r#"# The mine

##### Seams
| Seam      | DC | Ore   |
|-----------|----|-------|
| Thin      | 6  | 10 gp |
| Rich Vein | 11 | 40 gp |

```downtime
ruling upkeep = 1 gp
  because "Lamps need oil."
  plausible 5 sp to 2 gp

activity dig for income "A week underground"
  option seam = thin from seams "Where to dig"
  spend 1 week costing upkeep
  if check(athletics) >= seams[seam].dc: earn seams[seam].ore
  else: tally complication

activity shore_up
  requires level <= 10, "is work for juniors"
  spend 3 days
```
"#;

pub fn assert_near(found: &serde_json::Value, truth: f64, within: f64) {
    assert!((found.as_f64().unwrap() - truth).abs() <= within, "{found} is not {truth}");
}

/// That the truth is within five standard errors of an estimate.
pub fn assert_covers(estimate: &serde_json::Value, truth: f64) {
    assert_near(&estimate["mean"], truth, 5.0 * estimate["se"].as_f64().unwrap() + 1e-6);
}
