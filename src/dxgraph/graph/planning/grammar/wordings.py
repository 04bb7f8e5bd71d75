"""The ways in which a note words one thing: in full, abbreviated, or without its qualifiers."""

import re
from collections.abc import Callable, Iterable, Iterator

from dxgraph.graph.planning.grammar.comparisons import unit_at
from dxgraph.graph.planning.grammar.groups import PERSON
from dxgraph.graph.planning.grammar.layout import LONGEST, sentences
from dxgraph.graph.planning.grammar.phrases import unit_of
from dxgraph.graph.planning.grammar.tokens import Token, Tokens, find, has, strip, text_of, tokenise, words_of
from dxgraph.graph.planning.grammar.verdicts import Topic, reading_of
from dxgraph.graph.planning.words import any_of, key_words

MOST_WORDINGS = 24

# Dropping one of these leaves the same quantity. Dropping any other word may not.
_MILD_QUALIFIERS = any_of(
    r"measured|calculated|estimated|current|latest|initial|single|untreated|resting|random|new|documented|confirmed|"
    r"patient's|healthy|actual|repeat|absolute|raised|elevated|high|low|reduced|serum|plasma|blood|venous"
)
_EMPTY_NOUNS = any_of(r"concentrations?|levels?|values?|readings?|measurements?|results?")
_HEAD_NOUNS = any_of(
    r"ratio|index|(?:[a-z]-)?score|count|pressure|diameter|gradient|volume|thickness|length|rate|interval|fraction|"
    r"area|velocity|"
    r"width|size|difference|angle|distance|time|duration|output|gap|saturation|attenuation|activity|age|voltage|"
    r"average|total|fall|rise|drop|increase|percentile|centile|density|excretion|temperature|flow|frequency|"
    r"clearance|concentration|weight|dose|loss|circumference|depth|height"
)
_TOO_GENERAL = any_of(
    r"diseases?|disorders?|findings?|signs?|tests?|features?|changes?|abnormality|infection|history|use|evidence|"
    r"elevation|causes?|factors?|events?|therapy|treatment|failure|syndrome|loss|rise|fall|days?|weeks?|months?|"
    r"years?|sex"
)
_POLARITY = any_of(
    r"no|not|non-\S+|normal|negative|absent|absence|loss|lack|unable|inability|preserved|intact|free|without|"
    r"rise|fall|drop|increase|decrease|change|reduction|decline|difference|family"
)
_LIGHT_OPENING = re.compile(
    r"(?:(?:an? )?(?:\w+ )?(?<!family )(?:history|evidence|signs?|use|diagnosis|presence|episode|finding|features|"
    r"degree|form) of|"
    r"(?:\w+ )?exposure to|need for|requirement for|treatment with|treated with|receiving|taking|using|on|having|being)"
    r" (?:an? |the )?",
    re.IGNORECASE,
)
_MEASURES = any_of(
    r"find|plot|off|express|note|determine|interpret|compare|measures?|calculates?|checks?|record|obtain|use|take|"
    r"estimate|request|count|read|compute|repeat"
)
_GRADED_BY = re.compile(
    r"\b(?:grad|stag|classif|categor|based|depend|group|describ|defin|band|judg|rat|assign|determin|set|rest|follow|"
    r"go)\w*"
    r"\b.*\b(?:by|on|from|using|according to|against)$|^(?:severity|grade|stage) (?:follows|tracks)$"
)
_TRAILING = re.compile(
    r" (?:alone|only|positivity|detected|recorded|documented|confirmed|observed|noted|reported|identified|required|"
    r"needed)$|"
    r" (?:over|within|in|"
    r"during) "
    r"(?:the )?(?:past |last |previous |preceding |first )?(?:[\w.]+ )?(?:minute|hour|day|week|month|year)s?$"
)
_CLOSING_VERB = any_of(
    r"appears?|emerges?|sets? in|persists?|supervenes?|recurs?|arises?|follows?|ensues?|positive|[a-z]{4,}ed|"
    r"(?:aris|occurr|develop|appear|present|start|beginn)ing"
)
_LEADS_ON = any_of(r"[a-z]{3,}(?:ed|ing)|taken|drawn|is|are|be|been|suffers?|complains?|presents?")
_EXPRESSED = re.compile(r",? ?(?:is )?(?:expressed|reported|measured|given) (?:(as a percentage)|in(?= ))")
_OF_OTHERS = any_of(r"usual|normal|average|typical|same|any|advanced|old|young|\w+'s")
_AMOUNT = any_of(r"concentration|level|result")
_POSSESSIVE = ("its", "their", "his", "her", "each", "patient's")
_OTHER_FORMS = {"pregnant": ("pregnancy",), "smokers": ("smoker", "smoking"), "smoker": ("smoking",)}


