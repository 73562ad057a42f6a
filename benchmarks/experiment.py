"""Print the table in docs/comparison.md that compares every method with a known truth."""

import urmc_widgets as urmc

if __name__ == "__main__":
    result = urmc.experiment()
    print(urmc.to_markdown(result, digits=3), *result.sentences(), sep="\n")
