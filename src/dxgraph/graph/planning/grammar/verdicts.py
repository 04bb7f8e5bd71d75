"""What a sentence concludes from its criteria: this condition, its absence, a grade, or something else."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from dxgraph.graph.planning.criteria import Verdict as Reading
from dxgraph.graph.planning.grammar.tokens import VERBS, Tokens, find, has, strip, text_of, words_of
from dxgraph.graph.planning.words import any_of, key_words, same_stem

_FILLER = frozenset(
    key_words(
        "in on for and or with by at from to who when adult patient people criteria criterion definition diagnosis "
        "guideline protocol note local diagnostic threshold limit level two rule"
    )
)
_GRADED_TITLE = any_of(
    r"severity|grad(?:es?|ing)|stag(?:es|ing)|categor\w+|class(?:es|ification|ifying)?|phenotypes|bands?|"
    r"(?<=: )(?:phases?\b|(?:burden|extent|pattern|(?:sub)?type)$)|strat\w+|groups|types|tiers|zones|degrees?|"
    r"interpret\w+|(?:status|size)$"
)

_NAMES_A_VALUE = re.compile(
    r"(?i)(?:low|high|raised|elevated|reduced|prolonged|positive|abnormal) (?!risk)(.+?)(?: (?:in|on|for|after) .*)? ?"
)

_DEGREE = (
    r"(?:(?:very|moderately) )?(?:mild|moderate|severe|profound|marked(?! out| (?:un|as|by))|critical(?! care)|extreme|"
    r"minimal|"
    r"slight|massive|"
    r"life-threatening)(?:ly (?:(?!and\b|or\b)\w+ed|abnormal))?"
)
GRADE = any_of(
    r"(?:grade|stage|class|category|type(?! \d diab)|level|group|zone|tier|band|gold|step) "
    r"(?:[0-9]|[IV]{1,3}|[A-E])[a-c]?|"
    rf"{_DEGREE}(?:[ -]to[ -]{_DEGREE})?|"
    r"(?:very |extremely )?(?:low|intermediate|indeterminate|borderline|moderate|medium|"
    r"high)(?:[ -](?:risk|probability|grade|normal))?|"
    r"(?-i:[A-Z][1-5][ab]?)|normal|borderline|indeterminate|equivocal|optimal|underweight|overweight"
)

# In order of precedence, for "moderately abnormal" or "abnormal: suspect".
_READINGS: dict[Reading, re.Pattern[str]] = {
    "severe": any_of(r"severe(?:ly)?|moderate(?:ly)?|marked(?:ly)?|advanced|critical"),
    "borderline": any_of(r"borderline|uncertain|equivocal|indeterminate|intermediate|inconclusive|gr[ae]y zone"),
    "abnormal": any_of(
        r"abnormal(?:ly|ity|ities)?|patholog\w+|positive|raised|elevated|enlarged|dilated|reduced|impaired|"
        r"depressed|thinned|thin|thickened|prolonged|increased|decreased|mild(?:ly)?|fails?|high|low(?![ -]risk)|"
        r"signs?|supportive|sufficient"
    ),
    "suspect": any_of(r"suspici\w+|suggest(?:s|ive)?"),
    "normal": any_of(
        r"normal(?:ly)?|(?:therapeutic|target|safe|expected|desired|usual) (?:range|window)|healthy|"
        r"physiologic(?:al)?|negative|preserved|unremarkable|reassur(?:ing|ed)|acceptable|"
        r"reference (?:range|interval|values?)|adequate|satisfactory"
    ),
}
_READING_NOUN = any_of(r"results?|findings?|values?|signs?|limits|range|test|screen|only|too|here|zone|evidence")
_DIAGNOSIS = any_of(
    r"(?:^(?=the same (?:applies|goes|holds|is true))|(?<=has )|(?<=have )|(?<=carries )|(?<=does ))the same|"
    r"diagnos(?:is|e|es|ed|tic)|classification|definition|"
    r"criteri(?:a|on)|requirements?|th(?:e|is) (?:condition|syndrome|"
    r"disorder|label|term|name|"
    r"disease|pattern|rule|threshold|limit|cut-?off|triad)|qualif(?:y|ies)|eligible|positive|confirm(?:s|ed)|met|"
    r"(?:excludes?|rules?|invalidates?|precludes?|negates?) (?:it|this)|must be absent|(?:is|are) (?:excluded|"
    r"ineligible|exempt|left out|not included)|exclusions?|^exclude$|makes? (?:\w+ ){1,2}(?:ineligible|unsuitable)|"
    r"contraindicat\w+|fulfilled|satisfied|"
    r"this (?:pattern|condition|"
    r"finding|state)|(?:first|second|third|other|another) (?:route|way|is)|^counts|(?:not |also )counts?|counts(?= as|"
    r" towards)"
)
_BARE_VERDICT = re.compile(
    r"it|(?:defines|establishes|proves) it|(?:settles|clinches|decides) (?:it|the matter)|the (?:result|test|"
    r"screen) is (?:invalid|void)|"
    r"(?:(?:it|this|that|they|the (?:patient|person)) )?(?:(?:is|are|must|can|may|should|be|also|always|then|all|"
    r"both|each) )*"
    r"(?:(?:present|required|requires|needed|needs|necessary|enough|sufficient|suffices?|mandatory|obligatory|"
    r"compulsory|indispensable|"
    r"essential|"
    r"classified|defined|recognised|recognized|identified|established|made|declared|reported|considered|found|means|"
    r"exists|recorded|coded|assigned|applied|kept(?= for)|reserved|belongs|used|given|likely|probable|indicated|"
    r"applies|apply|hold|will do|seen|documented)"
    r"(?: (?:to|for|in|by|as|on|with|from|at|through|it|that|its|own|itself|alone|together|\w+ly|when|and .*|, .*))*)?"
)
ACTION = any_of(
    r"refer(?:s|red|ral|rals|able)?|send|sent|flag(?:s|ged)?|admit(?:ted)?|admission|escalat\w+|alert|activat\w+|"
    r"call|notify|triggers?"
)
_ABSENT = any_of(
    r"not|no(?! (?:further|other|more|need))|never|cannot|\w+n't|exclude[sd]?|rule[sd]? (?:\w+ ){0,2}out|unlikely|"
    r"(?:(?<=term is )|(?<=label is ))(?:dropped|removed)|inappropriate|ceases?|stops being|outside (?:the|"
    r"this) (?:definition|"
    r"category|criteria|diagnosis)|negates?|left out|lapses?|rejects?|"
    r"absent|ineligible|exempt|withh[eo]ld|against|invalidates?|precludes?|disqualif\w+|exclusions?|set aside|"
    r"contraindicat\w+|incompatible|inconsistent|invalid|void|rejected|abandoned|discarded|overturn\w+|cancel\w*|"
    r"(?:de)?bar(?:s|red)|unsuitable|(?<=is )(?:withdrawn|revoked|dismissed|ruled against)|"
    r"(?:another|a different|an alternative) diagnosis"
)
# Wording under which a limit is no criterion of the condition, unless the note's title uses the same word.
_ASIDE = any_of(
    r"target\w*|goals?|aim\w*|treat(?!\w* (?:\w+ ){0,2}as)\w*|therap\w+|doses?|dosing|prescrib\w+|avoid\w*|stop\w*|"
    r"discharg\w+|surgery|surgical|repair|intervention|prognos\w+|mortality|surviv\w+|outcomes?|deaths?|"
    r"risks?|predicts?|follow-up|repeat\w*|recheck\w*|monitor\w*|surveillance|resol\w+|recover\w+|remission|"
    r"control\w*|respon[ds]\w*|progress\w+|complicat\w+|emergency|common\w*|often|usual\w*|typical\w*|sometimes|"
    r"rare\w*|frequent\w*|most|many|some|affects?|prevalen\w+|studies|(?:one|a|validation) study|trials?(?! of)|series|"
    r"cohorts?|was|were|(?<!have )(?<!has )had|"
    r"former\w*|previous\w*|older (?:\w+ )?(?:guid\w+|definitions?|criteria|texts?)|no longer|"
    r"(?<!diagnosis is )(?<!label is )withdrawn|superseded|"
    r"historic\w+|(?<!be )(?<!is )used to|caus\w+|your|consider(?! (?:the|an?) (?:patient|person|child)|$)|"
    r"suspect(?:ed)?|"
    r"likel(?:ier|ihood)|more likely|"
    r"possible|tends?|associated|worse|danger\w*"
)
_DEFINES = any_of(
    r"the diagnosis|diagnos(?:ed|e)|defin(?:ed|es?)|(?:is|as) positive|criteri\w+ (?:is|are) met|labell?ed"
)
_OF_THE_PAST = any_of(
    r"was|were|former\w*|previous\w*|older|no longer|(?<!be )(?<!is )used to|historic\w+|some|often|usually|"
    r"consider(?! (?:the|an?) (?:patient|person|child)|$)|suspect|your|"
    r"resol\w+|remission|recover\w+|control\w*|respon[ds]\w*"
)
_DEFINING_LABEL = any_of(r"(?:when to )?diagnos\w+|definition|(?:diagnostic )?criteri\w+|threshold|what counts")
_ASIDE_HEADING = any_of(
    r"treatment|management|prognosis|follow-up|monitoring|complications?|targets?|therapy|outlook|epidemiology|"
    r"actions?|discharge|correction|risk|cause|next steps|aftercare|sources|references|differential|about this note|"
    r"whom? to (?:screen|test|check)|what to do|supportive|supporting|antidote|dosing|prevention|causes|risk factors|"
    r"related|other conditions|collection|technique|afterwards"
)
_NOT_ENOUGH = re.compile(
    r"\b(?:not|never|neither|cannot|n't|no (?:single|one|individual|particular)|none)\b.*\b(?:enough|sufficient|"
    r"suffice|required|needed|"
    r"necessary|necessarily|"
    r"excludes?|rule (?:\w+ ){0,2}out|obligatory|compulsory|mandatory|essential|indispensable|"
    r"(?<=of them )makes the diagnosis|part of|bears?|bearing|play)\b|^no(?:thing)? .* (?:is|are) (?:needed|required|"
    r"necessary)|\binsufficient\b|"
    r"\bneed not\b(?! (?:all|both|be both))|\bnot (?:hold up|delay|wait|postpone|hesitate)\b|\b(?:is|"
    r"are) (?:too )?(?:non-?specific|unreliable|misleading|irrelevant)\b|"
    r"\b(?:only|merely) (?:signals?|prompts?|raises?|hints?|calls? for|tells?)\b|\bno (?:\w+ )?(?:part|bearing|role|"
    r"value|place|weight|relevance)\b|\b(?:only|merely|just) (?:an? (?:hint|clue|pointer|guide)|suggest\w*)\b|"
    r"\bsupportive,? (?:but|only)|\bnot (?:one of|among|a criterion|proof|used for|relevant)|"
    r"\b(?:alone|on (?:its|their) own|by (?:itself|themselves)|in isolation|isolated)\b.*\b(?:not|never|cannot)\b|"
    r"\b(?:not|never|cannot|neither)\b.*\b(?:alone|on (?:its|their) own|(?:by|in) (?:itself|themselves)|in isolation)\b"
)

_A_FORM = any_of(r"disease|form|illness|attack|infection|injury|cases?|range|risk|band|class|category|grade|\w+ed")
_A_REASON = any_of(r"since|because|although|though|so that|so")

Role = Literal["names", "diagnoses", "acts", "reads", "other"]


class Topic:
    """The condition that a note is read for, under each name that the note or the user gives it."""

    def __init__(self, names: Iterable[str], *, is_mentioned_only: bool = False) -> None:
        self.names = list(names)
        self.is_mentioned_only = is_mentioned_only  # the note is about something else
        parts = [re.split(r"[:(),]| — | (?:in|on|for|by|after) ", name) for name in self.names]
        self._parts = [words for own in parts for part in own if (words := self._content(part))]
        self._own_parts = [words for own in parts if (words := self._content(own[0]))]
        self._words = {word for words in self._parts for word in words}
        self.is_graded = any(_GRADED_TITLE.search(name) for name in self.names)

    @staticmethod
    def _content(text: str) -> list[str]:
        return [word for word in key_words(text) if word not in _FILLER]

    def has_word(self, text: str) -> bool:
        words = self._content(text)
        return bool(words) and all(any(same_stem(word, own) for own in self._words) for word in words)

    def share(self, text: str) -> float:
        """Return how much of one of the condition's names the text holds, from 0 to 1."""
        words = key_words(text)
        found = ([any(same_stem(own, word) for word in words) for own in part] for part in self._parts)
        return max((sum(hits) / len(hits) for hits in found), default=0)

    def opens_with(self, text: str) -> bool:
        """Say whether the text holds the condition's own name, and not only its title's "by X" or ": Y"."""
        words = key_words(text)
        return any(all(any(same_stem(own, word) for word in words) for own in part) for part in self._own_parts)

    def quantity(self) -> str:
        """Return what a title such as "Carotid stenosis: grades" or "Low HDL" says is measured, or nothing."""
        title, *others = re.split(r": ?|\(", self.names[-1])
        raised = next(filter(None, map(_NAMES_A_VALUE.fullmatch, (title, *others))), None)
        words = _GRADED_TITLE.sub("", title) if self.is_graded else raised[1] if raised else ""
        return re.sub(r"(?i)^\s*of ", "", words).strip()

    def abbreviations(self) -> list[str]:
        """Return the initials of what the title says is measured: ESR for "Raised erythrocyte sedimentation rate"."""
        words = self.quantity().split()
        return ["".join(word[0] for word in words).upper()] if len(words) > 2 else []

    def side(self) -> str:
        """Return "high" for a name such as "hyperkalaemia", "low" for "hypokalaemia", or nothing."""
        found = re.match(r"(?i)(?P<high>hyper|raised |elevated |increased )|hypo|reduced ", "".join(self.names[:1]))
        return "" if not found else "high" if found["high"] else "low"

    def is_opposite(self, word: str) -> bool:
        """Say whether a word denies the first of the condition's name, as "abnormal" does "Normal spirometry"."""
        return any(
            re.fullmatch(rf"(?:ab|in|un|non-?){re.escape(name.lower().partition(' ')[0])}", word)
            for name in self.names[:1]
        )

    def is_name(self, text: str) -> bool:
        """Say whether the text is one of the condition's names and no more."""
        return self.has_word(text) and self.opens_with(text)

    def is_defining_label(self, label: str) -> bool:
        """Say whether a label heads the criteria. "When to refer" does so only in a note on referral."""
        action = re.fullmatch(r"(?i)when to (\w+)", label)
        return bool(_DEFINING_LABEL.fullmatch(label) or (action and self.has_word(action[1])))

    def is_aside(self, text: str) -> bool:
        return any(not self.has_word(cue) for cue in _ASIDE.findall(text))

    def is_aside_heading(self, heading: str) -> bool:
        is_definition = re.search(r"(?i)diagnos|criteri|definition", heading) and "ifferential" not in heading
        return not is_definition and any(not self.has_word(cue) for cue in _ASIDE_HEADING.findall(heading))


