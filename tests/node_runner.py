"""Runs the view's TypeScript in Node, for the tests that compare its results with Python's.

Node strips the types itself, so no npm package is needed. The modules that a runner imports must
therefore use only erasable syntax: no enums and no constructor parameter properties.
"""

import json
import os
import shutil
import subprocess
from base64 import b64encode
from pathlib import Path

import pytest

RUNNER_DIRECTORY = Path(__file__).parents[1] / "js/test"
ENTRY_SCRIPT = """
import {{ text }} from "node:stream/consumers";
import {{ runAll }} from "./{}.ts";
process.stdout.write(await runAll(await text(process.stdin)));
"""


def create_runner(name):
    """Return a function that passes a list of trials to `runAll` in js/test/`name`.ts.

    Without a Node that runs TypeScript, skip the test, or fail it if CI is set.
    """
    node = shutil.which("node")
    if not node or subprocess.call([node, "-e", "process.exit(+!process.features.typescript)"]):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Node 26 is not on PATH.")
    command = [node, "--input-type=module", "-e", ENTRY_SCRIPT.format(name)]
    return lambda trials: json.loads(
        subprocess.check_output(command, input=json.dumps(trials).encode(), cwd=RUNNER_DIRECTORY)
    )


def encode_payloads(explorer):
    """Return the timeline and object payloads of `explorer`, base64-encoded."""
    payloads = {"run": explorer._timeline_data, "objects": explorer._objects}
    return {name: b64encode(payload).decode() for name, payload in payloads.items()}
