"""What each kind of document says about the tumour. These put the readers of single topics together."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, zip_longest

from dxgraph.core.board import Role
from dxgraph.tumour_board.extraction.biomarkers import read_biomarkers
from dxgraph.tumour_board.extraction.claims import DESCRIBED, PROBABLE, PROVEN, STATED, SUGGESTED, Claim
from dxgraph.tumour_board.extraction.context import find_mentions, first_asserted
from dxgraph.tumour_board.extraction.depth import read_depths
from dxgraph.tumour_board.extraction.histology import OTHER_TUMOURS, histology_named, read_histology
from dxgraph.tumour_board.extraction.node_counts import read_node_tallies
from dxgraph.tumour_board.extraction.nodes import NODE, distant_station, read_nodes
from dxgraph.tumour_board.extraction.prose import Prose
from dxgraph.tumour_board.extraction.samples import ANYWHERE, organs_in
from dxgraph.tumour_board.extraction.sections import MAIN_SECTIONS, Sentence
from dxgraph.tumour_board.extraction.sites import read_tumour, without_other_primaries
from dxgraph.tumour_board.extraction.spread import read_spread, unread_spread, weigh_hedges
from dxgraph.tumour_board.extraction.stated import Stated, highest_stated, is_revised, stated_categories
from dxgraph.tumour_board.staging.tnm import NODE_POSITIVE, Site, level, main_category, n_for_count, scheme
from dxgraph.tumour_board.tables import phrases

STUDIES = {
    "pet": r"pet | fdg",
    "mri": r"mri? | magnetic resonance",
    "eus": r"e(?:r)?us | endosonog\w+ | endo(?:scopic|rectal) ultraso\w+",
    "ct": r"(?:ce|md)?ct | tomography",
}
_ANY_STUDY = " | ".join([*STUDIES.values(), r"ultraso\w+ | imaging | scan"])
_RESECTION = re.compile(r"ectom|resect|excision|lymph\s?nodes|margins?\b|dissection|\by?pt\s?[0-4]|\b(?:emr|esd)\b")
_SAMPLE = re.compile(r"biops|cytolog|aspirat|washings|\bfn[ab]")
_TREATED = (
    r"(?:after|following|post|received|completed)[ -](?:\w+ ){0,3}(?:neo-?adjuvant|chemoradi\w+|(?:chemo"
    r"|radio)therapy|crt|tnt|flot|cross)"
    r" | tumou?r regression (?:grade|score)\W{1,3}\d | (?:mr)?trg\W{0,2}\d | mandard | "
    r"neo-?adjuvant (?:treatment|therapy): (?:yes|present|given)"
)
_DEPOSITS = (
    r"tumou?r deposits? | satellite nodules? | (?:extramural|discontinuous) (?:\w+ )?(?:deposits?|nodules?) | "
    r"(?:discrete|separate) (?:\w+ )?(?:deposits?|nodules?) of (?:tumou?r|\w*carcinoma)"
)
_SUPERFICIAL = (
    r"0 ?- ?(?:i{1,3}|l{1,2})[abcps]{0,2} | type 0 | paris (?:type |class\w* )?(?:0-)?i{1,3}[abcps]{0,2} | "
    r"early(?:[ -]stage)? (?:\w+ )?(?:cancer|\w*carcinoma) | superficial (?:\w+ ){0,3}(?:cancer|\w*carcinoma)"
)
_ADVANCED = (
    r"borrmann | (?<!siewert )(?<!jnet )(?<!nice )type[ -](?:[1-4]|i{1,3}|iv)(?! diabet| dm) | "
    r"advanced (?:\w+ )?(?:cancer|tumou?r|\w*carcinoma) | linitis | "
    r"(?:\w+-?)?circumferential\w* | obstructing | steno(?:sis|sing|tic) | fungating"
)
_APPEARANCE = (
    r"ulcerat\w+ | polypoid | fungating | sessile | pedunculated | depressed | elevated | circumferential | friable | "
    r"bleed\w+ | steno(?:sis|sing|tic) | stricture | borrmann (?:type )?\w+ | 0-i{1,3}[abcps]{0,2} | "
    r"type [1-4](?! diab) | polyps?"
)
_CORRECTION = (
    r"should (?:have )?read | erratum | in error | incorrect | wrong | disregard | withdrawn | void | disagree | "
    r"(?:i|we) accept | in fact"
)
_DIRECT_LOOK = (
    r"\w+oscopy | laparotomy | operation | surgery | theatre | eua | ebus | fn[ab]c? | biops\w+ | sampl\w+ | cytology"
)
_NARROW_STUDY = (
    r"(?:(?:ct|mri?|of|the|whole|x-?ray|scan|ultrasound) )*(?:liver|head|brain|spine|bone|chest)(?: (?:ct|mri|"
    r"x-?ray|scan|ultrasound))?"
)
_MISTAKE = (
    r"in error | incorrect | (?:is|was|a|by) mistake | withdrawn | retracted | mix-?up | (?:another|different|"
    r"wrong) patient"
)
_NOT_PASSED = r"(?:not|unable to) (?:be )?(?:pass|travers)\w* | impassable | non-?traversable"
_COMPLETE_RESPONSE = r"(?:^|(?<=: ))(?:pathological )?complete (?:pathological )?(?:response|regression)$"
_ONLY_CLERICAL = r"unchanged | no change | date | name | number | laterality | spelling"
_STAGED = r"<growth> | <gut> | disease | metasta\w+ | \w*[tnm][0-4x]\w* | ^(?:clinical |overall |ajcc |uicc )?stage"
_STAGE_FOUR = r"(?<!ckd )(?<!kidney disease )stage:? (?:iv|4)[abc]?(?! (?:ckd|chronic|kidney|renal|copd|pressure))"


def read_report(prose: Prose, role: Role, site: Site | None) -> list[Claim]:
    """Read all that a document says of the tumour. A report on another organ's cancer gives nothing but that."""
    everything = prose.sentences if role == "pathology" else _with_local_specimens(prose.sentences)
    claims = read_tumour(everything)
    sentences = without_other_primaries(everything)
    kept = set(sentences)
    whose = list(_unexplained_adenocarcinoma([sentence for sentence in everything if sentence not in kept]))
    names = {claim.name for claim in claims}
    if "other_cancer" in names and "site" not in names and _is_about_another_cancer(prose, role, claims):
        return [claim for claim in claims if claim.name in ("other_cancer", "secondary")] + whose
    claims += read_histology(sentences, is_tissue_report=role == "pathology")
    claims += read_biomarkers([sentence for sentence in sentences if sentence.section != "method"])
    readers = {"pathology": _pathology, "notes": _notes, "endoscopy": _endoscopy}
    staged = readers.get(role, _radiology)(sentences, site)
    claims += _unless_taken_back(staged, sentences) + unread_spread(sentences, staged, site) + whose
    return claims + list(_second_thoughts(sentences)) if role == "notes" else _unless_corrected(claims, sentences)


