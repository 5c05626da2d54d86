"""The command line."""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Callable, Iterator

from . import eroding, exporting, features, flooding, generating, living, luanti, playing, saving, settling, soak
from .rig import Figure, Rig, Unavailable, build

Section = Callable[[Rig], Iterator[Figure]]

USUAL: list[Section] = [
    generating.generate,
    generating.kernels,
    generating.area,
    generating.meadows,
    generating.maps,
    exporting.exports,
    luanti.luanti,
    features.features,
    playing.reload,
    playing.horizon,
    saving.recover,
    saving.reuse,
    playing.view,
    playing.flight,
    playing.dig,
    flooding.flood,
    playing.place,
    playing.drag,
    playing.globe,
    eroding.highlands,
    eroding.erosion,
    eroding.journey,
    settling.places,
    living.creatures,
    playing.gpu,
]
SECTIONS: dict[str, Section] = {section.__name__: section for section in [*USUAL, soak.soak]}


def parse() -> argparse.Namespace:
    listing = "\n".join(f"  {name:10}{section.__doc__}" for name, section in SECTIONS.items())
    parser = argparse.ArgumentParser(
        prog="benches/run",
        description="Prints each figure beside its target. 1 B is the baseline's time on hills in the same run.",
        epilog=f"sections (all but soak, unless some are named):\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("sections", nargs="*", metavar="SECTION")
    parser.add_argument("--loam", type=Path, metavar="FILE", help="measure this build, which has the dev-tools feature")
    parser.add_argument("--baseline", type=Path, metavar="FILE", help="measure beside this build of the baseline")
    parser.add_argument("--rounds", type=int, default=5, metavar="N", help="how many runs each time is the median of")
    parser.add_argument("--minutes", type=float, default=30, metavar="N", help="how long the soak lasts")
    parser.add_argument("--timeout", type=float, default=300, metavar="N", help="the seconds that one run may take")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section is called {', '.join(sorted(unknown))}")
    if arguments.rounds < 1 or arguments.minutes <= 0 or arguments.timeout <= 0:
        parser.error("--rounds, --minutes and --timeout must be above 0")
    return arguments


def main() -> int:
    """Returns 1 if a target is missed or a section fails."""
    arguments = parse()
    loam = arguments.loam.resolve() if arguments.loam else build("loam")
    baseline = arguments.baseline.resolve() if arguments.baseline else None
    faults = 0
    with tempfile.TemporaryDirectory() as folder:
        rig = Rig(loam, baseline, Path(folder), arguments.rounds, arguments.minutes, arguments.timeout)
        simd = rig.json("bench", "--area", "0,0,8,8", "--json")["simd"]
        print(f"{rig.output('--version').strip()}, {simd}, {os.cpu_count()} cores")
        for section in [SECTIONS[name] for name in arguments.sections] or USUAL:
            print(f"\n{section.__name__}", flush=True)
            try:
                for figure in section(rig):
                    print(f"  {figure}", flush=True)
                    faults += not figure.holds
            except Unavailable as reason:
                print(f"  not measured: {reason}")
            except (RuntimeError, subprocess.TimeoutExpired) as error:
                print(f"  FAILED: {error}")
                faults += 1
    return int(faults > 0)
