"""Whether a document shows a cancer, where it arose, and in which part of that organ."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, zip_longest

from dxgraph.tumour_board.extraction.claims import DESCRIBED, PROBABLE, SUGGESTED, Claim
from dxgraph.tumour_board.extraction.context import Mention, find_mentions, first_asserted
from dxgraph.tumour_board.extraction.plain_wording import is_plain
from dxgraph.tumour_board.extraction.sections import MAIN_SECTIONS, Sentence
from dxgraph.tumour_board.staging.tnm import SITES, Site
from dxgraph.tumour_board.tables import expand, phrases

# These lie on a border, and agree with either neighbour. The first is the one that they are staged as.
BORDERS: dict[str, tuple[Site, Site]] = {
    "junction": ("oesophagus", "stomach"),
    "rectosigmoid": ("rectum", "colon"),
    "colorectum": ("colon", "rectum"),
}
# TNM 8: a junctional tumour centred further into the stomach than this is gastric. The rectum ends at about 15 cm.
JUNCTION_CM, RECTUM_CM, COLON_CM, OESOPHAGUS_CM = 2, 15, 20, 38

_PLACE = " | ".join(f"(?P<{place}><{place}>)" for place in (*BORDERS, *SITES))
_CANCER = (
    r"<cancer>(?! (?:screening|surveillance|markers?|antigen|pathway|nurse|centre|center|specialist|syndrome|type:))"
)
_NAMED_TUMOUR = f"{_CANCER} | lymphoma | gist | tumou?rs?(?! markers?)"
_ANY_TUMOUR = (
    f"{_NAMED_TUMOUR} | malignant | mass | neoplas(?:m|ia) | primary | lesion | growth | stricture | thicken\\w+"
)
_AFTER_A_DIAGNOSIS = (
    r"<be> | <gut> | \w+(?:ing|ed|es|ly|al|ar|are|ic|um|ous) | of | in | at | on | with | to | from | and | by | "
    r"for | that | "
    r"which | after | since | has | had | into | through | near | cells | stage | grade | type | [a-z] | seen | "
    r"present | "
    r"found | grows | extends | shows | reaches | not | without | just | above | below | under | now | but | as | "
    r"mass | lesion | component | recurrence | resection | biopsy | staging | status | situ | nos | up | until | partim"
)
# These take back the diagnosis before them, unless a new one follows.
_RETRACTION = (
    r"contamina(?:nt|tion) | mis-?labell?ed | (?:another|different|wrong) (?:patient|case) | "
    r"(?:we|i) disagree(?=:| with (?:this|the|that) diagnosis)"
)
_CALLED_NORMAL = (
    r"(?:^|(?<=^the ))(?:o?esophagus|stomach|colon|rectum)(?::| -| is| was| "
    r"appears)? (?:(?!otherwise)\w+ly )?normal(?= apart|$)"
)
_WEIGHTS = {"malignant": 2, "mass": 2, "primary": 2, "neoplasm": 2, "growth": 2, "lesion": 1}
_LANDMARK = re.compile(
    r"\b(?:(?<!arising )(?<!arises )(?<!taken )(?<!biopsy )(?<!biopsies )from|above|below|beyond|behind|(?:distal"
    r"|proximal|close|adjacent"
    r"|anterior|posterior|passed|advanced|easily|up) to|inva[ds](?:es|ed|ing|ion of)|infiltrat(?:es|ed|ing|ion of)"
    r"|abut\w*|compress\w*"
    r"|encas\w+|(?:exten[ds]|grow|erod|spread)\w* (?:\w+ )?(?:in)?to|short of|entry (?:in)?to|"
    r"through a normal)(?: the)?(?: [\w-]+){0,2}? $"
)
_GUT_ORIGIN = r"<gut>(?:[ -]type)?(?: [\w-]+)? (?:primary|origin) | (?:primary|origin\w*) (?:in |from )?(?:the )?<gut>"
_SPREAD_TO_IT = re.compile(
    r"metasta|secondary|origin|primary|involvement by|infiltrat\w+ by|inva(?:sion|ded) by|extension (?:of|from)"
    r"|consistent with|in keeping with|compatible with|favou?r|those of|represent|from|source"
)
_INVADES_THE_GUT = (
    r"(?:inva[ds]\w+|infiltrat\w+|erod\w+|(?:exten[ds]|grow)\w* (?:\w+ )?(?:into|through)|involv(?:es|ing)|encas\w+)"
    r"(?: (?!<growth>)[\w-]+){0,6}? <gut>"
)
_OTHER_MASS = (
    r"<other_cancer> | (?:<other_organ>|adnexal)(?: (?:head|body|tail|neck))? (?:mass|tumou?r|neoplasm) | "
    r"(?:mass|tumou?r|neoplasm) (?:of|in|(?:arising|arises|centred|centered) (?:from|in|on)) the "
    r"(?:(?:left|right|head|tail|body|neck|uncinate process|body and tail)(?: of(?: the)?)? )?<other_organ>"
)
_OTHER_EXPLANATION = (
    r"diverticulitis | (?:tubulo)?(?:villous |tubular )?adenoma | leiomyoma | lipoma | endometrio\w+ | tubercul\w+ | "
    r"crohn\S* | "
    r"gist | stromal tumou?r | lymphoma | neuroendocrine | carcinoid | schwannoma | "
    r"(?:peptic|benign) (?:ulcer|stricture) | "
    r"isch[a]?emic colitis | pancreatic rest | ectopic pancreas"
)
_PARTS = {
    "colon": (
        "side",
        {
            "right": r"ca?ec(?:um|al) | ascending | hepatic flexure | right(?:-sided)? (?:hemi)?col\w+",
            "left": r"descending(?! aorta) | sigmoid | splenic flexure | left(?:-sided)? (?:hemi)?col\w+",
        },
    ),
    "oesophagus": (
        "location",
        {
            "upper": r"(?:upper|proximal|cervical)[ -](?:third |thoracic |of the ){0,2}o?esophag\w+",
            "middle": r"mid(?:dle)?[ -]?(?:third |thoracic |of the ){0,2}o?esophag\w+",
            "lower": r"(?:lower|distal|abdominal)[ -](?:third |thoracic |of the ){0,2}o?esophag\w+",
        },
    ),
}


def sites_of(place: str) -> tuple[Site, ...]:
    """Return the staging schemes that a `site` claim allows, the usual one first."""
    return BORDERS.get(place) or tuple(site for site in SITES if site == place)


def place_in(words: str) -> str | None:
    """Name the first part of the gut in some lower-case words."""
    match = phrases(_PLACE).search(words)
    return match.lastgroup if match else None


def without_other_primaries(sentences: list[Sentence]) -> list[Sentence]:
    """Leave out each specimen that holds a cancer of another organ, with its own type, markers and stage."""
    kept = []
    for specimen, group in groupby(sentences, key=lambda sentence: sentence.specimen):
        described = list(group)
        if not (specimen and _other_primary_in(specimen, described)):
            kept += described
    return kept


def _other_primary_in(specimen: str, sentences: list[Sentence]) -> Mention | None:
    if phrases("<gut>").search(specimen) or first_asserted(f"{_GUT_ORIGIN} | <gut_cancer>", sentences):
        return None
    findings = [sentence for sentence in sentences if sentence.section in MAIN_SECTIONS]
    if named := next(filter(_is_diagnosed, find_mentions("<other_cancer>", findings)), None):
        return named
    has_spread = first_asserted("metasta\\w+ | secondary | direct\\w* | involved by", findings)
    return None if has_spread or not phrases("<other_organ>").search(specimen) else first_asserted(_CANCER, findings)


def _is_diagnosed(mention: Mention) -> bool:
    return mention.certainty in ("affirmed", "probable") and mention.subject != "relative" and mention.time == "current"


def read_tumour(sentences: list[Sentence]) -> list[Claim]:
    """Read `site` with its `side` or `location`, and what shows or disputes a cancer there.

    That is `cancer`, `tumour` (a mass that may be one), `not_cancer`, `other_cancer` (of another organ), and
    `secondary` (a cancer of another organ that has reached the gut).
    """
    own = without_other_primaries(sentences)
    claims = [*_site(own), *_malignancy(own), *_secondary(sentences)]
    others = [mention for mention in find_mentions("<other_cancer>", sentences) if _is_diagnosed(mention)]
    claims += [mention.claim("other_cancer", mention.text) for mention in others[:1]]
    if any(mention.sentence.section == "conclusion" for mention in others) and not first_asserted("<gut_cancer>", own):
        # The report's own conclusion is another organ's cancer, so a mass beside the gut is that one.
        is_located = any(claim.name == "site" and claim.confidence >= DESCRIBED for claim in claims)
        claims = [claim for claim in claims if is_located or claim.name in ("other_cancer", "secondary")]
    cancer = first_asserted(_NAMED_TUMOUR, own)
    is_unplaced = (
        cancer and not any(claim.name == "site" for claim in claims) and not first_asserted("metasta\\w+", own)
    )
    if not others and cancer and is_unplaced and (organ := _other_organ_of(cancer, own)):
        claims = [claim for claim in claims if claim.name != "cancer"] + [cancer.claim("other_cancer", organ)]
    elif not others and len(own) < len(sentences):
        left_out = next(sentence for sentence, kept in zip_longest(sentences, own) if sentence is not kept)
        claims.append(Claim("other_cancer", left_out.specimen, left_out.quote))
    return claims


def _malignancy(sentences: list[Sentence]) -> Iterator[Claim]:
    """What a request form says is the referrer's belief, and counts for less than what the report finds."""
    cancers = list(find_mentions(_CANCER, sentences))
    affirmed = [mention for mention in cancers if mention.certainty == "affirmed" and mention.is_current]
    affirmed = [mention for mention in affirmed if not mention.has_alternative and is_diagnosis(mention)]
    found = [mention for mention in affirmed if mention.sentence.section in MAIN_SECTIONS]
    yield from (
        mention.claim("cancer", mention.text, DESCRIBED if found else SUGGESTED) for mention in (found or affirmed)[-1:]
    )
    findings = [sentence for sentence in sentences if sentence.section in MAIN_SECTIONS]
    masses = [mention for mention in find_mentions(_ANY_TUMOUR, findings) if mention.is_asserted and _place_of(mention)]
    yield from (mention.claim("tumour", mention.text) for mention in masses[:1])
    for mention in cancers:
        is_about_spread = re.search(
            r"resid|metasta|margin|node|elsewhere|other|further|criteri", mention.before + mention.after
        )
        is_disputed = (mention.is_negated or mention.is_doubted) and mention.is_current
        if (
            is_disputed
            and mention.sentence.section in MAIN_SECTIONS
            and not is_about_spread
            and not any(other.sentence.revision >= mention.sentence.revision for other in found)
        ):
            yield mention.claim(
                "not_cancer", place_in(mention.specimen) or "", DESCRIBED if mention.is_negated else PROBABLE
            )
    for final in find_mentions(
        r"(?:final|discharge|revised) diagnos[ie]s:? (?!(?:.*(?:<growth>|oma\b|see )))\w.*", findings
    ):
        is_last_word = found and all(_precedes(mention, final, findings) for mention in found)
        if is_last_word and not final.specimen:
            yield replace(final.claim("not_cancer", "", DESCRIBED), revision=final.sentence.revision + 1)
    for retraction in find_mentions(_RETRACTION, findings):
        if retraction.certainty != "denied" and all(_precedes(mention, retraction, findings) for mention in found):
            claim = retraction.claim("not_cancer", place_in(retraction.specimen) or "", DESCRIBED)
            yield replace(claim, revision=claim.revision + 1)
    if not found:
        explanations = (mention for mention in find_mentions(_OTHER_EXPLANATION, findings) if mention.is_current)
        for mention in explanations:
            is_elsewhere = phrases("adrenals? | liver | hepatic | <other_organ>").search(mention.before + mention.after)
            if (mention.is_asserted or mention.is_doubted) and not (
                is_elsewhere and not place_in(mention.sentence.words)
            ):
                yield mention.claim("not_cancer", place_in(mention.specimen) or "", PROBABLE)


