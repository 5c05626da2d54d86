"""A long session, to find leaks."""

import json
import random
import time
from statistics import median
from typing import Iterator

from .playing import MEADOWS, lifted, recoloured
from .rig import Figure, Rig, Unavailable

BAD_ENDINGS = (
    "loam.layer(",
    "error('no')",
    "loam.layer('slip', { hieght = 1 })",
    "while true do end",
    "require 'absent'",
)


def soak(rig: Rig) -> Iterator[Figure]:
    """flying, editing, and good and bad saves, for --minutes"""
    file = rig.copy(MEADOWS) / "init.lua"
    text, chance, log = file.read_text(), random.Random(1), rig.folder / "soak.jsonl"
    due, saves = 0.0, 0

    def save() -> None:
        nonlocal due, saves
        if time.monotonic() < due or not (saves or log.exists() and "settled" in log.read_text()):
            return
        due, saves = time.monotonic() + chance.choice((0.1, 0.3, 1, 3, 6)), saves + 1
        good = [change(text, saves % 50) for change in (lifted, recoloured)]
        draft = chance.choice((file, file.with_suffix(".tmp")))
        draft.write_text(chance.choice([*good, f"{text}\n{chance.choice(BAD_ENDINGS)}"]))
        draft.replace(file)

    seconds = str(max(1, round(rig.minutes * 60)))
    flags = "--save", "soak.loam", "--events", log, "--seconds", seconds, "--at", "0,90,0"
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