class Glossary:
    """A note's abbreviations and the names that it gives in full."""

    def __init__(self, text: str, is_quantity: Callable[[str], bool]) -> None:
        self._is_quantity = is_quantity
        self._long: dict[str, str] = {}  # by abbreviation
        self._runs: list[str] = []
        self._units: list[tuple[str, str]] = []  # a name, and the unit that is given beside it
        self._emphasised = re.findall(r"\*\*([\w -]{3,40})\*\*", text)
        pieces = re.split(r"\||\n\s*\n|\n(?=\s*[-*\d])", text)
        for sentence in (sentence for piece in pieces for sentence in sentences(piece)):
            tokens = tokenise(sentence[:LONGEST])
            self._runs += [text_of(run) for run in _runs(tokens)]
            self._units += _stated_units(tokens)
            for at, token in enumerate(tokens):
                if pair := _abbreviation(tokens[:at], token):
                    self._long.setdefault(*pair)

    def unit_of(self, phrase: str) -> str | None:
        """Return the unit that the note gives for a quantity apart from its limits, if it gives only one."""
        units = {unit for name, unit in self._units if self.is_same(name, phrase)}
        return units.pop() if len(units) == 1 else None

    def introduced(self, tokens: Tokens, topic: Topic, *, is_known: bool = False) -> str:
        """Return the quantity that a sentence brings up, for a later "values above 5" to refer to."""
        named = [pair[1] for at, token in enumerate(tokens) if (pair := _abbreviation(tokens[:at], token))]
        likely = [(3, name) for name in [*named, *self.mentions(tokens)]]
        first = strip(tokens[:3], "article")
        if len(first) > 1 and len(first[0].text) > 1 and first[0].text.isupper() and first[1].kind == "verb":
            likely.append((1, first[0].text))  # "The ESR climbs with age"
        limit = next(
            (at for at, own in enumerate(tokens) if own.kind == "limit" and own.bounds and own.bounds.ends), None
        )
        # Of a sentence with limits, only a clause that leads up to them can bring up a quantity.
        lead = tokens if limit is None else tokens[: find(tokens[:limit], "colon", "semicolon") or 0]
        for run in _runs(lead if limit is None or has(lead, "verb") else ()):
            at = next(at for at, token in enumerate(tokens) if token is run[0])
            opening = words_of(
                [token for token in tokens[:at] if token.kind != "article" and token.word not in _POSSESSIVE]
            )
            if at == 0 and _MEASURES.fullmatch(run[0].text):
                opening, run = run[0].word, run[1:]
            run = [token for token in run if token.word not in _POSSESSIVE]
            run = run[1:] if len(run) > 2 and (reading_of(run[0].word) or run[0].word == "following") else run
            run = run[:-1] if len(run) > 2 and run[-1].word in ("readings", "values", "results", "levels") else run
            is_limited = at == 1 and len(run) > 1 and bool(re.fullmatch(r"cut-?offs?|thresholds?", run[-1].word))
            is_limited = is_limited and not _OF_OTHERS.match(run[0].text) and not run[0].word.endswith(("ic", "er"))
            run = run[:-1] if is_limited else run  # "The ferritin cut-off depends on sex"
            is_asked = is_limited or _MEASURES.fullmatch(opening.rpartition(" ")[2]) or _GRADED_BY.search(opening)
            is_measure = (
                len(run) > 1
                and not reading_of(run[-2].word)
                and (_HEAD_NOUNS.fullmatch(run[-1].text) or _AMOUNT.fullmatch(run[-1].text))
            )
            has_unit = any(token.inner and unit_at(token.text, 1)[0] for token in tokens[at + len(run) :][:1])
            run = run[: next((end for end, token in enumerate(run) if end and token.word == "that"), len(run))]
            is_explained = (
                at == 1
                and tokens[0].word == "the"
                and words_of(tokens[at + len(run) :][:1]) in ("is", "equals", "that", "sets", "determines", "decides")
            )
            if re.fullmatch(r"sample|specimen|history|care|blood|sex|gender", words_of(run[:1])) and not is_measure:
                continue  # "Take the sample"
            if words_of(run) == "age" and "depend" in opening:
                continue
            if run and (is_asked or is_measure or has_unit or is_explained):
                likely.append((bool(is_asked) + bool(is_measure) + 2 * has_unit, text_of(run)))
        likely = [
            (rank, name)
            for rank, name in likely
            if topic.share(name) < 1
            or not topic.opens_with(name)
            or _HEAD_NOUNS.search(name)
            or (topic.is_graded and rank > 2 and not topic.has_word(name))
        ]
        likely = [(rank, name) for rank, name in likely if rank > 1 or not is_known]  # a weak hint displaces no title
        return max(likely, key=lambda candidate: candidate[0], default=(0, ""))[1]

    def quantities(self, tokens: Tokens) -> list[str]:
        """Return the phrases of a sentence that end as the name of a measurement does."""
        ends = ((run, end) for run in _runs(tokens) for end in range(2, len(run) + 1))
        names = (run[:end][-4:] for run, end in ends if _HEAD_NOUNS.fullmatch(run[end - 1].text))
        found = [text_of(name[start:]) for name in names for start in range(len(name) - 1)]
        found += re.findall(r"\bage at \w+", text_of(tokens))
        found += re.findall(r"\bcompleted (?:weeks|days) of (\w+)", text_of(tokens))
        found += [
            text_of(run[start:-1]) for run in _runs(tokens) if run[-1].word == "assay" for start in range(len(run) - 1)
        ]
        for at, token in enumerate(tokens):
            if _MEASURES.fullmatch(token.text) and (token.kind == "verb" or has(tokens[at + 1 : at + 2], "article")):
                found += [text_of(run) for run in _runs(tokens[at + 1 : at + 6])][:1]
        return [*found, *(form for pair in self._long.items() if pair[0] in text_of(tokens) for form in pair)]

    def mentions(self, tokens: Tokens) -> list[str]:
        """Return the phrases of a sentence that name a tool's quantity."""
        found = []
        for run in _runs(tokens):
            spans = (
                (start, end) for start in range(min(len(run), 2)) for end in (len(run), len(run) - 1) if end > start
            )
            found += [text_of(run[start:end]) for start, end in spans if self._is_quantity(text_of(run[start:end]))][:1]
        return found

    def with_abbreviations(self, names: Iterable[str]) -> list[str]:
        """Return the names of a condition, and the abbreviations that the note gives for them."""
        names = list(names)
        topic = Topic(names)
        pairs = [
            pair for pair in self._long.items() if any(topic.share(form) == 1 and topic.has_word(form) for form in pair)
        ]
        words = {word for run in self._runs for word in run.split() if sum(map(str.isupper, word)) > 1}
        titles = [re.split(r"[:(]", name)[0] for name in names]
        initials = [
            word for word in sorted(words - self._long.keys()) if any(_abbreviates(word, title) for title in titles)
        ]
        return [*names, *(form for pair in pairs for form in pair), *initials]

    def is_explicit(self, phrase: str) -> bool:
        """Say whether a phrase is surely the name of a measurement, and not a stand-in such as "tumours"."""
        words = _unbracketed(phrase).split()
        is_abbreviated = phrase in self._long.values() or any(
            sum(map(str.isupper, word)) > 1 for word in phrase.split()
        )
        return is_abbreviated or (len(words) > 1 and bool(_HEAD_NOUNS.search(phrase) or _MILD_QUALIFIERS.match(phrase)))

    def in_full(self, phrase: str) -> str:
        """Return the name for which "the ratio" stands, if the note gives only one."""
        words = key_words(phrase)
        if len(words) != 1 or not _HEAD_NOUNS.fullmatch(phrase):
            return phrase
        longer = {
            key_words(name): name for name in (*self._runs, *self._long.values()) if key_words(name)[-1:] == words
        }
        longer = {key: name for key, name in longer.items() if key != words and not _OF_OTHERS.match(name)}
        shortest = min(longer, key=len, default=())
        return longer[shortest] if longer and all(key[-len(shortest) :] == shortest for key in longer) else phrase

    def key(self, phrase: str) -> tuple[str, ...]:
        """Return what is equal for any two wordings of one thing."""
        return key_words(_without_empty_noun(self._rewritten(_unbracketed(self.in_full(phrase)), expand=True)))

    def is_same(self, first: str, second: str) -> bool:
        """Say whether two phrases name one thing, though one may leave out opening words."""
        shorter, longer = sorted((self.key(first), self.key(second)), key=len)
        return bool(shorter) and longer[-len(shorter) :] == shorter

    def _rewritten(self, phrase: str, *, expand: bool) -> str:
        for short, long in self._long.items():
            old, new = (short, long) if expand else (long, short)
            phrase = re.sub(
                rf"(?<![\w/]){re.escape(old)}(?![\w/])", new.replace("\\", ""), phrase, flags=0 if expand else re.I
            )
        return phrase

    def whole_wordings(self, phrase: str) -> list[str]:
        """Return the wordings that surely name the same thing as the phrase, its own first."""
        own = _unbracketed(self.in_full(phrase))
        forms = [own, self._rewritten(own, expand=True), self._rewritten(own, expand=False)]
        forms += [own[:-1]] if PERSON.fullmatch(own.rpartition(" ")[2]) and own.endswith("s") else []
        forms += [_without_empty_noun(_TRAILING.sub("", form)) for form in forms]
        for form in list(forms):
            words = form.split()
            while len(words) > 1 and _MILD_QUALIFIERS.fullmatch(words[0]):
                words = words[1:]
                forms.append(" ".join(words))
            if inverted := re.fullmatch(r"(.+?) (?:of|in) (?:the )?(.+)", form):
                forms.append(f"{inverted[2]} {inverted[1]}")
        return list(dict.fromkeys([*forms, *_OTHER_FORMS.get(own.lower(), ())]))

    def short_wordings(self, phrase: str) -> list[str]:
        """Return shorter wordings, by which a user may name it if nothing else in the note goes by them."""
        forms: list[str] = []
        whole = self.whole_wordings(phrase)
        glossed = [text_of(token.inner) for token in tokenise(phrase) if 0 < len(token.inner) <= 4]
        # A note may name a thing in full once, and then by its last words.
        fuller = (re.match(rf"(?i).+ {re.escape(whole[0])}(?![\w-])", run) for run in self._runs)
        longer = list(dict.fromkeys(match[0] for match in fuller if match and not _POLARITY.search(match[0])))
        for form in [*whole, *(longer if len(longer) <= 2 else ())]:
            forms += _shortened(form)
            if light := _LIGHT_OPENING.match(form):
                forms += _shortened(form[light.end() :])
        forms += [span for form in whole[:2] for span in _inner_spans(form)]
        forms += [match[1] for form in whole if (match := re.fullmatch(r".{25,} (\S+ \S+)", form))]
        forms += [words for words in self._emphasised if words in phrase and not _POLARITY.search(phrase)]
        forms += [
            re.sub("[()]", "", phrase),
            *(gloss for gloss in glossed if not gloss.islower() or len(gloss.split()) < 3),
        ]
        forms += [
            form[:-1] if form.endswith("s") else f"{form}s"
            for form in forms[:2]
            if form[-2:].islower() and not form.endswith(("is", "ss", "us", "y", "a"))
        ]
        return [form for form in dict.fromkeys(forms) if not _TOO_GENERAL.fullmatch(form)][:MOST_WORDINGS]


