"""The parsers of questions, criteria and laboratory results take any text: they read it or refuse it."""

import contextlib
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dxgraph.core.errors import InputError
from dxgraph.inputs.labs.reader import read_labs
from dxgraph.inputs.labs.values import normalise
from dxgraph.spatial.questions.query import NotUnderstood
from tests.spatial.questions.test_questions import read as read_question

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=80)

SIGNS = [*"<>≥=-–.,:;|()[]/%?\"'*#^\t\n", "0", "1", "0.7", "1,5", "21", "1e999", "²", "½", "٣", "İ", "9" * 400]
QUESTION_WORDS = (
    "is,the,liver,left kidney,kidneys,aorta,L3,left of,above,between,and,or,not,both,which,larger than,visible,"
    "how far,from,volume,diameter,cm,mL,twice,it"
)
LABORATORY_WORDS = (
    "Test,Result,Unit,Date,Range,Hb,Creatinine,Neutrophils,WBC,CEA,g/L,µmol/L,10^9/L,/uL,H,pending,01/02/2024,"
    "2024-13-45,31.01.24"
)
LABORATORY_STARTS = {
    "a.txt": "",
    "a.csv": "Test,Result,Unit,Range,Date\nHb,",
    "a.hl7": "MSH|^~\\&|LAB||||20240101||ORU^R01|1|P|2.5\rOBX|1|NM|718-7^Hb^LN||",
}


def salad(words):
    """The parser's own vocabulary in any order gets further into it than random letters do."""
    pieces = st.tuples(st.sampled_from(words.split(",")) | st.sampled_from(SIGNS), st.sampled_from([" ", " ", ""]))
    return st.lists(pieces.map("".join), max_size=16).map("".join)


def laboratory_values(path, text):
    path.write_text(LABORATORY_STARTS[path.name] + text, encoding="utf-8")
    with contextlib.suppress(InputError):
        return [normalise(raw, path.name, "female") for raw in read_labs(path).results]
    return []


@seeded
@given(text=salad(QUESTION_WORDS), start=st.sampled_from(["", "Is the liver ", "Is the liver larger than "]))
def test_any_question_is_read_or_not_understood(text, start):
    with contextlib.suppress(NotUnderstood):
        query = read_question(start + text)
        assert query.names
        assert query.limit is None or math.isfinite(query.limit)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("labs")


@pytest.mark.parametrize("name", LABORATORY_STARTS)
@settings(seeded, max_examples=50)
@given(text=salad(LABORATORY_WORDS))
def test_any_laboratory_file_gives_finite_values_or_is_refused(folder, name, text):
    assert all(one.value is None or math.isfinite(one.value) for one in laboratory_values(folder / name, text))


@settings(seeded, max_examples=50)
@given(tenths=st.integers(50, 190), mark=st.sampled_from(".,"), per_litre=st.booleans())
def test_any_haemoglobin_reads_back(folder, tenths, mark, per_litre):
    written = f"{tenths} g/L" if per_litre else f"{tenths // 10}{mark}{tenths % 10} g/dL"
    [value] = laboratory_values(folder / "a.txt", f"Haemoglobin: {written}\n")
    assert value.value == pytest.approx(tenths / {"g/dL": 10, "g/L": 1}[value.unit])


@pytest.mark.parametrize("piece", [" ", "1", "1,", "(", "\n", "-", "|", "a", "Hb 1 "])
def test_repetitive_laboratory_text_gives_finite_values_or_is_refused(folder, piece):
    for name in LABORATORY_STARTS:
        values = laboratory_values(folder / name, f"Hb {piece * (30_000 // len(piece))}")
        assert all(one.value is None or math.isfinite(one.value) for one in values)
