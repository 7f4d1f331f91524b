"""scikit-learn's two selectors, and its cross-validated k-NN, as docs/performance.md describes them."""
import json
import sys
import time

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import RFECV, SequentialFeatureSelector
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale

SELECTORS = {
    "forward": lambda: SequentialFeatureSelector(KNeighborsClassifier(5), n_features_to_select="auto", tol=0.001, cv=5),
    "rfecv": lambda: RFECV(RandomForestClassifier(50, random_state=0), step=0.1, cv=3),
}

job = json.load(sys.stdin)
table = pd.read_csv(job["file"])
x, y = table.iloc[:, :-1].to_numpy(float), pd.factorize(table.iloc[:, -1])[0]

if "subsets" in job:
    x = scale(x)
    started = time.perf_counter()
    for subset in job["subsets"]:
        cross_val_score(KNeighborsClassifier(5), x[:, subset], y, cv=5)
    json.dump(time.perf_counter() - started, sys.stdout)
else:
    folds = []
    for fold in range(job["folds"]):
        train = np.arange(len(y)) % 5 != fold
        scaled = scale(x[train])
        started = time.perf_counter()
        support = SELECTORS[job["selector"]]().fit(scaled, y[train]).get_support()
        folds.append({"seconds": time.perf_counter() - started, "selected": table.columns[:-1][support].tolist()})
    json.dump(folds, sys.stdout)
