# The wording of a plain statement (extraction/plain_wording.py). See vocabulary.yaml for the notation.
# No list of denials is ever complete, so a grave claim must also be worded in a way that is known to assert it.

# What may stand before a noun, within its phrase. Most adjectives are known by their ending.
modifiers: >-
  an? | the | this | these | those | his | her | its | their | patient's | some | any | all | both | other | further | another | at | least | more | than | over | up | about(?= \d) |
  one | two | three | four | five | six | seven | eight | nine | ten | few | many | several | multiple | single | \S*\d\S* | [cm]m | x | [ivx]+[abc]? | \S*[-/]\w\S* | \w*(?:differentiated|enhancing|attenuating) | likely | most | i+\) | \w+'s |
  \w{2,}(?:al|ic|ar|ous|ary|ive|ile|oid|ent|ant|ate|ine|ior|ble|ful|ly|est|ose|ory|form|dense|genic|ian|ac|um|ii) |
  new | known | small | large | tiny | huge | bulky | early | late | low | high | mid | middle | upper | lower | left | right | poor | well | frank | florid | gross | clear(?= cell) |
  definite | diffuse | widespread | solid | firm | hard | soft | deep | minute | subtle | discrete | separate | mixed | same | true | main | direct | dense | avid | overt | second |
  (?:un)?(?:differentiat|ulcerat|advanc|locali[sz]|scatter|isolat|disseminat|treat|chang|confirm|establish|diagnos|biopsi|perforat|calcifi|resect|describ|not|suspect|presum|limit|elevat|depress|pedunculat|circumscrib|spiculat|enlarg|rais|associat|document|identifi|demonstrat|infiltrat|extend|mark)ed |
  (?:infiltrat|obstruct|stenos|strictur|fungat|enhanc|keratini[sz]|bleed|ulcerat|enlarg|grow|ascend|descend|underly|remain|exist|produc|form|constrict|progress|protrud|encircl|spread)ing | proven | seen |
  cell | ring | signet | type | grade | stage | volume | size | third | lobe | segment | body | wall | flexure | junction | fundus | tumou?r | cancer | lymph | nodes? | tissue | muscle | ovary |
  liver | lungs? | bones? | brain | skin | rib | spine | organs? | bowel | <gut> | gi | serum | fat
# What may stand just before that phrase.
governors: >-
  <be>(?<!to be) | (?:proved?|proven|found|shown|confirmed|considered|judged|thought|felt|out|appears?) to be | ha(?:s|ve|d|ving) | <reports> | show | reveal | demonstrat\w+ | confirm\w* |
  contain\w* | harbou?r\w* | represent(?:s|ing|ed)? | indicat(?:es?|ed|ing) | suggest(?:s|ed|ing)? | favou?r\w* | develop(?:s|ed|ing) | includ\w+ | diagnos\w+ | yield\w+ | depict\w+ | display\w* | exhibit\w* | concerns | considered | \w*staged | graded | scored | (?:19|20)\d\d | staging | but |
  with(?<!confused with)(?<!confusion with) | plus | also | and | or | histology | biopsy | impression | pathology | e\.?g\.? | i\.?e\.? | as well as | in addition to |
  (?:diagnos\w+|identified|confirmed|proven|read|\w*staged|assessed|graded|scored|categori[sz]ed|recorded|agreed|classed|qualif\w+|(?:stage|classify|report) (?:this|it)|classified|regarded|interpreted|reported|typed|back|such|presents?|present\w+) as |
  (?:due|secondary|revised|amended|changed|corrected|attributed|related|progress\w+|adjacent|corresponds?|corresponding|(?:up|down)(?:staged|graded)|amount\w*|equat\w+|equivalent) to |
  (?:involv\w+|infiltrat\w+|inva[ds]\w+|replac\w+|undermin\w+|caused|occupied|obstruct\w+|compromised|affected|complicated) by |
  (?:positive|suspicious|concerning|typical|diagnostic|characteristic|classic|surgery|\w+ectomy|resection|\w*therapy|treat\w+|staging|ct|mri|pet|eus|cap|admitted|operat\w+|ago|hospital|\d+) for |
  (?:evidence|features?|appearances?|findings?|signs?|those|that|typical|diagnostic|characteristic|indicative|suggestive|suspicious|suspicion|diagnosis|presence|development|progression|growth|size|number|\w*staging|case) of |
  (?:foc(?:us|i)|deposits?|nodules?|nests?|islands?|areas?|fragments?|cells|biops\w+|eus|mri|ct|resection|treatment|management|recurrence|site|setting|type|component|inclusion|extension|infiltrat\w+|proof|confirmation|form|picture|each|one|two|largest) of |
  (?:change|increase|decrease|reduction|progression|response|growth) in | (?:apart|aside|arising) from | except(?: for)? | other than | (?:showed|shows|revealed|confirm\w+|indicat\w+|doubt) that
