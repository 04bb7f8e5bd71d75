"""What a note says beside its definition. Whatever could bear on the rule, and was not read into it, is refused."""

import re
from collections.abc import Collection

from dxgraph.core.rules import And, Fact, Rule, criteria, subterms
from dxgraph.graph.planning.grammar.complements import falls_short
from dxgraph.graph.planning.grammar.counts import count_in
from dxgraph.graph.planning.grammar.cues import has_count
from dxgraph.graph.planning.grammar.drafts import EVERYONE, Measure, Reference, limit_values, terms_of
from dxgraph.graph.planning.grammar.groups import PERSON
from dxgraph.graph.planning.grammar.note import Claim, Listing, Note, Refusal, Sentence
from dxgraph.graph.planning.grammar.tokens import VERBS, has, has_limit, is_command, split, tokenise, words_of
from dxgraph.graph.planning.grammar.verdicts import says_not_enough
from dxgraph.graph.planning.words import any_of, key_words, same_stem

# A sentence bears on the rule if it speaks of the diagnosis, and has a word that denies, demands or adds.
_THE_DIAGNOSIS = any_of(
    r"diagnos(?:is|ed|e)|definition|criteri(?:a|on)|label\w*|(?:the|this) (?:term|name|rule|pathway|condition)|"
    r"qualif\w+|(?:in)?eligible|counts?(?= as|$|[,;])|\w+s? it(?= out|$|[,;])"
)
_DENIES = any_of(
    r"not|never|nor|\w+n't|unless|except|instead|rather than|outside|out|off|against|another|different|elsewhere|"
    r"something else|exclu\w+|(?:in|un)\w+(?:ble|ate|lid)|with(?:h[eo]ld|draw\w*)|"
    r"(?:dis|over|pre)(?:qual|rule|ride|clu)\w+"
)
_DEMANDS = any_of(
    r"must|only|provided|requir\w+|mandatory|essential|obligatory|prerequisite|reserved|restricted|confined"
)
_ADDS = any_of(
    r"also|too|as well|equally|likewise|alternative(?:ly)?|on its own|by itself|in its own right|suffices?|enough"
)
_FOR_SOME = any_of(
    r"limit|threshold|cut-? ?off|figure|instead|accepted|allowed|enough|suffic\w+|applies|qualifies|counts|"
    r"corresponding|exception|else"
)
_IS_BESIDE_THE_POINT = re.compile(
    r"\bnot (?:be )?(?:count\w*|a diagnosis|alter|change|affect|used to|(?:a )?criteri\w+)\b(?!.* (?:if|when|in) )|"
    r"\buntil\b|^only the (?:last|highest|top) (?:group|band|class|category)\b"
)
# Whatever its verbs, a clause of one of these shapes puts a condition on something that was said before.
_ADDS_A_FINDING = re.compile(
    r"\b(?:must|has to|have to) (?:also |still )?(?:have|show|include|demonstrate|reveal|"
    r"be (?:present|shown|found|seen|met by))\b(?! been)|"
    r"\bthere (?:must|has to|should|needs to)\b|^(?:and|or|but|unless|provided|plus) |"
    rf"\b(?:not|never|no longer)\b.* (?:to|for|in) (?:an? |any )?(?:\w+ )?(?:{PERSON.pattern}) "
    r"(?:with|who|whose|taking|on)\b|"
    r"^(?:it|this|they) (?!is called an? ).*\b(?:not|never|no longer|only|also)\b.*\b(?:if|when|unless)\b"
)
_FAILS_TO_QUALIFY = re.compile(
    r" (?:who|that|which) (?:do|does|did) not (?:yet |quite )?(?:qualify|(?:meet|fulfil|satisfy) (?:the|these|"
    r"this) \w+)|"
    r" (?:once|when|after|as soon as) the (?:criteria|diagnosis) (?:is|are|ha\w+ been) (?:met|satisfied|made|confirmed)"
)
_DECIDES_THE_CASE = re.compile(
    r"^(?:(?:should|must|will|each|all) )?(?!(?:is|are|has|have|do|does|may|can)\b)[a-z]+ "
    r"(?:the (?:patient|person|child|woman|man|baby|case)|you) (?:in|into|out|outside|from|off|back)\b"
)
_FURTHERMORE = re.compile(r"(?:in addition|additionally|furthermore|on top of (?:this|that))\b")
_IS_ENOUGH_ALONE = any_of(r"in (?:its|their) own right|(?:any|each|either) of which")
_UNCLEAR = "it is not clear how this bears on the diagnosis"
_COUNTS = re.compile(r"\b(?:any|at least) (?:two|three|four|five|\d) of (?:the|these)\b")
_SOME_OF = re.compile(
    r"\b(two|three|four|five) of (?:the |these )?(three|four|five|six|seven|eight)\b(?! (?:\w+ )?(?:samples|readings|"
    r"days|occasions|measurements))"
)
_LINKS = any_of(r"must|required|only if|only when|counted|qualif\w+")
_REFERS_BACK = any_of(r"do(?:ing)? so|(?:the|this|that) (?:diagnosis|label|term)|elsewhere")
_ASKS_FOR = any_of(
    r"must|requir\w+|need\w*|ha(?:s|ve)|should|first|start|begin|entry|only|(?:is|are) (?:at least|over|above|below|"
    r"under|[<>≥≤]?\d\S*)"
)
_TAKES_UP = any_of(
    r"also|too|then|such|these|those|them|they|both|either|as well|in addition|even|still|otherwise|instead|other|"
    r"that \w+,"
)
_WORK_UP = any_of(r"(?:be|is|are) (?:offered|tested|checked|measured|screened|requested|done|performed|given|started)")
_DESCRIBES = any_of(
    r"seldom|(?:becomes?|more|less) likely|can(?! not| only| be (?:made|diagnosed))|could|\d+% of \w+|often|usually|"
    r"commonly|typical(?:ly)?|classic(?:al)?(?:ly)?|characteristically|sometimes|"
    r"rarely|many|most|some|may|might|was|were|(?:half|third|quarter|minority) of (?:all )?(?:cases|patients)"
)