def _unbracketed(phrase: str) -> str:
    return (
        re.sub(
            r"(?i)^(?:an?|the|its|their|his|her|any) ", "", " ".join(re.sub(r"\([^()]*\)", "", phrase).split())
        ).strip(" :,")
        or phrase
    )


def _without_empty_noun(phrase: str) -> str:
    *words, last = phrase.split() or [""]
    return " ".join(words) if words and _EMPTY_NOUNS.fullmatch(last) else phrase


def _shortened(phrase: str) -> Iterator[str]:
    """Drop opening adjectives and closing qualifiers, but never a word that turns the meaning round."""
    tokens = tokenise(phrase)
    cuts = [
        at
        for at, token in enumerate(tokens)
        if at
        and (
            (token.kind != "word" and token.kind != "number" and tokens[at - 1].kind != "prep")
            or (
                re.fullmatch(r"[a-z]{3,}(?:ing|ed|s|able|ible|ent|ive)|due|secondary", token.text)
                and at + 1 < len(tokens)
                and tokens[at + 1].kind != "word"
            )
            or token.word in ("that", "which", "diagnostic")
            or (at > 1 and re.fullmatch(r"(?:indicat|defin|denot|suggest|requir|signify|confirm)ing", token.word))
        )
    ]
    head = cuts[0] if cuts else len(tokens)
    if head == len(tokens) > 1 and (_CLOSING_VERB.fullmatch(tokens[-1].text) or PERSON.fullmatch(tokens[-1].text)):
        yield text_of(tokens[:-1])
    last = max(
        (
            at
            for at, token in enumerate(tokens[:-1])
            if token.word in ("is", "are", "by", "has", "have", "with") or (token.word == "of" and at < len(tokens) - 2)
        ),
        default=0,
    )
    if last and not _POLARITY.search(text_of(tokens[:last])):  # "the attacks are disabling"
        yield _unbracketed(text_of(tokens[last + 1 :]))
    for at, token in enumerate(tokens[:-1]):
        if _POLARITY.search(text_of(tokens[: at + 1])):
            break
        is_light = token.kind == "verb" or (
            token.kind == "prep" and (at == 0 or _LEADS_ON.fullmatch(tokens[at - 1].text))
        )
        is_light = is_light or (at > 0 and tokens[at - 1].kind == "prep" and token.word.endswith("ing"))
        is_light = is_light or (token.kind == "article" and bool(_HEAD_NOUNS.fullmatch(tokens[-1].text)))
        if is_light or (token.kind == "article" and at and tokens[at - 1].kind != "prep"):
            yield _unbracketed(text_of(tokens[at + 1 :]))  # "has needed a change in management"
        if at < head and (compound := re.fullmatch(r"[a-z]{3,}-([a-z]+ed)", token.word)):
            yield f"{compound[1]} {text_of(tokens[at + 1 :])}"  # "albumin-adjusted calcium"
    if head > 1 and tokens[head - 1].word in (
        "count",
        "score",
        "index",
        "diameter",
        "duration",
        "interval",
        "time",
        "test",
        "pressure",
        "use",
        "requirement",
        "ratio",
    ):
        yield text_of(tokens[: head - 1])
        if tokens[head - 1].word == "count":
            yield f"{text_of(tokens[: head - 1])}s"
    for end in [len(tokens), *cuts[::-1]]:
        for start in range(head):
            dropped = text_of([*tokens[:start], *tokens[end:]])
            if _POLARITY.search(dropped) or (
                start + 1 == end < len(tokens) and _POLARITY.fullmatch(tokens[end - 1].text)
            ):
                break
            if tokens[end - 1].kind in ("word", "number"):
                yield text_of(tokens[start:end])


