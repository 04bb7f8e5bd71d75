"""One criterion with no connective in it: a measurement with its limit, a fact, or a count of listed criteria."""

import re
from dataclasses import replace

from dxgraph.core.limits import OPPOSITE
from dxgraph.core.rules import And, Choice, Fact, Rule
from dxgraph.core.units import convert
from dxgraph.graph.planning.grammar.comparisons import Bounds, unit_at
from dxgraph.graph.planning.grammar.drafts import EVERYONE, Assumed, Measure, for_group, join, negate
from dxgraph.graph.planning.grammar.findings import is_procedure
from dxgraph.graph.planning.grammar.groups import PERSON, Groups, is_age, is_duration, is_time, person_at
from dxgraph.graph.planning.grammar.references import COUNT_WORDS, closing_reference, read_reference
from dxgraph.graph.planning.grammar.tokens import (
    VERBS,
    Token,
    Tokens,
    Unexplained,
    after,
    before,
    find,
    has,
    has_limit,
    strip,
    text_of,
    trimmed,
    words_of,
)
from dxgraph.graph.planning.grammar.verbs import PARTICIPLE
from dxgraph.graph.planning.grammar.vocabulary import (
    ADVERBS,
    AUXILIARIES,
    DENIAL,
    FOUND,
    OCCASIONS,
    OPENING,
    PREDICATE,
    TURNS_ROUND,
)
from dxgraph.graph.planning.words import any_of

LONGEST_NAME = 16  # words

_DENIED = any_of(
    r"absent|excluded|ruled out|set aside|eliminated|discounted|lacking|missing|no|none|nil|(?:not|never|"
    r"\w+n't) (?:be |been )?"
    rf"(?:{FOUND})"
)
_LINK = any_of(
    rf"{ADVERBS}|{AUXILIARIES}|{FOUND}|of|at|to|that|which|with|having|remains?|remaining|stays?|lies?|lying|"
    r"measur(?:es|ing)|reads?|comes? (?:back|to)|go(?:es)?|gone|gets?|becomes?|rises|risen|rising|climbs?|averag(?:es|"
    r"ing)|"
    r"falls|fallen|falling|drops|dropped|dips?|(?:rise|fall|drop|suppress) to|(?:to|must|should) (?:rise|fall|drop|"
    r"suppress)|raised|elevated|increased|reduced|lowered|decreased|prolonged|"
    r"low|high|dilated|enlarged|thickened|widened|suppressed|depressed|(?:\w+ed|taken) (?:in )?this way|(?:so|"
    r"thus) (?:\w+ed|taken|drawn)|totals|"
    r"totalling|adds? up|"
    r"amounts? to|sits?|ranges?|ranging|anywhere|making up|makes? up|accounts? for|accounting for|comprises?|"
    r"growing|grows|yielding|showing|reaching|kept|maintained|held|holding|back|"
    r"to (?:come|get|go|return|climb|settle|recover|stay|remain)|"
    r"may|(?:down|up|come|recovered|returned|weaned|improved|settled|corrected|climbed|sunk) to|"
    r"comes? (?:out|in)|turns? out|works? out|stands?|runs?|running|persists?|settles?|slips?|sinks?|creeps?|"
    r"calculated|sustained|shrunk|went|rose|fell|stayed|remained|got|came|ran|stood|"
    r"estimated|in the range|number(?:s|ing)"
)
_CHANGE = re.compile(
    r"\b(?:(?P<rise>ris\w+|rose|increas\w+|grow\w*|grew|improv\w+|gain\w*)|"
    r"(?P<fall>f[ae]ll\w*|drop\w*|decreas\w+|declin\w+|reduc\w+|lost|los\w+)|(?P<difference>differ\w*))(?: by)$"
)
_NO_NAME = any_of(
    r"it|hers|his|theirs|this|that|one|those|they|these|anything|any|exactly|(?:(?:any|such|this|that|all|measured|"
    r"a single|single) )?"
    r"(?:values?|levels?|readings?|results?|measurements?|concentrations?|figures?|numbers?|samples?|specimens?|ones?)|"
    r"(?:need|require)s? an? (?:level|value|result|reading)|(?:the )?(?:(?!hearing|pain|pacing|"
    r"sensory)[\w-]+ )?(?:limit|threshold|cut-? ?off|cut-? ?point)s?"
)
_MEASURES = any_of(r"pressure|level|count|rate|ratio|index|score|gap|length|diameter|volume|output|(?-i:\w+[A-Z]\d?)")
_BEGINS = any_of(r"led|leads?|results?|resulted|began|begins|begun|start(?:s|ed)|occur(?:s|red)|presents?|presented")
_LEADS_UP = any_of(r"it|them|this|these|those|down|up|back|out|here|least|itself|themselves")
RANGE_FOR = any_of(
    r"(?:[\w-]+ ){0,2}(?:range|(?<=reference )interval|bands|limit|threshold|cut-?off|target|window) (?:for|"
    r"of)(?: the)?(?! motion)"
)


