"""Solutions that are written as Python. The code is parsed, never run."""

import ast
from fractions import Fraction

from sumwise.expr import Const, Expr, Op
from sumwise.lab.data.sources.labels import value_of

_PLAIN: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_ROUNDING: dict[type, str] = {ast.FloorDiv: "floor", ast.Mod: "remainder"}


def returned_formula(code: str, *, with_rounding: bool = False) -> Expr | None:
    """What a function of plain assignments returns. `with_rounding` adds //, %, ceil, floor, int and round."""
    operators = _PLAIN | _ROUNDING if with_rounding else _PLAIN
    names: dict[str, Expr | None] = {}

    def convert(node: ast.expr | None) -> Expr | None:
        match node:
            case ast.Constant(number) if type(number) in (int, float):
                return Const(Fraction(str(number)))
            case ast.Name(name):
                return names.get(name)
            case ast.BinOp(left, operator, right) if type(operator) in operators:
                first, second = convert(left), convert(right)
                return first and second and Op(operators[type(operator)], first, second)
            case ast.Call(ast.Name(function) | ast.Attribute(_, function), [argument, *_]) if with_rounding:
                return _rounded(function, convert(argument))
        return None

    try:
        functions = [node for node in ast.parse(code).body if isinstance(node, ast.FunctionDef)]
    except SyntaxError:
        return None
    for statement in functions[0].body if functions else ():
        match statement:
            case ast.Assign([ast.Name(name)], value):
                names[name] = convert(value)
            case ast.Return(result):
                return convert(result)
            case _:
                break
    return None


def _rounded(function: str, argument: Expr | None) -> Expr | None:
    value = value_of(argument)
    if function in ("ceil", "floor", "int", "round", "float") and value is not None and value.denominator == 1:
        return argument
    match function, argument:
        case "ceil" | "floor", Op("/", above, below):
            return Op(function, above, below)
    return None
