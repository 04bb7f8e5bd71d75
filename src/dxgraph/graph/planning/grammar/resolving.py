"""Filling in what a statement leaves to the rest of its note: lists, thresholds, defined terms and scores."""

import re
from contextlib import suppress
from dataclasses import replace

from dxgraph.core.evidence import Citation
from dxgraph.core.limits import Limit
from dxgraph.core.rules import And, Fact, Or, Points, Rule, criteria, map_criteria
from dxgraph.graph.planning.grammar import layout
from dxgraph.graph.planning.grammar.comparisons import OPPOSITE, Bounds
from dxgraph.graph.planning.grammar.drafts import (
    EVERYONE,
    Assumed,
    Case,
    Cases,
    Measure,
    Reference,
    counted,
    for_each_limit,
    for_group,
    join,
    taken_for_granted,
    terms_of,
    with_operator,
)
from dxgraph.graph.planning.grammar.note import Claim, Listing, Note, Sentence, with_subjects
from dxgraph.graph.planning.grammar.parts import join_items
from dxgraph.graph.planning.grammar.phrases import CRITERIA_NOUNS, read_reference
from dxgraph.graph.planning.grammar.scores import Scored, exclusive
from dxgraph.graph.planning.grammar.tables import Entry
from dxgraph.graph.planning.grammar.text import NUMBER_WORDS, any_of, clean, key_words, same_stem
from dxgraph.graph.planning.grammar.tokens import (
    CONNECTIVES,
    VERBS,
    Token,
    Unexplained,
    find,
    has,
    has_limit,
    main_verb,
    split,
    strip,
    text_of,
    tokenise,
    trimmed,
    verb_end,
    words_of,
)

DEEPEST = 5

