"""Builds and runs the programs, and states figures."""

import json
import math
import os
import shutil
import signal
import subprocess
import time
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from statistics import median
from threading import Timer
from typing import Any, Callable, NamedTuple, Optional, Union

ROOT = Path(__file__).resolve().parents[2]
WORKLOAD_FOLDER = ROOT / "benches/workloads"
HILLS = WORKLOAD_FOLDER / "hills.lua"
CAVES = WORKLOAD_FOLDER / "caves.lua"
PLAIN = WORKLOAD_FOLDER / "plain.lua"
WORKLOADS: dict[str, list[Path]] = {"hills": [HILLS], "caves": [HILLS, CAVES]}
MIB = 1 << 20
TWO_CORES = ("--threads", "2", "--backend", "cpu")

Word = Union[str, Path]


class Unavailable(Exception):
    """This machine lacks what a section needs."""


class TimedOut(RuntimeError):
    """The program was stopped, since it took too long."""


@dataclass
class Figure:
    what: str
    value: float
    unit: str
    at_most: Optional[float] = None
    at_least: Optional[float] = None
    detail: str = ""

    @staticmethod
    def target(what: str, unit: str, at_most: float) -> "Figure":
        """A figure that is still to be measured, and so does not hold."""
        return Figure(what, math.inf, unit, at_most)

    def measured(self, value: float, detail: str) -> "Figure":
        return replace(self, value=value, detail=detail)

    def missed(self, reason: TimedOut) -> "Figure":
        return replace(self, value=math.inf, detail="; ".join(filter(None, [str(reason), self.detail])))

    def at(self, place: object) -> "Figure":
        return replace(self, detail=f"{self.detail}; at {place}")

    @property
    def holds(self) -> bool:
        is_under = self.at_most is None or self.value <= self.at_most
        return is_under and (self.at_least is None or self.value >= self.at_least)

    def __str__(self) -> str:
        bounds = (("<=", self.at_most), (">=", self.at_least))
        target = "".join(f"{sign} {bound:g}" for sign, bound in bounds if bound is not None)
        verdict = "" if not target else "ok" if self.holds else "MISSED"
        value = f"{self.value:.0f}" if abs(self.value) >= 100 else f"{self.value:.3g}"
        return f"{self.what:58}{value:>8} {self.unit:7}{target:10}{verdict:8}{self.detail}".rstrip()


class Usage(NamedTuple):
    """What a process holds at one moment."""

    mib: float
    threads: int
    files: int


class Ran(NamedTuple):
    output: str
    seconds: float
    peak_mib: float
    usages: list[Usage]


def build(name: str) -> Path:
    """Builds Loam with its scenarios and kernels, or one of the crates in benches/ for this very CPU."""
    folder = ROOT if name == "loam" else ROOT / "benches" / name
    flags = "" if name == "loam" else "-C target-cpu=native"
    environment = {**os.environ, "RUSTFLAGS": flags, "CARGO_TARGET_DIR": str(folder / "target")}
    features = ["--features", "dev-tools"] if name == "loam" else []
    subprocess.run(["cargo", "build", "--release", "--quiet", *features], cwd=folder, env=environment, check=True)
    return folder / "target/release" / name


def status(pid: int) -> dict[str, str]:
    return dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())


def usage(pid: int) -> Optional[Usage]:
    """None where the system has no /proc, or the process has ended."""
    try:
        now = status(pid)
        return Usage(int(now["VmRSS"].split()[0]) / 1024, int(now["Threads"]), len(os.listdir(f"/proc/{pid}/fd")))
    except (OSError, KeyError):
        return None


def peak_mib(pid: int) -> Optional[float]:
    """The most resident memory that a process has held so far. None as for `usage`."""
    try:
        return int(status(pid)["VmHWM"].split()[0]) / 1024
    except (OSError, KeyError):
        return None


def side_by_side(rounds: int, *timers: Callable[[], float]) -> list[float]:
    """The median of each. They take turns, so that a slow spell of the machine falls on all alike."""
    return [median(times) for times in zip(*([timer() for timer in timers] for _ in range(rounds)))]


