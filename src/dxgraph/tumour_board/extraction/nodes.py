"""N from what an imaging report says of lymph nodes. Nodes beyond the site's own stations count towards M."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from dxgraph.tumour_board.extraction.claims import DESCRIBED, PROBABLE, Claim
from dxgraph.tumour_board.extraction.context import (
    CONFIDENCE,
    Certainty,
    Mention,
    find_mentions,
    first_asserted,
    is_explained_as_harmless,
    with_remarks,
    words_within,
)
from dxgraph.tumour_board.extraction.plain_wording import has_stray_denial, is_only_named, is_plain_denial
from dxgraph.tumour_board.extraction.prose import COUNT, count_value
from dxgraph.tumour_board.extraction.sections import Sentence
from dxgraph.tumour_board.staging.tnm import NODE_POSITIVE, Site, main_category, n_for_count, scheme
from dxgraph.tumour_board.tables import phrases, table

SUSPICIOUS_MM, MOST_COUNTED = 10, 30
DISTANT_NODES = "distant nodes"

NODE = re.compile(
    r"\b(?:lymph[ -]?(?:nodes?|glands?)|nodes?|(?<=no )lad|nodal|(?:lymph)?adenopath(?:y|ies)|lymph(?:atic)?"
    r"(?= metasta))\b"
)
_MALIGNANT = re.compile(r"\b(?:metasta|malignan|involve|patholog|avid|hypermetabolic|necro|\w*carcinoma)\w*")
_ABNORMAL = re.compile(
    rf"{_MALIGNANT.pattern}|\b(?:enlarge|swell|swollen|suspici|\w*adenopath|positive|abnormal|bulky|uptake|accumulat"
    r"|irregular|mixed signal|heterogene|spiculat|conglomerat|matted|round|nodal (?:disease|spread|mass))\w*"
)
# A denial of the other nodes says nothing of those that were named.
_THE_REST = re.compile(
    r"\b(?:other(?! organ| site)|further|additional|new|non-?regional|root of|extra-?mesorectal|elsewhere)\b"
)
_HEDGE = r"indeterminate | equivocal | borderline | uncertain | unclear | questionable"
# Not a distance, and not the tumour's own size.
_SIZE = re.compile(
    r"(?<![\d.])(?<!within )(\d{1,3}(?:\.\d)?)[ -]?(mm|cm)\b(?! (?:from|away|above|below|tumou?r|mass|lesion|primary))"
)
_STATION = re.compile(
    r"\b(?:(?:peri|para)(?!-? ?aortic|tone|caval)-?\w{4,}|meso\w+|curv\w+|(?:left|right) gastric|co?eliac|subcarinal"
    r"|obturator"
    r"|internal iliac|\w*pyloric|gastrohepatic|hepatic artery|splenic|ileocolic|superior rectal|inferior mesenteric"
    r"|presacral)"
)
_NEARBY = {
    "oesophagus": "mediastin|thoracic|abdominal",
    "stomach": "abdominal",
    "colon": "abdominal|mesenteric|pelvic",
    "rectum": "pelvic",
}
_ONE_KIND = re.compile(r"\b(?:pelvic|thoracic|chest|neck|calcified|necrotic) (?:lymph|node|adenop)")
_DEPOSITS = re.compile(
    r"\b(?:mesorectal|pericolic|extramural|extranodal) (?:tumou?r )?deposits?|\btumou?r deposits?(?= in the meso)"
)

# Numbers that count no nodes: stations, sizes and uptake.
_NOT_A_COUNT = re.compile(
    r"(?:\b(?:stations?|levels?|groups?|nos?\.?|segments?)|#) ?\d\w{0,3}(?:(?:,| and|, and|/) ?#?\d\w{0,3}){0,6}"
    r"|(?<![\d.])\d{1,3}(?:\.\d)?(?:(?: ?[x×,-] ?| and )\d{1,3}(?:\.\d)?){0,3}[ -]?(?:mm|cm)\b|\b18-?f\b|"
    r"(?<![\d.])\d{1,3}\.\d+"
)
# Going back from the nodes, their description ends at one of these.
_OUTSIDE_THE_PHRASE = re.compile(
    r"\b(?:(?<!pair )(?<!couple )of|with|in|at|by|on|mass(?:es)?|tumou?rs?|lesions?|cancer|\w*carcinoma|thickening"
    r"|metastas[ei]s|is|are|was"
    r"|were"
    r"|shows?|showed|revealed|few|number|cluster|group|chain)\b|[:;]"
)
_COUNTED = re.compile(rf"(?<![\w-])(?:({COUNT})(?!-)|single\b|solitary\b|(pair|couple)\b)")
_UNCOUNTED = re.compile(r"\b(?:multiple|several|many|numerous|few|some)\b")
_COUNT_AFTER = re.compile(
    rf"^[^,:]{{0,30}}?(?:[:?]| \||\.{{3}}) (?:at least |about |approximately |y(?:es)? \()?({COUNT})(?![ -]?(?:mm|"
    rf"cm|\.\d|x))|\bn ?= ?({COUNT})"
    rf"|\bnumbering ({COUNT})|\b({COUNT}) in "
    r"(?:total|all|number)"
    rf"|\ba total of ({COUNT})|^ \(({COUNT})\)|^ x ?({COUNT})"
)
# As in "nodes: two subcarinal, one coeliac and one left gastric".
_LISTED = re.compile(
    rf"[:,](?:(?:,| and|, and)? {COUNT}(?: (?:left|right|at|in|the|along))* {_STATION.pattern}\w*(?: axis)?){{2,8}}"
)
# Nodes that are listed one by one, each with its size in brackets.
_MEASURED = re.compile(r"\((?:#|no\b|station)[^()]{0,30}\d ?[cm]m\)")
_SOME_OF_THEM = re.compile(
    rf"\b(?:({COUNT}) of (?:which|these|them)|(?:of which|of these,?|only|(?:and|but|just|,)(?= \w+ (?:is|are|has|"
    rf"have|looks?|meets?)\b)) ({COUNT}))"
)
_ANY_COUNT = re.compile(rf"(?<![\w/-])(another(?! {COUNT})|{COUNT})(?![/-]| o'clock| ?%)")
# A sentence that counts more nodes without naming them.
_MORE_OF_THEM = re.compile(
    rf"(?:there (?:is|are) )?(?:(?:an? )?(?:further|another|additional) {COUNT}|{COUNT} (?:more|further|"
    rf"others?))(?!.*\bnode)"
)
_CAUSE = re.compile(r"\b(?:(?:due|attribut\w+|secondary|ascribed) to|explained by|(?:have|has) gone).*")
_ADDS = re.compile(r"\b(?:further|additional\w*|also|another|in addition)\b")


@dataclass(frozen=True)
class _Involved:
    count: int | None
    stations: frozenset[str]
    mention: Mention
    confidence: float

    @property
    def words(self) -> str:
        return self.mention.sentence.words


def read_nodes(sentences: list[Sentence], site: Site | None) -> list[Claim]:
    """Read `n` and `n_doubt`, and for distant nodes `metastasis`, `m_doubt` and `organ_clear`."""
    found = [item for sentence, remark in with_remarks(sentences) for item in _mentions(sentence, remark, site)]
    involved = [item for item in found if isinstance(item, _Involved)]
    claims = [item for item in found if isinstance(item, Claim) and item.name != "n"]
    clear = [item for item in found if isinstance(item, Claim) and item.name == "n"]
    if involved and any(
        _MORE_OF_THEM.match(sentence.words) and NODE.search(sentence.previous) for sentence in sentences
    ):
        involved = [replace(nodes, count=None) for nodes in involved]
    if involved:
        return [*_category(involved, site), *claims]
    if site and scheme(site) == "colorectum" and (deposits := first_asserted(_DEPOSITS, sentences)):
        return [deposits.claim("n", "N1c"), *claims]
    if clear and not any(claim.name == "n_doubt" for claim in claims) and not any(map(_may_be_a_node, sentences)):
        return [max(clear, key=lambda claim: claim.confidence), *claims]
    return claims


def _may_be_a_node(sentence: Sentence) -> bool:
    """Tell whether a sentence has a deposit in no organ, or something malignant at a station, and names no node."""
    organs = " | ".join(table("anatomy_of_spread")["distant_organs"].values())
    sign = _MALIGNANT if "station" in sentence.words else "deposits?"
    return not (NODE.search(sentence.words) or phrases(organs).search(sentence.words)) and bool(
        first_asserted(sign, [sentence])
    )


def _category(involved: list[_Involved], site: Site | None) -> list[Claim]:
    """A conclusion repeats the findings, so counts are added only for other stations in the same section."""
    groups: list[list[_Involved]] = []
    for nodes in (nodes for nodes in involved if nodes.count):
        if groups and all(_is_more(nodes, earlier) for earlier in groups[-1]):
            groups[-1].append(nodes)
        else:
            groups.append([nodes])
    best = max(groups, key=lambda group: sum(nodes.count or 0 for nodes in group), default=[])
    total, uncounted = sum(nodes.count or 0 for nodes in best), [nodes for nodes in involved if not nodes.count]
    # "Several nodes, and one of them is necrotic" is not N1, and nor are two here and several elsewhere.
    stations = {station for nodes in best for station in nodes.stations}
    several = [nodes for nodes in uncounted if _UNCOUNTED.search(nodes.mention.before)]
    elsewhere = [
        nodes
        for nodes in uncounted
        if stations
        and nodes.stations - stations
        and nodes.words not in {part.words for part in best if (part.count or 0) > 2}
    ]
    # Any other number beside the nodes may count more of them.
    sentences = {nodes.words for nodes in best if not _SOME_OF_THEM.search(nodes.words)}
    numbers = [word for words in sentences for word in _ANY_COUNT.findall(_NOT_A_COUNT.sub("", words))]
    most = sum(1 if word == "another" else count_value(word) for word in numbers)
    most = total if most == 2 * total and len(numbers) > 2 else most  # a total and its parts
    is_short = total < most < MOST_COUNTED and main_category(n_for_count(most, site)) != main_category(
        n_for_count(total, site)
    )
    if (
        total == 0
        or elsewhere
        or (several and total == 1)
        or (
            is_short
            and not any(
                re.search(r"\d+ to \d|\w+ to (?:two|three|four|five|six)|total|largest|includ", words)
                for words in sentences
            )
        )
    ):
        nodes = (uncounted or best)[0]
        return [nodes.mention.claim("n", NODE_POSITIVE, nodes.confidence)]
    return [nodes.mention.claim("n", n_for_count(total, site), nodes.confidence) for nodes in best]


def _is_more(nodes: _Involved, earlier: _Involved) -> bool:
    if nodes.mention.sentence.section == "conclusion" != earlier.mention.sentence.section:
        return False
    if re.search(r"\b(?:largest|including|of (?:which|these|them)|total)\b", nodes.words) and not nodes.stations:
        return False
    elsewhere = bool(nodes.stations and earlier.stations and not nodes.stations & earlier.stations)
    if nodes.mention.sentence is earlier.mention.sentence:
        return elsewhere or not re.search("includ|largest", nodes.words)
    return bool(_ADDS.search(nodes.words)) or (
        elsewhere and not re.search(r"\b(?:the largest (?:is|of)|these|them)\b", nodes.words)
    )


def distant_station(words: str, site: Site | None) -> re.Match[str] | None:
    """Find a station in some words whose nodes count as distant spread for this site."""
    stations = "|".join(table("anatomy_of_spread")["distant_nodes"][name] for name in ("any", site) if name)
    return phrases(f"(?:{stations})(?! metasta| organ| disease| spread| site)").search(words)


def _mentions(sentence: Sentence, remark: Sentence | None, site: Site | None) -> Iterator[Claim | _Involved]:
    mentions = list(find_mentions(NODE, [sentence]))
    measured = len(_MEASURED.findall(sentence.words))
    for index, node in enumerate(mentions):
        is_last = index + 1 == len(mentions)
        is_heading = node.after.startswith(":") and len(node.before.split()) < 3 and not is_last
        is_repeat = node.before.endswith("(") or (index and sentence.words[mentions[index - 1].end : node.start] == " ")
        if is_heading or is_repeat or not node.is_current:
            continue
        # A station belongs to the nearest mention of nodes.
        lead, tail = NODE.split(node.before)[-1][-90:], node.after if is_last else re.split(",| and ", node.after)[0]
        own = f"{lead}{node.text}{tail}"
        later = [other.start for other in mentions[index + 1 :] if "(" not in other.before[-25:]]
        verdict = _verdict(node, own, None if later else remark, min([*later, len(sentence.words)]))
        distant = distant_station(own, site)
        nearby = rf"\b(?:regional|locoregional|{_NEARBY.get(str(site), 'regional')})"
        if verdict in ("denied", "unlikely"):
            is_regional = not (distant or _is_elsewhere(own, site)) or _STATION.search(own) or re.search(nearby, own)
            if (
                is_regional
                and not _THE_REST.search(own)
                and not phrases("<exception>").search(sentence.words, node.end)
            ):
                yield node.claim("n", "N0", DESCRIBED if verdict == "denied" else PROBABLE)
            if distant:
                yield node.claim("organ_clear", DISTANT_NODES, DESCRIBED)
        elif verdict in ("possible", "indeterminate"):
            yield node.claim("m_doubt" if distant else "n_doubt", DISTANT_NODES if distant else "lymph nodes", PROBABLE)
        elif verdict in ("affirmed", "probable"):
            count = None if distant else _count(lead, node.text, tail)
            if part := _SOME_OF_THEM.search(sentence.words, node.end):
                is_counted = not distant and _ABNORMAL.search(sentence.words, part.end()) and not _ABNORMAL.search(lead)
                count = count_value(part[1] or part[2]) if is_counted else count
            if count is None and measured > 1 and not distant:
                count, measured = measured, 0
            if count == 0:
                yield node.claim("n", "N0", DESCRIBED)
                continue
            if distant:
                is_size_alone = phrases(table("anatomy_of_spread")["often_reactive"]).fullmatch(
                    distant[0]
                ) and not _MALIGNANT.search(sentence.words)
                is_plain = (
                    verdict == "affirmed"
                    and _ABNORMAL.search(node.before + node.text + node.after)
                    and not is_size_alone
                )
                yield node.claim("metastasis" if is_plain else "m_doubt", DISTANT_NODES, PROBABLE)
            if not distant or _STATION.search(own) or re.search(r"(?<!non-)\b(?:loco)?regional", own):
                yield _Involved(count, frozenset(_STATION.findall(own)), node, CONFIDENCE[verdict])


def _is_elsewhere(words: str, site: Site | None) -> bool:
    """Tell whether words name nodes of one kind, or of a part of the body that is not this site's."""
    return bool(site and _ONE_KIND.search(words)) and not re.search(r"abdom|\bor (?:calcified|necrotic)", words)