def _second_thoughts(sentences: list[Sentence]) -> Iterator[Claim]:
    """Doubt a cancer in a note whose last word on it is that none was found. Notes tell a story in order."""
    words = [word for word in find_mentions("<cancer> | tumou?r", sentences) if word.is_current]
    if (
        len(words) > 1
        and words[-1].is_negated
        and phrases("<reports> | \\w+scopy | biops\\w+ | histology").search(words[-1].sentence.words)
    ):
        last = words[-1]
        if not phrases(
            r"resid\w+ | metasta\w+ | margins? | nodes? | other | further | elsewhere | liver | laparoscopy | "
            r"washings | cytology | cells"
        ).search(last.before + last.text + last.after):
            yield replace(last.claim("not_cancer", "", PROBABLE), revision=last.sentence.revision + 1)


def _unless_taken_back(claims: list[Claim], sentences: list[Sentence]) -> list[Claim]:
    """Doubt a metastasis where the same sentence or the next speaks of a mistake."""
    retracted = {
        sentence.quote
        for sentence, following in zip_longest(sentences, sentences[1:])
        if not sentence.revision
        and phrases(_MISTAKE).search(f"{sentence.words} {following.words if following else ''}")
    }
    return [
        replace(claim, name="m_doubt", confidence=PROBABLE)
        if claim.name == "metastasis" and claim.quote in retracted
        else claim
        for claim in claims
    ]


def _unless_corrected(claims: list[Claim], sentences: list[Sentence]) -> list[Claim]:
    """Withdraw what a report found if an addendum corrects it in words from which no rule read anything."""
    for own in _revisions(sentences):
        correction = next(find_mentions(_CORRECTION, own), None) if own[0].revision else None
        if correction and not any(claim.revision >= own[0].revision and claim.name != "staging" for claim in claims):
            is_kept = ("site", "cancer", "tumour", "other_cancer", "secondary")
            doubt = correction.claim("m_doubt", "a correction that was not understood", PROBABLE)
            if not any(phrases(_ONLY_CLERICAL).search(sentence.words) for sentence in own):
                return [*(claim for claim in claims if claim.name in is_kept), doubt]
    return claims