def _precedes(mention: Mention, other: Mention, sentences: list[Sentence]) -> bool:
    return sentences.index(mention.sentence) <= sentences.index(other.sentence)


def is_diagnosis(cancer: Mention) -> bool:
    """Tell whether a cancer is plainly stated, and is not a word in another phrase, as in "the cancer ward"."""
    follows = re.match(r" ([a-z]+)\b(?![\d-])", cancer.after)
    return is_plain(cancer) and (not follows or bool(phrases(_AFTER_A_DIAGNOSIS).fullmatch(follows[1])))


def _secondary(sentences: list[Sentence]) -> Iterator[Claim]:
    for mention in find_mentions(_OTHER_MASS, sentences):
        if mention.certainty not in ("affirmed", "probable") or mention.subject == "relative":
            continue
        sentence, clause = mention.sentence, mention.before + mention.text + mention.after
        invasion = phrases(_INVADES_THE_GUT).search(sentence.words, mention.end)
        if invasion and not phrases("<gut_cancer>").search(sentence.words, 0, invasion.start()):
            if Mention(sentence, invasion.end() - 1, invasion.end()).certainty in ("affirmed", "probable"):
                yield mention.claim("secondary", mention.text)
        elif sentence.section in MAIN_SECTIONS and phrases("<other_cancer>").fullmatch(mention.text):
            is_gut_tissue = place_in(mention.specimen) and not re.search(r"\bnodes?\b|incidental|separate", clause)
            is_told = re.search(
                rf"{expand('<gut>')} (?:\w+ )?(?:metastas|deposit|involvement)|metasta\w+ (?:\w+ ){{0,5}}(?:to"
                rf"|in) the {expand('<gut>')}",
                clause,
            )
            is_primary_too = any(
                other.certainty == "affirmed" and other.is_current for other in find_mentions(_GUT_ORIGIN, [sentence])
            )
            is_recalled = mention.time != "current" and not _SPREAD_TO_IT.search(mention.before)
            if (is_told or (is_gut_tissue and _SPREAD_TO_IT.search(clause))) and not is_primary_too and not is_recalled:
                yield mention.claim("secondary", mention.text)


