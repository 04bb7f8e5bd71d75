"""Rules in the plan's own syntax: a block that the user wrote, and a draft for the user to correct."""

import re
from contextlib import suppress

from dxgraph.core.errors import PlanError
from dxgraph.core.plan import PlanClass
from dxgraph.core.rules import WEIGHTED_SCORE, And, Fact, Or, criteria, parse_rule
from dxgraph.graph.planning.criteria import Extraction
from dxgraph.graph.planning.grammar.drafts import EVERYONE
from dxgraph.graph.planning.grammar.naming import Namer
from dxgraph.graph.planning.grammar.note import Note, Sentence
from dxgraph.graph.planning.grammar.tokens import PUNCTUATION, Token, Unexplained, has, tokenise

_CLASS_LINE = re.compile(r"^[ \t]*class[ \t]+([^:\n]+):", re.MULTILINE | re.IGNORECASE)
_JOINTS = {
    "or": "or",
    **dict.fromkeys(("and", "plus", "with", "provided"), "and"),
    **dict.fromkeys(("unless", "without"), "and not"),
}


def with_rule_block(note: Note, found: Extraction) -> Extraction:
    """A rule that the user wrote is taken as it stands. The prose still gives the indicators that it names."""
    for block, above in note.rule_blocks:
        text = re.sub(r"(?m)^\s*#.*$", "", block.quote)
        rule, *graded = _CLASS_LINE.split(text)
        try:
            if rule.strip() and found.rule:
                raise PlanError("The note has two rules; join them in one block.")
            if rule.strip():
                found.rule, found.rule_citations = str(parse_rule(rule)), [*above, block]
            found.classes += [
                PlanClass(name=name.strip(), rule=str(parse_rule(body)), citations=[] if rule.strip() else above)
                for name, body in zip(graded[::2], graded[1::2], strict=True)
            ]
        except PlanError as error:
            raise PlanError(f"{block.source}: {error}") from None
    rules = [parse_rule(text) for text in (found.rule, *(grade.rule for grade in found.classes)) if text]
    facts = {term.name for rule in rules for term in criteria(rule) if isinstance(term, Fact)}
    if WEIGHTED_SCORE not in facts:
        found.criteria = [criterion for criterion in found.criteria if criterion.quantity in facts]
        found.rejected, found.unmeasured = [], []
    found.is_written = True
    return found


def draft_rule(note: Note, sentence: Sentence, namer: Namer) -> str:
    """A first attempt for the user to correct: each piece of the sentence that reads as a criterion.

    The connectives stay as written, so a draft that mixes "and" with "or" does not run until it is bracketed.
    """
    tokens = [token for claim in note.claims if claim.sentence is sentence for token in claim.statement.stated]
    pieces: list[tuple[str, list[Token]]] = [("", [])]
    for token in tokens or sentence.tokens:
        if token.kind in _JOINTS or token.kind in (*PUNCTUATION, "if", "rule"):
            pieces.append((_JOINTS.get(token.kind, "" if pieces[-1][1] else pieces[-1][0]), []))
        else:
            pieces[-1][1].append(token)
    near = (listing for listing in note.listings if abs(listing.sentence.place - sentence.place) < 3)
    leaves = (leaf for listing in near for entry in listing.entries for leaf in entry.children or [entry])
    pieces += [("", tokenise(leaf.text)) for leaf in leaves]
    terms = []
    for joint, piece in pieces:
        with suppress(Unexplained):
            if (rule := namer.rule(note.parser.parse(piece))) != EVERYONE:
                terms.append((joint, f"({rule})" if isinstance(rule, And | Or) else str(rule)))
    if not terms:
        return "a_value > 1 and a_fact"
    words, closing = [], "or" if has(sentence.tokens, "or") and not has(sentence.tokens, "and") else "and"
    for joint, term in reversed(terms[1:]):  # a comma stands for the connective that closes its list
        closing = joint if joint in ("and", "or") else closing
        words += [term, joint or closing]
    return " ".join([f"not {terms[0][1]}" if terms[0][0] == "and not" else terms[0][1], *reversed(words)])
