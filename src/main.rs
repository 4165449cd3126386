// It takes the place of `malloc`. Compiling and solving make many small allocations, on every thread.
#[cfg(target_os = "linux")]
use mimalloc as _;

fn main() -> std::process::ExitCode {
    downtime::cli::main()
}
