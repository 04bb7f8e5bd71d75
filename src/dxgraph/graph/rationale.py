"""Catching numbers and findings that a model's rationale has, and the evidence has not."""

import re
from collections.abc import Iterable, Mapping, Sequence

from dxgraph.core.result import Finding
from dxgraph.graph.planning.lexicon import Mention, find_mentions
from dxgraph.graph.planning.words import normalise, numbers_in
from dxgraph.llm.session import Malformed
from dxgraph.tools.declarations import Quantity

_NUMBER = re.compile(r"(?<![\w.^])(\d{1,9}(?:\.\d{1,9})?|\.\d{1,9})(?![\d]|d\b)( ?%)?")
_SAYS_MISSING = re.compile(
    r"\b(?:not|never|n't)(?: \w+)? (?:assessed|measured|given|provided|available|recorded|known|excluded|"
    r"done|performed)\b|"
    r"\b(?:unassessed|unavailable|unknown|missing|recommended|advised|should be|would|needs?|needed)\b"
)
# What is said of a patient, whatever the disease.
_CLINICAL = re.compile(
    r"\b(defect|notch|pallor|scotoma|visual field|acuity|history|symptom|pain|fever|murmur|o?edema|lesion|"
    r"bleeding|effusion|stenosis|regurgitation|dyspno?ea|headache|diabet|smok|biops|ecg|blood pressure|years? old)"
)
_LINK = r"(?: \([^()]{1,30}\))?,?(?: (?:which|is|was|are|of|at|also|only|clearly|score|value|measur\w+)| ?[:=(])*"
# The number that is given as a finding's own, as opposed to a limit for it.
_VALUE = re.compile(
    rf"{_LINK} ?(\d{{1,9}}(?:\.\d{{1,9}})?)(?![.,]?\d)( ?%)?"
    r"(?!(?: ?\S+)? (?:or|and) (?:more|less|above|below|greater|higher|lower))"
)
_WORDS = {
    "abnormal": "abnormal|present|seen|detected|elevated|raised|enlarged|increased|reduced|thinned|presence of",
    "normal": "normal|absent|healthy|no|absence of",
}
_SAID_BEFORE = {status: re.compile(rf"\b(?:{words}) (?:an? |the )?$") for status, words in _WORDS.items()}
_SAID_AFTER = {
    status: re.compile(
        rf"(?:{_LINK} ?[\d.]+(?: ?[^\s,]{{1,6}})?)?(?: \([^()]{{1,30}}\))?,? "
        rf"(?:which )?(?:is|was|are) (?:also )?(?:{words})\b(?! (?:more|less|greater|higher|lower|longer))"
    )
    for status, words in _WORDS.items()
}
_DENIED = re.compile(r"\b(?:no|not|nor|neither|without|absence|if|unless)\b|n't")


def check_rationale(
    rationale: str, findings: Sequence[Finding], shown: str, quantities: Mapping[str, Quantity]
) -> None:
    """Raises `Malformed`. `shown` is all that the model was told."""
    text, known = normalise(rationale), numbers_in(shown)
    for digits, per_cent in _NUMBER.findall(text):
        if not _is_among(digits, known, bool(per_cent)):
            raise Malformed(f"the number {digits} is not in the evidence")

    assessed = {found.name: found for found in findings if found.status != "not_assessed"}
    labels = normalise(" ".join(found.label for found in assessed.values()))
    named = {found.name: Quantity(found.name, found.label) for found in findings} | dict(quantities)
    for clause in re.split(r"[.;!?](?:\s|$)|,? (?:but|although|though|while|so) ", text):
        is_asserted = not _SAYS_MISSING.search(clause)
        for mention in find_mentions(clause, named.values()):
            _check_mention(
                clause, mention, assessed.get(mention.quantity.name if mention.quantity else ""), is_asserted
            )
        for word in _CLINICAL.findall(clause) if is_asserted else ():
            if word not in labels:
                raise Malformed(f"the findings say nothing of {word!r}")


def _check_mention(clause: str, mention: Mention, finding: Finding | None, is_asserted: bool) -> None:
    before, value = clause[: mention.start], _VALUE.match(clause, mention.end)
    said = {
        status
        for status in _WORDS
        if _SAID_BEFORE[status].search(before) or _SAID_AFTER[status].match(clause, mention.end)
    }
    if finding is None:
        if is_asserted or value or (said and not before.endswith("no ")):
            raise Malformed(f"{mention.words} was not assessed")
        return
    if value and isinstance(finding.value, float) and not _is_among(value[1], [finding.value], bool(value[2])):
        raise Malformed(f"{mention.words} is {finding.shown_value}, not {value[1]}")
    if _DENIED.search(before):
        said.discard("abnormal")  # "no raised pressure"
    if finding.status != "measured" and said and finding.status not in said:
        raise Malformed(f"{mention.words} is {finding.status}, not {min(said)}")


def _is_among(digits: str, known: Iterable[float], is_per_cent: bool) -> bool:
    """A number may be rounded, but a fraction not to a whole number."""
    decimals = len(digits.partition(".")[2])
    scaled = (number * scale for number in known for scale in ((1, 100) if is_per_cent else (1,)))
    return any(
        abs(number - float(digits)) <= (0.5001 * 10**-decimals if decimals or number > 2 else 0) for number in scaled
    )
