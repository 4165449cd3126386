//! Starts a process for each job, and ends it when the page loses interest or time runs out.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::Value;
use tokio::sync::Semaphore;

use downtime_rules::language::Diagnostic;
use downtime_workbench::refusal;

const MOST_AT_ONCE: usize = 4;

/// The bytes of a reply, or the JSON of a refusal.
type Answer = Result<Vec<u8>, Vec<u8>>;

pub struct Workers {
    program: PathBuf,
    folder: PathBuf,
    time_limit: Duration,
    turns: Semaphore,
}

/// Ends the process when it is dropped, as it is when the page gives up on its request.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // Either fails only if the process has gone already.
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

impl Workers {
    pub fn new(folder: &Path, time_limit: Duration) -> io::Result<Self> {
        let program = std::env::current_exe()?;
        Ok(Self { program, folder: folder.to_owned(), time_limit, turns: Semaphore::new(MOST_AT_ONCE) })
    }

    pub async fn run(&self, job: &Value) -> Answer {
        let _turn = self.turns.acquire().await;
        let failure = match tokio::time::timeout(self.time_limit, self.attempt(job)).await {
            Ok(Ok(reply)) => return reply,
            Ok(Err(error)) => Diagnostic::new(format!("the work ended without an answer: {error}"))
                .help("run the same thing on the command line to see more"),
            Err(_) => Diagnostic::new(format!("this was stopped after {} s", self.time_limit.as_secs())).help(
                "ask for fewer trials or a shorter horizon, or start the workbench again with a longer time limit",
            ),
        };
        Err(refusal(failure.into()))
    }

    async fn attempt(&self, job: &Value) -> io::Result<Answer> {
        let (line, mut command) = (format!("{job}\n"), Command::new(&self.program));
        command.args(["serve", "--worker"]).arg(&self.folder);
        let mut running = Running(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);
        let (mut input, mut output) =
            running.0.stdin.take().zip(running.0.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        // The input stays open until the worker has gone, since its closing tells a worker that the server has.
        let exchange = move || {
            let mut reply = Vec::new();
            input.write_all(line.as_bytes()).and_then(|()| output.read_to_end(&mut reply)).map(|_| reply)
        };
        let reply = tokio::task::spawn_blocking(exchange).await??;
        match running.0.wait()? {
            status if status.success() => Ok(Ok(reply)),
            status if status.code() == Some(1) => Ok(Err(reply)),
            status => Err(io::Error::other(status.to_string())),
        }
    }
}
