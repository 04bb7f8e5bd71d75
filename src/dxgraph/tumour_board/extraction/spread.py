"""What a document says of distant spread, place by place. `staging/distant_spread.py` weighs these claims."""

import re
from collections.abc import Iterator
from dataclasses import replace

from dxgraph.tumour_board.extraction.claims import DESCRIBED, PROBABLE, PROVEN, SUGGESTED, Claim
from dxgraph.tumour_board.extraction.context import (
    Mention,
    find_mentions,
    first_asserted,
    is_explained_as_harmless,
    is_remark,
    with_remarks,
    words_within,
)
from dxgraph.tumour_board.extraction.nodes import NODE
from dxgraph.tumour_board.extraction.plain_wording import is_plain, is_plain_denial
from dxgraph.tumour_board.extraction.samples import ANYWHERE, organs_in, read_samples
from dxgraph.tumour_board.extraction.sections import MAIN_SECTIONS, Sentence
from dxgraph.tumour_board.staging.tnm import Site
from dxgraph.tumour_board.tables import phrases, table

# The value of `organ_clear` for "no other metastases".
ELSEWHERE = "elsewhere"
INCOMPLETE = "the staging is not complete"
SMALL_MM = 10

_METASTASIS = re.compile(
    r"\b(?:(?:oligo)?metasta\w+|secondaries|carcinomatosis|dissemination|krukenberg|omental cak\w+|cannon-?ball\w*"
    r"|distant (?:spread|disease|lesions?|deposits?|sites?)|(?<=distant )(?:lymph nodes and )?organs?|"
    r"(?<=nodal or distant )\w+"
    r"|secondary (?:lesions?|deposits?|disease)|malignant (?:ascites|pleural effusion)|lymphangitis"
    r"|transco?elomic spread"
    r"|(?P<uptake>uptake|accumulation|disease)(?=[^,;]{0,50}\b(?:other (?:organ|site)s?|elsewhere)\b)"
    r"|(?P<placed>deposits?|implants?|seeding|spread(?= to)|(?:(?<=peritoneal )|(?<=omental ))(?:disease|spread)"
    r"|(?<=hepatic )spread))\b"
)
_LESION = (
    r"lesions? | nodules? | nodularity | mass(?:es)? | tumou?rs? | hypodensit\w+ | foc(?:us|i) | opacit\w+ | sols? | "
    r"(?<=peritoneal )thickening | (?<=omental )(?:thickening|stranding|infiltration) | uptake | abnormalit\w+"
)
_WORRYING = (
    r"multiple | numerous | innumerable | new | enlarging | growing | \w*enhancing | avid | lytic | destructive | "
    r"target\w* | intense | destruction | spiculated | suspicious | mass(?:es)?"
)
_MANY = re.compile(r"\b(?:multiple|numerous|innumerable|several|widespread|extensive|diffuse|bilateral|bilobar|both)\b")
_DISTANT = re.compile(r"\b(?:distant|remote|systemic|elsewhere|other (?:organ|site)s?)\b")
_THE_REST = re.compile(
    r"\b(?:other(?! organ| site)|otherwise|further|additional|extra-? ?(?:hepatic|pulmonary|peritoneal|abdominal"
    r"|thoracic|pelvic))\b"
)
_ONE_REGION = re.compile(
    r"\b(?:chest|thorax|(?:intra)?thoracic|pelvi[sc]|neck|head|intracranial|the diaphragm|field of view|imaged|"
    r"visuali[sz]ed)\b"
)
# Before a denial, these make it something that is supposed or was said, and not something that was found.
_REPORTED_SPEECH = re.compile(
    r"\b(?:(?<!showed )(?<!shows )(?<!confirms )(?<!confirmed )(?<!revealed )that|when|say|said|report of) "
    r"(?:there \w+ )?no\b"
)
_CONTRAST = re.compile(
    r"\b(?:unlike|in contrast (?:to|with)|as opposed to|but not|cannot be said (?:of|for)|not (?:so|true) (?:of|for))"
    r" ([^,;]{1,40})"
)
_DIRECT = re.compile(r"inva[ds]|infiltrat|abut|adjacent|contact|plane|direct|adheren|en[ -]bloc|contigu")
_CANCER_AWAY = (
    r"\w*carcinoma | (?:cancer|tumou?r|malignant) cells | malignant | "
    r"(?<=of |by )(?:his |her |the )?(?:tumou?r|cancer) | seedlings? | "
    r"cancer(?= has ) | lit up | hot spots?"
)
_AWAY = (
    r"neck | collar ?bone | groin | armpit | umbilic\w+ | mesentery | marrow | fluid | effusion | pelvis(?= (?:is|was))"
)
_INCURABLE = (
    r"incurable | (?:pci|peritoneal cancer index)\W{1,3}(?:of |score )?[1-3]?\d(?<! 0)(?![\d/.-]) | "
    r"open(?:ed)?[ -]and[ -]closed? | m1(?= disease) | "
    r"(?:widespread|disseminated|diffuse) (?:\w+ )?(?:disease|malignancy|cancer)"
)
_PROOF = (
    r"biops\w+ | cytolog\w+ | histolog\w+ | patholog\w+ | laparo(?:scop|tom)\w+ | frozen section | fn[ab]c? | "
    r"washings? | lavage"
)
_FURTHER_TEST = (
    r"mri? | pet(?:[/-]ct)? | biopsy | ultrasound | laparoscopy | characteri[sz]ation | correlation | follow-?up | "
    r"sampling"
)
_CHEST_STUDY = (
    r"(?:ct )?(?:of the )?(?:chest|thorax|thoracic)(?: ct| imaging)? | "
    r"(?:completion |full |distant |systemic )staging | staging ct"
)