def _site(sentences: list[Sentence]) -> Iterator[Claim]:
    """Each mention of the tumour votes for the place that it names. A report's own conclusion weighs the most."""
    tumours = [mention for mention in find_mentions(_ANY_TUMOUR, sentences) if mention.subject == "patient"]
    present = [
        mention
        for mention in tumours
        if mention.is_current and not mention.is_negated and mention.certainty != "conditional"
    ]
    votes: Counter[str] = Counter()
    best: dict[str, Claim] = {}
    voters: dict[str, list[Sentence]] = {}
    recalled = [mention for mention in tumours if mention.time == "past" and mention.certainty == "affirmed"]
    placed = [(mention, place) for mention in present if (place := _place_of(mention))]
    if not placed and first_asserted("metasta\\w+ | recurren\\w+ | staging | restaging", sentences):
        placed = [(mention, place) for mention in recalled if (place := _place_of(mention))]
    # A place that the document itself calls normal was only suspected, if it puts a tumour in another.
    normal = {place_in(organ.text) for organ in find_mentions(_CALLED_NORMAL, sentences)}
    for mention, place in [pair for pair in placed if pair[1] not in normal] or placed:
        is_named = bool(phrases(_NAMED_TUMOUR).fullmatch(mention.text)) and mention.is_asserted
        section = mention.sentence.section
        weight = 3 if is_named else _WEIGHTS.get(mention.text, 0.4)
        weight *= {"conclusion": 2, "request": 0.5}.get(section, 1) * (1 + 4 * mention.sentence.revision)
        votes[place] += round(10 * weight)
        confidence = (
            DESCRIBED if is_named and section in MAIN_SECTIONS else PROBABLE if mention.is_asserted else SUGGESTED
        )
        if place not in best or confidence > best[place].confidence:
            best[place] = mention.claim("site", place, confidence)
        voters.setdefault(place, []).append(mention.sentence)
    if decisive := next(_decisive_site(sentences), None):
        votes[decisive.value], best[decisive.value] = votes.total() + 1, decisive
    if not votes and (
        measured := next(filter(None, (_place_by_scope(mention, sentences[0]) for mention in present)), None)
    ):
        yield measured
    elif not votes:
        places = [place for place in find_mentions("<gut>", sentences) if place.subject == "patient"]
        named = {place_in(place.text) for place in places} - {None}
        named = {"colorectum"} if named == {"colon", "rectum"} and "colon and rectum" in sentences[0].words else named
        cancer = first_asserted(_NAMED_TUMOUR, sentences)
        if (
            len(named) == 1
            and cancer
            and any(_is_in_a_title(place, sentences) for place in places)
            and not _other_organ_of(cancer, sentences)
        ):
            yield cancer.claim("site", str(named.pop()), SUGGESTED)
    if not votes:
        return
    ranked = [place for place, _ in votes.most_common()]
    place = ranked[0]
    if place == "colorectum":
        place = next((other for other in ranked if other in ("colon", "rectum", "rectosigmoid")), place)
    yield best[place]
    if first_asserted(
        "synchronous (?:\\w+ ){0,2}(?:<cancer>|tumou?rs?|primar\\w+) | (?:second|separate) primary", sentences
    ):
        yield from (best[other] for other in ranked[1:] if best[other].confidence >= DESCRIBED and other != place)
    if place in _PARTS:
        name, parts = _PARTS[place]
        named_parts = {
            part: sentence
            for part, words in parts.items()
            for sentence in voters.get(place, [])
            if phrases(words).search(f"{sentence.words} {sentence.specimen}")
        }
        if len(named_parts) == 1:
            yield from (Claim(name, part, sentence.quote) for part, sentence in named_parts.items())


