"""What a column is for, by its name."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from sumwise.text.folding import fold_case

# Names in order of preference, without case, spaces or marks.
WHOLE_TEXT = (
    "text",
    "originaltext",
    "squestion",
    "problemtext",
    "wordproblem",
    "wordproblems",
    "题目",
    "试题",
    "应用题",
)
STORY = (
    "body",
    "story",
    "context",
    "scenario",
    "problem",
    "problems",
    "exercise",
    "prompt",
    "题干",
    "材料",
    "情境",
    "条件",
)
QUESTION = ("question", "questions", "questiontext", "问题")
EQUATION = ("equation", "lequations", "formula", "expression", "算式", "列式")
ID = (
    "id",
    "iindex",
    "#",
    "no",
    "nr",
    "number",
    "q",
    "q#",
    "qno",
    "questionno",
    "questionnumber",
    "序号",
    "题号",
    "编号",
)

Role = Literal["answer", "key", "given", "perhaps", "option", "options", "name", "other"]

_NO_PART_OF_A_NAME = re.compile(r"\([^()]*\)|（[^（）]*）|[^\w#]|_")
_ANSWER = "(?:answers?|ans|responses?|results?|values?|solutions?|options?|choices?|letter|attempt|work)"
_TEACHERS = "(?:correct|right|expected|model|true|official|teachers?|actual|reference|gold|target|standard|key)"
_PUPILS = (
    "(?:(?:student|pupil|child|children|learner|kid|candidate|user)s?|given|your|my|his|her|their"
    "|submitted|entered|typed|written|chosen|selected)"
)
_ROLES: dict[Role, re.Pattern[str]] = {
    "option": re.compile(
        r"(?:option|opt|choice|answer|选项|答案)?[a-h]|(?:option|opt|choice|answer|选项)[1-8](?:max.*)?|[a-h](?:选?项)"
    ),
    "options": re.compile(r"(?:answer)?(?:options|choices)|选项|备选答案"),
    "key": re.compile(
        rf"(?:the)?{_TEACHERS}(?:{_ANSWER}|key)?(?:number|no)?|{_ANSWER}{_TEACHERS}|mark(?:ing)?(?:scheme|key)|shouldbe"
        r"|(?:正确|标准|参考|教师|老师)的?(?:答案|选项|结果|得数)|答案(?:正确|标准|参考|教师|老师)|正解|标答|老师|教师"
    ),
    "given": re.compile(
        rf"(?:what)?(?:the)?{_PUPILS}(?:{_ANSWER}|wrote|said|gave|got)|{_ANSWER}(?:by|of|from)?{_PUPILS}"
        r"|responses?|attempt|submission|submitted|given|answered|reply|guess"
        r"|(?:学生|同学|孩子|考生|我|你|所填|填写|提交|作答)[填写]*的?(?:答案|作答|回答|答题|解答|结果|选项|得数|选择)"
        r"|答案学生|作答(?:内容)?|回答|学生[所填写]+"
    ),
    "answer": re.compile(r"answers?|ans|lsolutions|答案|答"),
    "other": re.compile(r".*(?:wrong|incorrect|错误).*"),
    "perhaps": re.compile(r".*answers?|answerin\w+|results?|solutions?|.*答案|得数|结果|解答"),
    "name": re.compile(
        r"(?:whatis)?(?:your|student|pupil|child|learner)?s?(?:full|first|last|sur|given|family)?name"
        r"|student|pupil|child|learner|respondent|(?:学生|你的|您的|请输入)*(?:姓名|名字)|学生"
    ),
}
# Columns that often hold numbers, and never a pupil's answers.
_ABOUT_THE_PROBLEM = re.compile(
    r"""\b(?:mark|point|pt|score|weight|level|difficulty|tier|star|grade|year|age|class|topic|skill|strand|standard|type
          |category|tag|unit|note|comment|remark|feedback|hint|explanation|page|pg|p|ref|source|book|chapter|section|part
          |lesson|week|term|day|date|time|timestamp|minute|min|second|sec|duration|option|choice|distractor|working|work
          |method|step|operation|operand|calculation|calculated|check|checked|total|sum|average|mean|median|mode|max
          |count|number|num|no|id|index|item|order|row|rank|attempt|tolerance|percent|percentage|status|version|set
          |correct|wrong|value|estimate|price|cost|quantity|qty|amount|bonus|extra|homework|target|goal)s?\b
      | % | 分[值数]|[得满总评]分|难度|[等年班星]级|知识点|考点|题型|类[型别]|单[元位]|备注|[说评][明语]
      | 解析|提示|页|章节|来源|课时
      | 周次|日期|时间|用时|选项|过程|步骤|[算列]式|[合总]计|平均|人数
      | 次数|率|对错|批改|[序题编学]号""",
    re.VERBOSE,
)
_OWNER = re.compile(
    r"(.+?)(?:['’]s?)?[ _:-]*(?:answers?|responses?|的?答案|的?作答)|(?:answer|答案)\W+(.+?)\W*", re.IGNORECASE
)


@lru_cache(maxsize=1024)
def plain_name(name: str) -> str:
    return _NO_PART_OF_A_NAME.sub("", fold_case(name[:100]).lower())


def role_of(name: str) -> Role | None:
    """What stands in brackets counts where it says whose the answer is: "Answer (pupil)", but "Answer ($)"."""
    whole = plain_name(re.sub("[()（）]", " ", name[:100]))
    for role in ("key", "given"):
        if _ROLES[role].fullmatch(whole):
            return role
    plain = plain_name(name)
    return next((role for role, pattern in _ROLES.items() if len(plain) < 30 and pattern.fullmatch(plain)), None)


def is_text(name: str) -> bool:
    return plain_name(name) in (*WHOLE_TEXT, *STORY, *QUESTION)


def is_header(names: Iterable[str]) -> bool:
    return any(map(is_text, names))


def is_known(name: str) -> bool:
    return is_text(name) or plain_name(name) in (*EQUATION, *ID) or role_of(name) not in (None, "option")


def describes_the_problem(name: str) -> bool:
    return bool(_ABOUT_THE_PROBLEM.search(re.sub(r"[_\d]", " ", fold_case(name[:100]))))


def owner_of(name: str) -> str:
    """Amy, of "Amy's answer"."""
    found = _OWNER.fullmatch(name[:100])
    return " ".join(((found[1] or found[2]) if found else name).split())
