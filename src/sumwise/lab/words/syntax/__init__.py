"""A dependency tree for each clause: from spaCy, or from a rule that needs no parser."""

from sumwise.lab.words.syntax.parser import ClauseParser, ParsingSettings

__all__ = ["ClauseParser", "ParsingSettings"]