def read_phrase(tokens: Tokens, groups: Groups) -> Rule:
    """Read one criterion, or raise Unexplained."""
    whole, kept = text_of(tokens), trimmed(tokens, OPENING)
    # "All" and "both" may count, and may be mere emphasis.
    starts = [at for at in range(len(tokens) - len(kept)) if tokens[at].word in COUNT_WORDS]
    if starts and (reference := read_reference(tokens[starts[-1] :])):
        return reference
    tokens = kept
    if (rest := after(tokens, DENIAL)) and tokens[0].kind != "limit":
        rule = read_phrase(rest, groups)
        if type(rule) is And and type(rule.terms[0]) is Fact and isinstance(rule.terms[-1], Measure):
            return And((negate(rule.terms[0]), *rule.terms[1:]))  # "no signs at an age of 13 or more"
        return negate(rule)
    if not tokens:
        raise Unexplained(f"“{whole}” names no criterion")
    if tokens[0].rule and not trimmed(tokens[1:], PREDICATE):
        return tokens[0].rule
    if len(tokens) > 1 and (pointer := tokens[-1].bounds) and pointer.points_to in OPPOSITE:
        counting = read_reference(trimmed(tokens[:-1], None, _LINK))
        if counting and counting.count:
            return replace(counting, name="", operator=pointer.points_to)
    if count := read_reference(tokens) or closing_reference(tokens):
        return count
    tokens = (
        [token for token in tokens if token.kind != "brackets"]
        if has(tokens[-2:-1], "number") and tokens[-1].inner and len(tokens) == 3
        else tokens
    )
    counted = trimmed(tokens[:-1], None, any_of("of|is"))
    exact = tokens[-1].bounds
    if (
        counted
        and exact
        and exact.is_bare
        and (
            counted[-1].word in ("score", "count", "number", "total")
            or (exact.unit == "%" and exact.ends[0][1] in (0, 100))
        )
    ):
        return Measure(text_of(counted), exact.exactly())
    at = _limit_at(tokens)
    if at and (verb := _verb_before_name(tokens[:at])) is not None:
        # "Vomiting has led to a weight loss above 5%" states a fact and a measurement.
        first, measured = trimmed(tokens[: verb[0]], OPENING), read_phrase(tokens[verb[1] :], groups)
        is_fact = first and (tokens[verb[0]].kind == "prep" or _BEGINS.search(words_of(tokens[verb[0] : verb[1]])))
        group = groups.read(first) if first else None
        if group is None and is_fact and not _NO_NAME.fullmatch(words_of(first)):
            return join("and", [_fact(first, groups), measured])
        return for_group(group, measured)
    return _fact(tokens, groups) if at is None else _measurement(tokens, at, groups)


def _verb_before_name(tokens: Tokens) -> tuple[int, int] | None:
    """Where a verb's phrase starts and ends, if a new name follows it. A word before an article must be a verb."""
    if TURNS_ROUND.search(words_of(tokens[:-1])) and has(tokens[:1], "word", "not"):
        tokens = (
            tokens[: find(tokens, *VERBS) or 0] if not re.search("normal|negative|times", words_of(tokens)) else tokens
        )
    for at in reversed(range(1, len(tokens) - 1)):
        previous, has_article = tokens[at - 1], tokens[at].kind == "article"
        if (
            has_article
            and at > 1
            and previous.word == "at"
            and tokens[at].word != "the"
            and tokens[at - 2].kind == "word"
        ) and not _BEGINS.fullmatch(tokens[at - 2].text):
            return at - 1, at  # "fibrillation at an age under 60"
        start = at - 1 - (previous.kind == "prep" and at > 1 and bool(_BEGINS.fullmatch(tokens[at - 2].text)))
        is_verb = (
            tokens[start].kind == "verb"
            or _BEGINS.fullmatch(tokens[start].text)
            or (tokens[start].kind == "word" and tokens[start].word.endswith("ing"))
        )
        is_name = has_article or (previous.kind == "verb" and tokens[at].kind == "word" and tokens[-1].word == "of")
        if (
            is_verb
            and is_name
            and trimmed(tokens[at:], OPENING, _LINK)
            and not _NO_NAME.fullmatch(words_of(trimmed(tokens[at:], OPENING, _LINK)))
        ):
            while start and tokens[start - 1].kind in VERBS:
                start -= 1
            return start, at
    return None


