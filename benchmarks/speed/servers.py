"""The Studio server and a Ray cluster, on this machine's loopback address and without their usage reports."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from unittest.mock import patch

ROOT = Path(__file__).resolve().parents[2]
QUIET = {"LANGGRAPH_CLI_NO_ANALYTICS": "1", "LANGGRAPH_NO_VERSION_CHECK": "true", "LANGSMITH_TRACING": "false"}


@contextmanager
def studio_server(folder: Path, environment: dict[str, str]) -> Iterator[Any]:
    """Start `langgraph dev` in `folder`, and yield its client."""
    import httpx
    from langgraph_sdk import get_sync_client

    shutil.copy(ROOT / "langgraph.json", folder)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "langgraph_cli", "dev", "--no-browser", "--no-reload"]
    command += ["--host", "127.0.0.1", "--port", str(port)]
    url, log = f"http://127.0.0.1:{port}", folder / "studio.log"
    with log.open("w") as stream:
        server = subprocess.Popen(command, cwd=folder, env=environment | QUIET, stdout=stream, stderr=stream)
    try:
        while True:
            if server.poll() is not None:
                raise SystemExit(f"Studio did not start:\n{log.read_text()[-2000:]}")
            with suppress(httpx.TransportError):
                if url in log.read_text() and httpx.get(f"{url}/ok", trust_env=False).is_success:
                    break
            time.sleep(0.2)
        yield get_sync_client(url=url, api_key=None)
    finally:
        server.kill()
        server.wait()


@contextmanager
def ray_cluster(cpus: int) -> Iterator[str]:
    """Start a cluster of one node, and yield its address."""
    os.environ.update(RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_worker_niceness="0")
    from ray.cluster_utils import Cluster

    node = {"num_cpus": cpus, "node_ip_address": "127.0.0.1", "object_store_memory": 80 * 2**20, "no_monitor": True}
    # Ray's dashboard process asks cloud metadata addresses where it is, even with usage statistics off.
    with (
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        patch("ray._private.node.Node.start_api_server", lambda *_, **__: None),
    ):
        cluster = Cluster(initialize_head=True, head_node_args=node)
        try:
            yield cluster.address
        finally:
            cluster.shutdown()
