"""Which claims give the classes of one scale, and what each class is called."""

import re

from dxgraph.graph.planning.grammar.note import Claim
from dxgraph.graph.planning.grammar.ranking import AROUND_A_CLASS
from dxgraph.graph.planning.grammar.selection import Selection
from dxgraph.graph.planning.grammar.tokens import VERBS, find, has_limit, is_command, text_of, trimmed
from dxgraph.graph.planning.grammar.verdicts import GRADE


def graded_claims(selection: Selection) -> list[Claim]:
    """Return the claims that give the classes of one scale."""
    labelled = [claim for claim in selection.claims if claim.grade]
    if not labelled:
        stating = (
            claim for claim in selection.note.claims if claim.statement.has_criteria and not claim.sentence.is_aside
        )
        labelled = [claim for claim in stating if _is_class(selection, claim)]
        if sum(claim.statement.form == "label" for claim in labelled) > 2:
            labelled = [
                claim
                for claim in labelled
                if claim.statement.form == "label"
                or (claim.statement.verdict.grade and has_limit(claim.statement.stated))
            ]
    if sum(bool(claim.grade or claim.statement.verdict.grade) for claim in labelled) > 2:
        # What is usual in health is background to a scale of disease, and none of its classes.
        labelled = [
            claim
            for claim in labelled
            if claim.grade or claim.statement.verdict.grade or claim.statement.verdict.reading != "normal"
        ]
    names = {grade_name(selection, claim).lower() for claim in labelled}
    is_only = len(labelled) == 1 and labelled[0].statement.verdict.role == "names"
    if is_only and all(claim.statement.verdict.is_aside and claim not in labelled for claim in selection.defining()):
        return labelled  # a note that defines only the severe form says nothing of the others
    is_scale = (
        len(names - {"normal", "abnormal"}) > 1 or len(names) > 2 or (len(names) > 1 and selection.topic.is_graded)
    )
    return labelled if is_scale else []


def _is_class(selection: Selection, claim: Claim) -> bool:
    statement, verdict = claim.statement, claim.statement.verdict
    if verdict.grade:
        return claim in selection.claims or (
            selection.topic.is_graded and not verdict.is_past and GRADE.search(text_of(statement.said[:4])) is not None
        )
    is_told = claim in selection.claims and has_limit(statement.stated) and statement.form != "plain"
    is_told = is_told and not (is_command(statement.said) and verdict.role == "other" and statement.form == "defines")
    siblings = [other for other in selection.claims if other.statement.verdict.grade]
    is_beside = any(other.sentence is claim.sentence for other in siblings)
    abbreviated = [
        other for other in selection.note.compared if other.statement.said and other.statement.said[-1].inner
    ]
    is_about = selection.topic.is_graded or is_beside or (len(abbreviated) > 2 and claim in abbreviated)
    return bool(is_told and is_about and verdict.role != "diagnoses" and grade_name(selection, claim))


def is_the_condition(selection: Selection, claim: Claim, graded: list[Claim]) -> bool:
    """Say whether one class alone is the note's condition, as "severe" is in a note on the severe form."""
    if claim.statement.verdict.is_denied:
        return False
    names = (re.sub(r"(?i)[ -](?:risk|probability)$", "", grade_name(selection, other)) for other in graded)
    shares = list(map(selection.topic.share, names))
    own = shares[graded.index(claim)]
    return len(graded) > 1 and 0 < own == max(shares) and shares.count(own) == 1


def grade_name(selection: Selection, claim: Claim) -> str:
    """Return a class's name as the note writes it: its abbreviation, its grade, or else the verdict's words."""
    said, is_last = claim.statement.said, claim.statement.form == "concludes"
    if claim.grade:
        return re.sub(r" ?\(.*\)$", "", claim.grade).strip(" :.") or claim.grade
    if claim.statement.form == "label" and GRADE.match(text_of(said)) and all(token.kind == "word" for token in said):
        return text_of(said) if text_of(said).istitle() or said[-1].word == "risk" else GRADE.findall(text_of(said))[0]
    short = [token.text[1:-1] for token in said if len(token.inner) == 1 and not token.text.islower()]
    if short and (is_last or not (said[0].word == "the" or selection.topic.share(short[-1]))):
        return short[-1]
    if grade := GRADE.search(text_of([token for token in said if not token.inner])) or GRADE.search(text_of(said)):
        return grade[0]
    verb = 0 if is_last else find(said, *VERBS) or len(said)
    subject, predicate = said[:verb], said[verb : find(said, "comma", "and", "comment", start=verb + 1)]
    names = [
        text_of(
            trimmed(
                [token for token in part if token.kind not in (*VERBS, "brackets")],
                AROUND_A_CLASS,
                AROUND_A_CLASS,
            )
        )
        for part in (subject, predicate)
    ]
    is_generic = not names[0] or selection.topic.has_word(names[0]) or re.fullmatch(r"(?i)it|they|patients?", names[0])
    return (names[1] or names[0]) if is_generic or (names[1] and said[0].word == "the") else names[0]
