"""What a line or a cell is, by its wording: a problem, an instruction, a heading, a total or an answer."""

import re

from sumwise.text.english.sentences import find_question
from sumwise.text.folding import fold_case
from sumwise.text.problem import MAX_CHARACTERS

HAN = re.compile(r"[\u4e00-\u9fff]")
# Room left for writing in.
BLANK = re.compile(r"[_＿]{2,}|\.{4,}|…{2,}|(?:\. ){4,}\.?|[(（\[][\s_]*[)）\]]|[□☐]")
SENTENCE_MARKS = (".", "?", "!", "．", "。", "？", "！", '"', "”", ")", "）")

# What brings in a problem that has no number.
BONUS = re.compile(
    r"""\W*+(?:bonus|challenge|extension|extra(?:\ credit)?|附加题|思考题|挑战题|拓展题|选做题)
        (?:\ (?:question|problem))?[\s*]*(?:[:：!】]|$)""",
    re.VERBOSE | re.IGNORECASE,
)

_NUMBER = re.compile(
    r"""\d+(?:[.,/]\d+)* | [¼-¾⅐-⅞] | [两二三四五六七八九十百千半]+
      | \b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]{3,5}teen|(?:twen|thir|for|fif|six|seven
          |eigh|nine)ty|hundred|thousand|dozen|half|twice|double|quarter)\b""",
    re.VERBOSE,
)
_DIRECT = re.compile(
    r"""\bhow\ (?:many|much|long|far|old|tall|heavy|fast)\b | \bwhat(?:'s|\ is|\ was|\ fraction|\ per|\ time)
      | \b(?:find|calculate|work\ out)\ (?:the|his|her|its|their)\ (?!answers?\b|following|missing)
      | 多少|(?<![十好这那])几(?!何|乎)|多[长远高重宽深久大]|(?<![要需请])求""",
    re.VERBOSE,
)
_SUM = re.compile(r"(?=.*[\d)%]\s*[-+×x÷*/^]\s*[\d(]|.*[√²³])[\d\s.,()%$£€¼-¾⅐-⅞√²³×x÷*/^+-]+=?\s*")
_OPEN_SUM = re.compile(r"\d\s*=\s*$")
_INSTRUCTION = re.compile(
    r"""^\W*+(?:instructions?|directions?|reminder|remember|note|tip|hint|objective|learning\ \w+|l\.?o|walt|due)
        \b\s*[:,-]
      | \b(?:problems|questions|stories|exercises|sums|worksheet|calculators?)\b
      | \b(?:good\ luck|well\ done|(?:great|good)\ job)\b
      | \b(?:each|every)\ (?:word\ |story\ )?(?:problem|question|story|answer|one)\b | \bthe\ following\b
      | \byour\ (?:work|workings?|answers|name|thinking|method|teacher|best)\b
      | 每小?[题空]|下列|下面各|各题|本[试大]?[卷题]|满分|认真|仔细|审题
      | [答考][题试]时间|注意事项|^(?:要求|说明|提示|温馨提示):""",
    re.VERBOSE,
)
_TO_THE_READER = re.compile(
    r"\b(?:did|do) you (?:get|do|find|feel|score|think|enjoy)\b|^i (?:got|scored) _|你(?:做对|觉得)"
)
_A_SURVEY = re.compile(
    r"\b(?:(?:was|find|rate) (?:this|the) (?:quiz|test)|on a scale (?:of|from) 1 (?:to|-) (?:5|10)\b)"
)
_HEADING = re.compile(
    r"""\W*(?:(?:part|section|unit|week|lesson|chapter|level|set|round|day|page|grade|year|class|quiz|test|homework)
            \ ?(?:\d+[a-z]?|[a-h]|[ivx]+|one|two|three|four|five)\b(?:\s*[:.(,—-].*|(?:\ [\w/]+){0,4})
        | (?:[一二三四五六七八九十]+[、.]|\([一二三四五六七八九十]\)|第.{1,3}(?:部分|单元|[章节课周页组关])).*
        | .{0,40}(?:word\ problems|worksheet|应用题|练习题?|测试卷?|试卷|作业)(?:\s*[:(,-].{0,30})?)""",
    re.VERBOSE,
)
_FORM_LINE = re.compile(
    r"""\W*+(?:(?:(?:pupil|student|first|last|full|your|my|total)(?:'?s)?\ )?
            (?:name|date|class|teacher|score|marks?|total|period|group|school|signature|time\ (?:allowed|taken))
        | 姓\s*名|班\s*级|学\s*[号校]|日\s*期|[得总评]\s*分|成\s*绩|用时|家长签[名字])\s*(?::|_|\.{3}|$).*
      | \W*(?:page\ )?\d{1,3}\ of\ \d{1,3}\W* | -\ ?\d{1,3}\ ?- | [(\[]\d+\ ?(?:marks?|points?|分)[)\]]
      | .*(?:©|\bcopyright\b|www\.|https?://).*""",
    re.VERBOSE,
)
_TOTAL = re.compile(
    r"""\W*(?:(?:grand|sub|class|overall|final|number|no\.?|%)[\ -]?)?
        (?:totals?|sum|summe|average|avg|mean|median|scores?|marks|count|correct|percent(?:age)?|overall
          |[合总小共]计|总分|总数|总和|平均[分值数]?|得分|正确[率数]|答对.{0,3})
        (?:\W+(?:scores?|marks?|points|correct|right|answers?|questions|problems|out|of|for|all|part|section|week))*
        (?:\s*\(.*\))?[\W\d_]*[分题]?\W*""",
    re.VERBOSE,
)
_WORD_ANSWER = re.compile(r"\(?[a-h][.)]?|yes|no|是|否|不?[够能]|[零一]|one|zero")


