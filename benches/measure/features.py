"""What a feature costs: it must grow no faster than their number, and be next to nothing where the feature is not."""

from functools import partial
from statistics import median
from typing import Callable, Iterator, NamedTuple, Optional

from .places import WILD_PLACES, Place
from .rig import PLAIN, TWO_CORES, WORKLOAD_FOLDER, Figure, Rig, TimedOut, Word, side_by_side
from .watching import watching

WATERS = WORKLOAD_FOLDER / "waters.lua"
AVOID = WORKLOAD_FOLDER / "avoid.lua"
HOUSES = WORKLOAD_FOLDER / "houses.lua"
EDITS = WORKLOAD_FOLDER / "edits.script.lua"


class Comparison(NamedTuple):
    """The seconds that one task takes with a feature, and with none or fewer."""

    loaded: float
    bare: float
    place: Optional[Place] = None

    @property
    def ratio(self) -> float:
        return self.loaded / self.bare

    def against(self, target: Figure) -> Figure:
        figure = target.measured(self.ratio, f"{self.loaded * 1000:.0f} ms against {self.bare * 1000:.0f} ms")
        return figure.at(self.place) if self.place else figure


def at_wild_places(rig: Rig, loaded: Callable[[Place], float], bare: Callable[[Place], float]) -> list[Comparison]:
    comparisons = list[Comparison]()
    for place in WILD_PLACES:
        slow, quick = side_by_side(rig.rounds, partial(loaded, place), partial(bare, place))
        comparisons.append(Comparison(slow, quick, place))
    return comparisons


def worst(comparisons: list[Comparison]) -> Comparison:
    return max(comparisons, key=lambda comparison: comparison.ratio)


def seconds(rig: Rig, *words: Word) -> float:
    """From the program's start to its end."""
    return rig.run(*words, *TWO_CORES).seconds


def one_surface(rig: Rig) -> Iterator[Figure]:
    def query(count: int, place: Place) -> float:
        script = rig.folder / "surface.lua"
        script.write_text(f"print(world:surface({place.x}, {place.z}).altitude)")
        return seconds(rig, "run", script, PLAIN, WATERS, "--set", f"count={count}")

    growth = Figure.target("waters.lua, one world:surface: a count of 30 against 3", "times", 11)
    speed = rig.target_in_b("the same with 30, from the program's start to its end", 1)
    try:
        comparisons = at_wild_places(rig, partial(query, 30), partial(query, 3))
    except TimedOut as reason:
        yield growth.missed(reason)
        yield speed.missed(reason)
    else:
        yield worst(comparisons).against(growth)
        slowest = max(comparisons, key=lambda comparison: comparison.loaded)
        yield rig.in_b(speed.what, slowest.loaded, speed.at_most).at(slowest.place)


def checking(rig: Rig, target: Figure) -> Figure:
    times = [seconds(rig, "check", PLAIN, WATERS) for _ in range(rig.rounds)]
    return rig.in_b(target.what, median(times), target.at_most)


def avoiding(rig: Rig, target: Figure) -> Figure:
    def render(setting: str, place: Place) -> float:
        with watching(rig, AVOID, "--set", setting, *TWO_CORES, *place.eye(rig, PLAIN), after=[PLAIN]) as watcher:
            return float(watcher.until("settled")["settled"]["ms"]) / 1000

    comparisons = at_wild_places(rig, partial(render, "avoiding=true"), partial(render, "avoiding=false"))
    return worst(comparisons).against(target)


def far_houses(rig: Rig, target: Figure) -> Figure:
    def heightmap(mods: list[Word], place: Place) -> float:
        return seconds(rig, "export", *mods, "-o", "heights.png", *place.area(1024))

    return worst(at_wild_places(rig, partial(heightmap, [PLAIN, HOUSES]), partial(heightmap, [PLAIN]))).against(target)


def map_of_edits(rig: Rig, target: Figure) -> Figure:
    """The edits lie round the origin, so the map is of the default area."""
    nothing = rig.folder / "nothing.lua"
    nothing.write_text("")
    timers = list[Callable[[], float]]()
    for script in (EDITS, nothing):
        save = rig.folder / f"{script.stem}.loam"
        save.unlink(missing_ok=True)
        rig.run("run", script, PLAIN, "--save", save)
        timers.append(partial(seconds, rig, "map", "--save", save, "-o", "map.png"))
    edited, bare = side_by_side(rig.rounds, *timers)
    return Comparison(edited, bare).against(target)


def features(rig: Rig) -> Iterator[Figure]:
    """many waters, far houses, many edits, and rules that avoid each other"""
    yield from one_surface(rig)
    for measure, target in (
        (checking, rig.target_in_b("waters.lua in `check`", 2)),
        (far_houses, Figure.target("houses.lua, a heightmap far from them, against none", "times", 1.2)),
        (map_of_edits, Figure.target("a map of 10,000 edits against none", "times", 2)),
        (avoiding, Figure.target("avoid.lua, to settled, against no `avoid`", "times", 1.5)),
    ):
        try:
            yield measure(rig, target)
        except TimedOut as reason:
            yield target.missed(reason)
