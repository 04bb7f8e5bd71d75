"""Other ways of saying what the grammar reads, each turned into the wording that it knows."""

import re
from collections.abc import Callable
from functools import lru_cache

from dxgraph.graph.planning.words import NUMBER_WORDS, plain_text

Rewording = tuple[str, str | Callable[[re.Match[str]], str]]

_HAVING = {None: "have", "s": "has", "ing": "with"}
_AS_A_LIMIT = {"before": "under", "from": "at least", "after": "over"}

# Points
_POINTS: list[Rewording] = [
    (r"\b(adds?|earns?|scores?) (?:another|one more)(?=[.,;])", r"\1 1 point"),
    (r"\b(?:counts?|scores?) double\b(?! \()", "scores 2 points"),
    (r"(?<=who )scores? (?:nothing|zero|no points)(?= (?:is|are|can|may)\b)", "has a score of 0"),
    (r" ?(?:\.{3,}|…{2,}|_{3,}) ?([-+]?\d)(?: points?)?$", r": \1 points"),
    (r"\bhalf a point\b", "0.5 points"),
    (r"^((?:Count|Score|Give|Add|Award|Allow) (?:one|1))(?= for (?:each|every))", r"\1 point"),
    (
        r"\b[Aa] (?:single |further )?point\b(?! (?:of|at|in|where)\b)|(?<=\b[Aa]dd )another(?= (?:for|if)\b)",
        "1 point",
    ),
    (
        r"(?<=: )(?:[^;]+, [-+]?\d(?:\.5)?; ){2,}[^;]+, [-+]?\d(?:\.5)?(?=\.?$)",
        lambda found: re.sub(r", (?=[-+]?[\d.]+(?:;|$))", " scores ", found[0]),
    ),
    (r"(?<=unless the )(score|total) is (?:zero|0)(?=\.?$)", r"\1 is below 1"),
    (r"\bnone or one(?= =)", "0 or 1"),
    (r"\ban (?:extra|additional) point\b", "1 point"),
    (r"\bone-point (\w+)", r"\1, 1 point each"),
    (r"\bcarry equal weight, (one point each)", r"earn \1"),
    (r"\b(?:a (?:second|third|fourth|fifth)|another)(?= is given| for\b)", "1 point"),
]

