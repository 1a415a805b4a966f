"""SQLite's full-text search over an invented list of vehicles for sale.

checklist run search --model python:examples/models/search.py:search
checklist run search --model python:examples/models/search.py:search_any
"""

import itertools
import re
import sqlite3

QUALITIES = ["electric", "used", "new", "small", "vintage", "cheap"]
COLOURS = ["red", "blue", "black", "white"]
VEHICLES = ["car", "bicycle", "van", "scooter", "boat", "truck"]

database = sqlite3.connect(":memory:", check_same_thread=False)
database.execute("CREATE VIRTUAL TABLE adverts USING fts5(title)")
for quality, colour, vehicle in itertools.product(QUALITIES, COLOURS, VEHICLES):
    title = f"{quality} {vehicle} in {colour}"
    database.execute("INSERT INTO adverts VALUES (?)", [title])


def matches(query: str) -> list[str]:
    """The titles that match, the best first."""
    found = "SELECT title FROM adverts WHERE adverts MATCH ? ORDER BY rank, rowid"
    return [title for (title,) in database.execute(found, [query])]


def search(queries: list[str]) -> list[list[str]]:
    """A title must hold every word of the query."""
    return [matches(query) for query in queries]


def search_any(queries: list[str]) -> list[list[str]]:
    """The same with a fault for the suite to find: each AND, written or implied, is an OR."""
    return [matches(loosened(query)) for query in queries]


def loosened(query: str) -> str:
    terms = [term for term in re.findall(r'"[^"]*"|\S+', query) if term not in ("AND", "OR")]
    return " OR ".join(terms).replace(" OR NOT OR ", " NOT ")
