//! The `biomat` program. `run/mod.rs` shows the way from here to the plots.

fn main() -> std::process::ExitCode {
    biomat::cli::main()
}
