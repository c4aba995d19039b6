"""Whether a problem's answer can be below zero."""

import re

from sumwise.text.problem import Problem

_ASKS_FOR_AN_AMOUNT = re.compile(r"\bhow (?:many|much|old|long|far|tall)\b|剩|(?:多少|几)[个人只本岁]", re.IGNORECASE)
_SIGNED = re.compile(r"degree|°|℃|temperature|below|negative|minus|温|零下|负|海拔", re.IGNORECASE)


def rules_out_negatives(problem: Problem) -> bool:
    if min(problem.values) < 0 or _SIGNED.search(problem.text):
        return False
    return bool(_ASKS_FOR_AN_AMOUNT.search(problem.text, *problem.question))
