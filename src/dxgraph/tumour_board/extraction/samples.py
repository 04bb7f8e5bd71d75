"""What tissue or fluid from a distant place showed. This proves or disproves a metastasis, whatever a scan says."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from dxgraph.tumour_board.extraction.claims import PROBABLE, PROVEN, Claim
from dxgraph.tumour_board.extraction.context import Mention, find_mentions, first_asserted
from dxgraph.tumour_board.extraction.nodes import DISTANT_NODES, NODE, distant_station
from dxgraph.tumour_board.extraction.plain_wording import is_plain
from dxgraph.tumour_board.extraction.sections import Sentence
from dxgraph.tumour_board.staging.tnm import Site
from dxgraph.tumour_board.tables import phrases, table

ANYWHERE = "distant site"
LABEL_REACH = 3

# A tumour that has grown into a neighbour is no metastasis.
_EN_BLOC = re.compile(r"\bdirect|adheren|en[ -]bloc|contigu|in continuity")
_MALIGNANT = (
    r"\w*carcinoma | malignan\w+ | (?:tumou?r|cancer|signet[ -]ring) cells | atypical cells | "
    r"(?<=for )(?:tumou?r|cancer)"
)
_FLUID = r"washings? | lavage | fluid | cytolog\w+ | tap | paracentesis"
_BAD_CYTOLOGY = r"class (?:iii|iv|v|[345]) | c[345] | not (?:clear|negative) | unfortunately | abnormal | involved"
_OPERATION = r"laparo(?:scop|tom)\w+ | operat(?:ion|ive) (?:note|findings|report)"
_SEEDING = r"implants? | deposits? | nodules? | seedlings? | plaques? | studd\w+"


def organs_in(words: str) -> list[str]:
    """Name the sites of distant spread in some lower-case words."""
    organs = table("anatomy_of_spread")["distant_organs"]
    return [name for name, pattern in organs.items() if phrases(pattern).search(words)]


def read_samples(sentences: list[Sentence], site: Site | None, *, is_tissue_report: bool) -> list[Claim]:
    """Read `metastasis` and `organ_clear` as proven, and `m_doubt` where the result or its place is not plain."""
    is_operation = bool(first_asserted(_OPERATION, sentences))
    claims = [claim for sentence in sentences for claim in _washings(sentence, is_operation)]
    sentences = _with_sure_specimens(sentences) if is_tissue_report else sentences
    for finding in find_mentions(f"{_MALIGNANT} | <benign>", sentences):
        if finding.is_current and finding.certainty not in ("conditional", "pending"):
            claims += _result(finding, _place(finding, site, is_operation))
    if is_operation:  # what the surgeon saw, sampled or not
        seen = (sign for sign in find_mentions(_SEEDING, sentences) if sign.is_asserted)
        is_answered = any(claim.name == "organ_clear" for claim in claims)
        unplaced = [sign for sign in seen if not organs_in(sign.sentence.words) and "tumo" not in sign.before[-8:]]
        claims += [sign.claim("m_doubt", "peritoneum", PROBABLE) for sign in unplaced[:1] if not is_answered]
    return claims


def _with_sure_specimens(sentences: list[Sentence]) -> list[Sentence]:
    """Mend the specimens of a pathology report.

    One with a single specimen may name its place anywhere before the result. In one with a resection, a label
    reaches only a few sentences, since it may be the last of a list that all the findings follow.
    """
    if any(
        phrases(r"<gut>.{0,40}(?:ectomy|resection) | \w*(?:col|gastr|esophag)ectomy").search(sentence.words)
        for sentence in sentences
    ):
        groups = (enumerate(group) for _, group in groupby(sentences, key=lambda sentence: sentence.specimen))
        return [
            sentence if number <= LABEL_REACH else replace(sentence, specimen="")
            for group in groups
            for number, sentence in group
        ]
    if any(_names_a_place(sentence.specimen) for sentence in sentences):
        return sentences
    label = next((sentence for sentence in sentences if _names_a_place(sentence.words)), None)
    if not label or first_asserted(_MALIGNANT, [label]):
        return sentences
    return [replace(sentence, specimen=label.words) for sentence in sentences]


def _names_a_place(words: str) -> bool:
    return bool(
        organs_in(words)
        or phrases(f"<gut> | nodes? | {table('anatomy_of_spread')['other_sampled_sites']}").search(words)
    )


def _washings(sentence: Sentence, is_operation: bool) -> Iterator[Claim]:
    """Read "the washings were positive", and the Japanese classification's CY1. Clear ones do not clear the lining."""
    if is_operation or "peritoneum" in organs_in(f"{sentence.words} {sentence.specimen}"):
        for test in find_mentions(r"cytology | washings? | lavage | cy1 | p1(?=\W{0,2}cy)", [sentence]):
            if test.certainty != "affirmed" or not test.is_current:
                continue
            if test.text[-1] == "1" or "positive" in test.before[-22:] + test.after[:30]:
                yield test.claim("metastasis", "peritoneum", PROVEN)
            elif phrases(_BAD_CYTOLOGY).search(test.after):
                yield test.claim("m_doubt", "peritoneum", PROBABLE)


