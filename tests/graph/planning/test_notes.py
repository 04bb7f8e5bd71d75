"""Whole notes, model-written: the rule that each gives, or the refusal."""

import contextlib
import json
import re
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import dxgraph
from dxgraph.core.errors import PlanError
from dxgraph.core.plan import Wording
from dxgraph.graph.planning.compiler import compile_plan
from dxgraph.graph.planning.criteria import Excerpt
from dxgraph.graph.planning.grammar.reader import read_criteria
from dxgraph.inputs.names import match_input
from dxgraph.tools.registry import load_registry
from tests.llm.scripted import ScriptedModel


def read(name):
    return Path(__file__).with_name(name).read_text("utf-8")


NOTES = [json.loads(line) for line in read("notes.jsonl").splitlines()]
HARD_NOTES = [json.loads(line) for line in read("hard_notes.jsonl").splitlines()]
PARAPHRASES = yaml.safe_load(read("paraphrases.yaml"))


def answers(plan, note, folder):
    (folder / "plan.yaml").write_text(plan.to_yaml(), encoding="utf-8")
    inputs = load_registry().inputs_of(plan)
    for patient in note["patients"]:
        values = {
            match.name: value for name, value in patient["values"].items() if (match := match_input(name, inputs))
        }
        yield dxgraph.diagnose(note["condition"], plan=folder / "plan.yaml", **values).answer if values else None


def right_reply(plan, text):
    """What a model that reads the note rightly would say. Its limits are written out, and none is an indicator."""

    def as_written(limit):
        return limit if f"{limit.value:g}" in text else f"{limit.mapped(lambda mm: mm / 10)} cm"

    def spelt_out(indicator):
        limits = [
            " and ".join(
                [
                    *(f"{key} == {value}" for key, value in getattr(case, "when", {}).items()),
                    f"{indicator.name} {as_written(case.abnormal)}",
                ]
            )
            for case in (indicator, *indicator.variants)
            if case.abnormal
        ]
        return " or ".join(f"({limit})" for limit in limits) or indicator.name

    cited = [*plan.rule_citations, *(citation for grade in plan.classes for citation in grade.citations)]
    labels = {name: typed.label for name, typed in plan.typed_inputs().items()}
    labels |= {name: quantity.label for name, quantity in load_registry().quantities_of(plan).items()}
    return labels, {
        "quotes": list(dict.fromkeys(citation.quote for citation in cited)),
        "rule": " or ".join(map(spelt_out, plan.indicators)) or plan.rule,
        "classes": [{"name": grade.name, "rule": grade.rule} for grade in plan.classes],
    }


@pytest.mark.parametrize("note", NOTES, ids=lambda note: note["condition"][:30])
def test_both_readers_give_each_patient_the_expected_answer(plan_from, tmp_path, note):
    plan = plan_from(note["condition"], note["note"])
    labels, reply = right_reply(plan, note["note"])
    words = set(re.findall(r"\w+", note["note"].lower())) - {"the"}
    reply["inputs"] = [
        {
            "name": name,
            "wording": " ".join(word for word in re.findall(r"\w+", label.partition(" (")[0]) if word.lower() in words),
            "tool": name if any(step.output == name for step in plan.steps) else None,
        }
        for name, label in labels.items()
        if label and name in f"{reply['rule']} {reply['classes']}"
    ]
    reply["inputs"] = [stated | {"wording": stated["wording"] or note["condition"]} for stated in reply["inputs"]]
    model = ScriptedModel(script=lambda asked: reply)
    by_model = dxgraph.plan(note["condition"], guidelines=tmp_path / "protocol.md", model=model, reader="model")
    assert len(model.requests) == 1 and not by_model.conflicts  # so the readers agree at every boundary
    assert list(answers(plan, note, tmp_path)) == [patient["expect"] for patient in note["patients"]]


@pytest.mark.parametrize("note", HARD_NOTES, ids=lambda note: note["condition"][:30])
def test_the_grammar_gives_each_patient_the_expected_answer(plan_from, tmp_path, note):
    plan = plan_from(note["condition"], note["note"])
    assert list(answers(plan, note, tmp_path)) == [patient["expect"] for patient in note["patients"]]


@pytest.mark.parametrize("case", PARAPHRASES, ids=lambda case: case["condition"][:30])
def test_a_paraphrase_gives_its_rule_or_is_refused(plan_from, case):
    with contextlib.nullcontext() if case["rule"] else pytest.raises(PlanError):
        assert plan_from(case["condition"], f"# {case['condition']}\n\n{case['text']}").rule == case["rule"]


def test_advice_on_treatment_does_not_displace_the_definition_of_a_severe_form(plan_from):
    text = (
        "Severe stenosis is defined by a mean gradient ≥40 mmHg and a valve area ≤1.0 cm². "
        "Intervention is recommended in asymptomatic patients with severe stenosis and an LVEF <50%."
    )
    plan = plan_from("stenosis", f"# Stenosis\n\n{text}")
    assert [(grade.name, grade.rule) for grade in plan.classes] == [
        ("Severe", "mean_gradient >= 40 mmHg and valve_area <= 1 cm²")
    ]
    assert plan.rule is None


