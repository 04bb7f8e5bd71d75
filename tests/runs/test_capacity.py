from dataclasses import replace

import pytest

from dxgraph.core.settings import load_settings
from dxgraph.runs import capacity
from dxgraph.runs.capacity import GB
from dxgraph.runs.job import prepare


@pytest.mark.parametrize(
    ("free", "settings", "workers"),
    [
        (64, {}, 8),
        (4, {}, 3),
        (0.5, {}, 1),
        (64, {"threads": 4}, 2),
        (9, {"weights": {"disc-cup": "mine"}}, 2),
        (64, {"model": "openai:any"}, 1),
        (64, {"agent_models": {"core": "openai:any"}}, 1),
    ],
)
def test_there_is_one_worker_a_core_within_memory(monkeypatch, free, settings, workers):
    monkeypatch.setattr(capacity, "usable_cores", lambda: 8)
    monkeypatch.setattr(capacity, "free_memory", lambda: free * GB)
    monkeypatch.setattr(capacity, "gpu_providers", list)
    job = replace(prepare("glaucoma", load_settings()), settings=load_settings(**{"threads": 0} | settings))
    assert capacity.default_workers(job) == workers


@pytest.mark.parametrize(
    ("own", "file"),
    [("0::/job/step", "job/memory.max"), ("5:cpu:/\n4:memory:/docker/1f", "memory/memory.limit_in_bytes")],
)
def test_a_containers_memory_limit_counts(tmp_path, monkeypatch, own, file):
    (tmp_path / "own").write_text(own)
    (tmp_path / "memory.max").write_text("max\n")
    monkeypatch.setattr(capacity, "OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(capacity, "GROUPS", tmp_path)
    assert capacity.free_memory() > 2**20
    (tmp_path / file).parent.mkdir()
    (tmp_path / file).write_text(f"{2**20}\n")
    assert capacity.free_memory() < 2**20
