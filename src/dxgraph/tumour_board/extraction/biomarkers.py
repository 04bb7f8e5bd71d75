"""The results of HER2, mismatch repair, RAS, BRAF, PD-L1 and claudin 18.2 testing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from dxgraph.tumour_board.extraction.claims import DESCRIBED, PROBABLE, Claim
from dxgraph.tumour_board.extraction.context import Mention, find_mentions, first_asserted, words_within
from dxgraph.tumour_board.extraction.plain_wording import has_plain_answer, is_general
from dxgraph.tumour_board.extraction.sections import Sentence
from dxgraph.tumour_board.tables import phrases

# CAP/ASCO 2016 for HER2, and the zolbetuximab label for claudin 18.2.
AMPLIFIED_RATIO, FEWEST_HER2_PERCENT, FEWEST_CLAUDIN_PERCENT = 2.0, 10, 75
MOST_FOLLOWING_SENTENCES = 3

_MARKERS = {
    "her2": r"her-? ?2(?:/neu)?|c?-?erb-?b-?2",
    "kras": r"k-?ras",
    "nras": r"n-?ras",
    "ras": r"(?:(?:all|pan|extended)[ -])?ras",
    "braf": r"b-?raf",
    "mlh1": r"h?mlh-?1",
    "pms2": r"pms-?2",
    "msh2": r"h?msh-?2",
    "msh6": r"h?msh-?6",
    "mmr": r"[dp]?mmr[dp]?|mismatch[ -]repair",
    "msi": r"ms[is]|microsatellites?",
    "pd_l1": r"pd-?l-?1",
    "cldn18": r"(?:cldn|claudin)[ -]?18(?:\.2)?",
    # These are found only so that their results are not taken for a neighbour's.
    "other": (
        r"t?p53|pik3ca|apc|smad4|pten|pol[ed]1?|egfr|ntrk\d?|fgfr\d?|alk|kit|hras|brca\d?|tmb|eb(?:v|er)|ki-?67"
        r"|ck-? ?\d+|cdx-?2"
        r"|satb2|ttf-?1|gata-?3|p40|p63|p16|er|pr|cd\d+|dpy?d|ugt1a1|pylori|(?:internal |external )?controls?"
    ),
}
_MARKER = " | ".join(f"(?P<{name}>{pattern})" for name, pattern in _MARKERS.items())
_PROTEINS = frozenset({"mlh1", "pms2", "msh2", "msh6"})
_FAMILIES = (_PROTEINS | {"mmr"}, {"kras", "nras", "ras"}, {"braf"}, {"her2"})
_GENES = {"kras", "nras", "ras", "braf"}
_OWN_RESULT = (
    r"detected | identified | present | positive | mutant | mutated | wild[ -]?type | wt | negative | no | vaf | "
    r"c\.\d\S*"
)
_QUALIFIED = (
    r"<exception> | arte?[i]?fact\w* | "
    r"(?:retained|intact|positive|negative|present|expressed) (?:only )?in (?:the )?(?:stroma\w*|normal|benign"
    r"|lymphocytes)(?! [^;]*(?:lost|absent|loss))"
)
# Between the members of a list of markers that share one result.
_JOINS = re.compile(
    r"(?: ?\((?:codons?|exons?|clone)[^()]*\)| (?:codons?|exons?) [\d, &/-]+(?:and \d+)?| v600e?)?(?:,? (?:and|or|nor"
    r"|&) |, ?| ?[/+] ?| )"
)
_LEADS_THE_NEXT = re.compile(
    r"\b(?:of|in|for|no|wild[ -]?type|mutated|mutant|intact|retained|preserved|absent|deficient|proficient)(?: (?:the"
    r"|all|four|both|either|nuclear))* $"
)
_VARIANT = r"(?:p\.)?\(?[a-z]\d{2,3}[a-z]\)? | (?:p\.)?\(?[a-z]{3}\d{2,3}[a-z]{3}\)? | c\.\d+\S*"
_MUTATION = (
    r"mutant | mutated | mut | missense | substitution | "
    rf"(?:mutations?|variants?|alterations?)(?! (?:analys|test|status|screen|panel|stud|assay)) | {_VARIANT}"
)
_ABNORMALITY = f"{_MUTATION} | loss | deficiency | amplification | over-?expression | msi[ -]?h(?:igh)? | high"
_FAILURE = (
    r"fail(?:ed|ure)(?! to) | invalid | insufficient | inadequate | uninterpretable | unreliable | false[ -]negative | "
    r"contained no tumou?r"
)
_RAS_HOTSPOT = r"(?:g1[23]|q61|a146)[a-z]"
_ISH = r"[fcsd]{0,2}ish | in[ -]situ hybridi\w+"


@dataclass(frozen=True)
class _Result:
    """The words that give the result of one marker, or of several that are listed together."""

    markers: frozenset[str]
    subject: Mention  # the last marker's name
    spans: tuple[Mention, ...]

    @property
    def words(self) -> str:
        return " ".join(span.text for span in self.spans)

    def find(self, pattern: str) -> list[Mention]:
        """Find what is affirmed or denied in it. What is awaited, doubted or only defined is left out."""
        found = (
            Mention(span.sentence, *match.span())
            for span in self.spans
            for match in phrases(pattern).finditer(span.sentence.words, span.start, span.end)
        )
        found = (
            word
            for word in found
            if not re.match(r"(?: mutation)? (?:analys[ie]s|test\w*|assay|screen\w*|controls?)\b", word.after)
        )
        return [word for word in found if word.is_current and (word.is_negated or self._is_affirmed(word))]

    def _is_affirmed(self, word: Mention) -> bool:
        """In "KRAS mutation: cancelled" the mutation is only asked about."""
        question = word.sentence.words.partition(": ")[0]
        is_asked = self.subject.end <= len(question) and phrases(_ABNORMALITY).fullmatch(word.text)
        return word.certainty == "affirmed" and (not is_asked or has_plain_answer(word))

    def says(self, yes: str, no: str) -> bool | None:
        """Tell which of two opposite kinds of word it holds. A denied word counts for the other kind."""
        for is_yes, pattern in ((True, yes), (False, no)):
            if any(not word.is_negated for word in self.find(pattern)):
                return is_yes
        return False if self.find(yes) else True if self.find(no) else None

    def claim(self, name: str, value: str) -> Claim:
        return self.spans[-1].claim(name, value, DESCRIBED)


def read_biomarkers(sentences: list[Sentence]) -> list[Claim]:
    """Read every result. Where a document gives two for one marker, both are returned, for the record to weigh."""
    results = [result for result in _results(sentences) if result.subject.is_current]
    results = [result for result in results if result.subject.certainty != "conditional" or "tested" in result.words]
    # "All are retained except ..." or "... in the stromal cells" may turn a result round, so none of its kind counts.
    qualified = [result for result in results if phrases(_QUALIFIED).search(result.subject.sentence.words)]
    unsure = {marker for result in qualified for family in _FAMILIES if family & result.markers for marker in family}
    latest = max((result.subject.sentence.revision for result in qualified), default=0)
    results = [result for result in results if not result.markers & unsure or result.subject.sentence.revision > latest]
    results = [result for result in results if not _has_failed(result, sentences)]
    # After "no mutation was found", a variant without a result of its own was only a target of the test.
    unnamed = [
        sentence
        for sentence in sentences
        if not phrases(f"{_MARKER} | other | additional | further").search(sentence.words)
    ]
    if any(word.is_negated for word in find_mentions("mutations? | variants?", unnamed)):
        results = [
            result for result in results if not result.markers & _GENES or phrases(_OWN_RESULT).search(result.words)
        ]
    # What may be a general remark can dispute a result, but gives none.
    reported = {claim.name for claim in _claims([one for one in results if not is_general(one.subject)], sentences)}
    claims = [claim for claim in _claims(results, sentences) if claim.name in reported]
    if first_asserted(_RAS_HOTSPOT, unnamed):  # it belongs to no gene that was read
        claims = [claim for claim in claims if (claim.name, claim.value) != ("ras", "wild-type")]
    return [*claims, *_pd_l1(sentences)]


def _has_failed(result: _Result, sentences: list[Sentence]) -> bool:
    """Tell whether a result's own words, or the next sentences that name no marker, say that its test failed."""
    sentence = result.subject.sentence
    following = sentences[sentences.index(sentence) + 1 :][:MOST_FOLLOWING_SENTENCES]
    remarks = takewhile(lambda other: other.revision == sentence.revision and not _names_a_test(other.words), following)
    spans = [*result.spans, *(Mention(other, 0, len(other.words)) for other in remarks)]
    return result.subject.certainty != "pending" and any(
        word.certainty not in ("denied", "conditional")
        and not re.search(r"\b(?:may|can|further|other|additional|previous|first)\b", word.before + word.after)
        for span in spans
        for word in words_within(span, _FAILURE)
    )