def _inner_spans(phrase: str) -> Iterator[str]:
    """A phrase without its light opening, and without the verb that closes it: "…before the transfusion began"."""
    light = _LIGHT_OPENING.match(phrase)
    tokens = tokenise(phrase[light.end() :] if light else phrase)
    yield text_of(tokens)
    if (
        named := re.fullmatch(r"(.+ )(?:as(?: an?)?|(?:to|by|from|at|through) an?) (.+)", phrase)
    ) and not _POLARITY.search(named[1]):
        yield named[2]  # the words before it only lead up to the name
    if len(tokens) > 3 and has(tokens[:-2], "prep") and not _POLARITY.search(tokens[-1].text):
        yield text_of(tokens[:-1])


def _runs(tokens: Tokens) -> Iterator[list[Token]]:
    run: list[Token] = []
    for token in [*tokens, Token("end", "")]:
        if token.kind == "word":
            run.append(token)
        elif run:
            yield run
            run = []


def _stated_units(tokens: Tokens) -> Iterator[tuple[str, str]]:
    """The names and units of "FEV1 (% predicted)" and "urea, expressed in mmol/L"."""
    for run in _runs(tokens):
        rest = tokens[next(at for at, token in enumerate(tokens) if token is run[-1]) + 1 :]
        told = _EXPRESSED.match(words_of(rest))
        unit = unit_of(rest[0].text[1:-1]) if rest and rest[0].inner else None
        if told and not unit:
            unit = "%" if told[1] else unit_at(text_of([token for token in rest if not token.inner]), told.end())[0]
        if unit:
            yield text_of(run), unit


