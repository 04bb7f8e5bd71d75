"""The general English around a criterion: what opens it, what says that it is found, and what denies it."""

from dxgraph.graph.planning.words import any_of

ADVERBS = (
    r"also|still|both|all|each|then|already|clearly|persistently|consistently|repeatedly|strictly|only|either|"
    r"simply|merely|usually|often|additionally|simultaneously|currently|now|likewise|instead|therefore|thus|actually|"
    r"itself|always"
)
AUXILIARIES = r"is|are|was|were|be|been|being|has|have|had|must|should|shall|needs? to|has to|have to|will|can|does|do"
FOUND = (
    r"present|found|seen|recorded|documented|shown|demonstrated|detected|noted|observed|confirmed|evident|reported|"
    r"proved|proven|identified|met|fulfilled|satisfied|true|obtained|measured|established|required|needed|necessary|"
    r"mandatory|"
    r"obligatory|essential|visible|elicited|exists?|appl(?:y|ies)|holds?|occurs?|appears?|emerges?|arises?|"
    r"supervenes?|develops?|coexists?|coincide|persist|yes|ticked|"
    r"together|at the same time|at once|as well|too|in addition|in the same (?:patient|person|sample)"
)
_SOMEONE = (
    r"(?:(?:the|an?|any|every) )?(?:patient|person|woman|man|child|infant|baby|individual|resident|adult|mother|boy|"
    r"girl|he|she|they|there|it)"
)
OPENING = any_of(
    rf"{ADVERBS}|if|when|whenever|where|once|by|with|who|whose|in whom|that|having|{AUXILIARIES}|the|an?|their|his|"
    rf"her|"
    rf"its|{_SOMEONE} (?:(?:also|must|should) ){{0,2}}(?:is|are|be|has|have|shows?|reports?|presents? with|develops?|"
    r"meets?|fulfil+s?|satisfies|needs|scores?|complains? of)|"
    r"shows?|showing|meets?|meeting|fulfil+(?:s|ing)?|develops?|"
    r"presents? with|as|(?:confirmed|established|shown) by|(?:(?:turns? )?out|found|proves?) to have|"
    r"in which|carr(?:y|ies)|there (?:was|were)|(?:is|are) there|(?:this|it) is \w+ed by|"
    r"complains? of|"
    r"presenting with|(?:(?:simultaneous|joint|combined|concurrent) )?(?:presence|finding|combination|demonstration|"
    r"co-?(?:existence|occurrence)|con(?:junction|currence|stellation)|association|coincidence|pairing|triad|tetrad|"
    r"cluster|picture|detection|identification|documentation|development|occurrence)(?: of)|in addition|alternatively|"
    r"failing that|aims? for|finding|demonstrating|(?:first|second|third)(?:ly)?,|"
    r"(?:you|we|they|he|she|it) (?!not|no\b|never|lack|fail|exclud|is|are|does|do\b|ha[sv]|must|should|ris|f[ae]ll|"
    r"drop|increas|decreas)[a-z]+|"
    r"(?:[\w-]+ ){0,3}(?:is|are|can be) (?:better |fully )?(?:explained by|accounted for by|due to|caused by|"
    r"attributable to)|"
    r"the (?:patient|person|child|woman|man) (?!lack|fail|den|refus|declin|los|miss|not|never|no )[a-z]+ an?|"
    r"(?:the|an?) (?:patient|person|child|woman|man) (?:describes|complains of|experiences|suffers from|gives)|"
    r"(?:[\w-]+ ){0,3}(?:shows?|reveals?|demonstrates?|finds?|confirms?|gives?|yields?|records?|returns)"
)
PREDICATE = any_of(rf"{ADVERBS}|{AUXILIARIES}|{FOUND}|(?:that|which) (?:is|are)|to be")
DENIAL = any_of(
    r"(?:(?:the patient|they|he|she|it) )?(?:(?:is|are|does|do|has|have|must|should) )?(?:not yet|no longer|not|no|"
    r"never|\w+n't)"
    r"(?: (?:have|be|show))?(?: (?:evidence|signs?) of)?|absence of|exclusion of|free (?:of|from)|absent"
)
TURNS_ROUND = any_of(
    r"not|no|lack\w*|free|absence|absent|exclu\w+|fail\w*|without|normal|negative|outside|times|twice|half"
)
OCCASIONS = any_of(
    r"occasions?|readings?|measurements?|samples?|visits?|tests?|days|mornings|specimens?|leads|segments?"
)
CRITERIA_NOUNS = (
    r"criteri(?:a|on)|features?|findings?|signs?|symptoms?|items?|components?|conditions?|elements?|rows?|"
    r"domains?|parts?|results?|factors?|abnormalit(?:y|ies)|markers?|parameters?|requirements?|tests?|measures?|"
    r"measurements?|values?|variables?|events?|manifestations?|flags?|indicators?|routes?|roads?|paths?|ways?|things?|"
    r"categor(?:y|ies)|groups?|thresholds?|limits?|box(?:es)?|questions?|answers?|statements?|lines?|columns?|"
    r"entr(?:y|ies)|exclusions?|triggers?|situations?|circumstances|indications?|observations?|characteristics?|"
    r"kinds?|indices|predictors?|definitions|steps?|options?|compartments?|checks?|pillars?|cut-?offs?|readings?|"
    r"legs?|arms?|points?|yeses|positives|ticks"
)
