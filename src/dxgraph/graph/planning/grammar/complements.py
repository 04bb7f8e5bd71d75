"""Clauses about those who do not meet the criteria: "all others", "anything short of this", "if any is missing"."""

import re

_OTHER_SIDE = re.compile(
    r"\botherwise\b|(?:no longer|not) the case|\bit (?:no longer does|does not)(?=,)|^(?:if|when|"
    r"once) (?:\w+ ){0,2}not,|\b(?:any|every)(?:thing|one|"
    r"body) else\b|"
    r"^the (?:remainder|rest|others)\b|^until then\b|^(?:in )?(?:every|any|all)(?: the)? (?:others?|remaining|rest)\b|"
    r"\bfall\w* short|"
    r"^inability to do so|\bif it (?:is|does) not$|"
    r"\bfail\w* (?:on )?(?:either|any|this|that|these)\b|^failure to|\b(?:who|that) (?:can|do|does) not (?:pass|"
    r"qualify|\w+ (?:this|that|these))\b|"
    r"\bmiss\w* (?:either|any|this|that)\b|\b(?:that|who|which) do(?:es)? not(?= (?:is|are|ha))|"
    r"\b(?:do(?:es)? )?(?:not|never|can not|fail\w* to) (?:meets?|achieves?|satisf\w+|manages?|reach\w*|gets?|attains?|"
    r"rise|climb|do) (?:this|these|it|that|them|so)\b|"
    r"\b(?:mark|threshold|level|standard|target|value|figure) is (?:not|never) "
    r"(?:reached|met|exceeded|achieved|attained)|^both\b(?=.* out of range)|"
    r"\b(?:\w+ to )?(?:this|that)(?: \w+)? (?:does not (?:occur|happen)|is not (?:seen|achieved|reached))"
)
_FALLS_SHORT = re.compile(
    r"^(?:anything (?:short of|less)|(?:an? )?(?:partial|incomplete))\b.*\bnot\b|"
    r"^missing (?:any )?one\b|"
    r"^(?:\w+ ){1,2}with (?:one or two|fewer)(?= (?:is|are|do|does|ha|may|should))|"
    r"\b(?:any|either|one)(?: one)?(?: of (?:these|them|the \w+))? (?:is|are) "
    r"(?:not (?:met|fulfilled|satisfied|present)|missing|absent|lacking|unmet)\b|"
    r"\b(?:with|shows?|ha(?:s|ve)|meets?|meeting|fulfil+s?) (?:only|just|fewer than) (?:one|two|three|four|some)"
    r"(?: or \w+)?(?: of (?:these|them|the \w+)| criteri\w+| features?| signs?)?(?= (?:is|are|do|does|ha|should)|,|$)"
)
_GIVEN_THE_VERDICT = re.compile(
    r"\w+ (?:who|that) (?:qualif(?:y|ies)|(?:meet|fit|fulfil+|satisfy) (?:the|this|these) \w+) "
    r"(?=(?:do not )?(?:need|require)|should|can|may|will|are \w+ed)|"
    r"an? (?:positive|abnormal) \w+ (?=(?:does|can) not (?:distinguish|tell|say|identify|show)|should (?:prompt|lead))"
)
_SETS_A_CONDITION = re.compile(
    r"\d|\b(?:if|when|unless|except|provided|only|but|with|without|also|still|who|whose|eligible|excluded|must)\b"
)


def other_side_in(clause: str) -> re.Match[str] | None:
    """Find the words by which a clause in lower case turns to those on the other side of a limit."""
    return _OTHER_SIDE.search(clause)


def falls_short(clause: str) -> bool:
    """Say whether a clause speaks of those who meet only a part of the criteria, and so adds nothing to them."""
    return bool(_FALLS_SHORT.search(clause)) and not re.search(
        r"\b(?:also|still(?! need| deserve| warrant)|too|unless|provided|plus|suffic\w+|enough|\d+)\b", clause
    )


def follows_from_the_verdict(sentence: str) -> bool:
    """Say whether a sentence in lower case takes the verdict as given, and sets no condition on it."""
    opening = _GIVEN_THE_VERDICT.match(sentence)
    return opening is not None and not _SETS_A_CONDITION.search(sentence, opening.end())
