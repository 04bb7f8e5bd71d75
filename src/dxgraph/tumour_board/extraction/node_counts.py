"""How many lymph nodes a pathology report finds involved, from its tallies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from dxgraph.tumour_board.extraction.context import Mention, find_mentions, first_asserted, words_within
from dxgraph.tumour_board.extraction.prose import COUNT, count_value
from dxgraph.tumour_board.extraction.sections import Sentence
from dxgraph.tumour_board.tables import phrases

MOST_TALLIES, MOST_NODES = 80, 150
_NODES = r"(?:lymph\w?\s?)?\s?nodes?|lymphonod\w+|lymphatic nodes?"
_NODE_WORD = re.compile(rf"{_NODES}|metasta|neoplas|chain|station|level|curvature|\bp?n[0-3o]")
_BRACKETED = r"(?:\s?\(\d{1,3}\))?"
_FRACTION = re.compile(
    rf"(?<![\d/.:-])\b({COUNT}|o\b|none\b){_BRACKETED}\+?\s?"
    rf"(?:/|\s(?:(?:out\s)?of|(?:from|among|in)(?= [\w -]{{1,30}}nodes))\s(?:the\s|a total of\s)?)\s?({COUNT})"
    r"(?![/.:-]\d|\s?(?:cm|mm|hpf|of the|circum|pages?|%"
    r"|(?:\w+ )?(?:cores|fragments|biops|pieces|blocks|slides|margins)))"
)
# What a fraction counts, if it is no nodes.
_OTHER_FRACTION = re.compile(
    r"(?:page|dated?|collected|received|reported|slide|block|part|grade|score|lower|upper|middle|distal"
    r"|proximal)\W{0,3}$"
)
_PART_OF_A_TALLY = re.compile(
    r"\d.*\b(?:including|comprising|made up of|distributed|of which)\b|extra-?(?:capsular|nodal) \w+[^.;]{0,25}$"
)
# Reports in the Latin tradition count in Roman numerals.
_ROMAN = re.compile(r"\bno\.? ?([ivx]{1,7}) ?/ ?([ivx]{1,7})\b")
_INVOLVED = r"positive|involved|metasta\w+|compromised|contain\w*\s(?:\w+\s)?(?:tumou?r|\w*carcinoma)|replaced"
_SHOW = r"(?:are|is|were|was|show\w*|contain\w*|with|harbou?r\w*|ha(?:ve|s|d)|demonstrat\w+|reveal\w*)"
_SO_MANY = rf"(?<![\d/.])(?<!\d-)\b({COUNT}|single\b){_BRACKETED}"
_POSITIVES = re.compile(
    "|".join(
        (
            rf"(?:{_NODES})\b[^\n]{{0,25}}[,;] (?:and |only |just )?({COUNT}) (?:of (?:which|them|"
            rf"these) )?(?:{_SHOW} )?"
            rf"(?:an? )?(?:micro)?(?:{_INVOLVED}|(?:tumou?r|\w*carcinoma|cancer)(?! dep|-))",
            rf"(?:{_NODES})\b[^\n]{{0,30}}\n({COUNT}) (?:of (?:them|these) )?{_SHOW} (?:{_INVOLVED}|\w*carcinoma)",
            rf"(?:{_NODES})\b[^\n]{{0,30}}\ball but ({COUNT}) (?:is|are|were) (?:free|negative|clear|benign|reactive)",
            rf"(?:{_NODES})\b[^\n]{{0,30}}[,;\n ](?:and )?(?:metastatic )?(?:\w*carcinoma|tumou?r|metastas[ei]s) "
            rf"(?:(?:is|are|was|were) )?(?:(?:present|seen|found|identified) )?in ({COUNT})"
            r"(?: of (?:them|these))?(?=\n)",
            rf"\d, (?:{_NODES}) (?:positive|involved) ({COUNT})(?=\n)",
            rf"\bratio:? ({COUNT}):\d",
            rf"\bof (?:which|these) ({COUNT}) (?:\w+ ){{0,2}}(?:{_INVOLVED})",
            rf"{_SO_MANY} (?:{_NODES}) (?:out )?of {COUNT} (?:{_SHOW} )?(?:{_INVOLVED})",
            rf"{_SO_MANY} (?:positive|involved|metastatic) (?:\w+ )?(?:{_NODES})",
            rf"{_SO_MANY} (?:\w+ )?(?:{_NODES}) (?:{_SHOW} )?(?:{_INVOLVED})\b(?![ -](?:free|not|negative))",
            rf"metasta\w+ (?:\w+ )?(?:in|to) ({COUNT}){_BRACKETED} (?:\w+ )?(?:{_NODES})",
            rf"(?:number|no\.?|nodes?),? (?:of )?(?:\w+ ){{0,3}}(?:involved|positive)(?: \w+){{0,2}}\s?[:=|]\s({COUNT})"
            r"(?!\s?/)",
            rf"\b(?:number|nodes) with (?:tumou?r|\w*metastas[ei]s|carcinoma) ?: ({COUNT})(?!\s?/)",
            rf"\b(?:positive|involved|metastatic) (?:{_NODES}) ?[:=|] ({COUNT})(?!\s?/| of)",
            rf"(?:\bnodes:|\d[,;\n]) ?(?:positive|involved):? ({COUNT})(?!\s?/)",
            rf"\bpositive ?[:/] ?total\)[ :]{{1,3}}({COUNT}):",
        )
    )
)
_SECOND_OF_A_FRACTION = re.compile(r"\b(?:of|from|among) (?:the )?$|\d in $")
_TUMOUR_IN_NODES = r"\w*metasta\w+ | tumou?r | \w*carcinoma | malignan\w+ | neoplas\w+ | positive | involve\w+"
_HARMLESS = r"negative | (?:\w+-)?free | uninvolved | benign | reactiv[ea] | histiocytosis"
_ALSO_TUMOUR = rf"{_INVOLVED} | cancer | signet | deposits? | affected | infiltrat\w+ | inva[ds]\w+ | disease"
_SOME_NODES = rf"the (?:rest|remainder|others?)(?! of| \w+ (?:is|are)) | {COUNT} of (?:them|these|which) | in one$"
# None of these makes a node positive.
_NO_METASTASIS = re.compile(
    r"isolated tumou?r cells|\bitcs?\b|acellular mucin|lymphoma|leuka?emia|granulom|treatment effect only"
)


@dataclass(frozen=True)
class Tally:
    positive: int | None  # None where nodes are involved but not counted
    examined: int | None
    mention: Mention
    start: int = 0  # in the text of all the sentences, which tells a repeated tally from a new one
    end: int = 0


class _Text:
    """Sentences as one text, since scanning and tables spread a tally over several."""

    def __init__(self, sentences: list[Sentence]) -> None:
        self.words = "".join(f"{sentence.words}\n" for sentence in sentences)
        self._owners = [(sentence, at) for sentence in sentences for at in range(len(sentence.words) + 1)]

    def tally(self, positive: int, examined: int | None, match: re.Match[str]) -> Tally:
        sentence, at = self._owners[match.start()]
        mention = Mention(sentence, at, min(at + len(match[0]), len(sentence.words)))
        return Tally(positive, examined, mention, *match.span())


def read_node_tallies(sentences: list[Sentence]) -> list[Tally]:
    """Find the tallies that add up to the whole specimen, with each node in just one of them."""
    text = _Text(sentences)
    fractions = [part for part in _fractions(text) if _is_real(part)][:MOST_TALLIES]
    if any(map(_counts_something_else, fractions)):
        return []
    parts = _without_repeats(fractions, text.words)
    counted = [
        text.tally(count_value(next(filter(None, match.groups())).replace("single", "one")), None, match)
        for match in _POSITIVES.finditer(text.words)
        if not _SECOND_OF_A_FRACTION.search(text.words, max(0, match.start() - 12), match.start())
    ]
    counted = [tally for tally in counted if _is_real(tally) and not (tally.positive and tally.mention.is_negated)]
    # "Two pericolic nodes and three ileocolic nodes contain carcinoma" is more than its last number.
    listed = rf"\b({COUNT}) (?:\w+ ){{0,2}}(?:{_NODES}),? and $"
    counted = [
        replace(tally, positive=(tally.positive or 0) + count_value(earlier[1]))
        if (earlier := re.search(listed, tally.mention.before))
        and not re.search(_HARMLESS.replace(" | ", "|") + "|exam|found", tally.mention.before)
        else tally
        for tally in counted
    ]
    most = max(counted, key=lambda tally: tally.positive or 0, default=None)
    if most and (not parts or (most.positive or 0) > sum(part.positive or 0 for part in parts)):
        parts = [most]
    uncounted = list(_uncounted(sentences))
    if not any(part.positive for part in parts):
        # "Lymph nodes 0/12. Apical node: metastatic carcinoma."
        counted_in = {part.mention.sentence for part in parts}
        parts = [tally for tally in uncounted if tally.positive is None and tally.mention.sentence not in counted_in][
            :1
        ] or parts
    elif more := [tally for tally in uncounted if tally.positive is None and _is_one_more(tally, parts)]:
        return more[:1]
    if not any(part.positive != 0 for part in parts) and _has_tumour_in_some(sentences):
        return [part for part in uncounted if part.positive is None][:1]
    clear = [tally for tally in uncounted if tally.positive == 0][:1]
    # Nodes that are called clear without a count do not account for a metastasis in the next sentence.
    next_ones = [
        sentence for sentence in sentences for tally in clear if sentence.previous == tally.mention.sentence.words
    ]
    return parts or ([] if first_asserted(r"metastas[ei]s", next_ones) else clear)


def _is_one_more(tally: Tally, parts: list[Tally]) -> bool:
    """Tell whether an involved node is said to be besides those that were counted."""
    is_counted = any(part.mention.sentence == tally.mention.sentence for part in parts)
    return not is_counted and bool(
        phrases(r"also | separate(?:ly)? | further | additional").search(tally.mention.before)
    )


def _has_tumour_in_some(sentences: list[Sentence]) -> bool:
    """Tell whether tumour is affirmed of some nodes that are only pointed to, as "the rest" or "one of them" are."""
    for some in find_mentions(_SOME_NODES, sentences):
        clause = Mention(some.sentence, some.start - len(some.before), some.end + len(some.after))
        is_nodal = re.search(_NODES, f"{some.sentence.previous} {some.sentence.words[: some.start]}")
        signs = words_within(clause, f"{_TUMOUR_IN_NODES} | deposits?")
        if is_nodal and not _NO_METASTASIS.search(clause.text) and any(sign.is_asserted for sign in signs):
            return True
    return False


def _is_real(tally: Tally) -> bool:
    mention = tally.mention
    near = mention.before[-60:] + mention.after[:90]
    is_sought = mention.certainty == "conditional" or (
        tally.positive and _NO_METASTASIS.search(near) and not re.search(r"metastatic|carcinoma", near)
    )
    return mention.subject == "patient" and not is_sought and not re.match(r"previous|prior", mention.before)


def _counts_something_else(tally: Tally) -> bool:
    """Tell whether a verb says something of the nodes that is not known to be tumour, as "contain pigment" does."""
    said = re.match(rf" (?:(?!and)\w+ ){{0,3}}{_SHOW} (?!clear\b)(.+)", tally.mention.after)
    told = tally.mention.before.rpartition(",")[2] + (said[1] if said else "")
    return bool(tally.positive and said) and not phrases(f"{_TUMOUR_IN_NODES} | {_HARMLESS} | {_ALSO_TUMOUR}").search(
        told
    )


def _uncounted(sentences: list[Sentence]) -> Iterator[Tally]:
    """Find the nodes that are called involved or clear without a number."""
    for node in find_mentions(_NODES, sentences):
        start, end = node.start - min(len(node.before), 70), node.end + 70
        near = [word for word in find_mentions(_TUMOUR_IN_NODES, [node.sentence]) if start <= word.start < end]
        if not node.is_current or node.certainty in ("conditional", "pending"):
            continue
        for word in near:
            link = node.sentence.words[min(word.end, node.end) : max(word.start, node.start)]
            joins = (
                r" (?:\w+ ){0,2}(?:in|to|involving) (?:\w+ ){0,4}"
                if word.start < node.start
                else r"\W{1,3}(?:(?:is|are|with|shows?|contains?) )?"
            )
            is_spread = re.match(r"metasta|positive|involved", word.text) and re.fullmatch(joins, link)
            is_held = word.start > node.start and re.fullmatch(
                rf" (?:\w+ )?(?:{_SHOW}|holds?|is replaced by) (?:\w+ )?", link
            )
            if (
                (is_spread or (is_held and word.text.endswith("carcinoma")))
                and word.certainty == "affirmed"
                and not re.search(r"number|\d|:$", word.after[:12] + node.before[-12:])
            ):
                yield Tally(None, None, word)
        harmless = [word for word in find_mentions(_HARMLESS, [node.sentence]) if node.start - 30 <= word.start < end]
        has_exception = phrases("<exception> | other | remaining | most | apical | sentinel").search(
            node.sentence.words
        )
        later = [word for word in near if word.start > node.end and not re.match(r"[ -]free", word.after)]
        if (
            (any(word.is_negated for word in near) or harmless)
            and not has_exception
            and not any(
                word.certainty == "affirmed" and ("but" in node.sentence.words[node.end : word.start]) for word in later
            )
        ):
            yield Tally(0, None, node)


def _fractions(text: _Text) -> Iterator[Tally]:
    words = text.words
    for match in _ROMAN.finditer(words):
        yield text.tally(_roman(match[1]), _roman(match[2]), match)
    for match in _FRACTION.finditer(words):
        positive, examined = 0 if match[1] in ("o", "none") else count_value(match[1]), count_value(match[2])
        before, after = words[max(0, match.start() - 110) : match.start()], words[match.end() : match.end() + 50]
        is_within_another = _PART_OF_A_TALLY.search(before.rpartition("\n")[2]) and _FRACTION.search(
            words, 0, match.start()
        )
        is_provisional = "frozen" in before.rpartition("\n")[2] and "\nfinal" in words[match.end() :][:200]
        if is_within_another or is_provisional or after.startswith(":"):
            continue
        if _OTHER_FRACTION.search(before[-14:]) or not _NODE_WORD.search(f"{before} {after}"):
            continue
        if re.search(r"(?:examined|total) ?/ ?(?:nodes )?(?:positive|involved)\W{1,4}$", before):
            positive, examined = examined, positive
        if positive <= examined <= MOST_NODES and examined:
            # "12 of 14 nodes are negative" counts the clear ones.
            clear = re.match(
                r"\)? (?:(?!and|with)\w+ ){0,4}(?:negative|free|clear|spared|uninvolved|benign|reactive|no\b)", after
            )
            clear = clear or re.search(r"(?:negative|benign|reactive|uninvolved) (?:lymph )?nodes: $", before)
            counts_clear = (
                clear
                and positive
                and not re.search(
                    _INVOLVED, clear[0].replace("uninvolved", "") + before[-25:].replace("uninvolved", "")
                )
            )
            is_turned = bool(counts_clear) != bool(positive and before.endswith(("all but ", "all except ")))
            yield text.tally(examined - positive if is_turned else positive, examined, match)


def _roman(numeral: str) -> int:
    values = [{"i": 1, "v": 5, "x": 10}[letter] for letter in numeral]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))


def _without_repeats(tallies: list[Tally], words: str) -> list[Tally]:
    """Reports give a total and then its stations, and say things twice. Each node must count once."""
    if len(tallies) > 2:
        whole = max(tallies, key=lambda tally: tally.examined or 0)
        rest = [tally for tally in tallies if tally is not whole]
        if (
            sum(part.positive or 0 for part in rest) == whole.positive
            and sum(part.examined or 0 for part in rest) == whole.examined
        ):
            return [whole]
        # Whatever stands in brackets straight after a tally breaks that tally down.
        if brackets := re.compile(r"[^()\n]{0,60}\([^()]*\)").match(words, whole.end):
            tallies = [tally for tally in tallies if not whole.end < tally.start < brackets.end()]
    kept: list[Tally] = []
    for tally in tallies:
        same = [other for other in kept if (other.positive, other.examined) == (tally.positive, tally.examined)]
        echo = (
            same
            and tally.start - same[-1].end < 100
            and not re.search(r"[:\n].*:", words[same[-1].end - 1 : tally.start], re.S)
        )
        if not (same and ((tally.positive and (tally.examined or 0) > 4) or echo)):
            kept.append(tally)
    for tally in reversed(kept):
        lead = words[max(0, tally.start - 75) : tally.start]
        is_total = re.search(r"\b(?:total|overall|altogether|in all)\b[^\n\d]{0,60}(?:\d{1,2} \()?$", lead)
        if is_total and tally.examined == max(other.examined or 0 for other in kept):
            return [tally]
    for total in sorted(kept, key=lambda tally: -(tally.examined or 0))[:3]:
        if total in kept and (parts := _breakdown(total, [other for other in kept if other is not total])):
            kept = [other for other in kept if other not in parts]
    return kept


def _breakdown(total: Tally, others: list[Tally]) -> list[Tally]:
    """Find two or more consecutive tallies that add up to a total."""
    for first in range(len(others)):
        positive = examined = 0
        for last in range(first, len(others)):
            positive, examined = positive + (others[last].positive or 0), examined + (others[last].examined or 0)
            if last > first and positive == total.positive and examined == total.examined:
                return others[first : last + 1]
    return []
