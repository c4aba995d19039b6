"""Whether the words around an answer's number leave its meaning alone. Only words that are known to do so pass."""

import re

from sumwise.solving.attempt import Attempt
from sumwise.text import Problem
from sumwise.text.asking import Asked, folded
from sumwise.text.chinese.characters import HAN
from sumwise.text.chinese.measures import CLASSIFIER
from sumwise.text.problem import MAX_CHARACTERS

APPROXIMATE = re.compile(r"≈|~|\b(?:about|approx(?:imately)?|around|roughly)\b\.?|大?约等?于?|大概|左右")

_NEUTRAL = """
a all altogether an and ans answer are area as at back be because both bought by can cost could did distance do does
each equal equals exactly final for from gave get gets gives got had has have he her him his i in is it its just left
length made make makes much must my need needed needs now of on only over paid per perimeter price received remain
remaining remains result s she should so sold speed spent still sum temperature than that the their them then there
therefore they this thus time to together took total volume was we weight were which whole will with would you
"""
_NEUTRAL_CHINESE = (
    "答案是为有了还剩下余一共总计合现在原来需要可以能的他她它们所因此结果得等于正好每这个应该到用就都也后整"
)
# A problem may use these too, but in an answer they change what the number says.
_CHANGING = re.compile(
    r"""\b(?:not?|never|cannot|or|maybe|perhaps|probably|if|unless|but|except|nearly|almost|between|up\ to|plus|minus
          |twice|double[ds]?|triple[ds]?|squared?|cubed?|root|negative|below|above|under|ish|odd|many|[ap]\.?m)\b
      | n't | (?<!left\ )\bover\b | [不没非无或几半] | 超过
      | 以[上下内] | [大小高低]于 | 可能 | [将接]近 | 多少 | [平立]方""",
    re.VERBOSE,
)
# These may repeat the question's own: "At least 4 buses", "Mia has 5 more".
_ECHOED = re.compile(r"\b(?:at (?:least|most)|more|less|fewer|times|extra|short|off)\b|[至最][少多]|[多少倍]")
_BOUND = re.compile(r"(?:than|from|[多少]于|!) ?#|# ?(?:[多余+]|\S多|to\W*$)")
_FOR_ONE = re.compile(r"\b(?:each|every|per|apiece|one|an?|1|single|average|mean)\b|^$")
_PHRASE = re.compile(r"(?<=as )many|not [a-z]+|[不没][^\W\d是到足够止]")
_WORD = re.compile(rf"[^\W\d_{HAN}]+|[{HAN}]")
_HARMLESS_MARKS = re.compile(r"""[\s#.,:;!。、'"()\[\]]|(?<=[a-z])-(?=[a-z])""")
_LABEL = re.compile(rf"#[ (]*([a-z]+|{CLASSIFIER})")


def unclear_part(sentence: str, attempt: Attempt) -> str | None:
    """The first word or mark that is not understood. In `sentence`, # stands for the answer's amount."""
    text, problem, asked = folded(attempt.text[:MAX_CHARACTERS]), attempt.problem, attempt.asked
    question = text[slice(*problem.question)].replace("多少", "") if problem else ""
    sentence = APPROXIMATE.sub(" ", sentence)
    for changing in _CHANGING.finditer(sentence):
        # "36 are not sold" only repeats the question.
        phrase = _PHRASE.match(sentence, changing.start())
        if not (phrase and phrase[0] in question):
            return changing[0]
    if bound := _BOUND.search(sentence):
        return bound[0].strip("# ")
    for echo in _ECHOED.findall(sentence):
        if echo not in question:
            return str(echo)
    if re.search(r"# ?(?:[a-z]+ )?each\b", sentence) and not _FOR_ONE.search(question):
        return "each"
    if marks := _HARMLESS_MARKS.sub("", _WORD.sub("a", sentence)).replace("a", ""):
        return marks[0]
    if problem and (label := _other_thing(sentence, text, problem, asked)):
        return label
    known = {*map(_stem, _WORD.findall(f"{text} {_NEUTRAL}")), *_NEUTRAL_CHINESE}
    words = _WORD.findall(_ECHOED.sub(" ", sentence))
    return next((word for word in words if _stem(word) not in known and not re.fullmatch(CLASSIFIER, word)), None)


def _other_thing(sentence: str, text: str, problem: Problem, asked: Asked) -> str | None:
    """The word after the amount, if the problem counts such things but asks for others: "36 boxes" for eggs."""
    label = _LABEL.search(sentence)
    is_measure = asked.unit.dimension if asked.unit else asked.dimensions
    if label and is_measure and re.fullmatch(CLASSIFIER, label[1]):
        return label[1]  # 9个 is no amount of money
    if not label or not (asked.things or asked.unit) or label[1] == "个" or label[1] in _NEUTRAL.split():
        return None
    if _stem(label[1]) in map(_stem, _WORD.findall(asked.things)) or _ECHOED.fullmatch(label[1]):
        return None
    counted = (_WORD.search(text, quantity.end) for quantity in problem.quantities)
    return label[1] if _stem(label[1]) in {_stem(word[0]) for word in counted if word} else None


def _stem(word: str) -> str:
    return re.sub(r"(?<=...)(?:ies|ied|ves|ing|e[ds]|[sye]|fe?)$", "", word)
