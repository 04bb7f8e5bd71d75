"""Whether a finding is stated plainly, in words that are all known to assert it.

The context engine knows the usual ways to deny or doubt something, and takes the rest as affirmed. That is too
trusting for a metastasis, an invaded organ or a cancer: "splenosis simulating metastases" has no such cue. Here the
test is the other way round, so that wording which nobody foresaw leaves the finding open. The same holds for a denial:
"no comment can be made on the nodes" has a cue, and clears nothing.
"""

import re

from dxgraph.tumour_board.extraction.context import Mention
from dxgraph.tumour_board.tables import expand, phrases, table

_OPENS_A_PHRASE = re.compile(r"(?:^|[,:(|=•/?]|(?:^| )-|\d[.)]) ?$")
_STRAY_DENIAL = re.compile(
    r"(?:\b(?:and|but|yet|however)\b|[,;:]) (?:[\w']+ ){0,4}?(?:none|nothing|neither|n't|not|in vain|without success)"
    r"(?: (?:is |was |were |are )?(?:any|there|seen|found|present|identified|evident))?\)?(?:$|[,;])"
    r"|^(?: disease)?[ ,/|\[(]+(?:yes[ /\[(]+)?(?:no|n|x|-|0|absent|false)[\])]*(?:$| ?/)"
)
_PREDICATE = re.compile(
    r" (?:is|are|was|were|has|have|had)(?: (?:been|now|again|also|still|then|all|both|(?!likely)\w+ly))* "
)
_DENIAL = re.compile(r"\b(?:no|not|never|neither|without)\b|n't\b")
_LINK = re.compile(r"\b[\w-]+ (?:of|for|on|about|regarding|to|that|is|are|was|were|can|could)\b")
_DENIED_PREDICATE = re.compile(
    r" (?:(?:could not|can ?not) |(?:is|are|was|were|has|have|had|can|could)(?: (?:be|been|not|now|yet|all|both|"
    r"\w+ly))* )"
)
# A preposition of place, or whatever takes "the" as its object.
_STEP = re.compile(
    r"\b(?:(?:at|over)(?! \d)|around|round|under|against|beside|alongside|part ?(?:way|ly)|in front|[cm]m \w+ of|"
    r"(?:[a-z]+)(?= the\b))\b"
)
_QUESTION = re.compile(r"(?: [\w()/-]+){0,4}?(?::| -) (?P<answer>.*)")
_OWNER = re.compile(
    r"\b(?:his|her|their|an?|another|the|one)(?P<owner>(?: [a-z'-]+){1,6}?) (?:who )?(?:ha[sd]|died (?:of|from))\b"
    r"(?! (?:been|\w+ed|\w+wn|spread)\b)|\bs?he (?!is|was|remains)\w+ an? (?:patient|lady|woman|man|person) with\b"
)
_A_CLASS = re.compile(
    r"(?:[ -](?!in |of |by |and |the )[\w+]+){0,4}? "
    r"(?:disease|tumou?rs|cancers?|\w*carcinomas|cases|patients|lesions)\b"
)
_ONE_CASE = re.compile(
    r"\b(?:an?|his|her|their|this|the|(?:on|receiving|having|started|had) \w+ for) (?:(?!\w+s )\S+ )?$"
)
_ENDS_THE_SUBJECT = re.compile(r"[,:(]| (?:which|that|who|with|and|\w+ing) ")


def is_plain(mention: Mention) -> bool:
    """Tell whether the words that lead up to a noun, and those that are said of it, are known to assert it."""
    is_asserted = has_plain_lead(mention.before) and has_plain_predicate(mention) and not has_stray_denial(mention)
    return is_asserted and not _has_unknown_owner(mention)


def is_plain_denial(mention: Mention) -> bool:
    """Tell whether a denial is of the thing itself, and not of a test, a remark or a treatment that concerns it."""
    wording = table("plain_wording")
    denials = list(_DENIAL.finditer(mention.before))
    scope = re.sub(r"\([^()]*\)", "", mention.before[denials[-1].end() :]) if denials else ""
    if (
        denials
        and denials[-1][0] in ("not", "n't", "never")
        and not phrases(wording["after_not"]).match(f"{scope}x"[1:])
    ):
        return False
    supposed = denials and re.fullmatch(r"(.*\w) there \w+ ", mention.before[: denials[-1].start()])
    if supposed and not phrases(wording["before_there"]).search(supposed[1]):
        return False
    if any(not phrases(wording["links"]).match(scope, link.start()) for link in _LINK.finditer(scope)):
        return False
    subject = _ENDS_THE_SUBJECT.split(f"{mention.after} ")[0] + " "
    verb = _DENIED_PREDICATE.search(subject)
    is_unknown = verb and not phrases(wording["denied_predicates"]).match(mention.after, verb.end())
    return not is_unknown and not phrases(wording["not_findings"]).match(mention.after, 1)


