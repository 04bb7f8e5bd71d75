"""T from the words that describe how deep a tumour reaches."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal

from dxgraph.tumour_board.extraction.claims import PROBABLE, SUGGESTED, Claim
from dxgraph.tumour_board.extraction.context import CONFIDENCE, Certainty, Mention, find_mentions
from dxgraph.tumour_board.extraction.plain_wording import (
    has_plain_answer,
    has_plain_lead,
    has_plain_predicate,
    is_plain_object,
)
from dxgraph.tumour_board.extraction.sections import Sentence
from dxgraph.tumour_board.staging.tnm import Site, level, main_category, scheme, severity
from dxgraph.tumour_board.tables import phrases, table

# `unread` is a structure that is named in words which neither put the tumour in it nor keep it out.
# `unowned` is one that is reached by something which is not known to be the tumour, or to be anything else.
Reading = Certainty | Literal["unread", "unowned"]
_SCHEMES = ("oesophagus", "stomach", "colorectum")
_INVADES = (
    r"inva[ds]\w+|infiltrat(?!es? in\b)\w+|penetrat\w+|perforat(?:es|ing|ed through)|erosion of|erod\w+|breach\w*"
    r"|involv\w+|encas\w+|fistul\w+"
)
_REACHES = re.compile(
    rf"\b(?:{_INVADES}|exten[dst]\w*|reach\w*|spread\w*|grow\w*|confined|limited|restricted|depth|disrupt\w+"
    r"|interrupt\w+"
    r"|transpos\w+|transgress\w+|travers\w+|break\w*|broken?|destr\w+|permeat\w+|expand(?:s|ing)|occup(?:ies|ying)"
    r"|replac(?:es|ing)|compromis(?:es|ing)"
    r"|affect(?:s|ing)|enter(?:s|ing)|obliterat(?:es|ing)|ulcerat(?:es|ing)(?= the)"
    r"|(?:tumou?r|\w*carcinoma|cancer|lesion|neoplasm) (?:cells )?(?:(?:is|are|was|were) )?"
    r"(?:(?:present|exposed|locali[sz]ed) (?:on|at|in)|within(?= the)|on(?= the (?:seros|periton))|in(?= the "
    r"(?:mucosa|submucosa|muscul|subseros)))"
    r"|(?<=[,:] )(?:into|through))\b"
)
_DIRECTLY = re.compile(
    rf"\b(?!invasive)(?:{_INVADES}|direct\w* (?:contiguous )?(?:exten[ds]|spread)\w*"
    r"|(?:extend|extension|grow|erod|break|broke)\w* (?:\w+ |in (?:direct )?continuity |at \d+ o'clock )?"
    r"(?:\d+ ?[cm]m )?(?:into|through)|replac(?:es|ing)(?= the))\b"
)
_NAMED_AFTER = re.compile(
    r"(?: (?:layer|fat|tissue|surface|wall))*(?: (?:invasion|infiltration|involvement|penetration|extension|breach"
    r"|encasement|perforation)\b"
    r"|:? (?:is |was |are )?(?:\w+ly )?(?:invaded|infiltrated|involved|breached|disrupted|interrupted|encased"
    r"|penetrated|perforated)\b)"
)
_PLANE_LOST = re.compile(
    r"planes? (?:between|with|to)\b[^,;]{0,70}\b(?:is|are|was|were) (?:\w+ly )?(?:lost|obliterated|effaced)"
    r"|(?:loss of|lost|obliterat\w+ of|effacement of|no) (?:\w+ ){0,2}fat planes?|inseparable|indistinguishable"
)
_CONTACT = re.compile(
    r"\b(?:contact|abut|adher|boundar|border|interface|inseparable|indistinguishable|planes?\b|touch|tether)"
)
_BARE_INVASION = re.compile(
    r"\b(?:invasion|infiltration)(?=$|[,;)]| (?:is|was|cannot|can't|could|may)\b)|\b(?:invad|infiltrat)(?:es|ing) "
    r"(?:it|them)\b"
)
_DEPTH_LABEL = re.compile(
    r"^(?:\w+ ){0,2}(?:(?:depth|extent|level) of (?:\w+ )?(?:invasion|spread)|tumou?r exten\w+|local invasion):?$"
)
_ONLY_NEARBY = re.compile(
    r"\b(?:level|planes?|between|aris\w+|origin\w*|beneath|under|over|next to|beside|anterior|posterior|opposite"
    r"|\d ?[cm]m"
    r"|lesions?|nodules?|biops\w+|\w+ectomy|resect\w+|ct|mri|pet|adhe\w+|attached|stuck|touch\w*|tether\w+|fibrosis"
    r"|stranding|desmoplas\w+)\b"
)
_THROUGH = re.compile(r"\b(?:through|beyond|outside|past|breach\w*|transgress\w*) (?:\w+ ){0,2}$")
_ASKS_OF_DEPTH = re.compile(r"(?:invasion|involvement|spread|extension|breach|infiltration|depth)\b")
_ONWARD = re.compile(r"\b(?:through|beyond|outside|breach(?:es|ing)) it\b")
_TARGET = re.compile(r"\b(?:invades|invading|infiltrates|infiltrating)(?: into)? the [\w-]+")
_NOT_THROUGH = re.compile(r",? but (?:does )?not (?:\w+ )?(?:through|beyond),?(?= (?:the )?muscul)")
# Nearness, a landmark, or a new statement between the verb and the structure.
_DETACHED = re.compile(
    r"\b(?:close\w*|near\w*|abut\w*|adjacent to|from(?! the mucosa)|within (?:less|[\d.]+)|approach\w*|approximat"
    r"(?!ely)\w*|almost"
    r"|short of|compress\w*|contact\w*|displac\w+|indent\w*|retract\w+|margins?|nodes?|\w+nodal|metasta\w+|towards?"
    r"|in the region"
    r"|along|inked|overlying|behind|below|above|lies|intact|preserved|normal|sparing|junction between|, and the"
    r"|up to but)\b"
)
_OTHER_KIND = re.compile(
    r"(?:vascular|venous|lymphatic|neural|inflammatory|lymphocytic|capsular|fatty|extranodal|nodal|metastatic"
    r"|inflammation|diverticul\w+|abscess|fibrosis|granulomas?|keratin|emboli|thromb\w+|mucin|necrosis|reaction"
    r"|scarring|(?:misplaced"
    r"|displaced|dysplastic|benign) glands|ulcer"
    r"|\bln|\bnodes?|(?:with)?in (?:veins|vessels|lymphatics)) (?:\w+ )?$"
)
# On imaging, much else involves and infiltrates. The nearest of these before the verb is its subject.
_SUBJECT = re.compile(
    r"\b(?:(?P<tumour>tumou?r|mass|lesion|(?<!metastatic )\w*carcinoma|cancer|neoplasm|thickening|primary)"
    r"|(?P<spread>metasta\w+|nodes?|nodal mass|\w*adenopathy|deposits?)|degenerat\w+|calcifi\w+"
    r"|athero\w+|cysts?|consolidation|atelectasis|hernia|thromb\w+|fibroids?|steatosis|inflammat\w+|\w+itis"
    r"|changes?|emphysema|opacit\w+|aneurysm|scar\w*|fractures?|effusion|disease|fibros\w+|desmoplas\w+|abscess"
    r"|endometrio\w+|o?edema)\b"
)
_TUMOUR = (
    r"tumou?rs?(?! bed) | \w*carcinom\w+ | cancer | scc | neoplas\w+ | malignan\w+ | lesions? | mass | growth | "
    r"cells | glands | nests | tubules | edge | front | tongues? | thick(?:ening|ness) | primary | stricture | "
    r"polyp | nodule | disease | inva[ds]\w+ | infiltration | \w*t[0-4]\w? | exten(?:t|sion) | depth | "
    r"signal(?! strand) | soft tissue | foc(?:us|i) | component | it | this | they"
)
# These leave the subject to the sentence before, as in "Also extends into the fat".
_NO_SUBJECT = (
    r"<be> | <seen> | \w+ly | and | which | that | also | then | there | not | does | to | has | \S*\d\S* | \W"
)
# Words for going further, which say nothing of how far.
_FURTHER = r"(?:beyond|outside|past)(?= it| its| this|$) | outer (?:edge|border|margin) is (?:broken|breached)"
_UNKNOWN_SUBJECT = re.compile(
    r"(?:osis|oma|cyst|cele|plasia|ulum|ula|ions?|ulcer|stent|fluid|catheter) (?:\w+ly |is |which )?$"
)
_NAKED_EYE = re.compile(
    r"\b(?:gross(?:ly)?|surgeon|intra-?operative\w*|sectioning|cut (?:surface|section)s?|macroscopic\w*)\b"
)


def read_depths(sentences: Iterable[Sentence], site: Site | None, *, imaging: bool = False) -> list[Claim]:
    """Read the deepest `t` that is described, and a `t_doubt` for each deeper one that the report leaves open.

    In doubt, TNM takes the lower category. But invasion of another organ rules out much, so it needs a plain
    statement. If it is only probable, neither it nor the lower category is given.
    """
    firm: list[Claim] = []
    doubts: list[Claim] = []
    unread: list[Claim] = []
    unowned: list[Claim] = []
    spared: set[str] = set()
    invaded: list[tuple[str, Claim]] = []
    for sentence in sentences:
        # What the microscope shows outranks the look of the specimen.
        is_microscopy = sentence.heading.startswith("micro")
        is_rough = not imaging and (
            sentence.section == "gross" or (_NAKED_EYE.search(sentence.words) and not is_microscopy)
        )
        for category, mention, certainty in _depths(sentence, site, imaging):
            if certainty == "unread" and mention.is_current and not is_rough:
                unread.append(mention.claim("t", category, PROBABLE))
            if certainty == "unowned" and mention.is_current and not is_rough:
                (unread if category == "T4b" else unowned).append(mention.claim("t", category, PROBABLE))
            if category == "T4b" and certainty == "denied" and mention.is_current:
                spared.add(mention.text)
            if not mention.is_current or certainty not in ("affirmed", "probable", "possible", "indeterminate"):
                continue
            claim = mention.claim("t", category, SUGGESTED if is_rough else CONFIDENCE.get(certainty, SUGGESTED))
            is_open = certainty == "indeterminate" or (category == "T4b" and certainty != "affirmed")
            (doubts if is_open else firm).append(claim)
            invaded.append((mention.text, claim))
    # An organ that one sentence calls invaded and another does not is in doubt.
    for claim in (claim for organ, claim in invaded if imaging and organ in spared and claim in firm):
        firm.remove(claim)
        doubts.append(replace(claim, confidence=PROBABLE))
    sure = [claim for claim in firm if claim.confidence > SUGGESTED] or unowned or firm
    if not imaging:  # a pathologist's plain word outranks what was suspected
        sure = [claim for claim in sure if claim.confidence > PROBABLE] or sure
    best = max(sure, key=lambda claim: (severity(claim.value), claim.confidence), default=None)
    # A tumour that is "confined to" one layer is in no deeper one, so such a report is at odds with itself.
    ceilings = {
        claim.quote for claim in sure if re.search(r"(?i)(?<!not )(?<!longer )\b(?:confined|limited) to", claim.quote)
    }
    if best and ceilings and all(level(claim.value) < level(best.value) for claim in sure if claim.quote in ceilings):
        return [replace(best, name="t_doubt", confidence=PROBABLE)]
    deeper = [claim for claim in [*firm, *doubts] if not best or severity(claim.value) > severity(best.value)]
    deeper += [claim for claim in unread + unowned if best and level(claim.value) > level(best.value)]
    deeper = [replace(claim, name="t_doubt") for claim in dict.fromkeys(deeper)]
    return [best, *deeper] if best and all(doubt.confidence < PROBABLE for doubt in deeper) else deeper


def _for_site(categories: list[str | None] | None, site: Site | None) -> str | None:
    """Choose a site's category. Without a site, only what holds for every site counts."""
    if not categories or site:
        return categories[_SCHEMES.index(scheme(site))] if categories and site else None
    shared = set(categories) if len(set(categories)) == 1 else {name and main_category(name) for name in categories}
    return shared.pop() if len(shared) == 1 else None


