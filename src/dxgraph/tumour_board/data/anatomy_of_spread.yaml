# What the words of a report mean for T, N and M. Patterns are regular expressions over lower-case text.
# Definitions: AJCC/UICC TNM, 8th edition. Node stations: SEER Extent of Disease 3.3, except that the oesophagus follows
# TNM 8 (not confirmed). Imaging signs: the usual radiological conventions (not confirmed, except for gastric CT and
# rectal MRI). No clinician has reviewed this table.

# Each gives the category for the oesophagus, the stomach and the colorectum. The first that matches some words wins.
layers:
  - {words: 'sub-? ?seros\w+|serosal (?:adipose|fat)', is: [T3, T3, T3]}
  - words: '(?:peri|para|meso)-? ?(?:o?esophageal|gastric|col\w+|rectal|ca?ecal|sigmoid\w*|intestinal|muscular|visceral)(?! (?:\w+ )?(?:lymph|node|margin))|mesorectum|mesocolon|(?:adipose|fatty|fibro-?adipose|soft) tissues?(?! lymph)|adiposae|fat|mesentery|adventitia\w*'
    is: [T3, T3, T3]
  - {words: 'seros(?:al?|ae|ous)|(?<!retro)peritone(?:um|al (?:surface|reflection))|(?:overlying )?mesotheli(?:um|al surface)|free surface', is: [T4a, T4a, T4a]}
  - {words: 'muscularis mucosae?|lamina propria|(?:second|2nd) (?:\w+ )?layers?|layer 2', is: [T1a, T1a, Tis], through: [T1b, T1b, T1]}
  - words: 'mus?cular(?:is)?(?: propriae?| externa| layers?| coat| wall)?|(?:proper )?muscle (?:layers?|coat|wall)|(?<=into )muscle|(?<=the )muscle$|proper muscle|(?:fourth|4th) (?:\w+ )?layer|first four layers|layers? (?:1 to |1-)?4|mp'
    is: [T2, T2, T2]
    through: [T3, T3, T3]
  - {words: 'sub-? ?mucosa(?:l(?! tumou?r| elevation| lesion| mass| gland))?|(?:third|3rd) (?:\w+ )?layer|layers? (?:1 to |1-)?3|sm[123]?', is: [T1b, T1b, T1]}
  - {words: '(?:fifth|5th) (?:\w+ )?layer|layer 5|all (?:the )?(?:\w+ ){0,2}layers|(?:entire|whole|full)[ -](?:\w+ )?(?:wall|thickness)', is: [T3, T3, T3]}
  - {words: '(?:gastric|bowel|rectal|colonic|o?esophageal|intestinal|the) wall', through: [T3, T3, T3]}

# Words that give a depth without a verb of invasion.
signs:
  - words: '(?:intra-?|(?<!sub )(?<!-))mucosal (?:\w+ )?(?:\w*carcinoma|cancer)|(?:(?<=be )|(?<=as )|(?<=is ))intra-?mucosal'
    is: [T1a, T1a, Tis]
  - words: '(?:confined|limited|restricted|locali[sz]ed) (?:to|in|within) (?:the )?(?:(?:\w+ )?mucosal?|first two layers)'
    is: [T1a, T1a, Tis]
  - words: '(?:involv|invad)\w+ (?:only the mucosa|the mucosa only)|(?:depth|extent)(?: of invasion)?: mucosal?$'
    is: [T1a, T1a, Tis]
  - {words: 'sub-?mucosal(?:ly)? invasive', is: [T1b, T1b, T1]}
  - {words: '(?:extra|trans)-?serosal (?:invasion|extension|spread|infiltration)|serosal exposure', is: [null, T4a, T4a]}
  - {words: 'transmural(?:ly)? (?:invasi|infiltrat|extensi|tumou?r)\w*|extramural (?:tumou?r )?(?:spread|extension|invasion|depth)', is: [T3, T3, T3]}
  - {words: 'perforat\w+ through the tumou?r', is: [null, null, T4a]}
  - {words: 'loss of all (?:\w+ ){0,2}layers', is: [T3, T3, T3]}
  - {words: '(?:trache|bronch|aort)o-?o?esophageal fistula', is: [T4b, null, null]}
  - {words: 'malignant (?:colo|recto|gastro)-?(?:vesical|vaginal|colic) fistula', is: [null, T4b, T4b]}
  - {words: 'extent(?: of invasion)?\W{1,3}(?:adjacent|other)\W{1,2}(?:structures|organs)', is: [T4, T4, T4b]}
imaging_signs:
  - {words: 'pseudopod\w*', is: [T3, T3, T3]}
  - {words: '(?:irregular\w*|nodular\w*) (?:\w+ ){0,3}(?:seros\w+|serous)(?: surface)?', is: [null, T4a, T4a]}
  - {words: 'fat(?:ty)? (?:tissue )?stranding|stranding (?:of|in) the (?:\w+ ){0,2}fat', is: [T3, T3, null]}

