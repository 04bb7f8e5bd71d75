"""Criteria joined by connectives. Where "and" and "or" meet and nothing shows which binds first, it is refused."""

from collections.abc import Iterable
from dataclasses import replace

from dxgraph.core.rules import And, Fact, Or, Rule, criteria
from dxgraph.graph.planning.grammar.brackets import read_brackets, with_label
from dxgraph.graph.planning.grammar.drafts import (
    Assumed,
    Case,
    Cases,
    Compound,
    Measure,
    Reference,
    for_group,
    join,
    negate,
    terms_of,
)
from dxgraph.graph.planning.grammar.groups import Groups, person_at
from dxgraph.graph.planning.grammar.parts import (
    Part,
    as_one_fact,
    as_token,
    by_connectives,
    end_of_scope,
    first_break,
    join_items,
    parts_of,
    tokens_of,
    with_at,
    with_shared_limit,
)
from dxgraph.graph.planning.grammar.phrases import LONGEST_NAME, read_phrase
from dxgraph.graph.planning.grammar.remarks import joined_qualifiers, with_meanings, without_gloss, without_remarks
from dxgraph.graph.planning.grammar.scopes import ALL_ABSENT, all_denied, with_scopes
from dxgraph.graph.planning.grammar.tokens import (
    CONNECTIVES,
    VERBS,
    Token,
    Tokens,
    Unexplained,
    after,
    before,
    find,
    has,
    has_limit,
    main_verb,
    split,
    strip,
    text_of,
    trimmed,
    words_of,
)
from dxgraph.graph.planning.grammar.verdicts import GRADE
from dxgraph.graph.planning.grammar.vocabulary import DENIAL, OPENING, PREDICATE
from dxgraph.graph.planning.words import any_of
from dxgraph.tools.declarations import Input

_STATE = any_of(
    rf"{PREDICATE.pattern}|absent|no|not|positive|negative|normal|abnormal|raised|excluded|any|none|nil|male|female"
)
_DENIES = any_of(r"no|not|none|never|absent|exclu\w+|ruled out")
_A_QUANTITY = any_of(r"size|acuity|area|length|level|dose|count|score|intake|distance|extent")


