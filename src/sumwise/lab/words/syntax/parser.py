"""Choosing a model's parser, and holding the model to that choice."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, Self

from pydantic import Field

from sumwise.errors import ModelError, SumwiseError
from sumwise.lab.words.cutting import Clause
from sumwise.lab.words.syntax.cache import read_parses, write_parses
from sumwise.lab.words.syntax.pipelines import how_to_install, installed_pipeline, run_pipeline
from sumwise.lab.words.syntax.trees import Heads, flat_tree, is_tree
from sumwise.settings import Settings
from sumwise.text.language import LANGUAGES

FLAT = "flat"
# A server meets new clauses without end.
_MOST_REMEMBERED = 500_000


class ParsingSettings(Settings):
    # "auto" is spaCy for each language whose pipeline is installed, and else flat clauses.
    parser: Literal["auto", "spacy", "flat"] = "auto"
    # Filled in by training: for each language, a pipeline and its version, or "flat".
    used: dict[Literal["en", "zh"], str] = Field(default_factory=dict)

    def chosen_for(self, languages: Iterable[str]) -> Self:
        """With a choice for each of `languages` that has none yet."""
        used = {language: self._choose(language) for language in languages if language not in self.used}
        return self.model_copy(update={"used": self.used | used})

    def _choose(self, language: str) -> str:
        pipeline = None if self.parser == FLAT else installed_pipeline(language)
        if self.parser == "spacy" and not pipeline:
            raise SumwiseError(f"spaCy's {LANGUAGES[language]} pipeline is missing. Run {how_to_install(language)}")
        return pipeline or FLAT

    def describe(self) -> list[str]:
        lines = []
        for language, used in self.used.items():
            name = LANGUAGES[language]
            if used != FLAT:
                lines.append(f"{name} clauses are parsed by spaCy's {used}, which solving will need too.")
            elif self.parser == FLAT or installed_pipeline(language):
                lines.append(f"{name} clauses get a flat structure in place of a parse, in training and in solving.")
            else:
                lines.append(
                    f"No {name} parser is installed, so clauses get a flat structure, in training and in solving. "
                    f"For real parses, run {how_to_install(language)}"
                )
        return lines


class ClauseParser:
    """Raises `ModelError` unless each pipeline that the settings record is installed, in that version."""

    def __init__(self, settings: ParsingSettings | None) -> None:
        used = settings.used if settings else {}
        self._pipelines: Mapping[str, str] = {language: name for language, name in used.items() if name != FLAT}
        self._remembered: dict[str, dict[Clause, Heads]] = {language: {} for language in self._pipelines}
        for language, wanted in self._pipelines.items():
            if (installed := installed_pipeline(language)) != wanted:
                instead = f"{installed} is installed" if installed else f"it is missing ({how_to_install(language)})"
                raise ModelError(
                    f"This model was trained on the parses of spaCy's {wanted}, and {instead}. "
                    "Install that version, or train on with --from and a config that sets model.parsing.parser."
                )

    def parse(self, language: str, clauses: Sequence[Clause]) -> list[Heads]:
        if language not in self._pipelines:
            return [flat_tree(clause) for clause in clauses]
        remembered = self._remembered[language]
        parsed = _parse(language, [clause for clause in clauses if clause not in remembered])
        if len(remembered) < _MOST_REMEMBERED:
            remembered |= parsed
        return [parsed.get(clause) or remembered[clause] for clause in clauses]

    def parse_ahead(self, language: str, clauses: Iterable[Clause]) -> None:
        """Parse training text in bulk and through the disk cache, so that `parse` finds it done."""
        if pipeline := self._pipelines.get(language):
            distinct = list(dict.fromkeys(clauses))
            cached = read_parses(pipeline, distinct)
            parsed = _parse(language, [clause for clause in distinct if clause not in cached])
            write_parses(pipeline, parsed)
            self._remembered[language] |= cached | parsed


def _parse(language: str, clauses: Sequence[Clause]) -> dict[Clause, Heads]:
    """A clause on which the parser fails gets the flat tree."""
    if not clauses:
        return {}
    try:
        parses = run_pipeline(language, clauses)
    except (ValueError, RuntimeError):
        if len(clauses) > 1:  # one clause must not cost the others their parses
            return {clause: _parse(language, [clause])[clause] for clause in clauses}
        parses = [()]
    return {
        clause: heads if is_tree(heads, len(clause)) else flat_tree(clause)
        for clause, heads in zip(clauses, parses, strict=True)
    }