def _unexplained_adenocarcinoma(sentences: list[Sentence]) -> Iterator[Claim]:
    """An adenocarcinoma in a lung or an ovary may be a metastasis, unless the report says that it arose there."""
    is_primary = any(
        phrases(r"<other_cancer> | primary | ttf-?1 | p[tn][0-4]\w?").search(sentence.words) for sentence in sentences
    )
    for cancer in find_mentions(r"adenocarcinoma | signet", [] if is_primary else sentences):
        yield from (cancer.claim("m_doubt", organ, PROBABLE) for organ in organs_in(cancer.specimen))


def _radiology(sentences: list[Sentence], site: Site | None) -> list[Claim]:
    return _as_a_study(list(_within_view(_imaging(_findings(sentences), site), sentences, site)), sentences)


def _within_view(claims: list[Claim], sentences: list[Sentence], site: Site | None) -> Iterator[Claim]:
    """A study of one organ or region clears nothing beyond it."""
    title = "".join(sentence.words.partition(":")[0] for sentence in sentences[:1])
    region = phrases(_NARROW_STUDY).fullmatch(title)
    is_nodal_view = region and "chest" in title and site in (None, "oesophagus")
    for claim in claims:
        if region and claim.value == "M0" and not re.search(r"(?i)distant|M0", claim.quote):
            yield from (
                replace(claim, name="organ_clear", value=organ) for organ in organs_in(title.replace("chest", "lung"))
            )
        elif not region or claim.value != "N0" or is_nodal_view:
            yield claim


def _as_a_study(claims: list[Claim], sentences: list[Sentence]) -> list[Claim]:
    """Qualify a study's findings by what the rest of its report says: its kind, its requests, earlier treatment."""
    purpose = [word.claim("staging", "yes") for word in find_mentions(r"\w*staging | metasta\w+", sentences)]
    return _with_study(_after_treatment(weigh_hedges(claims, sentences), sentences), sentences) + purpose[:1]


def _findings(sentences: list[Sentence]) -> list[Sentence]:
    return [sentence for sentence in sentences if sentence.section in MAIN_SECTIONS]


def _with_local_specimens(sentences: list[Sentence]) -> list[Sentence]:
    """Keep a specimen only for the line that names it. Outside a pathology report, the next line is a new matter."""
    kept = []
    for _, group in groupby(sentences, key=lambda sentence: sentence.specimen):
        first, *rest = group
        last_line = first.line + first.words.endswith(":")
        kept += [
            first,
            *(
                other if other.line <= last_line and number < 2 else replace(other, specimen="")
                for number, other in enumerate(rest)
            ),
        ]
    return kept


def _is_about_another_cancer(prose: Prose, role: Role, claims: list[Claim]) -> bool:
    """A document that names no tumour of the gut is, unless it only mentions the other cancer in passing."""
    if role in ("pathology", "notes"):
        return role == "pathology" and not any(claim.name == "cancer" for claim in claims)
    quotes = {claim.quote for claim in claims if claim.name == "other_cancer"}
    return any(sentence.quote in quotes for sentence in prose.sentences[:3]) or "secondary" in {
        claim.name for claim in claims
    }


def read_retold(prose: Prose, site: Site | None) -> list[Claim]:
    """Read the T and N that notes repeat from studies whose own reports may be missing."""
    claims = _imaging([sentence for sentence in prose.sentences if phrases(_ANY_STUDY).search(sentence.words)], site)
    claims = claims + ([] if any(claim.name == "t" for claim in claims) else _shape(prose.sentences))
    return _after_treatment([claim for claim in claims if claim.name[0] in "tn"], prose.sentences)


def _notes(sentences: list[Sentence], site: Site | None) -> list[Claim]:
    told = [sentence for sentence in sentences if sentence.section not in ("method", "plan", "family")]
    stated = stated_categories(told)
    claims = _stated_claims([item for item in stated if "p" not in item.prefix and not item.prefix.startswith("y")], "")
    claims += _stated_claims([item for item in stated if "p" in item.prefix and item.category[0] != "M"], "p")
    claims += [item.mention.claim("treated", "yes") for item in stated if item.prefix == "yp"][:1]
    claims += [claim for claim in read_nodes(told, site) if claim.name == "metastasis"]
    claims += _beyond_the_scans(told, site)
    spread = [claim for claim in read_spread(told, site) if claim.name != "n_unmentioned"]
    return _with_study(claims + weigh_hedges(spread, sentences) + list(_stage_four(told, site)), [])


