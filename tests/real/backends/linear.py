"""A scikit-learn pipeline, kept in `pipeline.joblib` in the working folder.

`train CSV [flipped]` fits it and prints its own accuracy on those rows. `serve` makes it a `cmd:`
model. Imported, it is a `python:` model.
"""

import csv
import json
import sys

import joblib
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

SAVED = "pipeline.joblib"


def train(path, flipped=False):
    with open(path, encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    texts, truth = [row["text"] for row in rows], [row["sentiment"] for row in rows]
    swap = {"negative": "positive", "positive": "negative"} if flipped else {}
    fitted = make_pipeline(TfidfVectorizer(), LogisticRegression())
    fitted.fit(texts, [swap.get(label, label) for label in truth])
    joblib.dump(fitted, SAVED)
    print(fitted.score(texts, truth))


def predict(texts):
    print("predicting", len(texts))
    return pipeline.predict_proba(texts)


def serve():
    for line in sys.stdin:
        shares = dict(zip(pipeline.classes_, predict([json.loads(line)])[0]))
        print(json.dumps({"label": max(shares, key=shares.get), "probabilities": shares}))


if sys.argv[1:2] == ["train"]:
    train(*sys.argv[2:])
else:
    pipeline = joblib.load(SAVED)
    if __name__ == "__main__":
        serve()
