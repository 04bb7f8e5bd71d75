# The words that masking goes by. Model-written, in lower case; no clinician has reviewed them.

# These end a name, even after a title or a label.
never_names: >
  a aadhaar aadhar abdomen address age aged an and as at aucun aucune born bsc by cc clinic cns colleague consultant cpt
  ct date dear demographics department details diagnosis dob doctor dr drs ecog enterography eus facp facs female
  findings for fracp fracs frcp frcpath frcr frcs friday from geen gender gp had has he her his history hosp hospital ia
  ib ic icd id if ii iia iib iic iii iiia iiib iiic imaging impression in information inj is it iv iva ivb ivc kein
  keine keinen liver madam male man mbbs mbchb md med miss monday mr mrcp mrcs mri mrn mrs ms msc mx my name nessun
  nessuna nhs nicht nil no none not np nurse of ohne on or our pa pas patient pelvis pet phd phone plan prof professor
  pt re rec rectum regards regd registrar regn report result results rn sans saturday scan secretary sem senza sex she
  sir sister snomed staging surgeon syp tab team tel test that the this thursday to tuesday unit units unknown value vii
  viii was we wednesday who with woman yours zonder

# People and places that stand for a disease, a sign, a scale, an operation or a device.
eponyms: >
  addison allred alzheimer amsterdam anderson angeles ann arbor aschoff astler atlanta auerbach babcock baker balfour
  bankart barcelona barr barre barrett barthel bartholin bauhin bazett becker behcet bell bethesda billroth bismuth
  bjerrum blatchford blumer bochdalek boerhaave bookwalter borman bormann borrmann bosniak boston bovie bowen brenner
  breslow bricker bristol brock brooke bruch brugada brunner budd burkitt cajal calot cameron caprini caroli castleman
  celsius charcot charlson chiari chicago child child-pugh choi clark clavien cockcroft coller colles conn corlette
  couinaud courvoisier cowden crohn cushing davies deauville demeester denonvilliers descemet dieulafoy dindo dixon
  doppler douglas dowling down drance dressler duke dukes dupuytren dworak eckardt edmondson edmonton ehlers ellison
  epstein ewing fahrenheit fanconi fleischner foley fong fontan forrest fournier fowler framingham french fridericia
  fuchs fuhrman gardner gault gerota giemsa gilbert glasgow gleason glisson goldmann golgi gottron graham gram gramont
  graseby graves groshong guillain haggit haggitt hartmann hashimoto hasson haven heidelberg heller henle herick hickman
  hill hinchey hippel hippel-lindau hirschsprung hodgkin horner hounsfield houston huber humphrey huntington ishak
  ishihara ivor jackson-pratt jeghers jnet kaposi karnofsky kasai kawasaki kegel kerley khorana kikuchi killip kimura
  kirwan klatskin kocher krukenberg kudo kupffer kyoto langerhans lauren leiden lewis lewy li-fraumeni lindau lloyd
  lloyd-davies los lugano lugol lyme lynch mallampati mallory mandard marfan marsh masson mayo mcburney mckeown mckinley
  meckel menetrier meniere merkel metavir meyenburg milan miles mirizzi mohs montreal morison muir murphy neelsen nissen
  nottingham oddi ogilvie olga olgim oxford paget pancoast paneth papanicolaou paris parkinson penrose peutz peyer
  pfannenstiel plummer prague pringle pugh quirke ranson raynaud richter riedel rockall rockwood rokitansky rome roux
  roux-en-y rutgeerts ryan ryle ryles sanger sano savary schatzki schiff schlemm schmorl schwann seattle seldinger
  sengstaken shaffer siewert simpson sjogren snellen spigelman starry sternberg stevens-johnson strasberg sugarbaker
  sydney takayasu takemoto teichholz todani tokyo torre toupet treitz trendelenburg troisier trousseau turcot turcotte
  valsalva van vater veress vienna vinson virchow waldeyer warthin waterlow weiss wells wernicke west wexner whipple
  willebrand wilms wilson wirsung zenker ziehl zollinger