def is_plain_object(path: str) -> bool:
    """Tell whether the words between a verb and a noun lead straight to it, with no other verb or place."""
    wording = table("plain_wording")
    path = re.sub(r"\([^()]*\) ?", "", path)
    return all(phrases(wording["paths"]).fullmatch(step[0].removesuffix(" the")) for step in _STEP.finditer(path))


def has_plain_answer(mention: Mention) -> bool:
    """Tell whether a mention is in no form's question, as in "KRAS mutation: ...", or the answer is known to affirm."""
    question = _QUESTION.match(mention.sentence.words, mention.end)
    return not question or bool(phrases(table("plain_wording")["answers"]).match(question["answer"]))


def _has_unknown_owner(mention: Mention) -> bool:
    """Tell whether someone has it who is not known to be the patient, as in "his lodger has cancer"."""
    owner = _OWNER.search(mention.before)
    return owner is not None and not phrases(table("plain_wording")["owners"]).search(owner["owner"] or "")


def has_stray_denial(mention: Mention) -> bool:
    """Tell whether the sentence goes on to a denial with no object, as "and have found none" or a form's cross."""
    return bool(_STRAY_DENIAL.search(mention.sentence.words[mention.end :]))


def is_reported(result: Mention) -> bool:
    """Tell whether a category or a test's result is given as found, and not as in "some call this pT4a".

    It is after a label or a few nouns, and after a sentence's opening whose words are known to report it.
    """
    lead = re.split(r"[:(,|]", result.before)[-1]
    is_telegraphic = not phrases(table("plain_wording")["prose"]).search(lead)
    before = re.sub(r"\b(an?|no|any) \w+(?:ed|ing) ", r"\1 ", result.before)
    return is_telegraphic or has_plain_lead(before, "result_words")


def is_general(result: Mention) -> bool:
    """Tell whether a result describes a class of tumours, as in "the drug is funded for dMMR disease".

    A class has no article, and is the object of words that are not known to report a finding.
    """
    is_a_class = _A_CLASS.match(result.after) and not _ONE_CASE.search(result.before)
    return bool(is_a_class) and not is_reported(result)


def is_only_named(mention: Mention) -> bool:
    """Tell whether a noun follows "for", "as" or "like" in words that are not known to assert it."""
    link = re.search(r"\b(?:for|as|like) (?=(?:[\w-]+ ){0,3}$)", mention.before)
    if not link or phrases("with | and | <be> | <reports>").search(mention.before, link.end()):
        return False
    return not has_plain_lead(mention.before[: link.end()])


def has_plain_lead(before: str, *also: str) -> bool:
    """Tell whether some words end in a noun's modifiers, after nothing or after a word such as "shows" or "with".

    `also` names the table's further lists of words that may stand among the modifiers.
    """
    wording = table("plain_wording")
    governor = re.compile(rf"(?<![\w-]){expand(wording['governors'])} $")
    modifier = phrases(" | ".join(wording[name] for name in ("modifiers", *also)))
    before = re.sub(r"\([^()]*\) ?|[\"“”]|(?<!\w)'", "", before)
    while before:
        rest, _, word = before.rstrip().rpartition(" ")
        # In "hepatic, pulmonary and bone metastases" the first organs are modifiers too.
        is_listed = word.endswith(",") and phrases(wording["organs"]).fullmatch(word[:-1])
        is_joined = word in ("and", "or", "to") and modifier.fullmatch(rest.rpartition(" ")[2].rstrip(","))
        if not (is_listed or is_joined):
            if _OPENS_A_PHRASE.search(before) or governor.search(before, max(0, len(before) - 40)):
                return True
            if not modifier.fullmatch(word.strip("(")):
                return False
        before = f"{rest} " if rest and not word.startswith("(") else ""
    return True


def has_plain_predicate(mention: Mention) -> bool:
    """Tell whether a noun is the subject of no verb, or of one that is known to assert it."""
    subject = _ENDS_THE_SUBJECT.split(f"{mention.after} ")[0] + " "
    verb = _PREDICATE.search(subject)
    return (
        not verb
        or " with " in f" {mention.before}"[-60:]
        or bool(phrases(table("plain_wording")["predicates"]).match(mention.after, verb.end()))
    )
