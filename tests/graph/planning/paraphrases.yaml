# Model-written notes, each with the rule that it states. One without a rule is beyond the grammar, and must be refused.
- condition: Severe hyperkalaemia
  text: Treat as severe if the potassium is 6.5 mmol/L or higher, or at any level if there are ECG changes.
  rule: potassium >= 6.5 mmol/L or ecg_changes
- condition: Indication for steroids in hepatitis
  text: Prednisolone is indicated for a discriminant function of 32 or more. Encephalopathy is an indication in its own
    right.
  rule: discriminant_function >= 32 or encephalopathy
- condition: Hypoglycaemia, serious
  text: An episode is serious if the glucose is below 3.0 mmol/L, and also whenever the person needs outside help, whatever
    the meter shows.
  rule: glucose < 3 mmol/L or outside_help
- condition: Rheumatoid flare
  text: 'At least half of the following four must be present: morning stiffness, swollen joints, CRP above 10 mg/L, fatigue.'
  rule: at least 2 of (morning_stiffness, swollen_joints, crp > 10 mg/L, fatigue)
- condition: High-risk syncope score
  text: 'Each finding adds to the score: abnormal ECG (+2), heart disease (+1), systolic BP below 90 mmHg (+2). A vasovagal
    prodrome counts against (−1). The cut-off for high risk is 3 or more.'
  rule: 'points(2: abnormal_ecg, 1: heart_disease, 2: systolic_bp < 90 mmHg, -1: vasovagal_prodrome) >= 3'
- condition: Irritable bowel syndrome
  text: Abdominal pain with a symptom duration of 6 months or more supports a positive diagnosis only when there are no
    alarm features, meaning rectal bleeding, weight loss or anaemia.
  rule: abdominal_pain and symptom_duration >= 6 months and not (rectal_bleeding or weight_loss or anaemia)
- condition: Idiopathic pericarditis
  text: Pericarditic pain with a CRP above 10 mg/L is labelled idiopathic, but the label is inappropriate for anyone who
    has cancer or uraemia.
  rule: pericarditic_pain and crp > 10 mg/L and not (cancer or uraemia)
- condition: Eligibility for ambulatory care
  text: 'Patients with a CURB score of 1 or less are eligible. The following override the score and make the patient ineligible:


    - SpO2 below 92%

    - vomiting'
  rule: curb_score <= 1 and not (spo2 < 92 % or vomiting)
- condition: Primary hypertension
  text: The systolic pressure is at least 140 mmHg. Before calling it primary, make sure that renal artery stenosis and
    hyperaldosteronism are both absent.
  rule: systolic_pressure >= 140 mmHg and not (renal_artery_stenosis or hyperaldosteronism)
- condition: Essential tremor
  text: A bilateral action tremor with a tremor duration of at least 3 years is essential tremor. Parkinsonism, dystonia
    and ataxia must not be present.
  rule: bilateral_action_tremor and tremor_duration >= 3 years and not (parkinsonism or dystonia or ataxia)
- condition: Abnormal six-minute walk
  text: Healthy older adults cover 400 m or more. A shorter distance is abnormal.
  rule: healthy_older_adults and distance < 400 m
- condition: Incomplete bladder emptying
  text: Normally the bladder empties to a residual volume of 100 mL or less. Emptying is incomplete when the residual
    is greater than this.
  rule: residual_volume > 100 mL
- condition: Dialysis in lithium poisoning
  text: Extracorporeal treatment is advised when the lithium level exceeds 5 mmol/L. Whatever the level, it is also advised
    for seizures, and for a reduced level of consciousness.
  rule: lithium_level > 5 mmol/L or seizures or reduced_level_of_consciousness
- condition: Urgent endoscopy
  text: Book an urgent endoscopy for anyone with dysphagia. The same goes for patients aged 55 or over with weight loss.
  rule: dysphagia or (age >= 55 and weight_loss)
- condition: CT head after injury
  text: A suspected skull fracture is an indication for CT. So is a post-traumatic seizure. Scan also if the GCS is below
    13.
  rule: suspected_skull_fracture or post_traumatic_seizure or gcs < 13
- condition: Suitability for thrombolysis
  text: 'A patient is suitable if the time since onset is under 4.5 hours and the systolic pressure is below 185 mmHg.


    Contraindications (any one is enough to withhold treatment): recent surgery, active bleeding, anticoagulant use.'
  rule: time_since_onset < 4.5 hours and systolic_pressure < 185 mmHg and not (recent_surgery or active_bleeding or anticoagulant_use)
- condition: Eligibility for blood donation
  text: Donors must weigh at least 50 kg and have a haemoglobin of at least 125 g/L. A recent tattoo or a current infection
    means deferral, however good the numbers are.
  rule: donors and weight >= 50 kg and haemoglobin >= 125 g/L and not (recent_tattoo or current_infection)
- condition: Simple febrile seizure
  text: A seizure is simple if the seizure duration is under 15 minutes and the temperature is above 38 °C. Focal features
    take it out of this category, as does recurrence within 24 hours.
  rule: seizure_duration < 15 minutes and temperature > 38 °C and not focal_features and not recurrence_within_24_hours
- condition: Idiopathic intracranial hypertension
  text: The opening pressure must exceed 25 cmH2O and papilloedema must be present. If imaging shows a mass or a venous
    thrombosis, the pressure is secondary and the label is wrong.
  rule: opening_pressure > 25 cmH2O and papilloedema and not mass_or_venous_thrombosis
- condition: Immune thrombocytopenia
  text: ITP is a platelet count below 100 × 10⁹/L. Splenomegaly points to a different disease and excludes it. So does
    a causative drug.
  rule: platelet_count < 100 × 10⁹/L and not splenomegaly and not causative_drug
- condition: Raised D-dimer
  text: Up to the age of 50 years a D-dimer above 500 ng/mL is raised. Between 51 and 70 years the figure is 700 ng/mL,
    and over 70 years it is 900 ng/mL.
  rule: (age <= 50 years and d_dimer > 500 ng/mL) or (age between 51 and 70 years and d_dimer > 700 ng/mL) or (age > 70
    years and d_dimer > 900 ng/mL)
- condition: Raised PSA
  text: In a man younger than 60 years, a PSA above 3 ng/mL is raised. From 60 to 69 years the threshold is 4 ng/mL, and
    from 70 years it is 5 ng/mL.
  rule: not if_assessed(sex == female) and ((age < 60 years and psa > 3 ng/mL) or (age between 60 and 69 years and psa
    > 4 ng/mL) or (age >= 70 years and psa > 5 ng/mL))
- condition: Elevated troponin
  text: 'The assay has sex-specific limits: troponin is elevated when it is over 34 ng/L in a man but as soon as it is
    over 16 ng/L in a woman.'
  rule: (sex == male and troponin > 34 ng/L) or (sex == female and troponin > 16 ng/L)
- condition: Cholera case
  text: 'The clinician looks for three things: watery diarrhoea, vomiting, and a pulse above 100/min. No single sign is
    enough; two will do.'
  rule: at least 2 of (watery_diarrhoea, vomiting, pulse > 100 /min)
- condition: Positive CAGE screen
  text: Ask four questions. Is there a wish to cut down? Is there annoyance at criticism? Is there guilt about drinking?
    Is there an eye-opener? Two or more positive answers make the screen positive.
  rule: at least 2 of (wish_to_cut_down, annoyance_at_criticism, guilt_about_drinking, eye_opener)
