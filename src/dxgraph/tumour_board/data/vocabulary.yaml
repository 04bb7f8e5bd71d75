# Words that several readers share. Each entry is a list of regular expressions over lower-case text, separated by
# " | ". Any table or pattern may name an entry as <entry>.

be: >-
  is | are | was | were | been | be | being | appears?(?: to be)? | appeared | remains? | remained | seems?(?: to be)? | looks?
seen: >-
  seen | identified | present | detected | observed | found | evident | noted | demonstrated | shown | visible |
  visuali[sz]ed | apparent | appreciated | revealed | confirmed | reported | depicted | recogni[sz]ed
reports: >-
  show(?:s|ed|ing) | reveal(?:s|ed|ing) | demonstrate[sd] | confirm(?:s|ed) | detected | disclosed | found | proved |
  identified
relative: >-
  (?:grand)?(?:mother|father|parents?|son|daughter)s? | mum | mom | dad | brothers? | sisters?(?! mary) | siblings? | twin |
  aunts? | uncles? | cousins? | niece | nephew | wife | husband | spouse | partner | friend | neighbou?r | carer |
  colleague(?= (?:died|ha[sd]|who|with)) | (?:another|different) patient(?= (?:who|with|ha[sd])\b) | (?<=the )(?:next|adjacent|neighbouring) bed |
  relatives | (?:a|degree|one|no) relative | family members?
tested: >-
  performed | tested | done | available | assessed | evaluated | examined | analy[sz]ed | sent | checked | imaged |
  sampled | submitted | obtained | applicable | specified | stated | recorded | documented | known | included | covered |
  carried out | determined | requested | back

cancer: >-
  \w*carcinomas? | cancers? | malignanc(?:y|ies) | e?scc
growth: >-
  <cancer> | tumou?rs? | mass(?:es)? | neoplas(?:ms?|ia) | primary | lesions? | growth
oesophagus: >-
  o?esophag(?:us|eal|ectomy|ogastrectomy) | barrett'?s? | escc | ivor[ -]lewis | gullet
stomach: >-
  stomach | gastr(?:ic|ectomy)(?! (?:arter|vein|node|lymph))(?<!left gastric)(?<!right gastric) | (?<!maxillary )(?<!mastoid )antr(?:um|al) |
  (?:antro-?|pre-?)?pylor(?:us|ic) | cardia | ventriculi | incisura | angulus | (?<!uterine )corpus(?! (?:uteri|lute|call)) | (?<!bladder )(?<!uterine )fundus(?! of the (?:gall|uter)) | (?:greater|lesser) curv(?:e|ature)(?! (?:lymph|node)) | borrmann | linitis
colon: >-
  colon(?:ic)? | (?:hemi-?)?colectomy | (?:ileo-?)?ca?ec(?:um|al) | sigmoid(?:ectomy)? | (?:hepatic|splenic) flexure | (?:transverse|ascending|descending)(?=:|$) |
  large (?:bowel|intestine)
rectum: >-
  (?:meso)?rectum | rectal(?! (?:arter|bleed|exam|contrast)) | recti | anterior resection | proctectomy |
  abdomino-?perineal \w+
junction: >-
  (?:gastro-? ?o?esophageal|o?esophago-? ?gastric|eg|ge|og|go) (?:junction(?:al)?|transition) | gej | egj | goj | ogj |
  siewert
rectosigmoid: >-
  recto-? ?sigmoid(?: colon| junction)?
colorectum: >-
  colorect(?:al|um)
gut: >-
  <junction> | <rectosigmoid> | <oesophagus> | <stomach> | <colon> | <rectum> | <colorectum> | bowel | (?:upper |lower )?gi | gastrointestinal
gut_cancer: >-
  <gut>(?: [\w-]+){0,2}? <growth> | <growth> (?:of|in|at) (?:the )?(?:[\w-]+ ){0,2}?<gut>

# Organs whose own cancers this board does not stage. A mass in most of them may as well be a metastasis, so only a
# word for a cancer or a primary makes it another disease.
other_organ: >-
  breast | mammary | prostat(?:e|ic) | lung | pulmonary | bronch(?:ial|ogenic|us) | renal(?: cell)? | kidney | thyroid |
  (?:urinary )?bladder | urothelial | transitional cell | ovar(?:y|ies|ian) | tubo-ovarian | m[uü]llerian | gyna?ecological |
  endometri(?:al|um|oid) | uter(?:us|ine) | cervi(?:x|cal)(?! o?esoph) | pancrea(?:s|tic|t[io]c?o-?biliary) | gall ?bladder | bile duct |
  biliary | ampulla(?:ry)? | duoden(?:um|al) | jejun(?:um|al) | ile(?:um|al) | small (?:bowel|intestine) | appendi(?:x|ceal) |
  anal(?! verge)(?: canal)? | anus | skin | cutaneous | basal cell | laryn(?:x|geal) | (?:oro|hypo|naso)?pharyn(?:x|geal) | tongue |
  tonsil(?:lar)? | head and neck | testi(?:s|cular) | hepatocellular | lobular | ductal | serous
other_cancer: >-
  <other_organ>(?: (?!(?:and|or|with|without|from|of|by|is|are|no|not|for|to|in|the|an?|shows?)\b|metasta|nodul|lesion|invasion|invad|involve|infiltrated|mass|wall|margin|<gut>)[\w-]+){0,3}? (?:<cancer>|primary|origin) |
  (?<!metastatic )(?:<cancer>|primary) (?:of|arising (?:in|from)) (?:the )?(?:(?:left|right|head of|tail of|body of|upper|lower|terminal) )?(?:the )?<other_organ> |
  metastatic <cancer> (?:of|from) (?:the )?(?:<other_organ>) | (?:metastas[ei]s|spread|come|comes|arisen|originat\w+) from (?:(?:the|a|his|her|patient's|known) ){0,3}<other_organ> | <other_organ> (?:is|as) the (?:source|primary|origin) | melanoma | \w*sarcoma | myeloma | leuka?emia | mesothelioma | seminoma |
  cholangiocarcinoma | hcc | rcc | n?sclc | pdac | dcis | bcc

specimen: >-
  biops(?:y|ies) | cytology | washings? | lavage | aspirat(?:e|es|ion) | fn[ab]c? | cores? | resection | excision | \w+ectomy |
  brushings? | fluid | tap | paracentesis | frozen section | emr | esd | wedge | curettings | trephine
benign: >-
  benign | reactive | non-?specific | inflammatory | infecti(?:ve|ous|on) | cysts? | cystic(?= lesion)(?! lesions? and) | ha?emangiom\w+ |
  granulom\w+ | calcified | adenomas? | myelolipoma | hamartomas? | von meyenburg | fnh | focal nodular hyperplasia | focal fat\w* |
  fatty (?:sparing|hilum|hila) | steatosis | perfusion(?:al)? | abscess(?:es)? | scar\w* | atelecta\w+ | pneumonia | aspiration pneumon\w+ |
  sarcoid\w* | tubercul\w+ | anthraco\w+ | (?:intrapulmonary|perifissural) \w+ | bone islands? | enostos[ie]s | degenerative | fractures? |
  splenos[ie]s | splenules? | endometrio\w+ | physiologic\w* | non-?enlarged | normal[ -](?:size|appear)\w* | sub-?centimet\w+(?= (?:\w+ ){0,2}(?:lymph|node)) |
  stable (?:for|over|since) [\w ]{0,12}(?:years|(?:19|20)\d\d)
exception: >-
  except | apart from | other than | aside from | besides | save for | with the exception | all but