def check_leftovers(note: Note, rule: Rule, claims: Collection[Claim], used: Collection[Sentence]) -> None:
    """Raise Refusal if a claim, sentence or list that the rule did not draw on might change it."""
    places = {sentence.place for sentence in used}
    listed = {listing.sentence.place for listing in note.listings if listing.inline} & places
    share = max(claim.statement.verdict.share for claim in claims)  # how fully the definition names the condition
    _check_count(note, rule, used)
    for claim in note.claims:
        if (
            claim in claims
            or claim.is_implied
            or claim.grade
            or claim.sentence.is_aside
            or claim.sentence.place in listed
            or (claim.sentence in used and all(other.sentence is not claim.sentence for other in claims))
        ):
            continue
        if reason := _limit_left(note, rule, claim, used, share) or _finding_left(claim, used, share):
            raise Refusal(reason, claim.sentence)
    for listing in note.listings:
        if listing.sentence.place not in places and _is_criteria(note, listing):
            raise Refusal("it is not clear how this list bears on the diagnosis", listing.sentence)
    for sentence in note.sentences:
        if sentence.place not in places and not sentence.is_aside and _may_bear(note, rule, sentence, used):
            raise Refusal("it seems to bear on the diagnosis, and is not understood", sentence)


def _check_count(note: Note, rule: Rule, used: Collection[Sentence]) -> None:
    """Refuse a rule that takes any one of a list, or all of it, where the note says that some number is enough."""
    lists = [listing for listing in note.listings if listing.sentence in used]
    if has_count(rule):
        return
    has_score = any((term.bounds.unit or "point").startswith("point") for term in terms_of(rule, Measure))
    for sentence in note.sentences:
        share = _SOME_OF.search(sentence.words)
        is_scored = (sentence in used or not (has_score or sentence.is_aside)) and re.search(
            r"\b(?:one|1) point\b", sentence.words
        )
        if is_scored or (share and sentence in used and share[1] != share[2]):
            raise Refusal("it is not clear which criteria it counts", sentence)
    if not lists:
        return
    for claim in note.claims:  # "Three or more put the patient at risk"
        count = getattr(claim.statement.rule, "count", None)
        is_open_ended = has(claim.statement.stated[:1], "limit") and not (
            claim.sentence.is_aside or claim.statement.verdict.is_denied
        )
        if isinstance(count, int) and count > 1 and is_open_ended and claim.sentence not in used and type(rule) is And:
            raise Refusal("it is not clear which criteria it counts", claim.sentence)
    longest = max(len(listing.entries or split(listing.inline, "comma", "semicolon", "and")) for listing in lists)
    for sentence in note.sentences:
        if not sentence.is_aside and (count_in([sentence]) or longest) < longest:
            raise Refusal("it is not clear which criteria it counts", sentence)


