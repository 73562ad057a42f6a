from playwright.sync_api import expect

import urmc_widgets as urmc
from tests.browser.page_helpers import click_button, open_stage, read_step
from tests.samples import load_eight_countries
from urmc_widgets.engine.magnetism import CASES, classify_case

PHONE_OPTIONS = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}


def test_sentence_diagram_and_pseudocode_stay_synchronized(show):
    page = show(urmc.lesson(load_eight_countries(), stage="Magnetise"))
    current_line = page.locator(".urmc-code [aria-current][data-acts]")
    expect(current_line).to_have_text("give every attribute the weight 0")
    for letter in "FFABJJ":
        click_button(page, "Next step")
        expect(page.locator("[data-card][aria-current]")).to_have_attribute("data-card", letter)
        expect(current_line.locator("small")).to_contain_text(letter)
    page.locator("[data-card=B]").click()
    assert read_step(page) == 4
    page.locator("[data-card=G]").click()
    expect(page.get_by_role("status")).to_contain_text("Case G")


def test_predict_scores_explains_and_retries_wrong_answers(show):
    lesson = urmc.lesson(load_eight_countries(), stage="Magnetise")
    page = show(lesson, viewport={"width": 360, "height": 400})
    status = page.get_by_role("status")

    def submit_prediction(move, is_wrong=False):
        for name, before, after in zip(move.pair, move.before, move.after, strict=True):
            click_button(page, f"{name} {'up' if after > before or is_wrong else 'down'}")
        click_button(page, "Check")

    click_button(page, "Predict")
    expect(status).to_be_in_viewport(ratio=0.9)
    for move in lesson.ranking.trace:
        assert read_step(page) == move.number - 1
        expect(page.locator("[data-card][aria-current], .urmc-chart")).to_have_count(0)
        submit_prediction(move, is_wrong=move.number == 2)
        assert read_step(page) == move.number
        verdict = "Not quite. IMR goes down." if move.number == 2 else "Right."
        expect(status).to_contain_text(f"{verdict} Case {move.case}: {move.pair[0]}")
        click_button(page, "Next")
    expect(status).to_contain_text("You predicted 5 of 6 steps.")
    click_button(page, "Retry 1 missed step")
    expect(status).to_contain_text("Step 2 of 6. GDP (+0.80) meets IMR (0.00)")
    submit_prediction(lesson.ranking.trace[1])
    expect(page.locator(".urmc-tally")).to_have_text("6 of 6 right")

    # Reopening Predict asks about the player's next step. A partial answer is not scored.
    for name in ("Predict", "First step", "Predict"):
        click_button(page, name)
    expect(status).to_contain_text("Step 1 of 6.")
    click_button(page, "GDP up")
    click_button(page, "Show me")
    expect(page.locator(".urmc-tally")).to_have_text("6 of 6 right")


def test_sandbox_classifies_all_ten_cases_like_the_engine(show):
    page = show(urmc.lesson(load_eight_countries(), stage="Magnetise"), reduced_motion="reduce")
    click_button(page, "Sandbox")
    poles = [page.get_by_role("slider", name=f"Weight of {name}") for name in "ab"]

    def drag_pole(pole, tick):
        pole.hover()
        page.mouse.down()
        box = page.locator(".urmc-field").get_by_text(tick, exact=True).bounding_box()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] - 40)
        page.mouse.up()

    for ticks in [("0", "1"), ("1", "1"), ("−2", "−1"), ("−1", "−2"), ("2", "−1"), ("−1", "0")]:
        for pole, tick in zip(poles, ticks, strict=True):
            drag_pole(pole, tick)
        for r in (0.7, -0.3):
            page.get_by_role("slider", name="Correlation r").fill(str(r))
            case = CASES[classify_case(*(float(tick.replace("−", "-")) for tick in ticks), r)]
            expect(page.get_by_role("status")).to_contain_text(f"Case {case.letter}:")
    expect(page.locator(".urmc-tally")).to_have_text("All ten cases met")
    poles[1].press("ArrowLeft")
    expect(page.get_by_role("status")).to_contain_text("b: −0.10 + 0.30 = +0.20")
    click_button(page, "Back to the run")
    open_stage(page, "Score")
    open_stage(page, "Magnetise")
    click_button(page, "Sandbox")
    expect(page.locator("[data-met]")).to_have_count(10)


def test_predict_ignores_a_second_tap_and_keeps_its_height_after_a_wrong_answer(show):
    lesson = urmc.lesson(load_eight_countries(), stage="Magnetise", step=4)
    page = show(lesson, **PHONE_OPTIONS)
    status, tally = page.locator(".urmc-predict [role=status]"), page.locator(".urmc-tally")

    def double_tap(name):
        box = page.get_by_role("button", name=name, exact=True).bounding_box()
        for _ in range(2):
            page.touchscreen.tap(box["x"] + 20, box["y"] + 10)

    click_button(page, "Predict")
    height = page.locator(".urmc-predict").bounding_box()["height"]
    for first, second in (("LEB up", "Tub down"), ("IMR down", "Tub up")):
        click_button(page, first)
        click_button(page, second)
        double_tap("Check")
        expect(status).to_contain_text("Not quite." if first == "LEB up" else "Right.")
        expect(page.locator(".urmc-predict")).to_be_in_viewport(ratio=0.99)
        assert page.locator(".urmc-predict").bounding_box()["height"] == height
        double_tap("Next")
        expect(status).to_be_in_viewport(ratio=0.99)
        expect(status).not_to_contain_text("Case")
    expect(tally).to_have_text("1 of 2 right")
    click_button(page, "Start again")
    expect(tally).to_be_empty()


def test_arrow_keys_answer_in_predict_and_page_down_advances_to_score(show):
    page = show(urmc.lesson(load_eight_countries(), stage="Magnetise"))
    tab, status = (
        page.get_by_role("tab", selected=True),
        page.locator(".urmc-predict [role=status]"),
    )
    click_button(page, "Predict")
    for key, button_name in (("ArrowRight", "GDP up"), ("ArrowLeft", "LEB down")):
        page.keyboard.press(key)
        expect(page.get_by_role("button", name=button_name, pressed=True)).to_be_visible()
        assert read_step(page) == 0
    page.keyboard.press("ArrowRight")
    expect(status).to_contain_text("Right. Case F")
    for key in ("Enter", "ArrowRight", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    expect(status).to_contain_text("Right. Case F: GDP falls as IMR")
    for _ in range(9):
        page.keyboard.press("PageDown")
    expect(status).to_contain_text("That was the last. You predicted 2 of 2 steps.")
    page.keyboard.press("PageDown")
    expect(tab).to_have_text("Score")
    page.keyboard.press("PageUp")
    expect(status).to_contain_text("That was the last.")
    for _ in range(7):
        page.keyboard.press("PageUp")
    expect(tab).to_have_text("Correlate")


def test_pseudocode_and_player_fit_one_phone_viewport(show):
    page = show(urmc.lesson(load_eight_countries(), stage="Magnetise"), **PHONE_OPTIONS)
    button_box = page.get_by_role("button", name="Next step").bounding_box()
    code_box = page.locator(".urmc-code").bounding_box()
    assert 0 < code_box["y"] + code_box["height"] - button_box["y"] < 420
