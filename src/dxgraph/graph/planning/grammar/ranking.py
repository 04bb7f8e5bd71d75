"""How likely a claim is to be the definition, from its place, its form and its verdict."""

import re

from dxgraph.core.rules import AtLeast, Fact, Not, criteria, subterms
from dxgraph.graph.planning.grammar.drafts import EVERYONE, Compound, Measure, Reference, terms_of
from dxgraph.graph.planning.grammar.listings import is_label_of
from dxgraph.graph.planning.grammar.note import Claim, Note
from dxgraph.graph.planning.grammar.tokens import Token, has, has_limit, is_command, text_of, trimmed, words_of
from dxgraph.graph.planning.words import any_of, key_words, same_stem

FIRM = any_of(
    r"diagnos(?:ed|e)|defined|defines|requires?|confirm(?:s|ed)|established|met|fulfilled|satisfied|must|refer|"
    r"(?:is|are) (?:present|positive)|diagnosis (?:\w+ )?(?:is made|be made|stands|holds)|needs|rests|calls for"
)
HEDGED = any_of(r"your|may(?! be (?:made|diagnosed|called|labell?ed|assumed|used))|might|could|often|usually|sometimes")
USUALLY = any_of(
    r"\d+% of (?:people|patients|adults|children|women|men|the population)|often|usually|commonly|typically|sometimes|"
    r"rarely|frequently|generally|characteristically"
)
ONLY = re.compile(r"\bonly (?:be |if |when |in |once |after )")
AROUND_A_CLASS = any_of(
    r"an?|the|is|are|as|be|to|has|have|class\w+|term\w*|called|labell?ed|said|reported|considered|defined|in"
)


def rank_of(note: Note, claim: Claim) -> float:
    statement, verdict = claim.statement, claim.statement.verdict
    terms = list(criteria(statement.rule)) if statement.rule else []
    rank = {"names": 1 + 2 * verdict.share, "diagnoses": 2.5, "acts": 1.5, "reads": 1, "other": 0}[verdict.role]
    if claim.is_implied:
        rank = 0.5
    elif statement.form != "plain":
        rank += 0.5
    rank -= statement.rule is None
    rank += bool(FIRM.search(words_of(statement.said))) and verdict.role != "other"
    rank -= is_command(statement.said) and statement.form != "if" and verdict.role == "other"
    rank += bool(re.search(r"(?i)defin|diagnos|criteri|requir", claim.sentence.heading))
    rank -= 2 * verdict.is_aside + 3 * bool(
        verdict.is_past or HEDGED.search(words_of(statement.said) or statement.words)
    )
    if note.awards and any(is_total(token) for token in statement.stated) and "zero" not in statement.words:
        return (
            rank
            + 6
            + any(token.bounds and token.bounds.ends[0][0][:1] == ">" for token in statement.stated if is_total(token))
        )
    measures = [term for term in terms if isinstance(term, Measure)]
    rank += 1.5 * (verdict.role == "names" and any(term.bounds.points_to for term in measures))
    if verdict.role == "other":  # with no verdict to go by, the criteria themselves must be plain
        rank -= 3 * (statement.form == "plain" and note.topic.is_aside(statement.words))
        rank -= 2 * any(not term.name or term.bounds.points_to for term in measures)
        rank -= 3 * bool(USUALLY.search(words_of(statement.stated)))
    if [other for other in note.compared if not other.sentence.is_aside] == [claim]:
        rank += 4 if len(terms) > 1 else statement.form == "if"  # a note's only criteria
    is_any_one = getattr(statement.rule, "count", None) == 1 and has(statement.stated, "rule")
    rank += 2 * (is_any_one and len(note.listings) == 1 and not verdict.is_aside)
    is_told = verdict.role in ("names", "diagnoses") or "must" in statement.words
    rank += 2 * bool(is_told and verdict.role == "other" and _is_explained(note, claim))
    is_total_of_others = (
        getattr(statement.rule, "count", None) == 1 and verdict.role == "diagnoses" and len(note.compared) > 1
    )
    if has_substance(note, claim) or is_total_of_others or (is_told and len(terms) > 1 and _is_explained(note, claim)):
        return rank + 3 + (len(terms) > 1 or any(isinstance(term, Reference) for term in terms)) / 2
    # Facts alone may be mere description, unless they are demanded, or their number is given.
    if verdict.role == "acts" and statement.form != "if" and not is_counted_by(note, claim):
        return 0
    is_firm = statement.form in ("if", "label") or FIRM.search(words_of(statement.said)) or ONLY.search(statement.words)
    is_detailed = len(terms) > 2 and re.search(r"\b(?:case|is) (?:is )?any\w* ", statement.words)
    has_exclusion = any(isinstance(term, Not) for term in subterms(statement.rule or EVERYONE))
    is_counted = is_counted_by(note, claim)
    is_compound = (
        len(terms) > 1
        or any(isinstance(term, Compound) for term in terms)
        or (statement.rule is None and statement.form == "if")
    )
    rank += statement.form == "if" and len(terms) > 2 and not note.compared and bool(ONLY.search(statement.words))
    return rank + 2 * is_counted + 0.5 if is_compound and (is_firm or is_counted or is_detailed or has_exclusion) else 0


def has_substance(note: Note, claim: Claim) -> bool:
    """Whether it holds a limit or a list, or counts a list that the note has."""
    rule = claim.statement.rule
    terms = list(criteria(rule)) if rule else []
    is_loose = not any(isinstance(term, AtLeast) for term in (rule, *subterms(rule or EVERYONE))) and not (
        is_count(claim) and getattr(rule, "total", None)
    )
    is_loose = is_loose and (
        claim.statement.verdict.role == "other" or len(terms) < 2 or not FIRM.search(claim.statement.words)
    )
    if note.listings and any(re.fullmatch(r"criterion \w+|[IVB-E]+", term.name) for term in terms):
        return True
    return has_limit(claim.statement.stated) or (
        claim.statement.has_criteria
        and (
            (bool(note.listings) and (rule is None or any(terms_of(rule, Reference))))
            or not is_loose
            or (claim.statement.form == "if" and len(terms) > 1)
        )
    )


def _is_explained(note: Note, claim: Claim) -> bool:
    """Whether a later sentence gives limits for one of its terms, as "Perfusion has failed if…" does."""
    facts = list(terms_of(claim.statement.rule or EVERYONE, Fact))
    entries = (entry for listing in note.listings for entry in listing.entries)
    if sum(any(is_label_of(entry, fact) for fact in facts) for entry in entries) > 1:
        return True
    words = {word for term in facts for word in key_words(term.name)}
    later = (other for other in note.compared if other.sentence.place > claim.sentence.place)
    subjects = (
        key_words(text_of(trimmed(other.statement.said, AROUND_A_CLASS)[:1]))
        for other in later
        if other.statement.form != "concludes"
    )
    return any(
        same_stem(word, own) and not note.topic.has_word(word)
        for subject in subjects
        for word in subject
        for own in words
    )


def is_total(token: Token) -> bool:
    """Say whether a token could be the limit of a score."""
    return token.bounds is not None and bool(token.bounds.ends) and (token.bounds.unit or "point").startswith("point")


def is_count(claim: Claim) -> bool:
    return isinstance(claim.statement.rule, Reference) and claim.statement.rule.count is not None


def is_counted_by(note: Note, claim: Claim) -> bool:
    """Say whether the claim's own sentence or the next says how many of its criteria are needed."""
    return any(is_count(other) and other.sentence.place - claim.sentence.place in (0, 1) for other in note.claims)
