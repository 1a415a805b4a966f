"""A `cmd:` model that knows the label of every airline tweet, and is wrong on purpose.

    faulty.py TWEETS.csv SEED [WORD]

It is wrong on a fifth of the tweets at random, and on every one that has WORD.
"""

import csv
import hashlib
import json
import re
import sys

OTHER = {"negative": "neutral", "neutral": "positive", "positive": "negative"}


def main() -> None:
    path, seed, *words = sys.argv[1:]
    with open(path, newline="", encoding="utf-8") as file:
        labels = {" ".join(row[0].split()): row[1] for row in csv.reader(file)}
    for line in sys.stdin:
        text = " ".join(json.loads(line).split())
        unlucky = hashlib.sha256(f"{seed} {text}".encode()).digest()[0] < 256 // 5
        planted = any(word in re.findall(r"\w+", text.lower()) for word in words)
        label = labels[text]
        print(json.dumps({"label": OTHER[label] if unlucky or planted else label}), flush=True)


if __name__ == "__main__":
    main()
