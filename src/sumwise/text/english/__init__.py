"""Reading English."""

from sumwise.text.english.quantities import find_quantities
from sumwise.text.english.scope import out_of_scope
from sumwise.text.english.sentences import find_question, skip_exercise_number
from sumwise.text.folding import fold_case
from sumwise.text.problem import Problem


def read(text: str) -> Problem:
    folded = fold_case(text)
    start = skip_exercise_number(folded)
    question, questions = find_question(folded, start)
    quantities = tuple(find_quantities(text, start))
    return Problem(text, "en", quantities, start, question, questions, out_of_scope(folded, question))