def read_spread(sentences: list[Sentence], site: Site | None, *, is_tissue_report: bool = False) -> list[Claim]:
    """Read `metastasis`, `m_doubt` and `organ_clear`, whose values are places, and `m` for a general denial."""
    claims = read_samples(sentences, site, is_tissue_report=is_tissue_report)
    sampled = {claim.quote for claim in claims if is_tissue_report}
    for sentence, remark in with_remarks(sentences):
        for mention in find_mentions(_METASTASIS, [] if sentence.quote in sampled else [sentence]):
            claims += _unless_explained(list(_spread(mention, is_tissue_report)), mention, remark)
        if not is_tissue_report:
            claims += _organs(sentence, remark)
    return list(dict.fromkeys(claims))


def unread_spread(sentences: list[Sentence], claims: list[Claim], site: Site | None) -> list[Claim]:
    """Find signs of spread that no claim accounts for. They keep M open, whatever another document says of it.

    One is a metastasis that a request, a history or a plan takes as known. Another is cancer in a distant place.
    """
    accounted = {
        claim.quote
        for claim in claims
        if (claim.name in ("metastasis", "m_doubt", "other_spread", "t", "pt", "t_doubt") or claim.value[:2] == "M1")
        and claim.confidence > SUGGESTED
    }
    found = []
    for sentence in (sentence for sentence in sentences if sentence.quote not in accounted):
        if sentence.section in ("request", "history", "plan"):
            known = read_spread([replace(sentence, section="body")], site)
            known = [claim for claim in known if claim.name == "metastasis"]
            found += [
                claim if claim.confidence == PROVEN else replace(claim, name="m_doubt", confidence=PROBABLE)
                for claim in known
            ]
        elif sentence.section in MAIN_SECTIONS and (
            sign := first_asserted(_INCURABLE, [sentence]) or _cancer_away(sentence)
        ):
            found.append(sign.claim("m_doubt", next(iter(organs_in(sentence.words)), ANYWHERE), PROBABLE))
    return found


def _cancer_away(sentence: Sentence) -> Mention | None:
    for sign in find_mentions(_CANCER_AWAY, [sentence]):
        clause = sign.before + sign.text + sign.after
        is_primary = phrases("<gut>").search(sign.before[-30:] + " " + sign.after[:25]) and "seedling" not in sign.text
        is_away = organs_in(clause) or phrases(_AWAY).search(clause)
        is_local = (
            NODE.search(clause)
            or _DIRECT.search(clause)
            or re.search(r"\b(?:ct|mri?|staging)\b|surface|reflection", clause)
        )
        if sign.is_asserted and is_away and not is_primary and not is_local and not sentence.specimen:
            return sign
    return None


