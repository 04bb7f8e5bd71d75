"""What a note says about care. Where its verdict is a diagnosis, advice cannot alter that."""

import re
from dataclasses import replace

from dxgraph.graph.planning.grammar.note import Claim, Note
from dxgraph.graph.planning.grammar.tokens import has_limit, is_command, words_of
from dxgraph.graph.planning.words import any_of

_AN_ACTION = any_of(
    r"(?:in)?eligib\w+|(?:un)?suitab\w+|fit(?:ness)?|indicat(?:ions?|ed)|candida\w+|read(?:y|iness)|need for|"
    r"refer\w*|admi[st]\w*|discharg\w+|offer\w*|recommended|threshold|therapy|treatment"
)
_ADVISES = re.compile(
    r"\bshould (?!(?:\w+ )?(?:be|have|show|not|never)\b)|"
    r"\b(?:is|are|be) (?:\w+ )?(?:given|offered|started|advised|recommended|arranged|prescribed|passed|placed|"
    r"withheld|performed|stopped|transferred|admitted|referred|treated|replaced|corrected|managed|discussed|"
    r"delivered)\b|"
    r"^(?:give|start|stop|offer|prescribe|arrange|treat|transfer|admit|refer|replace|correct|discuss|phone|look for)\b|"
    r"^(?:needs?|warrants?|merits?|deserves?|prompts?|calls? for) "
)
_GIVES_A_VERDICT = any_of(
    r"diagnos\w+|defin\w+|criteri\w+|label|term|name|class|grade|points?|scores?|limits?|thresholds?|cut-?offs?|"
    r"use|apply|adopt|figure|as|same|also|too|likewise|instead|counts?|qualif\w+|exclu\w+|out|reach|exceed|stay|"
    r"remain|lie"
)


def is_on_action(note: Note) -> bool:
    """Say whether the note's verdict is something done, such as a referral."""
    return bool(_AN_ACTION.search(" ".join(note.topic.names)))


def set_advice_aside(note: Note) -> None:
    """Mark the advice that follows a diagnosis, whatever limits and groups it has."""
    defining = next((claim for claim in note.claims if _is_diagnosis(claim)), None)
    if defining is None or note.awards or is_on_action(note):
        return
    later = note.claims[note.claims.index(defining) + 1 :]
    advice = [claim for claim in later if has_limit(claim.statement.stated) and _is_advice(note, claim)]
    for claim in advice:
        claim.statement.verdict = replace(claim.statement.verdict, is_aside=True)
        claim.sentence.is_aside |= all(other in advice for other in note.claims if other.sentence is claim.sentence)


def _is_diagnosis(claim: Claim) -> bool:
    statement, said = claim.statement, words_of(claim.statement.said)
    is_told = statement.verdict.role in ("names", "diagnoses", "reads") and not statement.verdict.is_aside
    is_done = _ADVISES.search(said) or _AN_ACTION.search(said) or re.search(r"qualif|\b(?:needed|required)\b", said)
    is_order = is_command(statement.said) and not said.startswith(("diagnose", "report", "regard"))
    return bool(is_told and has_limit(statement.stated) and not (is_done or is_order or statement.verdict.is_denied))


def _is_advice(note: Note, claim: Claim) -> bool:
    said = words_of(claim.statement.said) or claim.statement.words
    if claim.statement.form == "concludes" and re.match(r"(?:is|are) (?:recommended|advised)", said):
        return False  # it is the limit that is advised
    is_verdict = claim.grade or note.topic.share(said) or _GIVES_A_VERDICT.search(claim.statement.words)
    return bool(_ADVISES.search(said)) and not (is_verdict or re.search(r"\b(?:it|this|that)\b", said))
