"""Whom a criterion is for: "in women who are not pregnant", "aged 65 or over", "on MRI"."""

import re
from collections.abc import Callable, Iterable

from dxgraph.core.rules import Choice, Fact, Not, Rule
from dxgraph.core.units import convert
from dxgraph.graph.planning.grammar.drafts import EVERYONE, Assumed, Measure, join, terms_of
from dxgraph.graph.planning.grammar.tokens import (
    Token,
    Tokens,
    Unexplained,
    after,
    find,
    has,
    has_limit,
    split,
    strip,
    text_of,
    tokenise,
    trimmed,
    words_of,
)
from dxgraph.graph.planning.grammar.verbs import ADVERB
from dxgraph.graph.planning.words import any_of, key_words
from dxgraph.tools.declarations import Input

SEXES = {"male": any_of("males?|m[ae]n|boys?|m"), "female": any_of("females?|wom[ae]n|girls?|mothers?|f|w")}
_ANYONE = (
    r"patients?|people|persons?|individuals?|those|any(?:one|body)|every(?:one|body)|some(?:one|body)|subjects?|"
    r"cases?|others?|all|candidates?"
)
_OF_AN_AGE = (
    r"adults?|child(?:ren)?|infants?|bab(?:y|ies)|neonates?|newborns?|adolescents?|(?:non-)?smokers?|athletes?|"
    r"workers?|recipients?|carriers?|relatives?|residents?|donors?|users?|drinkers?|diabetics?|teenagers?|staff|"
    r"members?|participants?|employees?|drivers?|pupils?"
)
PERSON = any_of(rf"{_ANYONE}|{_OF_AN_AGE}|males?|m[ae]n|boys?|females?|wom[ae]n|girls?|mothers?|\w+patients?")
_NO_ONE_IN_PARTICULAR = any_of(
    rf"{_ANYONE}|any|every|each|else|both|either|most|many|some|remaining|such|these|only|sex|gender"
)
_BOTH_SEXES = any_of(r"(?:both|either) sex(?:es)?|all ages|any age|otherwise|(?:everyone|anyone) else|the rest|any|all")
_EVERYONE_ELSE = re.compile(r"(?i)(?:every|any)(?:one|body) else\b|(?:any|all|every) other \w+$")
_OPENING = any_of(r"in|for|among|from|on|by|at|during|if|when|(?:the patient|they|he|she) (?:is|are)|an?|the|both")
_PREGNANCY = any_of(r"(outside(?: of)? |not |non-)?pregnan(?:t|cy)")
_AGED = any_of(r"(?:who (?:is|are) )?(?:aged?|ages|of age)|who (?:is|are)|of")