- condition: Pulmonary embolism likely (Geneva)
  text: 'Each of these scores 1: haemoptysis; active cancer; previous embolism; heart rate above 95/min.


    Embolism is likely at 3 points or more, and unlikely at 2 or fewer.'
  rule: 'points(1: haemoptysis, 1: active_cancer, 1: previous_embolism, 1: heart_rate > 95 /min) >= 3'
- condition: High risk of pressure ulcer
  text: '| Points | Factor |

    |---|---|

    | 2 | Immobility |

    | 1 | Incontinence |

    | 1 | Albumin <30 g/L |

    | 1 | Age ≥80 years |


    A score of 0 is low risk, 1–2 is intermediate, and 3 or more is high risk.'
  rule: 'points(2: immobility, 1: incontinence, 1: albumin < 30 g/L, 1: age >= 80 years) >= 3'
- condition: Cushing syndrome
  text: Moon face is common, but the diagnosis is biochemical and depends on a urinary free cortisol above 250 nmol/24
    h. Potassium may fall below 3.5 mmol/L, and diuretics do the same.
  rule: urinary_free_cortisol > 250 nmol/24 h
- condition: Carbon monoxide poisoning
  text: 'The oximeter misleads, and only co-oximetry makes the diagnosis, which is a carboxyhaemoglobin above 10%.


    Antidote: oxygen at 15 L/min over 6 hours. Hyperbaric oxygen is reserved for levels above 25%.'
  rule: carboxyhaemoglobin > 10 %
- condition: Neonatal polycythaemia
  text: '1. Check babies with a birth weight under 2500 g.

    2. Take a venous sample within 6 hours of birth.

    3. Any baby with a venous haematocrit above 65% has polycythaemia.

    4. Give fluids at 100 mL/kg and repeat in 6 hours.'
  rule: baby and venous_haematocrit > 65 %
- condition: Increased intima-media thickness
  text: '### Technique

    Use a linear probe.


    ### Action

    An intima-media thickness above 0.9 mm is increased. Offer a statin.'
  rule: intima_media_thickness > 0.9 mm
- condition: Abnormal serum sodium
  text: The laboratory flags a result if the sodium is below 135 mmol/L, and equally if it is above 145 mmol/L.
  rule: sodium < 135 mmol/L or sodium > 145 mmol/L
- condition: Statin indication
  text: A statin is indicated at an LDL of 4.9 mmol/L or more. It is also indicated at an LDL of 1.8 mmol/L or more, but
    then only if there is diabetes or chronic kidney disease.
  rule: ldl >= 4.9 mmol/L or (ldl >= 1.8 mmol/L and diabetes_or_chronic_kidney_disease)
- condition: Infective endocarditis surgery
  text: Surgery needs a confirmed infection together with at least one complication (heart failure, abscess, or vegetation
    length >10 mm).
  rule: confirmed_infection and (heart_failure or abscess or vegetation_length > 10 mm)
- condition: Severe colitis
  text: It requires a stool frequency of 6 or more per day, plus at least one marker of toxicity (pulse >90/min, temperature
    >37.8 °C, or ESR >30 mm/h).
  rule: stool_frequency >= 6 per day and (pulse > 90 /min or temperature > 37.8 °C or esr > 30 mm/h)
- condition: Valve replacement referral
  text: "Refer if the patient has:\n\n- a mean gradient ≥40 mmHg, AND\n- EITHER\n  - symptoms\n- OR\n  - an LVEF <50%"
  rule: mean_gradient >= 40 mmHg and (symptoms or lvef < 50 %)
- condition: Fit for discharge
  text: 'The nurse completes this checklist. A "no" in any row means that the patient is not fit.


    | System | Requirement |

    |---|---|

    | Breathing | SpO2 ≥ 94% |

    | Circulation | Heart rate < 100/min |

    | Mobility | Walks unaided |'
  rule: spo2 >= 94 % and heart_rate < 100 /min and walks_unaided
- condition: Low muscle mass
  text: '| Test | Cut-off for men | Cut-off for women |

    |---|---|---|

    | Appendicular lean mass | <20 kg | <15 kg |


    A result below these cut-offs confirms low muscle mass.'
  rule: (sex == male and appendicular_lean_mass < 20 kg) or (sex == female and appendicular_lean_mass < 15 kg)
- condition: Significant bacteriuria
  text: '| Specimen | Positive if colony count is |

    |---|---|

    | Catheter | ≥1000 CFU/mL |

    | Everyone else | ≥100000 CFU/mL |'
  rule: (catheter and colony_count >= 1000 CFU/mL) or (not catheter and colony_count >= 100000 CFU/mL)
- condition: Massive haemoptysis
  text: 'Call the radiologist for either of two patterns: a single bleed volume of 200 mL or more, or a daily volume above
    600 mL. Both count as massive haemoptysis.'
  rule: single_bleed_volume >= 200 mL or daily_volume > 600 mL
- condition: Pre-eclampsia
  text: In a pregnancy beyond 20 weeks, pre-eclampsia is present when the systolic pressure is 140 mmHg or more and the
    protein:creatinine ratio is 30 mg/mmol or more.
  rule: gestation > 20 weeks and systolic_pressure >= 140 mmHg and protein_creatinine_ratio >= 30 mg/mmol
- condition: Selective growth restriction
  text: In a twin pregnancy, the condition is present when the weight discordance is 25% or more. Singletons cannot have
    it.
  rule: twin_pregnancy and weight_discordance >= 25 %
- condition: Diabetic ketoacidosis
  text: The patient is hyperglycaemic, with a glucose above 11 mmol/L; the ketones are above 3 mmol/L; and the pH is below
    7.3. All three are needed.
  rule: glucose > 11 mmol/L and ketones > 3 mmol/L and ph < 7.3
- condition: Hyperosmolar state
  text: Look at three results. The glucose is 30 mmol/L or more. The osmolality is 320 mOsm/kg or more. The ketones are
    less than 3 mmol/L. Only when all three hold is the diagnosis made.
  rule: glucose >= 30 mmol/L and osmolality >= 320 mOsm/kg and ketones < 3 mmol/L
- condition: Primary polydipsia
  text: The urine volume exceeds 3 L/day and the serum sodium is below 135 mmol/L. Diuretic use makes the results uninterpretable,
    and the diagnosis should not be recorded.
  rule: urine_volume > 3 L/day and serum_sodium < 135 mmol/L and not diuretic_use
- condition: Prolonged rupture of membranes
  text: Rupture becomes prolonged once the interval to delivery has gone past 18 hours.
  rule: interval_to_delivery > 18 hours
- condition: Eosinophilic oesophagitis
  text: Symptoms of oesophageal dysfunction are a prerequisite. On top of that, the biopsy must show an eosinophil count
    of 15 per hpf or more.
  rule: symptoms_of_oesophageal_dysfunction and eosinophil_count >= 15 per hpf
- condition: Obesity hypoventilation
  text: Neither a BMI of 30 kg/m² or more nor a daytime PaCO2 above 45 mmHg is sufficient alone; the syndrome is the two
    together.
  rule: bmi >= 30 kg/m² and daytime_paco2 > 45 mmHg
