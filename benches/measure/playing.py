"""Sections that keep a view built, with a renderer. They need an adapter; a software one will do."""

from pathlib import Path
from statistics import median
from typing import Callable, Iterator

from .places import WILD_PLACES, Place
from .rig import HILLS, PLAIN, ROOT, TWO_CORES, WORKLOAD_FOLDER, WORKLOADS, Figure, Ran, Rig, Unavailable, Word
from .watching import SMALL_PICTURE, Events, watching

MEADOWS = ROOT / "mods/meadows"
PLANET = ROOT / "mods/planet"
FAR = ("--view", "32000")
EARTH = ("--set", "radius=6371000")


def lifted(text: str, step: int) -> str:
    return f"{text}\nloam.layer('lift', {{ height = {step / 16} }})\n"


def swollen(text: str, step: int) -> str:
    """For a world with no ground, and so no height."""
    return f"{text}\nloam.layer('swell', {{ density = {step / 16} }})\n"


def recoloured(text: str, step: int) -> str:
    return (
        f"{text}\nloam.override('material', 'turf', {{ color = '#{step % 256:02x}a040' }})\n"
        f"loam.model('post', {{ parts = {{ {{ shape = 'box' }} }} }})\n"
        f"loam.scatter('posts', {{ model = 'post', spacing = {40 + step} }})\n"
    )


def loads(rig: Rig, source: Path, change: Callable[[str, int], str], *flags: Word, saves: int) -> list[Events]:
    """The events of the first load of a mod, and of each save to it, in `render --watch`."""
    with watching(rig, source, *flags) as watcher:
        first = watcher.until("settled")
        return [first, *(watcher.settle(change(watcher.text, step + 1)) for step in range(saves))]


def seconds(results: list[Events], event: str) -> float:
    return median(float(events[event]["ms"]) for events in results) / 1000


Saves = dict[Place, list[Events]]


def wild_saves(rig: Rig, world: Path, *flags: Word) -> Saves:
    """At each wild place, the events of some saves that move all of the ground."""
    change = swollen if world.name == "skylands" else lifted
    return {it: loads(rig, world, change, *flags, *it.eye(rig, world), saves=rig.rounds)[1:] for it in WILD_PLACES}


def slowest(saves: Saves, event: str) -> tuple[float, Place]:
    return max((seconds(there, event), place) for place, there in saves.items())


def slowest_in_b(rig: Rig, what: str, saves: Saves, event: str, at_most: float) -> Figure:
    time, place = slowest(saves, event)
    return rig.in_b(what, time, at_most).at(place)


def reload(rig: Rig) -> Iterator[Figure]:
    """from saving a mod to near_ready and to settled"""
    saves = wild_saves(rig, HILLS, *TWO_CORES, "--view", "200")
    yield slowest_in_b(rig, "saving hills.lua, to near_ready", saves, "near_ready", 0.1)
    saves = wild_saves(rig, MEADOWS, *TWO_CORES)
    yield slowest_in_b(rig, "meadows, a save that changes the height, to near_ready", saves, "near_ready", 0.2)
    yield slowest_in_b(rig, "the same, to settled with a 2 km view", saves, "settled", 0.3)
    before, after = (events["settled"] for events in loads(rig, MEADOWS, recoloured, *TWO_CORES, saves=1))
    again, detail = after["generated"] - before["generated"], f"of {before['generated']}; {after['ms']:.0f} ms"
    yield Figure("a save of colours and scatter: densities generated again", again, "chunks", 0, detail=detail)


def horizon(rig: Rig) -> Iterator[Figure]:
    """saves with a 32 km view, and a view of buried tunnels"""
    for name in ("meadows", "canyons", "volcanoes", "skylands", "caverns"):
        saves = wild_saves(rig, ROOT / "mods" / name, *TWO_CORES, *FAR)
        yield slowest_in_b(rig, f"{name}, a save that moves the ground, to settled at 32 km", saves, "settled", 1.5)
        yield slowest_in_b(rig, "the same, to near_ready", saves, "near_ready", 0.2)
    starts: Saves = {}
    for place in WILD_PLACES:
        with watching(rig, WORKLOAD_FOLDER / "tunnels.lua", *TWO_CORES, *place.eye(rig, PLAIN), after=[PLAIN]) as watcher:
            starts[place] = [watcher.until("settled")]
    yield slowest_in_b(rig, "tunnels.lua, from the program's start to settled", starts, "settled", 4)