# Signs of a sentence, where a label or a list of nouns has none: a short word, or what may be a verb at its end.
prose: >-
  the | an? | of | for | to | in | on | as | at | by | from | against | about | we | i | they | \w+(?:[^sui']s|ed|ing)(?= $)
# What may also stand between a word such as "shows" and a category or a test's result.
result_words: >-
  of | for | in | at | on | by | to | from | no | not | nor | neither | without | either | thus | therefore | hence | so | now | still | again | overall | only | best | remains | making | giving | gives? | makes? | it | i | we | would | me |
  \w*stag(?:e|es|ing) | tnm | ajcc | uicc | edition | classification | category | according | status | depth | estimated | assigned | agreed | consensus | mdt | summary | conclusion | eus | ct | mri? | pet | criteria |
  \w*carcinoma | disease | lesion | mass | cells | nuclei | sample | specimen | block | plasma | \w*dna | sequencing | ngs | pcr | ihc | [fcsd]{0,2}ish | immuno\w+ | panel | assay | analys[ie]s | test(?:s|ed|ing)? | stud(?:y|ies) | results? | repeat | score |
  stain(?:s|ed|ing)? | express\w+ | proteins? | genes? | codons? | exons? | loss | lost | lacks? | absence | retain(?:s|ed)? | retention | preserved | intact | fails? | amplification | over-?expression | instability | probability |
  \w+scopy | histology | pathology | biops\w+ | resection | \w+ectomy | imaging | scan | findings | appearances | report | laboratory | molecular | profil\w+ | screen\w* | call | put | this | assign | stands | comes | back | came | returned | there | \w+ation |
  mutations? | variants? | change | alterations? | substitution | missense | activating | hotspot | carr(?:y|ies|ying) | wild | mutated | mismatch | repair | mmr | [kn]?ras | braf | <seen>
# What a sentence may say of the noun when it is the subject.
predicates: >-
  <seen> | stable | unchanged | new | larger | smaller | bigger | (?:in|de)creas\w+ | enlarg\w+ | grow\w+ | shr[aiu]nk\w* | progress\w+ | respond\w+ | develop\w+ | appeared | located | situated | scattered |
  in | at | within | throughout | centred | centered | proven | proved | diagnosed | suspected | suggested | (?:very )?likely | certain | probable | favou?red | made | established | obtained | overlooked | missed | positive | staged | biopsied |
  (?:un|ir)?resectable | (?:in)?operable | not (?:amenable|resectable|progressed|changed|grown|new) | painful | avid | numerous | multiple | extensive | widespread | obvious | bilateral | bilobar | clear(?=ly) |
  inva[ds]\w+ | infiltrat\w+ | confined | limited | differentiated | spread | metasta\w+ | \S*\d\S* | there
# Modifiers that may stand in a list.
organs: >-
  liver | hepatic | lungs? | pulmonary | peritoneal | omental | bon[ey] | osseous | skeletal | adrenal | brain | cerebral | pleural | ovarian | nodal
# Who or what may "have" a cancer or a metastasis.
owners: >-
  s?he | patient | lady | woman | man | gentleman | year[ -]old | <gut> | <growth> | <specimen> | <other_organ> | liver | lungs | lobe | nodes? |
  ct | mri | pet | scan | \w+scopy | histology | pathology | polyp | ulcer | sections? | disease | \w+ing

# A denial is plain if only these stand between it and its noun.
links: >-
  (?:evidence|signs?|features?|findings?|appearances?|suggestion|suspicion|indication|proof|presence|foc(?:us|i)|sites?|areas?|enlargement|involvement|invasion|infiltration|thickening|swelling|uptake|accumulation|loss|or|free|clear|\w+(?:ive|ic|al)|suspicious) of |
  (?:evidence|suspicious|concerning|concern|worrisome|suspicion|criteria|negative|positive) for | (?:\w+) to(?= (?:suggest|indicate|the|any))| (?:spread|extension|metasta\w+|appear|seem|thought|felt|found|shown) to |
  \w+ that (?:would|might|could) suggest | (?:there|nor|neither) (?:is|are|was|were) | \w+ (?:is|are|was|were)(?= (?:seen|found|noted|identified|present))
# "Hopefully there are no metastases" finds nothing.
before_there: >-
  ^(?:in|on|at|within|as|of note)\b | (?:<reports>|<seen>|and|that|but|however|otherwise|overall|elsewhere|specifically|particular|importantly|reassuringly|fortunately|thankfully|currently|again|also|today)$
after_not: >-
  (?:\w+ly )?(?:show\w* | reveal\w* | demonstrat\w+ | see | find | identify | detect | have | ha[sd] | contain | suggest\w* | indicate | confirm | disclose | observe | meet | involve | represent | thought | felt | appear | seem | suspicious | spread |
  <seen> | an? | any | x | distant | (?:enlarged|metasta\w+|typical|consistent|in|accompanied|associated))
# What a sentence may say of the denied noun when it is the subject.
denied_predicates: >-
  <seen> | enlarg\w+ | swollen | involved | affected | suspicious | suspected | positive | malignant | metastatic | abnormal | avid | pathologic\w* | increased | a feature | indicated | suggested | diagnosed | recorded | encountered |
  absent | negative | free | spared | uninvolved | unremarkable | (?:within )?normal | clear | clean | ruled out | excluded | small | benign | reactive | unlikely | felt | thought | considered | there | significant | of | larger | over | more | in | \d\S*
# After the noun, these make it the name of a test.
not_findings: >-
  staging | status(?!:) | assessment | evaluation | sampling | biops\w+ | dissection | (?:work-? ?up|screen\w*|survey)(?!(?::| is| was)? (?:negative|clear)) | imaging

# What may govern a structure that the tumour is said to reach.
paths: >-
  into | through | throughout | to | in | of | on | onto | upon | within | beyond | past | outside | until | between | across | via | and | or | both | with | by | as | including | also | plus | even | only | just | all | is | are | was | were | not | but | nor | from |
  \w+ly(?<!partly) | \w*(?:inva[ds]|infiltrat|involv|penetrat|reach|breach|exten[dt]|enter|perforat|replac|destro|disrupt|travers|expand|cross|encas|erod|occup|affect|compromis|includ|ulcerat)\w*
# How a form may answer that something is there.
answers: >-
  y | yes | present | positive | <seen> | true | involved | invad\w+ | definite | focal\w* | extensive | minimal | complete | into | through | (?:y?[cp]|mr)?t[34]\w? |
  (?:(?:up to|about|approximately|at least|max\w*|[<>~]) ?)?(?!0(?:\.0)? ?[cm%])[\d.]+ ?(?:%|[cm]m(?! (?:away|from|short|clear))) | \+ | vaf | allele | (?:likely )?pathogenic | muta\w+ | instab\w+ | lost | loss | [cp]\.\S+ | (?:exon|codon) \d+ | tier i{1,2} | [1-9] ?(?:of|/) ?\d | internal
