//! `loam help`: the commands' help, and the manual, which is built in so that an installed copy has it.

use super::{Cli, Usage};
use crate::source::lexer::is_in_name;
use crate::source::{either, nearest};
use anyhow::{Result, bail};
use clap::CommandFactory;
use std::cmp::Reverse;
use std::io::{Write, stdout};

macro_rules! pages {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../docs/", $name, ".md")))),*] };
}

/// Each page's name and Markdown.
const PAGES: &[(&str, &str)] = pages!(
    "tutorial",
    "game-tutorial",
    "reference",
    "library",
    "erosion",
    "water",
    "weather",
    "scatter",
    "places",
    "kit",
    "games",
    "creatures",
    "globe",
    "lookups",
    "worlds",
    "warnings",
    "playing",
    "saves",
    "studio",
    "commands",
    "exports",
    "bundles",
    "engines",
    "rust",
    "limits",
    "performance",
    "architecture",
    "rendering",
    "gpu",
    "save-format",
    "testing"
);

fn page_names() -> Vec<&'static str> {
    PAGES.iter().map(|&(name, _)| name).collect()
}

/// Print a command's help, a page of the manual, or what a Lua function takes
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  loam help render\n  loam help tutorial\n  loam help loam.river")]
pub struct Args {
    /// A command, a page such as `tutorial` or `reference`, or a function such as `loam.river` or `world:dig`
    topic: Option<String>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut cli = Cli::command();
        cli.build();
        let Some(topic) = self.topic else {
            cli.print_long_help()?;
            return Ok(writeln!(stdout(), "\nPages of the manual:\n  {}", page_names().join(", "))?);
        };
        if let Some(command) = cli.find_subcommand_mut(&topic) {
            return Ok(command.print_long_help()?);
        }
        let Some(text) = look_up(&topic) else {
            let commands = cli.get_subcommands().map(clap::Command::get_name);
            let meant = nearest(&topic, commands.chain(page_names()).chain(functions().map(|(name, _)| name)));
            let advice = match (&pages_with(&topic)[..], meant) {
                (pages @ [_, ..], _) => format!("the manual has that word: try the page {}", either(pages)),
                (_, Some(meant)) => format!("did you mean `{meant}`?"),
                (_, None) => format!("give a command, a Lua function, or the page {}", either(page_names())),
            };
            bail!(Usage(format!("there is no help on `{topic}`; {advice}")));
        };
        Ok(writeln!(stdout(), "{}", text.trim_end())?)
    }
}

/// A page, also by the name that links give it, or else the sections on the functions of that name.
fn look_up(topic: &str) -> Option<String> {
    let page_name = topic.trim_start_matches("docs/").trim_end_matches(".md");
    if let Some((_, text)) = PAGES.iter().find(|(name, _)| *name == page_name) {
        return Some((*text).into());
    }
    let is_meant = |name: &str| name == topic || name.rsplit(['.', ':']).next() == Some(topic);
    let sections = functions().filter(|(name, _)| is_meant(name));
    sections.map(|(_, section)| format!("### `{}\n\n", section.trim_end())).reduce(|first, second| first + &second)
}

/// The three pages, at most, that use a word most often.
fn pages_with(word: &str) -> Vec<&'static str> {
    let uses = |text: &str| {
        text.split(|c| !is_in_name(c)).filter(|it| !it.is_empty() && it.eq_ignore_ascii_case(word)).count()
    };
    let mut pages: Vec<_> = PAGES.iter().map(|&(name, text)| (Reverse(uses(text)), name)).collect();
    pages.sort();
    pages.into_iter().take_while(|(Reverse(uses), _)| *uses > 0).take(3).map(|(_, name)| name).collect()
}

/// Each function's name, and its section of the reference from that name on.
fn functions<'a>() -> impl Iterator<Item = (&'a str, &'a str)> {
    let reference = PAGES.iter().copied().filter(|(name, _)| *name == "reference");
    let sections = reference.flat_map(|(_, text)| text.split("\n### `").skip(1));
    sections.filter_map(|section| Some((section.split_once('(')?.0, section.split("\n## ").next()?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_page_is_built_in_and_no_command_hides_one() {
        let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs")).unwrap();
        let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
        let names: Vec<_> = names.filter(|name| name.ends_with(".md")).collect();
        assert_eq!(names.len(), PAGES.len());
        assert!(names.iter().all(|name| look_up(name).is_some()));
        assert!(PAGES.iter().all(|(name, _)| Cli::command().find_subcommand(name).is_none()));
    }

    #[test]
    fn a_word_that_is_no_topic_leads_to_the_pages_that_use_it() {
        assert!(pages_with("Flood").contains(&"water"));
        assert_eq!(pages_with("rivr"), [""; 0]);
    }
}