def view(rig: Rig) -> Iterator[Figure]:
    """how the chunks of a view grow with its distance"""
    near, far = (loads(rig, MEADOWS, lifted, *TWO_CORES, "--view", it, saves=0)[0]["settled"] for it in ("200", "2000"))
    detail = f"{far['chunks']} against {near['chunks']}; {far['triangles']} triangles"
    yield Figure(
        "chunks for a 2 km view against a 200 m view", far["chunks"] / near["chunks"], "times", 3, detail=detail
    )


def flight(rig: Rig) -> Iterator[Figure]:
    """memory over a 20 km flight; a software adapter's meshes count too"""
    for name, flags, most in (("2 km", (), 600), ("32 km", FAR, 800)):
        ran = rig.run("scenario", "flight", "meadows", *TWO_CORES, *flags, meanwhile=lambda: None)
        yield Figure(f"memory with a {name} view, at its peak", ran.peak_mib, "MiB", most, detail=f"in {ran.seconds:.0f} s")
        yield from flatness(ran)


def flatness(ran: Ran) -> Iterator[Figure]:
    """Whether memory grows as a run goes on, where the system tells."""
    if quarter := len(ran.usages) // 4:
        parts = ran.usages[: 2 * quarter], ran.usages[-quarter:]
        early, late = (max(usage.mib for usage in part) for part in parts)
        detail = f"{late:.0f} MiB against {early:.0f}"
        yield Figure("its last quarter against its first half", late / early, "times", 1.15, detail=detail)


MIXED_EDIT = 'world[tools[(spot + number) % 3 + 1]](world, { at = at + offset, radius = 2, material = "rock" })'


def edited(rig: Rig, name: str, spread: float, count: int, edit: str = MIXED_EDIT) -> tuple[Word, ...]:
    """The flags for a save of meadows with edits over a square round the origin. `edit` is Lua that makes one."""
    script, save = rig.folder / "edits.lua", rig.folder / f"{name}.loam"
    script.write_text(
        f"""local tools, spots = {{ "dig", "build", "paint" }}, {{}}
        for spot = 1, {count} // 10 do
          spots[spot] = world:surface((math.random() - 0.5) * {spread}, (math.random() - 0.5) * {spread}).at
        end
        for spot, at in ipairs(spots) do
          for number = 1, 10 do
            local offset = loam.vec(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) * 4
            {edit}
          end
        end"""
    )
    rig.run("run", script, "meadows", "--save", save)
    return "--save", save


def over_the_origin(rig: Rig) -> tuple[Word, ...]:
    """The flags for two cores, and an eye 8 m over the ground at the origin of meadows."""
    (rig.folder / "top.lua").write_text("print(world:surface(0, 0).altitude + 8)")
    return (*TWO_CORES, "--at", f"0,{rig.output('run', 'top.lua', 'meadows').strip()},0")


def opening(rig: Rig, what: str, flags: tuple[Word, ...], empty: tuple[Word, ...], save: tuple[Word, ...]) -> Figure:
    """How much longer a save that holds `what` takes to open than an empty one."""

    def to_near_ready(which: tuple[Word, ...]) -> float:
        openings = [loads(rig, MEADOWS, lifted, *flags, *which, "--view", "64", saves=0)[0] for _ in range(rig.rounds)]
        return seconds(openings, "near_ready")

    bare, full = to_near_ready(empty), to_near_ready(save)
    detail = f"{full * 1000:.0f} ms against {bare * 1000:.0f} ms"
    return Figure(f"opening {what} against none, to near_ready", full / bare, "times", 2, detail=detail)


def dig(rig: Rig) -> Iterator[Figure]:
    """digging, and opening a save, after no edits and after 100,000"""
    flags = over_the_origin(rig)
    empty, spread = edited(rig, "empty", 1, 0), edited(rig, "spread", 1000, 100_000)
    yield opening(rig, "100,000 edits", flags, empty, spread)
    first = rig.json("scenario", "dig", *empty, *flags)["dig"]
    yield rig.in_b("a dig of radius 4 m, to new meshes", first, 0.01)
    for where, save in (("spread out", spread), ("all in one place", edited(rig, "piled", 8, 100_000))):
        figures = rig.json("scenario", "dig", *save, *flags)
        detail = f"{figures['dig'] * 1000:.1f} ms; the slowest {figures['slowest_dig'] * 1000:.1f} ms"
        yield Figure(f"the same after 100,000 edits, {where}", figures["dig"] / first, "times", 2, detail=detail)


