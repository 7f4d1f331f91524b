"""A typical analysis of runs.csv: summaries, pairwise tests and Friedman, with pandas and SciPy."""
import itertools
import json
import sys
import time

import pandas
from scipy import stats

path = json.load(sys.stdin)["path"]
started = time.perf_counter()
runs = pandas.read_csv(path, float_precision="round_trip")
groups = runs.groupby(["problem", "algorithm"], sort=False)["error"]
medians = groups.agg(["min", "median", "mean", "max", "std"])["median"].unstack()
samples = {key: values.to_numpy() for key, values in groups}
pairs = list(itertools.combinations(runs["algorithm"].unique(), 2))
p_values = []
for problem in runs["problem"].unique():
    # One call for all of a problem's pairs is SciPy's fastest form.
    first, second = ([samples[problem, pair[side]] for pair in pairs] for side in (0, 1))
    p_values += stats.mannwhitneyu(first, second, axis=1).pvalue.tolist()
    stats.ttest_ind(first, second, axis=1, equal_var=False)
for a, b in pairs:
    stats.wilcoxon(medians[a], medians[b])
stats.friedmanchisquare(*medians.to_numpy().T)
print(json.dumps({"seconds": time.perf_counter() - started, "p": p_values}))
