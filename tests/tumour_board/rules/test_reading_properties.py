"""Whatever a report holds, reading it raises nothing and quotes only its words."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dxgraph.tumour_board.extraction import reports
from dxgraph.tumour_board.extraction.identity import identifiers
from dxgraph.tumour_board.extraction.patient import read_history
from dxgraph.tumour_board.extraction.prose import Prose
from dxgraph.tumour_board.sorting import kind_by_content
from dxgraph.tumour_board.staging.tnm import SITES, category_in
from dxgraph.tumour_board.state import DOCUMENT_ROLES
from tests.tumour_board.rules.test_imaging_wording import DEPTH, NODES, SPREAD
from tests.tumour_board.rules.test_pathology_wording import NODES as TALLIES
from tests.tumour_board.rules.test_pathology_wording import TISSUE
from tests.tumour_board.rules.wording import rows

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
SENTENCES = [text for table in (DEPTH, NODES, SPREAD, TALLIES, TISSUE) for _, _, text in rows(table)]
WORDS = sorted({word for sentence in SENTENCES for word in sentence.split()})
ODD = ["\n", "\n\n", "**", "_", "İ", "²/³", "٣/٥ nodes", "ﬁ", "\u00a0", "999/999", "…"]


def read_all(text, site="stomach"):
    prose = Prose(text)
    kind_by_content(prose, [])
    identifiers(prose)
    claims = [claim for role in DOCUMENT_ROLES for claim in reports.read_report(prose, role, site)]
    return [*claims, *read_history(prose), *reports.read_retold(prose, site)]


@seeded
@given(
    st.lists(st.sampled_from(WORDS) | st.sampled_from(SENTENCES) | st.sampled_from(ODD) | st.text(max_size=6)),
    st.sampled_from([*SITES, None]),
)
def test_every_quote_is_in_the_text_and_every_category_exists(pieces, site):
    text = " ".join(pieces)
    for claim in read_all(text, site):
        assert claim.quote.strip() and claim.quote in text
        if claim.name in ("t", "n", "m", "pt", "pn", "pm"):
            assert category_in(claim.name[-1], claim.value) == claim.value


@seeded
@given(
    st.sampled_from([row for table in (DEPTH, NODES, SPREAD) for row in rows(table)]),
    st.sampled_from(["  ", "\t", "\u00a0"]),
)
def test_spacing_and_a_signature_change_no_category(row, space):
    def categories(text):
        claims = reports.read_report(Prose(text), "radiology", row[0])
        return {(claim.name, claim.value) for claim in claims if claim.name in ("t", "n", "m")}

    assert categories(f"CT REPORT\n\n{row[2].replace(' ', space)}\n\nSigned: Dr A. Example") == categories(row[2])


@pytest.mark.parametrize(
    "piece",
    [
        "a", " ", "1/", "(", "pT3 ", "no ", "Name: Aa ", "HER2 MLH1 ", "lymph nodes 1/2 ", "it invades the serosa, ",
        "Two enlarged perigastric nodes. Another enlarged node. ", "Liver metastasis? No cancer of the colon.\n",
    ],
)  # fmt: skip
def test_repetitive_text_is_read_with_true_quotes(piece):
    text = piece * (6400 // len(piece))
    assert [claim for claim in read_all(text) if claim.quote not in text] == []