# Clinical words that the dictionary lacks, or that are also someone's name. Words of a clinical form need no entry.
terms: >
  abdo aborally abraxane absent abstral acc actiq adalat adcal adj adriamycin afebrile alb albumin alendronate alk
  allergies aloxi alp alt amiodarone amitriptyline amoxil ampulla amylase anal analgesia anat angle antacid anterior
  antiemetic antral antrum aorta apex apr aprepitant april aranesp arixtra arm asa ascites ascitic aspirin ast aug
  augmentin august avastin axilla back bactrim barcode barium base bed benadryl beta betadine bilat bile bili bilirubin
  biomarker birthdate black bladder block blood bloods body bone bowel braf braftovi brain breast brown bulb buscopan
  cabometyx caecal caecum calogen calprotectin campto camptosar candida cap capox caps carafate carbohydrate cardia
  cardizem carina cava cea cecal cecum celebrex cell centile chem chemo chest chromogranin cipro citrafleet clear
  clexane clip clostridium co-amoxiclav co-codamol codeine coeliac colace cold coli coll colon coloplast compazine
  complan conc cone convatec cord core coreg cosmocol coumadin course creat creatinine creon crestor cross cup cycle
  cyclizine cyramza cyst cytolyt dark day dec decadron december deep demerol dermabond dexa diff diff-quik difflam
  diflucan digoxin dilaudid diprivan disc distal docusate dose dotarem dotatate drain dry duct dulcolax duragesic
  dysphagia e-cadherin echo effexor egfr eliquis eloxatin emend emla endocuff enhertu ensure entonox eosinophils eovist
  epiplon erbitux eye faecal fair farxiga fast fat feb february fentanyl feraheme ferinject ferritin field fine fit
  flagyl flat flomax flot fluid folate folfiri folfirinox folfox folfoxiri folinic foot fortijuce fortisip fosamax
  fragmin frank franzcr free fresubin fri fruzaqla fundal fundus fungating gabapentin gadavist gadolinium gadovist gait
  gall gallbladder gamma gastro gastrografin gaviscon gelclair gelfoam gemzar gene general gentle gerd germline gist
  gland gleevec glivec globulin glucerna glucophage glucose golytely good gord grade gray green gross gut haem haldol
  hale hand hard hct head heart hemospray hep hepatis herceptin hernia high hilar hilum hip hist histo hnpcc hollister
  hot humira ileum iliac imfinzi imodium incisura injectafer innohep inr insulin intermedius iris iron isovue jan
  january januvia jardiance jaundice jevity jul july jun june keflex keppra keytruda klean-prep klebsiella kras kytril
  lactate lactulose lantus large lasix latanoprost late lateral laxido left leg lens lenvima lesion less lesser
  leucovorin levaquin levothyroxine lexapro lidocaine ligasure light lip lipase lipiodol lipitor lobe lomotil long
  lonsurf loop losec lovenox low lower lumen lung lutathera lymph lymphs lynparza lyrica maalox macro macrogol macula
  magnevist mainstem major mar marcaine march margin marrow mass max maxolon may mean medial meds megace melaena melena
  met mets micro mid midazolam middle mild minor miralax mitral mon monocryl monofer morphine motor mouth movicol
  moviprep mucin mucosa naproxen neck neg neo nerve neulasta neupogen neurontin neut neutrophils neuts new nexavar
  nexium niopam node noncontrast norco norvasc nov november novorapid nras nsclc nutrison obs occult oct october old
  olympus omental omentum omnipaque onc oncol onivyde opdivo open oral oramorph osmolite oxycontin ozempic pain pale
  panadol pancrex pantocid para parenchyma parenchymal patella patent path pelvic pemazyre pepcid peptamen percocet
  pethidine phenergan phos picolax plain plasma platelet plavix plenvu plt plts polyp poor porta portal pos post power
  pradaxa pre pre-eclampsia pregabalin prep prescriber prilosec primovist prior prolene propofol propria prostate
  proteus protonix prox pseudomonas ptis pulse pylera pylori pylorus qinlock questran rad rare recist rectal red reg
  reglan remicade renal requestor resp rest retina right rim ring rocephin room sacral sandostatin sat scandishake
  segment senna sep seprafilm sept september sero serosa serratia serum severe sevredol sharp short shri sigma signet
  sinus skin slow small smt soft solid somatuline sonographer sonovue sore specimen spine spleen stable stage stemetil
  stent stivarga stoma stone stool strong sulfa sun sunday suprep surepath surgicel sutent swift synaptophysin synoptic
  synthroid tail tamoxifen targin taxol taxotere tazocin tecentriq tegaderm telehealth tender thin thinprep thu tibsovo
  tis tisseel tonometry toradol tramadol transferrin trop troponin trunk tue tumour tylenol ulcer ultram unasyn upper
  urate urea valium vectibix vein vena venofer ventana ventolin versed vicodin vicryl visipaque vital vyloy wall ward
  warfarin wbc wed weight well white wide xanax xarelto xeloda xelox xgeva xifaxan xylocaine yellow yervoy young yrs
  zaltrap zantac zenpep zofran zoloft zometa zomorph zosyn zoton

