"""Telling a text's language from its script."""

import re
import unicodedata
from collections.abc import Collection

from sumwise.errors import Refusal
from sumwise.text.chinese.characters import HAN

LANGUAGES = {"en": "English", "zh": "Chinese"}

_HAN = re.compile(f"[{HAN}]")
_KANA_OR_HANGUL = re.compile("[\u3041-\u3096\u30a1-\u30fa\uff66-\uff9d\u1100-\u11ff\u3131-\u318e\uac00-\ud7a3]")
_CHINESE_MARK = re.compile("[。．，、？：（）]")
_WORD = re.compile(rf"[^\W\d_{HAN}]{{2,}}")


def detect_language(text: str, preferred: Collection[str] = tuple(LANGUAGES)) -> str:
    """A key of `LANGUAGES`. A bare sum belongs to any language, so it gets a `preferred` one.

    Raises `Refusal` for a text in any other script.
    """
    han = len(_HAN.findall(text))
    others = [letter for letter in _HAN.sub("", text) if letter.isalpha() and letter != "π"]
    if not han and not others:
        is_chinese = "zh" in preferred and (_CHINESE_MARK.search(text) or "en" not in preferred)
        return "zh" if is_chinese else "en"
    latin = sum(letter.isascii() or "LATIN" in unicodedata.name(letter, "") for letter in others)
    # A character says about as much as a word, so a name or a unit in the other script does not tip the balance.
    if han > len(_WORD.findall(text)):
        # Japanese shares the characters, but cannot do without its own syllables.
        if len(_KANA_OR_HANGUL.findall(text)) <= han / 10:
            return "zh"
    elif latin >= (len(others) + han) / 2:
        return "en"
    raise Refusal("The text is not in English or Chinese, the only languages that can be read.")
