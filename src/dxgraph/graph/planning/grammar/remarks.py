"""Words among the criteria that are none of them: comments, glosses, and how something is measured."""

import re

from dxgraph.graph.planning.grammar.groups import is_time, person_at
from dxgraph.graph.planning.grammar.parts import CriteriaParser
from dxgraph.graph.planning.grammar.references import read_reference
from dxgraph.graph.planning.grammar.tokens import (
    CONNECTIVES,
    VERBS,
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
    words_of,
)
from dxgraph.graph.planning.grammar.verbs import ADVERB, PARTICIPLE
from dxgraph.graph.planning.words import any_of

ROUGHLY = any_of(
    r"roughly|about|approximately|usually|typically|around|often|normal|reference|equivalent|corresponding"
)
ADJECTIVE = re.compile(r"\w+(?:al|ic|ar|ous|ive|ed|ary|ent)|left|right|both|acute|new|old|worse")
_HOW_MEASURED = re.compile(
    r"(?:measured|taken|recorded|obtained|confirmed|assessed|read|sampled|averaged|calculated|determined|repeated|"
    r"done|performed|expressed|corrected|adjusted|indexed|drawn|checked|judged|estimated|found|seen|shown|tested|"
    r"documented|reported|noted|observed|graded|scored|counted|timed|collected|detected|demonstrated|elicited|compared|"
    r"verified|proved|proven|identified|derived|computed|based|felt|heard|witnessed|rated|established|analysed)"
    r"(?: (?:in|on|at|by|with|from|over|as|for|to|twice|during|after|using|against|across|under|before|through|"
    r"according|between|when|while|\w+ly)\b|$)|(?:seated|supine|standing)$"
)
_EXAMINATIONS = any_of(
    r"ct|mri?|ultrasound|ultrasonography|imaging|radiography|radiographs?|x-ray|ecg|echo\w*|biopsy|examination|history|"
    r"culture|pcr|microscopy|histology|endoscopy|pet(?:-ct)?|rest|exertion|exercise|provocation|palpation|angiography"
)
_PARENTHETICAL = any_of(
    rf"in addition|also|at the same time|however|besides|{ADVERB.pattern}|in turn|too|failing that|then|as well"
)
_HEDGE = any_of(r"may|might|can|could|some|many|often|usually|sometimes|rarely")
_WHEN = any_of(r"time|same|visit|sample|test(?:ing)?|examination|presentation|admission|review|imaging|scan|occasion")
_SHOWN_BY = any_of(r"(?:must be|is|has to be) (?:proved|proven|shown|demonstrated|confirmed|established),? by")
_SAMPLES = any_of(r"(?:sample|specimen|test|scan|film|view|image|reading|measurement|assay|eye|side)s?|blood|imaging")
_IN_A_QUALIFIER = ("word", "article", "comma", "or", "and")


