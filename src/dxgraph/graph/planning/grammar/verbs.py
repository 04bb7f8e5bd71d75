"""Which words of a sentence are its verbs. A word's place decides; the lists only settle what its place leaves open."""

import re
from collections.abc import Sequence
from functools import lru_cache

# General English, with no word of any disease. A verb that is not here is still found before a determiner.
_ONLY_VERBS = frozenset(
    """
    accept accompany accumulate achieve acquire activate add adjust administer admit adopt advise affect agree allocate
    allot allow alter announce appear apply argue arise arrange arrive ask assess assign assume attain attend attract
    avoid await bear become begin behave believe belong betray bring calculate carry categorise categorize catheterise
    catheterize characterise characterize choose classify clinch coexist coincide collect combine come commence compare
    complain complicate comprise compute conclude confer confirm consider consist constitute contain continue contribute
    convert correct correspond declare decompress deduct deem define demonstrate denote deny depend derive describe
    deserve designate detect determine develop diagnose dialyse differ disagree disappear discuss disqualify distinguish
    divide earn eliminate emerge enable ensure enter escalate establish evaluate examine exceed exclude exhibit exist
    expect explain express extend fail feed feel find follow forbid fulfil fulfill genotype get give go grow happen hear
    identify ignore imply improve include indicate inform infuse initiate insist interpret intubate invalidate
    investigate involve justify keep know leave let lie lose maintain make manage mandate mean meet merit mimic miss
    multiply necessitate negate notify observe obtain occur omit operate overrule perform persist place preclude predict
    predispose prefer prescribe prevent proceed produce prohibit prove provide put qualify raise receive recognise
    recognize recommend reduce refer reflect regard reject rely remain remember remove replace represent require reserve
    resolve respond restrict reveal satisfy say secure see seek seem select send serve settle show signify speak specify
    subtract suffer suffice suggest summon supervene suppose take tell tend think titrate tolerate transfuse treat turn
    undergo verify want warrant weigh widen withhold worsen write
    """.split()  # noqa: SIM905
)
_ALSO_NOUNS = frozenset(
    """
    account aim alert amount answer average award bar base book call cancel cause change check class climb code complete
    count cover demand dip discharge display document draw drop end equal estimate experience fall favor favour fit flag
    form grade group hold increase issue label last lead limit list look mark match measure monitor name need note offer
    open order pass permit phone point present prompt range rank rate reach read record repeat report request rest
    result return review rise rule run scan score screen set signal sit span stage stand start state stay stop suit sum
    support suspect term test tick total trigger use view wait watch work yield
    """.split()  # noqa: SIM905
)
_IRREGULAR = (
    r"made|met|given|taken|seen|shown|found|held|kept|known|said|set|sent|put|done|drawn|felt|read|risen|fallen|gone|"
    r"begun|shrunk|sunk|written|borne|proven|lost|told|thought|withheld|led|grown|chosen|undergone|become|come|left|"
    r"heard|run"
)
PARTICIPLE = re.compile(rf"[a-z-]+[^e]ed|{_IRREGULAR}")
ADVERB = re.compile(
    r"[a-z]+ly(?<!likely)(?<!aly)(?<!ply)(?<!^rely)(?<!family)(?<!daily)(?<!early)(?<!elderly)(?<!weekly)|also|then|"
    r"still|"
    r"only|therefore|now|here|best|thus|always|often|already|ever|however|instead|sometimes|just|too|again|"
    r"nevertheless",
    re.IGNORECASE,
)
_FLOATING = ("both", "all", "each", "alone", "together", "either", "itself", "first")
_OBJECT = re.compile(r"an?|the|th(?:is|ese|em|ose)|its?|their|his|her|(?:any|every)(?:one|body)?|both|either|all|no")
_SUBJECT = ("we", "they", "you", "who", "he", "she")
_A_PERIOD = re.compile(r"day|night|week|month|year|minute|hour")
_STARTS_A_CLAUSE = ("if", "unless", "provided", "semicolon", "colon", "comment")

Word = tuple[str, str]  # its kind, and its text


def verbs_in(words: Sequence[Word], *, is_sentence: bool) -> set[int]:
    """Return the places of the open-class words that are verbs. A fragment, such as a list's item, needs none."""
    kinds, texts = [kind for kind, _ in words], [text for _, text in words]
    texts[:1] = [text.lower() if text.istitle() else text for text in texts[:1]]
    found = set()
    for may_guess in (False, True)[: 1 + is_sentence]:  # first the sure ones, then one for each clause that has none
        for at, text in enumerate(texts):
            is_open = kinds[at] == "word" and text.isalpha() and text.islower() and not ADVERB.fullmatch(text)
            if is_open and (_may_be_verb if may_guess else _is_verb)(kinds, texts, at):
                kinds[at] = "verb"
                found.add(at)
    return found


@lru_cache(maxsize=8192)
def _base(word: str) -> str:
    """The listed verb of which a word is the plain or the third-person form, or nothing."""
    forms = (word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word))
    return next((form for form in forms if form in _ONLY_VERBS or form in _ALSO_NOUNS), "")


def is_listed_verb(word: str) -> bool:
    """Say whether a word can be a verb that gives an order."""
    return _base(word) == word


