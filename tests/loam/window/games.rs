//! Mods that are games, in the window.

use super::{begin, land, saved};

/// Each tick digs one more hole of a row, and counts it.
const MINER: &str = "
    loam.on('tick', function(world)
      local state = world:state()
      state.holes = (state.holes or 0) + 1
      world:dig { at = { 20 + 5 * state.holes, -9, 0 }, radius = 1.5 }
    end)";

/// Prints the count, and then the holes.
const SURVEY: &str = "
    local holes = 0
    while world:material { 25 + 5 * holes, -9, 0 } == 'air' do holes = holes + 1 end
    print(world:state('land').holes, holes)";

#[test]
#[ignore = "needs Xvfb, xdotool and an adapter"]
fn each_kill_of_a_running_game_leaves_state_and_edits_that_agree() {
    let (display, sandbox, mut game) = begin(&(land("#e01010") + MINER));
    sandbox.write("survey.lua", SURVEY);
    let mut holes = 0;
    for milliseconds in [0, 130, 470, 990] {
        saved(&sandbox, &format!("SELECT edits FROM world WHERE edits > {holes}"));
        std::thread::sleep(std::time::Duration::from_millis(milliseconds));
        drop(game);
        let survey = sandbox.loam("run survey.lua --save game.loam").ok();
        let counts: Vec<u32> = survey.split_whitespace().map(|count| count.parse().unwrap()).collect();
        assert!(counts[0] == counts[1] && counts[0] > holes, "{survey} after {holes}");
        holes = counts[0];
        game = display.play(&sandbox, "");
    }
}