def _names_a_test(words: str) -> bool:
    return any(not name[0].endswith(("control", "controls")) for name in phrases(_MARKER).finditer(words))


def _claims(results: list[_Result], sentences: list[Sentence]) -> list[Claim]:
    return [*_her2(results, sentences), *_genes(results), *_mismatch_repair(results), *_claudin(results)]


def _results(sentences: list[Sentence]) -> Iterator[_Result]:
    for index, sentence in enumerate(sentences):
        groups = _marker_lists(sentence)
        start = 0
        for group, following in zip(groups, [*groups[1:], None], strict=False):
            end = _end_of_result(
                sentence.words,
                group,
                following,
                has_lead=bool(_LEADS_THE_NEXT.search(sentence.words, start, group[0].start())),
            )
            spans = [Mention(sentence, start, end)]
            if not following:
                spans += _continuation(sentences[index + 1 : index + 1 + MOST_FOLLOWING_SENTENCES], sentence)
            yield _Result(
                frozenset(str(match.lastgroup) for match in group), Mention(sentence, *group[-1].span()), tuple(spans)
            )
            start = end


def _marker_lists(sentence: Sentence) -> list[list[re.Match[str]]]:
    groups: list[list[re.Match[str]]] = []
    for match in phrases(_MARKER).finditer(sentence.words):
        is_result = re.fullmatch(r"[dp]mmr|mmr[dp]|mss", match[0])
        previous = groups[-1][-1] if groups else None
        gap = sentence.words[previous.end() : match.start()] if previous else ""
        is_listed = previous and _JOINS.fullmatch(gap) and not is_result and not ("v600" in gap and "," in gap)
        if is_listed or (previous and previous.lastgroup == match.lastgroup and gap in (" (", "/")):
            groups[-1].append(match)
        else:
            groups.append([match])
    return groups


