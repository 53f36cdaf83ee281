//! The `tournoi` command.

fn main() -> std::process::ExitCode {
    tournoi::main()
}
