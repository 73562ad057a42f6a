"""Functions that query and operate a rendered widget."""


def click_button(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def open_stage(page, name):
    page.get_by_role("tab", name=name).click()


def open_drawer(page, name):
    """Open the drawer "Rows, method" or "Code", and return it."""
    click_button(page, name)
    return page.get_by_role("group", name=name, exact=True)


def get_attribute_row(page, attribute):
    return page.locator(f'[data-attribute="{attribute}"]')


def get_attribute_labels(page):
    """Return the locator of the attribute rows' labels, from top to bottom."""
    return page.locator("[data-attribute] label")


def add_long_names(table):
    table = table.rename(columns=lambda name: f"{name} of the population, in percent")
    return table.rename(lambda label: f"The Federal Republic of {label}")


def read_step(page):
    return int(page.locator(".urmc").first.get_attribute("data-step"))


def read_weights(page):
    script = "poles => poles.map(pole => [pole.dataset.pole, Number(pole.dataset.weight)])"
    return dict(page.locator("[data-pole]").evaluate_all(script))


def get_scores_chart(page):
    return page.get_by_role("img", name="Scores at this step")


def read_score_rows(page):
    """Return (rank, label, score) for each rendered row of the scores chart, from top to bottom."""
    script = """async chart => {
        await new Promise(requestAnimationFrame);
        return [...chart.querySelectorAll(".mark-text")].slice(0, 3).map(layer =>
            [...layer.children].map(text => text.__data__)
                .sort((a, b) => a.y - b.y).map(mark => mark.text));
    }"""
    ranks, labels, scores = get_scores_chart(page).evaluate(script)
    return [
        (None if rank == "–" else int(rank.replace(",", "")), label, score)
        for rank, label, score in zip(ranks, labels, scores, strict=True)
    ]


def read_table_rows(page):
    """Return the current stage's table as one list of cell texts per row."""
    page.locator(".urmc-table tbody tr").first.wait_for()
    script = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    return page.locator(".urmc-table tbody tr").evaluate_all(script)


def get_cell(page, row, column):
    return page.locator(".urmc-table tbody tr").nth(row).locator("th, td").nth(column)


def format_displayed_number(number):
    return f"{number:.2f}".replace("-", "−")


def wait_for_animation(page):
    """Wait until the poles' positions are unchanged for 6 animation frames."""
    page.evaluate("""async () => {
        const poles = [...document.querySelectorAll("[data-pole]")];
        const readPositions = () => poles.map(pole => pole.style.translate).join();
        for (let stableFrames = 0, previous; stableFrames < 6; ) {
            await new Promise(requestAnimationFrame);
            stableFrames = readPositions() === previous ? stableFrames + 1 : 0;
            previous = readPositions();
        }
    }""")


def find_text_layout_errors(page):
    """Return a message for each text in the field or a chart that overlaps or is clipped."""
    wait_for_animation(page)
    return page.evaluate("""() => {
        const errors = [], STICKY_BANDS = ".urmc-captions, .urmc-ticks";
        const isScrolledOut = text => {
            const rows = text.closest(".urmc-has-field-rows");
            if (!rows || rows.scrollHeight <= rows.clientHeight) return false;
            const [box, header, footer] = [text, ...rows.querySelectorAll(STICKY_BANDS)]
                .map(element => element.getBoundingClientRect());
            return !text.closest(STICKY_BANDS)
                && (box.top < header.bottom || box.bottom > footer.top);
        };
        for (const frame of document.querySelectorAll(".urmc-field, .urmc-chart")) {
            const bounds = frame.getBoundingClientRect();
            const boxes = [...frame.querySelectorAll("text, .urmc-pole-name, .urmc-pole-value")]
                .filter(text => text.textContent && text.checkVisibility({opacityProperty: true}))
                .filter(text => !isScrolledOut(text))
                .map(text => [text.textContent, text.getBoundingClientRect()]);
            for (const [index, [text, box]] of boxes.entries()) {
                if (box.left < bounds.left - 1 || box.right > bounds.right + 1
                    || box.top < bounds.top - 1 || box.bottom > bounds.bottom + 1
                ) errors.push(`${text} is clipped`);
                for (const [other, otherBox] of boxes.slice(index + 1)) {
                    const overlapX =
                        Math.min(box.right, otherBox.right) - Math.max(box.left, otherBox.left);
                    const overlapY =
                        Math.min(box.bottom, otherBox.bottom) - Math.max(box.top, otherBox.top);
                    if (overlapX > 1 && overlapY > 3) errors.push(`${text} overlaps ${other}`);
                }
            }
        }
        const root = document.querySelector(".urmc");
        if (root.scrollWidth > root.clientWidth) errors.push("the widget is too wide");
        return errors;
    }""")
