"""scikit-learn's MLP with L-BFGS on standardised rows, which it also returns."""
import json
import sys
import time
import warnings

import numpy as np
from sklearn import datasets
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier, MLPRegressor

warnings.simplefilter("ignore")
LOADERS = {
    "diabetes": lambda: datasets.load_diabetes(return_X_y=True),
    "friedman": lambda: datasets.make_friedman1(5000, 20, noise=1, random_state=0),
    "digits": lambda: datasets.load_digits(return_X_y=True),
}


def standardize(values):
    std = values.std(axis=0)
    return (values - values.mean(axis=0)) / np.where(std > 0, std, 1)


job = json.load(sys.stdin)
x, y = LOADERS[job["name"]]()
x = standardize(x)
y = y if job["classes"] else standardize(y)
runs = []
for seed in job["seeds"]:
    estimator_class = MLPClassifier if job["classes"] else MLPRegressor
    model = estimator_class(hidden_layer_sizes=(job["hidden"],), activation="tanh", solver="lbfgs", max_iter=job["iterations"], random_state=seed)
    started = time.perf_counter()
    model.fit(x, y)
    seconds = time.perf_counter() - started
    loss = log_loss(y, model.predict_proba(x)) if job["classes"] else np.mean((model.predict(x) - y) ** 2)
    runs.append({"seconds": seconds, "loss": float(loss)})
json.dump({"rows": x.tolist(), "targets": y.tolist(), "runs": runs}, sys.stdout)