def _limit_at(tokens: Tokens) -> int | None:
    """The place of the comparison, or of a bare number that stands for one, as in "or 54% in women"."""
    for at, token in enumerate(tokens):
        if (
            token.kind != "number"
            or not token.bounds
            or (has(tokens[at:], "limit") and at and tokens[at - 1].kind == "word")
        ):
            continue
        following = tokens[at + 1] if at + 1 < len(tokens) else None
        stands_alone = following is None or following.kind in ("prep", "brackets", "if") or PERSON.match(following.text)
        is_value = at == 0 or tokens[at - 1].kind in ("colon", "verb") or PERSON.match(tokens[at - 1].text)
        is_of = at > 0 and tokens[at - 1].word == "of" and not has(tokens, "limit")
        if stands_alone and (is_value or is_of) and not has(tokens[:at], "limit"):
            return at
    places = [at for at, token in enumerate(tokens) if token.kind == "limit"]
    # "Loss over 6 months is above 5%" says when it is measured, and then gives its limit.
    is_window = len(places) > 1 and tokens[places[0]].word.startswith("over ") and is_time(tokens[places[0]])
    return places[is_window] if places else None


def _fact(tokens: Tokens, groups: Groups) -> Rule:
    tokens = trimmed(tokens, any_of(r"(?:for|by|during)(?: an?| the)?"), any_of(ADVERBS))
    verb = find(tokens, "verb")
    if verb is not None and (not verb or groups.read(tokens[:verb]) == EVERYONE):  # "the patient describes pain"
        is_kept = TURNS_ROUND.search(words_of(tokens[: verb + 2])) or PARTICIPLE.fullmatch(tokens[verb].word)
        tokens = tokens if is_kept else trimmed(tokens[verb + 1 :], OPENING) or tokens
    if rest := before(trimmed(tokens, None, any_of("first|beforehand")), _DENIED):
        return negate(_fact(rest, groups))
    if len(tokens) > 2 and words_of(tokens[-2:]) in ("was required", "was needed"):  # it happened; it is no demand
        return Fact(text_of([*tokens[:-2], tokens[-1]]))
    bare = trimmed(tokens, None, PREDICATE)
    # "Protein detected" may be the very name of a column, but "protein is detected" is not.
    tokens = (
        tokens
        if len(tokens) == len(bare) + 1
        and tokens[-1].word.endswith("ed")
        and tokens[-1].word not in ("required", "needed")
        else bare
    )
    verb = find(tokens, *VERBS) or len(tokens)
    if (how := find(tokens, "prep", start=verb)) and how > verb + 1 and not trimmed(tokens[verb:how], PREDICATE):
        tokens = [*tokens[:verb], *tokens[how:]]  # "clonality must be shown by cytometry"
    if (
        (denial := find(tokens, "not"))
        and tokens[denial - 1].kind in VERBS
        and not re.search(r"\b(?:that|which)\b", words_of(tokens[:denial]))
    ):
        return negate(_fact([*tokens[:denial], *tokens[denial + 1 :]], groups))
    ends_in_number = len(tokens) > 1 and tokens[-1].bounds and not is_time(tokens[-1])
    if (ends_in_number and tokens[-2].word in ("as", "to", "is")) or re.search(
        r"\bthan -?\d|\d.* or (?:less|more)\b", words_of(tokens)
    ):
        raise Unexplained(f"“{text_of(tokens)}” is not understood as a comparison")
    if tokens and tokens[0].bounds and tokens[0].bounds.unit and not has(tokens[1:2], "word"):
        raise Unexplained(f"it is not said what “{tokens[0].text}” is a limit of")
    if isinstance(group := groups.read(tokens), Choice) and group.name == "sex":
        return group
    _check_name([token for token in tokens if token.kind != "not"])
    if re.search(r"\b\d+/\d+\b", text_of(tokens)):
        raise Unexplained(f"“{text_of(tokens)}” holds a pair of numbers; give a limit for each")
    if re.fullmatch(r"it|there|this|that|what|they|these|those|one|any one|otherwise", words_of(tokens)):
        raise Unexplained(f"it is not clear what “{text_of(tokens)}” stands for")
    return Assumed(text_of(tokens)) if is_procedure(text_of(tokens)) else Fact(text_of(tokens))


