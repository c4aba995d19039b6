"""Numbers that are no amount: names, dates, ordinals, articles and idioms. Takes compact text."""

import re

from sumwise.text.chinese.measures import CLASSIFIER, MEASURE, UNIT
from sumwise.text.chinese.numerals import NUMERALS

_WORDED = f"[{NUMERALS}]+"
_LABEL = re.compile(
    rf"""(?:\d\d?、){{0,11}}\d\d?(?:年级|月份) | (?:{_WORDED}[、和至到~-]){{0,11}}{_WORDED}(?:年级|月份)
       | [一二三四五六]年(?=\(\d|[一二三四五六\d]班) | 十[一二三四五六七八九]大(?![箱袋盒包筐桶瓶杯碗块车])
       | (?:(?<=[{NUMERALS}级])\(\d\d?\)|\(\d\d?\)(?=班)|(?<=[{NUMERALS}级])\d\d?班)
       | {_WORDED}月(?:{_WORDED}[日号])?
       | \d+(?:号(?:楼|线|车|门|厅)|路(?:公|汽|电)[交共车]?)
       | [kcdm]?m(?:\^|\*\*)?[23](?![\d.]) | mp[345](?!\d)
       | (?:星期|(?<![每一这上下本两\d])周|礼拜)[一二三四五六](?![十百千]|{MEASURE})
       | 十分(?![钟之米])(?=[^\W\d]) | 十一(?=["']|黄金|期间|长假|国庆|假期) | 十字 | 一一
       | {_WORDED}位小?数 | 十分?位(?=[上是数和与])
       | (?<=[几数上])(?<!加上)(?<!乘上){_WORDED} | {_WORDED}几""",
    re.VERBOSE,
)
_DATE = re.compile(r"(?:19|20)\d\d年(?:\d\d?月(?:\d\d?[日号])?)?|\d\d?月(?:\d\d?[日号])?")
_ASKS_FOR_TIME = re.compile(r"(?:多少|几|\(\))个?(?:周?年|周?岁|天|月)|哪一?年|年龄|出生|利[息率]")
_AGE = re.compile("岁|年前|周年")
_RANGE = re.compile(r"\d[至到~-]\Z")

_MEASURE, _UNIT = re.compile(MEASURE), re.compile(UNIT)
_ARITHMETIC_BEFORE = re.compile(r"(?:[加减乘除]上?|减去|[乘除]以|等于|[-+*/×÷=])$")
_ARITHMETIC_AFTER = re.compile(rf"[加减乘除](?![工法数])|等于|[-+*/×÷=]|的[{NUMERALS}\d]|[比和与][{NUMERALS}\d]")
_BARE_BEFORE = re.compile(rf"(?:[是为得多少大小余]|[{NUMERALS}\d][比和与])$")
_CLAUSE_END = re.compile(r"[,，。.;?!]|$|[后的]")
_PLACE_IN_A_ROW = re.compile(r"(?:[到得]了?|排在?|名列|住在?|[数起]是?)第?$")
_CHANGE = re.compile(r"(?:[了走掉去出剩下多少来给加进入用要需]|给[^\W\d]{1,3})$")
_POINTS_BACK = re.compile(r"(?:[这那每同另某任哪各]|其中|最后|[甲乙丙丁ab]、?[乙丙丁bc])$")
_BOTH = re.compile(r"[人车队船头位组]|个?(?:数|班|车间|仓库|年级)")
_GROUPED = re.compile(rf"[装为分坐]?一{CLASSIFIER}(?!共)")
_SMALLER_UNIT = re.compile(rf"零?(?:\d+|{_WORDED})[角分毛秒]")
_OFFER = re.compile(rf"买[{NUMERALS}\d]+[送赠][{NUMERALS}\d]")
_PAIR = re.compile("之间|相[差距]")
_AMOUNT_IN_DIGITS = re.compile(r"\d")