# How many criteria are needed
_COUNTS: list[Rewording] = [
    (r"\b(two|three|four|five|\d) or all(?: (?:three|four|five|six|\d))?\b", r"\1 or more"),
    (r"\b(?:the )?(?:whole|full|complete|entire) triad\b", "all three"),
    (r"\bthe (?:whole|full|complete|entire) (?:constellation|set|picture)(?=:)", "all of the following"),
    (
        r"(?i)\b(?:(more than)|at least) half(?= of (?:the|these) (?:following )?(\w+))",
        lambda found: _half(*found.groups()),
    ),
    (r", that is,? \w+ or more(?:(?=:)|,)", ""),
    (
        r"(?<=of )(?:the )?(?:\w+ )?(\w+s) \(([^()]+,[^()]+ (?:and|or) [^()]+)\)( (?:are|must|is) [^.,;]+)\.$",
        r"the following \1\3: \2.",
    ),
    (
        r"^[^,;\d]*\b(?:[Tt]wo|[Tt]hree|[Ff]our|[Ff]ive) (?:(?! if | when | with )[^,;\d])+, (?:and )?(?:(?:both|"
        r"all)(?: of them)? "
        r"(?:essential|required|needed|mandatory)|none (?:of \w+ )?(?:can|may) be (?:left out|omitted|missing)):",
        "The diagnosis requires all of the following:",
    ),
    (r"\b(?:criteria|items) 1 to [2-9](?=[.:])", "all of the following"),
    (
        r"\b((?:one|two|three|four|five|six|\d)\b(?: [\w-]+){1,6}s), (?:which are|which concern|these being|"
        r"namely) (?=[^;]*,)",
        r"\1: ",
    ),
    (
        r"\b((?:one|two|three|four|five|six)\b(?: [\w-]+){1,4}) \(([^()]+,[^()]+(?:,| or| and) [^()]+)\)(?=\.$)",
        r"\1: \2",
    ),
    (
        r"\b[Ii]t takes (?:at least )?(two|three|four|five)(?: of the(?:m|se))? to make",
        r"Any \1 of them make",
    ),
    (r"\b(two|three|four|five), (?:\w+, )?\w+ or more\b", r"\1 or more"),
    (r"\bhalf or more of \w+ \(that is,? ([^()]+)\)", r"\1 of them"),
    (r"\b(?:the whole of|everything in|the whole|the entire)(?: the| this)?(?= (?:table|list)\b)", "all of the"),
    (r"\b(?:even|just|so much as) (?=one\b)", ""),
    (r"\b(every|each) one(?= must| is| has)", r"\1"),
    (r"(?<=or more)(?: are (?:found|present))? (?:from )?among\b", " of"),
    (r"\b[Aa]ny combination of (?=two|three|four)", "any "),
    (
        r"^(?:Two|Three|Four|Five|Six) [^,;:\d]+ diagnosis, (?:and|but) ((?:any|at least) (?:two|three|four)) "
        r"(?:suffice|are (?:enough|sufficient|needed|required))\b",
        r"The diagnosis requires \1 of the following",
    ),
    (r"(?<=\w) (?:from|out of|on|in) (?:a|the|this) (?:list|set|group) of (two|three|four|five|six|seven|eight)\b", ""),
    (r"\b(?:should|will|would) (?=suffice\b)", ""),
    (r"(?<=[a-z]s) out of (?=[a-z][^;]*,)(?!the|these|a |an )", ": "),
    (
        r"^(?:Of|Among|Out of) (?!th[eo]se\b)([^;:]+,[^;:]+ and [^,;:]+), ([^,;:]*\b(?:at least |any )?(?:two|three|"
        r"four)(?: or more)?)((?: must be| are) \w+)?\.$",
        r"\2 of the following\3: \1.",
    ),
    (r"^(Two|Three|Four|Five) is the minimum\b", lambda found: f"At least {found[1].lower()} of these are needed"),
    (r"\bsome (sign|feature|marker|symptom)(?= of [\w -]+: )", r"one or more \1s"),
    (r"\bany single one\b", "any one"),
    (r"\ba pair(?=:| of (?:the|these)\b)", "at least two"),
    (r"\b(any|either|each) one of which\b", r"\1 of which"),
    (r", since (?=(?:any |at least )?(?:two|three|four) of)", "; "),
    (r", because (?=(?:any|at least) (?:two|three|four|\d) of)", "; "),
    (r"\ba second one(?= from| of)", "at least two"),
    (r"\b(?:Meeting|Satisfying|Fulfilling) (?:just |any )?one\b", "Any one"),
    (r"\b(?:[Aa]|[Tt]he) majority(?= of (?:the|these) (?:following )?(\w+))", lambda found: _half("more", found[1])),
    (r"\b(two|three|four|five|\d) out of\b(?! \d\d)", r"\1 of"),
    (r", ((?:at least |any )?(?:two|three|four|five)) of which(?= must| are| suffice)", r"; \1 of these"),
    (r", of which (?=(?:at least |a minimum of |any )?(?:two|three|four|five|\d)\b)", "; "),
]

# Criteria that go by a letter
_PARTS: list[Rewording] = [
    (
        r"^(?:Criteria|Items|Parts) [A1](?: to |-| through )[B-H2-9] must (?:all|each) be\b",
        "All of the following must be",
    ),
    (r"\b(if|when|requires|needs|[Bb]oth|meets?|of) A(?=,| and| or| plus| together)", r"\1 criterion A"),
    (r"(?:(?<=and )|(?<=, )|(?<=: )|^)A(?=(?:,| and| or| plus) (?:either )?B\b)", "criterion A"),
    (r"(?<=of )A(?: to |-)(?=[B-H]\b)", "criteria A to "),
    (r"^Step \d[.:] ", ""),
    (r"\bcriteria ([A-D]) and ([A-D])\b", r"criterion \1 and criterion \2"),
    (
        r"\b(?:at least )?one \w+ (?:in|from|of|under) ([A-D])\b(?!, [A-D]\b| and [A-D]\b| or [A-D]\b)",
        r"criterion \1",
    ),
]

