"""Water that runs into what is dug. It needs an adapter, as `playing` does."""

from statistics import median
from typing import Iterator

from .eroding import HIGHLANDS
from .places import WILD_PLACES, Place
from .playing import edited, opening, over_the_origin
from .rig import TWO_CORES, WORKLOAD_FOLDER, Figure, Rig, Word

DIGS = 100_000
FLOODING_DIG = "world:dig { at = at + offset, radius = 2, flood = true }"


def beside_a_river(rig: Rig, place: Place, name: str) -> tuple[Word, ...]:
    """The flags for a new save with a dry pit near a place, and for an eye over the bank between it and a river."""
    script, save = rig.folder / "pit.lua", rig.folder / f"{name}.loam"
    script.write_text(f"local x, z = {place.x}, {place.z}\n{(WORKLOAD_FOLDER / 'pit.script.lua').read_text()}")
    return "--at", rig.output("run", script, HIGHLANDS, "--save", save).strip(), "--save", save


def flood(rig: Rig) -> Iterator[Figure]:
    """a dig that floods a pit, and digging and opening a save after 100,000 flooding digs"""
    times = {}
    for number, place in enumerate(WILD_PLACES):
        saves = (beside_a_river(rig, place, f"pit-{number}-{turn}") for turn in range(rig.rounds))
        runs = [rig.json("scenario", "flood", HIGHLANDS, *flags, *TWO_CORES) for flags in saves]
        if (least := min(run["cubic_metres"] for run in runs)) < 1000:
            raise RuntimeError(f"the dig near {place} flooded only {least} cubic metres")
        times[place] = median(run["flood"] for run in runs)
    slowest = max(times, key=times.__getitem__)
    yield rig.in_b("highlands, a dig that floods 1,000 cubic metres, to new meshes", times[slowest], 0.03).at(slowest)

    flags = over_the_origin(rig)
    empty, spread = edited(rig, "undug", 1, 0), edited(rig, "dug-over", 1000, DIGS, FLOODING_DIG)
    yield opening(rig, "100,000 flooding digs", flags, empty, spread)
    first = rig.json("scenario", "dig", *empty, *flags)["dig"]
    for where, save in (("spread out", spread), ("all in one place", edited(rig, "dug-deep", 8, DIGS, FLOODING_DIG))):
        figures = rig.json("scenario", "dig", *save, *flags)
        detail = f"{figures['dig'] * 1000:.1f} ms against {first * 1000:.1f} ms"
        yield Figure(f"a dig after those against after none, {where}", figures["dig"] / first, "times", 2, detail=detail)
