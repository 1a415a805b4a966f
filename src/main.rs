//! The `checklist` command.

/// A run makes many small texts, on which the system's allocator spends a sixth of a cached run.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    checklist::cli::main()
}
