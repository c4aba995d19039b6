"""What the page is sent, and the page as one file."""

from pathlib import Path
from typing import Any

from sumwise.checking.verdicts import Check
from sumwise.solving.solution import Solution
from sumwise.solving.solver import Explanation
from sumwise.solving.wording import readable

STATIC = Path(__file__).with_name("static")


def page_data(text: str, explanation: Explanation) -> dict[str, Any]:
    return {"text": text, "solution": for_reading(explanation.attempt.solution), "picture": explanation.picture}


def for_reading(outcome: Solution | Check) -> dict[str, Any]:
    fields = outcome.to_dict()
    for part in (fields, *fields["steps"], *fields["alternatives"], *fields.get("given_steps", ())):
        part["answer"] = part["answer"] and readable(part["answer"], fields["expression"])
    return fields


def saved_page(explained: dict[str, Any]) -> str:
    """One problem's part of the page, with its style, script and data inside."""
    from jinja2 import Environment, PackageLoader

    style, script = ((STATIC / name).read_text("utf-8") for name in ("page.css", "explanation.js"))
    templates = Environment(loader=PackageLoader(__package__), autoescape=True)
    return templates.get_template("saved.html").render(style=style, script=script, explained=explained)