def _is_in_a_title(place: Mention, sentences: list[Sentence]) -> bool:
    is_field = re.search(r"site|location|specimen|procedure|organ", place.sentence.heading)
    return place.is_asserted and not _is_landmark(place) and (place.sentence in sentences[:2] or bool(is_field))


def _is_landmark(place: Mention) -> bool:
    return bool(_LANDMARK.search(place.sentence.words, max(0, place.start - 45), place.start))


def _other_organ_of(tumour: Mention, sentences: list[Sentence]) -> str | None:
    """Name the organ outside the gut that a tumour is said to be of, or that the document's title is about."""
    title = sentences[0].words if sentences[0] is not tumour.sentence and len(sentences[0].words) < 60 else ""
    title = "" if phrases("<gut>").search(title) else title
    home = re.match(r" (?:of|in|arising (?:in|from)) (?:[\w-]+ ?){1,5}", tumour.after)
    adjective = " ".join(tumour.before.split()[-2:])
    organ = phrases("<other_organ>").search(f"{title} {adjective} {home[0] if home else ''}")
    return organ[0] if organ else None


def _place_by_scope(tumour: Mention, title: Sentence) -> Claim | None:
    """Read "a tumour at 35 cm" by the kind of endoscopy that the title names."""
    distance = re.match(r"[^,;]{0,20}? at (\d\d?) ?cm\b", tumour.after)
    scope = re.search(r"(colono|sigmoido)scop|gastroscop|\b(?:ogd|egd)\b", title.words)
    if not (distance and scope):
        return None
    return tumour.claim("site", _place_at(int(distance[1]), from_anus=bool(scope[1])), PROBABLE)


