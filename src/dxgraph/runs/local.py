"""A worker in a process of its own, spoken to over its standard streams.

The standard library's pools cannot stop one hung task, break when a process dies, and rerun the caller's script.
"""

import gc
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress
from typing import IO, TYPE_CHECKING, Any

from dxgraph.core.errors import DxgraphError, SetupError
from dxgraph.runs.scheduler import WorkerKilledError, WorkerLostError

if TYPE_CHECKING:
    from dxgraph.core.case import Case

SIGKILL = 9  # which the signal module lacks on Windows
THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
# Each case starts new threads, and glibc would keep freed pictures in a heap for each of them.
ONE_HEAP = {"MALLOC_ARENA_MAX": "1"}
# The parent's import path comes first, for tools that live beside the caller's script.
BOOT = "import sys; sys.path[:] = sys.argv[1:]; from dxgraph.runs.local import serve; serve()"


class LocalWorker:
    def __init__(self, assignment: bytes, threads: int) -> None:
        self._assignment = assignment
        self._process = subprocess.Popen(
            [sys.executable, "-c", BOOT, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=dict.fromkeys(THREAD_VARIABLES, str(threads)) | ONE_HEAP | dict(os.environ),
            start_new_session=True,  # Ctrl-C is the parent's to handle
        )
        self._requests: queue.SimpleQueue[tuple[object, Future[Any]] | None] = queue.SimpleQueue()
        threading.Thread(target=self._converse, daemon=True).start()

    def start(self) -> Future[Any]:
        return self._ask(self._assignment)

    def submit(self, case: "Case") -> Future[Any]:
        return self._ask(case)

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        self._requests.put(None)

    def _ask(self, request: object) -> Future[Any]:
        future: Future[Any] = Future()
        self._requests.put((request, future))
        return future

    def _converse(self) -> None:
        assert self._process.stdin and self._process.stdout
        with suppress(OSError), self._process.stdin as outgoing, self._process.stdout as incoming:
            for request, future in iter(self._requests.get, None):
                try:
                    _send(outgoing, request)
                    reply = pickle.load(incoming)
                except (EOFError, OSError, pickle.UnpicklingError):
                    reply = self._loss()
                except Exception as error:  # or the scheduler would wait for ever
                    reply = error
                if isinstance(reply, Exception):
                    future.set_exception(reply)
                else:
                    future.set_result(reply)

    def _loss(self) -> WorkerLostError:
        try:
            code = self._process.wait(5)
        except subprocess.TimeoutExpired:
            return WorkerLostError("it stopped answering")
        cause = f"signal {-code}, {signal.strsignal(-code)}" if code < 0 else f"exit status {code}"
        return WorkerKilledError(cause) if code == -SIGKILL else WorkerLostError(cause)


def serve() -> None:
    """Run cases for the parent. It ends when the parent's pipe closes, even in the middle of a case."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a tool prints must reach neither this pipe nor the parent's --json
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                requests.put(pickle.load(incoming))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    gc.disable()  # what the imports make lives as long as the process, so it need never be searched for cycles
    try:
        assignment = pickle.loads(requests.get())
        assignment.set_up()
    except Exception as error:
        _send(outgoing, error if isinstance(error, DxgraphError) else SetupError(f"A worker cannot start: {error!r}"))
        return
    gc.freeze()
    gc.enable()
    reply = None
    while True:
        _send(outgoing, reply)
        try:
            reply = assignment.run(requests.get())
        except (SetupError, OSError) as error:
            reply = error


def _send(stream: IO[bytes], message: object) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()