def check_no_class_is_left(note: Note, scale: Rule, graded: Collection[Claim]) -> None:
    """Raise Refusal if a limit on the scale stands among its classes, and was not read as one."""
    units = {term.bounds.unit for term in terms_of(scale, Measure)} - {None}
    numbers = limit_values(scale)
    for sentence in {claim.sentence for claim in graded if not claim.grade}:
        for token in sentence.tokens:
            is_alike = token.kind == "limit" and token.bounds and token.bounds.unit in units
            if is_alike and token.bounds and not numbers >= {value for _, value in token.bounds.ends}:
                raise Refusal(f"it is not clear which class “{token.text}” is", sentence)


def _limit_left(note: Note, rule: Rule, claim: Claim, used: Collection[Sentence], share: float) -> str:
    """Why an unused limit cannot be passed over. Beside the definition, it must be shown to be about something else."""
    statement, verdict, words = claim.statement, claim.statement.verdict, claim.statement.words
    tokens = [*statement.stated, *(statement.said if statement.rule is None else ())]
    limits = [token.bounds for token in tokens if token.bounds and (token.kind == "limit" or token.bounds.unit)]
    limits += [
        token.bounds for outer in statement.stated for token in outer.inner if token.kind == "limit" and token.bounds
    ]
    is_dismissed = says_not_enough(words) and (verdict.is_denied or "only" in words or verdict.role == "other")
    if not limits or is_dismissed or re.search(r"(?:^there is|to|in) more than one ", words):
        return ""
    if has_count(rule) and not re.search(r"\d", words) and not (verdict.share == 1 or statement.setting):
        return ""  # "Those with one or two are at risk" speaks of those who fall short of the count
    if re.match(r"(?:the (?:last|latter|former)|these) (?:is|are|may|can)\b", words):
        return "it explains a part of the definition, and is not understood"
    if statement.rule is None and claim.sentence in used and not is_command(statement.said):
        return statement.problem or _UNCLEAR
    is_aside = verdict.is_aside or (note.topic.is_aside(words.partition(": ")[0]) and not verdict.share)
    is_listed = statement.form == "concludes" and any(
        type(term) is Fact for term in subterms(statement.rule or EVERYONE)
    )
    if (
        is_listed
        and _REFERS_BACK.search(words_of(statement.said))
        and not (says_not_enough(words) or _DESCRIBES.search(words))
    ):
        return _UNCLEAR
    if is_aside or verdict.is_denied or verdict.grade or _DESCRIBES.search(words):
        return ""
    if (
        verdict.role == "other"
        and _WORK_UP.search(words_of(statement.said))
        and not (statement.group or statement.setting)
    ):
        return ""
    beside = [sentence for sentence in used if sentence.paragraph == claim.sentence.paragraph]
    units = {term.bounds.unit for term in terms_of(rule, Measure)} - {None}
    is_alike = any(bounds.unit in units or bounds.points_to for bounds in limits)
    is_for_some = statement.group or statement.setting or "exception" in words or "else" in claim.sentence.words
    has_outcome = verdict.role in ("names", "diagnoses", "reads") or _FOR_SOME.search(words)
    is_alike = is_alike and not (note.listings and all(bounds.points_to for bounds in limits))  # it announces a table
    if is_alike and is_for_some and (has_outcome or beside):
        return "it seems to give another limit for some patients, and is not understood"
    numbers = limit_values(rule)
    is_new = not all(numbers & {value for _, value in bounds.ends} for bounds in limits if bounds.ends)
    is_new = is_new or any(bounds.unit and bounds.unit not in units for bounds in limits)
    is_same_verdict = verdict.role == "diagnoses" or (verdict.role == "names" and verdict.share >= share)
    if (
        is_alike
        and is_new
        and not note.awards
        and (is_same_verdict or (statement.rule is None and beside and not is_command(statement.said)))
    ):
        return "it seems to give another limit for the diagnosis, and is not understood"
    if is_new and verdict.role == "names" and verdict.share > share and not note.awards:
        return "it seems to state the criteria, and is not understood"
    if is_command(claim.sentence.tokens) and claim.sentence not in used and verdict.role == "other":
        return ""  # a step of the procedure
    if _WORK_UP.search(words_of(statement.said)) or (not is_new and any(bounds.ends for bounds in limits)):
        return ""
    if not any(bounds.ends for bounds in limits) or is_command(statement.said) or note.awards:
        return ""
    if share and _stands_alone(claim, used):
        return ""
    if beside:
        is_before = any(sentence.place >= claim.sentence.place for sentence in beside)
        is_own = (
            verdict.role in ("reads", "diagnoses", "acts") or not (is_before or statement.is_bare) or " too " in words
        )
        is_linked = _LINKS.search(words) or not any(terms_of(rule, Measure))
        return _UNCLEAR if is_linked or (has(statement.stated, "limit") and not is_own) else ""
    is_fragment = statement.form == "plain" and not has(claim.sentence.tokens, *VERBS)
    is_fragment = is_fragment and not re.search(
        r"\d\S* (?:\S+ )?[a-z]{4,}s (?:to|an?|the|with) ", words
    )  # an unlisted verb
    is_term = words_of(statement.said[-1:]) == "means" and any(
        statement.said[-2].word in sentence.words for sentence in used
    )
    is_first = (
        verdict.share > 0
        and verdict.role == "names"
        and all(sentence.place > claim.sentence.place for sentence in used)
    )
    return _UNCLEAR if is_fragment or is_term or is_first else ""


