"""Whether a phrase names a finding that a patient has or lacks, as opposed to a procedure or a piece of prose."""

import re

from dxgraph.graph.planning.grammar.tokens import has, tokenise
from dxgraph.graph.planning.words import any_of

_PROCEDURE = re.compile(
    r"(?:(?!positive|negative|abnormal|normal|previous|prior|recent|failed)[\w-]+ ){0,3}"
    r"(?:samples?|specimens?|questionnaires?|measurements?|recordings?|assays?|testing|sampling|tracings?)|"
    r"(?:lying|sitting|seated|standing|supine|resting)(?: (?:on|at|in|flat|down|upright)\b.*)?|"
    r".*must have been .*(?:beforehand|first|before .*)",
    re.IGNORECASE,
)
_ANOTHER_CAUSE = any_of(
    r"something else|explained by|otherwise explained|mimics|look-alikes?|(?:other|another|better|alternative|"
    r"secondary|known) "
    r"(?:\w+ )?(?:causes?|explanations?|diagnos[ie]s|diseases?|disorders?|conditions?)"
)
_NAMES_NOTHING = any_of(r"most|many|some|few|little|much|more|less|all|any|none|others?|same|such|so|very|\w+(?<!a)ly")
_PRONOUN = any_of(r"them|they|we|you|us|either|each|whichever|what|how|^any \w+ing$")
_STAFF = any_of(r"nurses?|doctors?|clinicians?|midwi(?:fe|ves)|teams?|staff|assessors?|dietitians?|laboratory|panel")


def is_procedure(name: str) -> bool:
    """Say whether a phrase only says how the patient is examined: "an arterial sample", "lying on one side"."""
    return bool(_PROCEDURE.fullmatch(name))


def is_another_cause(name: str) -> bool:
    """Say whether a phrase stands for any other cause, and names none."""
    return bool(_ANOTHER_CAUSE.search(name))


def is_prose(name: str) -> bool:
    """Say whether a phrase is a scrap of a sentence, which no one could answer with yes or no."""
    tokens = tokenise(name)
    if not tokens or all(_NAMES_NOTHING.fullmatch(token.text) or token.kind != "word" for token in tokens):
        return not has(tokens, "verb")
    if _STAFF.fullmatch(tokens[-1].text):
        return True
    return (
        bool(re.search(r"\b(?:ha(?:s|ve)|needs?) to\b", name))
        or has(tokens, "modal")
        or has(tokens[-1:], "prep", "article")
        or bool(_PRONOUN.search(name))
    )
