"""Which result counts: specimens, versions, dates, and results that cannot be put in order."""

import json

import pytest

from dxgraph.core.errors import InputError
from dxgraph.inputs.labs.panel import latest_values
from dxgraph.inputs.labs.reader import read_labs, read_latest_values
from dxgraph.inputs.labs.values import normalise_all

HEAD = "date,test,value,unit,specimen,status\n"
LOW = "2025-03-01,Neutrophils,0.6,10^9/L,,\n"
MESSAGE = "MSH|^~\\&|LAB||||20250314||ORU^R01|1|P|2.5\rPID|1||77||Example^Ann||19500102|F\r"
BLOOD = "OBR|1||||||202503010900\rOBX|1|NM|^Neutrophils||0.6|10*9/L|||||F\r"


def observation(value, day="2025-03-01", code=None, **more):
    coding = {"coding": [{"system": "http://loinc.org", "code": code}]} if code else {}
    return {
        "resourceType": "Observation",
        "code": {"text": "Neutrophils", **coding},
        "effectiveDateTime": day,
        "valueQuantity": {"value": value, "unit": "10*3/uL"},
    } | more


def bundle(*resources):
    return json.dumps({"resourceType": "Bundle", "entry": [{"resource": resource} for resource in resources]})


def panel(folder, sex=None, **files):
    values = []
    for stem, text in files.items():
        (path := folder / f"{stem}.txt").write_text(text, "utf-8")
        values += normalise_all(read_labs(path).results, path.name, sex)
    return latest_values(values)


ASCITES = {"resourceType": "Specimen", "id": "s", "type": {"text": "Ascitic fluid"}}
LOW_COUNT_STANDS = {
    "specimen column": HEAD + LOW + "2025-03-09,Neutrophils,4,10^9/L,Ascitic fluid,\n",
    "specimen in the first row": HEAD + LOW + "2025-03-09,Albumin,12,g/L,Ascites,\n,Neutrophils,4,10^9/L,,\n",
    "section row": HEAD + LOW + "2025-03-09,Pleural fluid,,,,\n,Neutrophils,4,10^9/L,,\n",
    "date carried down": HEAD
    + "2025-02-01,Neutrophils,4,10^9/L,,\n2025-03-01,Hb,9,g/dL,,\n,Neutrophils,0.6,10^9/L,,\n",
    "short name": HEAD + "2025-02-01,Neutrophils,4,10^9/L,,\n2025-03-01,Abs Neuts,0.6,10^9/L,,\n",
    "corrected first": HEAD + "2025-03-01,ANC,0.6,10^9/L,,Corrected\n2025-03-01,ANC,6,10^9/L,,Final\n",
    "withdrawn": HEAD + LOW + "2025-03-09,ANC,4,10^9/L,,Final\n2025-03-09,ANC,4,10^9/L,,Entered in error\n",
    "cancelled that day": HEAD + "2025-02-01,ANC,4,10^9/L,,\n" + LOW + "2025-03-01,ANC,,,,Cancelled\n",
    "share in a wide table": "Date,WBC (10^9/L),Neutrophils (%)\n2025-03-01,4,15\n",
    "OBR-15": MESSAGE + BLOOD + "OBR|2||||||20250309||||||||PRT&Peritoneal fluid\rOBX|1|NM|^Neutrophils||4|10*9/L\r",
    "SPM-4": MESSAGE + BLOOD + "OBR|2||||||20250309\rOBX|1|NM|^Neutrophils||4|10*9/L\rSPM|1|||UR\r",
    "wrong patient": MESSAGE + BLOOD + "OBR|2||||||202503090800\rOBX|1|NM|^ANC||4|10*9/L\rOBX|1|NM|^ANC||||||||W\r",
    "FHIR specimen": bundle(
        observation(0.6), observation(4, "2025-03-09", specimen={"reference": "Specimen/s"}), ASCITES
    ),
    "FHIR report's specimen": bundle(
        *(observation(0.6), observation(4, "2025-03-09", id="o"), ASCITES),
        {
            "resourceType": "DiagnosticReport",
            "specimen": [{"reference": "Specimen/s"}],
            "result": [{"reference": "Observation/o"}],
        },
    ),
    "FHIR version": bundle(
        observation(0.6, id="o", meta={"versionId": "2"}), observation(6, id="o", meta={"versionId": "1"})
    ),
    "FHIR retraction": bundle(
        observation(4, "2025-03-09", id="o", status="entered-in-error"),
        observation(4, "2025-03-09", id="o"),
        observation(0.6),
    ),
    "heading": "Bloods 1 March 2025\nNeutrophils 0.6 x10^9/L\n\nAscitic fluid, 9 March 2025\nNeutrophils 4 x10^9/L\n",
    "in a sentence": "2025-03-01: neutrophils 0.6 x10^9/L.\n2025-03-09 ascitic tap: albumin 12 g/L, ANC 4.",
    "a course": "Neutrophils were 4.1 x10^9/L last week but are now 0.6.",
    "cumulative": "Test  2025-03-01  2025-02-01\nNeutrophils  x10^9/L  0.6  4.1  2-7.5\n",
    "any verb": "ANC has slumped from 4.1 to 0.6 x10^9/L.",
    "arrows": "ANC 4.1 -> 2.0 -> 0.6",
    "today first": "Neutrophils 0.6 today (4.1 last week).",
    "baseline": "Neuts (baseline 4.1) now 0.6 x10^9/L",
    "a year": "2025-03-01: ANC 0.6.\nANC was 4.1 in 2019.",
    "previous and current": "Test  Previous  Current  Units\nANC  4.1  0.6  x10^9/L\n",
    "current and previous": "Test | Current | Previous\nANC | 0.6 | 4.1\n",
    "columns of a table": "test,previous,current,unit\nANC,4.1,0.6,10^9/L\n",
    "a repeat column": "test,result,repeat,unit\nANC,4.1,0.6,10^9/L\n",
    "amended": "Collected 2025-03-01\nANC 6.0 x10^9/L\nAMENDED REPORT\nANC 0.6 x10^9/L\n",
}