def weigh_hedges(claims: list[Claim], sentences: list[Sentence]) -> list[Claim]:
    """Add the doubts that a report's requests raise. A probable metastasis that it wants tested is no finding yet."""
    wanted = [
        test
        for test in find_mentions(_FURTHER_TEST, sentences)
        if test.time == "planned" or test.certainty == "pending"
    ]
    if wanted or first_asserted("to (?:characteri[sz]e|confirm|clarify)", sentences):
        claims = [
            replace(claim, name="m_doubt") if claim.name == "metastasis" and claim.confidence < DESCRIBED else claim
            for claim in claims
        ]
    missing = (
        study
        for study in find_mentions(_CHEST_STUDY, sentences)
        if study.certainty == "pending" or study.time == "planned"
    )
    unseen = (
        study for study in missing if not re.search(r"follow|interval|repeat|months|surveil|:$", study.sentence.words)
    )
    return [*claims, *(study.claim("m_doubt", INCOMPLETE, SUGGESTED) for study in list(unseen)[:1])]


def _spread(mention: Mention, is_tissue_report: bool) -> Iterator[Claim]:
    sentence, before, after = mention.sentence, mention.before, mention.after
    match = _METASTASIS.match(sentence.words, mention.start)
    assert match
    near = f"{before[-90:]}{mention.text}{after[:70]}"
    near = near.removesuffix(after[:70]) + re.split(r" and (?:the|an?) ", after[:70])[0]
    organs, is_distant = organs_in(near), bool(_DISTANT.search(near))
    is_nodal = bool(NODE.search(before[-28:]) or NODE.search(after[:45]) or (NODE.search(near) and not organs))
    if not (organs or is_nodal or is_distant):
        # The place may stand earlier in the sentence, in the one before, or in the heading.
        earlier = sentence.words[: mention.start] + (f" {sentence.previous}" if is_remark(sentence) else "")
        is_general = mention.is_negated and not is_remark(sentence) and not re.search(r"\ban? $|\bfor $", before)
        around = sentence.heading if is_general or not (organs_in(earlier) or NODE.search(earlier)) else earlier
        organs = (
            organs_in(around)
            if around != sentence.heading or sentence.words.startswith(around) or mention.is_negated
            else []
        )
        is_nodal = bool(NODE.search(f"{around} {sentence.specimen}")) and not organs
    is_no_tumour = re.search(
        r"\b(?:fat(?:ty)?|amyloid|iron|calcium|calcific|dental|metal\w*|hip) $", before
    ) or re.match(r" (?:calcific|of (?:fat|amyloid|iron|calcium))", after)
    if (
        is_no_tumour
        or before.endswith(("intramural ", "intraluminal "))
        or (re.match(r" (?:mesorectal|peri(?:col|rect|gastr)\w+) deposit", after) and not organs)
        or (match["placed"] and not organs and not is_distant)
    ):
        return
    if (
        mention.subject == "relative"
        or mention.time != "current"
        or re.match(
            r" (?:work-? ?up|survey|screen|evaluation|potential|risk|setting|(?:disease )?(?:mdt|unit|clinic|team"
            r"|trial|pathway|service))",
            after,
        )
    ) and not (mention.is_negated and mention.is_current):
        return
    if mention.is_negated:
        if not is_tissue_report and mention.subject == "patient" and is_plain_denial(mention):
            yield from _denial(mention, near, organs, is_distant, is_nodal)
        return
    if mention.text.startswith("organ") or match["uptake"] or _is_only_a_label(mention):
        return
    if is_nodal:
        organs = organs_in(f"{' '.join(NODE.split(before)[-1].split()[-4:])} {mention.text}")
        organs += (
            organs_in(after) if re.search(r"\band (?:\w+ ){0,2}(?:liver|lungs?|bones?|peritoneum)\b", after) else []
        )
        organs = (
            [] if re.search(rf"(?:{NODE.pattern})", after[:25]) and not re.search(r"\band\b|,", after[:25]) else organs
        )
        if not organs and not before.endswith("distant "):
            return
    if is_tissue_report and (not organs or (match["placed"] and "peritoneum" not in organs)):
        return
    yield from _finding(mention, organs or [ANYWHERE], is_tissue_report)