def _verdict(node: Mention, own: str, remark: Sentence | None, end: int) -> Certainty | None:
    """Tell how surely some nodes are involved. `unlikely` stands for nodes that are seen and explained as harmless."""
    if node.certainty not in ("affirmed", "probable"):
        return None if node.is_negated and not is_plain_denial(node) else node.certainty
    sentence = node.sentence
    start = node.start - len(node.before)
    if end < len(sentence.words):  # the words just before the next nodes describe those
        end = node.end + max(
            (cut.start() for cut in re.finditer(r"[,;]| and | but ", sentence.words[node.end : end])), default=0
        )
    said = [Mention(sentence, max(start, node.start - 90), end)]
    said += [Mention(remark, 0, len(remark.words))] if remark else []
    if has_stray_denial(node) and not re.search("none (?:larger|over|above)", sentence.words):
        return "possible"
    if is_explained_as_harmless(said):
        return "unlikely"
    cause = _CAUSE.search(node.after)
    if is_only_named(node) or (cause and not phrases("<growth> | metasta\\w+ | spread").search(cause[0])):
        return "possible"
    # In "the nodes are small, and none is suspicious", the sign has a certainty of its own.
    signs = [
        sign.certainty if sign.start >= node.end or sign.is_negated else node.certainty
        for sign in find_mentions(_ABNORMAL, [sentence])
        if start <= sign.start < node.end + len(node.after)
    ]
    meanings = {word.certainty for span in said for word in words_within(span, _MALIGNANT)}
    is_hedged = any(words_within(span, _HEDGE) for span in said)
    if meanings & {"possible", "indeterminate"} or (is_hedged and not meanings & {"affirmed", "probable"}):
        return "possible"
    if "affirmed" in signs or "probable" in signs or _largest_mm(own) >= SUSPICIOUS_MM:
        return "probable" if "probable" in meanings and "affirmed" not in meanings else node.certainty
    return signs[0] if signs else None


