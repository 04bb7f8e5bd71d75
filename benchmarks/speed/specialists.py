"""Print the seconds of the board's four specialists together, and of the slowest alone, given a slow local model."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import dxgraph
from dxgraph.cli.demo import FICTIONAL_CASE

DELAY_SECONDS = 1.0
# One file each, so that each makes one request and none is slow for having more to read.
FILES = {
    "text": {"notes": "notes.txt"},
    "endoscopy": {"endoscopy": "endoscopy.txt"},
    "radiology": {"radiology": "ct.txt"},
    "laboratory": {"labs": "labs.csv"},
}
MESSAGE = {"role": "assistant", "content": json.dumps({"findings": [], "results": []})}
REPLY = json.dumps({"choices": [{"index": 0, "message": MESSAGE, "finish_reason": "stop"}]}).encode()


def serve(delay: float) -> ThreadingHTTPServer:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["Content-Length"]))
            time.sleep(delay)
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(REPLY)

        def log_message(self, *_: Any) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def seconds(agents: list[str], url: str) -> float:
    """From the first specialist's start to the last one's end. The core gets no model, and is not timed."""
    inputs: dict[str, Path] = {name: FICTIONAL_CASE / file for agent in agents for name, file in FILES[agent].items()}
    models = dict.fromkeys(agents, "openai:delayed")
    spans = []
    for step in dxgraph.stream("board", **inputs, agent_models=models, base_url=url, reply_cache=False):
        if isinstance(step, dxgraph.Result):
            assert not step.error and "model_failed" not in {warning.code for warning in step.warnings}
        elif step.action == "read" and step.tool in agents:
            spans.append((time.perf_counter() - step.seconds, time.perf_counter()))
    assert len(spans) == len(agents)
    return max(end for _, end in spans) - min(start for start, _ in spans)


if __name__ == "__main__":
    url = f"http://127.0.0.1:{serve(DELAY_SECONDS).server_port}/v1"
    seconds(list(FILES), url)  # imports and compiles
    print(seconds(list(FILES), url), max(seconds([agent], url) for agent in FILES))