@pytest.mark.parametrize(
    ("condition", "text", "rule"),
    [
        ("HFpEF", "HFpEF requires symptoms and an LVEF ≥50%.", "symptoms and lvef >= 50 %"),
        ("cholecystitis", "Cholecystitis is a wall thickness above 3 mm.", "wall_thickness_2 > 3 mm"),
        (
            "poor control",
            "Control is good while HbA1c is below 53 mmol/mol; otherwise it is poor.",
            "hba1c >= 53 mmol/mol",
        ),
        ("shock", "A lactate above 2 mmol/L confirms shock. So does a pH under 7.2.", "lactate > 2 mmol/L or ph < 7.2"),
        ("shock", "Whatever this says.\n\n```rule\nlactate > 2 and not sepsis\n```", "lactate > 2 and not sepsis"),
    ],
)
def test_a_note_gives_its_rule(plan_from, condition, text, rule):
    assert plan_from(condition, f"# {condition}\n\n{text}").rule == rule


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("Shock requires a pH below 7.2. Fever and pain must both be absent.", "ph < 7.2 and not (fever or pain)"),
        ("A pH below 7.2 is shock. This does not hold in pregnancy.", "ph < 7.2 and not pregnancy"),
        ("A pH below 7.2 makes the diagnosis, assuming that no poison is found.", "ph < 7.2 and not poison"),
        ("Shock is pallor and the absence of acidosis (pH below 7.2).", "pallor and ph >= 7.2"),
        ("Shock is diagnosed if the pH is below 7.2 even though the pulse is above 90.", "ph < 7.2 and pulse > 90"),
        ("Two things are needed. First, a pH below 7.2. Second, a pulse above 90.", "ph < 7.2 and pulse > 90"),
        (
            "Shock is diagnosed if the pH is below 7.2 and, at that time, the pulse is over 90.",
            "ph < 7.2 and pulse > 90",
        ),
    ],
)
def test_no_part_of_a_definition_is_lost(plan_from, text, rule):
    assert plan_from("shock", f"# Shock\n\n{text}").rule == rule


def test_the_limit_for_a_group_refers_back_to_the_defining_quantity(plan_from):
    text = (
        "HCM is diagnosed when the LV wall thickness is ≥15 mm. A wall of 13–14 mm is borderline. "
        "For a close relative of a known patient the limit is ≥13 mm."
    )
    assert plan_from("HCM", f"# HCM\n\n{text}").rule == (
        "(not close_relative_of_known_patient and wall_thickness >= 15 mm) "
        "or (close_relative_of_known_patient and wall_thickness >= 13 mm)"
    )


def test_a_limit_for_some_patients_is_never_passed_over(plan_from):
    text = "Shock is a lactate above 2 mmol/L. The exception is cirrhosis, where the line is drawn at above 4 mmol/L."
    with pytest.raises(PlanError, match="another limit"):
        plan_from("shock", f"# Shock\n\n{text}")


def test_a_refusal_shows_the_sentence_and_a_draft_that_runs_once_bracketed(plan_from):
    sentence = "Shock is diagnosed when lactate > 2 mmol/L and pH < 7.3 or pulse > 120."
    with pytest.raises(PlanError, match="binds first") as refusal:
        plan_from("shock", sentence)
    assert sentence in str(refusal.value) and refusal.value.exit_code == 2
    draft = str(refusal.value)[str(refusal.value).index("```rule") :]
    assert "lactate > 2 mmol/L and ph < 7.3 or pulse > 120" in draft
    with pytest.raises(PlanError, match="brackets"):
        plan_from("shock", f"{sentence}\n\n{draft}")
    bracketed = draft.replace("ph <", "(ph <").replace("> 120", "> 120)")
    assert plan_from("shock", f"{sentence}\n\n{bracketed}").rule == "lactate > 2 mmol/L and (ph < 7.3 or pulse > 120)"


def test_a_pair_of_numbers_is_refused(plan_from):
    with pytest.raises(PlanError):
        plan_from("hypertension", "Hypertension is diagnosed when the blood pressure is at least 140/90 mmHg.")


@pytest.mark.parametrize(
    "text",
    [
        "Your cells divide. There are more than 100 different types of cancer.",
        "Cancer can start anywhere. It often grows slowly. Some kinds may spread. Many people feel tired. "
        "With cancer there may be problems with\n\n- Eating\n- Sleeping\n- Walking",
        "Cancer is rare in children aged 5 and in adults aged 20.",
    ],
)
def test_a_leaflet_gives_no_plan(plan_from, text):
    with pytest.raises(PlanError):
        plan_from("cancer", f"# Cancer\n\n{text}")


WORDS = (
    "vCDR,lactate,fever,shock,is,when,if,unless,and,or,not,no,with,without,either,both,of,the following,two,at least,"
    "above 5,≥ 0.7,10–20,mmHg,in men,women,1 point,each,total,mild,severe,normal,abnormal,"
    "must,refer,:,;,(,),|,\n- ,\n\n,."
)


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from([*WORDS.split(","), ","]), max_size=18), st.sampled_from(["", "Shock is diagnosed if"]))
def test_any_text_is_read_or_refused(words, start):
    excerpt = Excerpt(source="a.md", text=" ".join([start, *words]))
    with contextlib.suppress(PlanError):
        (reading,) = read_criteria([excerpt], ["shock"], load_registry())
        assert compile_plan("shock", reading, Wording(), load_registry()).condition == "shock"