- condition: Precapillary pulmonary hypertension
  text: 'Right heart catheterisation shows:


    - mean PAP > 20 mmHg

    - wedge pressure ≤ 15 mmHg

    - PVR > 2 WU


    Missing any one of these rules it out.'
  rule: mean_pap > 20 mmHg and wedge_pressure <= 15 mmHg and pvr > 2 WU
- condition: Diabetes mellitus
  text: There is more than one road to the diagnosis. An HbA1c of 48 mmol/mol or above will do, as will a fasting glucose
    of 7.0 mmol/L or above.
  rule: hba1c >= 48 mmol/mol or fasting_glucose >= 7 mmol/L
- condition: Major trauma alert
  text: The crew should pre-alert for a GCS under 13, for a systolic pressure under 90 mmHg, or for a penetrating injury.
    They need not wait for more than one.
  rule: gcs < 13 or systolic_pressure < 90 mmHg or penetrating_injury
- condition: Exudative effusion
  text: It takes only one abnormal ratio to make an exudate. The protein ratio is abnormal above 0.5, and the LDH ratio
    above 0.6.
  rule: protein_ratio > 0.5 or ldh_ratio > 0.6
- condition: Acute pancreatitis
  text: 'The diagnosis stands on any two legs of a tripod: typical pain, a lipase above 180 U/L, and characteristic imaging.'
  rule: at least 2 of (typical_pain, lipase > 180 U/L, characteristic_imaging)
- condition: Severe pneumonia
  text: '| Item | Points |

    |---|---|

    | Confusion | 1 |

    | Urea > 7 mmol/L | 1 |

    | Respiratory rate ≥ 30/min | 1 |

    | Age ≥ 65 years | 1 |


    Patients scoring 0 or 1 can go home. Those scoring 2 need a ward bed. A score of 3 or higher defines severe pneumonia.'
  rule: 'points(1: confusion, 1: urea > 7 mmol/L, 1: respiratory_rate >= 30 /min, 1: age >= 65 years) >= 3'
- condition: Leucocytosis
  text: In smokers, the white cell count has to exceed 12 × 10⁹/L before it is called raised; in non-smokers 11 × 10⁹/L
    is the cut-off.
  rule: (smokers and white_cell_count > 12 × 10⁹/L) or (not smokers and white_cell_count > 11 × 10⁹/L)
- condition: Subclinical hypothyroidism
  text: The TSH is above 4.5 mU/L, yet the free T4 has not fallen below 10 pmol/L. Patients already taking levothyroxine
    are not included.
  rule: tsh > 4.5 mU/L and free_t4 >= 10 pmol/L and not taking_levothyroxine
- condition: Primary Raynaud phenomenon
  text: Episodic colour change is required. The label is withheld if there are digital ulcers, abnormal capillaroscopy
    or an ESR above 20 mm/h.
  rule: episodic_colour_change and not (digital_ulcers or abnormal_capillaroscopy or esr > 20 mm/h)
- condition: Gestational hypertension
  text: It is a systolic pressure of 140 mmHg or more. Women with proteinuria have pre-eclampsia instead.
  rule: systolic_pressure >= 140 mmHg and not proteinuria
- condition: Uncomplicated malaria
  text: A positive blood film is needed. The infection ceases to be uncomplicated if the parasitaemia exceeds 2% or there
    is impaired consciousness.
  rule: positive_blood_film and not (parasitaemia > 2 % or impaired_consciousness)
- condition: Fever of unknown origin
  text: The temperature must be 38.3 °C or higher and the illness duration must be over 3 weeks. Immunocompromised patients
    fall outside the definition.
  rule: temperature >= 38.3 °C and illness_duration > 3 weeks and not immunocompromised
- condition: Failed hearing screen
  text: To pass, the child must have a hearing threshold of 20 dB or lower. A child who does not pass is referred.
  rule: hearing_threshold > 20 dB
- condition: Iron overload
  text: Ferritin above 300 µg/L is nonspecific, and a raised ALT (over 40 U/L) is common. What defines overload is a transferrin
    saturation above 45%.
  rule: transferrin_saturation > 45 %
- condition: Septic shock
  text: Despite adequate fluids, the patient needs vasopressors and has a lactate greater than 2 mmol/L. Hospital mortality
    then exceeds 40%.
  rule: vasopressors and lactate > 2 mmol/L
- condition: Liver transplant referral
  text: 'Refer if the pH is below 7.3. If the pH is not that low, refer only when all of the following are present: INR
    above 6.5, creatinine above 300 µmol/L, and grade 3 encephalopathy.'
  rule: ph < 7.3 or (inr > 6.5 and creatinine > 300 µmol/L and grade_3_encephalopathy)
- condition: Severe pre-eclampsia
  text: 'Hypertension is the entry criterion. Any one of the following then makes it severe:


    - platelets below 100 × 10⁹/L

    - creatinine above 97 µmol/L

    - pulmonary oedema'
  rule: hypertension and (platelets < 100 × 10⁹/L or creatinine > 97 µmol/L or pulmonary_oedema)
- condition: Home oxygen
  text: 'There are two routes.


    **Route 1.** PaO2 of 7.3 kPa or less.


    **Route 2.** PaO2 of 8 kPa or less together with oedema or polycythaemia.'
  rule: pao2 <= 7.3 kPa or (pao2 <= 8 kPa and oedema_or_polycythaemia)
- condition: Myocardial infarction
  text: A troponin above 14 ng/L is necessary but not sufficient. There must also be chest pain, new ECG changes, or both.
  rule: troponin > 14 ng/L and (chest_pain or new_ecg_changes)
- condition: Bronchiolitis admission
  text: Admit babies who have apnoea, who have an SpO2 under 92%, or whose feeding is below 50% of usual.
  rule: babies and (apnoea or spo2 < 92 % or feeding < 50 %)
- condition: Acute heart failure
  text: '## Required findings


    - Breathlessness

    - BNP > 100 pg/mL

    - Pulmonary congestion


    ## Supportive findings


    - Ankle oedema

    - Heart rate > 100/min'
  rule: breathlessness and bnp > 100 pg/mL and pulmonary_congestion
- condition: Hypertensive crisis
  text: 'It does not matter which pressure is high: a systolic pressure over 180 mmHg qualifies, and a diastolic pressure
    over 120 mmHg does too.'
  rule: systolic_pressure > 180 mmHg or diastolic_pressure > 120 mmHg
- condition: Positive Ottawa ankle rule
  text: An X-ray is needed only if there is malleolar pain and, in addition, either bone tenderness or inability to bear
    weight.
  rule: malleolar_pain and (bone_tenderness or inability_to_bear_weight)
- condition: Cachexia
  text: 'Weight loss of more than 5% is required, along with at least two of these: fatigue, anorexia, CRP over 5 mg/L,
    haemoglobin under 120 g/L.'
  rule: weight_loss > 5 % and at least 2 of (fatigue, anorexia, crp > 5 mg/L, haemoglobin < 120 g/L)
- condition: Preterm labour risk
  text: 'The majority of the following five must apply:


    - contractions

    - cervical length <25 mm

    - positive fibronectin

    - previous preterm birth

    - bleeding'
  rule: at least 3 of (contractions, cervical_length < 25 mm, positive_fibronectin, previous_preterm_birth, bleeding)
- condition: Positive Centor score
  text: Fever, exudate and tender nodes count one each. One point is taken away for age 45 years or over. Swab when the
    result is 2 or more.
  rule: 'points(1: fever, 1: exudate, 1: tender_nodes, -1: age >= 45 years) >= 2'
