"""Trains a user's estimator again and again for `checklist`, in JSON Lines.

A request names what to `do`. Its reply is `done` with the answer, `refused` with a message and a
cure, or `raised` with what the user's code did.
"""

from __future__ import annotations

import copy
import importlib
import inspect
import json
import os
import random
import sys
import warnings
from collections.abc import Callable
from typing import Any, TextIO

from shim import describe, load, take_streams

SEED_NAMES = ("random_state", "seed")
# By the name of a class of scikit-learn, or of one that it derives from.
FAMILIES = {
    "DummyClassifier": "none",
    "OutputCodeClassifier": "none",
    "DecisionTreeClassifier": "scale-free",
    "ForestClassifier": "scale-free",
    "GradientBoostingClassifier": "scale-free",
    "HistGradientBoostingClassifier": "trees",
    "GaussianNB": "gaussian-bayes",
    "KNeighborsClassifier": "neighbours",
    "LinearClassifierMixin": "symmetric",
    "BaseSVC": "symmetric",
    "BaseMultilayerPerceptron": "symmetric",
    "_BaseDiscreteNB": "symmetric",
    "NearestCentroid": "symmetric",
    "QuadraticDiscriminantAnalysis": "symmetric",
}
# Settings that hold something for each class, or for each attribute.
BY_CLASS = ("class_weight", "priors", "class_prior")
BY_ATTRIBUTE = ("monotonic_cst", "categorical_features", "interaction_cst", "metric_params")


class Refusal(Exception):
    """A wrong request: what is wrong, and its cure."""


def lineage(estimator: Any) -> list[str]:
    kinds = type(estimator).__mro__
    return [kind.__name__ for kind in kinds if kind.__module__.startswith("sklearn.")]


def settings(estimator: Any) -> dict[str, Any]:
    """Those of its parts too, as `part__name`."""
    return dict(estimator.get_params()) if hasattr(estimator, "get_params") else {}


def is_listed(estimator: Any, names: tuple[str, ...]) -> bool:
    values = (value for key, value in settings(estimator).items() if key.endswith(names))
    return any(hasattr(value, "__len__") and not isinstance(value, str) for value in values)


def family_of(estimator: Any, is_text: bool) -> str | None:
    """The family that scikit-learn's classes and their settings show, if they do."""
    kinds = lineage(estimator)
    if is_listed(estimator, BY_CLASS):
        return "none"
    if "Pipeline" in kinds:
        *before, last = (step for _, step in estimator.steps)
        family = family_of(last, is_text)
        if not before or family == "none":
            return family
        if is_text or family == "any" or not all(map(is_rescaling, before)):
            return "any"
        return family if family in (None, "trees") else "scale-free"
    family = next((FAMILIES[kind] for kind in kinds if kind in FAMILIES), None)
    if family not in (None, "none") and (is_text or is_listed(estimator, BY_ATTRIBUTE)):
        return "any"
    if family != "neighbours":
        return family
    if callable(estimator.metric) or callable(estimator.weights):
        return "any"
    metric = estimator.metric
    if metric not in ("euclidean", "l2") and (metric, estimator.p) != ("minkowski", 2):
        return "symmetric"
    return "nearest-neighbour" if estimator.n_neighbors == 1 else family


def is_rescaling(step: Any) -> bool:
    """Whether it undoes any scale and shift of an attribute."""
    options = ("with_mean", "with_std", "with_centering", "with_scaling")
    is_scaler = {"StandardScaler", "MinMaxScaler", "RobustScaler"} & set(lineage(step))
    return bool(is_scaler) and all(getattr(step, option, True) for option in options)


def takes_only_numbers(estimator: Any) -> bool:
    """Whether it is one of scikit-learn's own classifiers, with no part that reads texts."""
    parts = [estimator, *settings(estimator).values()]
    if not any(kind != "BaseEstimator" and "Mixin" not in kind for kind in lineage(estimator)):
        return False
    readers = {"_VectorizerMixin", "FunctionTransformer"}
    transformers = [
        part for part in parts if hasattr(part, "transform") and not hasattr(part, "predict")
    ]
    is_own = all(type(part).__module__.startswith("sklearn.") for part in transformers)
    return is_own and not any(readers & set(lineage(part)) for part in parts)


def on_tfidf(estimator: Any) -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer
    from sklearn.utils import get_tags

    if get_tags(estimator).input_tags.sparse:
        return make_pipeline(TfidfVectorizer(), estimator)
    dense = FunctionTransformer(lambda matrix: matrix.toarray())
    return make_pipeline(TfidfVectorizer(), dense, estimator)


def scores_of(estimator: Any, test: Any, classes: int) -> list[list[float]]:
    """A score for each question and label, by which ties show; or empty rows."""
    import numpy as np

    for method in ("decision_function", "predict_proba"):
        if not hasattr(estimator, method):
            continue
        try:
            scores = np.asarray(getattr(estimator, method)(test), dtype=float)
        except NotImplementedError:
            continue
        if scores.ndim == 1 and classes == 2 and method == "decision_function":
            scores = np.stack([np.zeros_like(scores), scores], axis=1)
        order = np.argsort(getattr(estimator, "classes_", range(classes)))
        if scores.shape == (len(test), classes) == (len(test), len(order)):
            last = estimator.steps[-1][1] if "Pipeline" in lineage(estimator) else estimator
            # An SVC predicts by whole votes, to which its scores add a fraction.
            if classes > 2 and "BaseSVC" in lineage(last) and not last.break_ties:
                scores = scores.round()
            # Only a margin has a scale of its own. Other scores may be tiny, and yet no ties.
            is_margin = {"BaseSVC", "LinearClassifierMixin"} & set(lineage(last))
            spread = np.median(np.ptp(scores, axis=1))
            if method == "decision_function" and not is_margin and 0 < spread < 1:
                scores = scores / spread
            return [row.tolist() if np.isfinite(row).all() else [] for row in scores[:, order]]
    return [[] for _ in test]


