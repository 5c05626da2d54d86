"""Water that runs into what is dug. It needs an adapter, as `playing` does."""

from statistics import median
from typing import Iterator

from .eroding import HIGHLANDS
from .places import WILD_PLACES, Place
from .playing import MEADOWS, lifted, loads, seconds
from .rig import TWO_CORES, WORKLOAD_FOLDER, Figure, Rig, Word

DIGS = 100_000


def beside_a_river(rig: Rig, place: Place, name: str) -> tuple[Word, ...]:
    """The flags for a new save with a dry pit near a place, and for an eye over the bank between it and a river."""
    script, save = rig.folder / "pit.lua", rig.folder / f"{name}.loam"
    script.write_text(f"local x, z = {place.x}, {place.z}\n{(WORKLOAD_FOLDER / 'pit.script.lua').read_text()}")
    return "--at", rig.output("run", script, HIGHLANDS, "--save", save).strip(), "--save", save


def dug(rig: Rig, name: str, spread: float, count: int) -> tuple[Word, ...]:
    """The flags for a save of meadows with flooding digs over a square round the origin."""
    script, save = rig.folder / "digs.lua", rig.folder / f"{name}.loam"
    script.write_text(
        f"""local spots = {{}}
        for spot = 1, {count} // 10 do
          spots[spot] = world:surface((math.random() - 0.5) * {spread}, (math.random() - 0.5) * {spread}).at
        end
        for _, at in ipairs(spots) do
          for _ = 1, 10 do
            local offset = loam.vec(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) * 4
            world:dig {{ at = at + offset, radius = 2, flood = true }}
          end
        end"""
    )
    rig.run("run", script, MEADOWS, "--save", save)
    return "--save", save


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

    (rig.folder / "top.lua").write_text("print(world:surface(0, 0).altitude + 8)")
    flags = (*TWO_CORES, "--at", f"0,{rig.output('run', 'top.lua', MEADOWS).strip()},0")
    empty, spread = dug(rig, "undug", 1, 0), dug(rig, "dug-over", 1000, DIGS)

    def opening(save: tuple[Word, ...]) -> float:
        openings = [loads(rig, MEADOWS, lifted, *flags, *save, "--view", "64", saves=0)[0] for _ in range(rig.rounds)]
        return seconds(openings, "near_ready")

    bare, full = opening(empty), opening(spread)
    detail = f"{full * 1000:.0f} ms against {bare * 1000:.0f} ms"
    yield Figure("opening 100,000 flooding digs against none, to near_ready", full / bare, "times", 2, detail=detail)
    first = rig.json("scenario", "dig", *empty, *flags)["dig"]
    for where, save in (("spread out", spread), ("all in one place", dug(rig, "dug-deep", 8, DIGS))):
        figures = rig.json("scenario", "dig", *save, *flags)
        detail = f"{figures['dig'] * 1000:.1f} ms against {first * 1000:.1f} ms"
        yield Figure(f"a dig after those against after none, {where}", figures["dig"] / first, "times", 2, detail=detail)