def _is_only_a_label(mention: Mention) -> bool:
    """Tell whether it heads a section, a column or a field, and no answer affirms it."""
    words = mention.sentence.words
    if re.fullmatch(
        r"(?:\w+ \|)?\W*(?:(?:distant|assessment of|sites? of) )*metasta\w+(?: disease| survey)?\W*", words
    ):
        return mention.sentence.quote[-1] not in ".!" and not mention.sentence.heading.startswith(
            ("impression", "conclusion", "diagnosis")
        )
    field = re.match(r"[^:|,]{0,25}[:|](.*)", words[mention.end :])
    if not field or len(words[: mention.start].rpartition(":")[2].split()) > 3:
        return False
    is_hedged = any(
        word.certainty != "affirmed"
        for word in words_within(Mention(mention.sentence, len(words) - len(field[1]), len(words)), "\\w+")
    )
    is_answered = re.search(
        r"\b(?:yes|y|present|positive|multiple|segments?|lobes?|[cp]?m1\w?|[1-9])\b", field[1]
    ) or organs_in(field[1])
    return mention.certainty == "affirmed" and (
        not is_answered or (is_hedged and not re.match(r" *(?:yes|y|present)\b", field[1]))
    )


def _unless_explained(claims: list[Claim], mention: Mention, remark: Sentence | None) -> list[Claim]:
    """Turn into a doubt a metastasis that the same breath goes on to call something harmless."""
    rest = [mention.sentence.words[mention.end :], remark.words if remark else ""]
    explains = (
        r"(?:<be>|represents?|proved(?: to be)?|typical (?:of|for)|consistent with|in keeping with|in fact) (?:(?!no"
        r"|not|also)\w+ ){0,3}<benign>"
    )
    if not any(
        phrases(explains).search(words) and not re.search(r"\b(?:also|other|another|separate|there)\b", words)
        for words in rest
    ):
        return claims
    return [
        replace(claim, name="m_doubt", confidence=PROBABLE) if claim.name == "metastasis" else claim for claim in claims
    ]


def _finding(mention: Mention, places: list[str], is_tissue_report: bool) -> Iterator[Claim]:
    sentence = mention.sentence
    if mention.certainty in ("conditional", "pending"):
        return
    if mention.subject == "other_disease":
        yield from (mention.claim("other_spread", place, PROBABLE) for place in places if not mention.is_negated)
        return
    is_one_of_two = mention.has_alternative and bool(
        phrases("<benign> | primary").search(mention.before + mention.after)
    )
    is_hedged = mention.certainty == "probable" and not _MANY.search(
        f"{sentence.words} {sentence.previous if is_remark(sentence) else ''}"
    )
    if mention.is_doubted or is_one_of_two or is_hedged or not is_plain(mention):
        yield from (mention.claim("m_doubt", place, PROBABLE) for place in places)
        return
    tests = (
        test
        for test in find_mentions(_PROOF, [sentence])
        if not phrases("<gut>").search(test.before[-20:] + test.after[:22])
    )
    is_proven = mention.certainty == "affirmed" and (is_tissue_report or any(test.is_asserted for test in tests))
    yield from (mention.claim("metastasis", place, PROVEN if is_proven else None) for place in places)


def _denial(mention: Mention, near: str, organs: list[str], is_distant: bool, is_nodal: bool) -> Iterator[Claim]:
    """A denial for one organ clears that organ alone. A bare "no metastasis" covers the nodes too."""
    words = mention.sentence.words
    if re.search(r"\b(?:new|progressi\w+|residual)\b", mention.before) or _REPORTED_SPEECH.search(
        words, 0, mention.start
    ):
        return
    if contrast := _CONTRAST.search(words):  # "The lungs are free of metastases, unlike the liver"
        unlike = organs_in(contrast[1])
        yield from (mention.claim("m_doubt", organ, PROBABLE) for organ in unlike)
        organs = [organ for organ in organs if organ not in unlike]
    has_exception = phrases("<exception> | outside | beyond").search(words)
    if _THE_REST.search(mention.before + mention.text) or has_exception:
        if not is_nodal or is_distant:
            yield mention.claim(
                "organ_clear", ELSEWHERE, SUGGESTED if has_exception or "extra" in mention.before else DESCRIBED
            )
        return
    yield from (mention.claim("organ_clear", organ, DESCRIBED) for organ in organs)
    is_one_region = _ONE_REGION.search(f"{near} {mention.sentence.heading}") and not re.search(
        r"abdom", near + mention.sentence.heading
    )
    is_bare = not (is_distant or is_nodal or (organs and "including" not in near))
    is_about_a_lesion = re.search(r"\ban? (?:\w+ )?$|than $", mention.before) and not is_distant
    if is_one_region and "lung" not in organs and re.search("chest|thora", near + mention.sentence.heading):
        yield mention.claim("organ_clear", "lung", DESCRIBED)
    if is_one_region or is_about_a_lesion or mention.certainty == "unlikely":
        return
    if is_distant or is_bare or (len(organs) > 1 and "liver" in organs):
        is_general = (is_distant or is_bare) and not re.search(r"visceral|organ|ha?ematogenous", near)
        yield mention.claim("m", "M0", DESCRIBED if is_general else PROBABLE)
    if is_bare and not re.search(r"metastatic|secondar|visceral|ha?ematogenous", near):
        yield mention.claim("n_unmentioned", "N0", PROBABLE)


