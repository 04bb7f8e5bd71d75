"""Notes that state the other side of their condition: what is normal, adequate or safe."""

import re

from dxgraph.core.rules import Rule
from dxgraph.graph.planning.grammar.assembly import Assembly
from dxgraph.graph.planning.grammar.complements import other_side_in
from dxgraph.graph.planning.grammar.cues import A_FAILING
from dxgraph.graph.planning.grammar.drafts import Case, Cases, Measure, for_each_limit, join, negate, terms_of
from dxgraph.graph.planning.grammar.note import Claim, Refusal
from dxgraph.graph.planning.grammar.tokens import has_limit, words_of
from dxgraph.graph.planning.grammar.verdicts import says_not_enough
from dxgraph.graph.planning.words import key_words, same_stem

_SUCCEEDS = re.compile(r"(?!.*\b(?:not|never|fail\w*)\b).*\b(?:pass(?:es|ed)?|successful)\b.*")


def from_the_negative(assembly: Assembly) -> Rule | None:
    """A note that only says what is normal makes everything else positive."""
    named = [
        claim for claim in assembly.note.claims if claim.statement.verdict.share == 1 and not claim.sentence.is_aside
    ]
    compared = [claim for claim in assembly.claims if has_limit(claim.statement.stated)] or named
    compared = [claim for claim in compared if claim.statement.form != "plain"]
    compared = compared or [
        claim
        for claim in assembly.note.claims
        if claim.statement.words.count(" unless ") and not claim.sentence.is_aside
    ]
    compared = [
        claim for claim in compared if has_limit(claim.statement.stated) and claim.statement.verdict.role != "other"
    ]
    excepting = [
        claim
        for claim in assembly.note.claims
        if re.search(r"\b(?:unless|except)\b", claim.sentence.words) and claim.statement.verdict.is_denied
    ]
    if (
        len(excepting) == 1
        and excepting[0].statement.group
        and excepting[0].statement.has_criteria
        and compared in ([], excepting)
    ):
        # "Patients with A can go home, except those with B"
        group, excepting[0].statement.group = excepting[0].statement.group, None
        return join("and", [group, negate(assembly.resolved(excepting[0]))])
    if (
        len(compared) == 1
        and compared[0].statement.verdict.is_denied
        and is_the_opposite(assembly, compared[0], is_denied=True)
    ):
        return for_each_limit(assembly.resolved(compared[0]), negate)
    if not compared or not all(claim.statement.verdict.is_denied for claim in compared):
        return None
    if any(has_limit(claim.statement.said) or says_not_enough(claim.statement.words) for claim in compared):
        return None
    rules = [assembly.resolved(claim) for claim in compared]
    if len(compared) == 1 and any(map(assembly.topic.is_opposite, words_of(compared[0].statement.said).split())):
        return for_each_limit(rules[0], negate)  # it defines the opposite in so many words
    rule = rules[0] if len(rules) == 1 else Cases(tuple(rules))
    measures = [term for term in terms_of(rule, Measure) if term.name != "age"]
    if len({term.name for term in measures}) != 1 or (len(rules) > 1 and not all(isinstance(r, Case) for r in rules)):
        return None
    # Which end of a normal range matters, only the title or a further sentence can say.
    is_two_sided = assembly.topic.has_word("abnormal") or any(
        re.search(r"\b(?:both|either)\b", words) for words in assembly.prose
    )
    return (
        for_each_limit(rule, negate) if is_two_sided or all(len(term.bounds.ends) == 1 for term in measures) else None
    )


def is_the_opposite(assembly: Assembly, claim: Claim, *, is_denied: bool = False) -> bool:
    """ "Tissue is released above 2200. Corneas that fall short are unsuitable": the title names the other side."""
    said = () if is_denied else key_words(words_of(claim.statement.said))
    if (claim.statement.verdict.share == 1 and not is_denied) or any(
        token.bounds and token.bounds.points_to for token in claim.statement.stated
    ):
        return False
    for sentence in assembly.note.sentences[claim.sentence.place : claim.sentence.place + 3]:
        for clause in re.split(r"; |, (?:and|but) " if sentence is claim.sentence else "; ", sentence.words):
            cue = None if re.search(r"\d", clause) else other_side_in(clause)
            verdict = clause.replace(cue[0], "") if cue else ""
            is_new = (is_denied and re.search(r"\bha(?:s|ve) the condition\b", verdict)) or any(
                assembly.topic.has_word(word) and not any(same_stem(word, own) for own in said)
                for word in key_words(verdict)
            )
            is_closer = (
                assembly.topic.share(verdict) >= claim.statement.verdict.share
                or claim.statement.verdict.role == "other"
                or is_denied
            )
            if is_new and is_closer and not re.search(r"\b(?:not|no|never)\b", verdict.rpartition(" is ")[2]):
                assembly.resolver.used.append(sentence)
                return True
    is_failing = any(A_FAILING.fullmatch(word) for word in key_words(assembly.topic.names[0]))
    return is_failing and bool(said) and bool(_SUCCEEDS.fullmatch(words_of(claim.statement.said)))


def check_side(assembly: Assembly, claim: Claim) -> None:
    """Refuse if the limit's own sentence does not name the condition, and the next names it for someone else."""
    verdict = claim.statement.verdict
    if verdict.role not in ("other", "reads") or not has_limit(claim.statement.stated):
        return
    for sentence in assembly.note.sentences[claim.sentence.place + 1 : claim.sentence.place + 2]:
        subject, _, predicate = sentence.words.partition(" are " if " are " in sentence.words else " is ")
        is_for_others = re.search(r"\b(?:not|never|fail\w*|below|above|less|more|short|others?|miss\w*)\b", subject)
        if is_for_others and assembly.topic.share(predicate) > verdict.share and not has_limit(sentence.tokens):
            raise Refusal("it is not clear on which side of the limit the condition lies", sentence)
