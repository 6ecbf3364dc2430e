"""Turns a work's source into the PHP that a user would write."""

import ast

OPERATORS = {
    ast.Add: ("+", 1), ast.Sub: ("-", 1), ast.Mult: ("*", 2), ast.Div: ("/", 2), ast.Mod: ("%", 2), ast.Pow: ("**", 3),
    ast.BitAnd: ("&", 0), ast.BitXor: ("^", 0),
}
TIGHTEST = 4
OWNERS = {
    "noise": "",
    **dict.fromkeys(["conv2d", "maxPool2d", "avgPool2d", "attention"], "NN::"),
    **dict.fromkeys(["solve", "cholesky", "lstsq", "svd"], "Linalg::"),
    **dict.fromkeys(["fft", "fftn"], "FFT::"),
}


def operand(node: ast.expr, binding: int = TIGHTEST) -> str:
    if isinstance(node, ast.BinOp) and type(node.op) in OPERATORS:
        loose = OPERATORS[type(node.op)][1] < binding
    else:
        loose = isinstance(node, ast.UnaryOp) and binding >= 3
    return f"({expression(node)})" if loose else expression(node)


def listed(nodes: list[ast.expr]) -> str:
    return ", ".join(map(expression, nodes))


def index(node: ast.expr) -> str:
    return f"'{ast.unparse(node).strip('()')}'" if isinstance(node, (ast.Tuple, ast.Slice)) else expression(node)


def expression(node: ast.expr) -> str:
    match node:
        case ast.Constant(value):
            return "null" if value is None else repr(value).lower()
        case ast.Name(name):
            return f"DType::{name}" if name[0].isupper() else f"${name}"
        case ast.List(items) | ast.Tuple(items):
            return f"[{listed(items)}]"
        case ast.ListComp(item, [loop]):
            return f"array_map(fn ({expression(loop.target)}) => {expression(item)}, {expression(loop.iter)})"
        case ast.UnaryOp(ast.USub(), value):
            return f"-{operand(value)}"
        case ast.BinOp(left, ast.FloorDiv(), right):
            return f"{operand(left)}->floorDiv({expression(right)})"
        case ast.BinOp(left, operator, right):
            sign, binding = OPERATORS[type(operator)]
            return f"{operand(left, binding if binding in (1, 2) else TIGHTEST)} {sign} {operand(right, binding + 1)}"
        case ast.Subscript(value, part):
            return f"{operand(value)}[{index(part)}]"
        case ast.Call(ast.Attribute(value, "copy")):
            return expression(value)
        case ast.Call(ast.Attribute(value, "flip"), [ast.Constant(int(axis))]):
            return f"{operand(value)}['{':, ' * axis}::-1']"
        case ast.Call(ast.Attribute(value, method), arguments):
            return f"{operand(value)}->{method}({listed(arguments)})"
        case ast.Call(ast.Name("range"), [ast.Constant(int(count))]):
            return f"range(0, {count - 1})"
        case ast.Call(ast.Name(function), arguments):
            return f"{OWNERS.get(function, 'NDArray::')}{function}({listed(arguments)})"
    raise SyntaxError(f"no PHP for {ast.unparse(node)}")


def statement(node: ast.stmt) -> str:
    match node:
        case ast.Assign([ast.Subscript(array, part)], value):
            return f"{expression(array)} = {expression(array)}->with({index(part)}, {expression(value)});"
        case ast.Assign([target], value):
            return f"{expression(target)} = {expression(value)};"
        case ast.For(target, over, [step]):
            return f"foreach ({expression(over)} as {expression(target)}) {statement(step)}"
        case ast.Expr(value):
            return f"return [{listed(value.elts if isinstance(value, ast.Tuple) else [value])}];"
    raise SyntaxError(f"no PHP for {ast.unparse(node)}")


def to_php(source: str) -> str:
    """The body of a function that returns the list of outputs."""
    return " ".join(map(statement, ast.parse(source).body))
