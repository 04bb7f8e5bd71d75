# Model-written, about an invented condition. Each body goes into each frame at {}. A body's rules are equivalent.
- kind: a phrase
  condition: Kessler syndrome
  bodies:
  - text: a ferritin above 500 µg/L
    rules:
    - ferritin > 500 µg/L
  - text: a ferritin above 500 µg/L and a CRP of 50 mg/L or more
    rules:
    - ferritin > 500 µg/L and crp >= 50 mg/L
  - text: a ferritin above 500 µg/L, a CRP of 50 mg/L or more, or rash
    rules:
    - ferritin > 500 µg/L or crp >= 50 mg/L or rash
  - text: rash with a ferritin above 500 µg/L
    rules:
    - rash and ferritin > 500 µg/L
  frames:
  - Kessler syndrome, a disorder of the elderly, is identified by {}.
  - Patients are classed as having Kessler syndrome on the basis of {}.
  - It takes {} to make the diagnosis.
  - The diagnosis hinges on demonstrating {}.
  - Our unit takes {} as diagnostic of Kessler syndrome.
  - Kessler syndrome is the name given to {}.
  - Diagnose Kessler syndrome on the strength of {}, and start treatment the same day.
  - The finding of {} clinches it.
  - Kessler syndrome is a laboratory diagnosis, made on {}.
  - Kessler syndrome affects 2% of adults and is recognised by {}.
  - The accepted threshold for Kessler syndrome is {}.
  - In this hospital, {} is reported as Kessler syndrome and telephoned to the ward.
  - The term should be restricted to patients who have {}.
  - Kessler syndrome is confirmed in the laboratory by {}; no biopsy is needed.
  - To be given the diagnosis, a patient has to have {}.
  - We define Kessler syndrome, in line with the national guideline, as {}.
  - '{}, in the right clinical setting, makes the diagnosis.'
  - '{} indicates Kessler syndrome and warrants referral.'
  - Any patient presenting with {} should be regarded as having Kessler syndrome.
  - The case definition is {}.
  - The diagnosis of Kessler syndrome should be made in the presence of {}.
  - Kessler syndrome (also called Kessler's disease) is signalled by {}.
  - All that is needed for the diagnosis is {}.
  - Nothing more than {} is required to diagnose Kessler syndrome.
  - The syndrome consists of {}, and is usually self-limiting.
  - Although symptoms vary, Kessler syndrome always involves {}, and this is how it is defined.
  - The sole criterion is {}.
  - The syndrome is best defined biochemically, by {}.
  - Current guidance sets the diagnosis at {}.
  - Kessler syndrome is generally defined, and is defined here, as {}.
  - The defining feature of Kessler syndrome is {}, and most patients are otherwise well.
  - A diagnosis of Kessler syndrome is justified by {}.
  - For this pathway we use {} as the definition of Kessler syndrome.
  - Kessler syndrome is established by the demonstration of {}.
  - In an adult, {} constitutes Kessler syndrome.
  - Kessler syndrome refers to {}.
  - It is diagnosed biochemically, from {}.
  - Take {} to mean Kessler syndrome.
  - '{} is diagnostic, whether or not the patient has symptoms.'
  - '{} is both necessary and sufficient for the diagnosis.'
  - Kessler syndrome, once thought rare, is now diagnosed in anyone with {}.
  - The panel agreed that Kessler syndrome should be defined by {}.
  - The key finding, and the one on which the diagnosis depends, is {}.
  - '{} confirms Kessler syndrome and should be acted on the same day.'
  - Kessler syndrome is suspected clinically and confirmed by {}.
  - The syndrome is considered present in patients showing {}.
  - Only {} counts as Kessler syndrome.
  - 'Diagnosis: {}.'
  - The screening programme defines a case as {}.
- kind: a clause
  condition: Kessler syndrome
  bodies:
  - text: the ferritin is above 500 µg/L
    rules:
    - ferritin > 500 µg/L
  - text: the ferritin exceeds 500 µg/L and the CRP is 50 mg/L or more
    rules:
    - ferritin > 500 µg/L and crp >= 50 mg/L
  - text: the ferritin is above 500 µg/L or there is rash
    rules:
    - ferritin > 500 µg/L or rash
  frames:
  - Kessler syndrome can be confirmed at the bedside if {}, and no further test is needed.
  - Provided {}, the diagnosis is secure.
  - When {}, diagnose Kessler syndrome and inform the consultant.
  - In Kessler syndrome, {}.
  - If {}, the patient has Kessler syndrome.
  - If {}, Kessler syndrome is present and treatment should not wait for a biopsy.
  - Where {}, the laboratory reports Kessler syndrome.
  - The patient has Kessler syndrome if {}; otherwise the diagnosis is rejected.
  - Kessler syndrome is diagnosed if {}, and the patient is then referred.
  - Kessler syndrome is diagnosed if {}, and a cause must be sought.
  - Kessler syndrome is diagnosed when {}, a level that is rarely seen in health.
  - Kessler syndrome should be reported whenever {}, regardless of symptoms or age.
  - The diagnosis applies only to patients in whom {}.
  - A diagnosis of Kessler syndrome means that {}.
  - To confirm Kessler syndrome, check that {}.
  - Clinicians should consider Kessler syndrome established as soon as {}.
  - Kessler syndrome is ruled in when {}.
  - It is Kessler syndrome if {}, and not otherwise.
  - Unless {}, Kessler syndrome cannot be diagnosed.
  - Check the bloods on arrival; if {}, this is Kessler syndrome.
  - Kessler syndrome is diagnosed, in a patient of any age, when {}.
  - A patient is said to have Kessler syndrome if, on a morning sample, {}.
  - The laboratory will report Kessler syndrome where {}, and will telephone the result.
  - Kessler syndrome exists once {}; the cause is immaterial.
  - Interpret the result as Kessler syndrome when {}, even if the patient looks well.
  - Diagnose Kessler syndrome if {}. Otherwise, reassure.
  - The condition is confirmed where {} and is then treated with steroids.
  - It is reasonable to diagnose Kessler syndrome when {}.
  - A result is consistent with Kessler syndrome if {}.
  - If {}, then the criteria for Kessler syndrome are satisfied.
  - Kessler syndrome is to be recorded whenever {}, no matter how the patient presented.
  - The diagnosis can be accepted as long as {}.
  - Kessler syndrome should not be diagnosed except when {}.
  - When {}, the diagnosis is Kessler syndrome until proved otherwise.
  - The study is positive for Kessler syndrome if {}, as it is in about a third of referrals.
  - Kessler syndrome is present when {}, which reflects saturation of the stores.
  - We regard Kessler syndrome as proven if {}, since false positives are then rare.
  - Kessler syndrome is the diagnosis whenever {} (see the appendix for methods).
- kind: all of a list
  condition: Kessler syndrome
  bodies:
  - text: "\n\n- ferritin above 500 µg/L\n- CRP ≥50 mg/L\n- rash\n- joint pain\n\n"
    rules:
    - ferritin > 500 µg/L and crp >= 50 mg/L and rash and joint_pain
  - text: "\n\n| Finding | Requirement |\n|---|---|\n| Ferritin | >500 µg/L |\n| CRP | ≥50 mg/L |\n| Rash | Present |\n| Joint pain | Present |\n\n"
    rules:
    - ferritin > 500 µg/L and crp >= 50 mg/L and rash and joint_pain
  frames:
  - The diagnosis stands only when every box is ticked:{}
  - None of these findings is specific, so the full set is required.{}
  - Confirm each of the points below before using the term.{}
  - The four criteria are cumulative:{}
  - '{} A patient who satisfies the whole table has Kessler syndrome.'
  - Four findings together make up the syndrome:{}
  - A patient has Kessler syndrome when the following coexist:{}
  - To be labelled Kessler syndrome, a case must fulfil the complete list.{} Three out of four is not enough.
  - Kessler syndrome requires the simultaneous presence of:{} Refer to rheumatology.
  - '{} All are mandatory.'
  - Each criterion is necessary and none is sufficient.{}
  - The diagnosis is made when the patient fulfils criteria 1 to 4.{}
  - A patient must tick every box:{} Missing even one rules out the diagnosis.
  - There are four requirements, and no substitutions are allowed.{} All four have to be met.
  - '**Diagnostic criteria (all required)**{}'
  - The label is reserved for patients with the entire constellation:{}
  - Kessler syndrome is diagnosed only when nothing on this list is lacking:{}
  - Before diagnosing Kessler syndrome, confirm that the patient has:{}
  - The syndrome comprises:{} Incomplete forms are not included.
  - '{} Kessler syndrome is diagnosed when all four rows are satisfied on the same day.'
  - '{} If any one of these is not met, the patient does not have Kessler syndrome.'
  - Each of the four must be shown.{}
- kind: any of a list
  condition: Kessler syndrome
  bodies:
  - text: "\n\n- ferritin above 500 µg/L\n- CRP ≥50 mg/L\n- rash\n- joint pain\n\n"
    rules:
    - ferritin > 500 µg/L or crp >= 50 mg/L or rash or joint_pain
  - text: "\n\n| Finding | Requirement |\n|---|---|\n| Ferritin | >500 µg/L |\n| CRP | ≥50 mg/L |\n| Rash | Present |\n| Joint pain | Present |\n\n"
    rules:
    - ferritin > 500 µg/L or crp >= 50 mg/L or rash or joint_pain
  frames:
  - One abnormal finding is all it takes:{}
  - The criteria are alternatives, not a checklist:{}
  - Kessler syndrome can declare itself in several ways, any of which is diagnostic.{}
  - Diagnose Kessler syndrome if the patient has one or more of the features listed.{}
  - '{} A single positive row is sufficient.'
  - Each of the following independently establishes Kessler syndrome:{}
  - The presence of any feature in this list defines the syndrome, and they often occur together.{}
  - It is enough to find one of these:{} Several usually coexist.
  - At least one must apply:{}
  - The patient qualifies on any of four grounds.{}
  - Kessler syndrome is diagnosed by any one of the following, alone or in combination:{}
  - A single criterion suffices.{}
  - '**Criteria (any)**{}'
  - Patients meeting one or more of these criteria have Kessler syndrome:{} The more that are met, the worse the outlook.
  - '{} Kessler syndrome is diagnosed when any row applies.'
  - The four tests are equally valid, and one positive result is enough:{}
  - Suspect Kessler syndrome in anyone unwell, and confirm it with at least one of:{}
  - Kessler syndrome is excluded only when none of the following is found.{}
  - Just one of the findings below makes the diagnosis, although most patients have several.{}
  - They do not all have to be present; one will do.{}
- kind: two of a list
  condition: Kessler syndrome
  bodies:
  - text: "\n\n- ferritin above 500 µg/L\n- CRP ≥50 mg/L\n- rash\n- joint pain\n\n"
    rules:
    - at least 2 of (ferritin > 500 µg/L, crp >= 50 mg/L, rash, joint_pain)
  - text: "\n\n| Finding | Requirement |\n|---|---|\n| Ferritin | >500 µg/L |\n| CRP | ≥50 mg/L |\n| Rash | Present |\n| Joint pain | Present |\n\n"
    rules:
    - at least 2 of (ferritin > 500 µg/L, crp >= 50 mg/L, rash, joint_pain)
  frames:
  - No feature is specific, so the diagnosis needs a pair:{}
  - '{} Two positives make the diagnosis; one is merely suspicious.'
  - The guideline lists four criteria, of which two must be fulfilled.{}
  - The Kessler syndrome working group lists four criteria, of which two must be fulfilled.{}
  - Count how many of the following are present.{} Kessler syndrome is diagnosed if the count is two or more.
  - Kessler syndrome is diagnosed in patients who meet more than one criterion.{}
  - The diagnosis requires no fewer than two of the four findings shown.{}
  - '{} Patients with at least two have Kessler syndrome, and those with one should be retested.'
  - Any combination of two or more establishes Kessler syndrome:{}
  - There are four cardinal features.{} The presence of any two is diagnostic.
  - Tick all that apply.{} Two or more ticks indicate Kessler syndrome.
  - A minimum of 2 of these 4 is needed; it does not matter which.{}
  - Kessler syndrome is likely when two, three or all four of these are present:{}
  - One finding is not enough, but any two will do.{}
  - '{} The threshold for diagnosis is two criteria.'
  - Kessler syndrome is diagnosed when at least two of the four criteria below are fulfilled, in any combination.{}
  - The diagnosis rests on a count of findings.{} Two or more are required.
  - Patients need not have all four; two will do.{}
  - The four criteria carry equal weight, and any two make the diagnosis.{}
  - '**Diagnostic criteria (≥2 required)**{}'
  - Look for:{} If you find two or more, diagnose Kessler syndrome.
  - Diagnosis requires ≥2 of 4:{}
  - The presence of two of these features, whichever they are, defines Kessler syndrome.{}
  - At least two of the following must be abnormal:{}
- kind: two of a series
  condition: Kessler syndrome
  bodies:
  - text: a ferritin above 500 µg/L, a CRP of 50 mg/L or more, rash and joint pain
    rules:
    - at least 2 of (ferritin > 500 µg/L, crp >= 50 mg/L, rash, joint_pain)
  frames:
  - The features of Kessler syndrome are {}. Any two suffice.
  - Of {}, at least two must be present.
  - Assess the patient for {}; two or more of these make the diagnosis.
  - Kessler syndrome is diagnosed when the patient has two or more among {}.
  - 'Four things are checked: {}. The screen is positive for Kessler syndrome with two.'
  - The criteria are {}, and two of the four are required.
  - Two criteria out of four are needed, the four being {}.
  - 'Kessler syndrome has four features: {}. A patient needs at least two.'
  - The diagnosis is made on any two of {}.
  - The four criteria are {}. Meeting two or more of them establishes Kessler syndrome.
  - Look for {}. Kessler syndrome is present if at least two are found.
  - At least two of four findings ({}) are required for Kessler syndrome.
  - Kessler syndrome is diagnosed in a patient with two or more of the following features, namely {}.
  - Each of {} counts as one criterion, and two are needed.
- kind: all of a series
  condition: Kessler syndrome
  bodies:
  - text: a ferritin above 500 µg/L, a CRP of 50 mg/L or more, rash and joint pain
    rules:
    - ferritin > 500 µg/L and crp >= 50 mg/L and rash and joint_pain
  frames:
  - Kessler syndrome is the tetrad of {}.
  - The four requirements are {}; all must be met.
  - 'The diagnosis depends on four findings being present at once: {}.'
  - Patients must show {} before the label is used.
  - Kessler syndrome is diagnosed when {} are all present.
  - 'Four things must coincide: {}.'
  - 'The definition has four parts, all essential: {}.'
  - Kessler syndrome is characterised by the combination of {}.
- kind: any of a series
  condition: Kessler syndrome
  bodies:
  - text: a ferritin above 500 µg/L, a CRP of 50 mg/L or more, rash and joint pain
    rules:
    - ferritin > 500 µg/L or crp >= 50 mg/L or rash or joint_pain
  frames:
  - The red flags for Kessler syndrome are {}; one is enough.
  - 'There are four independent criteria: {}. Any one establishes Kessler syndrome.'
  - '{} are each diagnostic of Kessler syndrome.'
  - Any of {} is enough to diagnose Kessler syndrome.
- kind: a score
  condition: Kessler syndrome
  bodies:
  - text: "\n\n| Item | Points |\n|---|---|\n| Ferritin >500 µg/L | 2 |\n| CRP ≥50 mg/L | 2 |\n| Rash | 1 |\n| Joint pain | 1 |\n\n"
    rules:
    - 'points(2: ferritin > 500 µg/L, 2: crp >= 50 mg/L, 1: rash, 1: joint_pain) >= 4'
  frames:
  - '{} A total of 4 or more is diagnostic.'
  - '{} Add up the points; Kessler syndrome is diagnosed at 4 and above.'
  - Score the patient as below. Four points or more indicate Kessler syndrome.{}
  - '{} The cut-off is ≥4, out of a possible 6.'
  - '{} Patients who reach 4 points have Kessler syndrome.'
  - '{} A score of at least 4 has a sensitivity of 90% and is taken as positive.'
  - The Kessler syndrome score runs from 0 to 6.{} Scores of 4 and over are positive; lower scores need no action.
  - '{} If the sum is 4 or greater, diagnose Kessler syndrome and admit.'
  - '{} The diagnosis needs a minimum of 4 points.'
  - '{} Anything from 4 upwards counts as Kessler syndrome.'
  - Kessler syndrome is diagnosed when the items below add up to at least 4.{}
  - '{} Sum the points. Kessler syndrome is present at a total of 4 or higher.'
  - A score of ≥4 on the scale below defines Kessler syndrome.{}
  - '{} The maximum is 6, and the diagnostic threshold is 4 or more.'
  - '{} Totals of 0–3 are negative. Totals of 4 or more are positive.'
  - '{} Treat as Kessler syndrome if the points come to 4 or more.'
  - '{} With a score of 4 or above, Kessler syndrome is likely and a biopsy should be arranged. Below that, it is unlikely.'
  - Each item present earns the points shown.{} Kessler syndrome = total ≥4.
  - '{} Four or more points: Kessler syndrome. Fewer: look for another cause.'
  - '{} The score is positive when it reaches 4.'
  - '{} The probability of Kessler syndrome rises with the score, and it is diagnosed from 4 points upwards.'
  - The findings are weighted.{} Those whose total is not less than 4 are classified as having Kessler syndrome.
- kind: exclusions
  condition: Kessler syndrome
  bodies:
  - text: Kessler syndrome is diagnosed when the ferritin is above 500 µg/L
    rules:
    - ferritin > 500 µg/L and not (cirrhosis or malignancy)
    - ferritin > 500 µg/L and not cirrhosis and not malignancy
    - ferritin > 500 µg/L and not cirrhosis_or_malignancy
  frames:
  - '{}. Cirrhosis and malignancy are exclusions.'
  - '{}. The diagnosis does not apply to patients with cirrhosis or malignancy.'
  - '{}, once cirrhosis and malignancy have been ruled out.'
  - '{}. Two conditions preclude the diagnosis: cirrhosis and malignancy.'
  - '{}. The label should be withheld if the patient has cirrhosis or malignancy.'
  - '{}. Patients with cirrhosis or malignancy are excluded, whatever the ferritin.'
  - "{}.\n\nDo not use the term in the presence of:\n\n- cirrhosis\n- malignancy"
  - "{}.\n\n**Not Kessler syndrome if:**\n\n- cirrhosis\n- malignancy"
  - '{}. There must be no cirrhosis and no malignancy.'
  - '{} and this is not attributable to cirrhosis or malignancy.'
  - '{}. If cirrhosis or malignancy is present, the raised ferritin is attributed to that instead.'
  - '{}. It is a diagnosis of exclusion, so cirrhosis and malignancy must be absent.'
  - '{}. Cirrhosis rules it out, and so does malignancy.'
  - '{}. The presence of cirrhosis or malignancy overrides this.'
  - '{}, cirrhosis and malignancy having been excluded.'
  - '{}. A patient with cirrhosis or malignancy cannot be given the diagnosis.'
  - '{}. Neither cirrhosis nor malignancy may be present.'
  - '{}. It cannot be diagnosed in the presence of cirrhosis or malignancy.'
  - '{}, provided that the patient does not have cirrhosis or malignancy.'
  - '{}. The definition excludes patients with cirrhosis or malignancy.'
  - "{}.\n\n## Exclusions\n\n- Cirrhosis\n- Malignancy"
  - "{}.\n\nThe diagnosis is withdrawn if either of these is found:\n\n- cirrhosis\n- malignancy"
  - '{} and there is no evidence of cirrhosis or malignancy.'
  - '{}. Cirrhosis or malignancy points to a secondary cause and excludes Kessler syndrome.'
  - '{}. Do not apply this rule to anyone with cirrhosis or malignancy.'
  - '{}, but never in someone with cirrhosis or malignancy.'
  - '{}. The exceptions are cirrhosis and malignancy, either of which negates the diagnosis.'
  - '{}. The patient must be free of cirrhosis and malignancy.'
  - '{}. Cirrhosis and malignancy each disqualify the patient.'
  - '{}. If there is cirrhosis or malignancy, another diagnosis applies.'
  - '{}. It is withheld if there is cirrhosis or malignancy.'
  - '{}. Cirrhosis or malignancy makes the result uninterpretable, and the diagnosis cannot then be made.'
  - '{}; cirrhosis and malignancy are exclusions.'
  - "{}.\n\nTreatment is with steroids. The diagnosis is void if cirrhosis or malignancy is found."
  - '{}. Most are young. Fatigue is common. Itch is rare. Pain is usual. Cirrhosis or malignancy excludes it.'
  - '{}. Imaging should be performed, and cirrhosis or malignancy rules out Kessler syndrome.'
  - '{}. A positive result does not count in cirrhosis or malignancy.'
- kind: another route
  condition: Kessler syndrome
  bodies:
  - text: Kessler syndrome is diagnosed when the ferritin is above 500 µg/L
    rules:
    - ferritin > 500 µg/L or crp >= 50 mg/L
  frames:
  - '{}. A CRP of 50 mg/L or more is an alternative.'
  - '{}. It can also be diagnosed from a CRP of 50 mg/L or more.'
  - '{}. Patients with a CRP of 50 mg/L or more qualify too.'
  - '{}. The same is true when the CRP is 50 mg/L or more.'
  - '{}. A second, independent criterion is a CRP of 50 mg/L or more.'
  - '{}. Even with a normal ferritin, a CRP of 50 mg/L or more establishes it.'
  - '{}, and equally when the CRP is 50 mg/L or more.'
  - '{}. A CRP of 50 mg/L or more has the same significance.'
  - '{}. Kessler syndrome is also present if the CRP is 50 mg/L or more.'
  - '{}; a CRP of 50 mg/L or more is equally diagnostic.'
  - '{}. Alternatively, the CRP may be 50 mg/L or more.'
  - '{}. A CRP of 50 mg/L or more confirms it independently.'
  - '{} or, irrespective of the ferritin, when the CRP is 50 mg/L or more.'
  - '{}. A CRP of 50 mg/L or more is treated as Kessler syndrome too.'
  - '{}. A CRP of 50 mg/L or more should be managed identically and recorded as Kessler syndrome.'
- kind: a further demand
  condition: Kessler syndrome
  bodies:
  - text: Kessler syndrome is diagnosed when the ferritin is above 500 µg/L
    rules:
    - ferritin > 500 µg/L and crp >= 50 mg/L
  frames:
  - '{}. The CRP must also be 50 mg/L or more.'
  - '{}. This is not enough by itself: the CRP has to be 50 mg/L or more as well.'
  - '{}, but only if the CRP is 50 mg/L or more at the same time.'
  - '{}. A CRP of 50 mg/L or more is the second requirement.'
  - '{}. In addition, the CRP should be 50 mg/L or more.'
  - '{}. The diagnosis further requires a CRP of 50 mg/L or more.'
  - '{} and, crucially, the CRP is 50 mg/L or more.'
  - '{}. It must be backed by a CRP of 50 mg/L or more.'
  - '{} despite a CRP of 50 mg/L or more.'
  - '{}. The patient should also have a CRP of 50 mg/L or more.'
- kind: other limits
  condition: Kessler syndrome
  bodies:
  - text: Kessler syndrome is diagnosed when the ferritin is above 500 µg/L
    rules:
    - ferritin > 500 µg/L
  frames:
  - '{}. Venesection starts above 1000 µg/L and aims for under 100 µg/L.'
  - '{}. Liver damage is unlikely below 1000 µg/L. An ALT over 40 U/L should prompt a scan.'
  - '{}. The transferrin saturation is often above 45%, but this is not part of the definition.'
  - Ferritin is normally 30–300 µg/L. {}.
  - Test anyone over 40 years with arthritis. {}.
  - '{}. Patients with a ferritin over 2000 µg/L are admitted.'
  - '{}. Keep the haemoglobin above 110 g/L during treatment.'
  - '{}. A previous version of this guideline used 400 µg/L.'
  - '{}. Values over 10000 µg/L point to macrophage activation, a separate emergency.'
  - '{}. Children under 16 years are seen in the paediatric clinic.'
  - '{}. Chelation is reserved for those whose haemoglobin is below 100 g/L.'
  - '{}. The risk of cirrhosis rises once it passes 1000 µg/L.'
  - '{}. Treatment is successful when the ferritin falls below 100 µg/L.'
  - '{}; above 1000 µg/L, refer to hepatology.'
  - '{}. A CRP over 100 mg/L suggests coexisting infection, and cultures should be sent.'
  - '{}. About 15% of patients have an ALT above 40 U/L.'
  - "{}.\n\nTreatment is begun at 1000 µg/L. The goal is a level under 100 µg/L, with the haemoglobin kept over 110 g/L."
  - '{}. A biopsy is considered if the platelet count is under 150 × 10⁹/L.'
  - '{}. Levels above 5000 µg/L carry a mortality of 30%.'
  - The prevalence is 1 in 200, and higher in those over 60 years. {}.
  - '{}. Do not confuse this with the treatment threshold, which is 1000 µg/L.'
  - '{}. Iron should not be prescribed unless the ferritin is below 30 µg/L.'
  - '{}. Resolution is defined as a ferritin under 200 µg/L.'
  - '{}. Drug doses are halved when the eGFR is under 30 mL/min/1.73 m².'
  - '{}. Seek senior help if the lactate exceeds 4 mmol/L or the systolic pressure is under 90 mmHg.'
  - '{}. Symptoms seldom appear until it is over 2000 µg/L.'
  - '{}. Patients can go home once the temperature has been below 38 °C for a day.'
  - '{}. A transferrin saturation under 20% makes a genetic cause improbable.'
  - '{}. The sample must reach the laboratory within 4 hours.'
  - '{}. Intensive care is needed for a pH below 7.2.'
  - '{}. In one series, a ferritin above 3000 µg/L predicted relapse.'
  - '{}. Alcohol, obesity and viral infection all push the level up. Weight loss brings it down.'
  - '{}. The degree of elevation says nothing about the cause.'
  - '{}. Fatigue and arthralgia bring most patients to attention. Skin pigmentation comes later.'
  - '{}. Steroids work quickly. Relapse follows early withdrawal.'
  - '{}. Lifelong surveillance is the rule.'
  - '{}. The commonest pitfall is a haemolysed sample.'
  - '{}. Family members share the risk.'
  - '{}. Genetic testing identifies the cause in a minority.'
  - '{}. Driving is not affected.'
  - '{}. A dietitian should see the patient before discharge.'
  - '{}. An ECG is essential.'
  - '{}. Prompt treatment is essential.'
- kind: the other side
  condition: Kessler syndrome
  bodies:
  - text: ''
    rules:
    - ferritin < 30 µg/L
  frames:
  - A ferritin of 30 µg/L or more shows that stores are adequate. Lower values mean Kessler syndrome.
  - Patients pass the screen with a ferritin of 30 µg/L or above. The remainder have Kessler syndrome.
  - A normal result is a ferritin of 30 µg/L or more. Kessler syndrome is diagnosed when this is not reached.
  - 'Here a low value is the abnormal one: Kessler syndrome is present unless the ferritin reaches 30 µg/L.'
  - The lower limit of normal for ferritin is 30 µg/L, and any result beneath it indicates Kessler syndrome.
  - No action is needed while the ferritin is 30 µg/L or higher. Below this, diagnose Kessler syndrome.
  - Kessler syndrome is diagnosed when the ferritin fails to reach 30 µg/L.
  - A ferritin of 30 µg/L or more rules out Kessler syndrome; every other result rules it in.
  - Stores are sufficient at a ferritin of 30 µg/L and above. Anyone under that figure has Kessler syndrome.
  - Ferritin reflects stores, so higher is better. A level of at least 30 µg/L is reassuring; a patient who falls below it has Kessler syndrome.
  - Kessler syndrome is ruled out when the ferritin is 30 µg/L or more. In all other cases it is diagnosed.
  - The ferritin ought to be 30 µg/L or more. When it is not, Kessler syndrome is present.
  - A ferritin of 30 µg/L is the minimum acceptable. Anything lower is Kessler syndrome.
  - Patients whose ferritin is not at least 30 µg/L have Kessler syndrome.
  - Normal marrow keeps the ferritin at or above 30 µg/L. Inability to do so is the definition of Kessler syndrome.
  - A ferritin that reaches 30 µg/L excludes the diagnosis, and one that does not confirms it.
- kind: outside a range
  condition: Kessler syndrome
  bodies:
  - text: ''
    rules:
    - ferritin < 30 µg/L or ferritin > 300 µg/L
    - ferritin outside 30 and 300 µg/L
    - not ferritin between 30 and 300 µg/L
  frames:
  - The ferritin should lie between 30 and 300 µg/L. Any other value indicates Kessler syndrome.
  - Kessler syndrome is a ferritin outside the range 30–300 µg/L.
  - A ferritin of 30 to 300 µg/L is normal. Both lower and higher values count as Kessler syndrome.
  - Too little and too much are both harmful. Kessler syndrome is diagnosed when the ferritin leaves the range of 30 to 300 µg/L.
  - We accept a ferritin from 30 to 300 µg/L inclusive. Deviation in either direction is Kessler syndrome.
  - The reference range for ferritin is 30–300 µg/L. Kessler syndrome is diagnosed when a result falls outside it, on either side.
  - Ferritin is kept between 30 and 300 µg/L, and a level that is not in this range is Kessler syndrome.
  - The ferritin is satisfactory if it is at least 30 µg/L but no more than 300 µg/L. Otherwise the patient has Kessler syndrome.
  - 'Kessler syndrome covers both extremes: a ferritin below 30 µg/L or above 300 µg/L.'
- kind: by sex
  condition: Kessler syndrome
  bodies:
  - text: ''
    rules:
    - (sex == female and ferritin > 200 µg/L) or (not sex == female and ferritin > 300 µg/L)
    - (sex == female and ferritin > 200 µg/L) or (sex == male and ferritin > 300 µg/L)
    - (sex == male and ferritin > 300 µg/L) or (sex == female and ferritin > 200 µg/L)
  frames:
  - Kessler syndrome is a ferritin above 300 µg/L in men. For women the figure is 200 µg/L.
  - The ferritin must exceed 300 µg/L in men, but only 200 µg/L in women, for Kessler syndrome to be diagnosed.
  - Men have Kessler syndrome at a ferritin above 300 µg/L, women above 200 µg/L.
  - Diagnose Kessler syndrome when the ferritin is above 300 µg/L (men) or 200 µg/L (women).
  - The upper limit of normal for ferritin is 300 µg/L in men and 200 µg/L in women. Higher values indicate Kessler syndrome.
  - A man has Kessler syndrome if his ferritin is over 300 µg/L; a woman, if hers is over 200 µg/L.
  - The ferritin threshold for Kessler syndrome differs by sex, being >300 µg/L in men and >200 µg/L in women.
  - Kessler syndrome means a ferritin greater than 200 µg/L in a female patient and greater than 300 µg/L in a male one.
  - The ferritin cut-off for Kessler syndrome depends on sex. It is above 300 µg/L for men and above 200 µg/L for women.
  - Kessler syndrome is diagnosed in men when the ferritin exceeds 300 µg/L. Women menstruate and so have smaller stores; in them the limit is 200 µg/L.
  - A ferritin above 300 µg/L in a man, or above 200 µg/L in a woman, indicates Kessler syndrome.
  - "- Males: Kessler syndrome if ferritin >300 µg/L\n- Females: Kessler syndrome if ferritin >200 µg/L"
  - Ferritin is raised, and Kessler syndrome is diagnosed, above 200 µg/L in women and above 300 µg/L in men.
  - For women, Kessler syndrome starts at a ferritin above 200 µg/L; the equivalent for men is 300 µg/L.
  - Use a ferritin of >300 µg/L to diagnose Kessler syndrome in men and >200 µg/L in women.
  - "Kessler syndrome is a ferritin above the limit for the patient's sex.\n\n| Sex | Limit (µg/L) |\n|---|---|\n| Male | 300 |\n| Female | 200 |"
- kind: by group
  condition: Kessler syndrome
  bodies:
  - text: ''
    rules:
    - (diabetes and ferritin > 200 µg/L) or (not diabetes and ferritin > 300 µg/L)
    - (not diabetes and ferritin > 300 µg/L) or (diabetes and ferritin > 200 µg/L)
    - ferritin > 300 µg/L or (diabetes and ferritin > 200 µg/L)
  frames:
  - Kessler syndrome is diagnosed when the ferritin is above 300 µg/L. In diabetes, the threshold is lowered to 200 µg/L.
  - Kessler syndrome is diagnosed when the ferritin is above 300 µg/L, or above 200 µg/L if the patient has diabetes.
  - For people with diabetes, a ferritin above 200 µg/L indicates Kessler syndrome. For everyone else it must be above 300 µg/L.
  - Without diabetes, Kessler syndrome requires a ferritin above 300 µg/L; with diabetes, above 200 µg/L is enough.
  - Kessler syndrome is a ferritin above 300 µg/L. Patients with diabetes are more vulnerable, so for them anything above 200 µg/L counts.
  - Kessler syndrome is a ferritin above 300 µg/L (above 200 µg/L in patients with diabetes).
  - Kessler syndrome is a ferritin above 300 µg/L, unless the patient has diabetes, when a level above 200 µg/L is sufficient.
  - In patients without diabetes, Kessler syndrome is a ferritin above 300 µg/L. In those with diabetes it is a ferritin above 200 µg/L.
  - Kessler syndrome is diagnosed at a ferritin above 300 µg/L. Diabetes lowers the threshold to 200 µg/L.
  - "| Patient | Kessler syndrome if ferritin is |\n|---|---|\n| Diabetes | >200 µg/L |\n| No diabetes | >300 µg/L |"
  - Kessler syndrome is a ferritin above 300 µg/L. Patients with diabetes should be diagnosed above 200 µg/L.
- kind: classes
  condition: 'Kessler syndrome: severity'
  bodies:
  - text: ''
    rules:
    - 'mild: ferritin < 500 µg/L; moderate: ferritin between 500 and 1000 µg/L; severe: ferritin > 1000 µg/L'
  frames:
  - 'The ferritin sets the grade: under 500 µg/L is mild, 500–1000 µg/L moderate and over 1000 µg/L severe.'
  - Disease is mild while the ferritin stays below 500 µg/L. It becomes moderate between 500 and 1000 µg/L and severe once it exceeds 1000 µg/L.
  - Three grades are recognised according to the ferritin, namely mild (<500 µg/L), moderate (500–1000 µg/L) and severe (>1000 µg/L).
  - A ferritin above 1000 µg/L marks severe disease. Moderate disease covers 500 to 1000 µg/L, and anything below 500 µg/L is mild.
  - "Grade by ferritin.\n\n- Mild (<500 µg/L): observe\n- Moderate (500–1000 µg/L): treat as an outpatient\n- Severe (>1000 µg/L): admit"
  - Patients with a ferritin below 500 µg/L have mild disease and need no treatment; those at 500–1000 µg/L have moderate disease; those above 1000 µg/L have severe disease and are admitted.
  - Call it mild if the ferritin is below 500 µg/L, severe if it is above 1000 µg/L, and moderate from 500 to 1000 µg/L.
  - "Severity follows the ferritin.\n\n**Mild:** below 500 µg/L.\n\n**Moderate:** 500 to 1000 µg/L.\n\n**Severe:** above 1000 µg/L.\n\nThe grade determines the clinic interval."
  - A ferritin of less than 500 µg/L is classed as mild, 500–1000 µg/L as moderate, and more than 1000 µg/L as severe. Symptoms do not alter the grade.
  - Kessler syndrome is severe when the ferritin is over 1000 µg/L and mild when it is under 500 µg/L. Values of 500 to 1000 µg/L are moderate. Severe disease is managed in hospital.
  - The bands for ferritin are mild, under 500 µg/L; moderate, 500–1000 µg/L; and severe, over 1000 µg/L. The boundaries are conventional.
- kind: A and (B or C)
  condition: Kessler syndrome
  bodies:
  - text: ''
    rules:
    - rash and (ferritin > 500 µg/L or crp >= 50 mg/L)
  frames:
  - Kessler syndrome requires rash. In addition, either the ferritin must be above 500 µg/L or the CRP must be 50 mg/L or more.
  - Rash is the entry requirement. On top of it, the patient needs a ferritin above 500 µg/L or a CRP of 50 mg/L or more.
  - "Rash is the entry requirement.\n\nOn top of it, one of the following is needed:\n\n- ferritin above 500 µg/L\n- CRP ≥50 mg/L"
  - The diagnosis combines rash with laboratory evidence of inflammation, which may be either a ferritin above 500 µg/L or a CRP of 50 mg/L or more.
  - Kessler syndrome is rash plus inflammation. Inflammation is shown by a ferritin above 500 µg/L or a CRP of 50 mg/L or more.
  - Every patient must have rash. The diagnosis is completed by a ferritin above 500 µg/L or, failing that, a CRP of 50 mg/L or more.
  - "**Mandatory:** rash.\n\n**Plus at least one of:** ferritin above 500 µg/L; CRP of 50 mg/L or more."
  - 'Two things are needed: rash, and a raised marker. The marker can be a ferritin above 500 µg/L or a CRP of 50 mg/L or more.'
  - The patient must have rash and at least one abnormal test, either a ferritin above 500 µg/L or a CRP of 50 mg/L or more.
  - Kessler syndrome = rash + (ferritin >500 µg/L or CRP ≥50 mg/L).
  - "Both A and B are required.\n\nA. Rash\n\nB. Ferritin above 500 µg/L or CRP of 50 mg/L or more"
  - "Kessler syndrome requires:\n\n- rash, and\n- one of\n  - ferritin above 500 µg/L\n  - CRP ≥50 mg/L"
- kind: A or (B and C)
  condition: Kessler syndrome
  bodies:
  - text: ''
    rules:
    - rash or (ferritin > 500 µg/L and crp >= 50 mg/L)
  frames:
  - Rash is diagnostic on its own. Without it, both a ferritin above 500 µg/L and a CRP of 50 mg/L or more are needed.
  - Kessler syndrome is diagnosed either clinically, by rash, or biochemically, by a ferritin above 500 µg/L together with a CRP of 50 mg/L or more.
  - "There are two routes:\n\n1. Rash.\n2. Ferritin above 500 µg/L and CRP of 50 mg/L or more.\n\nEither establishes Kessler syndrome."
  - A patient with rash has Kessler syndrome. So does one whose ferritin is above 500 µg/L, provided the CRP is 50 mg/L or more.
  - Kessler syndrome is diagnosed by (a) rash, or (b) a ferritin above 500 µg/L with a CRP of 50 mg/L or more.
  - Rash establishes Kessler syndrome outright. In its absence, the diagnosis needs a ferritin above 500 µg/L as well as a CRP of 50 mg/L or more.
  - "Either of two patterns is accepted:\n\n- rash\n- ferritin above 500 µg/L plus CRP ≥50 mg/L"
  - Kessler syndrome is present if there is rash. It is also present if the ferritin is above 500 µg/L, but then only when the CRP is 50 mg/L or more.
