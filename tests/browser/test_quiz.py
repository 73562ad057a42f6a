"""The practice quiz and the homework page, on a phone."""

import csv
import random

from playwright.sync_api import expect

import urmc_widgets as urmc
from urmc_widgets.cli import main
from urmc_widgets.exercises.form_fields import build_form_fields
from urmc_widgets.exercises.generator import rank_exercise_table
from urmc_widgets.exercises.homework_key import HomeworkKey

PHONE_OPTIONS = {"viewport": {"width": 360, "height": 640}, "has_touch": True}
FILL_FORM_SCRIPT = """answers => {
  for (const [id, value] of Object.entries(answers))
    document.getElementById(id).value = value;
  document.querySelector("input").dispatchEvent(new Event("input", { bubbles: true }));
}"""
READ_VERDICT_SCRIPT = """() => {
  const card = [...document.querySelectorAll("fieldset")].at(-1);
  for (const button of card.querySelectorAll(".actions button")) if (!button.hidden) button.click();
  return card.querySelector("[role=status]").textContent;
}"""


def format_answers(answers):
    return {
        name: value if isinstance(value, str) else f"{value:.2f}" for name, value in answers.items()
    }


def check_answers(exercise, answers):
    def get_answers(kind):
        return [value for name, value in answers.items() if name.startswith(f"{kind}-")]

    weights, cells = get_answers("weight"), get_answers("normalized")
    return exercise.check(
        list(zip(weights[::2], weights[1::2], strict=True)),
        normalized=[cells[row::5] for row in range(5)],
        correlations=get_answers("r"),
        cases=get_answers("case"),
        scores=get_answers("score"),
        order=get_answers("place"),
    )


def test_quiz_feedback_matches_exercise_check(new_tab, tmp_path):
    exercise, rng = urmc.exercise("Ada", cases="BC"), random.Random(0)
    exercise.save_quiz(tmp_path / "quiz.html")
    page = new_tab(**PHONE_OPTIONS).open(tmp_path / "quiz.html", widget_count=0).page
    fields = build_form_fields(rank_exercise_table(exercise.data))
    correct_answers = {field.name: field.expected for field in fields}
    for field in fields[::-1] + [field for field in fields if field.kind == "weight"] * 2:
        answers = dict(correct_answers)
        if field.kind == "place":
            next_name = f"place-{(field.indices[0] + 1) % 5}"
            answers[field.name], answers[next_name] = answers[next_name], answers[field.name]
        elif field.choices:
            answers[field.name] = rng.choice(field.choices)
        else:
            error = rng.choice([0.01, 0.04, 0.1, 0.2, 0.6, -0.2, -0.4, 3, -field.expected])
            answers[field.name] = round(field.expected + error, 2)
        page.evaluate(FILL_FORM_SCRIPT, format_answers(answers))
        verdict, feedback = page.evaluate(READ_VERDICT_SCRIPT), check_answers(exercise, answers)
        assert (
            verdict.startswith("All of it is right")
            if feedback
            else verdict.endswith(feedback.message)
        )


def test_hint_precedes_the_solution_and_answers_persist_after_a_reload(new_tab, tmp_path):
    urmc.exercise(1).save_quiz(tmp_path / "quiz.html")
    page = new_tab(**PHONE_OPTIONS).open(tmp_path / "quiz.html", widget_count=0).page
    card = page.get_by_role("group", name="Step 1:")
    card.get_by_label("Speed after").fill("0,3")
    card.get_by_role("button", name="Change sign").nth(1).tap()
    card.get_by_role("button", name="Check").dblclick()
    hint = card.locator("div[role=status]")
    expect(hint).to_contain_text("Look again at Speed")
    expect(hint).to_be_in_viewport(ratio=0.99)
    card.get_by_role("button", name="Show the answer").tap()
    expect(hint).to_contain_text("Speed should be 0.3, not −0.3: it moved the wrong way.")
    page.reload()
    expect(card.get_by_label("Speed after")).to_have_value("-0,3")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_downloaded_answer_file_is_graded(new_tab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "names.txt").write_text("Zoë </script>", "utf-8")
    main(["homework", "names.txt", "-o", "homework"])
    (student,) = HomeworkKey.read_json(tmp_path / "homework").students
    page = (
        new_tab(**PHONE_OPTIONS)
        .open(f"homework/students/{student.file_stem}.html", widget_count=0)
        .page
    )
    answers = {
        field.name: field.expected
        for field in build_form_fields(student.compute_ranking())
        if field.kind != "place"
    }
    entries = format_answers(answers)
    page.evaluate(FILL_FORM_SCRIPT, entries)
    page.locator("#normalized-0-0").fill(f"{answers['normalized-0-0']:.0f}%")
    r_input, save_button = page.locator("#r-0"), page.get_by_role("button", name="Save my answers")
    warnings = page.locator("fieldset div[role=status]:not(:empty)")
    r_input.fill("3/10")
    expect(warnings).to_have_count(0)
    r_input.press("Tab")
    expect(warnings).to_contain_text(["“3/10” cannot be marked"])
    page.reload()
    expect(warnings).to_have_count(1)
    expect(r_input).to_have_attribute("aria-invalid", "true")
    with page.expect_download():
        save_button.tap()
    expect(page.locator("main > [role=status]")).to_contain_text("Step 1: Speed and Grip: r")
    r_input.fill(entries["r-0"].replace(".", ","))
    expect(warnings).to_have_count(0)
    with page.expect_download() as download:
        save_button.click()
    download.value.save_as(f"answers/{download.value.suggested_filename}")
    main(["mark", "homework", "answers", "-o", "marks.csv"])
    (row,) = csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines())
    assert (row["name"], row["rank"], row["total"]) == ("Zoë </script>", "0.0", "90.0")
    page.goto(next(tmp_path.glob(f"**/*feedback*/{student.file_stem}.html")).as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_verdict_is_cleared_when_an_earlier_input_changes(new_tab, tmp_path):
    exercise = urmc.exercise(1)
    exercise.save_quiz(tmp_path / "quiz.html")
    page = new_tab(**PHONE_OPTIONS).open(tmp_path / "quiz.html", widget_count=0).page
    fields = build_form_fields(rank_exercise_table(exercise.data))
    page.evaluate(
        FILL_FORM_SCRIPT, format_answers({field.name: field.expected for field in fields})
    )
    first_input, verdict = page.locator("input").first, page.locator("div[role=status]").last
    for expected_verdict, text in [("All of it", "1"), ("Go back to", str(fields[0].expected))]:
        assert page.evaluate(READ_VERDICT_SCRIPT).startswith(expected_verdict)
        first_input.fill(text)
        expect(verdict).to_be_empty()
    expect(page.locator("[aria-invalid=true]")).to_have_count(0)


def test_sheets_do_not_scroll_sideways_on_a_phone(new_tab, tmp_path):
    tab, exercise = new_tab(**PHONE_OPTIONS), urmc.exercise(3, cases="BC")
    for index, sheet in enumerate([exercise.worksheet(), exercise.solution()]):
        sheet.save_html(path := tmp_path / f"{index}.html")
        page = tab.open(path, widget_count=0).page
        assert page.evaluate("document.documentElement.scrollWidth") == 360
