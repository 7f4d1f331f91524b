"""Differential evolution on a user-defined Python function, in pagmo and in SciPy (vectorized over the population)."""
import json
import sys
import time

import numpy as np
import pygmo
from scipy.optimize import differential_evolution

job = json.load(sys.stdin)
dimensions, population_size = job["dimensions"], job["populationSize"]
generations = job["evaluations"] // population_size - 1


def rosenbrock(x):
    return np.sum(100 * (x[1:] - x[:-1] ** 2) ** 2 + (x[:-1] - 1) ** 2, axis=0)


class Problem:
    def fitness(self, x):
        return [rosenbrock(x)]

    def get_bounds(self):
        return [-5] * dimensions, [5] * dimensions


def run_pagmo():
    algorithm = pygmo.algorithm(pygmo.de(gen=generations, variant=7, ftol=0, xtol=0, seed=1))
    algorithm.evolve(pygmo.population(Problem(), population_size, seed=1))


def run_scipy():
    initial_population = np.random.default_rng(1).uniform(-5, 5, (population_size, dimensions))
    differential_evolution(
        rosenbrock, [(-5, 5)] * dimensions, strategy="rand1bin", maxiter=generations, init=initial_population,
        tol=0, polish=False, vectorized=True, updating="deferred", seed=1,
    )


def measure_seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


json.dump({"pagmo": measure_seconds(run_pagmo), "SciPy": measure_seconds(run_scipy)}, sys.stdout)
