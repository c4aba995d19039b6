"""Reading Chinese."""

from sumwise.text.chinese.characters import compact
from sumwise.text.chinese.quantities import find_readings
from sumwise.text.chinese.scope import out_of_scope
from sumwise.text.chinese.sentences import find_question, skip_exercise_number
from sumwise.text.problem import Problem, Quantity


def read(text: str) -> Problem:
    view = compact(text)
    start = skip_exercise_number(view.text)
    question, asked = find_question(view.text, start)
    quantities = []
    for at, reading in find_readings(view.text, start):
        begin, end = view.span(at, reading.end)
        quantities.append(Quantity(text[begin:end], reading.value, begin, end, reading.kind, reading.unit))
    questions = tuple(view.span(*span) for span in asked)
    scope = out_of_scope(view.text, question)
    return Problem(text, "zh", tuple(quantities), view.places[start], view.span(*question), questions, scope)