def _folded(text: str) -> str:
    return fold_case(text[:MAX_CHARACTERS]).strip()


def count_numbers(text: str) -> int:
    return len(_NUMBER.findall(_folded(text)))


def asks(text: str) -> bool:
    text = _folded(text)
    if "?" in text or _DIRECT.search(text) or _OPEN_SUM.search(text):
        return True
    if BLANK.search(text) and _NUMBER.search(text):
        # A gap to fill in, within a sentence or a sum.
        return not _FORM_LINE.fullmatch(text) and ("=" in text or count_numbers(text) > 1 or text.endswith((".", "。")))
    if not re.search("[a-z]{3}", text):
        return bool(_SUM.fullmatch(text)) and not re.fullmatch(r"[\d/]+|[\d-]+|\d+ \d+/\d+", text)
    return bool(find_question(text, 0)[1])


def is_instruction(text: str) -> bool:
    text = _folded(text)
    if _A_SURVEY.search(text) or (_TO_THE_READER.search(text) and count_numbers(text) < 2):
        return True
    has_a_sum = re.search(r"\d\s*[+×÷*=]", text) or (
        count_numbers(text) > 1
        and (BLANK.search(text) or ("?" in text and not re.search(r"\b(?:can|will) you\b|你能", text)))
    )
    return bool(_INSTRUCTION.search(text)) and not _DIRECT.search(text) and not has_a_sum


def is_problem(text: str) -> bool:
    has_matter = count_numbers(text) or re.search(r"\bhow (?:many|much)\b|多少", _folded(text))
    return bool(has_matter) and asks(text) and not is_instruction(text) and not is_furniture(text)


def is_furniture(text: str) -> bool:
    """A heading, a name line, a total or a page number."""
    text = _folded(text)
    if len(text) > 150 or "?" in text or _DIRECT.search(text):
        return False
    is_story = text.endswith((".", "。")) and count_numbers(text) > 1
    return bool(_FORM_LINE.fullmatch(text) or _TOTAL.fullmatch(text) or (_HEADING.fullmatch(text) and not is_story))


def is_total(text: str) -> bool:
    return len(text) < 60 and bool(_TOTAL.fullmatch(_folded(text)))


def is_answer(text: str) -> bool:
    """Whether it could be one: short, with a number or an option's letter."""
    return len(text) <= 40 and "?" not in text and bool(count_numbers(text) or _WORD_ANSWER.fullmatch(_folded(text)))