def _organs(sentence: Sentence, remark: Sentence | None) -> Iterator[Claim]:
    """Read each organ that is called normal, or that holds a lesion which the report does or does not explain."""
    for name, pattern in table("anatomy_of_spread")["distant_organs"].items():
        organ = next(find_mentions(pattern, [sentence]), None)
        if not organ or organ.subject == "relative" or organ.time != "current" or organ.after.startswith(" base"):
            continue
        if _DIRECT.search(f"{organ.before[-45:]}{organ.after[:20]}"):
            continue
        near = Mention(sentence, organ.start - min(len(organ.before), 70), organ.end + min(len(organ.after), 70))
        lesions = [lesion for lesion in words_within(near, f"{_LESION} | <benign>") if _is_in(lesion, organ)]
        seen = [lesion for lesion in lesions if not lesion.is_negated and lesion.certainty != "conditional"]
        if not seen:
            if (lesions or organ.is_negated) and is_plain_denial(lesions[0] if lesions else organ):
                yield organ.claim("organ_clear", name, PROBABLE)
            elif _is_unaccounted(organ):
                yield organ.claim("m_doubt", name, SUGGESTED)
            continue
        said = [
            Mention(sentence, near.start, len(sentence.words)),
            *([Mention(remark, 0, len(remark.words))] if remark else []),
        ]
        if is_explained_as_harmless(said):
            is_sure = seen[0].certainty == "affirmed" and not any(
                word.is_doubted for span in said for word in words_within(span, "<benign>")
            )
            yield organ.claim("organ_benign" if is_sure else "organ_clear", name, PROBABLE)
        elif seen[0].subject == "patient" and not any(
            word.certainty != "conditional" and not word.is_negated
            for span in said
            for word in words_within(span, _METASTASIS)
        ):
            sizes = [
                float(size) * (10 if unit == "cm" else 1)
                for size, unit in re.findall(r"(\d+(?:\.\d)?)[ -]?([cm]m)\b", near.text)
            ]
            is_worrying = (
                first_asserted(_WORRYING, [sentence])
                or max(sizes, default=0) >= SMALL_MM
                or any(lesion.is_doubted or lesion.text.startswith("tumo") for lesion in seen)
            )
            yield organ.claim(
                "m_doubt",
                name,
                PROBABLE
                if is_worrying and name in ("liver", "lung", "peritoneum", "bone", "adrenal", "ovary", "brain")
                else SUGGESTED,
            )


def _is_unaccounted(organ: Mention) -> bool:
    """Tell whether something is said of an organ that no rule understands. It is then not known to be clear."""
    words = organ.sentence.words
    is_known = _METASTASIS.search(words) or phrases(
        "<benign> | normal\\w* | unremarkable | clear | no | not | ct | mri?"
    ).search(words)
    return organ.certainty == "affirmed" and not is_known and not NODE.search(words) and len(words.split()) > 3


def _is_in(lesion: Mention, organ: Mention) -> bool:
    """Tell whether a lesion is in this organ, and is not the primary tumour or in another organ that is nearer."""
    words = lesion.sentence.words
    between = words[min(lesion.end, organ.end) : max(lesion.start, organ.start)]
    is_primary = phrases("<gut_cancer>").search(words, max(0, lesion.start - 30), lesion.end + 30) and not re.fullmatch(
        r" ?(?:\w+ )?", between
    )
    is_nearer_another = phrases("<gut> | renal | kidneys? | thyroid | pancrea\\w+").search(between) or NODE.search(
        between
    )
    return not is_nearer_another and not (is_primary and lesion.text in ("tumour", "tumor", "mass", "lesion"))
