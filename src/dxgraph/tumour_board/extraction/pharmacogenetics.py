"""DPD and UGT1A1 results, which decide the dose of fluoropyrimidines and irinotecan."""

import re
from collections.abc import Iterator

from dxgraph.tumour_board.extraction.claims import Claim
from dxgraph.tumour_board.extraction.context import Mention, find_mentions
from dxgraph.tumour_board.extraction.prose import Prose
from dxgraph.tumour_board.extraction.sections import Sentence
from dxgraph.tumour_board.tables import phrases

# The most severe first.
DPD_RESULTS = ("complete", "partial", "unclear", "normal")
_GENE = "dpy?d | dihydropyrimidine dehydrogenase"
_OTHER_GENE = "ugt1a1 | [kn]?ras | braf | her2 | mmr | msi | tpmt"
# The activity that each allele loses, by CPIC. Two whole alleles score 2.
_LOST_ACTIVITY = {
    r"\*2a | (?:c\.)?1905\+1 ?g>a | ivs14\+1\S* | rs3918290": 1.0,
    r"\*13 | (?:c\.)?1679 ?t>g | rs55886062": 1.0,
    r"(?:c\.)?2846 ?a>t | d949v | rs67376798": 0.5,
    r"hapb3 | (?:c\.)?1236 ?g>a | (?:c\.)?1129-5923 ?c>g | rs56038477 | rs75017182": 0.5,
}
_NAMED_VARIANTS = r"(?:c\.)?(?:1905\+1|1679|2846|1236) ?[acgt]>[acgt] | hapb3"  # star alleles may be another gene's
_CARRIED = (
    r"hetero\w+ | homo\w+ | detected | identified | found | present | positive | carrie[rs] | \*\w+/\S+ | \S+/\*\w+"
)
_COMPLETE = (
    r"(?:complete|total)(?:ly)? (?:\S+ ){0,2}(?:deficien\w+|absen\w+) | deficiency\W+complete | poor metaboli[sz]er"
)
_NO_ENZYME = (
    r"no (?:functional|functioning|residual|detectable|measurable) (?:dpd(?! (?:defici|variant))|enzyme) | "
    r"no (?:dpd|measurable dihydropyrimidine dehydrogenase) (?:enzyme )?activity | lacks (?:the )?dpd | "
    r"(?<=with )two (?:no|non)[ -]?function\w* alleles | "
    r"(?:absent|undetectable) dpd | "
    r"(?:dpd|enzyme) (?:activity )?(?:is |was )?(?:absent|undetectable)(?<!deficiency absent)"
)
_NORMAL = r"normal(?: metaboli[sz]er| activity)? | wild[ -]?type | wt | \*1/\*1 | negative | extensive metaboli[sz]er"
_DEFECT = r"variants? | mutations? | deficien\w+ | polymorphisms? | abnormalit\w+"


def read_pharmacogenetics(prose: Prose) -> list[Claim]:
    """Read `dpd` as one of DPD_RESULTS (CPIC), and `ugt1a1` for a poor metaboliser (DPWG)."""
    poor = r"ugt1a1[^;]{0,30}?(?:\*(?:28|6)/\*(?:28|6)|7/7|homozyg\w+|poor) | homozygous (?:for )?ugt1a1"
    mentions = (mention for mention in find_mentions(poor, prose.sentences) if _is_stated(mention))
    claims = [mention.claim("ugt1a1", "poor metaboliser") for mention in mentions if "*1/*1" not in mention.after]
    if not phrases(f"{_GENE} | {_NAMED_VARIANTS}").search(prose.plain):
        return claims
    results = list(_dpd_results(prose.sentences))
    read = [(result, mention) for result, mention in results if result != "unread"]
    # A title such as "DPYD genotyping" is unread only if no other line gives the result.
    found = read or [("unclear", mention) for _, mention in results]
    worst = sorted(found, key=lambda pair: DPD_RESULTS.index(pair[0]))[:1]
    return claims + [mention.claim("dpd", result) for result, mention in worst]


def _is_stated(mention: Mention) -> bool:
    return mention.certainty in ("affirmed", "probable") and mention.subject != "relative"


def _dpd_results(sentences: list[Sentence]) -> Iterator[tuple[str, Mention]]:
    lost: dict[str, tuple[float, Mention]] = {}
    for words, activity in _LOST_ACTIVITY.items():
        for variant in filter(_is_stated, find_mentions(words, sentences)):
            own = variant.before.rpartition(",")[2] + variant.text + variant.after.partition(",")[0]
            if phrases(_CARRIED).search(own) and not phrases(_NORMAL).search(own):
                twice = "homozyg" in own or re.search(rf"{re.escape(variant.text)} ?/ ?{re.escape(variant.text)}", own)
                lost[words] = max(activity * (2 if twice else 1), lost.get(words, (0, variant))[0]), variant
    if lost:
        yield _by_score(2 - sum(activity for activity, _ in lost.values())), next(iter(lost.values()))[1]
    for sentence in sentences:
        if gene := phrases(_GENE).search(sentence.words):
            yield from _results_in_words(Mention(sentence, *gene.span()))
        elif phrases(_GENE).search(sentence.previous) and re.match(
            r"result|genotype|phenotype|no |\W*activity", sentence.words
        ):
            yield from _results_in_words(Mention(sentence, 0, 0))


def _by_score(score: float) -> str:
    return "complete" if score < 1 else "partial" if score < 2 else "normal"


def _results_in_words(gene: Mention) -> Iterator[tuple[str, Mention]]:
    words = gene.sentence.words
    other = phrases(_OTHER_GENE).search(words, gene.end)
    start, end = gene.start - len(gene.before.rpartition(",")[2]), other.start() if other else len(words)

    def said(pattern: str) -> list[Mention]:
        return [Mention(gene.sentence, *match.span()) for match in phrases(pattern).finditer(words, start, end)]

    if gene.subject == "relative":
        yield "unread", gene
        return
    if gene.certainty in ("pending", "conditional") or gene.time == "planned":
        return
    if score := re.search(r"activity score\W{1,3}(?:of |is )?(\d(?:\.\d)?)", words[start:end]):
        yield _by_score(float(score[1])), gene
        return
    defects = said(_DEFECT)
    # After a comma, "normal" may be said of anything.
    normal = [word for word in said(_NORMAL) if "," not in words[gene.end : word.start] or len(word.text) > 8]
    if phrases(_NO_ENZYME).search(words) or any(map(_is_stated, said(_COMPLETE))):
        yield "complete", gene
    elif any(map(_is_stated, said(r"partial | heterozyg\w+ | intermediate | (?:reduced|decreased) (?:\w+ )?activity"))):
        yield "partial", gene
    elif any(_is_stated(defect) and defect.text.startswith("deficien") for defect in defects):
        yield "unclear", gene
    elif any(map(_is_stated, normal)) or any(defect.is_negated for defect in defects):
        # "No known deficiency" is no result.
        if not phrases(r"known | history | (?:not|never) (?:\w+ ){0,2}(?:<tested>|screened)").search(words, start, end):
            yield "normal", gene
    elif not gene.is_negated:
        yield "unread", gene
