"""Students who follow the worksheet's instructions. This module imports nothing from the package.

`errors` maps a box's name to a function from the value that the student should enter to the one
that they do enter. For a "place" box, it gives the index that the box's robot is moved to.
"""

from itertools import combinations
from math import sqrt

ROBOTS = ["Bolt", "Cog", "Dynamo", "Rivet", "Spark"]
MOVES = {"A": "++", "B": "--", "C": "-+", "D": "+-", "E": "-+"}
MOVES |= {"F": "+-", "G": "-+", "H": "+-", "I": "+-", "J": "-+"}


def solve_sheet(table, errors=None, *, carries_errors=True):
    """Return each box's text. With `carries_errors` false, an error is only a typo."""
    errors, answers = errors or {}, {}

    def enter(name, value):
        if isinstance(value, str):
            answers[name] = entered = errors.get(name, str)(value)
        else:
            value = round(value, 6)
            entered = round(errors.get(name, float)(value), 6)
            answers[name] = f"{entered:.10g}"
        return entered if carries_errors else value

    columns = list(zip(*table, strict=True))
    normalized = [
        [enter(f"normalized-{i}-{j}", 100 * value / max(column)) for i, value in enumerate(column)]
        for j, column in enumerate(columns)
    ]
    weights = [0.0] * len(columns)
    for step, (a, b) in enumerate(combinations(range(len(columns)), 2)):
        r = enter(f"r-{step}", compute_correlation(columns[a], columns[b]))
        case = enter(f"case-{step}", choose_case(r, weights[a], weights[b]))
        for side, index in enumerate((a, b)):
            move = abs(r) if MOVES[case][side] == "+" else -abs(r)
            weights[index] = enter(f"weight-{step}-{side}", weights[index] + move)
    scores = [
        enter(
            f"score-{i}", sum(c[i] * weight for c, weight in zip(normalized, weights, strict=True))
        )
        for i in range(len(ROBOTS))
    ]
    order = sorted(ROBOTS, key=lambda robot: -scores[ROBOTS.index(robot)])
    for index in range(len(ROBOTS)):
        if f"place-{index}" in errors:
            order.insert(errors[f"place-{index}"](index), order.pop(index))
    return answers | {f"place-{index}": robot for index, robot in enumerate(order)}


def compute_correlation(first, second):
    x, y = ([value - sum(column) / len(column) for value in column] for column in (first, second))
    products = sum(a * b for a, b in zip(x, y, strict=True))
    return products / sqrt(sum(a * a for a in x) * sum(b * b for b in y))


def choose_case(r, first, second):
    signs = "".join("-" if weight < 0 else "+" for weight in (first, second))
    if r >= 0:
        return {"++": "A", "--": "B", "+-": "C", "-+": "D"}[signs]
    return {"++": "FE", "--": "HG", "+-": "II", "-+": "JJ"}[signs][first < second]


def list_errors(name, text):
    """Return the errors that a student can make in the box `name`, whose right answer is `text`."""
    kind = name.split("-")[0]
    if kind == "case":
        letters = "".join(MOVES)
        return [lambda c, k=k: letters[(letters.index(c) + k) % 10] for k in range(1, 10)]
    if kind == "place":
        return [lambda index, k=k: (index + k) % 5 for k in range(1, 5)]
    unit = 0.1 if kind in ("r", "weight") else 10
    errors = [lambda x, k=k: x + k * unit for k in (-2, -1, 1, 2)]
    if float(text):
        errors += [lambda x, k=k: x * k for k in (-1, 0, 10)]
    return errors


def fill_constant_sheet(names, number, case, order):
    """Return `number` in every numeric box, and `case` for every case."""
    choices = {f"place-{index}": robot for index, robot in enumerate(order)}
    return {name: case if name.startswith("case") else str(number) for name in names} | choices


def fill_random_sheet(names, rng):
    """Return a plausible guess for each box."""
    guesses = {
        "normalized": lambda: rng.choice([20, 40, 60, 60, 70, 80, 80, 90, 100, 100]),
        "r": lambda: rng.randint(-9, 9) / 10,
        "case": lambda: rng.choice("AAAFFFBCDEGHIJ"),
        "weight": lambda: rng.randint(-12, 12) / 10,
        "score": lambda: rng.randint(-100, 200),
    }
    order = {f"place-{index}": robot for index, robot in enumerate(rng.sample(ROBOTS, 5))}
    return {name: order.get(name) or str(guesses[name.split("-")[0]]()) for name in names}