@dataclass(frozen=True)
class Verdict:
    """`role` says how it bears on the condition: it names it, speaks of "the diagnosis", acts, or reads a value."""

    role: Role
    is_denied: bool = False
    grade: str | None = None
    reading: Reading | None = None
    is_aside: bool = False
    share: float = 0
    is_past: bool = False  # it reports what was, or what others do


def says_not_enough(text: str) -> bool:
    """Say whether a sentence only denies that something decides, as "Fever alone is not enough" does."""
    return bool(_NOT_ENOUGH.search(text.lower()))


def reading_of(text: str) -> Reading | None:
    return next((reading for reading, words in _READINGS.items() if words.search(text)), None)


def read_verdict(tokens: Tokens, topic: Topic) -> Verdict:
    """Classify the words that stand opposite a sentence's criteria."""
    reason = next((at for at, token in enumerate(tokens) if at > 1 and _A_REASON.fullmatch(token.text)), len(tokens))
    tokens = strip(tokens[:reason])
    # What follows ", and" or a colon is advice that comes with the verdict.
    end = next(
        (at for at, token in enumerate(tokens[1:], 1) if token.kind in ("and", "plus", "comment", "without")),
        len(tokens),
    )
    opening = text_of(tokens[:end])
    head = tokens[:end] if topic.share(opening) or reading_of(opening) or ACTION.search(opening) else tokens
    text, plain = text_of(head), words_of(head)
    main = words_of(head[: find(head, "comma")])  # a "no" after its comma does not turn a verdict round
    is_whole = has(head[:1], *VERBS) and (topic.share(main) >= 0.5 or _DIAGNOSIS.search(main))
    share, reading = topic.share(text), reading_of(plain)
    grades = [grade for grade in GRADE.findall(text) if not topic.has_word(grade.split("ly ")[0]) or topic.is_graded]
    grades = [
        grade
        for grade in grades
        if topic.is_graded or not re.search(rf"(?i)^(?=low |high ){grade} (?!risk|prob)[a-z]+ [a-z]", text)
    ]
    grades = [
        grade
        for grade in grades
        if len(grade) > 3 or topic.is_graded or not re.search(rf"(?:free|total|serum) {grade}", text)
    ]
    grades = [grade for grade in grades if topic.is_graded or not _describes_a_finding(grade, head, topic)]
    grades = [grade for grade in grades if topic.is_graded or grade != topic.side()]
    grades = [] if re.search(rf"{_DEGREE} or {_DEGREE}", plain) else grades  # it names no one class
    is_denied = any(not topic.has_word(word) for word in _ABSENT.findall(main if is_whole else plain))
    is_opposite = any(map(topic.is_opposite, re.findall(r"[\w-]+", main)))
    is_denied ^= is_opposite
    role: Role
    if topic.has_word("deficiency") and re.search(r"\b(?:sufficient|replete)\b(?! on| by| for the| to)", plain):
        reading = "normal"
    is_low_risk = topic.has_word("high") and not topic.is_graded and re.fullmatch(r"(?!.*high).*low[ -]risk.*", plain)
    if is_low_risk or (reading == "normal" and not any(map(topic.has_word, _READINGS["normal"].findall(plain)))):
        is_denied, role = not is_denied, "reads"
    elif (
        is_opposite or share >= 0.5 or (share and (_DIAGNOSIS.search(plain) or reading)) or _names_by_head(plain, topic)
    ):
        role = "names"
    elif (_DIAGNOSIS.search(plain) and not _names_another(plain)) or (plain and _BARE_VERDICT.fullmatch(plain)):
        role = "diagnoses"
    elif ACTION.search(plain):
        role = "acts"
    else:
        role = "reads" if reading and _only_reads(head, topic) else "other"
    is_firm = _DEFINES.search(plain) and not _OF_THE_PAST.search(plain) and role in ("names", "diagnoses")
    told = words_of(head[: find(head, "comment") or len(head)])
    is_ended = role == "diagnoses" and re.search(r"no longer (?:appl|hold|stand)", plain)
    is_aside = topic.is_aside(told) and not (is_firm or is_ended) and not (reading == "normal" and "range" in plain)
    return Verdict(
        role, is_denied, grades[0] if grades else None, reading, is_aside, share, bool(_OF_THE_PAST.search(told))
    )