def _depths(sentence: Sentence, site: Site | None, imaging: bool) -> Iterator[tuple[str, Mention, Reading]]:
    sentence = replace(sentence, words=_NOT_THROUGH.sub("", sentence.words))
    anatomy = table("anatomy_of_spread")
    taken: set[int] = set()
    for rule in anatomy["signs"] + (anatomy["imaging_signs"] if imaging else []):
        for sign in find_mentions(rule["words"], [sentence]):
            if sign.start not in taken and (category := _for_site(rule["is"], site)):
                taken.add(sign.start)
                if not imaging or _is_of_the_tumour(sentence.words[: sign.start]):
                    yield category, sign, _as_answered(sign, sign.certainty)
    for kind in ("layers", "organs"):
        for rule in anatomy[kind]:
            for structure in find_mentions(rule["words"], [sentence]):
                if structure.start in taken:
                    continue
                taken.update(range(structure.start, structure.end))
                through = rule.get("through") if _THROUGH.search(structure.before[-40:]) else None
                category = _for_site(through or rule.get("is"), site)
                if category and (certainty := _invasion(structure, is_organ=kind == "organs", imaging=imaging)):
                    yield category, structure, _as_answered(structure, certainty)
                    if rule.get("through") and (onward := _ONWARD.search(sentence.words, structure.end)):
                        beyond = Mention(sentence, *onward.span())
                        yield _for_site(rule["through"], site) or category, beyond, beyond.certainty
                elif (
                    category
                    and sentence.section != "gross"
                    and _is_unaccounted(structure, imaging and kind == "layers")
                ):
                    yield category, structure, "unread"
    for further in find_mentions(_FURTHER, [sentence] if sentence.section != "gross" else []):
        if further.certainty == "affirmed" and "muscul" in f"{sentence.previous} {sentence.words[: further.start]}":
            yield "T3", further, "unread"
    for target in find_mentions(_TARGET, [sentence] if sentence.section != "gross" else []):
        is_known = not taken.isdisjoint(range(target.start, target.end + 30)) or phrases(anatomy["no_depth"]).search(
            target.text + target.after[:30]
        )
        if not is_known and target.certainty == "affirmed" and _is_of_the_tumour(target.before):
            yield "T4", target, "unread"