def _end_of_result(
    words: str, group: list[re.Match[str]], following: list[re.Match[str]] | None, *, has_lead: bool
) -> int:
    if not following:
        return len(words)
    start, end = group[-1].end(), following[0].start()
    if separators := list(re.finditer(r"[;,]| (?:and|but|with|while|whereas) ", words[start:end])):
        is_lead = (
            _LEADS_THE_NEXT.search(words, start, end) or len(words[start + separators[-1].end() : end].split()) < 2
        )
        return start + separators[-1].start() if is_lead else end
    return start if has_lead else end


def _continuation(following: list[Sentence], sentence: Sentence) -> Iterator[Mention]:
    """A result may stand in the next lines, as in "HER2 immunohistochemistry. Score: 3+"."""
    starts = (
        r"(?:(?:ihc |final |overall )?(?:score|result|interpretation|status|staining|intensity)|[0-3] ?\+|positive"
        r"|negative|equivocal|no (?:\w+ )?(?:mutation|variant|loss|amplification)|wild|all four|none)\b"
    )
    for other in following:
        if (
            phrases(_MARKER).search(other.words)
            or other.revision != sentence.revision
            or not re.match(starts, other.words)
        ):
            return
        yield Mention(other, 0, len(other.words))


def _her2(results: list[_Result], sentences: list[Sentence]) -> Iterator[Claim]:
    """Staining of 3+ is positive and of 0 or 1+ negative. In situ hybridisation settles 2+."""
    own = [
        result
        for result in results
        if "her2" in result.markers and not re.search(r"mutation|variant|dysplas|non-neoplastic", result.words)
    ]
    if own:  # the hybridisation may be reported without the gene's name
        unnamed = [sentence for sentence in sentences if not phrases(_MARKER).search(sentence.words)]
        own += [
            _Result(own[0].markers, test, (Mention(test.sentence, 0, len(test.sentence.words)),))
            for test in find_mentions(_ISH, unnamed)
        ]
    found: list[Claim] = []
    for result in own:
        stained, amplified = _staining(result), _amplification(result)
        if amplified is not None and stained in (None, "equivocal"):
            found.append(result.claim("her2", "positive" if amplified else "negative"))
        elif stained:
            found.append(result.claim("her2", stained))
            if amplified is not None and amplified != (stained == "positive"):
                found.append(result.claim("her2", "positive" if amplified else "negative"))
    latest = max((claim.revision for claim in found), default=0)
    settled = [claim for claim in found if claim.value != "equivocal" and claim.revision == latest]
    yield from settled or found