def _place(finding: Mention, site: Site | None, is_operation: bool) -> str | None:
    """Name the distant place that a finding's specimen came from. ANYWHERE is one that is not known to be local."""
    specimen, sentence = finding.specimen, finding.sentence
    if not _names_a_place(specimen):
        specimen = sentence.specimen or specimen
    if not specimen or phrases("<gut>").search(specimen) or _EN_BLOC.search(f"{specimen} {sentence.words}"):
        return None
    if NODE.search(specimen):
        return DISTANT_NODES if distant_station(specimen, site) else None
    if organs := organs_in(specimen):
        return organs[0] if len(organs) == 1 else None
    if phrases(table("anatomy_of_spread")["other_sampled_sites"]).search(specimen) and "margin" not in specimen:
        return "peritoneum" if is_operation or "diaphragm" in specimen else ANYWHERE
    # "There are nodules on the omentum. Frozen section: adenocarcinoma."
    story = f"{sentence.previous} {sentence.words[: max(sentence.words.find(specimen), 0)]}"
    if specimen not in sentence.words or phrases("<gut>").search(story.replace("bowel mesentery", "")):
        return None
    if not phrases(f"{_SEEDING} | lesions? | mass").search(story):
        return None
    organs = organs_in(story)
    return organs[0] if len(organs) == 1 else "peritoneum" if is_operation else None


def _result(finding: Mention, place: str | None) -> list[Claim]:
    if not place:
        return []
    words = finding.sentence.words
    if phrases(_MALIGNANT).fullmatch(finding.text) and not finding.is_negated:
        is_sure = finding.certainty == "affirmed" and finding.text != "atypical cells" and is_plain(finding)
        # The report may only recall the primary, or the specimen may be a neighbour that the primary grew into.
        recalls = phrases("<gut>").search(finding.before[-25:]) and finding.specimen not in words
        has_grown = re.search(r"inva[ds](?!ive)|extension", words) and re.search(
            r"wedge|resect|ectomy", finding.specimen
        )
        if (recalls or has_grown or place == ANYWHERE) and not re.search(
            r"metasta|deposit|consistent|keeping|spread", words
        ):
            is_sure = False
        return [finding.claim("metastasis", place, PROVEN) if is_sure else finding.claim("m_doubt", place, PROBABLE)]
    is_clear = finding.is_negated == bool(phrases(_MALIGNANT).fullmatch(finding.text)) and not finding.is_doubted
    is_tissue = not phrases(_FLUID).search(finding.specimen) and place != ANYWHERE
    has_cancer = first_asserted(_MALIGNANT, [finding.sentence])
    return [finding.claim("organ_clear", place, PROVEN)] if is_clear and is_tissue and not has_cancer else []
