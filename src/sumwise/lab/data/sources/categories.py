"""Where word categories come from: the bundled list, the public ones, or a user's file."""

import tomllib
from importlib.resources import files
from pathlib import Path

from sumwise.errors import SumwiseError
from sumwise.lab.data.sources.word_pairs import WordPair, category_pairs, read_pairs
from sumwise.lab.words.categories import Categories


def read_categories(source: str) -> Categories:
    """`source` is "bundled", "public" or a file's path."""
    named = {"bundled": _bundled_pairs, "public": category_pairs}
    if source not in named and not Path(source).is_file():
        raise SumwiseError(f'The categories must be "bundled", "public" or a file, and there is no file {source}.')
    categories = Categories.from_pairs(named[source]() if source in named else read_pairs(Path(source)))
    if not categories.words:
        raise SumwiseError(f"{source} lists no categories. Each line needs a word and its category, as in: pear,fruit")
    return categories


def _bundled_pairs() -> list[WordPair]:
    languages = tomllib.loads(files(__package__).joinpath("categories.toml").read_text("utf-8"))
    return [(word, name) for table in languages.values() for name, words in table.items() for word in words.split()]
