//! The commands of the `loam` program, each in its own file.
//!
//! Results go to standard output and all else to standard error. The exit status is 0 for success, 1 for a fault in a
//! mod or a file, and 2 for wrong usage.

mod bench;
mod check;
mod choices;
mod export;
mod flags;
mod follow;
mod hash;
mod help;
mod interrupt;
#[cfg(feature = "dev-tools")]
mod kernels;
mod map;
mod new;
mod numbers;
mod play;
mod probe;
mod profile;
mod render;
mod run;
#[cfg(feature = "dev-tools")]
mod scenario;
mod terminal;

use crate::export::AreaError;
use crate::lua::shipped_mods;
use crate::source::{harmless, nearest};
use crate::terrain::PositionError;
use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::LazyLock;
use std::time::Instant;

/// When the program began.
static BEGAN: LazyLock<Instant> = LazyLock::new(Instant::now);

/// A voxel sandbox whose worlds are Lua mods, reloaded as you save.
#[derive(Parser)]
#[command(name = "loam", version, args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
#[command(
    after_help = "Examples:\n  loam\n  loam canyons --seed 7\n  loam map my-world.lua -o map.png\n  loam help tutorial"
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Args,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Args),
    New(new::Args),
    Check(check::Args),
    Run(run::Args),
    Probe(probe::Args),
    Profile(profile::Args),
    Map(map::Args),
    Render(render::Args),
    Export(export::Args),
    Hash(hash::Args),
    Bench(bench::Args),
    #[cfg(feature = "dev-tools")]
    #[command(hide = true)]
    Scenario(scenario::Args),
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = "Example:\n  loam completions bash > ~/.local/share/bash-completion/completions/loam")]
    Completions {
        shell: clap_complete::Shell,
    },
    Help(help::Args),
}

/// Wrong usage that shows only once the world is known.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

/// A failure that has been reported already.
#[derive(Debug, thiserror::Error)]
#[error("failed")]
struct Reported;

/// Runs the `loam` program with the process's arguments.
pub fn main() -> ExitCode {
    LazyLock::force(&BEGAN);
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        // The message repeats an argument, which can be the name of someone else's file.
        Err(error) if matches!(harmless(&error.to_string()), Cow::Owned(_)) => {
            terminal::note(error.to_string().trim_end());
            return ExitCode::from(2);
        }
        Err(error) => error.exit(),
    };
    interrupt::install();
    if let (None, Some(slip)) = (&cli.command, cli.play.first_mod().and_then(misspelt_command)) {
        return fail(&slip.into());
    }
    let play = if std::env::args_os().len() == 1 { cli.play.resumed() } else { cli.play };
    let result = match cli.command.unwrap_or(Command::Play(play)) {
        Command::Play(args) => args.run(),
        Command::New(args) => args.run(),
        Command::Check(args) => args.run(),
        Command::Probe(args) => args.run(),
        Command::Profile(args) => args.run(),
        Command::Run(args) => args.run(),
        Command::Map(args) => args.run(),
        Command::Render(args) => args.run(),
        Command::Export(args) => args.run(),
        Command::Hash(args) => args.run(),
        Command::Bench(args) => args.run(),
        #[cfg(feature = "dev-tools")]
        Command::Scenario(args) => args.run(),
        Command::Completions { shell } => completions(shell),
        Command::Help(args) => args.run(),
    };
    result.map_or_else(|error| fail(&error), |()| ExitCode::SUCCESS)
}

/// Any first word may be a mod, so a slip would otherwise open a window.
fn misspelt_command(word: &Path) -> Option<Usage> {
    let is_mod = word.exists() || Path::new("mods").join(word).exists() || word.extension().is_some();
    let word = word.to_str().filter(|word| !is_mod && !shipped_mods().contains(word))?;
    let cli = Cli::command();
    let command = nearest(word, cli.get_subcommands().map(clap::Command::get_name))?;
    Some(Usage(format!("there is no mod `{word}`; for the command, begin with `loam {command}`")))
}

fn completions(shell: clap_complete::Shell) -> Result<()> {
    // The generator panics if a write fails, so it does not get the real output.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "loam", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

/// Whether the reader of an output has gone away.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref())
        .any(|cause: &io::Error| cause.kind() == io::ErrorKind::BrokenPipe)
}

fn fail(error: &anyhow::Error) -> ExitCode {
    if is_closed_pipe(error) {
        return ExitCode::SUCCESS;
    }
    if !error.is::<Reported>() {
        terminal::failure(error);
    }
    ExitCode::from(if error.is::<Usage>() || error.is::<AreaError>() || error.is::<PositionError>() { 2 } else { 1 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_an_example_that_parses() {
        Cli::command().debug_assert();
        for command in Cli::command().get_subcommands() {
            let help = command.get_after_help().unwrap_or_else(|| panic!("{command} has no example")).to_string();
            let examples: Vec<_> = help.lines().filter(|line| line.starts_with("  loam")).collect();
            assert!(!examples.is_empty(), "{command} has no example");
            for example in examples {
                let words = example.split_whitespace().take_while(|word| *word != ">");
                Cli::try_parse_from(words).unwrap_or_else(|error| panic!("{example}: {error}"));
            }
        }
    }
}