def place(rig: Rig) -> Iterator[Figure]:
    """placing a piece, among none and among 10,000"""
    mods = ("meadows", WORKLOAD_FOLDER / "builder.lua")
    script = rig.folder / "pieces.lua"
    for where, side, storeys, most in (
        ("no others", 0, 0, None),
        ("10,000 others, on 100 m by 100", 100, 1, 0.01),
        ("10,000 others, in a block 25 m wide", 25, 16, 0.01),
    ):
        save = ("--save", rig.folder / f"pieces-{side}.loam")
        script.write_text(
            f"""for spot = 0, {side * side} - 1 do
              local foot = world:surface(spot % {side} - {side} / 2, spot // {side} - {side} / 2).at
              for storey = 1, {storeys} do
                world:place {{ model = "builder:piece", at = foot + loam.vec(0, storey - 1, 0), solid = true, material = "rock" }}
              end
            end
            print(world:surface(0, 0).altitude + 24)"""
        )
        eye = ("--at", f"0,{rig.output('run', script, *mods, *save).strip()},0")
        figures = rig.json("scenario", "place", *mods, *save, *TWO_CORES, *eye)
        yield rig.in_b(f"placing a piece among {where}, to the view", figures["piece"], most)


def drag(rig: Rig) -> Iterator[Figure]:
    """dragging a number in the source, and the frame thread's work meanwhile"""
    runs = [rig.json("scenario", "drag", "meadows", *place.eye(rig, MEADOWS), *TWO_CORES) for place in WILD_PLACES]
    figures = {key: max(run[key] for run in runs) for key in ("near_ready", "longest_gap", "frame_work", "frame_elapsed")}
    yield rig.in_b("dragging a number, to near_ready", figures["near_ready"], 0.15)
    yield rig.in_b("the longest that the land stands still in a long drag", figures["longest_gap"], None)
    yield rig.in_b("the frame thread's work in a reload, 99th percentile", figures["frame_work"], 0.004)
    yield rig.in_b("the same, with its waits for a core", figures["frame_elapsed"], None)


def globe(rig: Rig) -> Iterator[Figure]:
    """planets, from orbit and from the ground"""
    saves = loads(rig, PLANET, lifted, *TWO_CORES, saves=rig.rounds)[1:]
    yield rig.in_b("saving planet, to settled from orbit", seconds(saves, "settled"), 1)
    starts = [loads(rig, PLANET, lifted, *TWO_CORES, *EARTH, "--at", "20,30,40", saves=0)[0] for _ in range(3)]
    yield rig.in_b("Earth's radius, from the ground, to settled", seconds(starts, "settled"), 4)
    for name, radius in (("planet", ()), ("Earth's radius", EARTH)):
        peak = rig.run("scenario", "flight", "planet", *radius, *TWO_CORES).peak_mib
        yield Figure(f"memory from orbit to the ground, {name}", peak, "MiB", 600)


def gpu(rig: Rig) -> Iterator[Figure]:
    """the GPU back end, on a real card"""
    adapter = rig.json("scenario", "view", HILLS, "--view", "1", *SMALL_PICTURE)["backend"]
    if adapter == "cpu":
        raise Unavailable("there is no real graphics card")
    for workload, target in (("hills", 25), ("caves", 50)):
        card, processor = (
            1000
            * median(rig.json("bench", *WORKLOADS[workload], "--backend", it, "--json")["seconds"] for _ in range(3))
            for it in ("gpu", "cpu")
        )
        yield Figure(f"{workload}, 134 million voxels", card, "ms", target, detail=f"{adapter}; CPU {processor:.0f} ms")
    for world, km, threads, most in (
        (MEADOWS, 2, 2, 1),
        (MEADOWS, 2, 16, 1),
        (MEADOWS, 32, 2, 1 / 1.5),
        (MEADOWS, 32, 16, 1),
        (ROOT / "mods/caverns", 32, 2, 1),
        (ROOT / "mods/caverns", 32, 16, 1),
    ):
        flags = ("--threads", str(threads), "--view", str(1000 * km))
        auto, processor = (slowest(wild_saves(rig, world, "--backend", it, *flags), "settled")[0] for it in ("auto", "cpu"))
        what = f"saving {world.name} at {km} km with {threads} threads: auto's time against cpu's"
        yield Figure(what, auto / processor, "times", most, detail=f"{1000 * auto:.0f} ms against {1000 * processor:.0f}")
    yield Figure("the CPU's time to submit a frame", 1000 * rig.json("scenario", "view", "meadows")["submit"], "ms", 2)