- condition: Obesity
  text: Obesity starts at a BMI of 30 kg/m², except in people of South Asian ancestry, in whom it starts at 27.5 kg/m².
  rule: (not south_asian_ancestry and bmi >= 30 kg/m²) or (south_asian_ancestry and bmi >= 27.5 kg/m²)
- condition: Hypotension in trauma
  text: A systolic pressure below 90 mmHg is hypotension. Older people tolerate it badly, and from the age of 65 years
    the threshold rises to 110 mmHg.
  rule: (age < 65 years and systolic_pressure < 90 mmHg) or (age >= 65 years and systolic_pressure < 110 mmHg)
- condition: Functional dyspepsia
  text: Epigastric pain for at least 3 months makes the diagnosis. It is overturned by an ulcer at endoscopy.
  rule: epigastric_pain_duration >= 3 months and not ulcer_at_endoscopy
- condition: Physiological jaundice
  text: Jaundice is physiological when the bilirubin is under 250 µmol/L and the onset age is over 24 hours. Pale stools
    are never physiological.
  rule: bilirubin < 250 µmol/L and onset_age > 24 hours and not pale_stools
- condition: Isolated systolic hypertension
  text: The systolic pressure is 140 mmHg or more. The term is dropped as soon as the diastolic pressure reaches 90 mmHg.
  rule: systolic_pressure >= 140 mmHg and diastolic_pressure < 90 mmHg
- condition: Outpatient management of embolism
  text: Discharge is allowed if the SpO2 is at least 94%, but never for a patient who is pregnant or has active bleeding.
  rule: spo2 >= 94 % and not (pregnant or active_bleeding)
- condition: Therapeutic failure of vancomycin
  text: The trough ought to be kept between 10 and 20 mg/L. Levels outside that band count as failures.
  rule: trough outside 10 and 20 mg/L
- condition: Hypomagnesaemia
  text: Tetany appears below 0.4 mmol/L, and arrhythmias with a QTc over 500 ms. The laboratory, though, reports hypomagnesaemia
    for any serum magnesium under 0.7 mmol/L. Replace until it is above 0.8 mmol/L.
  rule: serum_magnesium < 0.7 mmol/L
- condition: Ascites from portal hypertension
  text: An albumin gradient of 11 g/L or more shows that portal hypertension is the cause. The older protein cut-off of
    25 g/L is obsolete. A neutrophil count above 250/mm³ means infection, which is a separate matter.
  rule: albumin_gradient >= 11 g/L
- condition: Transplant listing
  text: List a patient whose MELD is 15 or more, provided they are abstinent, or who has hepatocellular carcinoma.
  rule: (meld >= 15 and abstinent) or hepatocellular_carcinoma
- condition: Significant postvoid residual
  text: '*Continence clinic guideline*


    **When to scan.** Within 10 minutes of voiding.


    **Definition.** In this clinic a residual volume over 150 mL is significant.


    **Next.** Catheterise above 500 mL.'
  rule: residual_volume > 150 mL
- condition: Euglycaemia
  text: The glucose is too low under 4 mmol/L and too high above 10 mmol/L. Anything in between is euglycaemia.
  rule: glucose >= 4 mmol/L and glucose <= 10 mmol/L
- condition: Critical potassium result
  text: Telephone the ward when the potassium is either very low (2.5 mmol/L or less) or very high (6.5 mmol/L or more).
  rule: potassium <= 2.5 mmol/L or potassium >= 6.5 mmol/L
- condition: Gestational diabetes
  text: 'One abnormal value is enough.


    | Time | Glucose threshold |

    |---|---|

    | Fasting | ≥5.1 mmol/L |

    | 2 hours | ≥8.5 mmol/L |'
  rule: fasting_glucose >= 5.1 mmol/L or value_2_hour_glucose >= 8.5 mmol/L
- condition: Oligohydramnios
  text: Sonographers may use whichever method they prefer. By the four-quadrant method the cut-off is an amniotic fluid
    index of 5 cm or less; by the single pocket method it is a deepest pocket of less than 2 cm. Either establishes the
    diagnosis.
  rule: amniotic_fluid_index <= 5 cm or deepest_pocket < 2 cm
- condition: Critical limb ischaemia
  text: Rest pain, an ulcer and gangrene are each sufficient. In their absence, a toe pressure below 30 mmHg makes the
    diagnosis.
  rule: rest_pain or ulcer or gangrene or toe_pressure < 30 mmHg
- condition: Lupus nephritis flare
  text: Flare = proteinuria > 1 g/day + active sediment + C3 < 0.9 g/L
  rule: proteinuria > 1 g/day and active_sediment and c3 < 0.9 g/L
- condition: Jones criteria
  text: 'Evidence of streptococcal infection is always needed. Beyond that, the diagnosis requires two major manifestations,
    or one major and two minor.


    Major: carditis, arthritis, chorea.


    Minor: temperature ≥38.5 °C, ESR ≥60 mm/h, prolonged PR interval.'
  rule: evidence_of_streptococcal_infection and (at least 2 of (carditis, arthritis, chorea) or ((carditis or arthritis
    or chorea) and at least 2 of (temperature >= 38.5 °C, esr >= 60 mm/h, prolonged_pr_interval)))
- condition: Parathyroidectomy
  text: 'In confirmed hyperparathyroidism, operate if the patient has symptoms. An asymptomatic patient also qualifies
    when at least one of these holds: age under 50 years, eGFR under 60 mL/min, T-score of −2.5 or lower.'
  rule: symptoms or age < 50 years or egfr < 60 mL/min or t_score <= -2.5
- condition: Cirrhosis likely
  text: A liver stiffness above 15 kPa is enough. Between 10 and 15 kPa, cirrhosis is likely only if the platelet count
    is also below 150 × 10⁹/L.
  rule: liver_stiffness > 15 kPa or (liver_stiffness between 10 and 15 kPa and platelet_count < 150 × 10⁹/L)
- condition: Alcohol-unrelated fatty liver
  text: Liver fat above 5% defines it, in people whose alcohol intake is under 20 g/day. Viral hepatitis must have been
    ruled out first.
  rule: liver_fat > 5 % and alcohol_intake < 20 g/day and not viral_hepatitis
- condition: Syncope high risk
  text: 'Add up the points: abnormal ECG, 2; heart failure, 1; systolic pressure under 90 mmHg, 2; vasovagal prodrome,
    −1. High risk is a total of 3 or more.'
  rule: 'points(2: abnormal_ecg, 1: heart_failure, 2: systolic_pressure < 90 mmHg, -1: vasovagal_prodrome) >= 3'
- condition: Positive Padua
  text: '| Risk factor | Points |

    |---|---|

    | Active cancer | 3 |

    | Reduced mobility | 3 |

    | Age ≥70 years | 1 |

    | **Maximum** | **7** |


    Below 4: low risk.

    4 or more: high risk, give prophylaxis.'
  rule: 'points(3: active_cancer, 3: reduced_mobility, 1: age >= 70 years) >= 4'
- condition: Delayed gastric emptying
  text: Emptying is delayed if more than 10% of the meal is still in the stomach at four hours (gastric retention).
  rule: gastric_retention > 10 %
- condition: Cystic fibrosis sweat test positive
  text: A sweat chloride of 60 mmol/L is the lowest result that counts as positive.
  rule: sweat_chloride >= 60 mmol/L
