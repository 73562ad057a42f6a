"""The `urmc` command. Heavy modules are imported lazily, so that `--help` is fast."""

import atexit
import gc
import os
import sys
import warnings
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from ..errors import InputError, Remedy, format_option, use_option_formatter
from ..text.atomic_write import check_writable
from ..text.phrase_formatting import format_count
from ..text.progress import report_progress
from .arguments import parse_arguments
from .console import escape_controls, format_remedy_lines, print_lines
from .flag_formatting import format_option_as_flags
from .flags import extract_rank_options
lazy from ..exercises.grading import get_feedback_directory, grade_homework
lazy from ..exercises.homework import create_homework
lazy from ..exercises.roster import read_roster
lazy from ..publish.file_export import get_writer, save_ranking
lazy from ..publish.notebook_cleaning import clean_notebook
lazy from ..ranking.model import load_model
lazy from ..ranking.model_ranking import apply_model
lazy from ..ranking.ranking import rank
lazy from ..ranking.schema import infer_schema
lazy from ..tables.schema import write_schema
lazy from ..widgets.course_export import save_course
lazy from ..widgets.explorer import explore
lazy from . import lab
lazy from .report import iter_report_lines, iter_schema_lines, iter_summary_lines

_DEFAULT_TOP_COUNT = 20


@use_option_formatter(format_option_as_flags)
def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    if argv is None:
        # Garbage collection scans pandas' modules during import and at exit, which slows every
        # command.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
    try:
        arguments = parse_arguments(sys.argv[1:] if argv is None else argv)
        return _HANDLER_BY_COMMAND[arguments.command](arguments)
    except BrokenPipeError:
        # The reader, such as `head`, closed the pipe. Redirect stdout, or the flush at exit would
        # fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    except InputError as error:
        return _report_error(error.message, error.remedies)
    except ImportError as error:
        return _report_error(str(error))
    except OSError as error:
        return _report_error(
            ": ".join(str(part) for part in (error.filename, error.strerror or error) if part)
        )
    except MemoryError:
        return _report_error("There is not enough memory for this table.")


def _report_error(message: str, remedies: Sequence[Remedy] = ()) -> int:
    print_lines([f"urmc: {escape_controls(message)}", *format_remedy_lines(remedies)], sys.stderr)
    return 1


def _run_rank(arguments: Namespace) -> int:

    output, model_file = arguments.output, arguments.save_model
    if output:
        get_writer(output)  # reject an unsupported suffix before ranking
    output_paths = list(filter(None, (output, model_file)))
    for path in output_paths:
        check_writable(path, arguments.file)
        check_writable(path, arguments.schema)
    if (
        output
        and (model_path := model_file or arguments.model)
        and output.resolve() == model_path.resolve()
    ):
        raise InputError(f"{output} is the model's file. Give the output another name.")
    options = extract_rank_options(arguments)
    if arguments.model:
        ranking = apply_model(
            load_model(arguments.model), arguments.file, arguments.outside, **options
        )
    elif arguments.outside:
        raise InputError("--outside applies to a saved model's range, so it needs --model.")
    else:
        ranking = rank(arguments.file, **options)
    if output:
        save_ranking(ranking, output)
    if model_file:
        ranking.model.save(model_file)
    top = arguments.top
    if top is None:
        top = _DEFAULT_TOP_COUNT if output or sys.stdout.isatty() else sys.maxsize
    print_lines(iter_report_lines(ranking, top))
    if output_paths:
        print_lines(["", *(f"Wrote {escape_controls(path)}." for path in output_paths)])
    return 0


def _run_schema(arguments: Namespace) -> int:
    output = arguments.output
    if output and output.suffix.lower() != ".csv":
        raise InputError(f"The schema's name must end in .csv, unlike {output.name!r}.")
    if output:
        check_writable(output, arguments.file)
    schema = infer_schema(arguments.file, **extract_rank_options(arguments))
    print_lines(iter_schema_lines(schema))
    if output:
        write_schema(schema, output, arguments.file)
        print_lines(["", f"Wrote {escape_controls(output)}. Edit it, and pass it as --schema."])
    return 0