# Limits
_LIMITS: list[Rewording] = [
    (r", (the [\w -]{3,50}) being (?=[\w ]{0,25}[<>≥≤]? ?\d)", r", and \1 is "),
    (r", (?:provided|so long as|as long as|if) (?:that )?it is ([^,]*\d[^,]*),(?= (?:also )?\w+s\b)", r" of \1"),
    (r"(\d ?%) of ((?:[a-z]+ ){1,3})(or (?:less|more|below|above|lower|higher))\b", r"\1 \3 of \2"),
    (r"\bmultiples of the median(?: \(MoM\))?", "MoM"),
    (r"\bthe 99th (?:per)?centile(?: upper reference limit| of [\w ]{1,30}population)", "the limit"),
    (r"\b((?:more|less|greater|longer|higher|lower) than|above|below|exceeds|at least):$", r"\1 the limit:"),
    (
        r"(?i)(?:^|(?<=[,;] )|(?<= so )|(?<= but )|(?<=, and ))(up to(?: and including)?|before|beyond|from|after|"
        r"below|above|"
        r"under|over) "
        r"(?:an? |the )([a-z]+(?: [a-z]+)?) of (?=\d)",
        lambda found: f"at a {found[2]} of {_AS_A_LIMIT.get(found[1].lower(), found[1].lower())} ",
    ),
    (
        r"(?i)(?:^|(?<=[,;] )|(?<=, and ))(before|from|after) (?=\d+ (?:weeks|months|years)\b(?! (?:to|of (?!age|"
        r"gestation))))"
        r"(\d+ [a-z]+)(?: of age| of gestation)?(?: onwards?| on\b| until [a-z]+)?,?(?= .*\d)",
        lambda found: f"{_AS_A_LIMIT[found[1].lower()]} {found[2]},",
    ),
    (r"\b(?:is|are) (?:met|reached|equall?ed) or exceeded\b", "meets or exceeds its threshold"),
    (r"(?:(?<=\d)|(?<=or more)) times?(?= per | a )", ""),
    (r"\b[Ff]rom (?:the )?age(?: of)? (\d+(?: years)?)(?: onwards?| on)?(?=,)", r"At age \1 or more"),
    (r"\b[Ff]rom (\d+ years)(?: of age)?(?: onwards?| on)?(?=,)", r"At age \1 or more"),
    (r"(?:(?<=not )|(?<=fails to )|(?<=never ))(?:get|come|climb|rise|go)s? up to(?= \d)", "reach"),
    (
        r"\b(?:up )?to(?:,? but (?:(?:does )?not includ\w+|exclud\w+),?| just (?:under|below|short of))(?= \d)",
        "to below",
    ),
    (
        r"\b(limit|threshold|cut-?off|figure|bar) (?:(?:is|are) (?:\w+ed|set)|\w+s)(?: (?:up|down))? (?:to|"
        r"at)(?= \d)",
        r"\1 is",
    ),
    (r"\babove the upper limit of normal \((\d[^()]*)\)", r"above \1"),
    (r"\b(?:check|ask|note|see) whether (.*\d.*)", lambda found: "check for " + found[1].replace("whether ", "")),
    (r"(\d(?: \S+?)?),? down to(?: and including)? (?=\d)", r"\1 but at least "),
    (r"^From th(?:at|is) (value|level|point|figure)(?: onwards?| on| upwards?)?,", r"At or above that \1,"),
    (r"(?i)\b((?:time|interval|delay) (?:since|from|to) [\w ]{1,25}) within (?=\d)", r"\1 at most "),
    (
        r"^An? (shorter|longer|lower|higher|smaller|larger|slower|faster) (\w+) (?=is|means|counts)",
        r"A \2 \1 than this ",
    ),
    (r"\bweigh(s|ing)? (?=(?:\w+ ){0,2}[<>≥≤]? ?\d)", lambda found: f"{_HAVING[found[1]]} a weight of "),
    (
        r"\b((?:in|for) (?:an? )?\w+),? (?:but|and) (?:only (?:when|if|once)|"
        r"as soon as) it (?:is )?(?=[^,;]*\d[^,;]* (?:in|for) )",
        r"\1 and ",
    ),
    (r"(?<=%) or better\b", " or more"),
    (r"\b(normal|preserved|acceptable|adequate) down to ((?:an? [\w -]+ of )?)(?=\d)", r"\1 at \2at least "),
    (r"^(?:So|As) long as ([^,;]*\d[^,;]*?),? (?=the |an? )", r"If \1, "),
    (r"\b((?:achiev|attain|reach|ris|climb)\w+ [^,;]*\d[^,;]*) or better\b", r"\1 or more"),
    (
        r"(?i)\b(?:anything (?:lower or higher|higher or lower)(?! than)|(?:both )?(?:lower|higher) (?:and|or) "
        r"(?:higher|lower) (?:values|results|levels|readings)|(?:a )?deviation in either direction)\b",
        "anything outside this range",
    ),
    (r", (?:which is )?(?:positive|abnormal)(?: (?:when|if)(?: it is)?| at)? (?=(?:\w+ ){0,2}[<>≥≤]? ?\d)", " "),
    (r"(?<![\d.])(-[\d.]+) or worse\b", r"\1 or less"),
    (
        r"\b(\d+)(?:st|nd|rd|th)\b(?! (?:per)?centile)(?=.*centile|$|[ ,.])(?<!\b1st)(?= to |[,.]| and |$)",
        r"\1th centile",
    ),
    (
        r"(?<=than )the (?=\d+(?:st|nd|rd|th))|(?:(?<=below )|(?<=above )|(?<=from )|(?<=to )|(?<=over )|"
        r"(?<=under ))the (?=\d+(?:st|nd|rd|th)\b)",
        "",
    ),
    (
        r"\b(exceeds|above|below|over|under|reaches) (?:the|its|their) "
        r"(?:[\w-]+ ){1,5}?(?:centile|percentile|limit|threshold|cut-?off|normal), "
        r"(?:which is|namely|that is,?|set at) (?=\d)",
        r"\1 ",
    ),
    (r"(?<![\w.])([\d.]{1,9}%?) ?≤ ?([A-Za-z][\w /:-]{1,40}?) ?(?=[<≤])", r"\2 ≥ \1 and "),
    (r"(?<![\w.])([\d.]{1,9}%?) ?< ?([A-Za-z][\w /:-]{1,40}?) ?(?=[<≤])", r"\2 > \1 and "),
    (r"^Should (the [\w -]{2,40}?) (fall|rise|drop|climb|exceed|reach)\b", r"If \1 \2s"),
    (r"\bof (\d[^,;]{0,15}?) is the (?:lowest|smallest|least) \w+ that\b", r"of \1 or more"),
    (r"\bof (\d[^,;]{0,15}?) is the (?:highest|largest|most) \w+ that\b", r"of \1 or less"),
    (
        r"\bis (?:either )?(?:\w+ )?(?:low|high) \(([^()]*\d[^()]*)\),? or (?:\w+ )?(?:low|high) \(([^()]*\d[^()]*)\)",
        r"is \1 or \2",
    ),
    (r"\b(fewer|more|less) (\w+) than (this|that) (?:is|are) \w+", r"the \2 are \1 than \3"),
    (r"^(Fewer|Less|More) (?=is |are )", lambda found: f"Anything {found[1].lower()} "),
    (r"^From (\d[^,]{0,20}?) upwards?,? it is\b", r"A value of \1 or more is"),
]
# A limit for other patients
_GROUPS: list[Rewording] = [
    (r"^((?:For|In) [^,]+,) (?:use|apply|take) (\d[^,;]{0,15}?) instead(?=\.$)", r"\1 the threshold is \2"),
    (r"(\b(?:limit|threshold|cut-?off|figure) is \d[^;]* (?:for|in) [^;]* and) to(?= \d)", r"\1"),
    (r"^[^\d;]+ (?:in|for) ((?:\w+ )?(?:wo)?men|children|adults), (?:in|for) whom (?=[^;]*\d)", r"In \1, "),
    (r"(\d[^,;]* (?:is|are) [a-z]+) (under|over|below|above) the age of (?=\d)", r"\1 in those aged \2 "),
    (r"(?<=\S) in general(?= (?:and|but) )", ""),
    (
        r"^([A-Z][\w -]+) (?:lowers|raises) the (limit|threshold|cut-?off|bar) to(?= \d)",
        lambda found: f"For patients with {found[1].lower()}, the {found[2]} is",
    ),
    (r"\b(is|are) \w+-(?:specific|dependent):", r"\1"),
    (r"(?<=depends )(?:up)?on [a-z' -]+:$", "on the following:"),
    (r"\b(?:those|patients|people) without (?:it|them|this)\b", "everyone else"),
    (r",? unless ([^,;]+), (?:in which case|when(?= [^,;]*\d))\b", r"; if \1,"),
    (r"\b([Tt]he) trigger (?:is|\w+s to)(?= \d)", r"\1 threshold is"),
    (r", (?:against|versus|compared with|as opposed to|(?!up)\w+ing to) (?=\d[^,;]* (?:for|in) )", ", and "),
    (r",? except (?:in|for) ([^,;]+), (?:(?:in|for) whom|where) (?=[^;]*\d)", r"; in \1, "),
    (r", (?:while|whereas|but|and) (\d[^,;]{0,20}?) (?:suffices|is enough|will do) (?=in |for )", r" and \1 "),
    (
        r"(?<=[a-z]) (\d[^ ]*(?: [^ a-z]\S*| \S+/\S+| [a-zA-Z]{1,4}){0,2}) is the (cut-?off|threshold|limit|"
        r"figure)(?=[.;]|$)",
        r", the \2 is \1",
    ),
]
# Criteria that are all needed
_DEMANDS: list[Rewording] = [
    (r"(?<=necessary),? but (?:is )?not (?:\w+ )?(?:sufficient|enough)(?: on its own| by itself)?", ""),
    (r"\bis (?:the|an?|one) (?:essential|obligatory|mandatory|absolute|compulsory|entry) \w+(?=[.,;:])", "is required"),
    (r"\b(is|are) (?:an? |the )?(?:precondition|prerequisite|must|sine qua non)s?(?=[.,;:])", r"\1 required"),
    (
        r"\b(?:[Ii]t|[Tt]his) (?:must|has to|should)(?: also)? be "
        r"(?:accompanied|coupled|combined|joined|backed)( either)? (?:by|with)\b",
        r"in addition there must be\1",
    ),
    (r"\bbut then only\b", "but only"),
    (r"\bexcept (?:when|if|where)\b", "unless"),
    (r"\b(?:at least )?one(?: [a-z]+){1,3}, (?=either [^;]*\d)", ""),
    (
        r"^(?:This|That|It)(?: alone)? is not (?:enough|sufficient)[a-z ]*[:;] (?=.*\d)|^With (?:it|this),",
        "In addition, ",
    ),
    (r"\bis the (?:second|third|other|last|final) requirement\b", "is also required"),
    (r", and must also (?:have|show)\b", ", plus"),
    (r"^(?:On top of|Beyond|Besides|Over and above) (?:it|which)(?:,| (?=the |there ))", "In addition,"),
    (
        r"^Before \w+ing [^,]+, (?:make sure|ensure|confirm|check|establish) that ",
        "In addition, the diagnosis requires that ",
    ),
    (
        r"^(?:Besides|In addition to|As well as|On top of|Along with) (?!th(?:is|at|ese)\b)([^,]+), (?:there (?:must|"
        r"has to|have to) be|the \w+ (?:must have|needs|requires)) ",
        r"The diagnosis requires \1, plus ",
    ),
    (
        r"^Of (?:the|these) [\w ]{1,30} \(([^()]+,[^()]+)\), ((?:any |at least )?\w+(?: or more)?) (?:suffice|"
        r"are (?:enough|sufficient|needed|required)|must be \w+)\.$",
        r"The diagnosis requires \2 of the following: \1.",
    ),
    (r"^(?:That being so|That done|With that established|Once that is (?:so|established)),", "In addition,"),
    (
        r"^(?!It |This |They |These |Th\w+ \w+ must)([^,;]+) must be (?:paired|combined|coupled) with (?=[^;]*\d)",
        r"The diagnosis requires \1, plus ",
    ),
    (
        r"(\d.{0,25}?),? (?:but only )?(?:when|if|provided) (?:this|it|that) is (?:accompanied|joined|backed|"
        r"combined|coupled) (?:by|with)\b",
        r"\1 together with",
    ),
    (
        r"^Neither ([^;]+) nor ([^;]+) is (?:sufficient|enough|diagnostic)[\w ]{0,15}[;:,] [^\d]*\b(?:both|"
        r"together)\b[^\d]*$",
        r"The diagnosis requires both \1 and \2.",
    ),
]
# One more way to the same verdict
_ROUTES: list[Rewording] = [
    (r"^(The same (?:applies|goes|holds) (to|for) .+?),? and (?:also )?\2 ", r"\1, or "),
    (r", and (?:is|are|needs?|should be|must be)(?: [a-z]+){1,5}?,(?= (?:if|when) )", ""),  # what follows the verdict
    (r", ([^,;]+), or (?:any|some|a) combination (?:of (?:these|them)|thereof)\b", r", or \1"),
    (
        r"(\b(those|anyone|patients|people|women|children|babies|adults) (?:with|who|"
        r"whose)\b[^;]+?,?) and (?=\2 (?:with|who|whose)\b)",
        r"\1 or ",
    ),
    (r"(\b[Tt]he same (?:\w+ )?(for|to|if|when) [^;]+?,?) and \2 ", r"\1 or "),
    (r"\b(when|if|or|and), (?:whatever|regardless of|irrespective of) [^,\d]+,", r"\1"),
    (r"\band likewise\b|\bor, (?:failing that|alternatively),", "or"),
    (r"(\b(?:an?|any) (?:patient|person|child|woman|man)\b[^;]*,? or) one (?=with|who)", r"\1 a patient "),
    (r"^(?:In the absence of|Without) (?:these|those|that|this|either|them|one|it),", "Failing that,"),
    (r",? and (?:equally|likewise|also|again) (?:if|when|whenever)\b", ", or if"),
    (r"\bor,? (?:at any|whatever the|regardless of the) \w+,? (?=(?:if|when) )", "or "),
    (r"(^|, and )([^,;]+) (does|do|is|will) (?:so )?(?:too|as well)(?=\.$)", r"\1so \3 \2"),
    (r"(?:,|(?<=\w)) and to (?=anyone|everyone|any |those |people |patients )", "; or "),
    (r"\beither (has|have|is|shows) ([^,;]+,?) or \1 ", r"\1 either \2 or "),
    (r",? and(?: also)?,? (?:independently|separately|alternatively),?", ", or"),
    (r"\b(when|if) (?:either|any) [^,\d]{3,40}, (?=(?:the|an?) [^,]*\d[^,]* or [^,]*\d)", r"\1 "),
    (
        r"\b(?:[Aa]t least )?[Oo]ne (\w+) (?:criterion|feature|finding) \(([^()]+ or [^()]+)\)(?=,| and| plus|\.$)",
        r"either \2",
    ),
    (r"^(?:If|When) (?:the [\w-]+(?: [\w-]+)?|it) is not (?:that|so|as) \w+,", "Failing that,"),
    (r"\bwho ([^,;]+), who(?:se)? ([^,;]+), or who(?:se)? ", r"if \1; if \2; or if "),
    (r", ([^,;]+),? or both(?=[.,;]|$)", r" or \1"),
    (r"^(?:Both|All \w+) (?:count|qualify) as\b", "Each counts as"),
    (r"^Both are(?= (?:(?:reported|regarded|classed) as )?abnormal\.$)", "Either is"),
    (r"(?<=with )an? [^,;\d]{3,60}, namely (?=[^;]+ or )", "one of "),
]
# What takes a verdict back
_EXCLUSIONS: list[Rewording] = [
    (r"(?<=absence of )(?:all|each|every one|both)(?= of\b)", "any"),
    (
        r"(?:, not| (?:whose [\w-]+(?: [\w-]+)?|that|which) (?:is not|are not|cannot be)(?=[^,;.]+,[^;.]* or )|"
        r",? and (?:this|it) (?:is not|cannot be)) "
        r"(?:(?:explained|caused|accounted for) by|(?:due|attributable|attributed|secondary) to)\b",
        ", in the absence of",
    ),
    (r", (when|if) (?=(?:[^,;]+, \1 )*[^,;]+,? or \1 )", r", or \1 "),  # each repeats the word that opens the list
    (r", (?:but )?([\w -]+) (?:excepted|(?<!set )aside)(?=[.;])", r", except in \1"),
    (r"[,;] (?:but |(?:al)?though )?not (?:so )?(?:in|during)(?= [a-z]+\.$)", ", except in"),
    (r"\bonly in the company of\b", "only if there is"),
    (r", (?:once|when)(?= [^;\d]+ ha(?:s|ve) been (?:excluded|ruled out)\.$)", ", provided"),
    (r", ([^,;\d]+) having been (excluded|ruled out)\b", r", provided \1 have been \2"),
    (r"(?<=\w) (?:explains?|accounts? for) (?:it|them|the (?:picture|findings?|results?))(?=[.,;])", ""),
    (
        r"\b(?:make|render)(s?) (?:the|this) (?:label|diagnosis|term) (?:inappropriate|untenable|invalid|unsafe|"
        r"wrong)\b",
        r"rule\1 it out",
    ),
    (r"\b(rules?) (?:an?|the) (?:person|patient|donor|candidate|child|woman|man) out\b", r"\1 it out"),
    (
        r"\b(?:overrides?|overrules?|trumps?|vetoe?s?|cancels?) (?:all of )?(?:the above|this|it)(?=[.,;:])",
        "rules it out",
    ),
    (r"^(?:This|That|It) does not (?:hold|apply) (?:in|to|for|during)\b", "The diagnosis is not made in"),
    (r"^(?:This|That) (?:holds|applies) only(?= (?:if|when|in the absence of) )", "The diagnosis is made only"),
    (r"\bmust not (have|show)\b", r"must \1 no"),
    (r"\b(?:does|do) not (?:have|show)(?: any)?(?= [^,;\d]+(?:, [^,;\d]+)*,? or )", "has no"),
    (r"\b(free (?:of|from) [a-z ,-]+) and(?= (?!is |has |there )[a-z -]+[.;])", r"\1 or"),
    (r"\b(is|are|be) free (?:of|from)\b", lambda found: "have no" if found[1] == "be" else "has no"),
    (r"(?i)\b(?:it|this|these) (?:must|has to|have to|should) not be accompanied by\b", "there must be no"),
    (r",? with \w+ exceptions[:,] (?=[^;]*(?:,| and ))", ", unless any of the following: "),
    (r"(?<=absence of )[^.;]+", lambda found: re.sub(r"(?:(?<=, )|(?<= and )|(?<= or ))of ", "", found[0])),
    (r"\b(?:remove|exclude)(s?) the \w+ from (?:this|the) \w+", r"rule\1 it out"),
    (r"^(?:All of the|The) following must (?:all )?be (?:absent|excluded|ruled out):(?= )", "Exclusions:"),
    (
        r"^(?:There are \w+|The) (?:exceptions|exclusions|contraindications)(?:[,:]| are) ((?:(?! is |"
        r" are )[^;])+)(?:;[^\d]*)?$",
        r"Exclusions: \1",
    ),
    (
        r"^(?:Patients|People|Those|Anyone|Such) (?:(?:who |that )?(?:meet|fulfil|satisf)\w* (?:these|this|both|the|"
        r"all) [a-z ]{1,20}?|\w+) (?:is|are) (?:eligible|suitable|positive|diagnosed|accepted),? unless\b",
        "The diagnosis is not made if",
    ),
    (
        r",? but (?:not|never) (?:for|in|to) (?:an? |any )?(?:patients?|people|those|anyone|someone) (who|with)\b",
        lambda found: f", unless the patient{' has' * (found[1] == 'with')}",
    ),
    (r"\b(?:take|put|move)(s?) (?:it|them) (?:out of|outside) (?:this|the) \w+", r"rule\1 it out"),
    (r"\b(?:point|suggest|indicate)s? (?:to(?:wards)? )?[\w ]{1,40}?,? and (?=exclude|rule)", ""),
    (r"^(?:Contraindications|Exclusions),? \(?(?:any|each|either)\b(?! (?:two|three|\d))[^:]+:", "Exclusions:"),
]
# Word order, and words that say nothing
_PHRASING: list[Rewording] = [
    (
        r"\b[Aa]ny (result|value|reading|level)(?= (?:above|below|over|under|beneath|beyond|outside|\w+er than) )",
        r"a \1",
    ),
    (
        r"(?<=\w),? and (?=(?:[\w-]+ ){1,3}(?:is|are|should be) (?:considered|given|advised|recommended|started|"
        r"offered|reserved|indicated) (?:only )?(?:above|below|over|under|at|for|when|if)\b[^;]*\d)",
        lambda found: "; " if re.search(r"\d", found.string[: found.start()]) else found[0],
    ),
    (
        r"\b(?:[Bb]oth )?(the [\w -]+?) and (the [\w -]+?) (?:must|have to|"
        r"need to) (?:both )?be \w+[,:] the (?:former|first) (.+?),? and the (?:latter|second) ",
        r"the diagnosis requires \1 \3 and \2 ",
    ),
    (
        r"^(?:[A-Z][\w-]+(?: and \w+| et al\.?)?|The \w+(?: \w+)?) (?:proposed?|suggested|state[sd]|agreed|holds|"
        r"held|decided)(?: instead)? that,? (\w)",
        lambda found: found[1].upper(),
    ),
    (
        r"^(?:Following|After|According to) [A-Z][\w-]+(?: (?:and|&) [A-Z][\w-]+| et al\.?)?, (\w)",
        lambda found: found[1].upper(),
    ),
    (r" in its place(?=\.$)", " instead"),
    (r"\b((?:[Ss]o|[Aa]s) (?:too )?(?:does|is)) one (?:in which|where)\b", r"\1 a case in which"),
    (r"^(?:On|In|At|Within|Throughout) (?:this|our) \w+ (any|every|an?|the|we)\b", lambda found: found[1].title()),
    (
        r"^([^,;]*\b(?:defined|diagnosed)) (in|for) (?!this|our|the present)((?:(?!and |or |with )[a-z-]+ ){1,3})(as|"
        r"by)\b",
        lambda found: f"{found[2].title()} {found[3].strip()}, {found[1][0].lower()}{found[1][1:]} {found[4]}",
    ),
    (r"\b([Ss])uch (an?)\b", r"\2"),
    (r"(?<=\w) and (?:\w+s )?(?=up to)", " "),
    (r", (?:occurring|arising|developing|appearing) (?=without|in the absence)", ", "),
    (
        r"\b(defined|diagnosed|reported|regarded) (?:in|at|for|by) (?:this|our|the present) \w+(?: \w+)? (as|by)\b",
        r"\1 \2",
    ),
    (r"^Nor (can|may|should|is|does) (the \w+|it) ", r"\2 \1 not "),
    (r"(?<=\bbe )there(?=[.,;:]|$)", "present"),
    (r"(?:(?<=, )following|^Following)(?= [a-z])", "after"),
    (r"\b(at once|together|met|present|required|needed|hold), namely\b:?", r"\1:"),
    (r"\b[Hh]e or she\b", "the patient"),
    (r"\bhis or her\b", "their"),
    (r"\bcannot\b", "can not"),
    (
        r"(\d[^,;]{0,12}), (?:showing|indicating|reflecting|signifying|implying) (?:(?! and | or )[^,;\d])+(?=,|\.$)",
        r"\1",
    ),
    (r"\b(the \w+ is) (?:one|that) of (?=[a-z-]+(?: and |[.,;]))", r"\1 "),
    (
        r"(?:^One|(?<=[Ss]o does )one|(?<=[Ss]o is )one)(?= (?:with|whose|who) )(?! (?:\w+ )?(?:one|two|three))",
        "a patient",
    ),
    (r"\bon the (?:basis|strength|grounds|evidence) of\b", "by"),
    (r"\bis an? [\w-]+ diagnosis,? (?:made|based|reached|resting) (?:on|by)\b", "is diagnosed by"),
    (r"\bis the (?:name|term|label) (?:given to|for|used for|applied to)\b", "means"),
    (r"^(?:All that is|What is) (?:needed|required)(?: for the diagnosis)? is\b", "The diagnosis requires"),
    (r", (?:in (?:line|keeping|common|accordance) with|according to|following) [^,\d]+,(?= (?:as|by|when|if|is) )", ""),
    (r"\b\w+ally, by\b", "by"),
    (r", and not otherwise(?=\.)|\b[Nn]othing more than ", ""),
    (r"(?<=\w),? (?:and|but) (?=(?:unlikely|negative|low[ -]risk) (?:with|at|if|below|for)\b)", "; it is "),
    (r", once (?:called|known as|termed|thought|considered) [\w -]+,", ""),
    (r", out of (?=[a-z])", ": "),
    (r"(?<=: )[^:]+ / [^:]+ / .+", lambda found: found[0].replace(" / ", "; ")),
    (r"(?<=and )in (?:both|either|all|each) cases?,? ", ""),
    (
        r"\b((?:one|two) \w+)(?= and (?:at least )?(?:one|two) \w+ "
        r"(criteri\w+|features?))(?<!criterion)(?<!criteria)",
        r"\1 \2",
    ),
    (r"^((?:In|For|Among|At|After|During) [^,]+), (?:however|therefore|by contrast|though),", r"\1,"),
    (r" without (?:further )?(?:delay|waiting|hesitation|exception)\b(?! for \w+ results)", ""),
    (r"^What (?:defines|establishes|confirms|makes) ([\w -]{2,40}?) is ", r"\1 is defined by "),
    (r", \w+ or not,|, (?:alone or in combination|in any combination|whichever they are),?", ""),
    (r", without (?:(?:the )?need for )?(?:\w+ )?(?:testing|tests|imaging|biopsy|investigations?),", ""),
    (
        r", (?:whether )?(?:seen|shown|evident|manifest\w*|presenting) (?:as|(?<=whether shown )by) (.+? or)(?: as|"
        r" by)?\b",
        r", meaning \1",
    ),
    (r"(?<=diagnosis )is (?:\w+ly )?\w+(?:al|ic),? and (?=(?:rest|depend|relie|turn|hinge|require|need)s|is )", ""),
    (r"(?<=makes the diagnosis), which is\b", "; the diagnosis is"),
    (r"(?<=the diagnosis), which (?=is made|rests|requires|depends)", "; the diagnosis "),
    (
        r"^(?:We )?(?i:treat|regard|classify|report|label|count|admit|manage|record|code|define|"
        r"accept) as ([\w -]+?) (?=(?:any|every)(?:one|body)? )",
        r"Diagnose \1 in ",
    ),
    (r"^Only (when|if) (.+) (is|can|should|may) (the \w+) (.+?)\.$", r"\4 \3 \5 only \1 \2."),
    (r"\b(?:is|are) \w+(?:ic|ive), with (?=an? [^,;]*\d)", "has "),
    (r", (?:however|besides|though|moreover|therefore|furthermore|of course|by contrast|in turn|then)(?:,|(?=:))", ""),
    (r"(?i)\bnot only ", ""),
    (r"^Never (?=delay|wait)", "Do not "),
]
_REWORDINGS = [
    (re.compile(pattern), new)
    for pattern, new in (*_POINTS, *_COUNTS, *_PARTS, *_LIMITS, *_GROUPS, *_DEMANDS, *_ROUTES, *_EXCLUSIONS, *_PHRASING)
]


@lru_cache(maxsize=4096)
def clean(text: str) -> str:
    """Return the plain text in the grammar's own wording."""
    text = plain_text(text)
    for pattern, replacement in _REWORDINGS:
        text = pattern.sub(replacement, text)
    return text.strip()


def _half(more: str | None, total: str) -> str:
    number = NUMBER_WORDS.get(total) or (int(total) if total.isdecimal() else 0)
    return f"at least {number // 2 + 1 if more else (number + 1) // 2}" if number else "half"
