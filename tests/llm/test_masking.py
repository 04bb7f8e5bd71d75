import json
import logging
from pathlib import Path

import numpy as np
import pytest

import dxgraph
from benchmarks.masking import has_leaked, score
from dxgraph.core.hub import ModelUnavailableError
from dxgraph.llm.masking import mask_identifiers, ner
from dxgraph.llm.masking.ner import load_model
from tests.llm.scripted import ScriptedModel

KNOWN_LEAKS = 1  # "Aram", an unlisted name that is in the dictionary, at the start of a sentence
LETTERS = [json.loads(line) for line in Path(__file__).with_name("letters.jsonl").read_bytes().splitlines()]


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Patient: Jane Roe  DOB: 03/04/1961  MRN: A12-3456", "Patient: [NAME]  DOB: [DOB]  MRN: [ID]"),
        (
            "Name: ROE, JANE Age: 63\nMrs Roe has pain. Jane smokes.",
            "Name: [NAME] Age: 63\nMrs [NAME] has pain. [NAME] smokes.",
        ),
        ("**Patient name:** José van der Berg", "**Patient name:** [NAME]"),
        ("| Name | Jane O'Roe |", "| Name | [NAME] |"),
        ("Jane Roe is a 63-year-old woman, born 4 March 1961.", "[NAME] is a 63-year-old woman, born [DOB]."),
        ("pt rajesh venkataraman rang, ask for wife meena", "pt [NAME] rang, ask for wife [NAME]"),
        ("PATIENT: NGUYEN, THI BICH   ECOG 1", "PATIENT: [NAME]   ECOG 1"),
        ("PATIENT: ROE, JANE ECOG 1 NKDA", "PATIENT: [NAME] ECOG 1 NKDA"),
        ("Signed by Dr. A. B. Okafor", "Signed by Dr. [NAME]"),
        ("NHS number 943 476 5919, SSN 078-05-1120", "NHS number [ID], SSN [ID]"),
        ("Call (555) 010-2345 or +44 20 7946 0958, j.roe@example.org", "Call [PHONE] or [PHONE], [EMAIL]"),
        ("Address: 4 Elm Close, Leeds\nLives at 12 Old Mill Road.", "Address: [ADDRESS]\nLives at [ADDRESS]."),
        (
            "patient name: jane roe\nDate of Birth (DD/MM/YYYY): 04/03/1961",
            "patient name: [NAME]\nDate of Birth (DD/MM/YYYY): [DOB]",
        ),
        ("PATIENT NAME   JANE ROE   MR#: 445566", "PATIENT NAME   [NAME]   MR#: [ID]"),
        ("Patient Name - Jane Roe; Hosp No: RX1234567", "Patient Name - [NAME]; Hosp No: [ID]"),
        ("Name:\nJane Roe\nBirthdate:\nMarch 1961\nMRN:\n44 55 66", "Name:\n[NAME]\nBirthdate:\n[DOB]\nMRN:\n[ID]"),
        ("Name,Jane Roe\nDOB,1961-03-04\nMRN,445566", "Name,[NAME]\nDOB,[DOB]\nMRN,[ID]"),
        ("Jane Roe, 63F, came with her daughter Mary Smith.", "[NAME], 63F, came with her daughter [NAME]."),
        ("Patient Jane Roe (Med Rec No. 445566) and MR. JOHN DOE", "Patient [NAME] (Med Rec No. [ID]) and MR. [NAME]"),
        ("Of 221B Baker Street, London NW1 6XE.", "Of [ADDRESS]."),
        (
            'name,dob,mrn,test,value\n"Roe, Jane",1961-03-04,445566,Hb,9.1\nRoe was fasting.',
            "name,dob,mrn,test,value\n[NAME],[DOB],[ID],Hb,9.1\n[NAME] was fasting.",
        ),
        (
            "| Patient | Test | Value |\n|---|---|---|\n| Jo Roe | Hb | 9.1 |",
            "| Patient | Test | Value |\n|---|---|---|\n|[NAME]| Hb | 9.1 |",
        ),
        ("OKAFOR, Ada 71y F RX1234567 03.Feb.1953\nAda is well.", "[NAME] 71y F [ID] [DOB]\n[NAME] is well."),
        ("Lab no: H24-01833, insurer's card BUP/88213/04", "Lab no: [ID], insurer's card [ID]"),
        ("22 Church Lane\nLittle Snoring\nNorfolk\nNR21 0HZ\n\nCEA 4", "[ADDRESS]\n\nCEA 4"),
        ("Kind regards\n\nT. Wojcik\nConsultant Surgeon", "Kind regards\n\n[NAME]\nConsultant Surgeon"),
        ("Discussed with Priya Raman. Xiaoming agrees.", "Discussed with [NAME]. [NAME] agrees."),
        ("Mrs Ward and Mr He came with Ann Lane.", "Mrs [NAME] and Mr [NAME] came with [NAME]."),
        ("Mr Roe, WBC 11200, Hb 118 112 96", "Mr [NAME], WBC 11200, Hb 118 112 96"),
        ("Mr Lynch has Lynch syndrome.", "Mr [NAME] has Lynch syndrome."),
        ("Mrs Small has Small bowel obstruction.", "Mrs [NAME] has Small bowel obstruction."),
        ("seen w/ wife maureen, d/w dr patel", "seen w/ wife [NAME], d/w dr [NAME]"),
        ("Work line 520-555-0175 x204, or 0251/555 01-274.", "Work line [PHONE], or [ID]."),
        ("Seen with J.W. van 't Hoff-de Bruijn today.", "Seen with [NAME] today."),
        ("Mr Dwight Rasmussen III and Mrs Concetta Di Pasquale", "Mr [NAME] and Mrs [NAME]"),
        ("Name: Mr. Venkatesh Subbaraman", "Name: Mr. [NAME]"),
        ("Lives at Blk 214 Serangoon Ave 4 #09-117 with his son.", "Lives at [ADDRESS] #[ID] with his son."),
        ("Sent to 7745 Township Road 212 today.", "Sent to [ADDRESS] today."),
        ("Wilgenlaan 112-II, 3742 XK Baarn", "[ADDRESS] [NAME]"),
        ("Approved as ONC-5528-A.\nFolder: 148 226 903", "Approved as [ID].\nFolder: [ID]"),
        ("That is W-O-J-C-I-K, on oh seven seven double oh, nine six one.", "That is [ID], on [ID]."),
        (
            "Of 4 Elm Close, CRP 186, Hb 91. MRN 445566, 3 weeks on.",
            "Of [ADDRESS], CRP 186, Hb 91. MRN [ID], 3 weeks on.",
        ),
        ("mrn,hb,plt,ca199\n445566,134,250,18400", "mrn,hb,plt,ca199\n[ID],134,250,18400"),
        ("PID|1||123^^^H||ROE^JANE||19610304|F\nOBX|1|NM|Hb||9.1", "PID|[ID]\nOBX|1|NM|Hb||9.1"),
    ],
)
def test_identifiers_are_masked(text, masked):
    assert mask_identifiers(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "Patient: 63-year-old man with Barrett's oesophagus. MR Pelvis on 2024-03-04: T3 N1, 3/14 nodes.",
        "Platelets 150000, CEA 12.5 ng/mL, CA 19-9 1200, ratio 0.123456789.",
        "Test name: Haemoglobin. Signet ring cell: 40%. The patient is a 70 year old.",
        "Name,Value,Unit\nHaemoglobin,9.1,g/dL\nPlatelets,150,10^9/L",
        "Patient Information\nName:\nIndication: Dysphagia. Moderate MR. Liver normal.",
        "In this patient CT Chest is clear.",
        "Platelets 250 310 280. Grew Klebsiella pneumoniae. St Mark's solution. Inj. Emeset.",
        "pT3 N1 Mx. SPECIMEN: B. Gastric wall, block 7-15. K-ras mutated. History of GERD. Invasion is Absent.",
        "Siewert II, Lauren intestinal type, Forrest Ib, Child-Pugh A. Ivor Lewis planned. Lu-177 DOTATATE later.",
        "KRAS c.35G>A (p.G12D), NM_004985.5. 50.4Gy/28#. CA19-9 125431 U/mL. BP 130/80. pT3N1bM0 R0. Seen 12/03/2025.",
        "ATP7B H1069Q. AE1/AE3 and CK7/CK20 positive. KEYNOTE-859. Ferritin 12480. Sodium 138 140 141. TIMI 3.",
        "Ref range 13.0-17.0. Ref 150-400. H. Pylori negative. Started Capecitabine, T4 5FU. Ramipril stopped.",
    ],
)
def test_clinical_text_is_left_alone(text):
    assert mask_identifiers(text) == text


