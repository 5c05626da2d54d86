//! The part of `docs/limits.md` that follows from the declarations. The rest of that page is written by hand.

use crate::blueprint::Kind;
use crate::lua::manual::manual;

const START: &str = "<!-- From here on, made from the keys declared in src: LOAM_BLESS=1 cargo test --lib manual -->\n";

/// The page with all that follows [`START`] made afresh.
pub fn with_tables(page: &str) -> String {
    let (by_hand, _) = page.split_once(START).expect("the page marks where its tables start");
    let mut page = format!("{by_hand}{START}\n## Definitions of one kind\n\n| function | at most |\n|---|---|\n");
    for kind in Kind::ALL {
        page.extend(kind.info().most.map(|most| format!("| `loam.{kind}` | {most} |\n")));
    }
    page += "\n## Keys\n\n| spec | key | limit |\n|---|---|---|\n";
    for class in manual().classes() {
        let spec = class.name.trim_start_matches("loam.").trim_end_matches("Spec").to_lowercase();
        for key in class.keys.iter().filter_map(|member| member.key) {
            page.extend(key.limit().map(|limit| format!("| {spec} | `{}` | {limit} |\n", key.name)));
        }
    }
    page
}