def _beyond_the_scans(sentences: list[Sentence], site: Site | None) -> list[Claim]:
    """Read what a note tells of an operation, a scope or a needle. No scan's lower T or N stands against that."""
    seen = [sentence for sentence in sentences if phrases(_DIRECT_LOOK).search(sentence.words)]
    deep = [claim for claim in read_depths(seen, site, imaging=True) if claim.name == "t" and level(claim.value) == 4]
    sampled = [
        sentence for sentence in seen if phrases(r"fn[ab]c? | sampl\w+ | biops\w+ | cytology").search(sentence.words)
    ]
    nodes = [claim for claim in read_nodes(sampled, site) if claim.name == "n" and claim.value != "N0"]
    return [replace(claim, name=f"{claim.name}_doubt", confidence=STATED) for claim in deep + nodes]


def _stage_four(sentences: list[Sentence], site: Site | None) -> Iterator[Claim]:
    """In the oesophagus and stomach, stage IVA is local disease."""
    for stage in find_mentions(_STAGE_FOUR, sentences):
        is_local = stage.text.endswith("a") and not (site and scheme(site) == "colorectum")
        if stage.is_asserted and not is_local:
            is_of_cancer = phrases(_STAGED).search(stage.sentence.words)
            is_sure = (
                is_of_cancer and stage.certainty == "affirmed" and (site != "oesophagus" or stage.text.endswith("b"))
            )
            yield stage.claim("metastasis" if is_sure else "m_doubt", ANYWHERE, PROBABLE)


def _with_study(claims: list[Claim], sentences: list[Sentence]) -> list[Claim]:
    """Give each claim from a scan the kind of study that its sentence names, or else the report's title."""

    def study_in(words: str) -> str:
        return next((study for study, pattern in STUDIES.items() if phrases(pattern).search(words)), "")

    title = study_in(" ".join(sentence.words[:80] for sentence in sentences[:1]))
    return [
        claim if claim.confidence == PROVEN else replace(claim, specimen=title or study_in(claim.quote.lower()))
        for claim in claims
    ]


def _after_treatment(claims: list[Claim], sentences: list[Sentence]) -> list[Claim]:
    """Rename T and N to `yct` and `ycn` if the study followed treatment: they are no part of the first stage."""
    is_treated = first_asserted(_TREATED, sentences) or any(
        item.prefix.startswith("y") for item in stated_categories(sentences)
    )
    if not is_treated:
        return claims
    return [replace(claim, name=f"yc{claim.name}") if claim.name in ("t", "n") else claim for claim in claims]


def _revisions(sentences: list[Sentence]) -> list[list[Sentence]]:
    return [list(group) for _, group in groupby(sentences, key=lambda sentence: sentence.revision)]


def _imaging(sentences: list[Sentence], site: Site | None) -> list[Claim]:
    """Read `t`, `n` and the claims about spread from CT, MRI, PET or ultrasound."""
    claims: list[Claim] = []
    for own in _revisions(sentences):
        stated = [item for item in stated_categories(own) if "p" not in item.prefix and not is_revised(item)]
        spelled = _stated_claims([item for item in stated if item.prefix.startswith("y")] or stated, "")
        described = [*read_depths(own, site, imaging=True), *read_nodes(own, site), *read_spread(own, site)]
        if not any(claim.name in ("n", "n_doubt") for claim in described):
            described = [replace(claim, name="n") if claim.name == "n_unmentioned" else claim for claim in described]
        disputed = _disputed(stated, described, "")
        claims += [
            claim
            for claim in spelled + [claim for claim in described if _adds_to(claim, spelled)]
            if claim.name not in disputed
        ]
    return claims + list(_stage_four(sentences, site))


def _disputed(stated: list[Stated], described: list[Claim], prefix: str) -> set[str]:
    """Name the categories that are spelled out only in passing, and that the description gives otherwise."""
    chosen = filter(None, (highest_stated(stated, letter) for letter in "TN"))
    return {
        prefix + claim.name
        for item in chosen
        for claim in described
        if claim.name == item.category[0].lower()
        and claim.value != NODE_POSITIVE
        and main_category(claim.value) != main_category(item.category)
        and not item.is_plain
    }


