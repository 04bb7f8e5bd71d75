"""Whether a phrase names a finding that a patient has or lacks, as opposed to a procedure or a piece of prose."""

import re

from dxgraph.graph.planning.grammar.tokens import VERBS, has, tokenise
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
_A_SCRAP = re.compile(
    r"\b(?:should|must|every|(?:the|^) ?diagnosis(?! of)|th(?:is|at) range)\b|^(?:less|more) \w+ing$| and so$|"
    r" (?:to count|first|as|of|to|by)$"
)
_OF_THE_CRITERIA = any_of(
    r"\w+ally|at|least|half|in|general|alone|possible|probable|likely|definite|secure|positive|negative|clinical|"
    r"diagnosed|confirmed|excluded|exceptions|criteri(?:a|on)|forms?|(?:in)?complete|partial|missing|one|list"
)
_WORK = any_of(
    r"\w+(?:graphy|grams?|graphs?|scopy|metry|assays?)|e[cekm]g|ct|mri|echo|ultrasound|x-rays?|imaging|scans?|"
    r"biops(?:y|ies)|cultures?|catheterisation|puncture|tests?|testing|samples?|specimens?|examination|assessment|"
    r"investigations?|monitoring|treatment|therapy|management|resuscitation|care|referral|review|opinion|follow-up|"
    r"surveillance|steroids|antibiotics|fluids|\w*hydration|choice|urgency|(?<=recall )interval|admission|advice|"
    r"counselling|consent|recognition|delay|speed|audit|guid(?:ance|elines?)|notes?|protocol"
)
_A_RESULT = any_of(
    r"positive|negative|(?:ab)?normal|diagnostic|typical|characteristic|compatible|consistent|failed|previous|prior|"
    r"recent|current|ongoing|past|(?!early|prompt|urgent|routine|the)\w+ (?:treatment|therapy)"
)
_STAFF = any_of(
    r"consultants?|registrars?|specialists?|surgeons?|nurses?|doctors?|clinicians?|midwi(?:fe|ves)|teams?|staff|"
    r"assessors?|dietitians?|laboratory|panel"
)


def is_procedure(name: str) -> bool:
    """Say whether a phrase only says how the patient is examined: "an arterial sample", "lying on one side"."""
    return bool(_PROCEDURE.fullmatch(name))


def is_work(name: str) -> bool:
    """Say whether a phrase names a test, a treatment or whoever gives them, and no result: "an urgent ECG"."""
    head = name.rpartition(" ")[2]
    return bool(_WORK.fullmatch(head) or _STAFF.fullmatch(head)) and not (
        _A_RESULT.search(name) or has(tokenise(name), *VERBS)
    )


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


def is_scrap(name: str) -> bool:
    """Say whether a finding's name was cut from the words around the criteria, which shows a misreading."""
    return bool(_A_SCRAP.search(name)) or all(map(_OF_THE_CRITERIA.fullmatch, name.split()))
