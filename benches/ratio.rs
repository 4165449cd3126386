//! Times the whole `downtime run` process against the baseline, at trial counts where the baseline takes a second.

mod baseline;

use std::process::Command;
use std::time::Instant;

fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed().as_secs_f64(), result)
}

fn main() {
    const ROUNDS: usize = 5;
    println!("{:10} {:>11} {:>9} {:>9} {:>7}", "workload", "trials", "baseline", "downtime", "ratio");
    let ratios = baseline::WORKLOADS.map(|workload| {
        let trials = (500_000.0 / timed(|| (workload.baseline)(500_000)).0) as u64;
        let mut command = Command::new(env!("CARGO_BIN_EXE_downtime"));
        command.arg("run").arg(workload.scenario()).args(["--json", "--trials", &trials.to_string()]);
        // The two take turns, so that a busy machine slows both alike.
        let (mut theirs, mut ours) = (f64::MAX, f64::MAX);
        for _ in 0..ROUNDS {
            let (baseline_time, means) = timed(|| (workload.baseline)(trials));
            let (our_time, output) = timed(|| command.output().expect("the binary runs"));
            let result: serde_json::Value = serde_json::from_slice(&output.stdout).expect("a result");
            for (field, mean) in ["gold", "days"].into_iter().zip(means) {
                let [found, se] =
                    ["mean", "se"].map(|figure| result["cases"][0][field][figure].as_f64().expect("a number"));
                assert!((found - mean).abs() <= 8.0 * se + 1e-9, "{} {field}: {found} against {mean}", workload.name);
            }
            (theirs, ours) = (theirs.min(baseline_time), ours.min(our_time));
        }
        println!("{:10} {trials:>11} {theirs:>8.3}s {ours:>8.3}s {:>6.1}×", workload.name, theirs / ours);
        theirs / ours
    });
    println!("geometric mean {:.1}×", ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64));
}
