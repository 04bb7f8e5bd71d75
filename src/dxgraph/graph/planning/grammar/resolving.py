"""Filling in what a statement leaves to the rest of its note: lists, thresholds, defined terms and scores."""

import re
from dataclasses import replace

from dxgraph.core.evidence import Citation
from dxgraph.core.rules import Fact, Rule, map_criteria
from dxgraph.graph.planning.grammar import layout
from dxgraph.graph.planning.grammar.drafts import (
    EVERYONE,
    Cases,
    Measure,
    Reference,
    as_cases,
    counted,
    join,
    terms_of,
    with_operator,
    with_subjects,
)
from dxgraph.graph.planning.grammar.listings import PART_LABEL, listing_of
from dxgraph.graph.planning.grammar.note import Claim, Listing, Note, Sentence
from dxgraph.graph.planning.grammar.parts import join_items
from dxgraph.graph.planning.grammar.references import read_reference
from dxgraph.graph.planning.grammar.regrouping import with_groups_named
from dxgraph.graph.planning.grammar.rewording import clean
from dxgraph.graph.planning.grammar.tables import Entry
from dxgraph.graph.planning.grammar.terms import defined_term
from dxgraph.graph.planning.grammar.thresholds import with_threshold
from dxgraph.graph.planning.grammar.tokens import (
    CONNECTIVES,
    Token,
    Unexplained,
    find,
    has,
    has_limit,
    strip,
    text_of,
    tokenise,
    trimmed,
    words_of,
)
from dxgraph.graph.planning.grammar.totals import is_score_total, score_rule
from dxgraph.graph.planning.words import any_of

DEEPEST = 5

SEVERAL_WAYS = re.compile(
    r"\b(?:two|three|four) (?:\w+ )?(?:ways|routes|pathways|situations|groups of \w+|circumstances|settings)\b|"
    r"\b(?:in|for) (?:two|three|four) groups\W*…"
)
_SIDES = {
    ">": any_of(r"(?<!or )(?:exceeded|above which)"),
    ">=": any_of(r"(?:be|is|are) reached|at or above which"),
    "<": any_of(r"(?<!or )below which"),
    "<=": any_of(r"at or below which"),
}
_TALLY = any_of(r"tally|count|total|number (?:present|met|found)")
_OBLIGES = any_of(r"must|only|unless|except|required|provided|also")


