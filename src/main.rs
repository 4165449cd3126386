fn main() -> std::process::ExitCode {
    downtime::cli::main()
}