def _check_name(tokens: Tokens) -> None:
    allowed = ("word", "prep", "article", "number", "brackets", "colon", "with", *VERBS)
    if stray := next((token for token in tokens if token.kind not in allowed), None):
        raise Unexplained(f"“{stray.text}” is not understood in “{text_of(tokens)}”")
    if not has(tokens, "word", "verb") or len(tokens) > LONGEST_NAME:
        raise Unexplained(f"“{text_of(tokens)}” is not understood as the name of a finding")


def _measurement(tokens: Tokens, at: int, groups: Groups) -> Rule:
    bounds = tokens[at].bounds
    assert bounds
    for start in range(len(tokens) - 1, 0, -1):  # "men over 50: above 4" opens with a limit that is not the criterion's
        if start > at and tokens[start].kind in ("limit", "number") and (group := groups.read(tokens[:start])):
            return for_group(group, _measurement(tokens[start:], 0, groups))
    tokens, at = _without_predicate(tokens, at)
    linked = trimmed(tokens[:at], None, _LINK)
    if has(linked[-1:], "not") or words_of(linked[-1:]) in ("fails", "fail", "failure"):  # "does not rise to at least"
        return negate(_measurement([*linked[:-1], *tokens[at:]], len(linked) - 1, groups))
    subject, group, unit = _subject(tokens[:at], groups)
    bounds = replace(bounds, unit=bounds.unit or unit)
    rest = trimmed(tokens[at + 1 :], PREDICATE, PREDICATE)
    rest = [] if bounds.points_to and has(rest, "rule") else rest  # "above these limits:" finds its list itself
    if (
        bounds.points_to
        and re.match(r"(?:\w+ )?for (?:the|that|their|his|her)\b", words_of(rest))
        and not has_limit(rest)
    ):
        rest = []  # "for the age at which it was taken" says which row of the table applies
    name = "" if is_duration(tokens, at) else _name(subject, tokens[:at], bounds)
    if is_duration(tokens, at):
        lasting = trimmed(
            subject, None, any_of(rf"for|done so|last\w*|persist\w*|continu\w*|sustained|{_LINK.pattern}")
        )
        name = f"{_name(lasting, [], bounds)} duration".strip()
    elif not name and (is_age(tokens[at]) or re.search(r"\b(?:older|younger)", tokens[at].word)):
        name = "age"
    elif (named := _name_after(rest, groups)) and (
        (not name and not (bounds.unit == "%" and rest[0].word == "of"))
        or (
            not bounds.unit
            and rest[0].kind == "word"
            and (named > 1 or has(subject, *VERBS))
            and rest[named - 1].word.endswith("s")
            and rest[named - 1].word != "units"
        )
    ):
        name, rest = text_of(trimmed(rest[:named], any_of("of|the|in|on|for"))), rest[named:]
        if not bounds.unit and words_of(rest[:1]) in ("per", "a") and (rate := unit_at(f" {text_of(rest)}", 0)[0]):
            bounds, rest = replace(bounds, unit=rate), rest[len(rate.split()) :]
    elif not name and (gloss := _name_in_brackets(rest)):
        name, rest = gloss, []
    elif len(rest) == 1 and _name_in_brackets(rest) and groups.read(rest) is None:
        name, rest = f"{name} {rest[0].text}", []
    elif subject and subject[-1].kind == "prep" and rest and rest[0].kind == "word":
        # "ST elevation in at least 2 leads" counts the leads.
        named = _name_after(rest, groups)
        name, rest = text_of([*subject, *rest[:named]]), rest[named:]
    elif (
        name
        and not bounds.unit
        and has(rest[:1], "word")
        and (not has(rest[1:2], "word") or rest[1].word == "units")
        and re.fullmatch(r"\w{1,4}|\w+s|\w+[A-Z]+", rest[0].text)
        and groups.read(rest) is None
    ):
        end = 1 + has(rest[1:2], "word")
        bounds, rest = replace(bounds, unit=text_of(rest[:end])), rest[end:]  # a unit that is not known matches itself
    return for_group(group, _qualified(Measure(name, bounds), rest, groups))