def _describes_a_finding(grade: str, tokens: Tokens, topic: Topic) -> bool:
    """Whether a word of degree belongs to a finding that follows the verb, as in "its signs are marked acidosis"."""
    is_last = len(tokens) > 3 and tokens[-2].text == grade and tokens[-1].kind == "word"
    return is_last and not (topic.is_name(tokens[-1].text) or _A_FORM.fullmatch(tokens[-1].text))


def _only_reads(tokens: Tokens, topic: Topic) -> bool:
    """ "Is low" reads a value, and "suggests a low output" names something else."""
    words = [token for token in tokens if token.kind != "brackets"]
    last = max(
        at for at, token in enumerate(words) if reading_of(token.word) or reading_of(words_of(words[at : at + 2]))
    )
    following = words[last + 1 : last + 2]
    is_subject = not any(token.kind in VERBS for token in words[:last])
    return (
        is_subject or not following or following[0].kind != "word" or bool(_READING_NOUN.fullmatch(following[0].text))
    )


def _names_by_head(text: str, topic: Topic) -> bool:
    """ "The fluid is an exudate" names an exudative pleural effusion."""
    subject, _, predicate = text.partition(" is ")
    if topic.has_word(subject) and predicate and _BARE_VERDICT.fullmatch(predicate):  # "Dilatation is reported"
        return True
    return any(len(word) > 4 and topic.has_word(word) for word in re.findall(r"[\w-]+", text)[-2:])


def _names_another(text: str) -> bool:
    """ "Sepsis is diagnosed" and "the diagnosis of sepsis" are about sepsis, whatever the note is about."""
    subject = re.match(
        r"(?!(?:the|it|this|a|an|they|patients?|all|both|any)\b)[\w -]+ (?:is|are|can be) (?:\w+ )?(?:diagnosed|"
        r"confirmed)",
        text,
    )
    is_called = re.match(r"the (?:term|name|label) is (?!\w+ed\b|with|not|given|kept|for|only)\w+$", text)
    return bool(
        subject or is_called or re.search(r"\b(?:diagnos(?:is|tic) of|diagnoses?|confirms) (?!the|it\b|this)\w", text)
    )