def _staining(result: _Result) -> str | None:
    before_ish = phrases(_ISH).split(result.words)[0]
    scores = {
        re.findall("[0-3]", score.text)[-1]
        for score in result.find(
            r"(?<![\d.-])(?<!her )[0-3] ?\+ | (?:score|ihc|immunohistochemistry)\W{1,3}(?:of |is )?[0-3](?![\d.%]) | "
            r"(?<=2[ :])\(?0(?![\d.%]) | (?<=: )0(?![\d.%])"
        )
        if not score.is_negated
    }
    share = re.search(r"(<|less than |fewer than )?(\d{1,3}) ?%", before_ish)
    is_focal = share and int(share[2]) - bool(share[1]) < FEWEST_HER2_PERCENT
    if "2" in scores or "equivocal" in before_ish or ("3" in scores and (is_focal or len(scores) > 1)):
        return "equivocal"
    if "3" in scores and re.search(
        r"cytoplasm\w* only|only cytoplasm|(?:scored|regarded|considered|therefore) (?:as )?negative", before_ish
    ):
        return None
    if scores:
        return "positive" if "3" in scores else "negative"
    if before_ish != result.words:
        return None
    verdict = result.says(r"positive | positivity | over-?express\w+ | (?<=her2)\+", "negative")
    return "negative" if verdict is False or result.subject.is_negated else "positive" if verdict else None


def _amplification(result: _Result) -> bool | None:
    if ratio := re.search(r"ratio\b[^\d<>≥]{0,22}(?:cep ?17\)?[^\d<>≥]{0,8})?(\d{1,2}(?:\.\d+)?)", result.words):
        measured: bool | None = float(ratio[1]) >= AMPLIFIED_RATIO
    else:
        measured = None
    said = result.says(r"amplif\w+", r"unamplified")
    for test in find_mentions(_ISH, [span.sentence for span in result.spans]):
        if said is None and test.text in result.words and re.match(r"[^,;]{0,25}\b(?:positive|negative)", test.after):
            said = (
                {"affirmed": True, "denied": False}.get(test.certainty) if "negative" not in test.after[:35] else False
            )
    return measured if said is None else said


