import pytest

from nerkit import clock
from nerkit.clock import Deadline, progress
from nerkit.machine import thread_count


@pytest.fixture
def now(monkeypatch):
    value = [0.0]
    monkeypatch.setattr(clock.time, "monotonic", lambda: value[0])
    return value


def test_with_time_to_spare_the_steps_set_the_schedule(now):
    shares = []
    for share in progress(4, Deadline.after(100)):
        shares.append(share)
        now[0] += 1
    assert shares == [0, 0.25, 0.5, 0.75]


def test_the_schedule_ends_on_time_when_the_machine_slows(now):
    shares = []
    for share in progress(90, Deadline.after(100)):
        shares.append(share)
        now[0] += 1 if now[0] < 50 else 3
    assert now[0] <= 100
    assert shares == sorted(shares)
    assert 0.9 < shares[-1] < 1


def test_no_step_starts_after_the_deadline(now):
    assert list(progress(5, Deadline.after(-1))) == []


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"cpu.max": "200000 100000\n"}, 2),
        ({"cpu.max": "50000 100000\n"}, 1),
        ({"cpu.max": "max 100000\n"}, 16),
        ({"cpu/cpu.cfs_quota_us": "300000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 3),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 16),
    ],
)
def test_threads_follow_the_containers_quota(tmp_path, monkeypatch, files, expected):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(16), raising=False)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    (tmp_path / "cpu").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    assert thread_count(tmp_path) == expected