def _place_at(centimetres: int, *, from_anus: bool) -> str:
    if from_anus:
        return "rectum" if centimetres <= RECTUM_CM else "colon" if centimetres >= COLON_CM else "rectosigmoid"
    return "oesophagus" if centimetres <= OESOPHAGUS_CM else "junction"


def _decisive_site(sentences: list[Sentence]) -> Iterator[Claim]:
    """Find what settles the site whatever else is named: the tumour's centre at the junction, or a stated origin."""
    centre = (
        r"(?:epi)?cent(?:re|er|red|ered)\b[^;]{0,40}?\d+(?:\.\d)? ?[cm]m (?:below|distal to|beyond) (?:the )?"
        r"(?:<junction>|junction|z-line)"
    )
    for mention in find_mentions(f"{centre} | siewert (?:type |class )?(?:i{{1,3}}|[123])", sentences):
        distance = re.search(r"([\d.]+) ?([cm])m", mention.text)
        is_gastric = (
            float(distance[1]) > JUNCTION_CM * (10 if distance[2] == "m" else 1)
            if distance
            else mention.text.endswith(("iii", "3"))
        )
        if mention.is_asserted:
            yield mention.claim("site", "stomach" if is_gastric else "junction", DESCRIBED)
    for mention in find_mentions(_GUT_ORIGIN, sentences):
        place = place_in(mention.text)
        is_spread = re.search("metasta|secondary", mention.sentence.words + mention.sentence.previous)
        if place and is_spread and mention.is_asserted and not mention.has_alternative:
            yield mention.claim("site", place)


