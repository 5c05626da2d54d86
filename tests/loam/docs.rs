//! The manual's Lua runs, as `docs/testing.md` describes, and its links lead somewhere.

use crate::harness::{Sandbox, files_under, repository};
use std::fs;
use std::path::PathBuf;

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let paths = files_under(&repository().join("docs"), "md").into_iter().chain([repository().join("README.md")]);
    paths.filter_map(|path| fs::read_to_string(&path).ok().map(|text| (path, text)))
}

/// The line of each Lua block's fence, the words after `lua`, and its text.
fn examples(page: &str) -> Vec<(usize, &str, String)> {
    let mut lines = page.lines().zip(1..);
    let mut examples = Vec::new();
    while let Some((line, number)) = lines.next() {
        if let Some(words) = line.trim_start().strip_prefix("```lua") {
            let body = lines.by_ref().map(|(line, _)| line).take_while(|line| line.trim() != "```");
            examples.push((number, words, body.flat_map(|line| [line, "\n"]).collect()));
        }
    }
    examples
}

#[test]
fn every_lua_example_runs() {
    let mut count = 0;
    let mut faults = Vec::new();
    for (path, page) in pages() {
        let sandbox = Sandbox::new();
        let mut last_mod = String::new();
        let mut last_with = "";
        for (line, words, text) in examples(&page) {
            let (words, with) = words.split_once("with").unwrap_or((words, ""));
            let arguments = match words.split_whitespace().collect::<Vec<_>>()[..] {
                [] | ["error"] => {
                    last_mod = text;
                    last_with = with;
                    format!("check {with} example.lua")
                }
                ["continued"] => {
                    last_mod += &text;
                    format!("check {last_with} {with} example.lua")
                }
                ["script"] => {
                    sandbox.write("script.lua", text);
                    format!("run script.lua {with}")
                }
                ["script", "continued"] => {
                    sandbox.write("script.lua", text);
                    format!("run script.lua {last_with} {with} example.lua")
                }
                _ => panic!("{}:{line}: `{words}` is no way to run an example", path.display()),
            };
            let ran = sandbox.write("example.lua", &last_mod).loam(&arguments);
            if ran.status != Some(words.contains("error").into()) {
                faults.push(format!("{}:{line} ended with {:?}:\n{}", path.display(), ran.status, ran.stderr));
            }
            count += 1;
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(count > 0);
}

#[test]
fn the_game_tutorial_builds_the_shipped_game() {
    let read = |path| fs::read_to_string(repository().join(path)).unwrap();
    let code = |text: &str| -> Vec<_> {
        text.lines().filter(|line| !line.is_empty() && !line.starts_with("--")).map(str::to_owned).collect()
    };
    let page = read("docs/game-tutorial.md");
    let steps: String =
        examples(&page).into_iter().filter(|(_, words, _)| !words.contains("script")).map(|it| it.2).collect();
    assert_eq!(code(&steps), code(&read("mods/relics/init.lua")));
}

#[test]
fn every_link_leads_to_a_file() {
    let mut broken = Vec::new();
    for (path, page) in pages() {
        let prose: String = page.split('`').step_by(2).collect();
        let targets = prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        let missing = targets.filter(|target| !target.contains("://") && !path.with_file_name(target).exists());
        broken.extend(missing.map(|target| format!("{}: {target}", path.display())));
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}