def _abbreviates(short: str, name: str) -> bool:
    """Whether letters such as HCM stand for a name: each word gives its initial, and perhaps one more letter."""
    words = [word for word in re.findall(r"[a-z]+", name.lower()) if len(word) > 3]
    return len(words) > 1 and bool(re.fullmatch("".join(f"{word[0]}[{word[1:]}]?" for word in words), short.lower()))


def _abbreviation(before: Tokens, token: Token) -> tuple[str, str] | None:
    """The abbreviation that brackets give, and the words before them for which it stands."""
    inner = token.inner[
        : next((at for at, part in enumerate(token.inner) if part.kind in ("comma", "semicolon")), len(token.inner))
    ]
    short = text_of(inner)
    words: list[Token] = []
    for part in reversed(before[-12:]):
        if part.kind not in ("word", "prep", "number", "article", "and", "with"):
            break
        words.insert(0, part)
    if not words or not inner or any(part.kind not in ("word", "prep") for part in inner):
        return None
    if len(inner) > 2 or short.islower() or (short.istitle() and len(short) > 3):
        last = words[-1].text
        return (last, short) if last.isupper() and short[0].lower() == last[0].lower() and len(inner) > 1 else None
    letters = [letter for letter in short.lower() if letter.isalpha()]
    if not letters:
        return None
    for start in reversed(range(len(words))):
        long = text_of(words[start:])
        rest = iter(long.lower())
        if words[start].kind == "word" and long[0].lower() == letters[0] and all(letter in rest for letter in letters):
            is_cut = start and words[start - 1].word[0] == letters[0] and len(words) - start < len(letters)
            if not is_cut:
                return (short, long) if long != short else None
    run = list(_runs(words))
    return (short, text_of(run[-1])) if run and words[-1].kind == "word" and short not in ("M", "F") else None
