//! A maintainer's tool: prints the weights of Bobail's evaluation, fitted to the solved table.

fn main() -> Result<(), tournoi::Error> {
    print!("{}", tournoi::games::bobail::fit_evaluation()?);
    Ok(())
}