# Direct invasion of a neighbour. Growth along the gut wall, as from stomach to duodenum, is not T4. The stomach's
# neighbours are the spleen, transverse colon, liver, diaphragm, pancreas, abdominal wall, adrenal gland, kidney, small
# intestine and retroperitoneum.
organs:
  - {words: 'pleura|pericardi(?:um|al)|azygos|diaphragm\w*|crus|crura', is: [T4a, T4b, T4b]}
  - words: 'aort(?:a|ic)|vertebra\w*|trachea\w*|bronch(?:us|i|ial)|airway|pancrea\w+|liver|(?:left|right) hepatic lobe|spleen|splenic (?:hilum|capsule|parenchyma)|carina|kidney|adrenal|abdominal (?:wall|muscle)|lung|gall ?bladder|vena cava|atrium|thyroid'
    is: [T4b, T4b, T4b]
  - {words: '(?:greater|lesser) omentum', is: [null, T3, null]}
  - {words: '(?:transverse )?colon|splenic flexure', is: [null, T4b, null]}
  - {words: 'small (?:bowel|intestine)|jejun(?:um|al)|(?<!terminal )ile(?:um|al)|retroperitoneum', is: [null, T4b, T4b]}
  - words: 'bladder|prostat\w+|seminal vesicles?|uter(?:us|ine)|myometrium|fallopian tubes?|iliacus|cervix|vagina\w*|ovar(?:y|ies)|ureters?|sacrum|levators?|external (?:anal )?sphincter|pelvic (?:side ?)?wall|duoden(?:um|al)|stomach|obturator internus|presacral fascia|sacral (?:bone|body|cortex)|(?:ilio)?psoas|puborectalis|piriformis|coccyx|urethra'
    is: [null, null, T4b]
  - {words: '(?:adjacent|neighbou?ring|surrounding|other) (?:organs?|structures?)', is: [T4, T4b, T4b]}

# What reaches a layer or an organ and is no tumour. Any other subject that is not the tumour leaves T open.
not_tumour: >-
  \w*(?:osis|itis|cyst|cele|plasia|topia|topic) | (?!\w*carcinoma)\w+omas? | diverticul\w+ | ulcers? | abscess\w* | exudates? | fistula | tracks? | sinus | inflammat\w+ | reaction | o?edema | ha?emorrhage | scar\w* | changes? | (?:tumou?r )?bed |
  \w+(?:phils|cytes|phages) | lymphoid | mucin | pigment | tattoo | ink | calcifi\w+ | vessels? | varices | \w*aneurysm | stent | clips? | sutures? | catheter | drain | needle | fluid | gas | strands | desmoplas\w+
# What a tumour may invade without that telling its depth. Anything else that is in no list above leaves T open.
no_depth: >-
  <gut> | \w*mucos\w+ | walls? | lumen | layers? | stroma\w* | epitheli\w+ | stalk | polyp | head | neck | base | margins? | \w*vascular | vessels? | veins? | venous | lymph\w* | nodes? | \w*neural | nerves? |
  fascia | mrf | crm | sphincter\w* | intersphincteric | anal | anus | dentate | valve | appendi\w+ | ile(?:um|al) | duoden\w+ | junction | z-line | circumference | body | fundus | anastomo\w+ | tissues? | oment\w+ | ligament

# Nodes are often enlarged at these stations for harmless reasons, so size alone does not make them metastases.
often_reactive: 'mediastin\w+|hilar|inguinal|axill\w+|cervical|mesenteric|porta hepatis|periportal'
distant_nodes:
  any: 'para-? ?aortic|peri-?aortic|aorto-?caval|retroperitone\w+|retrocaval|supra-?clavicular|virchow\w*|axill(?:a|ary)|distant|non-?regional|interaortocaval|paracaval'
  oesophagus: 'iliac|inguinal|mesenteric'
  stomach: 'retropancreatic|mesenteric|middle colic|mediastin\w+|(?<!splenic )hilar|iliac|inguinal|cervical|(?:no\.? ?|station |#)16'
  colon: 'porta hepatis|periportal|iliac|inguinal|mediastin\w+|(?<!splenic )hilar|cervical'
  rectum: 'porta hepatis|periportal|(?:common|external) iliac|inguinal|mediastin\w+|hilar|cervical|superior mesenteric'

distant_organs:
  liver: 'liver|hepatic(?! (?:arter|flex|vein))|segments? (?:[1-8]|[iv]{1,4})'
  lung: 'lungs?|pulmonary(?! (?:arter|vein|lig|embol))|(?:upper|middle|lower) lobes?|rul|rml|rll|lul|lll'
  peritoneum: 'peritone\w+(?! reflection)|oment\w+|(?<!lymphangitic )carcinomatosis|malignant ascites|ascitic|(?<=in the )ascites|pouch of douglas|transco?elomic|washings?|lavage|paracentesis'
  bone: 'bon[ey]s?|osseous|skelet(?:al|on)|vertebra\w*|[lt]\d\d? body|sacrum|acetabul\w+|humerus|scapula|ribs?|spine|spinal|ilium|femur|sternum'
  brain: 'brain|cerebral|cerebell\w+'
  adrenal: 'adrenals?'
  ovary: 'ovar\w+|krukenberg'
  pleura: 'pleura\w*'
  skin: '(?:sub)?cutaneous|skin|umbilic\w+|sister mary joseph'
  spleen: 'spleen|splenic(?= metasta| lesion| deposit)'
# A cancer in a specimen from one of these is a metastasis, or may be.
other_sampled_sites: 'diaphragm\w*|falciform|abdominal wall|chest wall|port[ -]site|scalp|neck|thigh|arm|leg|groin|axilla|buttock|shoulder|orbit|marrow|pericardial|cerebrospinal|csf|pelvic (?:nodule|deposit)|implants?'