def _without_predicate(tokens: Tokens, at: int) -> tuple[Tokens, int]:
    """Drop the verb's phrase between a name and its limit, whatever its words: "is lengthened to", "stays at"."""
    verb = find(tokens[:at], *VERBS)
    if (
        not verb
        or "aged" in words_of(tokens[:at])
        or _CHANGE.search(words_of(tokens[:at]))
        or TURNS_ROUND.search(words_of(tokens[verb:at]))
    ):
        return tokens, at
    words = [token for token in trimmed(tokens[verb:at], _LINK, _LINK) if token.kind not in (*VERBS, "prep")]
    if not all(
        token.word.endswith(("ed", "ly")) or token.kind == "article" or _NO_NAME.fullmatch(token.text)
        for token in words
    ):
        return tokens, at
    name = trimmed(tokens[:verb], None, _LINK)
    return [*name, Token("verb", "is"), *tokens[at:]], len(name) + 1


def _subject(tokens: Tokens, groups: Groups) -> tuple[list[Token], Rule | None, str | None]:
    """Separate what is measured from its group and its unit: "LV mass (g/m²) in men is"."""
    kept: list[Token] = []
    group, unit = None, None
    is_noun = len(tokens) == 2 and tokens[0].kind == "word" and tokens[1].word == "of"  # "a slip of"
    is_noun = is_noun or words_of(tokens) in ("slip", "stay", "drop", "rise", "fall", "dip")
    for token in tokens[:1] if is_noun else trimmed(tokens, None, _LINK):
        text = text_of(token.inner)
        if token.inner and (found := unit_of(token.text[1:-1])):
            unit = found
        elif token.inner and len(text) > 1 and (inside := groups.read([token])):
            group = inside
        else:
            kept.append(token)
    if (
        len(kept) > 1
        and kept[-1].word in ("rise", "fall", "drop")
        and kept[-2].word.endswith("s")
        and tokens[-1] is kept[-1]
    ):
        kept.pop()  # "levels fall below", and not "a systolic fall of"
    leads_to = len(kept) > 1 and words_of(tokens[len(kept) :]) == "to" and kept[-2].kind == "word"
    if leads_to and re.fullmatch(r"[a-z]+[^sui]s", kept[-1].text) and _MEASURES.fullmatch(kept[-2].text):
        kept.pop()  # a verb, whatever it is: "the pressure narrows to"
    if len(kept) > 2 and kept[-2].word in (",", "in") and (found := unit_of(kept[-1].text)):
        kept, unit = kept[:-2], found
    if kept and kept[0].word not in ("age", "aged") and (whole := groups.read(kept)) is not None:
        return [], whole, unit
    for at in range(1, len(kept)):
        opens = kept[at].kind in ("prep", "colon", "comma")
        if opens and (inside := groups.read(kept[at:])) is not None:
            return trimmed(kept[:at], None, _LINK), inside, unit
        starts_name = kept[at].kind in ("article", "comma") or PERSON.fullmatch(kept[at - 1].text)
        if kept[0].kind == "prep" and starts_name and (inside := groups.read(kept[:at])):
            return trimmed(kept[at:], OPENING), inside, unit
    return kept, group, unit


def unit_of(text: str) -> str | None:
    """Return the unit that the text is, if it is nothing else."""
    text = re.sub(r"^in |(?<=%) (?:of .*|predicted)$", "", text.strip())
    unit, end = unit_at(text, 0)
    is_abbreviation = re.fullmatch(
        r"[A-Z][A-Za-z0-9]*(?:/[A-Z][A-Za-z0-9]+)?|[a-z]{3,}/(?!week|month|year|hour|minute)[a-z]{4,}", text
    )
    return unit if end == len(text) and (not is_abbreviation or text in ("HU", "U/L", "IU/L")) else None


def _name(subject: Tokens, as_written: Tokens, bounds: Bounds) -> str:
    if change := _CHANGE.search(words_of(as_written)):
        changed = trimmed(subject[:-2], None, _LINK)
        return f"{_name(changed, [], bounds)} {change.lastgroup}".strip()
    subject = trimmed(
        subject, any_of(rf"{OPENING.pattern}|at|for|on|after|up|only|any|this|smaller|larger|higher|lesser|greater")
    )
    subject = trimmed(strip(subject, *VERBS), OPENING, any_of("that|which|up|out"))
    subject = trimmed(_past_the_lead(subject), RANGE_FOR)
    if subject and subject[-1].word == "aged":
        return "age"
    if not subject or _NO_NAME.fullmatch(words_of(subject)):
        return ""
    if subject[-1].word in ("score", "scores") and person_at(strip(subject[:-1], "with")) is not None:
        return ""  # "most patients score 13 or more"
    if re.search(r"\b(?:cut-?offs?|thresholds?) to \w", words_of(subject)):
        return ""
    subject = trimmed(subject, any_of("until(?: the)?"))
    if re.fullmatch(r"(?:\w+'s )?aged?(?: in years)?", words_of(subject)):
        return "age"
    if re.search(r"\b(?:fail\w*|unable|ceas\w+|refus\w+) to\b|\b(?:rarely|seldom|hardly|barely)\b", words_of(subject)):
        raise Unexplained(f"“{text_of(subject)}” is not understood")
    _check_name([token for token in subject if not is_time(token)])
    return text_of(subject)