def _as_answered(structure: Mention, certainty: Reading) -> Reading:
    """A form's question, as in "Serosal involvement: ...", asserts nothing unless its answer is known to."""
    question, _, answer = structure.sentence.words.partition(": ")
    asks = answer and structure.end <= len(question) and _ASKS_OF_DEPTH.search(question)
    return "unread" if asks and certainty == "affirmed" and not has_plain_answer(structure) else certainty


def _invasion(structure: Mention, *, is_organ: bool, imaging: bool) -> Reading | None:
    """Tell how surely the tumour has reached a structure. None if the sentence does not speak of that."""
    sentence, words = structure.sentence, structure.sentence.words
    if re.match(r" planes?\b", structure.after):
        return None
    if is_organ and re.match(r" (?:is|are) (?:not (?:invaded|involved)|uninvolved|free$|spared)", structure.after):
        return "denied"
    verb, reach = (_DIRECTLY, 70) if is_organ else (_REACHES, 110)
    if _is_reached(structure, reach, verb, strict=imaging or is_organ):
        offset = structure.start - len(structure.before)
        verbs = list(verb.finditer(words, offset, structure.start))
        if is_organ and verbs and Mention(sentence, *verbs[-1].span()).is_negated:
            return "denied"  # whatever list follows a denied verb
        path = words[verbs[-1].end() : structure.start] if verbs and not _NAMED_AFTER.match(structure.after) else ""
        if structure.certainty in ("affirmed", "probable") and not is_plain_object(path):
            return "unread"
        if (
            structure.certainty in CONFIDENCE
            and path
            and (subject := _subject_of(structure.before[: verbs[-1].start() - offset], verbs[-1][0]))
        ):
            return None if subject == "other" else "unowned"
        is_hedged = is_organ and structure.certainty == "affirmed" and not _is_plain_invasion(structure)
        return "probable" if is_hedged else structure.certainty
    is_answer = _DEPTH_LABEL.search(sentence.previous) and len(words.split()) <= 5 and structure.start < 12
    is_ticked = re.search(r"inva(?:ded|sion)|involved", sentence.lead_in) and re.match(
        r"s?(?: -|:) yes\b", words[structure.end :]
    )
    if (
        is_answer
        or is_ticked
        or re.match(
            r"(?:\)? \w+)?, which (?:(?:it|the tumou?r) (?:invades|infiltrates|penetrates)"
            r"|is (?:\w+ed and )?(?:invaded|infiltrated) by (?:the )?tumou?r)",
            words[structure.end :],
        )
    ):
        return structure.certainty
    if not is_organ or not (contact := _CONTACT.search(words, 0, structure.end + 40)):
        return None
    # "It touches the aorta, suggesting invasion" leaves the organ to be understood.
    if structure.start - contact.end() < 60 and (invasion := _BARE_INVASION.search(words, structure.end)):
        is_nearest = len(re.findall(r"[,;]", words[structure.end : invasion.start()])) < 2
        return Mention(sentence, *invasion.span()).certainty if is_nearest and not structure.is_negated else None
    lost = _PLANE_LOST.search(words)
    if lost and lost.start() < structure.start < lost.end() + 45 and _is_of_the_tumour(words[: lost.start()]):
        is_lost = Mention(sentence, lost.start(), max(lost.end(), structure.end)).certainty == "affirmed"
        is_explained = any(word.is_negated for word in find_mentions(_INVADES, [sentence]) if word.start > lost.start())
        return "probable" if is_lost and not is_explained else None
    return None