def _place_of(tumour: Mention) -> str | None:
    """Find the place that a mention of a tumour is in: by its clause, its distance, its specimen or its heading."""
    sentence, words = tumour.sentence, tumour.sentence.words
    is_polyp = tumour.text == "lesion" and re.search(r"polyp|\b\d ?mm", tumour.before)
    if is_polyp or re.search(r"\b(?:away|distant|separate|[cm]m) from the $", tumour.before):
        return None
    if re.search(
        r"\b(?:liver|hepatic(?! flex)|lung|pulmonary|renal|adrenal|splenic(?! flex)|bone|nodal|pancreatic|ovarian"
        r"|peritoneal|omental) $",
        tumour.before,
    ):
        return None
    places = [
        place
        for place in find_mentions(_PLACE, [sentence])
        if not _is_landmark(place) and place.subject == "patient"
        if not place.is_negated and not re.match(r" (?:margin|mucosa (?:is|shows)|polyps?|wall is)", place.after)
    ]
    in_clause = [
        place for place in places if tumour.start - len(tumour.before) <= place.start <= tumour.end + len(tumour.after)
    ]
    if near := in_clause or [place for place in places if place.end <= tumour.start]:
        nearest = min(near, key=lambda place: max(place.start - tumour.end, tumour.start - place.end))
        return place_in(nearest.text)
    if distance := re.search(
        r"(\d\d?)(?:\.\d)?(?: ?(?:-|to) ?\d\d?)? ?cm (?:(?:from|above) the|ab) "
        r"(?:(anal|anus|ano|verge|dentate|anorectal)|incisors|teeth|oris)",
        words,
    ):
        return _place_at(int(distance[1]), from_anus=bool(distance[2]))
    if phrases("<other_organ> | liver | hepatic | peritone\\w+ | adrenal").search(
        tumour.before + tumour.after[:40]
    ) and tumour.text in ("lesion", "mass"):
        return None
    is_under_heading = f"{sentence.heading}:" in sentence.previous + sentence.words
    return place_in(sentence.specimen) or (place_in(sentence.heading) if is_under_heading else None)