# What follows an eponym that is not listed above, as in "Choi criteria".
eponym_nouns: >
  anastomosis assay bag balloon bodies body canal capsule category catheter cell cells class clip complex complexes cyst
  deposit deposits disease drain dressing driver duct equation exercises fetoprotein flap forceps formula gland glands
  grade grading guideline guidelines hernia incision index inventory lesion lesions level ligament line lines mesh method needle
  node nodes nodule nodules operation panel pattern phenotype pit plexus polyp polyps port position prep procedure
  protocol pump questionnaire reconstruction regimen regression repair response retractor ring rings risk rods scale score scoring sequencing
  sinus sinuses smear smears snare solution space stage staging stain stapler stent suture system tear technique test
  trial tube tumor tumour type ulcer valve

# These show an eponym even after "'s". "Margaret's disease" does not.
possessive_eponym_nouns: >
  angina classification criteria diverticulum esophagus fascia lymphoma maneuver manoeuvre oesophagus palsy point pouch sarcoma
  sign solution syndrome thyroiditis triad

# These show an eponym only after a listed one, as in "Crohn's disease".
listed_eponym_nouns: >
  colitis diffuse disease intestinal metaplasia mixed mucosa node operation procedure resection segment tumor tumour

# As in "pouch of Douglas".
nouns_before_of: >
  ampulla angle canal cell cells circle crypt crypts duct foramen islet islets ligament node pouch space sphincter triangle

particles: >
  abu al ap bin bint binte binti bte da das de del della den der di dos du el ibn la le na ni ter ui van von y

# A name is likely after any of the next three lists.
relatives: >
  aunt brother caregiver carer cousin daughter dtr father friend granddaughter grandfather grandmother grandson husband
  interpreter kin law mother neighbor neighbour nephew niece nok partner proband sister son spouse stepdaughter stepson
  uncle wife

roles: >
  anaesthetist anes anesthetist assist assistant attendant attender attending author clinician cns consultant contact
  cosigned counsellor cytologist dietician dietitian emt endoscopist fellow gp midwife np nurse oncologist operator
  paramedic pathologist patient pcp pharmacist physician physio provider pt radiographer radiologist reg registrar resident rn
  secretary sho sonographer spr surgeon technician technologist witness worker

introductions: >
  attn called cc client dear doctor dr emailed hello hi informed miss mr mrs ms name named nee notified née phoned prefers prof
  rang re signature signed sr ta thx told updated

# And after any of these with "by".
done_by: >
  accompanied authorised authorized checked consented dictated performed referred reported requested reviewed seen signed typed
  verified

# Written in capitals before a name, as a title is.
posts: >
  acp anp cna cns crna fy gp hca imt lpn np pa pgy rd rn sho sw

person_verbs: >
  agrees asked asks attended attends came declined declines denies feels felt goes hopes knows lives manages prefers
  said says takes tells thinks told understands wants went wishes

# The usual titles and labels in some other languages.
foreign_titles: >
  doña dott dra frau herr madame mademoiselle meneer mevrouw mlle mme monsieur pani senhor senhora señor señora signor signora sra srta

foreign_name_labels: >
  achternaam apellido apellidos cognome imię naam nachname nazwisko nom nombre nome paciente pacjent pacjentka patiente
  patientin paziente prénom voornaam vorname пациент фио 姓名 患者 氏名

foreign_birth_labels: >
  geb geboortedatum geboren geburtsdatum född nacida nacido nacimiento naissance nascida nascido nascimento nascita nata
  nato né née urodzenia

foreign_address_labels: >
  adres anschrift dirección domicilio endereço indirizzo morada wohnhaft адрес 住所 地址

# Labels of a record number.
id_labels: >
  aadhaar aadhar abha acc accession acct chi csn dea fin gmc ihi insurance medicaid medicare mrn nhi nhs nmc npi ohip
  passport policy pps ppsn ramq ref ssn subject uhid ur urn

# These are such labels with "number", "no" or "#" after them.
numbered_things: >
  accession account authorisation authorization card case chart chi claim encounter episode file gmc group histology
  hosp hospital id insurance ip lab laboratory licence license medicare member membership mr nhs ni op order path
  pathology patient policy provider pt rec record reference reg registration report request sample security serial
  specimen study trial unit ur visit

phone_labels: >
  call cell contact fax home landline mob mobile ph phone ring tel telephone whatsapp work

# These end an address that starts with a house number.
streets: >
  ave avenue blvd boulevard chase circle circuit close colony cottage cottages court cres crescent croft drive drove end
  esplanade farm fold gardens gate green grove heights highway hill house hwy lane ln loop marg meadow meadows mews nagar
  parade park parkway pike pkwy place quay rd rise road row salai sarani square st street terrace trail vale view walk way
  wharf wynd

# These start one, in languages that put the house number last.
street_prefixes: >
  al av avda avenida calle carrer carrera corso jalan jl largo paseo piazza plaza praça rua strada travessa ul ulica via viale

# These end one that has none.
buildings: >
  apartments avenue barn city colony cottage county crescent enclave farm gardens house infirmary lodge manor mews
  nagar rectory residency road street terrace towers vicarage