def _past_the_lead(tokens: Tokens) -> Tokens:
    """Drop what only leads up to a name, as in "down to an FiO2" and "records them as weight loss"."""
    for at in reversed(range(len(tokens) - 1)):
        leads = all(token.kind in ("prep", "article") or _LEADS_UP.fullmatch(token.text) for token in tokens[:at])
        if tokens[at].kind == "prep" and at and leads:
            return strip(tokens[at + 1 :], "article")
    return tokens


def _name_in_brackets(tokens: Tokens) -> str:
    """The name that follows a limit in "measures more than 6 mm across (appendix diameter)"."""
    inner = tokens[-1].inner if tokens and (len(tokens) < 3 or tokens[0].word == "of") else ()
    return text_of(inner) if 1 < len(inner) < 5 and all(token.kind == "word" for token in inner) else ""


def _name_after(tokens: Tokens, groups: Groups) -> int:
    """The number of tokens that name what is counted, as in "3 or more loose stools"."""
    start = 1 if tokens and tokens[0].word == "of" else 0
    end = next((at for at in range(start, len(tokens)) if tokens[at].kind not in ("word", "article")), len(tokens))
    is_qualifier = re.search(r"predicted|normal|baseline|^(?:measured|taken|recorded|when)\b", words_of(tokens[:end]))
    return 0 if end == start or is_qualifier or groups.read(tokens) is not None else end


def _qualified(measure: Measure, tokens: Tokens, groups: Groups) -> Rule:
    """Account for what follows a limit: a group, a duration, a precondition, or how it is measured."""
    for at, token in enumerate(tokens):
        rest = tokens[at:]
        may_be_group = token.kind in ("prep", "brackets", "if") or at == 0
        for end in (len(rest), 1) if may_be_group else ():
            if (group := groups.read(rest[:end])) is not None:
                return for_group(group, _qualified(measure, [*tokens[:at], *rest[end:]], groups))
        if token.kind == "if":
            return for_group(read_phrase(rest, groups), _qualified(measure, tokens[:at], groups))
        if token.kind != "limit" or not token.bounds:
            continue
        if is_duration(tokens, at):
            first = _qualified(measure, trimmed([*tokens[:at], *rest[1:]], any_of(r"for|last\w*|persist\w*")), groups)
            return join("and", [first, Measure(f"{measure.name} duration".strip(), token.bounds)])
        is_time = token.bounds.unit and convert(1, token.bounds.unit, "days")
        is_when = is_time and (re.search("apart|after|later", words_of(rest[1:3])) or tokens[0].word == "after")
        if not (OCCASIONS.search(words_of(rest[1:4])) or is_when):
            starts = [start for start in range(at) if tokens[start].word in ("at", "on", "in", "despite", "after")]
            if not starts:
                raise Unexplained(f"“{text_of(tokens)}” is not understood after “{measure.name}”")
            further = read_phrase(tokens[starts[0] + 1 :], groups)
            return join("and", [_qualified(measure, tokens[: starts[0]], groups), further])
    tokens = trimmed(tokens, PREDICATE, PREDICATE)
    if tokens:
        _check_name([token for token in tokens if token.kind != "limit"] + [Token("word", "")])
        if re.search(r"\b(?:who|whose|that|which)\b", words_of(tokens)):
            raise Unexplained(f"“{text_of(tokens)}” is not understood after “{measure.name}”")
    for at, token in enumerate(tokens):
        if token.word in ("despite", "after"):
            given = Assumed(text_of(strip(tokens[at + 1 :], "article")))
            return join("and", [replace(measure, how=text_of(tokens[:at])), given])
    return replace(measure, how=text_of([token for token in tokens if token.kind != "brackets"]))
