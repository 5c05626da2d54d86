"""Sections that generate land with no view."""

import subprocess
from functools import partial
from statistics import median
from typing import Iterator

from .rig import HILLS, MIB, TWO_CORES, WORKLOADS, Figure, Rig, Word, build, side_by_side


def bench(rig: Rig, workload: str, threads: int) -> dict[str, float]:
    return dict(rig.json("bench", *WORKLOADS[workload], "--threads", str(threads), "--backend", "cpu", "--json"))


def seconds(rig: Rig, workload: str, threads: int) -> float:
    return bench(rig, workload, threads)["seconds"]


def seconds_beside_a_twin(rig: Rig, workload: str) -> float:
    """One thread's time while another process does the same. They share nothing, so it is all that the cores give."""
    words: list[Word] = [rig.loam, "bench", *WORKLOADS[workload], "--threads", "1", "--backend", "cpu"]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as twin:
        try:
            return seconds(rig, workload, 1)
        finally:
            twin.kill()


def generate(rig: Rig) -> Iterator[Figure]:
    """134 million voxels to painted triangles, against the baseline"""
    for workload in WORKLOADS:
        timers = partial(rig.baseline_seconds, workload), *(partial(seconds, rig, workload, count) for count in (1, 2))
        theirs, one, two, beside = side_by_side(rig.rounds, *timers, partial(seconds_beside_a_twin, rig, workload))
        detail = f"{one:.3f} s against {theirs:.3f} s"
        yield Figure(f"{workload}, one thread, against the baseline", theirs / one, "times", at_least=2, detail=detail)
        yield Figure(f"{workload}, two threads against one", one / two, "times", at_least=1.8, detail=f"{two:.3f} s")
        yield Figure(f"{workload}, two separate processes against one", 2 * one / beside, "times")
    yield Figure("voxels held for the whole hills area", bench(rig, "hills", 2)["voxel_bytes"] / MIB, "MiB", 64)


def kernels(rig: Rig) -> Iterator[Figure]:
    """the noise and the mesher alone, against quick-noise and fast-surface-nets"""
    peers = build("peers")
    runs = [(rig.peer(peers), rig.json("bench", "--kernels")) for _ in range(rig.rounds)]
    for key, what in (
        ("simplex_ns", "3D simplex against quick-noise, per sample"),
        ("mesher_ns", "the mesher against fast-surface-nets, per chunk"),
    ):
        theirs, ours = (median(run[key] for run in side) for side in zip(*runs))
        yield Figure(what, theirs / ours, "times", at_least=1, detail=f"{ours:g} ns against {theirs:g} ns")


def area(rig: Rig) -> Iterator[Figure]:
    """ten times the area in `hash` and `export`"""
    areas = "-512,-64,-512,512,64,512", "-2560,-64,-1024,2560,64,1024"
    for command in (("hash",), ("export", "-o", "area.glb")):
        runs = [[rig.run(*command, HILLS, *TWO_CORES, "--area", box) for box in areas] for _ in range(rig.rounds)]
        small, large = (median(ran.seconds for ran in side) for side in zip(*runs))
        yield Figure(f"{command[0]}: time", large / small, "times", 11, detail=f"{large:.2f} s against {small:.2f} s")
        small, large = (median(ran.peak_mib for ran in side) for side in zip(*runs))
        yield Figure(
            f"{command[0]}: memory", large / small, "times", 1.25, detail=f"{large:.0f} MiB against {small:.0f}"
        )
    (rig.folder / "area.glb").unlink()


def meadows(rig: Rig) -> Iterator[Figure]:
    """a square kilometre of a real world, with its water and objects"""
    flags = ("meadows", "--area", "3000,3000,4024,4024", "--threads", "1", "--json")
    time = median(rig.json("bench", *flags)["seconds"] for _ in range(rig.rounds))
    yield rig.in_b("a square kilometre of meadows, one thread", time, 1.2)


def maps(rig: Rig) -> Iterator[Figure]:
    """a map of meadows, from the program's start to its end"""
    runs = (rig.run("map", "meadows", "-o", "map.png", "--size", "1024x1024", *TWO_CORES) for _ in range(rig.rounds))
    yield rig.in_b("a 1024 x 1024 map", median(ran.seconds for ran in runs), 0.5)
