"""Values and timings of pycma's BBOB functions."""
import json
import sys
import time
import warnings

import numpy as np

warnings.simplefilter("ignore")
from cma import bbobbenchmarks


def measure_case(case):
    function, _ = bbobbenchmarks.instantiate(case["id"], iinstance=case["instance"])
    points = np.array(case["points"])
    # The first call initializes the instance.
    values = function(points)
    seconds = []
    for _ in range(case["repeats"]):
        started = time.perf_counter()
        function(points)
        seconds.append(time.perf_counter() - started)
    return {"values": np.ravel(values).tolist(), "seconds": min(seconds, default=0)}


json.dump([measure_case(case) for case in json.load(sys.stdin)], sys.stdout)
