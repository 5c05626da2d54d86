"""The section on creatures."""

from typing import Iterator

from .places import WILD_PLACES, Place
from .rig import TWO_CORES, WORKLOAD_FOLDER, Figure, Rig, side_by_side

HERDS = WORKLOAD_FOLDER / "herds.lua"

SCRIPT = """world:teleport(world:surface({x}, {z}).at + loam.vec(0, 30, 0))
local spawned = 0
for _ = 1, 100000 do
  local x, z = {x} + math.random(-{reach}, {reach}), {z} + math.random(-{reach}, {reach})
  local hit = world:surface(x, z)
  if spawned < 500 and hit.slope < 40 and not world:water(x, z) then
    world:spawn("strays", hit.at)
    spawned = spawned + 1
  end
  if spawned == 500 then return world:wait({seconds}) end
end
error "there is too little dry land here"
"""

SECONDS = (10, 110)
"""Two lengths of play. What the longer takes beyond the shorter leaves out the load, the erosion and the spawning."""


def tick_seconds(rig: Rig, place: Place) -> float:
    flags = ("highlands", HERDS, "--threads", "2")

    def play(seconds: int) -> float:
        script = rig.folder / "herds.script.lua"
        script.write_text(SCRIPT.format(x=place.x, z=place.z, reach=160, seconds=seconds))
        return rig.run("run", script, *flags).seconds

    short, long = side_by_side(rig.rounds, lambda: play(SECONDS[0]), lambda: play(SECONDS[1]))
    return (long - short) / (20 * (SECONDS[1] - SECONDS[0]))


def frames(rig: Rig, place: Place) -> dict[str, float]:
    """What 20 seconds of frames cost, with the herds in view, and near enough for all of them to wake."""
    script, save = rig.folder / "herds.script.lua", rig.folder / f"herds-{place.x}.loam"
    script.write_text(SCRIPT.format(x=place.x, z=place.z, reach=75, seconds=1))
    rig.run("run", script, "highlands", HERDS, "--save", save)
    view = ("--at", f"{place.x},~30,{place.z + 75}", "--look", f"{place.x},~0,{place.z}", "--size", "640x360")
    figures: dict[str, float] = rig.json("scenario", "watch", "--save", save, *view, *TWO_CORES, "--seconds", "20")
    return figures


def creatures(rig: Rig) -> Iterator[Figure]:
    """a tick and a frame in highlands, with its own creatures and 500 more, which all think and walk"""
    seconds, place = max((tick_seconds(rig, place), place) for place in WILD_PLACES)
    yield rig.in_b("a tick with 500 creatures that think", seconds, 0.003).at(place)
    worst, place = max(((frames(rig, place), place) for place in WILD_PLACES), key=lambda it: it[0]["frame_work"])
    what = f"the frame thread's work with {worst['creatures']} creatures, 99th percentile of {worst['frames']} frames"
    yield rig.in_b(what, worst["frame_work"], 0.004).at(place)