def _stands_alone(claim: Claim, used: Collection[Sentence]) -> bool:
    """Whether a definition that names its condition takes nothing up from an earlier claim, which demands nothing."""
    is_earlier = all(sentence.place > claim.sentence.place for sentence in used)
    is_neutral = claim.statement.verdict.role == "other" and not _ASKS_FOR.search(claim.sentence.words)
    is_full = all(has_limit(sentence.tokens) and not _TAKES_UP.search(sentence.words) for sentence in used)
    return is_earlier and is_neutral and is_full


def _finding_left(claim: Claim, used: Collection[Sentence], share: float) -> str:
    """Why an unused claim without a limit cannot be passed over, or nothing if it can."""
    statement, words = claim.statement, claim.statement.words
    if statement.verdict.is_denied or statement.verdict.is_aside or statement.rule is None or says_not_enough(words):
        return ""
    is_beside = any(sentence.paragraph == claim.sentence.paragraph for sentence in used)
    if share == 1 and statement.verdict.role == "other" and not statement.is_bare:
        is_beside = is_beside and any(sentence.place < claim.sentence.place for sentence in used)
    facts = list(terms_of(statement.rule, Fact))
    is_person = re.search(rf"(?:{PERSON.pattern}) (?:with|who)\b", words_of(statement.stated)) or statement.form == "if"
    is_listing = len(facts) > 1 and is_person and not (_DESCRIBES.search(words) or statement.has_criteria)
    if (
        is_beside
        and is_listing
        and claim.sentence not in used
        and (statement.verdict.role != "other" or not is_command(statement.said))
    ):
        return _UNCLEAR
    if claim.sentence in used:
        is_reported = statement.is_bare and re.match(r"(?:the \w+|she|he|they) (?:has|have|shows?|reports?)\b", words)
        return _UNCLEAR if is_reported and not statement.has_criteria else ""
    is_widened = any(
        sentence.place == claim.sentence.place + 1 and re.match(r"even |.*\b(?:still|also|too)\b", sentence.words)
        for sentence in used
    )
    is_order = statement.form == "if" and is_command(statement.said) and "only" not in words
    is_counted = isinstance(statement.rule, Reference) and _COUNTS.search(words)
    return _UNCLEAR if (is_widened and is_order) or is_counted else ""


def _is_criteria(note: Note, listing: Listing) -> bool:
    """Whether a list's title demands or denies, and its entries are no advice."""
    is_titled = _DEMANDS.search(listing.lead) or _DENIES.search(listing.lead) or _THE_DIAGNOSIS.search(listing.lead)
    header = "".join(listing.sentence.citation.quote.splitlines()[:1])
    if header.startswith("|") and note.topic.is_aside_heading(header):
        return False  # a table of what to do
    has_limits = not note.topic.is_aside(f"{listing.lead} {header}") and any(
        has_limit(tokenise(entry.text)) and not entry.text.endswith(".") for entry in listing.entries
    )
    is_sibling = len(note.listings) > 1 and not note.topic.is_aside(listing.lead) and len(listing.lead.split()) < 4
    is_advice = any(is_command(tokenise(entry.text)) for entry in listing.entries)
    return bool(
        listing.entries
        and (is_titled or has_limits or is_sibling)
        and not (is_advice or listing.sentence.is_aside or says_not_enough(listing.lead))
    )


