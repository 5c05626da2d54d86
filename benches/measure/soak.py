"""A long session, to find leaks."""

import json
import random
import time
from statistics import median
from typing import Iterator

from .eroding import HIGHLANDS
from .playing import lifted, recoloured
from .rig import WORKLOAD_FOLDER, Figure, Rig, Unavailable

BAD_ENDINGS = (
    "loam.layer(",
    "error('no')",
    "loam.layer('slip', { hieght = 1 })",
    "while true do end",
    "require 'absent'",
    "loam.on('tick', function() while true do end end)",
    "loam.on('edit', function(world) world:state().bad = print end)",
)


def soak(rig: Rig) -> Iterator[Figure]:
    """flying, editing, and good and bad saves of a game in highlands, for --minutes"""
    file = rig.copy(HIGHLANDS) / "init.lua"
    text = file.read_text() + (WORKLOAD_FOLDER / "game.lua").read_text()
    file.write_text(text)
    chance, log = random.Random(1), rig.folder / "soak.jsonl"
    due, saves = 0.0, 0

    def save() -> None:
        nonlocal due, saves
        if time.monotonic() < due or not (saves or log.exists() and "settled" in log.read_text()):
            return
        due, saves = time.monotonic() + chance.choice((0.1, 0.3, 1, 3, 6, 15)), saves + 1
        good = [change(text, saves % 50) for change in (lifted, recoloured)]
        draft = chance.choice((file, file.with_suffix(".tmp")))
        draft.write_text(chance.choice([*good, f"{text}\n{chance.choice(BAD_ENDINGS)}"]))
        draft.replace(file)

    seconds = str(max(1, round(rig.minutes * 60)))
    flags = "--save", "soak.loam", "--events", log, "--seconds", seconds
    ran = rig.run("scenario", "soak", file.parent, *flags, meanwhile=save, lasting=rig.minutes * 60)
    counts = json.loads(ran.output)
    detail = f"{saves} saves, {counts['reloads']} shown, {counts['failures']} refused; {counts['edits']} edits"
    yield Figure("the soak", ran.seconds / 60, "min", detail=detail)

    # The first quarter fills the caches.
    quarter = len(ran.usages) // 4
    if not quarter:
        raise Unavailable("a process's usage is read from /proc")
    quarters = [ran.usages[start * quarter : (start + 1) * quarter] for start in range(4)]
    for column, (what, unit, slack) in enumerate((("memory", "MiB", 32), ("threads", "", 1), ("open files", "", 1))):
        levels = [median(usage[column] for usage in part) for part in quarters]
        peak = max(usage[column] for usage in ran.usages)
        detail = f"by quarters {', '.join(f'{level:.0f}' for level in levels)}; peak {peak:.0f}"
        yield Figure(
            f"{what}: growth from the second quarter to the last", levels[3] - levels[1], unit, slack, detail=detail
        )