- condition: Bradycardia in the newborn
  text: Should the heart rate fall below 100 beats/min, the baby is bradycardic and needs ventilation.
  rule: baby and heart_rate < 100 beats/min
- condition: Hyperosmolar hyperglycaemic state
  text: HHS develops over days. Its hallmarks, all of which must be present, are marked hyperglycaemia (glucose 30 mmol/L
    or more), a high osmolality (320 mOsm/kg or more) and the lack of significant ketonaemia (ketones below 3 mmol/L).
  rule: glucose >= 30 mmol/L and osmolality >= 320 mOsm/kg and ketones < 3 mmol/L
- condition: Severe aplastic anaemia
  text: 'The marrow cellularity has to be under 25%. That being so, the disease is severe if at least two of the following
    are found: neutrophils <0.5 × 10⁹/L; platelets <20 × 10⁹/L; reticulocytes <60 × 10⁹/L.'
  rule: marrow_cellularity < 25 % and at least 2 of (neutrophils < 0.5 × 10⁹/L, platelets < 20 × 10⁹/L, reticulocytes
    < 60 × 10⁹/L)
- condition: Anorexia admission
  text: Admission is warranted by a BMI under 13 kg/m², and also, independently, by a heart rate under 40 beats/min.
  rule: bmi < 13 kg/m² or heart_rate < 40 beats/min
- condition: Hypertensive disorder
  text: Hypertension is present when either component is high, the systolic pressure at 140 mmHg or above or the diastolic
    pressure at 90 mmHg or above.
  rule: systolic_pressure >= 140 mmHg or diastolic_pressure >= 90 mmHg
- condition: Severe acute pancreatitis (Glasgow)
  text: 'Tally how many of the following are true at 48 hours: PaO2 below 8 kPa, age over 55 years, calcium below 2 mmol/L,
    urea above 16 mmol/L. If the tally is three or more, the attack is severe.'
  rule: at least 3 of (pao2 < 8 kPa, age > 55 years, calcium < 2 mmol/L, urea > 16 mmol/L)
- condition: Sarcopenia screen
  text: The assessment rests on four features, namely weakness, slow walking, falls and difficulty rising. One feature
    is unremarkable. It takes at least two to make the screen positive.
  rule: at least 2 of (weakness, slow_walking, falls, difficulty_rising)
- condition: Laboratory risk indicator
  text: 'Score the admission bloods as follows; results outside the stated bands score nothing.


    - CRP 150 mg/L or more: 4

    - Haemoglobin 110–135 g/L: 1; below 110 g/L: 2

    - Sodium below 135 mmol/L: 2


    Six or more is positive.'
  rule: 'points(4: crp >= 150 mg/L, 1: haemoglobin between 110 and 135 g/L, 2: haemoglobin < 110 g/L, 2: sodium < 135
    mmol/L) >= 6'
- condition: Polycythaemia
  text: The haematocrit that defines polycythaemia depends on sex. It is more than 49% for a man. For a woman it is more
    than 48%.
  rule: (sex == male and haematocrit > 49 %) or (sex == female and haematocrit > 48 %)
- condition: Gilbert syndrome
  text: 'The bilirubin is above 21 µmol/L in an otherwise well person. Two things would argue for another cause and so
    rule it out: haemolysis, and an ALT above 40 U/L.'
  rule: otherwise_well and bilirubin > 21 µmol/L and not (haemolysis or alt > 40 U/L)
- condition: Thrombectomy eligibility
  text: Offer thrombectomy for a large vessel occlusion with an NIHSS of 6 or more. There are two exceptions, intracranial
    haemorrhage and severe prior disability; a patient with either is not eligible.
  rule: large_vessel_occlusion and nihss >= 6 and not (intracranial_haemorrhage or severe_prior_disability)
- condition: Medical abortion at home
  text: '## Inclusion


    - Gestation under 10 weeks

    - Age 16 years or over


    ## Exclusion


    - Suspected ectopic pregnancy

    - Haemoglobin below 90 g/L'
  rule: gestation < 10 weeks and age >= 16 years and not (suspected_ectopic_pregnancy or haemoglobin < 90 g/L)
- condition: Preterm prelabour rupture
  text: About 3% of pregnancies are affected. The rupture is preterm if the gestation is less than 37 weeks. Steroids
    are given before 34 weeks, and magnesium before 30 weeks.
  rule: gestation < 37 weeks
- condition: Osteoporosis treatment
  text: Treat at a T-score of −2.5 or below. Also treat a T-score between −1 and −2.5 if there has been a fragility fracture
    or the ten-year risk is 20% or more.
  rule: t_score <= -2.5 or (t_score between -2.5 and -1 and (fragility_fracture or ten_year_risk >= 20 %))
- condition: Bariatric referral
  text: Referral needs (a) a completed weight programme and (b) either a BMI of 40 kg/m² or more, or a BMI of 35 kg/m²
    or more plus diabetes.
  rule: completed_weight_programme and (bmi >= 40 kg/m² or (bmi >= 35 kg/m² and diabetes))
- condition: Antiphospholipid syndrome
  text: One clinical criterion (thrombosis or pregnancy morbidity) must be paired with one laboratory criterion (lupus
    anticoagulant, or anticardiolipin above 40 GPL).
  rule: (thrombosis or pregnancy_morbidity) and (lupus_anticoagulant or anticardiolipin > 40 GPL)
- condition: Severe preeclampsia features
  text: A systolic pressure of 160 mmHg or more makes the disease severe. So would a platelet count below 100 × 10⁹/L,
    even at a lower pressure.
  rule: systolic_pressure >= 160 mmHg or platelet_count < 100 × 10⁹/L
- condition: Critical glucose
  text: 'Both extremes are phoned through: a glucose below 2.5 mmol/L and a glucose above 25 mmol/L.'
  rule: glucose < 2.5 mmol/L or glucose > 25 mmol/L
- condition: High-output stoma
  text: Output is high if it is more than 1500 mL/day. Alternatively, a need for intravenous fluids defines it, whatever
    the volume.
  rule: output > 1500 mL/day or need_for_intravenous_fluids
- condition: Clinical chorioamnionitis
  text: Besides a temperature of 38 °C or more, there have to be any two of maternal pulse >100/min, fetal heart rate
    >160/min, uterine tenderness and offensive liquor.
  rule: temperature >= 38 °C and at least 2 of (maternal_pulse > 100 /min, fetal_heart_rate > 160 /min, uterine_tenderness,
    offensive_liquor)
- condition: Hyperdynamic state
  text: Of the three markers (pulse over 100/min, cardiac index over 4 L/min/m², warm hands), two suffice.
  rule: at least 2 of (pulse > 100 /min, cardiac_index > 4 L/min/m², warm_hands)
- condition: NEWS trigger
  text: '**Respiratory rate** scores 0 at 12–20/min, 2 at 21–24/min and 3 at 25/min or more. **Oxygen use** scores 2.
    **Confusion** scores 3. The trigger is a total of 5 or more.'
  rule: 'points(2: respiratory_rate between 21 and 24 /min, 3: respiratory_rate >= 25 /min, 2: oxygen_use, 3: confusion)
    >= 5'
- condition: Tension-type headache
  text: Bilateral pain with a headache duration of at least 30 minutes is tension-type, provided there is no vomiting.
    Aura points to migraine, and excludes the diagnosis.
  rule: bilateral_pain and headache_duration >= 30 minutes and not vomiting and not aura
