//! Starts a process for each job, and ends it when the page loses interest or time runs out.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tokio::sync::Semaphore;

use super::worker::Order;
use downtime_rules::language::Diagnostic;
use downtime_workbench::Problem;

const MOST_AT_ONCE: usize = 4;

pub struct Workers {
    program: PathBuf,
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
    pub fn new(time_limit: Duration) -> io::Result<Self> {
        Ok(Self { program: std::env::current_exe()?, time_limit, turns: Semaphore::new(MOST_AT_ONCE) })
    }

    pub async fn run(&self, order: &Order) -> Result<Vec<u8>, Vec<Problem>> {
        let _turn = self.turns.acquire().await;
        let failure = match tokio::time::timeout(self.time_limit, self.attempt(order)).await {
            Ok(Ok(reply)) => return reply,
            Ok(Err(error)) => Diagnostic::new(format!("the work ended without an answer: {error}"))
                .help("run the same thing on the command line to see more"),
            Err(_) => Diagnostic::new(format!("this was stopped after {} s", self.time_limit.as_secs())).help(
                "ask for fewer trials or a shorter horizon, or start the workbench again with a longer time limit",
            ),
        };
        Err(Problem::all(failure))
    }

    async fn attempt(&self, order: &Order) -> io::Result<Result<Vec<u8>, Vec<Problem>>> {
        let line = serde_json::to_string(order)? + "\n";
        let mut command = Command::new(&self.program);
        command.args(["serve", "--worker"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut running = Running(command.spawn()?);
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
            status => serde_json::from_slice(&reply).map(Err).map_err(|_| io::Error::other(status.to_string())),
        }
    }
}
