"""The final errors of pycma and SciPy on every BBOB function, each restarted until the evaluation budget is exhausted."""
import contextlib
import json
import sys
import warnings

# pycma warns on import when it can't plot.
warnings.filterwarnings("ignore", message=".*matplotlib")

import cma
import numpy
from cma import bbobbenchmarks
from scipy import optimize


class StopSearch(Exception):
    pass


class Objective:
    def __init__(self, function_number, instance, evaluations):
        self.function, self.optimum = bbobbenchmarks.instantiate(function_number, instance)
        self.remaining_evaluations = evaluations
        self.error = numpy.inf

    def evaluate_batch(self, points):
        costs = numpy.atleast_1d(self.function(numpy.array(points[: self.remaining_evaluations])))
        self.remaining_evaluations -= len(costs)
        self.error = min(self.error, float(costs.min()) - self.optimum)
        if self.remaining_evaluations == 0 or self.error <= 1e-8:
            raise StopSearch
        return costs.tolist()

    def evaluate(self, point):
        return self.evaluate_batch([point])[0]


def run_bipop(objective, dimensions, random):
    # As its authors run it on BBOB: unbounded, from the middle 80% of the bounds, where the optima lie.
    options = {"verbose": -9, "seed": int(random.integers(1, 2**31))}
    draw_start = lambda: random.uniform(-4, 4, dimensions)
    cma.fmin2(None, draw_start, 2, options, parallel_objective=objective.evaluate_batch, restarts=9, bipop=True)


def run_quasi_newton(objective, dimensions, random):
    start = random.uniform(-5, 5, dimensions)
    optimize.minimize(objective.evaluate, start, method="L-BFGS-B", bounds=[(-5, 5)] * dimensions, tol=1e-14)


def run_annealing(objective, dimensions, random):
    optimize.dual_annealing(objective.evaluate, [(-5, 5)] * dimensions, rng=random)


PEERS = {"pycma BIPOP": run_bipop, "SciPy L-BFGS-B": run_quasi_newton, "SciPy dual annealing": run_annealing}


def compute_final_error(peer, function_number, instance, job):
    objective = Objective(function_number, instance, job["evaluations"])
    random = numpy.random.default_rng([function_number, instance])
    with contextlib.suppress(StopSearch), contextlib.redirect_stdout(sys.stderr):
        while True:
            PEERS[peer](objective, job["dimensions"], random)
    return objective.error


job = json.load(sys.stdin)
problems = [(function_number, instance) for function_number in range(1, 25) for instance in job["instances"]]
json.dump({peer: [compute_final_error(peer, *problem, job) for problem in problems] for peer in job["peers"]}, sys.stdout)
