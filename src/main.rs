fn main() -> std::process::ExitCode {
    pulint::cli::run()
}
