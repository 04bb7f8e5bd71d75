# The cues of the context engine (extraction/context.py). Each group sets one property of the mentions in its scope.
# `words` lists regular expressions over lower-case text, separated by " | "; <name> is an entry of vocabulary.yaml.
# Where cues for one property overlap, the one that starts first wins, and then the longest. So a group that sets
# nothing hides a cue that only looks like one.

# No cue reaches across one of these.
clause_breaks: >-
  ; | but(?! also) | however | although | though | whereas | while | whilst | except | apart from | aside from | other than | besides |
  save for | moreover | and that | (?<!patients )(?<!those )whose | because | since(?! \d| the| last) | therefore | hence | nevertheless |
  (?<=,) (?=so\b|with\b|and with\b) | (?:(?<=,)|and) (?=there\b|he\b|she\b|it\b|no\b|the (?:tumou?r|lesion|mass|patient)\b|now\b|<reports>\b|(?:\w+ ){1,2}(?:extends|invades|infiltrates)\b(?<!which extends)(?<!which invades)) |
  (?<=\w) (?=with no\b|without\b) | (?<=\w)(?<!\w:) -+ (?=[a-z]+ [a-z]+ [a-z]) | -+> | →
# A forward cue ends where a new finding starts.
new_findings: >-
  (?:,|and|with|:) (?:an?|the(?= \w+ (?:is|are|was|were)\b)|multiple|several|numerous|innumerable|extensive|widespread|new|one|two|three|four|five|six|seven|eight|\d+(?![\d.]*\+)) |
  (?<!none of )which | who | , (?=suggest|indicating|consistent|in keeping|compatible|suspicious|involving|invading|extending|infiltrating|(?:y?[cpu]|mr)?t[0-4]) |
  and (?=\w+ly \w+s\b|extends|invades|infiltrates|involves|reaches|penetrates|contains|measures|has\b|had\b|is\b|was\b|takes|remains) |
  \((?=(?:g[1-4], )?(?:y?[cpu]|mr)?t[0-4]) | (?<=\w) (?=(?:pathologic\w* )?stage\b|p?tnm\b) | due to | owing to | secondary to | despite | presents? with | presented with | complains of | (?:,|and) no
# A backward cue does not reach back across one of these.
subject_breaks: >-
  with | , and(?! \w+(?: \w+)? (?:are|were)\b) | and (?:the|an?) | <be> \w+ and | : | who | (?:,|and) no |
  (?:invades|extends|infiltrates|involves|reaches|penetrates|invading|extending|infiltrating)\b.*\band

certainty:
  - sets: null
    words: >-
      not only | no (?:\w+ ){0,2}(?:change|increase|decrease|progression|growth|improvement|response|reduction)s?(?: (?:in|of))? |
      no\.? ?\d+ | no\.? of | not otherwise \w+ | no special type | (?:with and |with or )?without (?:(?:iv|intravenous|oral) )?contrast |
      (?:<be> |could |can ?)?not (?:be )?(?:\w+ly )?(?:pass\w*|travers\w*|amenable|resectable|operable|suitable|new|changed|obstruct\w*|controlled|responding|circumferential|palpable on) |
      (?:<be> )?not (?:seen|present|visible|evident) (?:previously|before|on (?:the )?(?:prior|previous|earlier|last)) | no doubt |
      without (?:doubt|difficulty|complications?|incident) | if any | if not already | (?:in|since|of|on|from|last|until|\d+(?:th|st|nd|rd)?) may | may \d+ |
      (?:gram|triple|er|pr|hiv)[ -]negative | free (?:fluid|air|gas) | clear cell | negative (?:predictive|control|pressure) |
      as far as possible | as soon as possible | positive for | suspicious (?=(?:\w+ ){0,3}(?:lymph|nodes?)\b)(?!for|of)
  - sets: affirmed
    direction: forward
    words: >-
      (?:highly|very|strongly|most) (?:likely|suspicious|suggestive|suspected|concerning|probabl[ey]) | almost certainly
  - sets: affirmed
    direction: backward
    words: >-
      (?:<be> )?(?:\w+ly )?(?:present|positive|confirmed|proven|seen|noted|identified|detected|evident) | (?: ?[:?|=]| -) ?(?:yes|y(?=$|[,;]| \())|
      <be> (?:highly|very|strongly) (?:likely|suspected) | \(\+\)
  - sets: denied
    direction: forward
    words: >-
      no | not | nil | sine | without | neither | nor | never | none | nothing | zero | (?<![\d./])0 of | negative for | (?:pertinent negatives|negative findings|not (?:detected|identified|seen)|absent)(?=:) | (?:free|clear|devoid) (?:of|from) |
      absence of | absent(?= [a-z]) | lack(?:s|ing| of) | den(?:y|ies|ied|ying) | uninvolved by | spar(?:es|ing) | rule[sd] out | exclude[sd] |
      fail(?:s|ed|ure)? to | \w+n't | cannot | rather than | instead of | as opposed to | (?<!more )(?<!less )(?<!greater )(?<!larger )than(?= an? | metasta) |
      (?:stops? |stopping |falls? )?short of | mimick?(?:s|ing)? | masquerad\w+ as | simulat(?:es?|ing) | resembl(?:es?|ing) | (?:what|that) (?:looked|looks|appeared) (?:like|to be) | non(?=-?(?:metasta|enlarged|invasive|malignant|suspicious|amplif|mutat|avid|patholog))
  - sets: denied
    direction: backward
    words: >-
      (?:(?:<be>|has|have|could|can) )?(?:not|never|no longer) (?:been |be )?(?:\w+ly )?(?:<seen>(?! (?:in|on) the (?:field|scan))|involved|invaded|infiltrated|breached|reached|penetrated|enlarged|swollen|suspicious|suspected|affected|thickened|a feature|expressed|amplified|mutated|lost|increased|avid|met) |
      <be> (?:all |both |also |otherwise |\w+ly )?(?:absent|negative|free|intact|preserved|maintained|spared|uninvolved|unremarkable|(?:within )?normal|clear|ruled out|excluded|smooth|clean|un(?:affected|touched|interrupted|disturbed|broken|breached)|denied|tumou?r-free) |
      (?:(?: ?[:?|=]| -|\.{2,}) ?|\()(?:no|none|nil|n|0|false|undetectable|absent|negative|free|uninvolved|clear|normal|intact|preserved|unremarkable|denied|denies|never)(?: (?:<seen>|known|evidence|definite|suspicious|enlarged))?(?=$|[,;)|]| [(|-]| for\b| of\b| on\b| in\b| by\b) |
      (?: ?[:?|=]| -) ?not (?:<seen>|involved) | (?:<be> |measures |of |: )0(?:\.0)? ?mm(?=$|[,;)]) | (?<=\w)-(?:negative|free|na[iï]ve) | na[iï]ve | \(-\) | (?<=\w)-(?=$|[,;]) |
      (?:absent|negative|free|intact|uninvolved|unremarkable|preserved|spared|ruled out|excluded|denied|clear|normal|none|nil)(?=$|[,;)]| \(| and\b| on\b| at\b| by\b) |
      (?:,|and|but) (?:\w+ ){0,3}(?:found|see|seen|saw|identified|detected|shows?|showed|is|are|was|were) none | (?:,|and) (?:none|neither) (?:of (?:which|them|these) )?(?:was|were|is|are|has been) <seen> | (?:has|have) been (?:ruled out|excluded)
  - sets: unlikely
    direction: forward
    words: >-
      (?:un|less )likely (?:to|that) | unlikely(?= an? | metasta) | low (?:probability|likelihood|suspicion|risk) (?:of|for) |
      (?:argu\w+|evidence|is|are|speaks?) against | (?:not|in)(?: )?(?:typical|characteristic|consistent|convincing|in keeping) (?:of|for|with) |
      not (?:thought|felt|considered|believed) to | atypical for | doubt(?! about)
  - sets: unlikely
    direction: backward
    words: >-
      (?:<be> )?(?:(?:felt|thought|considered|deemed|judged)(?: to be)? )?(?:\w+ly |very |much )?(?:unlikely|improbable|less likely|not (?:likely|favou?red))(?! to| that)
  - sets: indeterminate
    direction: both
    words: >-
      (?:can ?not|can't|could not|couldn't|not|difficult to|hard to|impossible to|unable to|fail(?:s|ed) to) (?:\w+ ){0,3}?(?:exclud|rule[sd]? out|assess(?!ed)|be assess|be evaluat|evaluate\b|be determin|determine\b|characteri|distinguish|differentiate\b|be confirm|confirm\b)\w* |
      indeterminate | equivocal | questionable | uncertain | unclear | inconclusive | versus | vs | differential | too small to \w+ |
      (?:limit(?:s|ed|ing)|preclud\w+|suboptimal|incomplete|degrad\w+|hamper\w+) (?:the )?(?:for )?(?:evaluation|assessment|detection) | (?:limits|reduces) (?:the )?sensitivity for |
      (?:evaluation|assessment) (?:\w+ ){0,5}is (?:limited|suboptimal|not possible) | not (?:\w+ )?(?:diagnostic|conclusive|assessable|evaluable) | non-?diagnostic |
      borderline(?! resect) | (?:may or may not|whether or not)
  - sets: indeterminate
    direction: forward
    words: >-
      question of | quer(?:y|ies|ied) | (?<![\w)])\? | cannot say
  - sets: indeterminate
    direction: backward
    words: >-
      (?<=[\w)])\? | (?:is|are|was|were|(?:has|have) been|(?:can|could) be) (?:not|neither)(?= (?!<tested>)[a-z]+(?:ed|ing|ble|en)\b) |
      (?:can ?not|could not|(?:has|have) not|(?:is|has|have) yet to|remains? to) (?:yet )?(?:be|been) (?!<tested>|<seen>)[a-z]+(?:ed|en|wn)
  - sets: possible
    direction: forward
    words: >-
      possib(?:le|ly|ility) | may(?! not) | might | could | perhaps | potential(?:ly)? | conceivabl[ey] | borderline for |
      rais\w+ (?:the |a )?(?:question|concern|suspicion) | worrisome | worrying
  - sets: possible
    direction: backward
    words: >-
      <be> (?:also |still )?(?:possible|a (?:possibility|consideration|concern)|questioned|queried) | (?:may|might|could) (?:also )?be (?:<seen>|involved|invaded) |
      (?: ?[:=]) ?possibl[ey] | (?:should|must) be (?:considered|excluded|ruled out)
  - sets: probable
    direction: forward
    words: >-
      suspect\w* | suspici\w+ | suggest(?:s|ed|ing|ive|ion) | likely | probabl[ey] | concern(?:ing)? for | presum\w+ | predict\w* | favou?r(?:s|ed|ing)?
  - sets: probable
    direction: backward
    words: >-
      until prove[dn] otherwise | <be> (?:also |\w+ly )?(?:suspected|likely|probable|suggested|favou?red|presumed)(?! to) | suspected(?=$|[,;)]) |
      (?: ?[:=]) ?(?:suspected|probable|likely) | (?<=\w)[ -](?:looking|appearing)
  # A condition, a definition or a general truth: nothing that follows is said of this patient.
  - sets: conditional
    direction: forward
    words: >-
      if | unless | whether | in (?:the )?(?:case|event) of | should (?:there|the|this|it|he|she|they|\w+ (?:be|show|confirm|prove|develop)) | would(?! (?:stage|call|put|favou?r|be y?[cpu]?t\d)) | were it | ^(?:had|were) (?:there|the|it)(?!.*\?) | when(?= [\w-]+ (?:positive|mutant|wild)) | (?:licensed|approved|reserved|only) (?:for|in)(?= .*(?:disease|tumou?rs|cancers)) | \w+mab (?:requires|needs) |
      provided that | assum(?:es?|ed|ing) | hop(?:es?|ed|ing|efully) | expect(?:s|ing)? | depend(?:s|ing|ent) on | (?:half|a (?:third|quarter|fifth|tenth)) of (?:these|them|such|all) | (?:patients|cases|tumou?rs|cancers|individuals|those|people|carriers) (?:with|who|that|whose|harbou?ring|showing|lacking) |
      in general | by definition | defined as | denotes | risks? (?:of|for|includ\w+) | (?:warned|counsell?ed|advised|informed) (?:\w+ )?(?:about|of|on|regarding) | to (?:prevent|avoid) | (?:leaflet|booklet|website|internet|poster)\b[^:]{0,20}(?:says|said|states|reads):? | (?:trials?|study|protocol) (?:for|in) (?=metastatic|advanced) | (?:worried|anxious|concerned|asked|asks|asking) (?:about|that|if) | (?:fear|afraid|chance) of |
      (?:side[ -]effects|toxicities) (?:\w+ )?(?:discussed|explained|includ\w+) |
      (?:panel|assay|test|kit|cartridge) (?:\w+ )?(?:tests|screens|examines|covers?|covering|includes?|targets?|detects?|interrogates?) | cut-?offs? | thresholds? | precursors? (?:of|to) | hallmarks? of | as (?:is )?(?:seen|found) in(?= ms| [dp]?mmr| her2| [kn]?ras| braf) | sensitiv\w+ (?:of \w+ )?(?:for|to|in) | eligib\w+ (?:requires|needs)
  # A remark on people or on the rules in general.
  - sets: conditional
    direction: both
    words: >-
      denotes? | means | refers to | signifies | stands for | is (?:reserved|used|assigned) (?:for|when|if) | applies (?:to|when|if) |
      (?:can|may|might) (?:also )?(?:miss|develop|become|turn|progress|lead|cause|occur|arise|hide|be (?:missed|caused|prevented|hidden)) |
      (?:in|of) (?:about |around |some |most |many |few |every )?(?:\d+ (?:in|out of) )?[\d,%]* ?(?:people|patients|cases|individuals) | usually | typically | commonly | rarely | sometimes | often | generally
  # What the writer takes back, or reports that someone else said.
  - sets: retracted
    direction: forward
    words: >-
      (?:original|initial|first|preliminary|provisional|previous|earlier) report(?: \w+)? (?:stated|said|gave|read|of|described|recorded) | (?:triage|working|admission|admitting|initial|presumptive|provisional|referral|referring|submitted|outside|pre-?op\w*) (?:diagnosis|impression)(?: on \w+| was| of)?:? | contrary to | (?:reported|diagnosed|staged|read|signed out) (?:elsewhere|externally|outside|locally|previously|originally) as | told (?:\w+ ){0,3}that | (?:inclusion|exclusion|eligibility) criteria:? | replac(?:es|ing) (?=(?:the )?(?:previous|earlier|original|above|y?[cp][tnm])) | (?:referring|outside|external|earlier|previous|prior|initial|baseline) (?:\w+ )?(?:ct|mri|scan|eus|hospital|report|letter|team)(?:'s)? (?:had )?(?:suggested|said|called|staged|gave|stage of|suspected|queried) | supersed(?:es|ing) |
      (?:referral|request|referrer|gp|surgeon|(?:outside|external|referring) \w+)(?: letter| form)? (?:states|stated|says|said|mentions|reads|felt|thought|believed) | according to the (?:referr\w+|outside|external|request|previous|earlier) |
      referred as | (?:s?he|patient|family) (?:believes|thinks|fears|feared|imagines|assumes|is convinced|has (?:read|heard)) | was reported as showing |
      (?:wrongly|incorrectly|erroneously|mistakenly) \w+ | (?:called|labell?ed|misread as|mistaken for|mis-?(?:reported|diagnosed|interpreted) as) | (?:amended|changed|revised|corrected|(?:up|down)(?:staged|graded)) from |
      (?:initially|previously|originally|first|formerly|erroneously|incorrectly|wrongly) (?:\w+ )?(?:thought|suspected|felt|considered|(?:reported|described|read|interpreted|staged|diagnosed|recorded|stated|given|scored) as)
  - sets: conditional
    direction: backward
    words: >-
      <be> defined (?:as|by) | are (?:classified|designated|categori[sz]ed) as | occurs? in | <be> (?:all |both |\w+ly )?(?:sought|looked for|searched for) | (?:tumou?rs|cancers|patients|cases) (?:are|respond|may|have|do|benefit) | (?:is|are) (?:found|seen|present) in (?:about |approximately |up to )?[\d-]+ ?% of (?!(?:the )?(?:tumou?r |neoplastic )?(?:cells|nuclei)) |
      (?:predicts?|confers?) (?:\w+ )?(?:resistance|response|benefit|sensitivity|lack) | (?:<be> )?(?:\w+ )?(?:in error|erroneous|incorrect|withdrawn|retracted|a (?:typo\w*|\w+ error)) | would | requires(?= at least) |
      should (?:read|have (?:been|read)) | (?:is|was|has been) (?:now |therefore )?(?:amended|changed|revised|corrected|replaced(?! by (?!th(?:is|e following|e above)|y?[cp]?[tnm]\d))|superseded|(?:up|down)(?:staged|graded))
  # What was looked for. A result that follows in the same clause outranks it.
  - sets: sought
    direction: forward
    words: >-
      rule out | (?:evaluat|assess|check|look|screen|search|monitor|surveil|follow-?up|work-?up|test|watch|analy[sz]|examin|scrutini[sz]|review|inspect|scann|hunt)\w* (?:\w+ly |hard |again )?for | and for | sought |
      (?:to|and|please) (?:\w+ly |further )?(?:evaluate|assess|exclude|determine|characteri[sz]e|investigate|confirm|clarify|check|detect) | ^exclude | exclusion of | (?:screened|tested|analy[sz]ed|covered|interrogated)(?=:)
  - sets: pending
    direction: forward
    words: >-
      await(?:s|ing)? | pending(?= [a-z]) | (?:insufficient|inadequate|not enough|too little) (?:\w+ ){0,3}for |
      (?:will|to) (?:request|order|send|arrange) | request(?:ed)?(?= [a-z]) | (?:sent|submitted) for
  - sets: pending
    direction: backward
    words: >-
      (?:(?: ?[:=]| -) ?)?(?:<be> |has |have |had )?(?:been )?(?:still |now )?(?:pending|awaited|outstanding|requested|ordered|in progress|to follow|failed(?! to)|deferred|unknown|n/a|not (?:yet )?(?:been )?<tested>|insufficient|unsuccessful|invalid)(?! primary) |
      (?:will|can|to|should|could not|cannot) be (?:<tested>|reported|issued|repeated) | will follow | (?:<be>|been) sent | :$

subject:
  - sets: null
    words: >-
      (?:\w+ )?<relative> (?:reports?|reported|says|said|states|notes|noticed|feels|tells|thinks|is (?:present|worried|concerned)|was present|attended|interpreted|translated)
  # Someone who only came along: the cue covers its own words, and so an age among them.
  - sets: relative
    direction: inside
    words: >-
      (?:with|by|to|for|per|from) (?:his|her|their|the|a) (?:[\w-]+ ){0,3}?<relative>(?: \([^()]{1,20}\)|,? aged? \d+|, \d\d)?(?!,? (?:who|whose))
  - sets: relative
    direction: forward
    words: >-
      (?:\d+[ -]years?[ -]old )?<relative>(?:,? (?:who|whose))? | family history | familial history |
      (?:with|by|to|for) (?:his|her|their|the|a) (?:[\w-]+ ){0,3}?<relative>,? (?:who|whose)
  - sets: relative
    direction: backward
    words: >-
      (?:in|affecting|affected) (?:his|her|their|the|a|two|both|several) (?:[\w-]+ ){0,2}?(?:<relative>|family) | (?:\(|: )(?:\w+ )?<relative>(?=$|[,;)]| at| aged| \()
  - sets: other_disease
    direction: forward
    words: >-
      (?:metastatic )?<other_cancer>
  - sets: other_disease
    direction: backward
    words: >-
      (?:from|of|(?:attribut\w+|due|related|secondary|referable|ascribed) to|(?:consistent|in keeping|compatible) with|favou?r\w*|represent\w*) (?:[\w'-]+ ){0,4}?<other_cancer> |
      \((?:known )?<other_cancer>\)
  - sets: patient
    direction: forward
    words: >-
      (?:the|this|our) patient(?!'s) | personal history | (?:he|she) (?:him|her)self | (?:,|and|so) (?:he|she) | now
  - sets: this_tumour
    direction: forward
    words: <gut_cancer>

time:
  - sets: null
    words: >-
      (?:[\w-]+ )?(?:days?|weeks?|months?|\d+/(?:7|12|52))'?s? history of | history of (?:the )?present\w* \w+ | (?:short|recent) history of | proposed(?= (?:\w+ )?(?:stag|tnm)) |
      (?:previous(?:ly)?|prior|earlier)(?= (?:to|ct|mri|pet|stud|scan|exam|imag|seen|noted|described|identified|demonstrated|reported|biops|report|known|documented|fit|well|healthy|untreated))(?! \w+(?: (?:had )?<reports>|:|,? there)) |
      (?:since|from|than|with|until|of|edition|version|ajcc|uicc|who|al\.?,?) \(?(?:19|20)\d\d | (?:than|seen|as) previously | not (?:yet )?resolved
  - sets: past
    direction: forward
    words: >-
      (?:previous|prior|earlier|baseline) \w+(?: (?:had )?<reports>|:) | on the (?:previous|prior|earlier) (?:scan|study|ct|mri),? there | history of | status post | resolution of | previous(?:ly)? | prior | former(?:ly)? | past | remote | old(?<!year-old)(?<!years old)(?<!year old) | ex(?=-) |
      (?<!the )(?:resected|treated)(?= (?:\w+ ){0,2}(?:cancer|metasta)) | survivor of | in remission from
  - sets: past
    direction: backward
    words: >-
      (?:has |have )?(?:now |completely |fully )?(?:resolved|disappeared) | in (?:complete )?remission | cured |
      (?:resected|removed|excised|treated|ablated|operated(?: on)?) (?:\w+ ){0,4}?(?:in (?:\w+ )?|\()?(?:(?:19|20)\d\d|\w+ years? (?:ago|earlier|previously|before)) |
      (?<=cancer )(?:resected|removed)$ | (?<=metastas[ei]s )(?:was |were )?(?:resected|removed|ablated)
  - sets: past
    direction: both
    words: >-
      years? (?:ago|earlier|previously|before) | in (?:childhood|the past|(?:his|her) (?:youth|\w+ties)) | as a child
  # A year on its own. It is the past unless the document is from that year or the next.
  - sets: year
    direction: both
    words: >-
      (?<![\d./-])(?:19[4-9]\d|20[0-4]\d)(?![./-]\d| ?(?:mg|ml|u/|iu|ng|g\b|mm|/))
  - sets: current
    direction: forward
    words: >-
      now | currently | current | today | new(?:ly)? | recent(?:ly)? | this (?:admission|week|month|time|study) | in (?:view|light) of | given (?:the|his|her) | presents | presented | presenting | ongoing |
      active | persist\w+ | recurren(?:t|ce) | (?:ct|mri|pet|scan|biops\w+|\w+scopy|eus) <reports>
  - sets: planned
    direction: forward
    words: >-
      plan(?:s|ned|ning)?(?: (?:for|to|is))? | consider(?:ing|ation)? | considered for | propos\w+ | candidate for | will | recommend\w* | advise[sd]? |
      (?:refer\w*|listed|booked|scheduled|due|consented|eligible|suitable|fit) for | due to (?:start|have|begin|undergo) | to (?:start|receive|undergo|commence|begin|discuss) |
      before(?= [a-z]) | prior to | ahead of | offered | declin\w+ | refus\w+ | options? (?:of|includ\w+|are|is) |
      amenable to | keen (?:for|to) | (?:to )?proceed (?:with|to) | ^for(?! \d| the (?:last|past)) | with a view to | benefit from | (?:wishes|wants|needs|agreed) to have
  - sets: planned
    direction: backward
    words: >-
      (?:<be> )?(?:planned|proposed|recommended|advised|scheduled|booked|offered|declined|refused|discussed|intended)(?! (?:for|to) [a-z]+ing) |
      <be> (?:being )?(?:considered|an option)(?=$|[,;]) | (?:is|are) (?:required|needed) | next (?:week|month) | will (?:start|begin|be) |
      (?:can|could|may|should|to) (?:safely )?be (?:given|offered|started|used|considered)