class Parser:
    """Turns the words that state criteria into a draft rule."""

    def __init__(self, inputs: Iterable[Input]) -> None:
        self.groups = Groups(inputs, self.parse)

    def parse(self, tokens: Tokens) -> Rule:
        """Read criteria whole, or raise Unexplained."""
        return self.parse_clauses(with_scopes(self, without_remarks(self, with_meanings(tokens))))

    def parse_item(self, tokens: Tokens) -> Rule:
        """Read one entry of a list or table, where "surgery or immobilisation" may be a single fact."""
        kept = without_remarks(self, without_gloss(tokens))
        pieces = split(kept, "comma")
        if len(pieces) == 2 and words_of(pieces[0]) == "blood pressure" and has_limit(pieces[1]):
            kept = pieces[1]  # "Blood pressure, systolic above 140 or diastolic above 90"
        if (
            len(pieces) == 2
            and not has_limit(pieces[0])
            and has(pieces[1][:1], "limit")
            and not has(kept, "colon", *CONNECTIVES)
        ):
            limit = trimmed(pieces[1], None, any_of("in (?:number|all|total)|of them"))
            kept = [*pieces[0], Token("colon", ":"), *limit]  # "Macules, six or more in number"
        comma = find(kept, "comma")
        if (
            comma
            and all(token.kind == "word" for token in kept[:comma])
            and words_of(kept[comma + 1 :][:1]) == "either"
        ):
            kept = [*kept[:comma], Token("meaning", "meaning"), *kept[comma + 1 :]]  # "Hirsutism, either A or B"
        try:
            rule = self.parse(joined_qualifiers(kept, in_item=True))
        except Unexplained:
            pieces = split(kept[: find(kept, "colon", "limit")], "comma")
            if len(pieces) > 1 and has_limit(kept) and not has(kept, *CONNECTIVES):  # "Pressure, lying flat: above 5"
                return self.parse([*pieces[0], *kept[find(kept, "colon", "limit") :]])
            if has_limit(kept) or has(kept, "number", "not", "unless", "if", "colon") or len(kept) > LONGEST_NAME:
                raise
            return Fact(text_of(kept))  # whatever it says, it can be answered by yes or no
        comma = find(kept, "comma") or len(kept)
        if (
            type(rule) is And
            and rule.terms
            and type(rule.terms[0]) is Fact
            and words_of(kept[comma + 1 :][:1]) == "with"
            and has_limit(kept[comma:])
        ):
            # In "obesity, with a BMI of 30 or more", the measurement shows the fact if the fact is not given.
            return join("and", [Compound(rule.terms[0].name, join("and", rule.terms[1:])), *rule.terms[1:]])
        return as_one_fact(kept, rule)

    def parse_items(self, tokens: Tokens) -> list[Rule]:
        """Read a list that runs on in a sentence: "A, B or C, and D"."""
        tokens = joined_qualifiers(without_remarks(self, tokens))
        for kind in ("enumerator", "semicolon"):
            if has(tokens, kind):
                return self._items([strip(piece, *CONNECTIVES) for piece in split(tokens, kind)])
        parts = self._chained(parts_of(with_scopes(self, tokens)))
        last = max((at for at, part in enumerate(parts) if part.has_comma), default=0)
        closers = [at for at in range(last + 1, len(parts)) if not (last and parts[last].connective)]
        closers = [at for at in closers if parts[at].connective == "and"] or closers
        pieces: list[list[Token]] = []
        for at, part in enumerate(parts):
            if at == 0 or part.has_comma or at in (closers[:1] if last else closers):
                pieces.append(part.tokens)
            else:
                pieces[-1] = [*pieces[-1], Token(part.connective, part.connective), *part.tokens]
        return self._items(pieces)

    def _items(self, pieces: list[list[Token]]) -> list[Rule]:
        return [self.parse_item(piece) for piece in pieces if piece]

    def parse_clauses(self, tokens: Tokens) -> Rule:
        tokens = _with_parallels_divided(strip(tokens))
        at = find(tokens, "colon")
        is_row = (
            at and tokens[0].word == "for" and not (has(tokens[at + 1 :], "colon") and "; for " in words_of(tokens))
        )
        if at and is_row and (group := self.groups.read(tokens[:at])) is not None:
            return for_group(group, self.parse_clauses(tokens[at + 1 :]))
        for kind in ("enumerator", "semicolon"):
            if (at := find(tokens, kind)) is not None and not (kind == "enumerator" and trimmed(tokens[:at], OPENING)):
                return self._listed(split(tokens, kind))
        if at := find(tokens, "unless", "provided"):
            ends = (
                end for end in range(at, len(tokens)) if words_of(tokens[end : end + 3]) in (", or who", ", or whose")
            )
            if end := next(ends, 0):  # "…, provided B, or who has C" opens another route
                return join("or", [self.parse_clauses(tokens[:end]), self.parse_clauses(tokens[end + 3 :])])
            kept, condition = self.parse_clauses(tokens[:at]), self.parse_clauses(tokens[at + 1 :])
            if isinstance(condition, Reference) and condition.count is None and tokens[at].kind == "unless":
                condition = replace(condition, count=1)
            return join("and", [kept, negate(condition) if tokens[at].kind == "unless" else condition])
        if denied := all_denied(self, tokens):
            return denied
        at = find(tokens, "colon", "comma")
        may_be_group = at and (tokens[at].kind == "colon" or tokens[0].kind in ("prep", "if"))
        if (
            at
            and may_be_group
            and trimmed(tokens[at + 1 :], _STATE)
            and (group := self.groups.read(tokens[:at])) is not None
        ):
            return for_group(group, self.parse_clauses(tokens[at + 1 :]))
        at = find(tokens, "colon", "meaning", "enumerator")
        if at and not has_limit(tokens[at - 1 : at]) and (labelled := self._labelled(tokens, at)):
            return labelled
        if (at := person_at(tokens)) is not None and has(tokens[at + 1 : at + 2], "with"):
            verb = main_verb(tokens) if tokens[at + 1].word == "with" and not has(tokens[at + 2 :], "with") else None
            if verb and not has_limit(tokens[:verb]) and tokens[verb].word in ("has", "have", "shows", "develops"):
                return join("and", [self.parse_clauses(tokens[:verb]), self.parse_clauses(tokens[verb:])])
            return for_group(self.groups.read(tokens[: at + 1]), self.parse_clauses(tokens[at + 2 :]))
        return self._comma_list(self._chained(parts_of(tokens)))

    def _labelled(self, tokens: Tokens, at: int) -> Rule | None:
        """ "Breathing: a rate above 20 or …". The label names what is measured only if nothing else does."""
        body = tokens[at + (tokens[at].kind != "enumerator") :]
        is_state = not trimmed(body[: find(body, "prep") or len(body)], _STATE) or GRADE.fullmatch(text_of(body))
        if (
            not has_limit(body)
            and not has(body, "or", "and")
            and (is_state or has(body, "number") or tokens[at].kind != "colon")
        ):
            return None
        start = max((place + 1 for place in range(at - 1) if tokens[place].kind in ("comma", *CONNECTIVES)), default=0)
        if not has_limit(tokens[:start]) and not has(tokens[:start], "comma", "plus", *VERBS):
            start = 0
        if tokens[at].kind == "meaning" and (tie := with_at(tokens[start:at])):
            start += tie + 1  # in "A with B, meaning C", only B is explained
        label = strip(tokens[start:at], "and", "or")
        if has_limit(label):
            return None
        end = end_of_scope(body)
        if tokens[at].kind == "colon" and before(label, ALL_ABSENT):  # "its mimics have been ruled out: A, B and C"
            denied = negate(join("or", self.parse_items(body[:end])))
            return self.parse_clauses([*tokens[:start], as_token(denied), *body[end:]])
        if tokens[at].kind == "meaning" and start:  # "A, defined as X, and B"
            end = min(end, first_break(body, 0, ("comma",)))
        rule = with_label(self, label, _lone_limit(body[:end], label) or self.parse_clauses(body[:end]))
        rule = as_one_fact(body[:end], rule) if len(label) == 1 and tokens[at].kind == "colon" else rule
        is_kinds = isinstance(rule, Or) and not has(body[:end], "not", "without")  # "no alarm signs, meaning A or B"
        if is_kinds and after(trimmed(label, OPENING), DENIAL):
            return self.parse_clauses([*tokens[:start], as_token(negate(rule)), *body[end:]])
        is_unexplained = _DENIES.search(words_of(label)) and not (
            has_limit(body[:end]) or has(body[:end], "not", "without", "rule")
        )
        if is_unexplained and not all(token.kind == "word" for token in label):
            raise Unexplained(f"it is not clear what “{text_of(label)}” denies")
        is_described = all(type(term) in (Fact, Compound) for term in criteria(rule)) and tokens[at].kind == "colon"
        if is_described and len(label) > 1 and all(token.kind == "word" for token in label):
            rule = Compound(text_of(label), rule)  # a user may give the label or what describes it
        return self.parse_clauses([*tokens[:start], as_token(rule), *body[end:]])

    def _listed(self, pieces: list[list[Token]]) -> Rule:
        pieces = [piece for piece in map(strip, pieces) if piece]
        connectives = {token.kind for piece in pieces for token in (piece[0], piece[-1]) if token.kind in CONNECTIVES}
        pieces = [strip(piece, *CONNECTIVES) for piece in pieces]
        if len(pieces) > 2 and {piece[0].word for piece in pieces[1:] if piece} in ({"for"}, {"by"}):
            connectives = {"or"}  # "for A; for B; and for C" gives several reasons for one thing
        return join_items([self.parse_clauses(piece) for piece in pieces], connectives)

    def _chained(self, parts: list[Part]) -> list[Part]:
        """Keep together the limits of one quantity: "above 38 or below 36", "130 in men and 120 in women"."""
        chains: list[list[Part]] = []
        for at, part in enumerate(parts):
            following = parts[at + 1] if at + 1 < len(parts) else None
            opens_more = part.has_comma and following and not following.has_comma and following.connective != "or"
            opens_more = opens_more and following and not self._is_elliptical(following.tokens)
            last = chains[-1][-1] if chains else Part("", False, [])
            goes_on = chains and has_limit(chains[-1][0].tokens) and not opens_more
            is_group = has(part.tokens[:1], "prep") and not has_limit(part.tokens) and self.groups.read(part.tokens)
            is_people = person_at(part.tokens) == len(part.tokens) - 1 and not part.has_comma
            if is_people and isinstance(self.try_phrase(last.tokens), Case) and has(last.tokens[-3:], "prep"):
                last.tokens = [*last.tokens, Token("or", "or"), Token("prep", "in"), *part.tokens]
            elif is_group and isinstance(self.try_phrase(last.tokens), Case):  # "in men and in older women"
                last.tokens = [*last.tokens, Token("or", "or"), *part.tokens]
            elif (goes_on and self._is_elliptical(part.tokens)) or self._is_rival(last.tokens, part.tokens):
                chains[-1].append(part)
            else:
                chains.append([part])
        return [chain[0] if len(chain) == 1 else self._chain(chain) for chain in chains]

    def try_phrase(self, tokens: Tokens) -> Rule | None:
        try:
            return self.parse_phrase(tokens) if has(tokens, "limit", "number") else None
        except Unexplained:
            return None

    def _is_elliptical(self, tokens: Tokens) -> bool:
        rule = self.try_phrase(tokens)
        body = rule.terms[1] if isinstance(rule, Case) else rule
        first = next(terms_of(body, Fact), None) if body else None
        return isinstance(first, Measure) and not first.name

    def _is_rival(self, first: Tokens, second: Tokens) -> bool:
        """Whether both give the limit of one quantity, each for a group."""
        rules = [self.try_phrase(first), self.try_phrase(second)]
        if not all(isinstance(rule, Case) for rule in rules):
            return False
        return len({getattr(rule.terms[1], "name", id(rule)) for rule in rules if isinstance(rule, Case)}) == 1

    def _chain(self, chain: list[Part]) -> Part:
        rules = [self.parse_phrase(part.tokens) for part in chain]
        hows = {rule.how for rule in rules if isinstance(rule, Measure)}
        ways = {rule.bounds.ends[0][0][:1] for rule in rules if isinstance(rule, Measure) and rule.bounds.ends} - {""}
        if len(hows) > 1 and len(ways) == 1:  # "30 at rest or 50 on exercise" depends on how it was measured
            rules = [
                Case((Fact(rule.how), replace(rule, how=""))) if isinstance(rule, Measure) and rule.how else rule
                for rule in rules
            ]
        tokens = [token for part in chain for token in part.tokens]
        connectives = {part.connective for part in chain[1:]} - {""}
        rule = Cases(tuple(rules)) if any(isinstance(rule, Case) for rule in rules) else join_items(rules, connectives)
        if type(rule) is And and all(isinstance(term, Measure) for term in rule.terms) and "and" in connectives:
            if len(ways) == 2 and len(rules) == 2:  # no value is on both sides, so either is meant
                return replace(chain[0], tokens=[as_token(Or(rule.terms))])
            raise Unexplained(f"the limits in “{text_of(tokens)}” do not make a range")
        return replace(chain[0], tokens=[as_token(rule)])

    def _comma_list(self, parts: list[Part]) -> Rule:
        """Commas make lists, and bind more loosely than the connectives between them."""
        pieces: list[list[Part]] = []
        for part in parts:
            if part.has_comma or not pieces:
                pieces.append([])
            pieces[-1].append(part)
        if not pieces:
            raise Unexplained("it names no criterion")
        rules: list[Rule] = []
        between: list[str] = []
        run = [pieces[0]]
        for piece in [*pieces[1:], None]:
            connective = piece[0].connective if piece else "end"
            if piece and not connective and run:
                run.append(piece)
                continue
            if piece and not connective:
                raise Unexplained(f"nothing joins “{text_of(piece[0].tokens)}” to what precedes it")
            closes_itself = len(run) > 1 and len(run[-1]) > 1 and self._closes_list(run[-1], connective)
            if piece and len(run) > 1 and not closes_itself and connective != "plus":
                rules.append(join(connective, [self._piece(member, in_list=True) for member in (*run, piece)]))
                run = []
                continue
            rules += [self._closed_list(run)] if run else []
            between.append(connective)
            run = [piece] if piece else []
        return by_connectives(rules, between[:-1])

    def _closes_list(self, piece: list[Part], following: str) -> bool:
        """In "A, B or C, and D", does "or" end the list, or only join B and C?"""
        inner = piece[-1].connective
        if following in ("end", "plus") or (inner != "or" and following == "or"):
            return True
        if inner != following and any(has_limit(part.tokens) for part in piece):
            raise Unexplained("it is not clear which of “and” and “or” binds first")
        return False

    def _closed_list(self, run: list[list[Part]]) -> Rule:
        if len(run) == 1:
            return self._piece(run[0])
        last = run[-1]
        connectives = [part.connective for part in last[1:]]
        if not connectives:
            rules = [self._piece(piece) for piece in _without_appositions(run)]
            return join_items(rules, set())
        at = 1 + (connectives.index("and") if "and" in connectives else 0)
        members = [*run[:-1], last[:at], last[at:]]
        return join(last[at].connective, [self._piece(member, in_list=True) for member in members])

    def _piece(self, parts: list[Part], *, in_list: bool = False) -> Rule:
        """Criteria with no comma between them."""
        if len(parts) == 1:
            return self.parse_phrase(parts[0].tokens)
        parts = with_shared_limit(parts)
        tied = [at for at, part in enumerate(parts) if with_at(part.tokens) is not None]
        if tied == [0] and parts[1].connective == "or":  # "A with B or C"
            at = with_at(parts[0].tokens) or 0
            first, second = parts[0].tokens[:at], parts[0].tokens[at + 1 :]
            if has_limit(second) != has_limit(parts[1].tokens) and has_limit(first):
                raise Unexplained("it is not clear which of “with” and “or” binds first")
            parts = [replace(parts[0], tokens=first), Part("plus", False, second), *parts[1:]]
        rules = [self.parse_phrase(part.tokens) for part in parts]
        connectives = [part.connective for part in parts[1:]]
        if "plus" in connectives and "or" not in connectives[: connectives.index("plus")]:
            at = connectives.index("plus") + 1
            return join("and", [self._piece(parts[:at]), self._piece(parts[at:], in_list=True)])
        if "or" in connectives and len(set(connectives)) > 1:
            # Only two plain facts are safely a pair: "pain and nausea or vomiting".
            at = connectives.index("or")
            if any(type(rule) is not Fact for rule in rules[at : at + 2]) or connectives.count("or") > 1:
                raise Unexplained("it is not clear which of “and” and “or” binds first")
            pair = as_one_fact(tokens_of(parts[at : at + 2]), Or(tuple(rules[at : at + 2])))
            return join("and", [*rules[:at], pair, *rules[at + 2 :]])
        rule = join(connectives[0], rules)
        shares_noun = connectives == ["or"] and len(trimmed(parts[0].tokens, OPENING)) == 1 < len(parts[1].tokens)
        return as_one_fact(tokens_of(parts), rule) if in_list or shares_noun else rule

    def parse_phrase(self, tokens: Tokens) -> Rule:
        """One criterion, with what "with" ties to it and what its brackets say."""
        tokens = strip(tokens)
        given = [token for token in tokens if _is_precondition(token.inner)]
        if given:
            rest = self.parse_phrase([token for token in tokens if token not in given])
            return join("and", [rest, Assumed(text_of(given[0].inner[1:]))])
        opened = trimmed(tokens, OPENING)
        person = person_at(opened[words_of(opened[:1]) in ("in", "for") :])
        is_person = person is not None and words_of(opened[person + 1 :][:1]) != "at"
        if is_person and not has(opened, "colon") and (group := self.groups.read(opened)):
            return group
        for at, token in enumerate(opened):  # "a seizure in a child whose age is…"
            person = person_at(opened[at + 1 :]) if at and token.word == "in" and not has_limit(opened[:at]) else None
            following = opened[at + 2 + person :] if person is not None else []
            if (
                following
                and (following[0].kind == "with" or following[0].word == "aged")
                and (group := self.groups.read(opened[at:]))
            ) and (
                (sum(token.kind == "limit" for token in following) < 2 and not has(following[-2:-1], "verb"))
                or following[0].word == "whose"
            ):
                return join("and", [self.parse_phrase(opened[:at]), group])
        if (tie := with_at(opened)) is not None and not self._is_in_group(opened, tie):
            return as_one_fact(
                opened, join("and", [self.parse_phrase(opened[:tie]), self.parse_phrase(opened[tie + 1 :])])
            )
        for at, token in enumerate(tokens):
            if token.kind == "brackets" and (rule := read_brackets(self, tokens, at)):
                return rule
        return as_one_fact(tokens, read_phrase(tokens, self.groups))

    def _is_in_group(self, tokens: Tokens, at: int) -> bool:
        starts = [start for start in range(at) if tokens[start].kind == "prep"]
        return bool(starts) and person_at(tokens[starts[-1] + 1 : at + 1]) is not None


