"""Grade a class: write a CSV file of grades, and a feedback page for each student."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from ..errors import InputError
from ..text.atomic_write import check_writable, write_atomically
from ..text.csv_writer import write_csv
from ..text.phrase_formatting import format_count, format_list
from .copy_detection import CopyDetector
from .file_preservation import GeneratedFiles
from .form_fields import build_field_groups
from .grade_feedback import render_feedback, render_missing_feedback
from .homework_key import HomeworkKey, Student
from .partial_credit import MAX_POINTS, MAX_UNRELATED_POINTS, compute_points, grade_sheet
from .printable_page import Sheet
from .submissions import Submission, Submissions, collect_submissions

_DIGESTS_FILE_NAME = ".digests.json"


@dataclass(frozen=True)
class _StudentResult:
    """A student's outcome. `flag` is why the lecturer should review the sheet, or is empty."""

    student: Student
    submissions: Sequence[Submission]
    points: Mapping[str, float | None]
    feedback_html: str
    flag: str = ""


def get_feedback_directory(grades_path: Path) -> Path:
    """Return the directory for feedback pages, next to `grades_path`."""
    return grades_path.with_name(f"{grades_path.stem}-feedback")


def grade_homework(
    homework_directory: Path,
    answers_directory: Path,
    grades_path: Path,
    report_progress: Callable[[float], object],
) -> list[str]:
    """Write the grades and the feedback, and return a message for each problem and backup."""
    if check_writable(grades_path).suffix.lower() != ".csv":
        raise InputError(f"The marks' name must end in .csv, unlike {grades_path.name!r}.")
    key = HomeworkKey.read_json(homework_directory)
    submissions = collect_submissions(key, answers_directory)
    feedback_directory = get_feedback_directory(grades_path)
    feedback_directory.mkdir(exist_ok=True)
    backup_directory = grades_path.with_name(f"{grades_path.stem}-edited")
    has_identifiers = any(student.identifier for student in key.students)
    rows: list[dict[str, object]] = []
    messages: list[str] = []
    stems = {student.file_stem for student in key.students}
    with closing(
        GeneratedFiles(feedback_directory / _DIGESTS_FILE_NAME, backup_directory)
    ) as files:
        # Delete the feedback of renamed and removed students.
        for path in list(feedback_directory.glob("*.html")):
            if path.stem not in stems and files.is_unedited(path):
                path.unlink()
        for result in _iter_results(key, submissions):
            feedback_path = feedback_directory / f"{result.student.file_stem}.html"
            title = f"Feedback on {key.title}: {result.student.label}"
            with files.regenerate(feedback_path):
                Sheet(title, result.feedback_html).save_html(feedback_path)
            rows.append(_build_row(result, has_identifiers))
            messages += _iter_warnings(result)
            report_progress(len(rows) / len(key.students))
        with files.regenerate(grades_path), write_atomically(grades_path) as temporary_path:
            write_csv(pl.DataFrame(rows, infer_schema_length=None), temporary_path)
    messages += (f"{name}: {error}" for name, error in submissions.errors_by_file.items())
    return [*messages, *_describe_backups(files.backup_by_path, grades_path, backup_directory)]


def _iter_results(key: HomeworkKey, submissions: Submissions) -> Iterator[_StudentResult]:
    # A removed student's table can still be copied.
    students = (*key.students, *key.removed_students)
    rankings = [student.compute_ranking() for student in students]
    groups = list(map(build_field_groups, rankings))
    fields = [[field for group in own_groups for field in group.fields] for own_groups in groups]
    detector = CopyDetector(fields)
    for index, student in enumerate(key.students):
        if not (own_submissions := submissions.by_student[student.code]):
            yield _StudentResult(student, [], dict.fromkeys(MAX_POINTS), render_missing_feedback())
            continue
        answers = own_submissions[0].answers
        sheet = grade_sheet(rankings[index], fields[index], answers)
        if (source_index := detector.find_source(sheet.grades)) is not None:
            sheet = grade_sheet(rankings[index], fields[index], answers, is_copied=True)
            flag = f"matches the table of {students[source_index].label}"
        elif not sheet.fits_table:
            flag = "does not fit its table"
        else:
            flag = ""
        feedback_html = render_feedback(rankings[index], groups[index], sheet)
        yield _StudentResult(
            student, own_submissions, compute_points(sheet.grades), feedback_html, flag
        )


def _build_row(result: _StudentResult, has_identifiers: bool) -> dict[str, object]:
    student, submissions = result.student, result.submissions
    statuses = ["repeated"] if len(submissions) > 1 else []
    if result.flag:
        statuses.append(f"flagged: {result.flag}")
    return {
        "name": student.name,
        **({"id": student.identifier} if has_identifiers else {}),
        **result.points,
        "out of": MAX_POINTS["total"],
        "status": "; ".join(statuses) or ("marked" if submissions else "missing"),
        "file": submissions[0].file_name if submissions else "",
    }


def _iter_warnings(result: _StudentResult) -> Iterator[str]:
    label = result.student.label
    file_names = [submission.file_name for submission in result.submissions]
    if not file_names:
        yield f"{label}: missing"
    elif len(file_names) > 1:
        yield (
            f"{label}: repeated: marked {file_names[0]}, which was saved last,"
            f" and not {format_list(file_names[1:], max_items=len(file_names))}"
        )
    if result.flag:
        yield f"{label}: flagged: {result.flag}, so it earns at most {MAX_UNRELATED_POINTS}"


def _describe_backups(
    backup_by_path: Mapping[Path, Path], grades_path: Path, backup_directory: Path
) -> Iterator[str]:
    if grades_path in backup_by_path:
        yield (
            f"{grades_path} may have had your edits, so it is kept as"
            f" {backup_by_path[grades_path]}. The new marks do not include them."
        )
    if page_count := len(backup_by_path.keys() - {grades_path}):
        yield (
            f"Kept {format_count(page_count, 'feedback page')} that may have had your edits"
            f" in {backup_directory}."
        )
