//! The `checklist` command.

fn main() -> std::process::ExitCode {
    checklist::cli::main()
}
