import pytest
from bs4 import BeautifulSoup

from urmc_widgets import InputError
from urmc_widgets.widgets.course_export import save_course


def test_pages_link_to_each_other_and_a_second_export_replaces_them(tmp_path):
    directory = tmp_path / "new" / "course"
    index_path = save_course(directory)
    names = {path.name for path in directory.iterdir()}
    assert index_path == directory / "index.html"
    assert len(names) == 8
    for name in names:
        page = BeautifulSoup((directory / name).read_text("utf-8"), "html.parser")
        links = {
            link["href"].replace("#introduction", "index.html") for link in page.select("nav a")
        }
        assert links == names
        current_links = [link["href"] for link in page.select("nav [aria-current]")]
        assert current_links == ([] if name == "index.html" else [name])
        assert "exercise" not in page.title.text
        assert "urmc.exercise" not in page.main.text
    original_size = index_path.stat().st_size
    index_path.write_text(index_path.read_text("utf-8") + "stale", "utf-8")
    (directory / "notes.txt").write_text("mine")
    assert save_course(directory).stat().st_size == original_size
    assert (directory / "notes.txt").read_text() == "mine"


def test_a_course_from_an_earlier_release_is_recognized(tmp_path):
    (tmp_path / "index.html").write_text('<nav class="urmc-course" aria-label="The course">')
    (tmp_path / "worksheet.html").write_text("mine")
    with pytest.raises(InputError, match=r"worksheet\.html exists"):
        save_course(tmp_path)


def test_an_unrelated_file_is_never_overwritten(tmp_path):
    user_file = tmp_path / "practice.html"
    user_file.write_text("mine")
    with pytest.raises(InputError, match=r"practice\.html exists and was not written"):
        save_course(tmp_path)
    with pytest.raises(InputError, match="not a directory"):
        save_course(user_file)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