class Resolver:
    """Completes the claims of one note, and records which of its sentences and lists were drawn on."""

    def __init__(self, note: Note) -> None:
        self.note = note
        self.used: list[Sentence] = []
        self.claims: list[Claim] = []
        self._names: dict[tuple[Sentence, int], str] = {}  # what a sentence has called each list
        self.counts: dict[Listing, Reference] = {}  # what a sentence apart says about how many of a list are needed

    @property
    def citations(self) -> list[Citation]:
        ordered = sorted(self.used, key=lambda sentence: sentence.place)
        return list(dict.fromkeys(sentence.citation for sentence in ordered if sentence.citation.quote))

    def resolve(self, claim: Claim, default: str = "") -> Rule:
        """Return a claim's complete rule. `default` joins a list whose note does not say how its items combine."""
        if claim.statement.rule is None:
            raise Unexplained(claim.statement.problem or "it states no criterion")
        self.use(claim)
        return self.complete(claim.statement.rule, claim.sentence, default, 0)

    def use(self, claim: Claim) -> None:
        self.claims.append(claim)
        self.used.append(claim.sentence)

    def complete(self, rule: Rule, sentence: Sentence, default: str, depth: int) -> Rule:
        if depth > DEEPEST:
            raise Unexplained("its terms are defined by each other")

        def filled(term: Rule) -> Rule:
            if isinstance(term, Reference):
                return self.listed(term, sentence, default, depth)
            if isinstance(term, Measure) and not depth and (count := self._as_count(term, sentence)):
                return self.listed(count, sentence, default, depth)
            if isinstance(term, Measure) and term.bounds.points_to:
                term = with_threshold(self, term, sentence, depth)
                if not isinstance(term, Measure):
                    return term
            if isinstance(term, Measure):
                return score_rule(self, term, depth) if is_score_total(self, term, sentence) else term
            return defined_term(self, term, sentence, depth) if isinstance(term, Fact) else term

        return map_criteria(rule, filled)

    def _as_count(self, measure: Measure, sentence: Sentence) -> Reference | None:
        """ "Two or more abnormalities", whatever they are called, counts the note's only list if nothing else does."""
        lists = [listing for listing in self.note.listings if not listing.sentence.is_aside]
        is_tally = _TALLY.fullmatch(measure.name) and not self.note.awards
        lists = [listing for listing in lists if listing.entries or is_tally]
        if len(lists) != 1 or measure.bounds.unit or len(measure.bounds.ends) != 1 or has(sentence.tokens, "rule"):
            return None
        (operator, number), limits = (
            measure.bounds.ends[0],
            [token for token in sentence.tokens if token.kind == "limit"],
        )
        is_spelt = len(limits) == 1 and (is_tally or not re.search(r"\d", limits[0].text))
        is_counted = any(
            term.count for claim in self.note.claims for term in terms_of(claim.statement.rule or EVERYONE, Reference)
        )
        return (
            Reference("", int(number) + (operator == ">")) if is_spelt and ">" in operator and not is_counted else None
        )

    def listed(self, reference: Reference, sentence: Sentence, default: str, depth: int) -> Rule:
        listing = listing_of(self, reference, sentence)
        if listing is None:
            raise Unexplained("the criteria that it counts were not found")
        if (
            self._names.setdefault((sentence, id(listing)), reference.name) != reference.name
            and listing in self.note.listings
            and not reference.first
            and "#" not in reference.name + self._names[sentence, id(listing)]
        ):
            raise Unexplained(f"the list of “{reference.name}” criteria was not found")
        if reference.count is None:
            reference = self.counts.get(
                listing, replace(reference, count=int(default)) if default.isdigit() else reference
            )
        if reference.from_each:
            if reference.count == 1 and not any(
                entry.children for entry in listing.entries
            ):  # each entry holds its own choices
                return join("and", self.items(listing, True, depth)[0])
            if len(listing.entries) < 2 or not all(entry.children for entry in listing.entries):
                raise Unexplained("the lists that it counts from were not found")
            self.used.append(listing.sentence)
            lists = (self.entries(entry.children, listing.sentence, "", True, depth)[0] for entry in listing.entries)
            return join("and", [counted(replace(reference, total=None), items) for items in lists])
        is_each = re.search(
            r"\bin (?:each|all) of (?:the following|these) (?:\w+ )?(?:situations|cases|circumstances|ways|settings)",
            sentence.words,
        )
        if is_each or (SEVERAL_WAYS.search(sentence.words) and reference.count != "all"):
            reference = replace(reference, count=1)
        items, connectives = self.items(listing, reference.count == 1, depth)
        if operator := reference.operator or _side_in(sentence.words):
            items = [map_criteria(item, lambda term: with_operator(term, operator)) for item in items]
        if connectives == {"or"} and reference.count == len(items) > 1:
            raise Unexplained("it is not clear whether all of them are needed, or any one")
        if reference.count is not None and not (
            len(items) > 1 and isinstance(as_cases(items), Cases) and reference.count == "all"
        ):
            return counted(reference, items)
        return join_items(items, connectives or {default} & {"and", "or"})

    def items(self, listing: Listing, is_any: bool, depth: int) -> tuple[list[Rule], set[str]]:
        """Return a list's criteria, and the connectives that stand between them."""
        if listing.problem:
            raise Unexplained(listing.problem)
        self.used.append(listing.sentence)
        if listing.inline:
            closing = [token.kind for token in listing.inline if token.kind in CONNECTIVES][-1:]
            items = [with_subjects(item, "")[0] for item in self.note.parser.parse_items(listing.inline)]
            return [self.complete(item, listing.sentence, "", depth + 1) for item in items], set(closing)
        return self.entries(listing.entries, listing.sentence, listing.sentence.subject, is_any, depth)

    def entries(
        self, entries: list[Entry], sentence: Sentence, subject: str, is_any: bool, depth: int
    ) -> tuple[list[Rule], set[str]]:
        items: list[Rule] = []
        connectives: set[str] = set()
        if (
            all(re.match(r"[^:;]{1,30}: ", clean(entry.text)) for entry in entries)
            and any(
                has_limit(tokenise(piece)) and not re.search(r"\b(?:wo)?men\b|male|\bin\b", piece)
                for entry in entries
                for piece in entry.text.split("; ")[1:]
            )
            and not any(" or " in entry.text for entry in entries)
        ):
            # "Chest: A; B" gathers criteria that each count.
            entries = [
                Entry(piece, entry.quote) for entry in entries for piece in entry.text.partition(": ")[2].split("; ")
            ]
        if len(entries) > 1 and all(entry.alternatives and entry.text.startswith("for ") for entry in entries):
            # Each row is a group, and each column a criterion.
            columns = zip(*((entry.text, *entry.alternatives) for entry in entries), strict=False)
            cases = (
                self.entries([Entry(cell, "") for cell in column], sentence, subject, is_any, depth)
                for column in columns
            )
            return [as_cases(rules) for rules, _ in cases], set()
        for entry in with_groups_named(entries):
            tokens = _criterion_of(entry)
            connectives |= {token.kind for token in (*tokens[:1], *tokens[-1:]) if token.kind in CONNECTIVES}
            leads_on = tokens[-1:] if entry.children and has(tokens[-1:], "plus", "and") else []
            connectives -= {token.kind for token in leads_on}
            if tokens := [*strip(tokens, *CONNECTIVES), *leads_on]:
                if entry.alternatives and len(entries) == 1:  # its columns are the criteria
                    cells = [Entry(text, entry.quote) for text in (entry.text, *entry.alternatives)]
                    return self.entries(cells, sentence, subject, is_any, depth)
                if entry.alternatives:
                    raise Unexplained(f"the row “{entry.quote}” has several values")
                rule = self._parent(tokens, entry, sentence, is_any, depth) if entry.children else None
                if rule is None and is_any and has(tokens, "semicolon") and not has(tokens, *CONNECTIVES):
                    rule = self._any_in(tokens)
                rule, subject = with_subjects(rule or self.note.parser.parse_item(tokens), subject)
                items.append(rule if entry.children else self.complete(rule, sentence, "", depth + 1))
            elif entry.children:
                inner, joints = self.entries(entry.children, sentence, subject, is_any, depth)
                items.append(join_items(inner, joints))
        if not items:
            raise Unexplained("its list is empty")
        return items, connectives

    def _any_in(self, tokens: list[Token]) -> Rule:
        """Where one entry is enough, so is one of the criteria that an entry sets side by side."""
        try:
            return self.note.parser.parse_item(tokens)
        except Unexplained:
            return join("or", self.note.parser.parse_items(tokens))

    def _parent(self, tokens: list[Token], entry: Entry, sentence: Sentence, is_any: bool, depth: int) -> Rule:
        """An entry with a list of its own."""
        closing = tokens[-1].word
        default = (
            "or"
            if closing == "either" or re.search(r"(?i)\b(?:either|any)\b", entry.text)
            else "and"
            if re.search(r"(?i)\b(?:both|all)\b", entry.text)
            else ""
        )
        tokens = trimmed(
            tokens, None, any_of(r"either|meaning|namely|that is|i\.e\.|(?:as )?(?:shown|defined) (?:by|as)")
        )
        listing = Listing(
            entry.text,
            sentence
            if self.note.parser.groups.read(tokens) is not None
            else replace(sentence, subject=text_of(tokens)),
            entry.children,
        )
        self.note.listings.append(listing)
        reference = Token("rule", "…", rule=Reference(f"#{len(self.note.listings) - 1}"))
        try:
            if has(tokens[-1:], "if"):  # "a patient with X, when:"
                tokens = [*strip(tokens[:-1]), Token("provided", "provided")]
            is_open = tokens and tokens[-1].kind in ("with", "plus", "and", "unless", "without", "provided")
            rule = self.note.parser.parse([*tokens, *([] if is_open else [Token("colon", ":")]), reference])
            return self.complete(rule, sentence, default or ("or" if is_any else ""), depth + 1)
        finally:
            self.note.listings.pop()


