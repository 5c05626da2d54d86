"""Sections on erosion: saves in highlands, and a whole area beside fastscapelib.

The work differs. A step of fastscapelib routes the flow over a raster that it is given, resolves its sinks, sums the
catchments, and solves stream power and hillslope diffusion once; a landscape takes it tens or hundreds of those. Loam
samples the noise too, erodes every level down to 8 m, which has four times the cells, lays out rivers and lakes, and
cuts their beds. Each has one thread.
"""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import Iterator

from .places import WILD_PLACES
from .playing import FAR, flatness, slowest_in_b, wild_saves
from .rig import ROOT, TWO_CORES, WORKLOAD_FOLDER, Figure, Rig, Unavailable, Word, side_by_side
from .saving import redone
from .watching import Events, watching

HIGHLANDS = ROOT / "mods/highlands"
ERODED = (WORKLOAD_FOLDER / "ranges.lua", WORKLOAD_FOLDER / "eroded.lua")
PEER = ROOT / "benches/fastscape"
SIDE = 32768
STEP = 16


def later_save(rig: Rig, old: str, new: str, *eye: Word) -> tuple[Events, Events]:
    """A save that changes nothing, and then one that puts `new` in place of `old`.

    After the first load Loam samples the world widely for warnings. That erodes new tiles, which the counts cannot tell
    from tiles eroded again, so the first save waits for it.
    """
    with watching(rig, HIGHLANDS, *TWO_CORES, *FAR, *eye) as watcher:
        watcher.until("settled")
        time.sleep(5)
        return watcher.settle(f"{watcher.text}\n-- Nothing.\n"), watcher.settle(watcher.text.replace(old, new))


def highlands(rig: Rig) -> Iterator[Figure]:
    """saves, drags and first queries in an eroded world"""
    saves = wild_saves(rig, HIGHLANDS, *TWO_CORES, *FAR)
    yield slowest_in_b(rig, "a save that changes the height, to near_ready", saves, "near_ready", 0.5)
    yield slowest_in_b(rig, "the same, to settled at 32 km", saves, "settled", 3)

    eyes = {place: place.eye(rig, HIGHLANDS) for place in WILD_PLACES}
    drags = {place: rig.json("scenario", "drag", "highlands", *eye, *TWO_CORES) for place, eye in eyes.items()}
    seconds, place = max((figures["near_ready"], place) for place, figures in drags.items())
    yield rig.in_b("dragging a number that changes the height, to near_ready", seconds, 0.2).at(place)

    for what, old, new in (
        ("a paint", "cold:above(1)", "cold:above(0.9)"),
        ("a river's width", "catchment = 0.4", "catchment = 0.4, width = { 3, 30 }"),
    ):
        pairs = [later_save(rig, old, new, *eye) for eye in eyes.values()]
        yield redone(Figure.target(f"a save of {what}: erosion done again", "entries", 0), "eroded", pairs)

    def first_query(area: tuple[str, str]) -> float:
        runs = (rig.json("bench", "highlands", *area, "--heights", "2", *TWO_CORES) for _ in range(rig.rounds))
        return median(float(run["seconds"]) for run in runs)

    seconds, place = max((first_query(place.area(2)), place) for place in WILD_PLACES)
    yield rig.in_b("the first query at a new place", seconds, 0.5).at(place)


def journey(rig: Rig) -> Iterator[Figure]:
    """memory over a 100 km flight in highlands; a software adapter's meshes count too"""
    ran = rig.run("scenario", "flight", "highlands", "--km", "100", *TWO_CORES, *FAR, meanwhile=lambda: None, lasting=900)
    yield Figure("memory with a 32 km view, at its peak", ran.peak_mib, "MiB", 800, detail=f"in {ran.seconds:.0f} s")
    yield from flatness(ran)


def peer_python() -> Path:
    """An interpreter that has fastscapelib, from PyPI."""
    python = PEER / "target/bin/python"
    try:
        if not python.exists():
            subprocess.run([sys.executable, "-m", "venv", PEER / "target"], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "fastscapelib", "numpy", "pillow"], check=True)
    except subprocess.CalledProcessError as error:
        raise Unavailable(f"it needs fastscapelib: {error}") from None
    return python


def erosion(rig: Rig) -> Iterator[Figure]:
    """a 32 km square at 16 m, against fastscapelib on the same grid"""
    python = peer_python()
    # The peer starts from the same land. A heightmap has a pixel to the metre, so this is a copy at 1/16 scale.
    shrink = rig.folder / "shrink.lua"
    shrink.write_text(
        f"loam.layer('shrink', {{ reshape = function(h) return h:warp {{ x = loam.x * {STEP - 1}, z = loam.z * {STEP - 1} }} end }})"
    )
    last = SIDE // STEP - 1
    rig.run("export", ERODED[0], shrink, "--area", f"0,-256,0,{last},2560,{last}", "-o", "land.png")
    ours, step = side_by_side(
        rig.rounds,
        lambda: float(
            rig.json("bench", *ERODED, "--area", f"0,0,{SIDE},{SIDE}", "--heights", str(STEP), "--threads", "1")["seconds"]
        ),
        lambda: float(rig.peer(python, PEER / "step.py", rig.folder / "land.png")["seconds"]),
    )
    yield Figure("the whole result, in fastscapelib's steps", ours / step, "steps", 2, detail=f"{ours:.2f} s against {step:.2f} s")
