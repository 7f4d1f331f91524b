"""pagmo's optimisers with their default operators, on its own C++ test functions."""
import json
import sys
import time

import pygmo

ALGORITHMS = {
    "pso": lambda generations, seed: pygmo.pso(gen=generations, seed=seed),
    "ga": lambda generations, seed: pygmo.sga(gen=generations, seed=seed),
    # Variant 7 is rand/1/bin. Zero tolerances keep it running for the whole budget.
    "de": lambda generations, seed: pygmo.de(gen=generations, variant=7, ftol=0, xtol=0, seed=seed),
    "cmaes": lambda generations, seed: pygmo.cmaes(gen=generations, ftol=0, xtol=0, force_bounds=True, seed=seed),
}


def run_algorithm(job, seed):
    problem = pygmo.problem(getattr(pygmo, job["function"])(job["dimensions"]))
    population_size = job["populationSize"]
    algorithm = pygmo.algorithm(ALGORITHMS[job["algorithm"]](job["evaluations"] // population_size - 1, seed))
    started = time.perf_counter()
    population = algorithm.evolve(pygmo.population(problem, population_size, seed=seed))
    seconds = time.perf_counter() - started
    return {
        "seconds": seconds,
        "evaluations": population.problem.get_fevals(),
        "cost": float(population.champion_f[0]),
        "bounds": [list(pair) for pair in zip(*(side.tolist() for side in problem.get_bounds()))],
    }


job = json.load(sys.stdin)
json.dump([run_algorithm(job, seed) for seed in job["seeds"]], sys.stdout)
