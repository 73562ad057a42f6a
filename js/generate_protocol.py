"""Generate src/rpc/protocol.ts from the type declarations in widgets/rpc/protocol.py."""

import ast
import json
import textwrap
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

SOURCE_PATH = Path(__file__).parents[1] / "urmc_widgets/widgets/rpc/protocol.py"
OUTPUT_PATH = Path(__file__).parent / "src/rpc/protocol.ts"
HEADER = (
    "// Generated from urmc_widgets/widgets/rpc/protocol.py. Do not edit.\n"
    "// To regenerate, run `python js/generate_protocol.py`.\n"
)
PYTHON_ONLY_TYPES = {"Handlers", "ProgressCallback"}
TYPE_NAMES = {
    "str": "string",
    "int": "number",
    "float": "number",
    "bool": "boolean",
    "Any": "unknown",
    "list": "Array",
    "dict": "Record",
}


def format_type(node: ast.expr) -> str:
    """Return the TypeScript equivalent of a Python annotation."""
    match node:
        case ast.Constant(None):
            return "null"
        case ast.Name(name):
            return TYPE_NAMES.get(name, name)
        case ast.BinOp(left, ast.BitOr(), right):
            return f"{format_type(left)} | {format_type(right)}"
        case ast.Tuple(items):
            return ", ".join(map(format_type, items))
        case ast.Subscript(ast.Name("Literal"), values):
            items = values.elts if isinstance(values, ast.Tuple) else [values]
            return " | ".join(json.dumps(ast.literal_eval(item)) for item in items)
        case ast.Subscript(ast.Name("tuple"), arguments):
            return f"[{format_type(arguments)}]"
        case ast.Subscript(generic, arguments):
            return f"{format_type(generic)}<{format_type(arguments)}>"
    raise ValueError(f"Line {node.lineno}: unsupported annotation `{ast.unparse(node)}`.")


def format_request(method: ast.FunctionDef) -> str:
    """Return an interface member with the types of a request's arguments and return value."""
    parameters = []
    for parameter in method.args.args[1:]:
        if not parameter.annotation:
            raise ValueError(f"`{method.name}` has no annotation for `{parameter.arg}`.")
        parameters.append(f"{parameter.arg}: {format_type(parameter.annotation)}")
    if not method.returns:
        raise ValueError(f"`{method.name}` has no return annotation.")
    params = f"{{ {'; '.join(parameters)} }}" if parameters else "Record<string, never>"
    return f"{method.name}: {{ params: {params}; result: {format_type(method.returns)} }};"


def format_interface(node: ast.ClassDef) -> str:
    """Return the interface for a TypedDict or a request group."""
    # A type parameter is the result of a change, which the view receives as null.
    parameters = ", ".join(f"{ast.unparse(parameter)} = null" for parameter in node.type_params)
    bases = [name for name in map(format_type, node.bases) if name not in ("TypedDict", "Protocol")]
    signature = node.name + (f"<{parameters}>" if parameters else "")
    signature += f" extends {', '.join(bases)}" if bases else ""
    members = textwrap.indent("".join(format_block(node.body)), "  ")
    return f"export interface {signature} {{\n{members}}}"


def format_statement(node: ast.stmt) -> str | None:
    """Return the TypeScript declaration for `node`, or None if it has no counterpart."""
    match node:
        case ast.TypeAlias(ast.Name(name), _, value) if name not in PYTHON_ONLY_TYPES:
            return f"export type {name} = {format_type(value)};"
        case ast.ClassDef(name) if name not in PYTHON_ONLY_TYPES:
            return format_interface(node)
        case ast.AnnAssign(ast.Name(name), ast.Subscript(ast.Name("NotRequired"), annotation)):
            return f"{name}?: {format_type(annotation)};"
        case ast.AnnAssign(ast.Name(name), annotation):
            return f"{name}: {format_type(annotation)};"
        case ast.FunctionDef(args=ast.arguments(args=[ast.arg("self"), *_])):
            return format_request(node)
        case ast.Assign([ast.Name("LONG_REQUESTS")], names):
            union = " | ".join(map(json.dumps, ast.literal_eval(names)))
            return f"export type LongRequestName = {union};"
        case ast.Assign([ast.Name("REQUEST_GROUPS")], groups):
            return f"export interface Requests extends {format_type(groups)} {{}}"
    return None


def get_docstring(node: ast.stmt, next_node: ast.stmt | None) -> str | None:
    """Return the docstring inside a class or method, or the one that follows an assignment."""
    match node, next_node:
        case ast.ClassDef() | ast.FunctionDef(), _:
            return ast.get_docstring(node)
        case _, ast.Expr(ast.Constant(str(docstring))):
            return docstring
    return None


def format_block(body: list[ast.stmt]) -> Iterator[str]:
    """Yield each declaration in `body`, preceded by its docstring as a JSDoc comment."""
    for node, next_node in zip_longest(body, body[1:]):
        if declaration := format_statement(node):
            docstring = get_docstring(node, next_node)
            comment = f"/** {' '.join(docstring.split())} */\n" if docstring else ""
            yield f"{comment}{declaration}\n"


def generate_typescript() -> str:
    """Return the contents of `OUTPUT_PATH` for the current `SOURCE_PATH`."""
    module = ast.parse(SOURCE_PATH.read_text(encoding="utf-8"))
    return "\n".join([HEADER, *format_block(module.body)])


if __name__ == "__main__":
    OUTPUT_PATH.write_text(generate_typescript(), encoding="utf-8", newline="\n")
