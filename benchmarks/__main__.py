"""Run the benchmarks and print each as a Markdown table."""

import argparse
import os
import platform
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

STATUS_LABELS = {True: "met", False: "**missed**", None: ""}


def main() -> None:
    module_paths = sorted(Path(__file__).parent.glob("*.py"))
    topics = [
        path.stem
        for path in module_paths
        if "\ndef run_benchmarks(" in path.read_text(encoding="utf-8")
    ]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("topics", nargs="*", help=f"any of {', '.join(topics)}; default: all")
    selected_topics = parser.parse_args().topics or topics
    if unknown_topics := set(selected_topics) - set(topics):
        parser.error(f"no such topic: {', '.join(sorted(unknown_topics))}")

    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "pandas"))
    print(f"{os.cpu_count()} cores, Python {platform.python_version()}, {libraries}")
    for topic in selected_topics:
        print(f"\n### {topic}\n\n| what | measured | target | |\n|---|---|---|---|")
        for result in import_module(f"benchmarks.{topic}").run_benchmarks():
            status = STATUS_LABELS[result.is_target_met]
            print(
                f"| {result.name} | {result.measurement} | {result.target} | {status} |", flush=True
            )


if __name__ == "__main__":
    main()