_TOTAL = any_of(r"total\w*|scor(?:es?|ing)|sum|points?|tally")
_PART_LABEL = re.compile(
    r"[\W_]*(?:part|criterion|feature|step|component|group|arm|route) (\w+)\b[\W_]*|\*\*\(?([A-E1-5]|I{1,3}|IV|V)[.)]\W*",
    re.IGNORECASE,
)
_SEVERAL_WAYS = re.compile(
    r"\b(?:two|three|four) (?:\w+ )?(?:ways|routes|pathways|situations|groups of \w+|circumstances|settings)\b|"
    r"\b(?:in|for) (?:two|three|four) groups\W*…"
)
_EXCLUSIONS = any_of(r"exclu\w+|contraindicat\w+|exceptions?")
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
        self._use(claim)
        return self._complete(claim.statement.rule, claim.sentence, default, 0)

    def _use(self, claim: Claim) -> None:
        self.claims.append(claim)
        self.used.append(claim.sentence)

    def _complete(self, rule: Rule, sentence: Sentence, default: str, depth: int) -> Rule:
        if depth > DEEPEST:
            raise Unexplained("its terms are defined by each other")

        def complete(term: Rule) -> Rule:
            if isinstance(term, Reference):
                return self._listed(term, sentence, default, depth)
            if isinstance(term, Measure) and not depth and (count := self._as_count(term, sentence)):
                return self._listed(count, sentence, default, depth)
            if isinstance(term, Measure) and term.bounds.points_to:
                term = self._with_threshold(term, sentence, depth)
                if not isinstance(term, Measure):
                    return term
            if isinstance(term, Measure):
                return self._score(term, depth) if self._is_total(term, sentence) else term
            return self._defined(term, sentence, depth) if isinstance(term, Fact) else term

        return map_criteria(rule, complete)

    def _as_count(self, measure: Measure, sentence: Sentence) -> Reference | None:
        """ "Two or more abnormalities", whatever they are called, counts the note's only list if nothing else does."""
        lists = [listing for listing in self.note.listings if listing.entries and not listing.sentence.is_aside]
        if len(lists) != 1 or measure.bounds.unit or len(measure.bounds.ends) != 1 or has(sentence.tokens, "rule"):
            return None
        (operator, number), limits = (
            measure.bounds.ends[0],
            [token for token in sentence.tokens if token.kind == "limit"],
        )
        is_spelt = len(limits) == 1 and not re.search(r"\d", limits[0].text)
        is_counted = any(
            term.count for claim in self.note.claims for term in terms_of(claim.statement.rule or EVERYONE, Reference)
        )
        return (
            Reference("", int(number) + (operator == ">")) if is_spelt and ">" in operator and not is_counted else None
        )

    def listing_of(self, reference: Reference, sentence: Sentence) -> Listing | None:
        """The list that a reference means: the one it introduces, the one it names, or the nearest."""
        listings = self.note.listings
        if reference.name.startswith("#"):
            return listings[int(reference.name[1:])]
        others = [x for x in listings if x.sentence.place != sentence.place or not x.inline]
        others = [x for x in others if not x.sentence.is_aside]
        if (
            len(others) > 1
            and re.search(
                r"\b(?:either|both|any|one)(?: of the\w*(?: two)?)? (?:lists?|sets?|columns?|routes?)\b", sentence.words
            )
            and not reference.from_each
        ):
            return None  # it counts the lists, and not their items
        if re.search(r"\bof (?:two|three) (?:ways|routes)\b(?!.*…)", sentence.words) and all(
            len(listing.entries) != reference.total for listing in others
        ):
            return None  # it counts the sentences that follow
        words = set(key_words(reference.name)) - {"list", "group", "column", "section", "part", "category"}
        looks_ahead = re.search(r"\b(?:following|below)\b", sentence.words)
        named = [x for x in others if words and words <= _words_of_title(x.lead)]
        named = named or [x for x in others if words and words <= _words_of_title(x.sentence.heading)]
        parents = [
            (x, entry)
            for x in others
            for entry in x.entries
            if entry.children and words and words <= _words_of_title(entry.text)
        ]
        if not named and len(parents) == 1:
            return Listing(parents[0][1].text, parents[0][0].sentence, parents[0][1].children)
        if len(named) != 1 and (merged := self._merged(named or others, reference, sentence)):
            return merged
        if words and not named and sum(bool(x.entries) for x in others) > 1 and not looks_ahead:
            return None
        is_title = bool(words) and self.note.topic.has_word(reference.name)
        if not named and not is_title and words & {"major", "minor", "first", "last", "second", "third", "remaining"}:
            return None
        candidates = named or [x for x in others if x.entries] or others
        if not candidates:
            return self._listed_in_prose(reference, sentence)
        ahead = [x for x in candidates if x.sentence.place >= sentence.place - 1 and x.sentence.place != sentence.place]
        behind = [x for x in candidates if x not in ahead]
        return next(iter([*ahead, *behind[::-1]] if looks_ahead else [*behind[::-1], *ahead]), None)

    def _merged(self, listings: list[Listing], reference: Reference, sentence: Sentence) -> Listing | None:
        """Several lists under bare titles, such as "Clinical" and "Laboratory", are one for a count that names none."""
        titled = [listing for listing in listings if not has(tokenise(listing.lead), *VERBS, "if", "not", "limit")]
        claims = [claim for claim in self.note.claims if claim.sentence is sentence and claim.statement.rule]
        references = [term for claim in claims for term in terms_of(claim.statement.rule or EVERYONE, Reference)]
        if len(titled) < 2 or len(references) > 1 or any(_EXCLUSIONS.search(listing.lead) for listing in titled):
            return None
        self.used += [listing.sentence for listing in titled]
        lists = [
            listing.entries or [Entry(text_of(item), "") for item in split(listing.inline, "semicolon")]
            for listing in titled
        ]
        if reference.from_each:
            return Listing("", titled[0].sentence, [Entry("", "", children=entries) for entries in lists])
        return Listing("", titled[0].sentence, [entry for entries in lists for entry in entries])

    def _listed_in_prose(self, reference: Reference, sentence: Sentence) -> Listing | None:
        """ "Look for A, B and C. Two of the three are needed." The number of items must bear the guess out."""
        for other in self.note.sentences[max(0, sentence.place - 2) : sentence.place + 2][::-1]:
            verb = main_verb(other.tokens)
            start = find(other.tokens, "colon") or (verb_end(other.tokens, verb) if verb is not None else 0)
            tokens = trimmed(other.tokens[start:], any_of("for|about|at"))
            if (
                other is sentence
                or not has(tokens, "comma", "semicolon")
                or has(other.tokens, "modal", "if", "provided", "unless", "not")
            ):
                continue
            with suppress(Unexplained):
                count = len(self.note.parser.parse_items(tokens))
                announced = [
                    token.bounds.ends[0][1] for token in other.tokens[:start] if token.kind == "number" and token.bounds
                ]
                if count in (reference.total, *announced) or (
                    reference.total is None
                    and has_limit(tokens)
                    and isinstance(reference.count, int)
                    and count > reference.count > 1
                ):
                    return Listing("", other, inline=tokens)
        return None

    def _listed(self, reference: Reference, sentence: Sentence, default: str, depth: int) -> Rule:
        listing = self.listing_of(reference, sentence)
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
            lists = (self._entries(entry.children, listing.sentence, "", True, depth)[0] for entry in listing.entries)
            return join("and", [counted(replace(reference, total=None), items) for items in lists])
        is_each = re.search(
            r"\bin (?:each|all) of (?:the following|these) (?:\w+ )?(?:situations|cases|circumstances|ways|settings)",
            sentence.words,
        )
        if is_each or (_SEVERAL_WAYS.search(sentence.words) and reference.count != "all"):
            reference = replace(reference, count=1)
        items, connectives = self.items(listing, reference.count == 1, depth)
        if reference.operator:
            items = [map_criteria(item, lambda term: with_operator(term, reference.operator)) for item in items]
        if connectives == {"or"} and reference.count == len(items) > 1:
            raise Unexplained("it is not clear whether all of them are needed, or any one")
        if reference.count is not None and not (
            len(items) > 1 and isinstance(_as_cases(items), Cases) and reference.count == "all"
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
            return [self._complete(item, listing.sentence, "", depth + 1) for item in items], set(closing)
        return self._entries(listing.entries, listing.sentence, listing.sentence.subject, is_any, depth)

    def _entries(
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
                self._entries([Entry(cell, "") for cell in column], sentence, subject, is_any, depth)
                for column in columns
            )
            return [_as_cases(rules) for rules, _ in cases], set()
        for entry in entries:
            tokens = _criterion_of(entry)
            connectives |= {token.kind for token in (*tokens[:1], *tokens[-1:]) if token.kind in CONNECTIVES}
            leads_on = tokens[-1:] if entry.children and has(tokens[-1:], "plus", "and") else []
            connectives -= {token.kind for token in leads_on}
            if tokens := [*strip(tokens, *CONNECTIVES), *leads_on]:
                if entry.alternatives and len(entries) == 1:  # its columns are the criteria
                    cells = [Entry(text, entry.quote) for text in (entry.text, *entry.alternatives)]
                    return self._entries(cells, sentence, subject, is_any, depth)
                if entry.alternatives:
                    raise Unexplained(f"the row “{entry.quote}” has several values")
                rule = self._parent(tokens, entry, sentence, is_any, depth) if entry.children else None
                rule, subject = with_subjects(rule or self.note.parser.parse_item(tokens), subject)
                items.append(rule if entry.children else self._complete(rule, sentence, "", depth + 1))
            elif entry.children:
                inner, joints = self._entries(entry.children, sentence, subject, is_any, depth)
                items.append(join_items(inner, joints))
        if not items:
            raise Unexplained("its list is empty")
        return items, connectives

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
            return self._complete(rule, sentence, default or ("or" if is_any else ""), depth + 1)
        finally:
            self.note.listings.pop()

    def _with_threshold(self, measure: Measure, sentence: Sentence, depth: int) -> Rule:
        """Put the note's table or range into "above the threshold for the age"."""
        is_any = re.search(r"\b(?:any|either|one|single)\b", measure.name) or re.match(
            r"(?:if|when) any ", sentence.words
        )
        source = self._thresholds(measure, sentence, depth)
        is_in_table = any(listing.sentence in self.used for listing in self.note.listings)

        def compared(term: Rule) -> Rule:
            if not isinstance(term, Measure):
                raise Unexplained("the limit that it refers to is not understood")
            operator, bounds = measure.bounds.points_to, term.bounds
            if operator == "outside" and len(bounds.ends) == 1 and not bounds.is_bare:
                bounds = bounds.with_operator(OPPOSITE[bounds.ends[0][0]])
            elif operator == "within" and len(bounds.ends) == 1 and not bounds.is_bare:
                pass  # "in the range shown", of a table of limits
            elif operator in ("outside", "within"):
                if len(bounds.ends) != 2:
                    raise Unexplained("the range that it refers to is not understood")
                bounds = replace(bounds, outside=operator == "outside")
            else:
                end = bounds.ends[-1 if operator.startswith(">") else 0][1]
                bounds = (
                    Bounds(((operator, end),), bounds.unit or measure.bounds.unit)
                    if len(bounds.ends) == 2
                    else bounds.with_operator(operator)
                )
            # "Dialysis that falls short of this" compares what the limit was given for.
            is_fuller = (
                not measure.name
                or (term.name and measure.name.lower() not in sentence.words)
                or key_words(term.name)[-1:] == key_words(measure.name)
            )
            is_fuller = is_fuller or (bool(term.name) and (self.note.topic.has_word(measure.name) or not is_in_table))
            return Measure(term.name if is_fuller or is_any else measure.name, bounds)

        if is_any and type(source) is Or:  # "any analyte above its limit"
            return join("or", [for_each_limit(term, compared) for term in source.terms])
        return for_each_limit(source, compared)

    def _thresholds(self, measure: Measure, sentence: Sentence, depth: int) -> Rule:
        found: list[Rule] = []
        points_back = re.search(
            r"\b(?:(?:this|that) (?:value|figure|level|point|mark|range)|anything \w+)\b", sentence.words
        )
        for listing in self.note.listings:
            is_numeric = all(has(tokenise(entry.text), "number", "limit") for entry in listing.entries)
            if listing.entries and is_numeric and not listing.sentence.is_aside and depth < 2:
                found += self.items(listing, False, depth + 2)[0]
        for claim in self.note.claims if not found else ():
            rule = claim.statement.rule
            if isinstance(rule, And) and not is_by_group(rule) and len(measures := list(terms_of(rule, Measure))) == 1:
                rule = measures[0]
            is_limit = claim.statement.verdict.reading == "normal" or (
                rule
                and all(
                    len(term.bounds.ends) == 2 or term.bounds.is_bare
                    for term in terms_of(rule, Measure)
                    if term.name != "age"
                )
            )
            is_limit = is_limit or (
                measure.bounds.points_to not in ("outside", "within")
                and sentence.place - claim.sentence.place in (0, 1)
                and isinstance(rule, Measure)
            )
            is_limit = is_limit and not claim.sentence.is_aside and claim.sentence.place <= sentence.place + 2
            is_limit = is_limit and not (points_back and found and claim.sentence.place > sentence.place)
            if (
                rule
                and is_limit
                and any(terms_of(rule, Measure))
                and not any(term.bounds.points_to for term in terms_of(rule, Measure))
            ):
                is_own = claim.sentence is sentence  # a limit in the same sentence is the nearest
                self._use(claim)
                found = [
                    *([] if (is_own or points_back) and not claim.statement.group else found),
                    for_group(taken_for_granted(claim.statement.group), rule),
                ]
        same = self.note.glossary.is_same
        alike = [rule for rule in found if any(same(term.name, measure.name) for term in terms_of(rule, Measure))]
        if not found:
            raise Unexplained("the limit that it refers to was not found")
        return _as_cases(found if re.match(r"(?:if|when) any ", sentence.words) else alike or found)

    def _defined(self, fact: Fact, sentence: Sentence, depth: int) -> Rule:
        """Replace a term by its definition, as "Hypotension means a pressure below 90" gives it."""
        words = set(key_words(re.sub(r"\(.*?\)", "", fact.name)))
        if isinstance(fact, Assumed):
            return fact
        is_any = bool(re.search(r"\bone \w+ (?:in|from|of|under) [A-D]\b", sentence.citation.quote))
        words = (
            words - {"criteria", "criterion"} if len(words) > 1 and not re.match(r"(?i)criteri", fact.name) else words
        )
        for other in self.note.sentences if depth < 2 else ():  # "Qualifying comorbidities are A, B and C"
            verb = find(other.tokens, "verb", "colon") or 0
            subject = [re.sub("ie$", "y", word) for word in key_words(text_of(other.tokens[:verb]))]
            is_plural = words_of(other.tokens[verb : verb + 1]) in ("are", "include") and has(
                other.tokens[verb:], "comma", "and", "or"
            )
            if (
                is_plural
                and other is not sentence
                and subject == list(key_words(fact.name))
                and not fact.name.endswith("s")
                and not has(other.tokens, "rule")
            ):
                self.used.append(other)
                return join("or", self.note.parser.parse_items(other.tokens[verb + 1 :]))
        if (kind := re.fullmatch(rf"(?i)(.+) (?:{CRITERIA_NOUNS})", fact.name)) and depth == 0:
            reference = Reference(kind[1], 1)  # "a clinical criterion"
            listing = self.listing_of(reference, sentence)
            if (
                listing
                and listing.entries
                and set(key_words(kind[1])) <= _words_of_title(f"{listing.lead} {listing.sentence.heading}")
            ):
                return self._listed(reference, sentence, "", depth)
        for listing in self.note.listings if depth == 0 else ():
            for entry in listing.entries:
                label, colon, _ = re.sub(r"\(.*?\)", "", clean(entry.text)).replace(" — ", ":").partition(":")
                part = _PART_LABEL.match(entry.text)
                marker = part[1] or part[2] if part else entry.marker
                names = (
                    label,
                    *(f"{kind} {marker}" for kind in ("", "criterion", "criteria", "part", "route") if marker),
                )
                if (entry.children or colon or part or entry.marker) and words in (
                    set(key_words(name)) for name in names
                ):
                    self.used.append(listing.sentence)
                    return self._entries([entry], listing.sentence, "", is_any, depth + 1)[0][0]
            letter = re.fullmatch(r"criterion ([A-D])", fact.name)
            is_titled = (
                letter
                and re.match(rf"\W*{letter[1]}[.)]", listing.lead)
                and (is_any or re.search(r"\((?:any|either)", listing.lead))
            )
            if is_titled or (
                len(words) == 1
                and words == set(key_words(re.sub(r"\(.*", "", listing.lead)))
                and _EXCLUSIONS.search(listing.lead)
            ):
                return join("or", self.items(listing, True, depth + 1)[0])
            if (
                not listing.inline
                and words == set(key_words(listing.lead))
                and listing.sentence.place != sentence.place - 1
            ):
                items, connectives = self.items(listing, False, depth + 1)
                is_one_of_them = clean(listing.lead).rstrip(":").endswith("s") and not fact.name.endswith("s")
                return join_items(items, connectives or ({"or"} if is_one_of_them else set()))
        for claim in self.note.claims:
            statement = claim.statement
            if claim.sentence is sentence or claim.sentence.is_aside or statement.form == "plain":
                continue
            said = [token for token in statement.said if token.kind != "brackets"]
            term = said[: find(said, "verb", "modal") or len(said)] if statement.form != "concludes" else said[1:]
            term = trimmed(term, any_of(r"an?|the|as|here|considered|called|defined"), any_of("here"))
            is_defined = (
                set(key_words(text_of(term))) == words or set(key_words(text_of(said))) - {"is", "are"} == words
            )
            is_last = words_of(term[:1]) in ("last", "latter") and claim.sentence.place == sentence.place + 1
            is_defined = is_defined or (is_last and sentence.words.endswith(fact.name.lower()))
            is_defined = is_defined or (claim not in self.claims and self._speaks_of(claim, term, fact))
            if is_defined and not (statement.verdict.is_denied and "normal" not in words):
                if statement.rule is None:
                    raise Unexplained(f"the definition of “{fact.name}” is not understood: {statement.problem}")
                if any(isinstance(inner, Measure | Reference) for inner in criteria(statement.rule)) or isinstance(
                    statement.rule, Or
                ):
                    self._use(claim)
                    rule = for_group(statement.group, statement.rule)
                    return self._complete(rule, claim.sentence, "", depth + 1)
        return fact

    def _speaks_of(self, claim: Claim, subject: list[Token], fact: Fact) -> bool:
        """Whether a claim's verdict is the fact in other words, as "Perfusion has failed" is "failure of perfusion"."""
        if claim.statement.verdict.is_aside or claim.statement.verdict.is_past or claim.statement.form == "concludes":
            return False
        own, said, named = (
            [word for token in tokens if token.kind == "word" for word in key_words(token.text)]
            for tokens in (tokenise(fact.name), claim.statement.said, subject)
        )
        has_subject = all(any(same_stem(word, other) for other in own) for word in named)
        is_whole = all(any(same_stem(word, other) for other in said) for word in own)
        return (
            bool(named)
            and has_subject
            and (
                is_whole
                or len(named) > 1
                or claim.statement.said[0].word == "the"
                or re.search(r"(?:means|(?:shown|defined) (?:by|as))$", words_of(claim.statement.said)) is not None
            )
            and not self.note.topic.opens_with(" ".join(named))
        )

    def _is_total(self, measure: Measure, sentence: Sentence) -> bool:
        if not self.note.awards or any(sentence is award.sentence for award in self.note.awards):
            return False
        unit = measure.bounds.unit or ""
        if unit.startswith("point"):
            return True
        is_item = any(
            self.note.glossary.is_same(measure.name, term.name)
            for award in self.note.awards
            for item in award.items
            for term in terms_of(item.rule, Measure)
        )
        is_named = _TOTAL.search(measure.name) or self.note.topic.share(measure.name) or not measure.name
        is_bare = not set(key_words(measure.name)) & set(key_words(sentence.words))
        return not unit and not self._is_scored(sentence) and bool((is_named and not is_item) or is_bare)

    def _is_scored(self, sentence: Sentence) -> bool:
        return any(listing.sentence is sentence for listing in self.note.listings)

    def _score(self, total: Measure, depth: int) -> Rule:
        items: list[Scored] = []
        for award in self.note.awards:
            self.used.append(award.sentence)
            if award.problem:
                raise Unexplained(award.problem)
            for item in award.items:
                listing = isinstance(item.rule, Reference) and self.listing_of(item.rule, award.sentence)
                rules = self.items(listing, False, depth + 1)[0] if listing else [item.rule]
                is_done = bool(listing)
                items += [
                    Scored(item.points, rule if is_done else self._complete(rule, award.sentence, "", depth + 1))
                    for rule in rules
                ]
        items = exclusive(list(dict.fromkeys(items)))
        if len(items) < 2:
            raise Unexplained("the items of its score were not found")
        self._check_maximum(items)
        if total.bounds.ends and total.bounds.ends[0][1] > sum(max(item.points, 0) for item in items):
            raise Unexplained("the items that were found cannot reach its total")
        points, terms = tuple(item.points for item in items), tuple(item.rule for item in items)
        ends = (total.bounds.exactly() if total.bounds.is_bare else total.bounds).ends
        if [operator for operator, _ in ends] == [">=", "<="]:
            operator = "outside" if total.bounds.outside else "between"
            return Points(points, terms, Limit(op=operator, value=ends[0][1], upper=ends[1][1]))
        return join("and", [Points(points, terms, Limit(op=operator, value=value)) for operator, value in ends])

    def _check_maximum(self, items: list[Scored]) -> None:
        """A stated maximum shows whether an item was missed."""
        number = rf"(\d+(?:\.\d)?|{'|'.join(NUMBER_WORDS)})\b"
        pattern = (
            rf"\bmaximum (?:possible )?(?:score |total )?(?:of |is )?{number}|\b(?:total|"
            rf"score)\w* (?:\w+ ){{0,3}}0(?: to |-){number}(?! \w*(?:is|low|indic|mean|point))"
        )
        for sentence in self.note.sentences:
            said = re.search(
                rf"(?<!of )(?<!least )\b{number} (?:\w+ )?(?:items|findings|variables|factors|components|criteria|"
                rf"features)\b",
                sentence.words,
            )
            if said and not has_limit(sentence.tokens) and len(items) < float(NUMBER_WORDS.get(said[1], said[1])) < 30:
                raise Unexplained(f"it speaks of {said[0]}, and {len(items)} were found")
            if (stated := re.search(pattern, sentence.words)) and (
                stated[1] or "rang" in stated[0] or "run" in stated[0]
            ):
                maximum = stated[1] or stated[2]
                if sum(max(item.points, 0) for item in items) < float(NUMBER_WORDS.get(maximum, maximum)):
                    raise Unexplained(f"the items that were found do not add up to {maximum}")


def is_by_group(rule: Rule) -> bool:
    return isinstance(rule, Case) and not isinstance(rule.terms[0], Assumed)


def _words_of_title(title: str) -> set[str]:
    """A title's words, with its letter: key_words takes the A of "A. Imaging" for an article."""
    letter = re.match(r"(?:[\W_]*|.*\b(?:[Gg]roup|[Pp]art|[Ll]ist|[Cc]riterion) )(A)\b(?! [a-z])", title)
    return set(key_words(title)) | ({"a"} if letter else set())


def _as_cases(rules: list[Rule]) -> Rule:
    members = [member for rule in rules for member in (rule.terms if isinstance(rule, Cases) else (rule,))]
    if len(members) == 1:
        return members[0]
    return (
        Cases(tuple(members))
        if sum(isinstance(member, Case) for member in members) >= len(members) - 1 > 0
        else Or(tuple(members))
    )


def _criterion_of(entry: Entry) -> list[Token]:
    """The sentence of an entry that states its criterion. Its other sentences may only name or explain it."""
    sentences = [
        tokenise(_PART_LABEL.sub("", text, count=1) if _PART_LABEL.match(text) else text)
        for text in layout.sentences(entry.text)
    ]
    stating = [tokens for tokens in sentences if has_limit(tokens) or read_reference(strip(tokens))]
    is_titled = len(sentences) > 1 and re.match(r"\*\*[^*]+\.\*\*|\*\*[^*]+\*\*\.", entry.text)
    chosen = stating[0] if stating else sentences[bool(is_titled)] if sentences else []
    for tokens in sentences:
        if tokens is not chosen and (tokens in stating or _OBLIGES.search(words_of(tokens))):
            raise Unexplained(f"“{text_of(tokens)}” is not understood")
    return strip(chosen)