class Session:
    """The estimator that was loaded last."""

    path = ""
    name = ""
    is_text = False
    found: Any = None
    parameters: dict[str, Any]

    def load(
        self,
        file: str | None,
        module: str | None,
        name: str,
        parameters: dict[str, Any],
        is_text: bool,
    ) -> dict[str, Any]:
        self.name, self.parameters, self.is_text = name, parameters, is_text
        if self.found is None:
            self.path = os.path.abspath(file) if file else ""
            found = load(self.path) if file else importlib.import_module(module or "")
            for part in name.split("."):
                if not hasattr(found, part):
                    known = (key for key in dir(found) if not key.startswith("_"))
                    names = [key for key in known if hasattr(getattr(found, key, None), "fit")]
                    cure = f"its estimators are: {', '.join(names) or 'none'}"
                    raise Refusal(f"`{file or module}` has no `{name}`", cure)
                found = getattr(found, part)
            self.found = found
        estimator = self.make(0)
        counts = (getattr(estimator, key, None) for key in ("n_neighbors", "k"))
        return {
            "family": family_of(estimator, is_text),
            "neighbours": next((k for k in counts if type(k) is int and 0 < k < 2**32), None),
            "vectorises": is_text and takes_only_numbers(estimator),
        }

    def make(self, seed: int) -> Any:
        """A new estimator, with `seed` wherever it takes one."""
        cure = "name a class with `fit` and `predict`, a function that makes one, or an instance"
        if hasattr(self.found, "fit") and not inspect.isclass(self.found):
            estimator = self.copy()
        elif callable(self.found):
            signature = inspect.signature(self.found)
            seeds = {key: seed for key in SEED_NAMES if key in signature.parameters}
            try:
                signature.bind(**{**self.parameters, **seeds})
            except TypeError as error:
                takes = ", ".join(signature.parameters) or "none"
                message = f"cannot call `{self.name}`: {error}"
                raise Refusal(message, f"`--parameter NAME=VALUE` sets: {takes}") from None
            estimator = self.found(**{**self.parameters, **seeds})
        else:
            raise Refusal(f"`{self.name}` is no estimator", cure)
        if not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
            raise Refusal(f"`{self.name}` lacks `fit` or `predict`", cure)
        if hasattr(estimator, "set_params"):
            keys = [key for key in settings(estimator) if key.split("__")[-1] in SEED_NAMES]
            estimator.set_params(**dict.fromkeys(keys, seed))
        else:
            for key in SEED_NAMES:
                if isinstance(getattr(estimator, key, ""), (int, type(None))):
                    setattr(estimator, key, seed)
        return estimator

    def copy(self) -> Any:
        # scikit-learn's own way of copying also forgets any earlier training.
        clone = getattr(self.found, "__sklearn_clone__", None)
        estimator = clone() if clone else copy.deepcopy(self.found)
        known = settings(estimator) or vars(estimator)
        for key, value in self.parameters.items():
            if key not in known:
                cure = f"`--parameter NAME=VALUE` sets: {', '.join(known) or 'none'}"
                raise Refusal(f"`{self.name}` has no parameter `{key}`", cure)
            if hasattr(estimator, "set_params"):
                estimator.set_params(**{key: value})
            else:
                setattr(estimator, key, value)
        return estimator

    def learn(self, train: list[list[Any]], test: list[Any], seed: int) -> dict[str, Any]:
        import numpy as np

        random.seed(seed)
        np.random.seed(seed)
        if "torch" in sys.modules:
            sys.modules["torch"].manual_seed(seed)
        shaped: Callable[[list[Any]], Any] = list if self.is_text else np.array
        labels = [label for _, label in train]
        classes = max(labels) + 1
        with warnings.catch_warnings(record=True) as heard:
            estimator = self.make(seed)
            if self.is_text and takes_only_numbers(estimator):
                estimator = on_tfidf(estimator)
            estimator.fit(shaped([sample for sample, _ in train]), np.array(labels))
            predicted = np.ravel(estimator.predict(shaped(test))).tolist()
            scores = scores_of(estimator, shaped(test), classes)
        if len(predicted) != len(test):
            raise ValueError(f"`predict` gave {len(predicted)} labels for {len(test)} rows")
        for label in predicted:
            if label not in range(classes):
                raise ValueError(f"`predict` gave {label!r}, not a label from 0 to {classes - 1}")
        firsts = {each.category.__name__: str(each.message) for each in reversed(heard)}
        return {
            "guesses": [{"label": int(a), "scores": b} for a, b in zip(predicted, scores)],
            "warnings": [
                [kind, printable(text.strip().split("\n")[0])] for kind, text in firsts.items()
            ],
        }


def printable(text: str) -> str:
    """Without the half surrogates that Python's strings can hold and Rust's cannot."""
    return text.encode(errors="replace").decode()


def answer(session: Session, request: dict[str, Any]) -> dict[str, Any]:
    try:
        return {"done": getattr(session, request.pop("do"))(**request)}
    except Refusal as refusal:
        return {"refused": [printable(part) for part in refusal.args]}
    except (Exception, SystemExit) as error:  # noqa: BLE001 (the user's code may raise anything)
        return {"raised": printable(describe(error, session.path))}


def say(replies: TextIO, reply: dict[str, Any]) -> None:
    # The new line ends anything that the interpreter printed while it started.
    print("\n" + json.dumps(reply), file=replies, flush=True)


def serve() -> None:
    requests, replies = take_streams()
    say(replies, {"done": None})
    session = Session()
    for line in requests:
        say(replies, answer(session, json.loads(line)))
