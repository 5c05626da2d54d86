"""Luanti's v7 generator, from Debian's minetest-server.

The work differs. Luanti fills 80 m cubes of blocks from its own noises (terrain, mountains, rivers and caves), lays one
biome's soil, and makes no mesh. Its lighting, dungeons, ores and decorations are off, and it stores nothing. Loam finds
densities for hills with caves, and goes on to painted triangles. Each has one thread.
"""

import json
import os
import shutil
import socket
import subprocess
from pathlib import Path
from statistics import median
from typing import Iterator

from .generating import bench
from .rig import ROOT, Figure, Rig, Unavailable

LIBRARIES = "libjsoncpp25 libleveldb1d libluajit-5.1-2 libspatialindex6 libncursesw6 libpq5 libcurl3-gnutls".split()

SETTINGS = """
bind_address = 127.0.0.1
ipv6_server = false
server_announce = false
mg_name = v7
fixed_map_seed = 1
mg_flags = caves, biomes, nolight, nodungeons, nodecorations, noores
num_emerge_threads = 1
"""


def unpack() -> Path:
    """Debian's server, unpacked and not installed, since installing it starts a public one."""
    folder = ROOT / "benches/luanti/target"
    # The server looks for its scripts in the folder above its own.
    scripts = folder / "usr/lib/builtin"
    if not scripts.exists():
        if not shutil.which("apt-get"):
            raise Unavailable("it needs Debian's minetest-server")
        folder.mkdir(exist_ok=True)
        try:
            subprocess.run([ROOT / "tests/install", *LIBRARIES], check=True)
            subprocess.run(["apt-get", "download", "-qq", "minetest-server", "minetest-data"], cwd=folder, check=True)
        except subprocess.CalledProcessError as error:
            raise Unavailable(f"Debian 12's minetest-server could not be had: {error}") from error
        for package in folder.glob("*.deb"):
            subprocess.run(["dpkg", "--extract", package, folder], check=True)
        scripts.symlink_to("../share/games/minetest/builtin")
    return folder


def voxels_a_second(rig: Rig, unpacked: Path) -> float:
    home = rig.folder / "luanti"
    shutil.rmtree(home, ignore_errors=True)
    shutil.copytree(ROOT / "benches/luanti", home / "world/game", ignore=shutil.ignore_patterns("target"))
    (home / "world/world.mt").write_text("gameid = stopwatch\nbackend = dummy\n")
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        (home / "settings.conf").write_text(f"{SETTINGS}port = {probe.getsockname()[1]}\n")
    server = [f"{unpacked}/usr/lib/minetest/minetestserver", "--world", "world", "--config", "settings.conf"]
    environment = {**os.environ, "HOME": str(home)}
    ran = subprocess.run(server, cwd=home, env=environment, capture_output=True, text=True, timeout=600)
    if not (home / "world/figures.json").exists():
        raise RuntimeError(ran.stderr[-1000:])
    figures = json.loads((home / "world/figures.json").read_text())
    return float(figures["voxels"] / figures["seconds"])


def luanti(rig: Rig) -> Iterator[Figure]:
    """hills with caves against Luanti's v7 generator"""
    unpacked = unpack()
    runs = [(voxels_a_second(rig, unpacked), bench(rig, "caves", 1)) for _ in range(rig.rounds)]
    theirs, ours = median(run[0] for run in runs), median(run[1]["voxels"] / run[1]["seconds"] for run in runs)
    detail = f"{ours / 1e6:.0f} million against {theirs / 1e6:.1f} million"
    yield Figure("voxels a second, one thread", ours / theirs, "times", at_least=15, detail=detail)
