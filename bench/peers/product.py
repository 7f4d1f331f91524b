"""The most similar peer for each row of the product suite. Each prepare_NAME returns the callable to time."""
import json
import sys
import time

import numpy as np
import pandas as pd
import pygmo
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import RFECV
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import silhouette_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler


def load_dataset(file):
    table = pd.read_csv(file)
    features = pd.get_dummies(table.iloc[:, :-1])
    return features.fillna(features.mean()).to_numpy("float32"), pd.factorize(table.iloc[:, -1])[0]


def prepare_read(file, _):
    return lambda: pd.read_csv(file)


def prepare_kmeans(file, k):
    x, _ = load_dataset(file)
    return lambda: KMeans(k, n_init=10, random_state=0).fit(x)


def prepare_scaled_kmeans(file, k):
    x, _ = load_dataset(file)
    return lambda: KMeans(k, n_init=10, random_state=0).fit(StandardScaler().fit_transform(x))


def prepare_choose_k(file, _):
    x = StandardScaler().fit_transform(load_dataset(file)[0])
    fit_labels = lambda k: KMeans(k, n_init=10, random_state=0).fit_predict(x)
    return lambda: [silhouette_score(x, fit_labels(k), sample_size=2000, random_state=0) for k in range(2, 11)]


def prepare_linear(file, _):
    x, y = load_dataset(file)
    model = LogisticRegression().fit(x, y)
    return lambda: model.classes_[model.predict_proba(x).argmax(axis=1)]


def prepare_rfecv(file, _):
    x, y = load_dataset(file)
    return lambda: RFECV(RandomForestClassifier(50, random_state=0), step=0.1, cv=3).fit(x, y)


def prepare_neighbors(file, columns):
    x, y = load_dataset(file)
    return lambda: KNeighborsClassifier(5).fit(x[:, :columns], y).predict(x[:, :columns])


def run_pagmo(name, problem, evaluations):
    generations = evaluations // 50 - 1
    sweeps = evaluations // (100 * len(problem.get_bounds()[0]))
    algorithm = {
        "pso": lambda: pygmo.pso(generations),
        "sga": lambda: pygmo.sga(generations),
        "de": lambda: pygmo.de(generations, variant=7, ftol=0, xtol=0),
        "sade": lambda: pygmo.sade(generations, ftol=0, xtol=0),
        "gaco": lambda: pygmo.gaco(generations, ker=50),
        "annealing": lambda: pygmo.simulated_annealing(n_T_adj=10, n_range_adj=10, bin_size=sweeps),
        "cmaes": lambda: pygmo.cmaes(generations, ftol=0, xtol=0, force_bounds=True),
    }[name]()
    return pygmo.algorithm(algorithm).evolve(pygmo.population(problem, 50, seed=1))


def prepare_pagmo(_, job):
    return lambda: run_pagmo(job["algorithm"], pygmo.problem(pygmo.rastrigin(job["dimensions"])), job["evaluations"])


def prepare_custom_objective(_, dimensions):
    class Problem:
        def fitness(self, x):
            return [np.dot(x - 1, x - 1)]

        def get_bounds(self):
            return [-5] * dimensions, [5] * dimensions

    return lambda: run_pagmo("cmaes", Problem(), 100_000)


def prepare_study(_, runs):
    problem = pygmo.problem(pygmo.rastrigin(10))
    return lambda: [run_pagmo(name, problem, 2000) for name in ("de", "sga", "pso") for _ in range(runs // 3)]


def measure_milliseconds(job):
    if job is None:
        return None
    work = globals()[f"prepare_{job['name']}"](job.get("file"), job.get("argument"))
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


json.dump([measure_milliseconds(job) for job in json.load(sys.stdin)], sys.stdout)
