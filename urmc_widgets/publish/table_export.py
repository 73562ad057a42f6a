"""The tables of a ranking or of an analysis, as LaTeX and Markdown."""

import os
from collections.abc import Callable

from ..analysis.report import Report
from ..ranking.ranking import Ranking, to_ranking
from ..text.atomic_write import write_atomically
from ..text.latex_table import render_latex_table
from ..text.markdown_table import render_markdown_table
from ..text.progress import report_elapsed_time
from ..text.table_model import TextTable
from .table_builders import build_export_table


def to_latex(
    ranking: Ranking | Report,
    table: str | None = None,
    *,
    path: str | os.PathLike[str] | None = None,
    digits: int | None = None,
    top: int | None = None,
    bottom: int | None = None,
) -> str:
    r"""Return one of a result's tables as LaTeX. Its first line names the packages that it needs.

    Parameters
    ----------
    ranking : Ranking, or the result of `compare`, `stability`, `explain` or `movement`
    table : str, optional
        Of a ranking: "data", "normalized", "correlations", "weights" or, by default, "ranking",
        which are the paper's Tables 1 to 5; or "trace", with a row for each step. Of an analysis:
        one of its `tables()`, by default the first.
    path : str or path, optional
        Also write it to this file. A failure leaves an existing file unchanged.
    digits : int, optional
        Decimal places. By default computed values have 2, and the "data" table is not rounded.
    top, bottom : int, optional
        Keep only this many rows from each end.

    Examples
    --------
    >>> import urmc_widgets as urmc
    >>> ranking = urmc.rank(urmc.datasets.load("eight_countries"))
    >>> print(urmc.to_latex(ranking, "weights").splitlines()[6])
    LEB & $-$1.76 & 3\% \\
    """
    return _export_table(render_latex_table, ranking, table, path, digits, top, bottom)


def to_markdown(
    ranking: Ranking | Report,
    table: str | None = None,
    *,
    path: str | os.PathLike[str] | None = None,
    digits: int | None = None,
    top: int | None = None,
    bottom: int | None = None,
) -> str:
    """Return one of a result's tables as Markdown. The parameters are those of `to_latex`.

    Examples
    --------
    >>> import urmc_widgets as urmc
    >>> print(urmc.to_markdown(urmc.rank(urmc.datasets.load("eight_countries")), top=2), end="")
    | country |  Score | Rank |
    | :------ | -----: | ---: |
    | USA     | 158.97 |    1 |
    | Ireland |  43.54 |    2 |
    | ⋮       |      ⋮ |    ⋮ |
    <BLANKLINE>
    This ranking rewards high GDP and Tub, and low LEB and IMR. No direction has been confirmed.
    """
    return _export_table(render_markdown_table, ranking, table, path, digits, top, bottom)


def _export_table(
    render: Callable[[TextTable], str],
    ranking: Ranking | Report,
    table: str | None,
    path: str | os.PathLike[str] | None,
    digits: int | None,
    top: int | None,
    bottom: int | None,
) -> str:
    """Return the table as rendered by `render`, and write it to `path` if there is one."""
    result = ranking if isinstance(ranking, Report) else to_ranking(ranking)
    with report_elapsed_time("Writing"):
        text = render(build_export_table(result, table, digits=digits, top=top, bottom=bottom))
    if path is not None:
        source = result.chosen.source.path if isinstance(result, Ranking) else result.source
        with write_atomically(path, source) as temporary_path:
            temporary_path.write_text(text, encoding="utf-8")
    return text
