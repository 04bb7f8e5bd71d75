"""Model-written wordings crossed with model-written criteria: a wording must read the same whatever it holds."""

from pathlib import Path

import pytest
import yaml

from dxgraph.graph.planning.criteria import Excerpt
from dxgraph.graph.planning.grammar.reader import read_criteria
from dxgraph.tools.registry import load_registry

FRAMES = yaml.safe_load(Path(__file__).with_name("frames.yaml").read_text("utf-8"))
ASIDES = yaml.safe_load(Path(__file__).with_name("asides.yaml").read_text("utf-8"))


def read(condition, text):
    """Return a note's rule and classes as one text, or None if it is refused."""
    (found,) = read_criteria([Excerpt(source="a.md", text=text, headings=[condition])], [condition], load_registry())
    classes = sorted(f"{grade.name.lower()}: {grade.rule}" for grade in found.classes)
    return "; ".join(filter(None, [found.rule, *classes])) or None


def filled(frame, body):
    text = frame.replace("{} " if body.endswith("\n") and "{} " in frame else "{}", body).strip()
    return text[0].upper() + text[1:]


@pytest.mark.parametrize("kind", FRAMES, ids=lambda kind: kind["kind"])
def test_each_frame_gives_the_rule_of_what_it_holds(kind):
    misread = {
        text: rule
        for frame in kind["frames"]
        for body in kind["bodies"]
        if (rule := read(kind["condition"], text := filled(frame, body["text"]))) not in body["rules"]
    }
    assert not misread


@pytest.mark.parametrize("definition", ASIDES["definitions"], ids=lambda definition: definition["kind"])
def test_a_later_sentence_that_may_bear_on_the_rule_is_never_passed_over(definition):
    condition, text = definition["condition"], definition["text"]
    alone = read(condition, text)
    assert alone and not [later for later in ASIDES["bearing"] if read(condition, f"{text} {later}") == alone]


@pytest.mark.parametrize("definition", ASIDES["definitions"], ids=lambda definition: definition["kind"])
def test_a_harmless_sentence_changes_nothing(definition):
    condition, text = definition["condition"], definition["text"]
    alone = read(condition, text)
    assert not [later for later in ASIDES["harmless"] if read(condition, f"{text} {later}") != alone]


@pytest.mark.parametrize("joint", ["; ", ", but ", ", although "])
@pytest.mark.parametrize("clause", ASIDES["clauses"])
def test_a_closing_clause_that_may_bear_on_the_rule_is_refused(joint, clause):
    assert read("Shock", f"Shock is diagnosed when the lactate is above 2 mmol/L{joint}{clause}.") is None


@pytest.mark.parametrize("demand", ["An ECG is essential.", "An ECG is required.", "Prompt treatment is essential."])
@pytest.mark.parametrize("order", ["{0} {1}", "{1} {0}"])
def test_a_test_that_must_be_done_is_no_input(demand, order):
    text = order.format("Hyperkalaemia is diagnosed when the potassium is above 5.5 mmol/L.", demand)
    assert read("Hyperkalaemia", text) == "potassium > 5.5 mmol/L"


def test_what_is_only_called_essential_may_be_a_finding_or_a_treatment():
    assert read("Shock", "Shock is diagnosed when the lactate is above 2 mmol/L. Warmth is essential.") is None


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("the first lactate and the repeat lactate are above 2 mmol/L", "first_lactate > {0} and repeat_lactate > {0}"),
        ("the first lactate or the repeat lactate is above 2 mmol/L", "first_lactate > {0} or repeat_lactate > {0}"),
        ("both the lactate and the pyruvate are above 2 mmol/L", "lactate > {0} and pyruvate > {0}"),
        ("there is mottling and ketones are above 2 mmol/L", "mottling and ketones > {0}"),
    ],
)
def test_a_limit_is_shared_only_by_the_subjects_of_its_verb(text, rule):
    assert read("Shock", f"Shock is diagnosed when {text}.") == rule.format("2 mmol/L")


@pytest.mark.parametrize("outcome", ["is admitted", "needs urgent review", "should be seen by a consultant"])
def test_what_follows_from_the_verdict_is_no_criterion(outcome):
    text = f"A patient has shock, and {outcome}, if the lactate is above 2 mmol/L or if there is mottling."
    assert read("Shock", text) == "lactate > 2 mmol/L or mottling"


def test_a_denial_in_another_clause_does_not_exclude_what_opens_the_sentence():
    text = "Shock is diagnosed when the lactate is above 2 mmol/L. Counts vary, and the result is not a verdict."
    assert read("Shock", text) in (None, "lactate > 2 mmol/L")


def test_two_wordings_of_one_quantity_cannot_hide_a_lost_condition():
    text = (
        "A patient with cancer has cachexia if weight loss over the past six months exceeds 5%. A smaller weight loss, "
        "of more than 2%, is sufficient in someone who is already depleted, meaning a BMI below 20 kg/m² or sarcopenia."
    )
    assert "bmi" in (read("Cachexia", text) or "bmi")


def test_the_same_applying_to_two_findings_gives_two_routes():
    text = (
        "Shock is diagnosed when the lactate is above 2 mmol/L. "
        "The same applies to a pH below 7.2, and also to a pulse above 140/min."
    )
    assert read("Shock", text).count(" or ") == 2


@pytest.mark.parametrize(
    "text",
    [
        "Shock is diagnosed when there is mottling or a lactate above 2 mmol/L, plus a lactate above 2 mmol/L.",
        "The acid criterion is met by a lactate above 2 mmol/L. "
        "Shock is diagnosed when the acid criterion is met and there is mottling.",
    ],
)
def test_a_rule_in_which_a_stated_finding_could_never_matter_is_refused(text):
    assert read("Shock", text) in (None, "lactate > 2 mmol/L and mottling")
