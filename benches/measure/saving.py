"""Sections on what a save costs: taking back a ruinous one, and the work that a harmless one must not do again."""

import struct
import time
import zlib
from pathlib import Path
from statistics import median
from typing import Iterator, NamedTuple

from .places import WILD_PLACES
from .playing import MEADOWS, PLANET, lifted
from .rig import PLAIN, TWO_CORES, WORKLOAD_FOLDER, Figure, Rig, TimedOut, Word
from .watching import Events, watching

RUINS = (("thicket.lua", 7), ("rills.lua", 7), ("rills.lua", 1))
"""Each ruinous save, and the seconds that it stands. After 1 s, rills.lua is still searching for the world's start."""
RECOVERY_TIMEOUT = 20
"""Seconds. It is short, since a ruinous load that goes on may take gigabytes a minute."""
PEAK_MIB = 600
"""What any 2 km view may take. The store's 128 MiB are only a part of it: the ruinous world has its meshes too."""

MAPS = """loam.world { sea_level = 0 }
local wells = loam.sites("wells", { spacing = 300 })
local coast = loam.noise2("coast", { scale = 900 }):contour_distance(100)
local picture = loam.image { file = "ramps.png", size = 30000, range = { 0, 20 } }
loam.layer("land", { height = picture + coast * 0.1 + wells.distance:below(40, 30) * 8 })
loam.river("rivers", { scale = 1500, width = 12 })
"""
"""A mod that looks up contours, sites and an image."""


class Recovery(NamedTuple):
    seconds: float
    """From the good save to near_ready."""
    good_mib: float
    """Peak memory before the ruinous save."""
    peak_mib: float
    """Peak memory once the good save has settled."""


def recovery(rig: Rig, ruin: Path, seconds: float, *flags: Word) -> Recovery:
    """Saves the text of `ruin` to an empty mod of its name that follows plain.lua, and `seconds` later puts that back."""
    empty = rig.folder / ruin.name
    empty.write_text("-- Nothing yet.\n")
    with watching(rig, empty, *TWO_CORES, *flags, after=[PLAIN]) as watcher:
        watcher.until("settled")
        good_mib = watcher.peak_mib()
        watcher.save(ruin.read_text())
        time.sleep(seconds)
        watcher.save(watcher.text)
        try:
            near_ready = watcher.until("near_ready", RECOVERY_TIMEOUT)["near_ready"]
            watcher.until("settled", RECOVERY_TIMEOUT)
        except TimedOut as reason:
            raise TimedOut(f"{reason}; peak {watcher.peak_mib():.0f} MiB against {good_mib:.0f}") from None
        return Recovery(near_ready["ms"] / 1000, good_mib, watcher.peak_mib())


def recover(rig: Rig) -> Iterator[Figure]:
    """a good save that follows a ruinous one"""
    eyes: dict[str, tuple[str, ...]] = {str(place): place.eye(rig, PLAIN) for place in WILD_PLACES}
    # With no --at, each load also searches for the world's start, which a ruinous one can make slow.
    eyes["the start"] = ()
    for name, stands in RUINS:
        ruin = WORKLOAD_FOLDER / name
        speed = rig.target_in_b(f"{name} put back after {stands} s, to near_ready", 0.3)
        memory = Figure.target("peak memory meanwhile", "MiB", PEAK_MIB)
        try:
            runs = {place: [recovery(rig, ruin, stands, *eyes[place]) for _ in range(rig.rounds)] for place in eyes}
        except TimedOut as reason:
            yield speed.missed(reason)
            yield memory.missed(reason)
            continue
        seconds, place = max((median(run.seconds for run in there), place) for place, there in runs.items())
        yield rig.in_b(speed.what, seconds, speed.at_most).at(place)
        worst = max((run for there in runs.values() for run in there), key=lambda run: run.peak_mib)
        yield memory.measured(worst.peak_mib, f"{worst.good_mib:.0f} MiB before the ruinous save")


def redone(target: Figure, key: str, saves: list[tuple[Events, Events]]) -> Figure:
    """How much the running count `key` of the settled event grew, over some pairs of a first load and a save."""
    if not all(first["settled"].get(key) for first, _ in saves):
        raise RuntimeError(f"a first load counts no `{key}`, so there is no work to keep")
    before, after = (sum(events["settled"][key] for events in side) for side in zip(*saves))
    return target.measured(after - before, f"of {before}")


def threshold_save(rig: Rig, mod: Path, old: str, new: str, *flags: Word) -> tuple[Events, Events]:
    """The first load of a mod, and a save that puts `new` in place of `old`."""
    with watching(rig, mod, *TWO_CORES, *flags) as watcher:
        if watcher.text.count(old) != 1:
            raise RuntimeError(f"{mod.name} does not hold `{old}` exactly once")
        return watcher.until("settled"), watcher.settle(watcher.text.replace(old, new))


def ramps_png(side: int) -> bytes:
    """An 8-bit grey picture of diagonal ramps."""

    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)
    rows = b"".join(b"\0" + bytes(abs((x + z) % 510 - 255) for x in range(side)) for z in range(side))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def lifting_saves(rig: Rig) -> list[tuple[Events, Events]]:
    """At each wild place, the first load of MAPS and a save that lifts its land, so that every column is made again."""
    mod = rig.folder / "maps"
    mod.mkdir(exist_ok=True)
    (mod / "init.lua").write_text(MAPS)
    (mod / "ramps.png").write_bytes(ramps_png(512))
    saves = list[tuple[Events, Events]]()
    for place in WILD_PLACES:
        with watching(rig, mod, *TWO_CORES, *place.eye(rig, mod)) as watcher:
            saves.append((watcher.until("settled"), watcher.settle(lifted(watcher.text, 1))))
    return saves


def reuse(rig: Rig) -> Iterator[Figure]:
    """the work that a save leaves alone, and must not do again"""
    for mod, old, new, eyes in (
        (MEADOWS, "height:above(365)", "height:above(340)", [place.eye(rig, MEADOWS) for place in WILD_PLACES]),
        (PLANET, ":above(36)", ":above(33)", [(), ("--at", "20,30,40")]),
    ):
        target = Figure.target(f"{mod.name}, a paint's threshold: densities generated again", "chunks", 0)
        try:
            yield redone(target, "generated", [threshold_save(rig, mod, old, new, *eye) for eye in eyes])
        except TimedOut as reason:
            yield target.missed(reason)
    targets = {
        "contours": Figure.target("a save that lifts the land: contours traced again", "tiles", 0),
        "sites": Figure.target("the same: sites laid again", "tiles", 0),
        "images": Figure.target("the same: images decoded again", "images", 0),
    }
    try:
        saves = lifting_saves(rig)
    except TimedOut as reason:
        yield from (target.missed(reason) for target in targets.values())
    else:
        yield from (redone(target, key, saves) for key, target in targets.items())