@pytest.mark.parametrize("name", LOW_COUNT_STANDS)
def test_the_low_blood_count_stands(tmp_path, name):
    count = panel(tmp_path, labs=LOW_COUNT_STANDS[name])["neutrophils"]
    assert (count.value, count.rivals) == (0.6, ())


@pytest.mark.parametrize(
    "files",
    [
        {"a": HEAD + "2025-03-01,ANC,4,10^9/L,,\n2025-03-09,Neutrophile Granulozyten,0.4,10^9/L,,\n"},
        {"a": HEAD + "2025-03-01,ANC,4,10^9/L,,\n2025-03-09,ANC,critically low,,,\n"},
        {"a": HEAD + "2025-03-01,ANC,4,10^9/L,,\n2025-03-09,WBC,0.9,10^9/L,,\n"},
        {"a": bundle(observation(4), observation(0.4, "2025-03-09", code="99999-9"))},
        {"a": "2025-03-01: ANC 4.0\n2025-03-09: Granulozyten 0.4 /nl"},
        {"a": "2025-03-01: ANC 4.0\n2025-03-09: ANC crashed precipitously to 0.4"},
    ],
    ids=range(6),
)
def test_what_may_be_a_later_result_is_kept_as_a_rival(tmp_path, files):
    count = panel(tmp_path, **files)["neutrophils"]
    assert count.value == 4 and len(count.rivals) == 1


@pytest.mark.parametrize(
    "text",
    [
        "ANC    4.0    2.0    0.4",
        "ANC 4.0 x10^9/L, spurious",
        "Week 6\nANC 0.4\nWeek 2\nANC 4.0",
        HEAD + "2025-03-01,ANC,4,10^9/L,,\n2025-03-09,ANC rerun,0.4,10^9/L,,\n",
    ],
)
def test_values_that_nothing_puts_in_order_give_no_latest(tmp_path, text):
    count = panel(tmp_path, a=text)["neutrophils"]
    assert count.value is None and count.problem


def test_a_familiar_test_or_an_older_one_is_no_rival(tmp_path):
    rows = "2025-02-01,Xyz,1,U/L,,\n2025-03-01,ANC,4,10^9/L,,\n2025-03-01,Abc,1,U/L,,\n2025-03-09,MCV,90,fL,,\n"
    assert panel(tmp_path, a=HEAD + rows)["neutrophils"].rivals == ()