- condition: Lone aortic dilatation
  text: 'The aortic root is above 40 mm. The following must all be absent: hypertension, bicuspid valve, Marfan syndrome.'
  rule: aortic_root > 40 mm and not (hypertension or bicuspid_valve or marfan_syndrome)
- condition: Primary immune neutropenia
  text: A neutrophil count under 1.0 × 10⁹/L is primary only in the absence of lupus, of chemotherapy and of splenomegaly.
  rule: neutrophil_count < 1 × 10⁹/L and not (lupus or chemotherapy or splenomegaly)
- condition: Suitability for lumbar puncture
  text: Go ahead if the platelet count is at least 50 × 10⁹/L and the INR is 1.4 or less. Do not proceed, whatever the
    blood results, in the presence of papilloedema or local infection.
  rule: platelet_count >= 50 × 10⁹/L and inr <= 1.4 and not papilloedema_or_local_infection
- condition: Low-risk febrile infant
  text: An infant is low risk if the procalcitonin is 0.5 ng/mL or less. Ill appearance removes the infant from this group.
    Prematurity does too.
  rule: infant and procalcitonin <= 0.5 ng/mL and not ill_appearance and not prematurity
- condition: Inadequate ventilation
  text: Ventilation is adequate while the PaCO2 stays at or under 6 kPa. Once it does not, ventilation is inadequate.
  rule: paco2 > 6 kPa
- condition: Significant proteinuria
  text: 'People with diabetes are held to a lower threshold than others: their ACR is significant at 3 mg/mmol or more,
    whereas without diabetes it must reach 30 mg/mmol.'
  rule: null
- condition: Aneurysm surgery threshold
  text: Surgery is advised at a root diameter of 55 mm or more. In Marfan syndrome the aorta ruptures earlier, so operate
    at 50 mm or more.
  rule: null
- condition: Diabetes diagnosis
  text: In a symptomatic person, one random glucose of 11.1 mmol/L or more is diagnostic. In everyone, symptomatic or
    not, so is an HbA1c of 48 mmol/mol or more.
  rule: null
- condition: Hypoxaemia
  text: For most adults an SpO2 below 94% counts as hypoxaemia. People with COPD live at lower saturations, so for them
    the alarm is not raised until it drops below 88%.
  rule: null
- condition: Positive SIRS screen
  text: Check for a temperature above 38 °C, a heart rate above 90/min, and a respiratory rate above 20/min. One alone
    means little, but a patient who has two or more of them screens positive.
  rule: null
- condition: Anaphylaxis
  text: Skin changes alone are not anaphylaxis. They must be joined by wheeze, stridor or a systolic pressure below 90
    mmHg.
  rule: null
- condition: Postpartum haemorrhage
  text: After a vaginal birth, a blood loss of 500 mL or more is a postpartum haemorrhage. Caesarean section bleeds more,
    and there the line is drawn at 1000 mL.
  rule: null
- condition: Low-risk chest pain
  text: Patients may go home if the troponin is below 5 ng/L and the ECG is normal. Anyone with ongoing pain stays in,
    whatever the troponin.
  rule: null
- condition: Dialysis initiation
  text: Start dialysis without delay for a potassium above 6.5 mmol/L. A pH under 7.15 is an equally good reason, and
    pulmonary oedema is a third.
  rule: null
- condition: Neuroleptic malignant syndrome
  text: Rigidity, a temperature above 38 °C, a CK above 1000 U/L and confusion are the four cardinal features. A patient
    may lack one of them and still qualify, but not two.
  rule: null
- condition: Left ventricular hypertrophy by voltage
  text: The Cornell voltage has to exceed 28 mm if the patient is male. If the patient is female, 20 mm is the number
    to beat.
  rule: null
- condition: Benign ethnic neutropenia
  text: 'Diagnose when the neutrophil count is below 1.5 × 10⁹/L. Think again if there is lymphadenopathy or recurrent
    infection: either is incompatible with the diagnosis.'
  rule: null
- condition: Loss of protective sensation
  text: The patient should feel the filament at no fewer than 8 sites. Sensation is lost when fewer sites than this are
    felt.
  rule: null
- condition: Hypertension treatment
  text: Treat everyone with a systolic pressure of 160 mmHg or more. For those at 140–159 mmHg, treatment depends on there
    being diabetes or kidney disease.
  rule: null
- condition: Living kidney donor acceptance
  text: Donors need a GFR of at least 80 mL/min. We turn down anyone with diabetes or active cancer.
  rule: null
- condition: Raised ESR
  text: For men the ESR is raised above 15 mm/h; women are given a little more room, up to 20 mm/h.
  rule: null
- condition: Hazardous drinking
  text: An AUDIT-C score of 4 or more is positive in a man. A woman screens positive one point sooner, at 3.
  rule: null
- condition: Postmenopausal endometrial thickening
  text: If the woman has bleeding, an endometrial thickness above 4 mm needs biopsy. If she has none, biopsy is needed
    only above 11 mm.
  rule: null
- condition: Sepsis screen
  text: Score 1 point each for confusion, hypotension, tachypnoea, fever and oliguria. The screen becomes positive
    at a total of 4.
  rule: 'points(1: confusion, 1: hypotension, 1: tachypnoea, 1: fever, 1: oliguria) >= 4'
- condition: Acute kidney injury
  text: AKI is present when creatinine has risen by 26 µmol/L or more within 48 hours. A urine output below 0.5
    mL/kg/h tells the same story.
  rule: null
- condition: Iron deficiency
  text: Iron deficiency is diagnosed when ferritin is below 30 µg/L. Inflammation pushes ferritin up, so with a
    CRP above 5 mg/L we accept anything under 100 µg/L.
  rule: null
- condition: Primary aldosteronism screen
  text: The screen is positive when the aldosterone-renin ratio is above 30. Spironolactone makes the result meaningless.
  rule: null
- condition: Irritable bowel syndrome
  text: Diagnose IBS when abdominal pain has been present for at least 6 months. Rectal bleeding or weight loss
    changes everything, and such patients go down the cancer pathway.
  rule: null
- condition: Thrombolysis eligibility
  text: A patient is eligible if onset time is under 4.5 hours and the NIHSS is 5 or more. Recent surgery closes
    the door, as does anticoagulant use.
  rule: null
- condition: Severe pre-eclampsia
  text: Pre-eclampsia is severe when systolic pressure reaches 160 mmHg. Platelets under 100 × 10⁹/L put a woman
    in the same category, and so does pulmonary oedema.
  rule: null
- condition: Polycythaemia
  text: Polycythaemia means a haematocrit above 0.52. That is the male figure; subtract 0.04 for women.
  rule: null
- condition: Delirium
  text: Delirium requires acute onset and inattention. To these must be added one of disorganised thinking or altered
    consciousness.
  rule: null
- condition: Diabetic ketoacidosis
  text: 'All three must be present: glucose above 11 mmol/L, ketones above 3 mmol/L, pH below 7.3. Known diabetes
    can stand in for the glucose.'
  rule: null
- condition: Osteoporosis
  text: Osteoporosis is diagnosed at a T-score of -2.5 or below. A hip fracture earns the same label without a scan.
  rule: null
