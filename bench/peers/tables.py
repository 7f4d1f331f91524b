"""Times pandas with its default settings: the minimum of job["runs"] runs. With "out", it also predicts and writes CSV."""
import json
import sys
import time

import pandas

job = json.load(sys.stdin)


def read_table():
    pandas.read_csv(job["path"])


def write_predictions():
    table = pandas.read_csv(job["path"])
    table["prediction"] = model.predict(table.iloc[:, :-1])
    table.to_csv(job["out"], index=False)


def measure_seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


if "out" in job:
    from sklearn.linear_model import LogisticRegression

    training = pandas.read_csv(job["path"], nrows=1000)
    model = LogisticRegression().fit(training.iloc[:, :-1], training.iloc[:, -1])

print(min(measure_seconds(write_predictions if "out" in job else read_table) for _ in range(job["runs"])))
