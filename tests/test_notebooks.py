import json
import shutil

import pytest

from tests.conftest import ROOT

NOTEBOOKS = {path.stem: path for path in sorted((ROOT / "notebooks").glob("*.ipynb"))}
# What must hold once each has run on its own samples.
CLAIMS = {
    "1-first-diagnosis": "result.answer is False and unseen.answer is None and dxgraph.load(waiting.folder).answer",
    "2-your-own-guideline": "[limit.abnormal.value for limit in plan.indicators] == [0.75, 24] and result.answer",
    "3-heart": "all(abs(result.finding(name).value / truth[name] - 1) < 0.02 for name in truth) and doubtful.warnings",
    "4-ct-questions": "[a.answer for a in answers if not isinstance(a.answer, float | str)] == [1, 1, 1, None, None]",
    "5-tumour-board": "(result.finding('m').value, reviewed.finding('m').value) == ('M0', 'M1')",
    "6-evaluate-a-cohort": "evaluation.cases == 30 and evaluation.overall['vcdr'].metrics['mae'].value < 0.03",
    "7-conversation": "chat.result.finding('iop').value == 41 and chat.result.task == 'glaucoma'",
}
# A folder of the labelled data, and what must hold then.
REAL = {
    "1-first-diagnosis": ("fundus/images", "result.status == 'decided'"),
    "3-heart": ("heart/echo", "dxgraph.diagnose('heart', **study).finding('edv').value > 20"),
    "4-ct-questions": ("ct/raw/ts_b_dicom", "any(one.status == 'decided' for one in answers)"),
    "5-tumour-board": ("gi/cases/*", "result.status == 'decided'"),
    "6-evaluate-a-cohort": ("fundus", "evaluation.statuses['failed'] == 0 < evaluation.cases"),
}


def test_notebooks_are_stored_without_outputs():
    assert NOTEBOOKS.keys() == CLAIMS.keys()
    for path in NOTEBOOKS.values():
        cells = json.loads(path.read_text("utf-8"))["cells"]
        assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells), path.name


@pytest.fixture
def run(tmp_path, monkeypatch):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    for name in ("TMPDIR", "IPYTHONDIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("DXGRAPH_OFFLINE", "1")
    shutil.copy(ROOT / "notebooks/samples.py", tmp_path)

    def run(name, claim, parameters=""):
        notebook = nbformat.read(NOTEBOOKS[name], as_version=4)
        (settable,) = (cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", ()))
        settable.source += f"\n{parameters}"
        notebook.cells.append(nbformat.v4.new_code_cell(f"assert {claim}"))
        nbclient.NotebookClient(notebook, startup_timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
        nbformat.write(notebook, tmp_path / "executed.ipynb")
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
        # A view that fails is only reported: Jupyter falls back on the object's repr.
        assert not [output.evalue for output in outputs if output.output_type == "error"]
        assert any("<iframe" in output.get("data", {}).get("text/html", "") for output in outputs)

    return run


@pytest.mark.slow
@pytest.mark.parametrize("name", CLAIMS)
def test_a_notebook_runs_from_a_fresh_clone(run, name):
    run(name, CLAIMS[name])


@pytest.mark.slow
@pytest.mark.parametrize("name", REAL)
def test_a_notebook_takes_a_folder_of_real_data(run, name, shared_data):
    pattern, claim = REAL[name]
    folder = min(path for path in shared_data.glob(pattern) if path.is_dir())
    run(name, claim, f"FOLDER, CASES = {str(folder)!r}, 6")
