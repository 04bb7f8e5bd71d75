"""Small cohorts that need no network: drawn disc masks, and a tool that misbehaves on request."""

import csv
import json
import pickle
from concurrent.futures import Future

import numpy as np
from PIL import Image

from dxgraph.core.limits import Limit
from dxgraph.core.plan import Indicator, Plan, Step
from dxgraph.tools.registry import load_registry


def draw_mask(path, ratio):
    rows, columns = np.ogrid[:160, :160]
    distance = np.hypot(rows - 80, columns - 80)
    Image.fromarray((distance < 60).astype(np.uint8) + (distance < 60 * ratio)).save(path)
    return path.name


def write_csv(path, rows):
    with path.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.DictWriter(stream, list(dict.fromkeys(name for row in rows for name in row)))
        writer.writeheader()
        writer.writerows(rows)
    return path


def read_lines(run):
    return [json.loads(line) for line in (run / "results.jsonl").read_text().splitlines()]


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def step_for(output):
    action = load_registry().producers(output)[0]
    return Step(object=action.takes[0], tool=action.tool, action=action.name, output=output)


def write_plan(path, cut=0.7):
    """The cup-to-disc ratio of a given mask, with the pressure in support."""
    plan = Plan(
        condition="glaucoma",
        steps=[step_for(name) for name in ("disc_cup", "vcdr", "iop")],
        indicators=[
            Indicator(name="vcdr", abnormal=Limit(op=">=", value=cut), required=True),
            Indicator(name="iop", unit="mmHg", abnormal=Limit(op=">", value=21), supportive=True, weight=0.3),
        ],
    )
    path.write_text(plan.to_yaml())
    return path


def outcomes(run):
    """Everything about each case but how long it took."""
    lines = read_lines(run)
    for line in lines:
        for entry in line["trace"]:
            del entry["seconds"]
    return lines


class InlineWorker:
    """Runs cases in this process, sparing a test the seconds that a real worker takes to start."""

    ran: list[str]

    def __init__(self, assignment, threads):
        self.assignment = pickle.loads(assignment)

    def start(self):
        return self._done(lambda: None)

    def submit(self, case):
        self.ran.append(case.id)
        return self._done(lambda: self.assignment.run(case))

    def kill(self):
        pass

    def _done(self, work):
        future = Future()
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)
        return future


def run_inline(monkeypatch):
    """The list that the id of each case run is added to."""
    monkeypatch.setattr(InlineWorker, "ran", [], raising=False)
    monkeypatch.setattr("dxgraph.runs.batch.LocalWorker", InlineWorker)
    monkeypatch.setattr("dxgraph.runs.batch.default_workers", lambda job: 1)  # so that cases run in order
    return InlineWorker.ran