def _lone_limit(tokens: Tokens, label: Tokens) -> Measure | None:
    """The limit of "Macules: six or more". In "Visual acuity: 25 to 70 letters", the last word is its unit."""
    bounds, words = tokens[0].bounds if has(tokens[:1], "limit") else None, tokens[1:]
    if bounds is None or not words:
        return Measure("", bounds) if bounds else None
    is_unit = not bounds.unit and len(words) < 3 and all(token.kind == "word" for token in words)
    is_measure = is_unit and words[-1].word.endswith("s") and _A_QUANTITY.fullmatch(words_of(label[-1:]))
    return Measure("", replace(bounds, unit=text_of(words))) if is_measure else None


def _with_parallels_divided(tokens: list[Token]) -> list[Token]:
    """In "A, with B and C, or with D", the repeated word opens each item of a list."""
    starts = [
        at for at in range(2, len(tokens)) if tokens[at].word == "with" and tokens[at - 1].kind in ("comma", "or")
    ]
    is_closed = starts and has(tokens[starts[-1] - 1 :][:1], "or") and tokens[starts[-1] - 2].kind == "comma"
    if (
        not is_closed
        or sum(token.word == "with" for token in tokens) > len(starts)
        or has(tokens, "semicolon", "colon")
    ):
        return tokens
    breaks = {at - 1 - (tokens[at - 1].kind == "or") for at in starts}
    return [Token("semicolon", ";") if at in breaks else token for at, token in enumerate(tokens) if at not in starts]


def _without_appositions(run: list[list[Part]]) -> list[list[Part]]:
    """Commas with no "and" or "or" to close them make no list. Bare words after a lone limit say how it is measured."""
    first, *others = (tokens_of(piece) for piece in run)
    is_remark = (
        all(token.kind in ("word", "prep", "article") for token in other)
        and (has(other, "prep") or (len(other) == 1 and other[0].word.endswith(("ive", "ly", "ed"))))
        for other in others
    )
    return run[:1] if len(others) == 1 and has_limit(first[-2:]) and all(is_remark) else run


def _is_precondition(tokens: Tokens) -> bool:
    opening = words_of(tokens[:1])
    return opening == "despite" or (opening == "after" and len(tokens) > 1 and not has(tokens, "number", "limit"))