def _previous(kinds: list[str], texts: list[str], at: int) -> Word:
    for place in reversed(range(at)):
        is_skipped = (
            ADVERB.fullmatch(texts[place]) or texts[place] in ("not", "never") or (place and texts[place] in _FLOATING)
        )
        if not is_skipped:
            return kinds[place], texts[place].lower()
    return "start", ""


def _is_plural(word: str) -> bool:
    return bool(re.search(r"[^sui']s$|^(?:people|children|men|women|criteria|both|these|two|three)$", word))


def _is_verb(kinds: list[str], texts: list[str], at: int) -> bool:
    word, (kind, previous) = texts[at], _previous(kinds, texts, at)
    next_kind, following = (kinds[at + 1], texts[at + 1]) if at + 1 < len(texts) else ("end", "")
    if (
        word in (*_FLOATING, "that", "this")
        or (kind == "article" and previous)
        or (kind == "prep" and previous != "to")
    ):
        return False
    if kind == "modal" or (previous in ("do", "does", "did") and _base(word)) or previous in _SUBJECT[:3]:
        return not _OBJECT.fullmatch(word)
    if (
        PARTICIPLE.fullmatch(word)
        and kind == "verb"
        and re.fullmatch(r"is|are|was|were|be|been|being|ha[sd]|have", previous)
        and word != "aged"
        and (word != "left" or next_kind != "word")
    ):
        stem = re.sub("i?ed$", "", word)
        is_listed = any(_base(stem + ending) for ending in ("", "e", "y")) and stem not in ("rais", "reduc", "increas")
        return next_kind != "word" or bool(ADVERB.fullmatch(following)) or is_listed or not word.endswith("ed")
    if previous == "to" or kind == "verb":
        return False
    has_object = _OBJECT.fullmatch(following) and not _A_PERIOD.match("".join(texts[at + 2 : at + 3]))
    if _base(word) in _ONLY_VERBS:
        has_plural_subject = _is_plural(texts[0]) and kinds[1:2] in (["with"], ["prep"]) and "verb" not in kinds[:at]
        is_noun = word in ("mean", "place", "places", "means") and (next_kind == "word" or following == "of")
        is_noun = (is_noun and (word != "means" or following == "of")) or (
            word == _base(word)
            and kind == "word"
            and not (_is_plural(previous) or has_object or "and" in kinds[:at] or has_plural_subject)
        )
        return not is_noun and next_kind != "verb"
    if word.endswith(("ing", "ed")) or word in ("times", "minus", "versus", "half", "twice", "outside", "behind"):
        return False
    if previous in ("it", "this", "that", "which", *_SUBJECT) and (_is_plural(word) or previous in _SUBJECT):
        return next_kind not in ("verb", "modal") and (
            bool(_base(word) or has_object) or next_kind in ("limit", "prep", "if")
        )
    opening = max((place + 1 for place in range(at) if kinds[place] in ("comma", "semicolon", "colon")), default=0)
    if not has_object or (kinds[opening] == "prep" and not _base(word)) or (following in _FLOATING and not _base(word)):
        return False
    if kind in ("start", "semicolon"):
        return not _is_plural(word)
    if kind in ("comma", "colon", "and", "or", "plus"):
        return bool(_base(word))
    if kinds[opening] == "prep" and not {"verb", "modal"} & set(kinds[opening:at]):
        return not {"verb", "modal"} & set(kinds[at:])  # "In this report the limit is…"
    return _is_plural(word) != _is_plural(previous) or kind in ("limit", "number") or previous in ("them", "following")


def _may_be_verb(kinds: list[str], texts: list[str], at: int) -> bool:
    """Whether a word that may be a noun or a verb has to be the verb, since its clause has no other."""
    word, (kind, previous) = texts[at], _previous(kinds, texts, at)
    following = "".join(texts[at + 1 : at + 2])
    if word in ("grade", "stage", "class", "group", "score") and following[:1].isalnum() and not following.islower():
        return False
    # A form in -s between a singular subject and a preposition: "The diagnosis hinges on"
    is_inflected = at == 2 and kinds[0] == "article" and _is_plural(word) and following in ("on", "upon", "around")
    if (
        not (_base(word) or is_inflected)
        or kind in ("article", "prep", "verb", "with", "number", "not")
        or following in ("of", ":", "—")
    ):
        return False

    def ends_clause(place: int) -> bool:
        is_joint = kinds[place] == "comma" and kinds[place + 1 : place + 2] in (["and"], ["plus"], ["comment"])
        return kinds[place] in _STARTS_A_CLAUSE or is_joint or (place > at and texts[place] in ("who", "whose", "that"))

    start = max((place + 1 for place in range(at) if ends_clause(place)), default=0)
    end = next((place for place in range(at + 1, len(kinds)) if ends_clause(place)), len(kinds))
    is_order = word == _base(word) and (
        kind in ("start", "semicolon") or (kind == "comma" and kinds[0] in ("if", "prep", "with", "limit"))
    )
    if {"verb", "modal"} & set(kinds[at if is_order else start : end]):
        return False
    if is_order:
        return (
            kinds[at + 1 : at + 2] not in (["limit"], ["brackets"]) or word in ("measure", "repeat", "use")
        ) and not (following[:1].isdigit() and kind != "start")
    has_subject = kind in ("word", "limit", "brackets", "comma") and at > start
    return (
        has_subject and following not in ("", ",") and (word != _base(word) or _is_plural(previous) or kind == "limit")
    )
