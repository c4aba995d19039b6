"""Signs that a text wants something other than one exact number. Takes compact text."""

import re

from sumwise.text.chinese.characters import HAN

_NOT_A_NUMBER = {
    "a name or a choice": re.compile("谁|哪(?!一?年)"),
    "a yes or a no": re.compile(r"[吗么]\?|够不够|能不能|是否|能否|对不对"),
    "an explanation": re.compile("为什么|说明理由"),
}
_CLOCK_TIME = re.compile("几点|几时几分|什么时[候间刻]|星期几|几月几[日号]")
_WANTS_AN_AMOUNT = re.compile(r"多少|几|多[长远高重宽深厚久大]|求|=")
_SEVERAL = re.compile(r"(?:各|分别)[^,，。?]{0,6}(?:多少|几)")
_ROUNDING = re.compile("保留.{0,3}(?:小数|整)|精确到|四舍五入|近似[值数]")


def out_of_scope(text: str, question: tuple[int, int]) -> str | None:
    """Why no guess at this text should count as solved, in words for the user."""
    if _is_traditional(text):
        return "The text seems to be in traditional characters, and only simplified ones are read well."
    asked = text[question[0] : question[1]]
    cues = {"a clock time or a date": _CLOCK_TIME} | ({} if _WANTS_AN_AMOUNT.search(asked) else _NOT_A_NUMBER)
    for wanted, cue in cues.items():
        if cue.search(asked):
            return f"The question asks for {wanted}, but only amounts can be worked out. Ask how many or how much."
    if _SEVERAL.search(asked):
        return "The question asks for several amounts, and this guess is one number. Ask for one at a time."
    if _ROUNDING.search(text):
        return "The problem asks for rounding, and this guess is not rounded. Round it as asked."
    return None


def _is_traditional(text: str) -> bool:
    """GB 2312 holds the simplified characters; a rare one in a name is too few to tell."""
    characters = "".join(re.findall(f"[{HAN}]", text))
    outside = characters.encode("gb2312", "replace").count(b"?")
    return outside > max(2, len(characters) / 10)