@pytest.mark.parametrize("piece", ["A", "Aa ", "1", "1 ", "a.", "Name: ", " ", "Dr ", ",", '",', "mrn,a,b\n", "1 Aa "])
def test_no_pattern_hangs_on_repetitive_text(piece):
    assert mask_identifiers(piece * (10_000 // len(piece)) + "\n\nMRN 445566").endswith("[ID]")


def test_letters_lose_their_identifiers_and_keep_their_findings():
    counts = score(LETTERS, show=True)
    assert counts["identifiers"] > 900 and counts["leaked"] <= KNOWN_LEAKS and counts["lost"] == 0


def test_the_scorer_notices_a_leak_and_a_loss():
    letter = {"text": "MRN 445566. A cough.", "identifiers": ["A cough"], "clinical": ["445566"]}
    assert score([letter]) == {"identifiers": 1, "leaked": 1, "clinical": 1, "lost": 1}


def test_without_the_name_model_every_doubtful_word_is_masked_and_that_is_said(monkeypatch, caplog):
    def unavailable(*args, **kwargs):
        raise ModelUnavailableError("offline")

    monkeypatch.setattr(ner, "download_files", unavailable)
    monkeypatch.setattr(ner, "load_model", load_model.__wrapped__)
    with caplog.at_level(logging.WARNING):
        assert mask_identifiers("A mass, pT3.") == "A mass, pT3." and not caplog.text
        assert mask_identifiers("Takes Symbicort.") == "Takes [NAME]."
    assert "every word that might be a name is masked" in caplog.text


@pytest.fixture
def name_model():
    return load_model(False) or pytest.skip("the name model cannot be downloaded")


@pytest.mark.slow
def test_the_name_model_tells_a_name_from_a_rare_term(name_model):
    text = "She takes Symbicort. Xiaoming drives her from Ilkley. Keine Lebermetastasen."
    assert mask_identifiers(text) == "She takes Symbicort. [NAME] drives her from [ADDRESS]. Keine Lebermetastasen."
    counts = score(LETTERS, show=True)
    assert counts["leaked"] <= KNOWN_LEAKS and counts["lost"] == 0


@pytest.mark.slow
def test_the_name_model_computes_what_transformers_does(name_model):
    transformers = pytest.importorskip("transformers")
    folder = ner.download_files(ner.REPOSITORY, ner.FILES, offline=True, revision=ner.REVISION)[0].parent
    inputs = transformers.AutoTokenizer.from_pretrained(folder)("Ada Okafor lives in Leeds.", return_tensors="pt")
    logits = transformers.AutoModelForTokenClassification.from_pretrained(folder)(inputs["input_ids"]).logits
    expected = logits[0].softmax(-1).detach().numpy()
    assert np.allclose(name_model.probabilities(inputs["input_ids"][0].tolist()), expected, atol=1e-4)


def test_no_identifier_of_a_board_s_letter_reaches_the_model(tmp_path):
    letter, model = LETTERS[0], ScriptedModel(script=["{}"])
    (tmp_path / "clinic-letter.txt").write_text(letter["text"], encoding="utf-8")
    assert dxgraph.board(tmp_path, model=model).error is None
    sent = "\n".join(asked.text for asked in model.requests)
    assert "Siewert type II" in sent
    assert [identifier for identifier in letter["identifiers"] if has_leaked(identifier, letter, sent)] == []