def _side_in(lead: str) -> str:
    """The operator that a lead-in gives to a list of bare numbers, if it gives one and denies nothing."""
    sides = [operator for operator, words in _SIDES.items() if words.search(lead)]
    return sides[0] if len(sides) == 1 and not re.search(r"\b(?:not|no|none|never|neither)\b", lead) else ""


def _criterion_of(entry: Entry) -> list[Token]:
    """The sentence of an entry that states its criterion. Its other sentences may only name or explain it."""
    sentences = [
        tokenise(PART_LABEL.sub("", text, count=1) if PART_LABEL.match(text) else text)
        for text in layout.sentences(entry.text)
    ]
    stating = [tokens for tokens in sentences if has_limit(tokens) or read_reference(strip(tokens))]
    is_titled = len(sentences) > 1 and re.match(r"\*\*[^*]+\.\*\*|\*\*[^*]+\*\*\.", entry.text)
    chosen = stating[0] if stating else sentences[bool(is_titled)] if sentences else []
    for tokens in sentences:
        if tokens is not chosen and (tokens in stating or _OBLIGES.search(words_of(tokens))):
            raise Unexplained(f"“{text_of(tokens)}” is not understood")
    colon = find(chosen, "colon")
    is_route = colon and has(chosen[:1], "with", "without") and has(chosen[colon:], "and", "plus")
    return strip(chosen[colon:] if is_route else chosen)  # "Without biopsy: A and B" only names a route