class Groups:
    """Reads groups of patients. The tools' inputs declare those other than sex, such as the modality."""

    def __init__(self, inputs: Iterable[Input], parse: Callable[[Tokens], Rule]) -> None:
        self._parse = parse
        self._choices = {
            key_words(spelling): Choice(group.name, choice)
            for group in inputs
            if group.group and group.name != "sex"
            for choice, spellings in group.choices.items()
            for spelling in (choice, *spellings)
        }

    def read(self, tokens: Tokens) -> Rule | None:
        """Return the group that the tokens name whole, or None if they name something else."""
        tokens = trimmed(tokens[0].inner if len(tokens) == 1 and tokens[0].inner else tokens, _OPENING)
        text = text_of(tokens)
        if not tokens or _BOTH_SEXES.fullmatch(text) or _EVERYONE_ELSE.match(text):
            return EVERYONE if tokens else None
        if pregnancy := _PREGNANCY.fullmatch(text):
            return Not(Fact("pregnant")) if pregnancy[1] else Fact("pregnant")
        if choices := self._read_choices(tokens):
            return choices
        if tokens[0].word in ("age", "aged", "ages") or is_age(tokens[0]):
            return self._described(tokens)
        if (at := find(tokens, "or", "and")) and has(tokens[at + 1 :][:1], "prep"):
            both = [self.read(tokens[:at]), self.read(tokens[at + 1 :])]
            return None if None in both else join("or", filter(None, both))
        at = person_at(tokens)
        return None if at is None else self._person(tokens, at)

    def read_text(self, text: str) -> Rule | None:
        return self.read(tokenise(text))

    def _read_choices(self, tokens: Tokens) -> Rule | None:
        pieces = [text_of(trimmed(piece, _OPENING)) for piece in split(tokens, "or", "and", "comma")]
        if not pieces:
            return None
        # In "2D or 3D echo", the last word is shared.
        found = [self._choice(piece) or self._choice(f"{piece} {tokens[-1].text}") for piece in pieces]
        choices = [choice for choice in found if choice]
        if len(choices) < len(pieces):
            return None
        return EVERYONE if {Choice("sex", sex) for sex in SEXES} == set(choices) else join("or", choices)

    def _choice(self, text: str) -> Choice | None:
        text = re.sub(r"(?i) (?:sex|gender)$|^(?:sex|gender):? (?:is )?", "", text)
        sex = next((Choice("sex", sex) for sex, words in SEXES.items() if words.fullmatch(text)), None)
        return sex or self._choices.get(key_words(text))

    def _person(self, tokens: Tokens, at: int) -> Rule | None:
        if words_of(tokens[at + 1 : at + 2]) == "of" and person_at(tokens[at + 2 :]) == len(tokens) - at - 3:
            return Assumed(text_of(strip(tokens, "article")))  # "a close relative of a known patient"
        described = self._described(tokens[at + 1 :])
        if described is None:
            return None
        if len(tokens) == at + 2 and has_limit(tokens[-1].inner):  # the brackets say who they are
            sex = self._choice(tokens[at].text)
            return join("and", [sex or EVERYONE, described])
        parts: list[Rule] = []
        words: list[Token] = []
        for token in strip(tokens[: at + 1], "article"):
            if known := self._choice(token.text) or (_PREGNANCY.fullmatch(token.text) and self.read([token])):
                parts.append(known)
            elif not _NO_ONE_IN_PARTICULAR.fullmatch(token.text):
                words.append(token)
        is_by_age = any(term.name == "age" for term in terms_of(described, Measure)) and len(words) == 1
        if any(ADVERB.fullmatch(token.text) for token in words[1:]):
            return None  # "Trials mostly enrolled patients" is a clause
        if words and not (is_by_age and re.match("(?i)adult|child|infant|bab|adolesc|teen|neonat", words[0].text)):
            text = text_of(words)
            parts.append(Not(Fact(text[4:])) if text.lower().startswith("non-") else Assumed(text))
        return join("and", [*parts, described])

    def _described(self, tokens: Tokens) -> Rule | None:
        """What follows the word for a person: an age, "with…", "who…", or a participle."""
        if has(tokens[:1], "comma") and 1 < len(tokens) < 5 and not has_limit(tokens):  # "Women, not pregnant"
            tokens = [Token("with", "who"), *tokens[1:]]
        tokens = trimmed(tokens, any_of("else|only|alike|already|currently|still"))
        if not tokens or (tokens[0].kind == "brackets" and len(tokens) == 1 and not has_limit(tokens)):
            return EVERYONE
        rest = tokens[0].inner if len(tokens) == 1 and tokens[0].inner else tokens
        rest = after(rest, _AGED) or rest
        if rest[0].kind == "limit" and rest[0].bounds and (not rest[0].bounds.unit or is_time(rest[0])):
            others = self._described(strip(rest[1:], "and"))
            return None if others is None else join("and", [Measure("age", rest[0].bounds), others])
        first = tokens[0]
        is_defined = len(tokens) == 1 and has_limit(first.inner)
        if first.kind not in ("with", "without", "prep", "not") and not (
            is_defined or first.word.endswith(("ing", "ed"))
        ):
            return None
        if first.word == "aged" and not has_limit(tokens[:2]):
            return None  # parsing it would only ask again whether it is a group
        try:
            if is_defined:
                return self._parse(first.inner)
            return self._parse(tokens[1:] if first.kind == "with" or first.word in ("of", "in") else tokens)
        except Unexplained:
            return None


def person_at(tokens: Tokens) -> int | None:
    """Return the place of the word for a person, if the tokens open with a phrase such as "a pregnant woman"."""
    end = next((at for at, token in enumerate(tokens) if token.kind not in ("word", "article")), len(tokens))
    end = min(end, find(tokens, "article", start=1) or end)
    places = [at for at in range(min(end, 6)) if PERSON.fullmatch(tokens[at].text)]
    # A noun after it makes it part of another name, as in "eye pressure".
    describes = r"(?:ing|ed|^age|^else|^only|^already|^currently|^still)$"
    ends = [at for at in places if at + 1 == end or re.search(describes, tokens[at + 1].word)]
    return ends[0] if ends else None


def is_age(token: Token) -> bool:
    unit = token.bounds.unit if token.bounds and token.kind == "limit" else None
    return unit is not None and convert(1, unit, "years") == 1


def is_time(token: Token) -> bool:
    return bool(token.bounds and token.bounds.unit and convert(1, token.bounds.unit, "days"))


def is_duration(tokens: Tokens, at: int) -> bool:
    """Say whether the limit at this place is a length of time, as in "for more than 3 months"."""
    lasts = re.search(r"\b(?:for|last\w*|persist\w*|continu\w*|sustained)$", text_of(tokens[:at]).lower())
    return is_time(tokens[at]) and bool(lasts or (tokens[at].word.startswith("over ") and has_limit(tokens[:at])))