@dataclass
class Rig:
    loam: Path
    given_baseline: Optional[Path]
    folder: Path
    rounds: int
    minutes: float
    timeout: float
    """The most seconds that one run may take, or one load under a watcher."""

    @cached_property
    def baseline(self) -> Path:
        return self.given_baseline or build("baseline")

    def baseline_seconds(self, workload: str) -> float:
        return float(self.peer(self.baseline, workload)["seconds"])

    def peer(self, *words: Word) -> Any:
        """Runs a program other than Loam, and reads the JSON that it prints."""
        return json.loads(subprocess.check_output(words, timeout=self.timeout))

    @cached_property
    def b(self) -> float:
        """1 B, in seconds."""
        return median(self.baseline_seconds("hills") for _ in range(self.rounds))

    def target_in_b(self, what: str, at_most: Optional[float]) -> Figure:
        """A time that is still to be measured."""
        target = "" if at_most is None else f"the target is {at_most * self.b * 1000:.1f} ms; "
        return Figure(what, math.inf, "B", at_most, detail=f"{target}B is {self.b * 1000:.0f} ms")

    def in_b(self, what: str, seconds: float, at_most: Optional[float]) -> Figure:
        """A time in B, with its milliseconds and its target's beside it."""
        target = self.target_in_b(what, at_most)
        return target.measured(seconds / self.b, f"{seconds * 1000:.1f} ms; {target.detail}")

    def copy(self, source: Path) -> Path:
        """A mod that may be changed. It has the same name, and so the same land."""
        target = self.folder / "copies" / source.name
        target.parent.mkdir(exist_ok=True)
        return Path(
            shutil.copytree(source, target, dirs_exist_ok=True) if source.is_dir() else shutil.copy(source, target)
        )

    def start(self, *words: Word) -> "subprocess.Popen[bytes]":
        """Starts Loam with a home of its own."""
        environment = {**os.environ, **dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(self.folder))}
        with open(self.folder / "stdout", "wb") as out, open(self.folder / "stderr", "wb") as err:
            return subprocess.Popen([self.loam, *words], cwd=self.folder, env=environment, stdout=out, stderr=err)

    def failure(self) -> Exception:
        """What the last program started said as it failed."""
        said = (self.folder / "stderr").read_text().strip()[-1000:]
        return Unavailable(said) if "no graphics adapter" in said else RuntimeError(said or "it ended with no message")

    def run(self, *words: Word, meanwhile: Optional[Callable[[], None]] = None, lasting: float = 0) -> Ran:
        """Runs Loam to its end. If `meanwhile` is given, it is called and usage is sampled ten times a second.

        `lasting` is the seconds that the run is meant to last, which the timeout comes on top of.
        """
        timeout = self.timeout + lasting
        usages = list[Usage]()
        began = time.perf_counter()
        process = self.start(*words)
        # `process.kill` would first poll, and so could take the exit status away from `wait4`.
        watchdog = Timer(timeout, os.kill, (process.pid, signal.SIGKILL))
        watchdog.start()
        try:
            while not (ended := os.wait4(process.pid, os.WNOHANG if meanwhile else 0))[0] and meanwhile:
                usages.extend(filter(None, [usage(process.pid)]))
                meanwhile()
                time.sleep(0.1)
            process.returncode = os.waitstatus_to_exitcode(ended[1])
        finally:
            watchdog.cancel()
            process.kill()
        seconds = time.perf_counter() - began
        if seconds >= timeout:
            raise TimedOut(f"`loam {words[0]}` did not end in {timeout:g} s")
        if process.returncode != 0:
            raise self.failure()
        return Ran((self.folder / "stdout").read_text(), seconds, ended[2].ru_maxrss / 1024, usages)

    def output(self, *words: Word) -> str:
        return self.run(*words).output

    def json(self, *words: Word) -> Any:
        return json.loads(self.output(*words))