def without_remarks(parser: CriteriaParser, tokens: Tokens) -> list[Token]:
    """Drop remarks such as ", whatever the cause", and put in brackets those on how something is measured."""
    kept: list[Token] = []
    at = 0
    while at < len(tokens):
        token, follows_comma = tokens[at], bool(kept) and kept[-1].kind == "comma"
        end = find(tokens, "comma", "semicolon", "colon", "rule", start=at + 1) or len(tokens)
        if (
            follows_comma
            and token.kind == "prep"
            and person_at(tokens[at + 1 :]) is not None
            and has(tokens[at:end], "without")
        ):
            kept += [Token("plus", "plus")]  # ", from a person without A, B or C"
            at = find(tokens, "without", start=at) or end
            continue
        piece = tokens[at:end]
        sets_scene = token.kind == "prep" and has(kept[-2:-1], "and", "plus") and not has_limit(piece)
        is_same_time = token.kind == "prep" and "same" in words_of(piece) and not has_limit(piece)
        is_parenthesis = (
            _PARENTHETICAL.fullmatch(words_of(piece))
            or is_same_time
            or (sets_scene and (_WHEN.search(words_of(piece)) or _says_when(parser, piece)))
        )
        if follows_comma and has(tokens[end:][:1], "comma") and is_parenthesis:
            kept.pop()
            at = end + 1
            continue
        is_scene = token.word in ("on", "at", "during", "after", "within") and parser.groups.read(piece) is None
        if not kept and has(tokens[end:][:1], "comma") and not has_limit(piece) and (is_scene or is_parenthesis):
            at = end + 1  # "if, on standing, there is…"
            continue
        is_even = words_of(piece[:2]) == "even though"
        if (
            (is_even or token.word in ("although", "though", "including"))
            and any(part.bounds and part.bounds.ends for part in piece if part.kind == "limit")
            and not _HEDGE.search(words_of(piece))
            and (is_even or has_limit(kept) or token.word != "including")
        ):
            kept.append(Token("plus", "but"))
            at += 1 + is_even
            continue
        if follows_comma and has(kept[-2:-1], "limit", "brackets") and _explains(tokens[at:]):
            return strip(kept)
        if (
            follows_comma
            and token.kind == "word"
            and ADVERB.fullmatch(token.text)
            and has(piece[1:2], "prep")
            and not has_limit(piece)
        ):
            kept.pop()  # ", mainly on the legs"
        elif token.kind == "comment":
            end = _end_of_comment(tokens, at)
            if token.word == "including" and any(read_reference(kept[start:-1]) for start in range(len(kept))):
                raise Unexplained("it is not clear whether what it includes is needed")
            is_idle = token.word in ("even", "whatever", "because", "although", "though")
            if has_limit(tokens[at:end]) and not (is_idle or (token.word == "which" and has_limit(tokens[:at]))):
                raise Unexplained(f"“{text_of(tokens[at:end])}” is not understood")
            kept = kept[:-1] if follows_comma else kept
        elif (
            follows_comma
            and has(piece[token.word == "of" :][:1], "limit")
            and not has(kept, "limit", "rule", "colon", "number")
            and (token.word == "of" or len(piece) == 1)
        ):
            kept[-1:] = piece  # "a loss, of more than 2%, …"
        elif not kept and token.word == "despite" and end < len(tokens):
            kept.append(Token("brackets", f"({text_of(piece)})", inner=tuple(piece)))
            at = end + 1
            continue
        elif follows_comma and len(kept) > 1 and _is_qualifier(parser, piece, tokens[end:], kept):
            kept[-1] = Token("brackets", f"({text_of(piece)})", inner=tuple(piece))
        else:
            kept.append(token)
            at += 1
            continue
        resumes = end + 1 < len(tokens) and tokens[end].kind == "comma" and tokens[end + 1].kind in (*VERBS, "limit")
        at = end + 1 if resumes else end
    return strip(kept)


def _says_when(parser: CriteriaParser, piece: Tokens) -> bool:
    return piece[0].word in ("on", "at", "during", "within") and parser.groups.read(piece) is None


def _is_qualifier(parser: CriteriaParser, piece: Tokens, rest: Tokens, before: Tokens) -> bool:
    # ", the level at which crystals form" explains the limit before it.
    explains = piece[0].kind == "article" and has(before[-2:-1], "limit") and not has(rest[1:2], *CONNECTIVES)
    opens = (
        (explains and not has([*piece, *rest], *CONNECTIVES))
        or piece[0].kind == "prep"
        or _HOW_MEASURED.match(words_of(piece))
    )
    is_parallel = has(rest[1:2], "and", "or") and words_of(rest[2:3]) == piece[0].word  # "for A, for B, or for C"
    is_parallel = is_parallel or (piece[0].word == "for" and has(rest[1:2], "or") and not has_limit(before))
    is_compared = has_limit([token for token in piece if not (token.word.startswith("over ") and is_time(token))])
    is_how = has(before, "limit") and PARTICIPLE.fullmatch(piece[0].word) and has(piece[1:2], "prep")
    if (
        not (opens or is_how)
        or is_parallel
        or is_compared
        or (has(piece, "number") and parser.groups.read(piece[:2]) is not None)
    ):
        return False
    return parser.groups.read(piece) is None or not has_limit(rest) or has(rest[1:2], *VERBS)


def with_meanings(tokens: Tokens) -> list[Token]:
    """Mark "must be shown by A or B" as saying what a term means, and a "that is" with no limit as a mere remark."""
    kept = strip(tokens)
    for at, token in enumerate(kept):
        end = find(kept, "comma", start=at + 1) if token.kind == "meaning" else None
        if end and read_reference(strip(kept[:at])) and read_reference(kept[at + 1 : end]):
            # "more than half, that is, three of them, are…"
            return [*strip(kept[:at]), *kept[end + 1 :]]
        if (
            token.kind == "meaning"
            and re.match(r"i\.e|that is|in other", token.word)
            and not has_limit(kept[at : find(kept, "comma", start=at)])
            and has(kept[:at], "word")
            and not has(kept[at:][:3], "rule")
        ):
            end = find(kept, "comma", start=at + 1) or len(kept)
            return (
                with_meanings([*strip(kept[:at]), *kept[end:]])
                if not has(kept[at:end], "or") or end < len(kept)
                else kept
            )
        if (
            at
            and token.kind in VERBS
            and (rest := after(kept[at:], _SHOWN_BY))
            and has_limit(rest)
            and not has_limit(kept[:at])
        ):
            return [*kept[:at], Token("meaning", "by"), *rest]
    return kept


