import torch

from nerkit.encoder import cores


def test_threads_are_given_up_under_load_and_taken_back(monkeypatch):
    state = {"wall": 0.0, "used": 0.0, "threads": 4}
    monkeypatch.setattr(cores, "thread_count", lambda: 4)
    monkeypatch.setattr(cores.time, "monotonic", lambda: state["wall"])
    monkeypatch.setattr(cores.time, "process_time", lambda: state["used"])
    monkeypatch.setattr(torch, "get_num_threads", lambda: state["threads"])
    monkeypatch.setattr(torch, "set_num_threads", lambda count: state.update(threads=count))
    pacer, seen = cores.Cores(), []
    for second in pacer.paced(range(100)):
        seen.append(state["threads"])
        state["wall"] += 1
        state["used"] += min(state["threads"], 2.2 if 10 <= second < 25 else 4)
        pacer.promised = 3 if second >= 90 else 0
    assert (seen[9], seen[20], seen[80], seen[99]) == (4, 2, 4, 1)
