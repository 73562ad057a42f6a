"""The argument parser of the `urmc` command and its subcommands."""

import argparse
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from .. import __version__
from ..errors import format_suggestion
from .console import escape_controls
from .flag_formatting import format_flag
from .flags import OPTION_FLAGS, add_flags, parse_local_path

# Takes a command's name, usage arguments and summary, and returns its parser.
_SubparserFactory = Callable[[str, str, str], argparse.ArgumentParser]
_FILE_ARGUMENT_SETTINGS: dict[str, Any] = {
    "type": parse_local_path,
    "metavar": "FILE",
    "help": "CSV, Excel or Parquet",
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviated flag would become ambiguous when a similar flag is added.
        super().__init__(allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        """Print `message` on one line without the usage, and exit with status 2."""
        if message.endswith("required: FILE"):
            message = "give FILE, before any options that take several values"
        terminator = "" if message.endswith("?") else "."
        self.exit(
            2, f"{self.prog}: {escape_controls(message)}{terminator} See '{self.prog} --help'.\n"
        )


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    """Return the parsed arguments. Those for JupyterLab are in `passed_on`."""
    parser, urmc_arguments, jupyter_arguments = _build_parser(), list(argv), list[str]()
    if urmc_arguments[:1] == ["lab"] and "--" in urmc_arguments:
        urmc_arguments, jupyter_arguments = (
            urmc_arguments[: urmc_arguments.index("--")],
            urmc_arguments[urmc_arguments.index("--") + 1 :],
        )
    arguments, unknown = parser.parse_known_args(urmc_arguments)
    if arguments.command is None and not unknown:
        parser.print_help()
        parser.exit()
    if arguments.command == "lab":
        declared = {name: getattr(arguments, name) for name in ("port", "ip")}
        declared_flags = [
            f"{format_flag(name)}={value}" for name, value in declared.items() if value
        ]
        arguments.passed_on = declared_flags + unknown + jupyter_arguments
    elif unknown:
        hint = format_suggestion(unknown[0], [*map(format_flag, OPTION_FLAGS), "--output", "--top"])
        parser.error(f"{unknown[0]!r} is not an option{'.' if hint else ''}{hint}")
    return arguments


def _build_parser() -> _Parser:
    parser = _Parser(prog="urmc", description="Rank the rows of a table, with no training labels.")
    parser.add_argument("--version", action="version", version=f"urmc-widgets {__version__}")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")

    def add_subparser(name: str, usage: str, summary: str) -> argparse.ArgumentParser:
        description = f"{summary[0].upper()}{summary[1:]}."
        return commands.add_parser(
            name, help=summary, description=description, usage=f"urmc {name} {usage}"
        )

    for add_command in (
        _add_rank_command,
        _add_schema_command,
        _add_export_command,
        _add_clean_command,
        _add_lab_command,
        _add_course_command,
        _add_homework_command,
        _add_mark_command,
    ):
        add_command(add_subparser)
    return parser


def _add_rank_command(add_subparser: _SubparserFactory) -> None:
    rank = add_subparser(
        "rank", "FILE [-o OUTPUT] [options]", "print a table's ranking and weights"
    )
    rank.add_argument("file", **_FILE_ARGUMENT_SETTINGS)
    _add_output_argument(
        rank, "OUTPUT", "also write a .csv, .tsv, .parquet, .json or .xlsx file", False
    )
    rank.add_argument(
        "--top",
        type=_parse_top_count,
        metavar="N",
        help="how many rows to print, or 'all' (default: 20 on a screen)",
    )
    model_group = rank.add_mutually_exclusive_group()
    for name, help_text in (
        ("--save-model", "also save the weights and scales, to rank other rows with"),
        ("--model", "rank by saved weights and scales, and fit none"),
    ):
        model_group.add_argument(name, type=parse_local_path, metavar="JSON", help=help_text)
    rank.add_argument(
        "--outside", metavar="keep|cap", help="values far outside the model's range (default: ask)"
    )
    add_flags(rank)


def _add_schema_command(add_subparser: _SubparserFactory) -> None:
    schema = add_subparser(
        "schema", "FILE [-o CSV] [options]", "show each column's role, or save it to edit"
    )
    schema.add_argument("file", **_FILE_ARGUMENT_SETTINGS)
    _add_output_argument(schema, "CSV", "write a .csv file, for --schema", False)
    add_flags(schema)


def _add_export_command(add_subparser: _SubparserFactory) -> None:
    export = add_subparser("export", "FILE -o PAGE [options]", "save a report as one web page")
    export.add_argument("file", **_FILE_ARGUMENT_SETTINGS)
    _add_output_argument(export, "PAGE", "an .html file")
    export.add_argument("--title", metavar="TEXT", help="the page's heading")
    export.add_argument("--description", metavar="TEXT", help="a paragraph under the heading")
    for name, help_text in (
        ("analyses", "leave out Would it hold and Other methods, which take a while"),
        ("report", "save the widget alone, to embed in another page"),
    ):
        export.add_argument(f"--no-{name}", dest=name, action="store_false", help=help_text)
    add_flags(export)


def _add_clean_command(add_subparser: _SubparserFactory) -> None:
    clean = add_subparser(
        "clean", "NOTEBOOK", "remove the saved widget state that no output displays"
    )
    clean.add_argument(
        "notebook", type=parse_local_path, metavar="NOTEBOOK", help="an .ipynb file, to rewrite"
    )


def _add_lab_command(add_subparser: _SubparserFactory) -> None:
    lab = add_subparser(
        "lab",
        "[FILE] [options] [-- JupyterLab's arguments]",
        "open JupyterLab on the example notebooks, or on a new one that explores FILE",
    )
    lab.add_argument("file", nargs="?", **_FILE_ARGUMENT_SETTINGS)
    lab.add_argument(
        "--folder",
        type=parse_local_path,
        help="the notebooks' directory (default: ./urmc-notebooks, or with FILE the current one)",
    )
    for name in ("--port", "--ip"):  # declared so that their values are not parsed as FILE
        lab.add_argument(name, help="passed on to JupyterLab, like its other flags")
    add_flags(lab)


def _add_course_command(add_subparser: _SubparserFactory) -> None:
    course = add_subparser(
        "course", "-o DIRECTORY", "save the whole course as pages that need no Python"
    )
    _add_output_argument(course, "DIRECTORY", "the output directory for the pages")


def _add_homework_command(add_subparser: _SubparserFactory) -> None:
    homework = add_subparser(
        "homework", "NAMES -o DIRECTORY [options]", "write a page for each student, and the key"
    )
    homework.add_argument(
        "names",
        type=parse_local_path,
        metavar="NAMES",
        help="a CSV class list, or a name on each line",
    )
    _add_output_argument(homework, "DIRECTORY", "the output directory for the pages and the key")
    homework.add_argument("--title", metavar="TEXT", help="the pages' heading")
    homework.add_argument("--cases", metavar="LETTERS", help="cases to reach, such as BEH, or all")
    homework.add_argument("--attributes", type=int, metavar="N", help="from 2 to 7 (default: 4)")
    homework.add_argument("--encoding", default="utf-8-sig", help="of NAMES (default: UTF-8)")
    homework.add_argument(
        "--name-column", nargs="+", metavar="HEADER", help="the columns that form a student's name"
    )
    homework.add_argument("--id-column", metavar="HEADER", help="the column of identifiers")
    homework.add_argument(
        "--rename",
        nargs=2,
        action="append",
        default=[],
        metavar=("OLD", "NEW"),
        help="correct a name, and keep the student's table",
    )
    homework.add_argument(
        "--remove",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME",
        help="withdraw these students' pages",
    )


def _add_mark_command(add_subparser: _SubparserFactory) -> None:
    mark = add_subparser(
        "mark", "HOMEWORK ANSWERS -o MARKS", "mark a directory of answers, with feedback for each"
    )
    for name, help_text in (
        ("homework", "that 'urmc homework' wrote"),
        ("answers", "of answer files"),
    ):
        mark.add_argument(
            name, type=parse_local_path, metavar=name.upper(), help=f"the directory {help_text}"
        )
    _add_output_argument(mark, "MARKS", "a .csv file; the feedback goes in a directory beside it")


def _add_output_argument(
    parser: argparse.ArgumentParser, metavar: str, help_text: str, required: bool = True
) -> None:
    parser.add_argument(
        "-o", "--output", type=parse_local_path, required=required, metavar=metavar, help=help_text
    )


def _parse_top_count(text: str) -> int:
    if text != "all" and not text.isdecimal():
        raise argparse.ArgumentTypeError(f"give a number of rows or 'all', not {text!r}")
    return 2**62 if text == "all" else int(text)
