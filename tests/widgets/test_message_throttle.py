"""Messages above the rate limit are merged, and keep their order."""

from unittest.mock import Mock

import pytest

from urmc_widgets.widgets.host import message_throttle
from urmc_widgets.widgets.host.message_throttle import MessageThrottle


def create_update(state, *binary_names):
    return {"method": "update", "state": state, "buffer_paths": [[name] for name in binary_names]}


def create_custom_message(**content):
    return {"method": "custom", "content": content}


@pytest.mark.parametrize("trigger", ["timer", "end of cell", "response"])
def test_a_burst_ends_with_the_last_scenario_and_then_the_merged_state(trigger, monkeypatch):
    shell, timer_class, sent = Mock(), Mock(), []
    monkeypatch.setattr(message_throttle, "get_kernel_shell", lambda: shell)
    monkeypatch.setattr(message_throttle, "Timer", timer_class)
    throttle = MessageThrottle(lambda *arguments: sent.append(arguments), Mock())
    for index in range(200):
        throttle.send(create_custom_message(scenario=index), None)
        throttle.send(create_update({"step": index}, "_objects"), [bytes([index])])
    throttle.send(create_update({"by": "sweep"}), [])
    assert len(sent) < 100
    sent.clear()
    expected = [
        (create_custom_message(scenario=199), None),
        (create_update({"step": 199, "by": "sweep"}, "_objects"), [bytes([199])]),
    ]
    if trigger == "response":
        expected.append((create_custom_message(id="q"), None))
        throttle.send(*expected[-1])
    else:
        (timer_class if trigger == "timer" else shell.events.register).call_args.args[1]()
    assert sent == expected
