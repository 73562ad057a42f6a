"""Long requests pause, so that they can be cancelled and other requests can be handled."""

import threading

import pytest

import urmc_widgets as urmc
from tests.rpc_client import send_request
from tests.samples import load_eight_countries
from urmc_widgets.widgets import download
from urmc_widgets.widgets.rpc.jobs import Job


@pytest.fixture
def explorer(monkeypatch):
    monkeypatch.setattr(download, "MAX_CHUNK_BYTES", 50)
    explorer = urmc.explore(load_eight_countries())
    yield explorer
    explorer.close()


def send_message(explorer, **message):
    responses = []
    explorer.send = lambda content, buffers=None: responses.append(content)
    explorer._handle_custom_msg(message, [])
    # A message with no id is a broadcast to the views.
    return next((response for response in reversed(responses) if "id" in response), None)


def start_export(explorer, request_id):
    initial_threads = set(threading.enumerate())
    assert send_message(explorer, method="export_csv", id=request_id, params={})["paused"]
    (job,) = (
        thread for thread in set(threading.enumerate()) - initial_threads if isinstance(thread, Job)
    )
    return job


def has_ended(job):
    job.join(10)
    return not job.is_alive()


def test_a_paused_job_allows_other_requests_and_can_be_cancelled(explorer):
    resumed_job, cancelled_job = (
        start_export(explorer, "resumed"),
        start_export(explorer, "cancelled"),
    )
    send_request(explorer, "flip_ranking")
    assert send_message(explorer, cancel="cancelled") is None
    assert has_ended(cancelled_job)
    assert "was cancelled" in send_message(explorer, resume="cancelled")["error"]["message"]
    while "result" not in (response := send_message(explorer, resume="resumed")):
        assert response["paused"]
    assert response["result"] > 200
    assert has_ended(resumed_job)


def test_paused_jobs_are_limited_in_number_and_cancelled_on_close(explorer):
    oldest_job, *other_jobs = (start_export(explorer, request_id) for request_id in range(9))
    assert has_ended(oldest_job)
    explorer.close()
    assert all(map(has_ended, other_jobs))
