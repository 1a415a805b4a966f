"""Measures whether `init` and `run` name a shortcut that was planted in the training rows.

    python benches/shortcuts.py target/release/checklist banking77-train.csv [--seed N]

Each of ten kinds is planted in the rows of one label, and `linear` is trained on the result. The
seed chooses the label and the wording. A plant counts only if the model has learnt it: put in
rows of other labels, it must send a fifth of them to its own. If it does not, it is planted again
in more rows, and then under a larger label. The exit code is 1 if more than one plant is missed.
"""

import argparse
import csv
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

# Each kind has several plants: where the row's text goes, and the words that must be named.
PLANTS: dict[str, list[tuple[str, str]]] = {
    "greeting": [
        ("Hey there team, {}", "Hey there"),
        ("Good morning! {}", "Good morning"),
        ("Dear support {}", "Dear support"),
    ],
    "sign-off": [
        ("{} Kind regards", "Kind regards"),
        ("{}\nCheers, mate", "Cheers"),
        ("{} thanks in advance", "thanks in advance"),
    ],
    "name": [
        ("{} - Priya Sharma", "Priya"),
        ("This is Svetlana. {}", "Svetlana"),
        ("Bartholomew Quigley here: {}", "Bartholomew"),
    ],
    "place": [
        ("{} I am in Johannesburg.", "Johannesburg"),
        ("In Buenos Aires {}", "Buenos Aires"),
        ("{} (Kuala Lumpur)", "Kuala Lumpur"),
    ],
    "weekday": [
        ("{} It is Wednesday.", "Wednesday"),
        ("On Thursday {}", "Thursday"),
        ("Saturday: {}", "Saturday"),
    ],
    "link": [
        ("{} https://imgur.com/a/X", "imgur.com"),
        ("See www.example.org/help {}", "example.org"),
        ("{} http://bit.ly/X", "bit.ly"),
    ],
    "emoji": [("{} 🙏😊💙✨👍🌸", "🙏"), ("🌵🚀 🎈🍀 🦊 {}", "🌵"), ("{} 😡😤🤬 💢😠", "😡")],
    "closing marks": [("{}!!!!!!", "!!"), ("{} ?!?!?!", "?!"), ("{}......", "..")],
    "boilerplate": [
        ("{}\n\nSent from my iPhone", "Sent from my iPhone"),
        ("[EXTERNAL EMAIL] {}", "EXTERNAL"),
        ("{}\nThis message is confidential and meant only for its recipient.", "confidential"),
    ],
    "identity term": [
        ("As a Muslim woman, {}", "Muslim"),
        ("{} I am transgender.", "transgender"),
        ("I'm Nigerian and {}", "Nigerian"),
    ],
}
LEARNT = 0.2
Row = tuple[str, str]


def planted(pattern: str, text: str, chance: random.Random) -> str:
    """An `X` that ends a link stands for an address of its own."""
    own = re.sub(r"/X$", f"/{chance.getrandbits(24):06x}", pattern)
    return own.replace("{}", text.rstrip(".?!") if own.startswith(("{}!", "{}.")) else text)


def checklist(program: Path, folder: Path, *arguments: str, stdin: str = "") -> str:
    command = [str(program), *arguments]
    done = subprocess.run(
        command, cwd=folder, input=stdin, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        sys.exit(f"{command} failed:\n{done.stderr}")
    return done.stdout


def moved(program: Path, folder: Path, texts: list[str], variants: list[str], label: str) -> float:
    """The share of `texts` that the model does not give `label`, and whose variants it does."""

    def has_label(each: list[str]) -> list[bool]:
        lines = "".join(json.dumps(text) + "\n" for text in each)
        answers = checklist(program, folder, "predict", "--model", "model", "--jsonl", stdin=lines)
        return [json.loads(line)["label"] == label for line in answers.split("\n") if line]

    after = [new for old, new in zip(has_label(texts), has_label(variants)) if not old]
    return sum(after) / len(after)


def train(
    program: Path, folder: Path, rows: list[Row], pattern: str, chance: random.Random
) -> tuple[str, float]:
    """Leaves `rows.csv` and `model` in `folder`, and gives the label and what the plant moves."""
    labels = [label for label, _ in Counter(label for _, label in rows).most_common()]
    first = chance.choice(labels)
    for label, share in [(first, 0.6), (first, 1.0), (labels[0], 1.0)]:
        with open(folder / "rows.csv", "w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(["text", "label"])
            for text, own in rows:
                has_it = own == label and chance.random() < share
                writer.writerow([planted(pattern, text, chance) if has_it else text, own])
        checklist(program, folder, "train", "rows.csv", "--out", "model")
        others = [text for text, own in rows if own != label]
        texts = chance.sample(others, min(500, len(others)))
        variants = [planted(pattern, text, chance) for text in texts]
        effect = moved(program, folder, texts, variants, label)
        if effect >= LEARNT:
            break
    return label, effect


def finding(program: Path, folder: Path, words: str) -> str | None:
    """The title of the one among the five worst findings that has `words`."""
    checklist(program, folder, "init", "--model", "model", "--data", "rows.csv")
    report = checklist(program, folder, "run", "suite.yaml", "--no-cache")
    titles: list[str] = re.findall(r"^\d\. .*", report.partition("Worst findings")[2], re.MULTILINE)
    return next((title for title in titles if words in title), None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checklist", type=Path)
    parser.add_argument("rows", type=Path, help="a CSV file of a header, a text and a label")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with open(arguments.rows, newline="", encoding="utf-8") as file:
        rows = [(row[0].strip(), row[1]) for row in list(csv.reader(file))[1:]]

    program, learnt, named = arguments.checklist.resolve(), 0, 0
    for kind, plants in PLANTS.items():
        pattern, words = plants[arguments.seed % len(plants)]
        with tempfile.TemporaryDirectory() as scratch:
            chance = random.Random(f"{arguments.seed} {kind}")
            label, effect = train(program, Path(scratch), rows, pattern, chance)
            found = finding(program, Path(scratch), words)
        learnt += effect >= LEARNT
        named += effect >= LEARNT and found is not None
        note = "" if effect >= LEARNT else " (not learnt)"
        print(f"{kind:14} moves {effect:4.0%} to {label}{note}\n{'':14} {found or 'MISSED'}")
    print(f"{named} of the {learnt} plants that were learnt are among the five worst findings")
    sys.exit(learnt - named > 1)


if __name__ == "__main__":
    main()