def _largest_mm(words: str) -> float:
    return max((float(size) * (10 if unit == "cm" else 1) for size, unit in _SIZE.findall(words)), default=0.0)


def _count(before: str, mention: str, after: str) -> int | None:
    """Count the nodes in "three perigastric and two coeliac nodes", "nodes (n = 5)" or "a 12 mm node"."""
    if listed := _LISTED.fullmatch(re.sub(r" ?\([^()]*\)", "", after)):
        return sum(map(count_value, re.findall(rf"\b{COUNT}", listed[0])))
    if stated := _COUNT_AFTER.search(_NOT_A_COUNT.sub("", after)):
        return count_value(next(filter(None, stated.groups())))
    phrase = _OUTSIDE_THE_PHRASE.split(_NOT_A_COUNT.sub("", re.sub("at least|a total of", "", before)))[-1]
    counts = [count_value(word[1]) if word[1] else 2 if word[2] else 1 for word in _COUNTED.finditer(phrase)]
    if "adenopath" in mention or (_UNCOUNTED.search(phrase) and not counts):
        return None
    if counts:
        return max(counts) if " to " in phrase or " or " in phrase else sum(counts)
    is_one = mention.endswith("node") and not re.match(r" (?:station|mass|group|cluster|chain)", after)
    return 1 if is_one and (re.search(r"\ban? ", phrase) or re.match(r" (?:is|was|measur)", after)) else None