def skip_label(text: str, at: int) -> int | None:
    """The end of the name or date that starts here, if one does."""
    if _RANGE.search(text, max(0, at - 2), at):  # 1-6月份 is six months
        return None
    if label := _LABEL.match(text, at):
        return label.end()
    date = _DATE.match(text, at)
    # A date may be there to have another date, or an age, taken from it.
    if date and not (_ASKS_FOR_TIME.search(text) and (len(_DATE.findall(text)) > 1 or _AGE.search(text))):
        return date.end()
    return None


def is_no_quantity(text: str, at: int, end: int) -> bool:
    """Whether a number in characters is part of a word, an ordinal or an article: 一共, 第一天, 一个数."""
    numeral, before = text[at:end], text[max(0, at - 6) : at]
    if before.endswith("第") or text.startswith("楼", end):
        return numeral in ("一", "二") or not _PLACE_IN_A_ROW.search(before)
    if len(numeral) > 1 or any(offer.start() < at < offer.end() for offer in _OFFER.finditer(text)):
        return False
    if numeral in "俩仨":
        return not _CHANGE.search(before)
    measure = _MEASURE.match(text, end)
    if not measure:
        return not _is_operand(text, before, end)
    if numeral in "零〇":
        return True
    if numeral + measure[0] == "四周":  # also "all around"
        return not (_CHANGE.search(before) or re.search("[每几少]周", text))
    if numeral == "二":  # a count of two is 两; 二 numbers things, as in 二组
        return not _UNIT.match(text, end)
    if numeral in "一两":
        return _is_article(text, before, numeral, measure)
    return bool(re.match("车间|[队组](?![,，。.])", text[end : end + 2])) and not _CHANGE.search(before)


def _is_operand(text: str, before: str, end: int) -> bool:
    if _ARITHMETIC_AFTER.match(text, end):
        return not re.search("[之统唯初高周]$", before)
    is_closed = _CLAUSE_END.match(text, end) or re.match("[是得]", text[end : end + 1])
    return bool(is_closed and (_ARITHMETIC_BEFORE.search(before) or _BARE_BEFORE.search(before)))


def _is_measured(text: str, before: str, end: int) -> bool:
    """长一米，or the first half of 一元二角."""
    is_stated = before.endswith(tuple("长宽高深重是为有")) and text[end : end + 1] in ",，。.;"
    return is_stated or bool(_SMALLER_UNIT.match(text, end))


def _is_article(text: str, before: str, numeral: str, measure: re.Match[str]) -> bool:
    """Whether 一 means "a" or "each" here, or 两 "both"."""
    if measure[0] == "倍":
        return False
    if (
        numeral == "两"
        and _GROUPED.match(text, measure.end())
        and (before.endswith("每") or text[measure.end()] == "一")
    ):
        return False  # 两人一组
    if _POINTS_BACK.search(before):
        return True
    if _UNIT.fullmatch(measure[0]) and _is_measured(text, before, measure.end()):
        return False
    is_change = bool(_CHANGE.search(before))
    if is_change and _CLAUSE_END.match(text, measure.end()):
        return False  # 吃了一个
    if numeral == "两":
        if _PAIR.match(text, measure.end()):
            return True
        if _UNIT.fullmatch(measure[0]):
            return f"第二{measure[0]}" in text
        is_counted = is_change or before.endswith(tuple("买有成分装放坐种做吃")) or not _AMOUNT_IN_DIGITS.search(text)
        return not is_counted or (not is_change and bool(_BOTH.match(text, measure.start())) and before[-1:] != "有")
    # One of the things that the problem counts: 又买来一本书, where it asks 多少本.
    is_asked = re.search(f"(?:多少|几){measure[0]}", text)
    if _AMOUNT_IN_DIGITS.search(text):
        return not (is_asked and re.search("(?:又.{1,2}|[走掉剩])了?$", before))
    return not (is_asked and (is_change or before.endswith(("有", "和"))))