def _adds_to(described: Claim, spelled: list[Claim]) -> bool:
    """A category that is spelled out stands for the description, unless that plainly shows more than it allows."""
    same = next((claim for claim in spelled if claim.name == described.name.removesuffix("_doubt") != "m"), None)
    if not same:
        return described.name != "n_unmentioned"
    shows_more = (
        level(described.value) > level(same.value) if described.name == "t" else same.value == "N0" != described.value
    )
    return described.name == same.name and described.confidence >= DESCRIBED and shows_more


def _stated_claims(stated: list[Stated], prefix: str) -> list[Claim]:
    chosen = filter(None, (highest_stated(stated, letter) for letter in "TNM"))
    return [
        item.mention.claim("m_doubt", ANYWHERE, PROBABLE)
        if item.category.startswith("M1") and not item.is_plain and not prefix
        else item.mention.claim(prefix + item.category[0].lower(), item.category, STATED)
        for item in chosen
    ]


def _endoscopy(report: list[Sentence], site: Site | None) -> list[Claim]:
    """Read the depth from ultrasound or the endoscopist's estimate, else from the shape; and the appearance."""
    sentences = _findings(report)
    seen = [
        sentence
        for sentence in sentences
        if not re.search(r"biops|histolog|patholog", sentence.words)
        or phrases(f"{_ANY_STUDY} | nodes? | liver").search(sentence.words)
    ]
    # An endoscope cannot show that there is no distant spread, though the report may retell a scan that does.
    claims = [
        claim
        for claim in _imaging(seen, site)
        if (claim.value != "M0" and claim.name != "organ_clear") or re.search(r"\b(?:CT|PET)\b", claim.quote)
    ]
    if any(phrases(_NOT_PASSED).search(sentence.words) for sentence in sentences):
        claims = [claim for claim in claims if claim.value != "N0" or claim.confidence == STATED]
    if not any(claim.name in ("t", "t_doubt") for claim in claims):
        claims += _shape(sentences)
    for sentence in sentences:
        if words := [word.text for word in find_mentions(_APPEARANCE, [sentence]) if word.certainty == "affirmed"]:
            claims.append(Claim("appearance", ", ".join(dict.fromkeys(words)), sentence.quote))
    return _as_a_study(claims, report)


def _shape(sentences: list[Sentence]) -> list[Claim]:
    """A superficial (Paris type 0) or "early" cancer suggests T1. An advanced one is only known to be deeper."""
    if advanced := first_asserted(_ADVANCED, sentences):
        return [advanced.claim("advanced", "T2 or deeper", SUGGESTED)]
    superficial = first_asserted(_SUPERFICIAL, sentences)
    return [superficial.claim("t", "T1", SUGGESTED)] if superficial else []


def _pathology(sentences: list[Sentence], site: Site | None) -> list[Claim]:
    """Read `pt`, `pn`, `pm` and proven spread. What is spelled out outranks what is read from depth and counts."""
    # A tumour of another type that was found by chance has its own depth and stage.
    findings = [sentence for sentence in _findings(sentences) if histology_named(sentence.words) not in OTHER_TUMOURS]
    words = "\n".join(sentence.words for sentence in findings)
    is_resection = bool(_RESECTION.search(words)) or not _SAMPLE.search(words)
    stated = [
        item
        for item in stated_categories(findings)
        if item.prefix in ("p", "yp", "y") or (is_resection and not item.prefix)
    ]
    stated = [
        item
        for item in stated
        if item.prefix
        or not phrases(
            f"{_ANY_STUDY} | clinical\\w* | pre-?(?:op|treat|therap)\\w* | baseline | initial\\w* | before | "
            "presentation"
        ).search(item.mention.before)
    ]
    stated = [
        item for item in stated if not re.search(r"(?:earlier|previous|prior) (?:biops|polyp)", item.mention.before)
    ]
    claims = _stated_claims(_unambiguous(stated, findings), "p")
    treated = next((item.mention for item in stated if item.prefix.startswith("y")), None) or first_asserted(
        _TREATED, sentences
    )
    claims += [treated.claim("treated", "yes", DESCRIBED)] if treated else []
    claims += [claim for claim in read_spread(findings, site, is_tissue_report=True) if claim.name != "n_unmentioned"]
    if not is_resection:
        # A biopsy shows how deep the tumour is at least, never how deep it is, and of a node only that it is involved.
        nodes = [
            sentence
            for sentence in findings
            if NODE.search(sentence.specimen) and not distant_station(sentence.specimen, site)
        ]
        involved = first_asserted(r"\w*carcinoma | malignant cells", nodes)
        return claims + ([involved.claim("n", NODE_POSITIVE, PROVEN)] if involved else [])
    spelled = {claim.name: claim for claim in claims}
    for own in _revisions(findings):
        is_gone = any(
            word.is_negated and not NODE.search(word.before)
            for word in find_mentions(
                r"(?:viable|residual) (?:\w+ )?(?:\w*carcinoma|tumou?r)(?! (?:at|in|cells in))", own
            )
        )
        if is_gone and "pt" not in spelled and (none_left := first_asserted(_COMPLETE_RESPONSE, own)):
            claims.append(none_left.claim("pt", "T0"))
        if not is_gone and ("pt" not in spelled or spelled["pt"].revision < own[0].revision):
            claims += [replace(claim, name="pt") for claim in read_depths(own, site) if claim.name == "t"]
    if not all(item.is_plain for item in stated):
        disputed = _disputed(stated, read_depths(findings, site), "p")
        claims = [claim for claim in claims if claim.name not in disputed]
    regional = [sentence for sentence in findings if not distant_station(sentence.specimen, site)]
    return claims + list(_pathological_n(regional, site, spelled.get("pn")))


