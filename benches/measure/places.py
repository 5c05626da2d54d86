"""The wild places. They lie far from the origin, where chunks of every level line up and a world is cheapest."""

from typing import NamedTuple

from .rig import Rig, Word

EYE_HEIGHT = 30
"""Metres above the ground or water."""


class Place(NamedTuple):
    x: int
    z: int

    def __str__(self) -> str:
        return f"({self.x}, {self.z})"

    def eye(self, rig: Rig, *world: Word) -> tuple[str, str]:
        """The `--at` flag that puts the eye over this place in a flat world. Over a void, that is over altitude 0."""
        script = rig.folder / "eye.lua"
        script.write_text(
            f"local hit = world:surface({self.x}, {self.z})\n"
            "local ground = hit and hit.altitude or 0\n"
            f"print(math.max(ground, world:water({self.x}, {self.z}) or ground))"
        )
        return "--at", f"{self.x},{float(rig.output('run', script, *world)) + EYE_HEIGHT},{self.z}"

    def area(self, side: int) -> tuple[str, str]:
        """The `--area` flag for a square of `side` metres round this place."""
        half = side // 2
        return "--area", f"{self.x - half},{self.z - half},{self.x + half},{self.z + half}"


WILD_PLACES = (Place(5037, 4211), Place(-6011, 3029), Place(8443, -7919))
