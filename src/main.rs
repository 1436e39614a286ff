fn main() -> std::process::ExitCode {
    ubaid::cli::run()
}
