//! Time passing in a running world.

use super::*;
use crate::save;

fn shown(live: &Live) -> Vec<&str> {
    live.status().moment.widgets.iter().filter_map(|(_, widget)| widget.text.as_deref()).collect()
}

/// A mod that counts ticks and its own starts, and shows a word once it has counted 3 ticks since the last.
fn counter(word: &str) -> String {
    format!(
        "local ticks = 0
        loam.on('start', function(world) world:state().starts = (world:state().starts or 0) + 1 end)
        loam.on('tick', function(world)
          ticks = ticks + 1
          if ticks == 3 then world:show('word', {{ text = '{word}' .. world:state().starts }}) end
        end)"
    )
}

#[test]
fn ticks_run_by_themselves_and_a_reload_or_a_later_run_keeps_the_state() {
    let (folder, file) = land(&counter("first"));
    let mut options = options(&file);
    options.launch.save = SaveUse::Write(folder.path().join("land.loam"));
    let (mut live, _) = settled(options.clone());
    live.set_hour(3.0);
    until(&mut live, |live, _| live.status().moment.hour == 3.0);
    assert_eq!(live.status().moment.tick, 0, "time stands still until it is let go");
    live.set_paused(false);
    until(&mut live, |live, _| shown(live) == ["first1"]);
    fs::write(&file, counter("second")).unwrap();
    until(&mut live, |live, _| shown(live) == ["second2"]);
    drop(live);

    let mut live = Live::start(options).unwrap();
    live.set_paused(false);
    until(&mut live, |live, _| shown(live) == ["second3"]);
    assert!(live.status().moment.tick >= 9 && live.status().moment.hour == 3.0);
}

#[test]
fn play_goes_on_after_a_handler_has_run_away() {
    let (_folder, file) = land(&format!("loam.on('tick', function()\nwhile true do end end)\n{}", counter("on")));
    let mut live = Live::start(options(&file)).unwrap();
    live.set_paused(false);
    until(&mut live, |live, _| shown(live) == ["on1"]);
    let [fault] = &live.status().warnings[..] else { panic!("{:?}", live.status().warnings) };
    assert!(fault.message.contains("time limit") && fault.place.as_ref().unwrap().line == 2, "{fault:?}");
}

#[test]
fn the_file_always_has_as_many_edits_as_the_state_has_counted() {
    let (folder, file) = land(
        "loam.on('tick', function(world)
          local state = world:state()
          state[#state + 1] = true
          world:dig { at = { 500 + #state, 0, 0 } }
        end)",
    );
    let path = folder.path().join("land.loam");
    let mut options = options(&file);
    options.launch.save = SaveUse::Write(path.clone());
    let (mut live, _) = settled(options);
    live.set_paused(false);
    let mut counts = std::collections::BTreeSet::new();
    until(&mut live, |_, _| {
        let contents = save::read(&path).unwrap();
        assert_eq!(contents.history.edits().len(), contents.sim.states.of("land").0.len());
        counts.insert(contents.history.edits().len());
        counts.len() == 5
    });
}