def _is_plain_invasion(organ: Mention) -> bool:
    verbs = list(_DIRECTLY.finditer(organ.before))
    lead = organ.before[: verbs[-1].start()] if verbs else organ.before
    if verbs and not re.search(r"(?:ion|ment)\b", verbs[-1][0]):
        return not re.search(r"\b(?<!seen )(?<!appears )(?<!found )(?<!shown )(?:to|before|from|of) $", lead)
    named = _NAMED_AFTER.match(organ.after)
    return has_plain_lead(lead) and has_plain_predicate(replace(organ, end=organ.end + (named.end() if named else 0)))


def _is_unaccounted(structure: Mention, is_scanned_layer: bool) -> bool:
    """Tell whether a structure is named with the tumour in words that neither put the tumour in it nor keep it out."""
    clause = structure.before + structure.text + structure.after
    tumour = phrases(r"tumou?r(?! bed) | \w*carcinoma | cancer | mass | growth | malignant cells | ^it").search(clause)
    if any(
        word.is_negated
        for word in find_mentions("tumou?r | \\w*carcinoma", [structure.sentence])
        if word.start > structure.end
    ):
        return False
    # In "... and continues into the wall of the adherent ileum", only the words after "into" can keep it out.
    inside = re.search(r"\b(?:into|within) the (?:\w+ ){0,6}$", structure.before)
    is_near = (
        _DETACHED.search(inside[0]) if inside and tumour else _DETACHED.search(clause) or _ONLY_NEARBY.search(clause)
    )
    is_placed = is_near or _OTHER_KIND.search(structure.before)
    is_named = tumour or (
        is_scanned_layer and re.search(r"\b(?:in|into|through) (?:the )?$", structure.before) and "vessel" not in clause
    )
    return (
        bool(is_named) and structure.certainty == "affirmed" and not is_placed and _is_of_the_tumour(structure.before)
    )


