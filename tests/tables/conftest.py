import pytest

from urmc_widgets import read_table
from urmc_widgets.tables.parsing import arrow_columns


@pytest.fixture(params=["per cell", "vectorized"])
def read_csv(request, tmp_path, monkeypatch):
    """Return a function that reads CSV content, on the per-cell or the vectorized path."""
    if request.param == "vectorized":
        monkeypatch.setattr(arrow_columns, "MIN_VECTORIZED_ROWS", 0)

    def read_content(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read_content
