"""Models of scikit-learn, XGBoost and LightGBM, fitted to made-up data. Each writes model.onnx and gives its inputs."""

from functools import partial
from pathlib import Path
from typing import Any, Callable

import numpy as np
import onnx
import onnxmltools
import pandas as pd
from lightgbm import LGBMClassifier, LGBMRegressor
from onnxmltools.convert.common.data_types import FloatTensorType
from skl2onnx import to_onnx
from sklearn.compose import ColumnTransformer
from sklearn.datasets import make_classification, make_friedman1
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from xgboost import XGBClassifier, XGBRegressor

from cases import Values

# Models are fitted to all but the first ROWS rows, which are the inputs.
ROWS, ALL_ROWS, FEATURES = 1000, 5000, 20


def samples(classes: int) -> tuple[np.ndarray, np.ndarray]:
    """With no classes, the targets are numbers."""
    if classes:
        x, y = make_classification(ALL_ROWS, FEATURES, n_informative=12, n_classes=classes, random_state=0)
    else:
        x, y = make_friedman1(ALL_ROWS, FEATURES, noise=1.0, random_state=0)
    return x.astype(np.float32), y


def logistic(folder: Path) -> Values:
    x, y = samples(3)
    labels = np.array(["bronze", "silver", "gold"])[y]
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(x[ROWS:], labels[ROWS:])
    onnx.save(to_onnx(model, x[:1]), folder / "model.onnx")
    return dict(X=x[:ROWS])


def columns(strings: bool, folder: Path) -> Values:
    """Each column is an input. Two have gaps, and one holds categories, as strings or as integers."""
    x, y = samples(2)
    city = np.digitize(x[:, 3], [-2, 0, 2])
    x[::7, 0] = x[::11, 1] = np.nan
    table = pd.DataFrame(dict(age=40 + 5 * x[:, 0], income=3000 + 400 * x[:, 1], visits=x[:, 2]))
    table["city"] = pd.Series(np.array(["Lima", "Oslo", "Pune", "Rome"])[city], dtype=object) if strings else city
    numbers = ("numbers", make_pipeline(SimpleImputer(), StandardScaler()), ["age", "income", "visits"])
    categories = ("categories", OneHotEncoder(handle_unknown="ignore"), ["city"])
    model = make_pipeline(ColumnTransformer([numbers, categories]), LogisticRegression()).fit(table[ROWS:], y[ROWS:])
    onnx.save(to_onnx(model, table[:1], options=dict(zipmap=False)), folder / "model.onnx")
    return {name: table[[name]][:ROWS].to_numpy() for name in table}


def random_forest(folder: Path) -> Values:
    x, y = samples(3)
    model = RandomForestClassifier(200, max_depth=10, random_state=0).fit(x[ROWS:], y[ROWS:])
    onnx.save(to_onnx(model, x[:1], options=dict(zipmap=False)), folder / "model.onnx")
    return dict(X=x[:ROWS])


def boosted(kind: Any, classes: int, folder: Path) -> Values:
    x, y = samples(classes)
    x[::13, 2] = np.nan
    model = kind(n_estimators=200, n_jobs=1, random_state=0, verbosity=0).fit(x[ROWS:], y[ROWS:])
    convert = onnxmltools.convert_xgboost if kind in (XGBClassifier, XGBRegressor) else onnxmltools.convert_lightgbm
    onnx.save(convert(model, initial_types=[("X", FloatTensorType([None, FEATURES]))]), folder / "model.onnx")
    return dict(X=x[:ROWS])


MODELS: dict[str, Callable[[Path], Values]] = {
    "sklearn-logistic": logistic,
    "sklearn-columns": partial(columns, False),
    "sklearn-strings": partial(columns, True),
    "sklearn-forest": random_forest,
    "xgboost": partial(boosted, XGBClassifier, 2),
    "xgboost-regressor": partial(boosted, XGBRegressor, 0),
    "lightgbm": partial(boosted, LGBMClassifier, 2),
    "lightgbm-regressor": partial(boosted, LGBMRegressor, 0),
}
