//! Starts a process for each job, and ends it when the page loses interest or time runs out.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tokio::sync::Semaphore;

use super::desk::Desk;
use super::job::{ANSWER, Job, Order, PRINTED, PROBLEMS};
use super::problem::Problem;
use downtime_rules::language::Diagnostic;

const MOST_AT_ONCE: usize = 4;

pub struct Workers {
    program: PathBuf,
    time_limit: Duration,
    turns: Semaphore,
}

/// A request that the page gives up on is dropped, and this with it.
struct Running {
    child: Child,
    scratch: tempfile::TempDir,
}

impl Drop for Running {
    fn drop(&mut self) {
        // Either fails only if the process has gone already.
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

impl Workers {
    pub fn new(time_limit: Duration) -> io::Result<Self> {
        Ok(Self { program: std::env::current_exe()?, time_limit, turns: Semaphore::new(MOST_AT_ONCE) })
    }

    pub async fn run(&self, job: Job, desk: Desk) -> Result<Vec<u8>, Vec<Problem>> {
        let _turn = self.turns.acquire().await;
        let failure = match tokio::time::timeout(self.time_limit, self.attempt(job, desk)).await {
            Ok(Ok(reply)) => return reply,
            Ok(Err(error)) => Diagnostic::new(format!("the work ended without an answer: {error}"))
                .help("run the same thing on the command line to see more"),
            Err(_) => Diagnostic::new(format!("this was stopped after {} s", self.time_limit.as_secs())).help(
                "ask for fewer trials or a shorter horizon, or start `downtime serve` with a longer `--time-limit`",
            ),
        };
        Err(Problem::all(failure))
    }

    async fn attempt(&self, job: Job, desk: Desk) -> io::Result<Result<Vec<u8>, Vec<Problem>>> {
        let scratch = tempfile::Builder::new().prefix("downtime-").tempdir()?;
        let order = serde_json::to_string(&Order { job, desk, scratch: scratch.path().to_owned() })? + "\n";
        let child = Command::new(&self.program)
            .args(["serve", "--worker"])
            .stdin(Stdio::piped())
            .stdout(File::create(scratch.path().join(PRINTED))?)
            .stderr(Stdio::piped())
            .spawn()?;
        let mut running = Running { child, scratch };
        let pipes = running.child.stdin.take().zip(running.child.stderr.take());
        let (mut input, mut notes) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        // The input stays open until the worker has gone, since its closing tells a worker that the server has.
        let finish = move || input.write_all(order.as_bytes()).and_then(|()| io::copy(&mut notes, &mut io::sink()));
        tokio::task::spawn_blocking(finish).await??;
        match fs::read(running.scratch.path().join(PROBLEMS)) {
            Ok(problems) => Ok(Err(serde_json::from_slice(&problems)?)),
            Err(_) => fs::read(running.scratch.path().join(ANSWER)).map(Ok),
        }
    }
}
