"""With real processes."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import dxgraph
from tests.runs.cohorts import draw_mask, outcomes, read_lines, run_inline, write_csv, write_plan


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def test_two_workers_give_a_serial_runs_results_and_a_clean_stdout(stunt_plan, tmp_path, capfd, monkeypatch):
    cohort = write_csv(tmp_path / "cohort.csv", [{"stunt": stunt} for stunt in ("sleep 0.5", "ok", "fine", "better")])
    dxgraph.batch("daring", cohort, tmp_path / "parallel", workers=2, plan=stunt_plan)
    printed = capfd.readouterr()
    assert printed.out == ""
    run_inline(monkeypatch)
    dxgraph.batch("daring", cohort, tmp_path / "serial", plan=stunt_plan)
    assert outcomes(tmp_path / "parallel") == outcomes(tmp_path / "serial")
    assert [line["answer"] for line in outcomes(tmp_path / "serial")] == [True, False, False, True]


@pytest.mark.slow
def test_a_hang_and_a_crash_fail_only_their_own_cases(stunt_plan, tmp_path):
    stunts = ("sleep 600", "die", f"die_once {tmp_path / 'died'}", "ok")
    cohort = write_csv(tmp_path / "cohort.csv", [{"stunt": stunt} for stunt in stunts])
    hung, crashed, *others = dxgraph.batch("daring", cohort, tmp_path / "run", workers=2, timeout=3, plan=stunt_plan)
    assert "time limit of 3 s" in hung.error and "exit status 7" in crashed.error
    assert [result.status for result in others] == ["decided", "decided"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="finds the workers in /proc")
def test_ctrl_c_and_sigkill_lose_nothing_and_leave_no_worker(tmp_path):
    rows = [{"id": f"eye{number}", "mask": draw_mask(tmp_path / f"{number}.png", 0.5)} for number in range(50)]
    run, results = tmp_path / "run", tmp_path / "run/results.jsonl"
    command = [sys.executable, "-m", "dxgraph", "batch", "glaucoma", write_csv(tmp_path / "cohort.csv", rows)]
    command += ["--out", run, "--plan", write_plan(tmp_path / "plan.yaml")]

    def is_running(pid):
        try:
            return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
        except OSError:
            return False

    def interrupt(how, after):
        with subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
            wait_until(lambda: results.exists() and results.read_bytes().count(b"\n") >= after)
            workers = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
            process.send_signal(how)
        assert workers
        wait_until(lambda: not any(map(is_running, workers)), 20)
        return process.returncode, set(results.read_bytes().split(b"\n")[:-1])

    code, first = interrupt(signal.SIGINT, 5)
    assert code == 130 and (run / "results.csv").exists()
    _, second = interrupt(signal.SIGKILL, len(first) + 5)
    assert first < second and len(second) < len(rows)
    assert json.loads(subprocess.check_output([*command, "--json"]))["decided"] == len(rows)
    assert second < set(results.read_bytes().splitlines())  # several workers finish in any order
    assert [line["id"] for line in read_lines(run)] == [row["id"] for row in rows]


@pytest.mark.slow
def test_a_ray_cluster_that_loses_a_node_gives_a_serial_runs_results(stunt_plan, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # keeps every node on the loopback address
    monkeypatch.setenv("RAY_worker_niceness", "0")  # at its default, workers take minutes to start on a busy machine
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    cluster_utils = pytest.importorskip("ray.cluster_utils")
    monkeypatch.setattr("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False)
    # Ray's dashboard process asks cloud metadata addresses where it is, even with usage statistics off.
    monkeypatch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
    node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 80 * 2**20}
    cluster = cluster_utils.Cluster(initialize_head=True, head_node_args=node | {"no_monitor": True})
    marker, folder = tmp_path / "hanging", tmp_path / "ray"
    try:
        doomed = cluster.add_node(**node)
        # Both workers hang once, so the doomed node is sure to hold a case. The survivor's is then let go.
        stunts = [f"hang_once {marker}{number}" for number in range(2)] + ["ok", "better"] * 3
        cohort = write_csv(tmp_path / "cohort.csv", [{"stunt": stunt} for stunt in stunts])
        markers = [Path(f"{marker}{number}") for number in range(2)]

        def lose_a_node():
            wait_until(lambda: all(path.exists() for path in markers), seconds=400)
            cluster.remove_node(doomed, allow_graceful=False)
            # A worker outlives its node by a moment, and would finish its case if it were let go now.
            wait_until(lambda: any("Lost the worker" in message for message in caplog.messages))
            for path in markers:
                path.write_text("go on")

        saboteur = threading.Thread(target=lose_a_node, daemon=True)
        saboteur.start()
        run = dxgraph.batch("daring", cohort, folder, ray=cluster.address, workers=2, timeout=400, plan=stunt_plan)
        saboteur.join()
    finally:
        cluster.shutdown()
    assert run.statuses["decided"] == len(stunts)
    assert "Lost the worker" in caplog.text
    run_inline(monkeypatch)
    dxgraph.batch("daring", cohort, tmp_path / "serial", plan=stunt_plan)
    assert outcomes(folder) == outcomes(tmp_path / "serial")