def _run_export(arguments: Namespace) -> int:

    output = arguments.output
    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The page's name must end in .html, unlike {output.name!r}.")
    check_writable(output, arguments.file)
    explorer = explore(arguments.file, **extract_rank_options(arguments))
    page_options = {
        name: getattr(arguments, name) for name in ("title", "description", "analyses", "report")
    }
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        explorer.save_html(output, **page_options)
    warning_lines = [f"Note: {escape_controls(warning.message)}" for warning in caught]
    print_lines(
        [
            *iter_summary_lines(explorer.ranking),
            *warning_lines,
            "",
            f"Wrote {escape_controls(output)}.",
        ]
    )
    return 0


def _run_clean(arguments: Namespace) -> int:
    path = arguments.notebook
    if removed_counts := clean_notebook(path):
        lines = [
            f"Removed the state of {format_count(removed_counts.total(), 'widget')}"
            f" that no output of {path} displays:",
            *(f"  {count:,} {name}" for name, count in sorted(removed_counts.items())),
            "Jupyter does not trust a changed notebook until you run its cells or 'jupyter trust'.",
        ]
    else:
        lines = [f"{path} has no undisplayed widget state, and is unchanged."]
    print_lines(map(escape_controls, lines))
    return 0


def _run_lab(arguments: Namespace) -> int:

    lab.require_jupyterlab()
    if arguments.file is None:
        if options := extract_rank_options(arguments):
            raise InputError(f"{format_option(next(iter(options)))} needs a FILE to explore.")
        notebook = lab.copy_examples(arguments.folder or Path("urmc-notebooks"))
    else:
        options = extract_rank_options(arguments)
        # The widget displays a question. Any other error would be a traceback in the notebook.
        try:
            rank(arguments.file, **options)
        except InputError as error:
            if not error.remedies:
                raise
        if "schema" in options:
            options["schema"] = str(options["schema"].resolve())
        notebook = lab.create_notebook(arguments.file, options, arguments.folder or Path())
    print_lines(
        [f"Opening {escape_controls(notebook)} in JupyterLab. Press Ctrl+C here to stop it."]
    )
    return lab.launch_jupyterlab(notebook, arguments.passed_on)


def _run_course(arguments: Namespace) -> int:

    print_lines(
        [f"Wrote the course. It starts at {escape_controls(save_course(arguments.output))}."]
    )
    return 0


def _run_homework(arguments: Namespace) -> int:

    output_directory = arguments.output
    roster = read_roster(
        arguments.names, arguments.encoding, arguments.name_column, arguments.id_column
    )
    option_names = ("title", "cases", "attributes", "rename", "remove")
    options = {name: getattr(arguments, name) for name in option_names}
    with report_progress(True, "Writing the pages") as on_progress:
        messages = create_homework(roster, output_directory, on_progress, **options)
    lines = [
        *messages,
        f"Keep the rest of {output_directory} to yourself: it has the solutions.",
    ]
    print_lines(map(escape_controls, lines))
    return 0


def _run_mark(arguments: Namespace) -> int:

    marks_path = arguments.output
    with report_progress(True, "Marking") as on_progress:
        problems = grade_homework(arguments.homework, arguments.answers, marks_path, on_progress)
    summary = f"Wrote {marks_path}, and the feedback in {get_feedback_directory(marks_path)}."
    print_lines(map(escape_controls, [*problems, summary]))
    return 0


_HANDLER_BY_COMMAND = {
    "rank": _run_rank,
    "schema": _run_schema,
    "export": _run_export,
    "clean": _run_clean,
    "lab": _run_lab,
    "course": _run_course,
    "homework": _run_homework,
    "mark": _run_mark,
}
