"""Whether what was read is a criterion at all. Pages that only describe a disease use the same words as protocols."""

import re

from dxgraph.core.rules import Rule, criteria
from dxgraph.core.units import convert
from dxgraph.graph.planning.grammar.drafts import Assumed, Measure, terms_of
from dxgraph.graph.planning.grammar.note import Claim, Note
from dxgraph.graph.planning.grammar.ranking import FIRM
from dxgraph.graph.planning.grammar.tokens import words_of
from dxgraph.graph.planning.words import any_of

# In a longer text, a sentence that merely could be the definition probably is not.
LONGEST_PROTOCOL = 40  # sentences
LONGEST_PLAIN = 8  # sentences; beyond them, facts and times alone must be called criteria
LONGEST_FACT = 10  # words

_TO_THE_PATIENT = any_of(r"your|yourself|you (?:have|are|may|might|can|will|should|get|need|feel)")
_EXPLAINS = any_of(r"can(?! not)|may|might|often|usually|sometimes|most|many|some|you|your|we|us|our|causes?|helps?")
_HAPPENS = any_of(r"happens?|results?(?= from|$)|caused|spreads?|develops?|leading cause")
_DEFINES = any_of(r"diagnos(?:ed|e|tic)|defined|defines|criteri(?:a|on)|classified|graded|staged")


def is_descriptive(note: Note) -> bool:
    """Say whether a text explains a disease, as a leaflet or an article does, and is no protocol."""
    is_question = any(sentence.heading.endswith("?") for sentence in note.sentences)
    is_addressed = (
        len(note.sentences) > 8 and sum(bool(_TO_THE_PATIENT.search(sentence.words)) for sentence in note.sentences) > 1
    )
    is_addressed = is_addressed or any("your " in sentence.words for sentence in note.sentences[:1])
    chatty = sum(bool(_EXPLAINS.search(sentence.words)) for sentence in note.sentences)
    is_chatty = chatty > 3 and chatty > 2 * len(note.compared) - 2 and not note.awards
    return is_question or is_addressed or is_chatty or note.is_part_of_more or len(note.sentences) > LONGEST_PROTOCOL


def _is_firm(claim: Claim) -> bool:
    statement = claim.statement
    is_ruled = statement.verdict.role in ("diagnoses", "acts") or FIRM.search(words_of(statement.said))
    return bool(is_ruled or claim.grade or (statement.form in ("if", "label") and statement.verdict.role == "names"))


def is_plausible(rule: Rule, claims: list[Claim], note: Note) -> bool:
    """Say whether a draft rule can be taken for criteria. A descriptive text must call them so, and give numbers."""
    measures = [term for term in terms_of(rule, Measure) if term.name != "age"]
    measured = [term for term in measures if term.bounds.unit or note.glossary.is_explicit(term.name)]
    if is_descriptive(note):
        is_told = all(_DEFINES.search(words_of(claim.statement.said)) for claim in claims)
        is_named = any(claim.statement.verdict.share == 1 for claim in claims)
        has_units = any(term.bounds.unit and not re.match("year|month|week|day", term.bounds.unit) for term in measured)
        return is_told and is_named and has_units
    terms = [term for term in criteria(rule) if not isinstance(term, Assumed)]
    is_timed = all(convert(1, term.bounds.unit or "", "days") for term in measures)
    if is_timed and not note.awards and len(note.sentences) > LONGEST_PLAIN and not any(map(_is_firm, claims)):
        return False
    if any(not (term.bounds.unit or "").startswith("year") for term in measures):
        return True
    is_story = any(_HAPPENS.search(words_of(claim.statement.said)) for claim in claims)
    return not is_story and len(terms) > 1 and all(len(term.name.split()) <= LONGEST_FACT for term in terms)
