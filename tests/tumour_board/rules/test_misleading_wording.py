"""Wording that holds a finding's usual words and means something else. The first cell names the finding."""

import pytest

from tests.tumour_board.cases import hold, values
from tests.tumour_board.rules.wording import read, rows

OTHER_PEOPLE = """
metastasis | X | A colleague died of liver metastases last year.
metastasis | X | Another patient who had liver metastases frightened him.
metastasis | X | His lodger has liver metastases.
metastasis | X | She believes that she has liver metastases.
metastasis | X | The referral states "liver metastases, lung metastases".
metastasis | X | There are liver metastases. That entry was made in error.
metastasis | X | He has a stage IV sacral sore.
metastasis | liver | This gentleman has liver metastases.
"""
DENIALS = """
n | X | No comment can be made on the lymph nodes.
n | X | No biopsy of the lymph nodes was taken.
m | X | Hopefully there are no distant metastases.
m | X | No treatment for distant metastases has been given.
m | X | MRI liver: no metastases.
n | X | CT head: no enlarged lymph nodes.
n | X | No enlarged lymph nodes. There is a 12 mm deposit beside the left gastric artery.
m | M0 | Reassuringly there are no distant metastases.
"""
DEPTH = """
t | X | Serosal involvement: not assessable on this study.
t | X | The tumour extends around the pancreas.
t | X | The tumour invades the muscularis propria. It also invades the falciform.
t | X | The tumour invades the pancreas. The pancreas is not invaded.
t | T3 | The tumour reaches the muscularis propria and extends through it.
t | X | Staged as T2 at first, and upgraded to T3.
t | T4b | The tumour abuts the pancreas, which is invaded by tumour.
"""
NODES = """
n | N2 | Enlarged nodes: two perigastric, one coeliac and one left gastric.
n | N+ | There are two enlarged perigastric nodes. A further three lie along the splenic artery.
n | X | Enlarged perigastric nodes are attributed to the stent.
"""
ULTRASOUND = """
t | T2 | EUS: the tumour involves the first four layers.
t | T3 | EUS: the tumour has pseudopodia.
n | X | EUS: the stricture could not be passed. No lymph nodes were seen.
"""
TISSUE = """
pn | X | Gastrectomy. 3 of 20 lymph nodes contain pigment.
pn | N1 | Gastrectomy. 18 of 20 lymph nodes are clear.
pt | T0 | Gastrectomy after FLOT. No residual carcinoma. Complete response.
pt | T2 | Gastrectomy. The earlier biopsy was staged pT1. The carcinoma invades the muscularis propria.
ras | X | KRAS mutation: cancelled.
ras | mutant | KRAS mutation: present.
her2 | X | HER2 3+ staining is cytoplasmic only.
"""


@pytest.mark.parametrize(
    ("role", "table"),
    [
        pytest.param("notes", OTHER_PEOPLE, id="other people"),
        pytest.param("radiology", DENIALS, id="denials"),
        pytest.param("radiology", DEPTH, id="depth"),
        pytest.param("radiology", NODES, id="nodes"),
        pytest.param("endoscopy", ULTRASOUND, id="ultrasound"),
        pytest.param("pathology", TISSUE, id="tissue"),
    ],
)
def test_only_what_is_said_is_read(role, table):
    given = [[name, read(text, role, "stomach").get(name, "X"), text] for name, _, text in rows(table)]
    assert [row for row in given if row not in rows(table)] == []


def test_a_positive_needle_in_a_note_reopens_a_clear_scan(tmp_path):
    scan = "CT: the gastric tumour extends into the perigastric fat. No enlarged nodes. No distant metastases."
    result = hold(tmp_path, ct=scan, notes="Gastric cancer. FNA of a perigastric node was positive for malignancy.")
    assert values(result, "n") != ["N0"]
