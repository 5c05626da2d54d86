"""Times a step of fastscapelib on a 16-bit heightmap of -256 to 2560 m with pixels of 16 m: step.py FILE"""

import json
import sys
import time

import fastscapelib
import numpy
from PIL import Image

YEARS = 2e4


def main(path: str) -> None:
    heights = numpy.asarray(Image.open(path), dtype=float) * (2816 / 65535) - 256
    grid = fastscapelib.RasterGrid(list(heights.shape), [16.0, 16.0], fastscapelib.NodeStatus.FIXED_VALUE)
    graph = fastscapelib.FlowGraph(grid, [fastscapelib.SingleFlowRouter(), fastscapelib.MSTSinkResolver()])
    streams = fastscapelib.SPLEroder(graph, 2e-4, 0.4, 1, 1e-5)
    hillslopes = fastscapelib.DiffusionADIEroder(grid, 0.01)
    times = list[float]()
    # The first step also fills the library's caches, so the faster of two counts.
    for _ in range(2):
        start = time.perf_counter()
        graph.update_routes(heights)
        heights = heights - streams.erode(heights, graph.accumulate(1.0), YEARS) - hillslopes.erode(heights, YEARS)
        times.append(time.perf_counter() - start)
    print(json.dumps({"seconds": min(times)}))


main(sys.argv[1])