def _unambiguous(stated: list[Stated], sentences: list[Sentence]) -> list[Stated]:
    """Drop the categories of a sentence that gives several for one tumour, as a remark on the staging rules does."""
    if first_asserted(
        r"synchronous | (?:two|both|multiple|second) (?:\w+ )?(?:tumou?rs?|\w*carcinomas|primar\w+)", sentences
    ):
        return stated
    kinds: dict[tuple[Sentence, str], set[str]] = {}
    for item in stated:
        kinds.setdefault((item.mention.sentence, item.category[0]), set()).add(main_category(item.category))
    return [item for item in stated if len(kinds[item.mention.sentence, item.category[0]]) == 1]


def _pathological_n(sentences: list[Sentence], site: Site | None, stated: Claim | None) -> Iterator[Claim]:
    """An addendum's count replaces the first one, unless it is of further nodes."""
    last = next((own for own in reversed(_revisions(sentences)) if read_node_tallies(own)), None)
    for own in _revisions(sentences)[-1:]:
        nodal = [sentence for sentence in own if sentence.revision and NODE.search(sentence.words)]
        is_counted = last and last[0].revision == own[0].revision
        is_open = not stated or (stated.revision < own[0].revision and stated.value == "N0")
        if is_open and not is_counted and (involved := first_asserted(r"\w*carcinoma | metastas[ei]s", nodal)):
            yield involved.claim("pn", NODE_POSITIVE)
    if not last:
        return
    tallies = read_node_tallies(last)
    is_more = first_asserted(r"(?:additional|further|extra|more) (?:\w+ ){0,2}nodes?", last)
    if (
        last[0].revision
        and is_more
        and not re.search(r"\btotal|\bnow\b", " ".join(sentence.words for sentence in last))
    ):
        tallies = read_node_tallies(sentences)
    positive, examined = (sum(getattr(tally, count) or 0 for tally in tallies) for count in ("positive", "examined"))
    category = NODE_POSITIVE if tallies[0].positive is None else n_for_count(positive, site)
    telling = [tally.mention for tally in tallies if tally.positive] or [tally.mention for tally in tallies[:3]]
    if examined:
        yield from (mention.claim("nodes", f"{positive} of {examined}", DESCRIBED) for mention in telling)
    if category == "N0" and site and scheme(site) == "colorectum":
        deposits = (
            word
            for word in find_mentions(_DEPOSITS, sentences)
            if word.is_asserted and not word.after.startswith(" in the lymph")
        )
        deposits = (
            word
            for word in deposits
            if re.search(
                r"present|identified|seen|found|yes|\b[1-9]\b|one|two|three|several|multiple",
                word.before[-30:] + word.after[:60],
            )
        )
        if deposit := next(deposits, None):
            category, telling = "N1c", [deposit]
    counted = [replace(mention.claim("pn", category, DESCRIBED), revision=last[0].revision) for mention in telling]
    if not stated or stated.revision < last[0].revision:
        yield from counted
    elif examined and site and main_category(category) != main_category(stated.value):
        yield replace(counted[0], name="pn_by_count", confidence=PROBABLE)
