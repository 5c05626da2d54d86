//! Commands that are cut short: by a signal, or by the reader of their output going away.

#[cfg(unix)]
use crate::harness::eventually;
use crate::harness::{ISLES, Sandbox};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::with_isles();
    sandbox.write("chatter.lua", "for line = 1, 1e6 do print(line) end");
    for arguments in [
        "--help",
        "bench isles.lua --area 0,0,8,8",
        "check isles.lua",
        "check isles.lua --json",
        "completions bash",
        "export isles.lua -o land.png --area 0,0,8,8",
        "hash isles.lua --area 0,0,8,8",
        "map isles.lua -o map.png --size 4 --field land --watch",
        "new valley",
        "probe isles.lua --at 0,0,0",
        "profile isles.lua",
        "run chatter.lua isles.lua",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(arguments).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""), "{arguments}");
    }
}

#[test]
fn a_watch_ends_when_its_reader_has_gone() {
    let sandbox = Sandbox::with_isles();
    let (reader, writer) = std::io::pipe().unwrap();
    let mut command = sandbox.command("map isles.lua -o map.png --size 4 --field land --watch");
    let mut child = command.stdout(writer).stderr(Stdio::piped()).spawn().unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(notes.next().as_deref(), Some("wrote map.png"));
    drop(reader);
    sandbox.write("isles.lua", format!("{ISLES} loam.layer('lift', {{ height = 1 }})"));
    let complaint = notes.next();
    if complaint.is_some() {
        child.kill().unwrap();
    }
    assert_eq!((child.wait().unwrap().code(), complaint), (Some(0), None));
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_the_old_file_and_nothing_else() {
    for (name, way) in [("land.glb", "INT"), ("land.png", "INT"), ("land.glb", "TERM")] {
        let sandbox = Sandbox::with_isles();
        let export = sandbox.write(name, "good").spawn(&format!("export isles.lua -o {name} --area 0,0,30000,30000"));
        eventually("the export to begin", || (sandbox.listing().len() > 2).then_some(()));
        export.signal(way);
        export.finish().fails(130, &[]);
        assert_eq!(sandbox.listing(), ["isles.lua", name]);
        assert_eq!(sandbox.read(name), b"good");
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_script_leaves_its_save_as_it_was_and_nothing_else() {
    let sandbox = Sandbox::with_isles();
    sandbox.write("script.lua", "").loam("run script.lua isles.lua --save valley.loam").ok();
    let before = sandbox.read("valley.loam");
    let run = sandbox.write("script.lua", "while true do end").spawn("run script.lua --save valley.loam");
    eventually("the save to be opened", || sandbox.path("valley.loam-lock").exists().then_some(()));
    run.interrupt();
    run.finish().fails(130, &[]);
    assert_eq!(sandbox.listing(), ["isles.lua", "script.lua", "valley.loam"]);
    assert!(sandbox.read("valley.loam") == before);
}

#[cfg(unix)]
#[test]
fn an_export_under_nohup_outlives_a_hang_up() {
    let sandbox = Sandbox::with_isles();
    let mut command = std::process::Command::new("nohup");
    command.arg(env!("CARGO_BIN_EXE_loam")).current_dir(sandbox.path("")).stdin(Stdio::null());
    command.args("export isles.lua -o land.png --area 0,0,400,400 --threads 1".split(' '));
    let export = sandbox.spawn_command(command);
    eventually("the export to begin", || (sandbox.listing().len() > 1).then_some(()));
    export.signal("HUP");
    export.finish().ok();
    assert_eq!(sandbox.picture("land.png").size, [401, 401]);
}
