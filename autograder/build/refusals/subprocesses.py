"""Finds checks that start the submission as a program themselves, and writes the line that does so here."""

import ast
import re
from collections.abc import Iterator

_STARTS_A_PROGRAM = re.compile(
    r"subprocess\.(run|Popen|call|check_call|check_output|getoutput|getstatusoutput)|os\.(system|popen)"
    r"|pexpect\.(spawn|run)|runpy\.run_(path|module)|asyncio\.create_subprocess_\w+"
)


def started_programs(tree: ast.Module, modules: list[str]) -> Iterator[tuple[int, str]]:
    """Lines, and what to write instead. Beside the checks there is no submission, and nothing would confine one."""
    origins = {}
    for node in ast.walk(tree):
        for alias in node.names if isinstance(node, (ast.Import, ast.ImportFrom)) else ():
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            origins[alias.asname or alias.name] = prefix + alias.name
    texts = [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    named = [module for module in modules if any(_names(text, module) for text in texts)]
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        root, dot, rest = ast.unparse(call.func).partition(".")
        function = origins.get(root, root) + dot + rest
        is_python = re.search(r"python|sys\.executable|\.py\b|runpy", ast.unparse(call))
        if _STARTS_A_PROGRAM.fullmatch(function) and (named or is_python):
            module = (named or modules)[0]
            yield (
                call.lineno,
                f"{function} cannot reach the submission. In its place, write:\n"
                f"    run = run_program({', '.join([module, *_arguments(call, tree, module)])})\n"
                f"  with `import {module}` and `from autograder import run_program` at the top. "
                "It gives run.stdout, run.stderr, run.status and run.files",
            )


def _names(text: str, module: str) -> bool:
    return bool(re.search(rf"(^|[/ ]){module}(\.py\b|$)", text))


def _arguments(call: ast.Call, tree: ast.Module, module: str) -> list[str]:
    """What follows the program's name in the command, and its input, as far as the source shows them."""
    words: list[str] = []
    match call.args:
        case [ast.List(items) | ast.Tuple(items), *_]:
            words = [ast.unparse(item) for item in items]
        case [ast.Constant(str(line)) | ast.Call(ast.Attribute(ast.Constant(str(line)), "split")), *_]:
            words = [repr(word) for word in line.split()]
    program = next((index for index, word in enumerate(words) if _names(word.strip("'"), module)), None)
    arguments = ["ARGUMENTS"] if program is None else words[program + 1 :]
    given = [keyword.value for keyword in call.keywords if keyword.arg == "input"]
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Attribute(attr="communicate" | "write" as method) as target) if (
                node.lineno >= call.lineno
            ):
                if method == "communicate" or ast.unparse(target).endswith("stdin.write"):
                    given += [*node.args[:1], *(keyword.value for keyword in node.keywords if keyword.arg == "input")]
    is_piped = any(keyword.arg in ("input", "stdin") for keyword in call.keywords)
    nearest = sorted(given, key=lambda value: value.lineno)[:1]
    return arguments + [f"stdin={ast.unparse(value)}" for value in nearest if is_piped]