def _is_reached(structure: Mention, reach: int, verb: re.Pattern[str], *, strict: bool) -> bool:
    before, after = structure.before[-reach:], structure.after
    verbs = [match for match in verb.finditer(before + structure.text) if match.end() <= len(before)]
    if _NAMED_AFTER.match(after):
        return not (strict and re.search(r"\b(?:metastatic|fatty) $", before))
    if not verbs or re.match(r" (?:\w+ )?(?:margin|lymph|node|metasta|arter)", after):
        return False
    last = verbs[-1]
    # In "... the submucosa and the muscle is untouched", it is the subject of a verb of its own.
    if re.search(r"(?:,|\band) the (?:\w+ )?$", before) and phrases("<be> | has | runs | shows").match(after, 1):
        return False
    if last[0] == "invasive" and not re.search(r"\b(?:into|to|through)\b", before[last.end() :]):
        return False
    subject = before[: last.start()]
    if (
        _DETACHED.search(before, last.end())
        or _OTHER_KIND.search(subject)
        or (strict and "level of" in before[last.end() :])
    ):
        return False
    return not strict or _is_of_the_tumour(subject, invades=last[0].startswith(("inva", "direct")))


def _subject_of(before: str, verb: str) -> Literal["other", "unknown"] | None:
    """Tell what reaches a structure, if the words before the verb do not name the tumour. Only a tumour "invades"."""
    before = before.rpartition(":")[2]
    is_verb = re.fullmatch(
        r"(?:involv|exten[d]|penetrat|reach|affect|disrupt|travers|expand|infiltrat|erod)(?:e?s?|ing)", verb
    )
    if not is_verb or phrases(_TUMOUR).search(before) or not phrases(_NO_SUBJECT).sub("", before).strip():
        return None
    return "other" if phrases(table("anatomy_of_spread")["not_tumour"]).search(before) else "unknown"


def _is_of_the_tumour(before: str, *, invades: bool = False) -> bool:
    """Tell whether the words before a verb make the tumour its subject. Only a tumour or its spread "invades"."""
    if subjects := list(_SUBJECT.finditer(before)):
        return bool(subjects[-1]["tumour"]) or (invades and not subjects[-1]["spread"])
    return invades or not _UNKNOWN_SUBJECT.search(before)