- condition: Tonsillectomy referral
  text: Refer a child with 7 or more episodes in a year. One quinsy is a ticket in itself.
  rule: null
- condition: Simple febrile seizure
  text: A febrile seizure is simple if it lasts under 15 minutes. Focal features make it complex.
  rule: null
- condition: Low-risk chest pain
  text: Chest pain is low risk when troponin is below 5 ng/L. This assumes a normal ECG.
  rule: null
- condition: Massive transfusion
  text: Activate the protocol when the shock index exceeds 1.0. Penetrating torso trauma is treated in the same
    way.
  rule: null
- condition: Obesity
  text: Obesity is a BMI of 30 kg/m² or more. South Asian adults reach it earlier, at 27.5.
  rule: null
- condition: Neutropenia
  text: 'Neutropenia is a neutrophil count under 1.5 × 10⁹/L. People of African ancestry are the exception: 1.0
    is their lower limit.'
  rule: null
- condition: Fit for discharge
  text: The child may go home when saturation is 92% or more in air and oral intake is at least 75% of usual. Apnoea
    during the admission is a reason to stay.
  rule: null
- condition: Sleep apnoea risk
  text: Each of snoring, tiredness, observed apnoea and hypertension scores 1. Refer on a score of 2.
  rule: 'points(1: snoring, 1: tiredness, 1: observed_apnoea, 1: hypertension) >= 2'
- condition: Acute liver failure
  text: In a patient without cirrhosis, acute liver failure is the conjunction of an INR of 1.5 or more and encephalopathy.
  rule: not cirrhosis and inr >= 1.5 and encephalopathy
- condition: Nephritic syndrome
  text: The syndrome is the association of haematuria, a systolic pressure above 140 mmHg and oedema.
  rule: haematuria and systolic_pressure > 140 mmHg and oedema
- condition: Tumour lysis
  text: Laboratory tumour lysis needs at least two abnormalities out of urate ≥476 µmol/L, potassium ≥6.0 mmol/L
    and phosphate ≥1.45 mmol/L.
  rule: at least 2 of (urate >= 476 µmol/L, potassium >= 6 mmol/L, phosphate >= 1.45 mmol/L)
- condition: Microalbuminuria
  text: An ACR from 3 to 30 mg/mmol is microalbuminuria. Urinary infection spoils the test.
  rule: null
- condition: Severe malaria
  text: Malaria is severe if parasitaemia exceeds 10%. Coma, too.
  rule: null
- condition: Status epilepticus
  text: Status epilepticus is a seizure lasting 5 minutes or more. Repeated seizures without recovery amount to
    the same thing.
  rule: null
- condition: Severe hyponatraemia
  text: Most falls in sodium are mild and can be watched. We reserve the word severe for a serum sodium that has
    dropped beneath 125 mmol/L. Correct no faster than 8 mmol/L per day.
  rule: serum_sodium < 125 mmol/L
- condition: Hyperosmolar state
  text: The hallmarks are a glucose of 30 mmol/L or more, an osmolality of at least 320 mOsm/kg, and ketones that
    stay under 3 mmol/L. No single one of them makes the diagnosis.
  rule: glucose >= 30 mmol/L and osmolality >= 320 mOsm/kg and ketones < 3 mmol/L
- condition: Urgent dialysis
  text: Ring the renal registrar if the potassium is above 6.5 mmol/L. Do the same for a pH under 7.15, and for
    pulmonary oedema.
  rule: potassium > 6.5 mmol/L or ph < 7.15 or pulmonary_oedema
- condition: SIRS
  text: 'Count how many of the following the patient has.


    - temperature above 38 °C or below 36 °C

    - heart rate above 90 bpm

    - respiratory rate above 20/min


    Two is the minimum for SIRS.'
  rule: at least 2 of (temperature > 38 °C or temperature < 36 °C, heart_rate > 90 bpm, respiratory_rate > 20 /min)
- condition: Sarcopenia
  text: Sarcopenia is confirmed when low strength (grip strength below 27 kg) is joined by low muscle mass (an ASM
    index below 7.0 kg/m²).
  rule: grip_strength < 27 kg and asm_index < 7 kg/m²
- condition: Subclinical hypothyroidism
  text: The picture is of a TSH above 4.5 mU/L while free T4 remains between 10 and 22 pmol/L. Recent severe illness
    or levothyroxine treatment makes the label inappropriate.
  rule: tsh > 4.5 mU/L and free_t4 between 10 and 22 pmol/L and not (recent_severe_illness or levothyroxine_treatment)
- condition: ITP
  text: ITP is what remains when other causes have been excluded. It requires a platelet count below 100 × 10⁹/L;
    splenomegaly, a causative drug and HIV infection must all be absent.
  rule: platelet_count < 100 × 10⁹/L and not (splenomegaly or causative_drug or hiv_infection)
- condition: Anaemia in pregnancy
  text: The cut-off moves with gestation. It is a haemoglobin below 110 g/L up to 12 weeks, and below 105 g/L thereafter.
  rule: null
- condition: Alvarado score
  text: Right iliac fossa tenderness and leucocytosis are worth two points each. The other items (migration of pain,
    anorexia, nausea, rebound pain, fever) are worth one. Seven or more means probable appendicitis.
  rule: 'points(2: right_iliac_fossa_tenderness, 2: leucocytosis, 1: migration_of_pain, 1: anorexia, 1: nausea,
    1: rebound_pain, 1: fever) >= 7'
- condition: Pre-eclampsia
  text: 'Hypertension (systolic ≥140 mmHg or diastolic ≥90 mmHg) is the starting point. It becomes pre-eclampsia
    when at least one of these is added: PCR ≥30 mg/mmol, platelets <150 × 10⁹/L, or creatinine ≥90 µmol/L.'
  rule: null
- condition: Anaphylaxis
  text: Anaphylaxis is likely when skin involvement comes with either respiratory compromise or a systolic pressure
    under 90 mmHg.
  rule: skin_involvement and (respiratory_compromise or systolic_pressure < 90 mmHg)
- condition: Hypomagnesaemia
  text: '**Definition.** Serum magnesium < 0.7 mmol/L.


    **When to worry.** Below 0.5 mmol/L arrhythmias occur.


    **Treatment.** 20 mmol intravenously.'
  rule: serum_magnesium < 0.7 mmol/L
- condition: Remission in rheumatoid arthritis
  text: 'Remission means that none of the following exceeds 1: tender joint count, swollen joint count and patient
    global score.'
  rule: null
- condition: 'Bronchiolitis: admission'
  text: Babies can usually be looked after at home. The exceptions, who should be admitted, are those with apnoea,
    those whose saturation is below 92%, and those with a respiratory rate over 70/min.
  rule: apnoea or saturation < 92 % or respiratory_rate > 70 /min
- condition: Kidney donor
  text: We need to see a GFR of 80 mL/min or more and an ACR under 3 mg/mmol before accepting a donor. Diabetes
    rules a person out, however good these numbers are.
  rule: donor and gfr >= 80 mL/min and acr < 3 mg/mmol and not diabetes
- condition: Hepatorenal syndrome
  text: 'Consider the diagnosis in anyone with cirrhosis and ascites. It is made when creatinine exceeds 133 µmol/L
    and three other explanations have been ruled out: shock, nephrotoxic drugs and proteinuria.'
  rule: creatinine > 133 µmol/L and not (shock or nephrotoxic_drugs or proteinuria)