def _may_bear(note: Note, rule: Rule, sentence: Sentence, used: Collection[Sentence]) -> bool:
    if sentence.citation.quote.rstrip("*_ ").endswith("?") or falls_short(sentence.words):
        return False
    if not (says_not_enough(sentence.words) or _DESCRIBES.search(sentence.words)):
        concluding = [claim.statement for claim in note.claims if claim.sentence is sentence]
        if any(own.form == "concludes" and _DECIDES_THE_CASE.match(words_of(own.said)) for own in concluding):
            return True
        follows = any(other.place + 1 == sentence.place for other in used)
        if follows and _FURTHERMORE.match(sentence.words) and not note.topic.is_aside(sentence.words):
            return True
    if (
        _IS_ENOUGH_ALONE.search(sentence.words)
        and not says_not_enough(sentence.words)
        and has(sentence.tokens, "or")
        and not note.listings
    ):
        return True
    is_counted = _COUNTS.search(sentence.words)
    if is_counted and not has_count(rule):
        return True
    if re.match(r"(?:each|all|both|every)\b(?! patient)", sentence.words) and len(sentence.tokens) < 9:
        return False  # "Each of these must be present"
    known = {"score", *(word for term in criteria(rule) for word in key_words(term.name))}
    if _restates(note, sentence, used):
        return False
    if _IS_BESIDE_THE_POINT.search(sentence.words):
        return False
    words = _FAILS_TO_QUALIFY.sub("", sentence.words)
    for clause in re.split(r"; |, (?:and|but|so) |, (?:because|since|which|although|though) ", words):
        refers = _THE_DIAGNOSIS.search(clause) or note.topic.opens_with(clause)
        is_near = any(abs(sentence.paragraph - other.paragraph) < 2 for other in used)
        if is_near and _ADDS_A_FINDING.search(clause) and not (says_not_enough(clause) or _DESCRIBES.search(clause)):
            return True
        if note.awards and re.search(
            r"\b(?:add|subtract|deduct|take|adds|scores|earns)\b (?:\w+ )?(?:\d|one|two|three)(?: points?)? "
            r"(?:for|if|when)\b|^(?:\d|one|two|three) points?\b(?! or)",
            clause,
        ):
            return True
        is_barred = re.search(
            r"\bmust (?:\w+ ){1,2}no\b|\bmust (?:all |both |each )?be (?:absent|excluded|ruled out)", clause
        )
        is_barred = is_barred or re.search(r"^(?!any |each |either ).*\brules? (?:it|this|the \w+) out\b", clause)
        if is_barred and not says_not_enough(clause):
            return True
        if not refers or says_not_enough(clause) or _DESCRIBES.search(sentence.words.partition(clause)[0] + clause):
            continue
        is_later = any(sentence.place > other.place for other in used)
        is_demanded = _DEMANDS.search(clause) and (is_later or not re.search(r"\bonly (?:by|on)\b", clause))
        if re.search(r"\bdiagnosis (?:does|need) not\b(?! (?:apply|hold|stand))", clause):
            continue
        is_changed = is_demanded or (is_later and (_DENIES.search(clause) or _ADDS.search(clause)))
        if is_changed and _names_a_finding(note, sentence, known):
            return True
    return False


def _restates(note: Note, sentence: Sentence, used: Collection[Sentence]) -> bool:
    """Whether it only says that one of the criteria is not the whole: "Dilatation in a well patient is not X"."""
    claims = [claim.statement for claim in note.claims if claim.sentence is sentence]
    if len(claims) != 1 or claims[0].form != "concludes" or not re.match(r"(?:is|are) not", words_of(claims[0].said)):
        return False
    subject = next((token.word for token in claims[0].stated if token.kind != "article"), "")
    return not PERSON.fullmatch(subject) and any(
        same_stem(subject, token.word) for other in used for token in other.tokens if token.kind in ("word", "verb")
    )


def _names_a_finding(note: Note, sentence: Sentence, known: set[str]) -> bool:
    """Whether a sentence puts forward something that the rule does not hold, and does not only restate it."""
    claims = [claim.statement for claim in note.claims if claim.sentence.place == sentence.place]
    claims = [
        statement for statement in claims if statement.verdict.role != "other" or statement.verdict.is_denied
    ] or claims[:1]
    if not claims:
        return True
    if any(statement.rule is None for statement in claims):
        return has(sentence.tokens, "with", "if", "unless", "provided", "without") or has_limit(sentence.tokens)
    for statement in claims:
        is_finding = (
            statement.form in ("if", "concludes")
            or re.search(rf"(?:{PERSON.pattern}) (?:with|who)\b", statement.words)
            or words_of(statement.said[-1:]) in ("in", "by", "for", "to")
            or (statement.verdict.is_denied and is_command(statement.said) and has(statement.stated, "prep"))
        )
        terms = [term for term in criteria(statement.rule or EVERYONE) if not isinstance(term, Reference)]
        if is_finding and any(term.name and not known & set(key_words(term.name)) for term in terms):
            return True
    return False