def _genes(results: list[_Result]) -> Iterator[Claim]:
    """RAS is mutant if either gene is. One wild-type gene alone makes it only probably wild-type."""
    found: dict[str, list[Claim]] = {"kras": [], "nras": [], "ras": [], "braf": []}
    untested = False
    for result in results:
        for gene in sorted(result.markers & found.keys()):
            if status := _gene_status(result, gene):
                found[gene].append(result.claim("braf" if gene == "braf" else "ras", status))
            elif gene != "braf" and result.subject.certainty in ("pending", "indeterminate"):
                untested = True
        if "braf" in result.markers and _gene_status(result, "braf") == "mutant":
            v600e = [
                word
                for word in result.find(r"(?<!non-)(?:p\.)?\(?(?:v600e|val600glu) | c\.1799t>a")
                if not word.is_negated
            ]
            yield from (word.claim("braf_variant", "V600E") for word in v600e[:1])
    latest = {
        gene: [claim for claim in claims if claim.revision == max(other.revision for other in claims)]
        for gene, claims in found.items()
    }
    yield from latest.pop("braf")
    # A gene that is named, and whose result was not understood, may be the mutated one.
    untested |= (
        any(not found[gene] and gene in result.markers for result in results for gene in ("kras", "nras"))
        and not found["ras"]
    )
    ras = [claim for claims in latest.values() for claim in claims]
    revision = max((claim.revision for claim in ras), default=0)
    if mutated := [claims for claims in latest.values() if any(claim.value == "mutant" for claim in claims)]:
        # An exon that is wild-type does not speak against a mutation in another.
        told = (claim for claims in mutated for claim in claims)
        told = (
            claim for claim in told if claim.value == "mutant" or not re.search(r"(?i)exon|codon|ras\s+\d", claim.quote)
        )
        yield from (replace(claim, revision=revision) for claim in told)
    elif (latest["ras"] and not untested) or (latest["kras"] and latest["nras"]):
        yield from (replace(claim, revision=revision) for claim in ras)
    elif not untested:
        yield from (replace(claim, confidence=PROBABLE) for claim in ras)


def _gene_status(result: _Result, gene: str) -> str | None:
    if re.search(
        r"(?:uncertain|unknown) (?:clinical )?significance|\bvus\b|amplif|silent|synonymous|polymorphism", result.words
    ):
        return None
    mutations = [word for word in result.find(_MUTATION) if gene == "braf" or not re.search("600|1799", word.text)]
    wild = result.find(r"wild[ -]?type | wt | unmutated")
    is_wild = any(not word.is_negated for word in wild)
    affirmed = [word for word in mutations if not word.is_negated]
    # In "V600E: wild-type" and "V600E mutation analysis: negative" the variant only names the test.
    answer = re.search(r"(?:: ?| is | was )(?:negative|not detected|no mutation|0(?![\d.]))", result.words)
    if is_wild and not answer and any(word.start > wild[0].start and re.search(r"\d", word.text) for word in affirmed):
        return None
    if wild and not is_wild:
        return "mutant" if re.search(r"\bnot wild", result.words) else None
    if affirmed and not is_wild and not answer and result.subject.certainty in ("affirmed", "denied"):
        return "mutant"
    if gene != "braf" and not is_wild and len([word for word in result.find(_VARIANT) if "600" not in word.text]) == 1:
        return None  # one variant was excluded, and there are many
    if is_wild or mutations or answer or result.subject.is_negated:
        return "wild-type"
    return "mutant" if result.says(r"positive | detected", "negative") else None


