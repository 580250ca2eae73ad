"""The short form of `python -m benchmarks.faults`."""

import sys

import pytest

from benchmarks.faults.runs import Size, cluster, single

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]


@pytest.mark.usefixtures("postgres", "redis_server")  # For their skips. The run restarts servers of its own.
async def test_a_cluster_accounts_for_every_message_through_every_kind_of_fault(tmp_path):
    outcome = await cluster(
        tmp_path, 1, Size(messages=150, conversations=12, seconds=12, rounds=1, lease=4), timed=False
    )
    assert outcome.violations == {}
    assert outcome.verdict.answered + outcome.verdict.failed_visibly + outcome.verdict.turned_away == 150
    assert outcome.verdict.answered > 0


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux, to limit the file size of a running process")
async def test_serve_accounts_for_every_message_through_a_kill_and_a_full_disk(tmp_path):
    outcome = await single(tmp_path, 1, Size(messages=50, conversations=6, seconds=6, rounds=1, lease=3), mount=False)
    assert outcome.violations == {}
    assert set(outcome.unacknowledged) == {"telegram", "slack"}
    assert outcome.verdict.answered > 0
