import sys

import pytest

import dxgraph
from dxgraph.runs.journal import encode
from tests.conftest import ROOT


@pytest.mark.parametrize("stored", ["result", "paused-board"])
def test_ctrl_c_is_never_swallowed_while_a_result_is_encoded(stored):
    """Ctrl-C is raised in whichever Python function is running, so each call gets one in turn."""
    result, calls = dxgraph.load(ROOT / "tests/stored/format1" / stored), 0

    def encode_with_interrupt(at):
        def trace(*_):
            nonlocal calls
            if (calls := calls + 1) == at:
                raise KeyboardInterrupt

        earlier = sys.gettrace()
        sys.settrace(trace)
        try:
            encode(result)
        finally:
            sys.settrace(earlier)

    encode(result)  # pydantic may build its serializer on first use
    encode_with_interrupt(None)
    assert calls
    for at in range(1, calls + 1):
        calls = 0
        with pytest.raises(KeyboardInterrupt):
            encode_with_interrupt(at)