def _mismatch_repair(results: list[_Result]) -> Iterator[Claim]:
    """The loss of one protein is deficient. Proficient needs all four, or the two that stand for them."""
    stained: list[Claim] = []
    retained: set[str] = set()
    failure = (
        r"control\w* [^;]{0,25}(?:fail|absent|negative)|no (?:\w+ ){0,3}control|(?:both|and) "
        r"(?:\w+ ){0,3}control\w*(?! (?:\w+ )?(?:intact|positive|present))|uninterpret"
    )
    if any(
        re.search(failure, result.subject.sentence.words) for result in results if result.markers & {*_PROTEINS, "mmr"}
    ):
        return
    unsettled = False
    for result in results:
        if re.search(r"methylat|germline|mutation|variant", result.words) and not re.search(
            r"\blos[st]\b|mmr|msi|mss", result.words
        ):
            continue
        if "msi" in result.markers and (unstable := _instability(result)) is not None:
            yield result.claim("mmr", "deficient" if unstable else "proficient")
        if not result.markers & {*_PROTEINS, "mmr"}:
            continue
        is_lost = result.says(
            r"loss | lost | deficien\w+ | dmmr | mmrd | abnormal",
            r"intact | retained | retention | preserved | proficien\w+ | pmmr | mmrp | normal",
        )
        is_listed_under_loss = re.search(r"\b(?:loss|deficien\w+)\b", result.subject.before)
        if is_lost is None and not is_listed_under_loss and (result.markers & _PROTEINS or "protein" in result.words):
            present = result.says(
                r"express\w+ | stain(?:s|ing)?(?= for| is| in|$) | positive | present | (?<=\d) ?\(?\+\)?",
                "negative | absent",
            )
            present = False if result.subject.is_negated else present
            is_lost = None if present is None else not present
        if is_lost is None:
            is_open = result.subject.certainty in ("pending", "indeterminate") and not is_listed_under_loss
            unsettled |= bool(result.markers & _PROTEINS) and is_open
        elif is_lost and re.search(r"patchy|partial|focal|subclonal|heterogene|weak", result.words):
            unsettled = True
        else:
            stained.append(result.claim("mmr", "deficient" if is_lost else "proficient"))
            retained |= set() if is_lost else _PROTEINS if "mmr" in result.markers else result.markers
    latest = max((claim.revision for claim in stained), default=0)
    lost = [
        claim
        for claim in stained
        if claim.value == "deficient" and (claim.revision == latest or not {"pms2", "msh6"} <= retained)
    ]
    if lost:  # a summary that calls all the proteins normal is at odds with it
        summaries = (
            result
            for result in results
            if "mmr" in result.markers and result.says("normal | intact | proficient | pmmr", "abnormal")
        )
        yield from (
            result.claim("mmr", "proficient") for result in summaries if result.subject.sentence.revision == latest
        )
    if lost or (not unsettled and {"pms2", "msh6"} <= retained):
        yield from lost or stained[-1:]


def _instability(result: _Result) -> bool | None:
    high = result.find(r"msi[ -]?h(?:igh)? | high | unstable")
    if stable := result.find(r"mss | stable | stability | msi[ -]l | low(?! prob| likel)"):
        return None if all(word.is_negated for word in stable) else False
    if high:
        # "Low probability of MSI-H" is the usual remark on intact proteins, and no test of its own.
        return True if any(not word.is_negated for word in high) else False if high[0].certainty == "denied" else None
    if result.subject.certainty == "denied":
        return False
    return True if result.says(r"detected | present | positive", "negative") else None


def _pd_l1(sentences: list[Sentence]) -> Iterator[Claim]:
    for name, label in (("pd_l1_cps", "cps|combined positive score"), ("pd_l1_tps", "tps|tumou?r proportion score")):
        pattern = re.compile(
            rf"\b(?:{label})\)?[ :=]{{0,3}}(?:(?:of|is|was|score|approximately|about)[ :]+){{0,2}}(<|less than "
            rf"|[>≥]=?)? ?(\d{{1,3}})\b"
        )
        scores = [
            (mention, match)
            for mention in find_mentions(pattern, sentences)
            if (match := pattern.match(mention.text)) and mention.is_current and mention.certainty != "conditional"
        ]
        # A bound beside an exact score is the laboratory's cut-off.
        for mention, match in [(mention, match) for mention, match in scores if not match[1]] or scores[:1]:
            yield mention.claim(name, f"<{match[2]}" if match[1] in ("<", "less than ") else match[2], DESCRIBED)


def _claudin(results: list[_Result]) -> Iterator[Claim]:
    for result in (result for result in results if "cldn18" in result.markers):
        shares = list(result.find(r"(?<![≥>=])\d{1,3} ?%")) or result.find(r"\d{1,3} ?%")
        is_weak = re.search(r"\bweak|\b1 ?\+", result.words) and not re.search(
            r"moderate|strong|[23] ?\+", result.words
        )
        said = False if result.subject.is_negated else result.says("positive", "negative")
        if shares and said is not False:
            said = int(shares[0].text.rstrip(" %")) >= FEWEST_CLAUDIN_PERCENT and not is_weak
        if said is not None:
            yield result.claim("cldn18", "positive" if said else "negative")