@pytest.mark.parametrize("low", ["ANC 0.6", "02/04/2025: ANC 0.6", "2025-03-04: ANC 0.6"])
def test_between_files_that_cannot_be_ordered_the_worse_counts(tmp_path, low):
    normal = "2025-03-04: ANC 4.0"
    assert panel(tmp_path, a=low, b=normal)["neutrophils"].value == 0.6
    assert panel(tmp_path, a=normal, b=low)["neutrophils"].value == 0.6


def test_a_diagnosis_gets_no_value_where_the_latest_is_unclear(tmp_path):
    (path := tmp_path / "labs.csv").write_text(
        "test,value,unit\nSodium,120,mmol/L\nSodium,140,mmol/L\nZinc,9,µmol/L\n", "utf-8"
    )
    sodium, zinc = read_latest_values(path)
    assert sodium.value is None and "which is the later" in sodium.problem
    assert (zinc.name, zinc.label, zinc.value, zinc.unit) == (None, "Zinc", 9, "µmol/L")


def test_mean_cell_haemoglobin_is_not_haemoglobin(tmp_path):
    text = "Haemoglobin 7.1 g/dL\nMean cell haemoglobin 24 pg\nMean corpuscular haemoglobin concentration 21 g/dL\n"
    assert (hb := panel(tmp_path, a=text)["haemoglobin"]).value == 7.1 and not hb.rivals


def test_bilirubin_without_a_unit_follows_the_creatinine_or_its_range(tmp_path):
    assert panel(tmp_path, a="Cr 78, bili 34")["bilirubin"].shown == "1.99 mg/dL"
    assert panel(tmp_path, a="Cr 0.9, bili 4.5")["bilirubin"].shown == "4.5 mg/dL"
    assert panel(tmp_path, a="Bilirubin 34 (3-21)")["bilirubin"].shown == "1.99 mg/dL"


@pytest.mark.parametrize(("sex", "flag"), [("male", "low"), ("female", "normal")])
def test_the_range_that_fits_the_patient_counts(tmp_path, sex, flag):
    ranges = [
        {"low": {"value": 0.5}, "high": {"value": 1}, "age": {"high": {"value": 12, "code": "a"}}},
        {"low": {"value": 3}, "high": {"value": 8}, "appliesTo": [{"text": "Male"}]},
        {"low": {"value": 2}, "high": {"value": 7}, "appliesTo": [{"coding": [{"code": "248152002"}]}]},
    ]
    for text in (bundle(observation(2.5, referenceRange=ranges)), "test,value,range\nANC,2.5,M: 3-8; F: 2-7\n"):
        assert panel(tmp_path, sex, a=text)["neutrophils"].flag == flag


@pytest.mark.parametrize(
    "text",
    [
        "name,mrn,test,value\nAnn Example,77,Hb,9\n",
        MESSAGE + BLOOD,
        bundle(observation(4, subject={"identifier": {"value": "77"}, "display": "Ann Example"})),
    ],
    ids=["table", "hl7", "fhir"],
)
def test_a_file_says_whose_it_is(tmp_path, text):
    (path := tmp_path / "labs.txt").write_text(text)
    assert (read_labs(path).names, read_labs(path).record_numbers) == ({"Ann Example"}, {"77"})


@pytest.mark.parametrize(
    "subjects",
    [
        ({"identifier": {"value": "1"}}, {"identifier": {"value": "2"}}),
        ({"display": "Ann Example"}, {"display": "Bob Example"}),
        ({"reference": "Patient/1/_history/1"}, {"reference": "Patient/2/_history/1"}),
        ({"reference": "Patient/1"}, {"identifier": {"value": "2"}}),
    ],
    ids=range(4),
)
def test_two_subjects_are_refused_however_they_are_named(tmp_path, subjects):
    with pytest.raises(InputError, match="several"):
        panel(tmp_path, a=bundle(*(observation(4, subject=subject) for subject in subjects)))


def test_words_such_as_today_put_undated_results_in_order(tmp_path):
    text = "Today\nANC 0.6 x10^9/L\n\nOn admission\nANC 4.1 x10^9/L\n"
    assert panel(tmp_path, labs=text)["neutrophils"].value == 0.6
