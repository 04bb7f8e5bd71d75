"""Clauses about those who do not meet the criteria: "all others", "anything short of this", "if any is missing"."""

import re

_OTHER_SIDE = re.compile(
    r"\botherwise\b|(?:no longer|not) the case|^(?:if|when|once) (?:\w+ ){0,2}not,|\b(?:any|every)(?:thing|one|"
    r"body) else\b|"
    r"^the (?:remainder|rest|others)\b|^(?:every|any|all)(?: the)? (?:others?|remaining|rest)\b|\bfall\w* short|"
    r"\bfails? on (?:either|any)|^failure to|\b(?:who|that) (?:can|do|does) not (?:pass|\w+ (?:this|that|these))\b|"
    r"\bmiss\w* (?:either|any|this|that)\b|\b(?:that|who|which) do(?:es)? not(?= (?:is|are|ha))|"
    r"\b(?:do(?:es)? )?(?:not|never|can not|fail\w* to) (?:meets?|achieves?|satisf\w+|manages?|reach\w*|gets?|attains?|"
    r"rise|climb|do) (?:this|these|it|that|them|so)\b|"
    r"\b(?:mark|threshold|level|standard|target|value|figure) is (?:not|never) "
    r"(?:reached|met|exceeded|achieved|attained)|^both\b(?=.* out of range)|"
    r"\b(?:\w+ to )?(?:this|that)(?: \w+)? (?:does not (?:occur|happen)|is not (?:seen|achieved|reached))"
)
_FALLS_SHORT = re.compile(
    r"^anything (?:short of|less)\b.*\bnot\b|"
    r"\b(?:any|either|one)(?: one)?(?: of (?:these|them|the \w+))? (?:is|are) "
    r"(?:not (?:met|fulfilled|satisfied|present)|missing|absent|lacking|unmet)\b|"
    r"\b(?:with|shows?|ha(?:s|ve)|meets?|meeting|fulfil+s?) (?:only|just|fewer than) (?:one|two|three|four|some)"
    r"(?: or \w+)?(?: of (?:these|them|the \w+)| criteri\w+| features?| signs?)?(?= (?:is|are|do|does|ha|should)|,|$)"
)


def other_side_in(clause: str) -> re.Match[str] | None:
    """Find the words by which a clause in lower case turns to those on the other side of a limit."""
    return _OTHER_SIDE.search(clause)


def falls_short(clause: str) -> bool:
    """Say whether a clause speaks of those who meet only a part of the criteria, and so adds nothing to them."""
    return bool(_FALLS_SHORT.search(clause)) and not re.search(
        r"\b(?:also|still|too|unless|provided|plus|suffic\w+|enough|\d+)\b", clause
    )