- condition: Metabolic acidosis
  text: Both the pH and the bicarbonate have to be low, the former under 7.35 and the latter under 22 mmol/L.
  rule: ph < 7.35 and bicarbonate < 22 mmol/L
- condition: Massive haemoptysis
  text: Haemoptysis is massive when the volume exceeds 200 mL or when, whatever the volume, it causes airway compromise.
  rule: volume > 200 mL or airway_compromise
- condition: Normal spirometry
  text: Spirometry is abnormal if the FEV1/FVC is below 0.7 or the FVC is below 80%. If neither applies, it is normal.
  rule: not (fev1_fvc < 0.7 or fvc < 80 %)
- condition: Low-risk syncope
  text: 'Syncope is low risk in the absence of all of the following: heart failure, a haematocrit below 30%, an
    abnormal ECG, and dyspnoea.'
  rule: not (heart_failure or haematocrit < 30 % or abnormal_ecg or dyspnoea)
- condition: Acute kidney injury
  text: 'Any of the following defines AKI, except in patients on dialysis:


    - creatinine rise ≥26 µmol/L

    - urine output <0.5 mL/kg/h'
  rule: null
- condition: Statin eligibility
  text: Offer a statin to people with diabetes and to people whose QRISK is 10% or more.
  rule: diabetes or qrisk >= 10 %
- condition: Head CT
  text: CT is needed for a GCS below 13, for a suspected skull fracture and for vomiting.
  rule: gcs < 13 or suspected_skull_fracture or vomiting
- condition: Severe pneumonia
  text: Confusion, a urea above 7 mmol/L and a respiratory rate of 30/min or more are each markers of severe pneumonia.
  rule: confusion or urea > 7 mmol/L or respiratory_rate >= 30 /min
- condition: Sepsis red flags
  text: Red flags include a lactate above 2 mmol/L, a systolic pressure below 90 mmHg and mottled skin. A patient
    with a red flag has high-risk sepsis.
  rule: lactate > 2 mmol/L or systolic_pressure < 90 mmHg or mottled_skin
- condition: Transfusion threshold
  text: Transfuse at a haemoglobin below 70 g/L, or below 80 g/L if there is acute coronary syndrome.
  rule: (not acute_coronary_syndrome and haemoglobin < 70 g/L) or (acute_coronary_syndrome and haemoglobin < 80
    g/L)
- condition: Eligible for surgery
  text: Patients qualify with a BMI over 35 kg/m², apart from smokers.
  rule: bmi > 35 kg/m² and not smokers
- condition: Hypertensive emergency
  text: A systolic pressure over 180 mmHg is an emergency only in the company of organ damage.
  rule: systolic_pressure > 180 mmHg and organ_damage
- condition: Acute severe hepatitis
  text: An ALT above 500 U/L defines it, barring paracetamol overdose.
  rule: alt > 500 U/L and not paracetamol_overdose
- condition: Iron overload
  text: Iron overload requires a ferritin above 300 µg/L, not explained by inflammation or alcohol.
  rule: ferritin > 300 µg/L and not inflammation_or_alcohol
- condition: Bradycardia
  text: A pulse below 50 bpm is bradycardia, athletes excepted.
  rule: pulse < 50 bpm and not athletes
- condition: Carcinoid screen
  text: The test is positive if 5-HIAA is above 50 µmol/day; this holds only for patients who have avoided bananas.
  rule: null
- condition: Severe sepsis
  text: 'A patient is high risk with either of these:


    - lactate above 4 mmol/L

    - systolic pressure below 90 mmHg


    In both cases infection must be suspected.'
  rule: null
- condition: Stroke prevention
  text: Heart failure, hypertension and diabetes each add one point, and a previous stroke counts double. Anticoagulate
    at 2 or more.
  rule: 'points(1: heart_failure, 1: hypertension, 1: diabetes, 2: previous_stroke) >= 2'
- condition: Blatchford low risk
  text: Score 2 for urea ≥6.5 mmol/L, 1 for pulse ≥100 bpm, 1 for melaena and 2 for syncope. Only a patient who
    scores nothing is low risk.
  rule: 'points(2: urea >= 6.5 mmol/L, 1: pulse >= 100 bpm, 1: melaena, 2: syncope) == 0'
- condition: Pleural drainage
  text: Drain the effusion when pH is below 7.2, glucose is below 2.2 mmol/L, the fluid is purulent, or any combination
    of these.
  rule: ph < 7.2 or glucose < 2.2 mmol/L or fluid_is_purulent
- condition: Negative stress test
  text: The test is positive with ST depression of 1 mm or more or with angina.
  rule: null
- condition: Metformin contraindicated
  text: Metformin may be used as long as the eGFR is 30 mL/min or more.
  rule: null
- condition: Diabetes in pregnancy
  text: Fasting glucose ≥5.6 mmol/L and 2-hour glucose ≥7.8 mmol/L are both diagnostic.
  rule: fasting_glucose >= 5.6 mmol/L or value_2_hour_glucose >= 7.8 mmol/L
- condition: Organ failure
  text: Creatinine above 170 µmol/L, bilirubin above 33 µmol/L and platelets below 100 × 10⁹/L all count as organ
    failure.
  rule: creatinine > 170 µmol/L or bilirubin > 33 µmol/L or platelets < 100 × 10⁹/L
- condition: Mild hypothermia
  text: A core temperature under 35 °C is mild hypothermia, until it falls below 32 °C.
  rule: null
- condition: Severe reflux
  text: Reflux is severe when the acid exposure time reaches 6%, when the episode count reaches 80, or when the DeMeester score reaches 50.
  rule: acid_exposure_time >= 6 % or episode_count >= 80 or demeester_score >= 50
- condition: Idiopathic neutropenia
  text: Idiopathic neutropenia is diagnosed in a person with a neutrophil count below 1.5 × 10⁹/L that is not attributable to chemotherapy, viral infection or hypersplenism.
  rule: neutrophil_count < 1.5 × 10⁹/L and not (chemotherapy or viral_infection or hypersplenism)
- condition: Digoxin toxicity
  text: |
    | Item | Guidance |
    |---|---|
    | When to sample | 6 hours after the last dose |
    | Confirmed by | Serum digoxin above 2 ng/mL |
    | Check the kidneys | Yearly; refer if creatinine is over 200 µmol/L |
  rule: serum_digoxin > 2 ng/mL
- condition: Gout
  text: A serum urate of 420 µmol/L or more is abnormal. A tophus is abnormal.
  rule: null
- condition: Iron overload
  text: Iron overload is unlikely below 300 µg/L.
  rule: null
- condition: Iron overload
  text: Iron overload is a ferritin above 300 µg/L. Ferritin is often high in cirrhosis, so the diagnosis is not made in
    these patients.
  rule: null
- condition: Iron overload
  text: Iron overload is a ferritin above 300 µg/L. The picture must not be explained by cirrhosis.
  rule: null
- condition: Iron overload
  text: Iron overload is a ferritin above 300 µg/L. Clinicians should use 200 µg/L in patients with diabetes.
  rule: null
- condition: Iron overload
  text: Iron overload is a ferritin above 300 µg/L. People with diabetes often have lower values, and above 200 µg/L is then
    abnormal.
  rule: null
- condition: Iron overload
  text: Iron overload is a ferritin above 300 µg/L. Confirmation needs a CRP of 50 mg/L or more.
  rule: null
