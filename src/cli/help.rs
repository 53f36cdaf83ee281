//! Builds the first page of `--help`, with the commands grouped by purpose. clap itself can only
//! show one list.

use std::fmt::Write;

use clap::Command;

const GROUPS: [(&str, &[&str]); 6] = [
    ("Get started", &["list", "copy", "play", "serve"]),
    ("Compare agents", &["collect", "check", "run", "grade", "tune"]),
    ("Look into results", &["report", "rate", "games", "replay"]),
    ("Study a game", &["analyze", "solve"]),
    ("Teach a model", &["generate", "train", "inspect"]),
    ("Set up your shell", &["completions"]),
];

pub fn grouped(command: Command) -> Command {
    let heading = *command.get_styles().get_header();
    let literal = *command.get_styles().get_literal();
    let mut template = "{about-with-newline}\n{usage-heading} {usage}\n".to_owned();
    for (job, names) in GROUPS {
        let _ = writeln!(template, "\n{heading}{job}:{heading:#}");
        for found in names.iter().filter_map(|name| command.find_subcommand(name)) {
            let name = found.get_name();
            let about = found.get_about().unwrap_or_default();
            let _ = writeln!(template, "  {literal}{name:12}{literal:#} {about}");
        }
    }
    let _ = write!(template, "\n{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    command.help_template(template)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::super::Cli;

    #[test]
    fn every_command_is_in_a_group() {
        let help = super::grouped(Cli::command()).render_help().to_string();
        for command in Cli::command().get_subcommands() {
            assert!(help.contains(&format!("\n  {} ", command.get_name())), "{help}");
        }
    }
}
