"""Turns a work's source into a function of a peer's operations."""

import ast
from typing import Any, Callable, Iterable


class MethodsToFunctions(ast.NodeTransformer):
    def visit_Call(self, call: ast.Call) -> ast.Call:
        self.generic_visit(call)
        if isinstance(call.func, ast.Attribute):
            return ast.Call(ast.Name(call.func.attr, ast.Load()), [call.func.value, *call.args], [])
        return call


def to_peer(source: str, parameters: Iterable[str], operations: dict[str, Any]) -> Callable[..., list]:
    *steps, last = MethodsToFunctions().visit(ast.parse(source)).body
    outputs = last.value.elts if isinstance(last.value, ast.Tuple) else [last.value]
    module: Any = ast.parse(f"def work({', '.join(parameters)}): pass")
    module.body[0].body = [*steps, ast.Return(ast.List(outputs, ast.Load()))]
    names = dict(operations)
    exec(compile(ast.fix_missing_locations(module), "<work>", "exec"), names)
    return names["work"]
