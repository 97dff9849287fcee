//! The `biomat` program.

fn main() -> std::process::ExitCode {
    biomat::cli::main()
}