def without_gloss(tokens: Tokens) -> list[Token]:
    """Drop what follows a comma if it only describes: "apnoea, observed or reported", "purpura, mainly on the legs"."""
    comma = find(tokens, "comma")
    rest = tokens[comma + 1 :] if comma else []
    is_gloss = rest and (
        (PARTICIPLE.fullmatch(rest[0].word) and not has(rest[1:2], "word"))
        or (ADVERB.fullmatch(rest[0].text) and rest[0].kind == "word")
    )
    return list(
        tokens[:comma]
        if is_gloss and not has_limit(rest) and not has(rest, "colon", "plus", "not", "unless", "comma")
        else tokens
    )


def _explains(tokens: Tokens) -> bool:
    """Whether the words after a limit only say what it is: ", the level at which…", ", about five times normal"."""
    if ROUGHLY.fullmatch(tokens[0].text) and tokens[0].word not in ("normal", "reference"):
        return not has(tokens, *CONNECTIVES)
    is_apposed = tokens[0].kind == "article" and re.match(
        r"\S+ (?:\S+ )?(?:(?:at|above|below|beyond) which|that|where|chosen|set)\b", words_of(tokens)
    )
    return bool(
        is_apposed
        and re.search(r"level|point|value|figure|threshold|limit|cut-?off|concentration|size", words_of(tokens[:3]))
        and not has_limit(tokens)
    )


def joined_qualifiers(tokens: Tokens, *, in_item: bool = False) -> list[Token]:
    """Make one word of "CT, MRI or ultrasound" after a preposition, since its "or" joins no criteria."""
    kept = list(tokens)
    for at in reversed(range(1, len(kept) - 3)):
        if kept[at].word not in ("on", "by", "at", "in", "from", "during", "to", "within", "after", "for"):
            continue
        end = next((end for end in range(at + 1, len(kept)) if kept[end].kind not in _IN_A_QUALIFIER), len(kept))
        pieces = split(kept[at + 1 : end], "comma", "or", "and")
        for count in range(len(pieces), 1, -1):
            stop = next(place for place, token in enumerate(kept) if token is pieces[count - 1][-1]) + 1
            closes = kept[stop - len(pieces[count - 1]) - 1].kind in ("or", "and")
            is_short = all(len(piece) <= 3 for piece in pieces[:count]) and not has(
                kept[stop : stop + 1], "limit", *VERBS
            )
            is_known = all(_EXAMINATIONS.fullmatch(piece[-1].text) for piece in pieces[:count])
            # In "on a fasting or random sample", two adjectives share their noun.
            is_known = is_known or (count == 2 and _shares_noun(*pieces[:2]))
            is_site = count == 2 and kept[at].word in ("at", "in") and [len(piece) for piece in pieces[:2]] == [2, 1]
            is_known = is_known or (
                is_site and pieces[0][0].word == "the" and stop == len(kept)
            )  # "at the hip or spine"
            ends_item = in_item and stop == len(kept) and all(piece[0].kind != "article" for piece in pieces[1:count])
            is_group = any(person_at(piece) is not None for piece in pieces[:count])
            if closes and is_short and (is_known or ends_item) and not is_group and has_limit(kept[:at]) <= is_known:
                kept[at + 1 : stop] = [Token("word", text_of(kept[at + 1 : stop]))]
                break
    return kept


def _shares_noun(first: Tokens, second: Tokens) -> bool:
    is_adjective = ADJECTIVE.fullmatch(first[-1].word) or first[-1].word.endswith("ing")
    return bool(is_adjective and len(second) == 2 and _SAMPLES.fullmatch(second[-1].text))


def _end_of_comment(tokens: Tokens, at: int) -> int:
    is_enclosed = at > 1 and tokens[at - 1].kind == "comma" and tokens[at - 2].kind in (*CONNECTIVES, "if", "provided")
    if is_enclosed and (comma := find(tokens, "comma", start=at)):  # "and, whatever the cause, B"
        return comma
    for end in range(at + 1, len(tokens)):
        following = tokens[end + 1 : end + 2]
        resumes = has(following, *CONNECTIVES, *VERBS, "if", "unless", "provided", "limit") or has_limit(tokens[end:])
        if tokens[end].kind in ("semicolon", "colon", "rule") or (tokens[end].kind == "comma" and resumes):
            return end
        is_inline = at == 0 or tokens[at - 1].kind != "comma"
        if is_inline and tokens[end].kind in (*CONNECTIVES, "if") and has_limit(tokens[end:]) and end > at + 1:
            return end
    return len(tokens)
