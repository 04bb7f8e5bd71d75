# Model-written sentences that follow a definition: those that may change it, and those that cannot.
definitions:
- kind: eligibility
  condition: Eligibility to donate blood
  text: A donor is eligible if the haemoglobin is at least 125 g/L and the weight is 50 kg or more.
- kind: a limit
  condition: Kessler syndrome
  text: Kessler syndrome is diagnosed when the serum ferritin is above 500 µg/L.
- kind: a count
  condition: Kessler syndrome
  text: "The diagnosis requires at least two of the following:\n\n- fever\n- ferritin above 500 µg/L\n- joint pain\n\n"
- kind: classes in prose
  condition: 'Kessler syndrome: severity'
  text: 'Severity is graded by the serum ferritin: mild below 500 µg/L, moderate from 500 to 1000 µg/L, and severe above 1000 µg/L.'
- kind: classes in a table
  condition: 'Kessler syndrome: severity'
  text: "| Grade | Ferritin (µg/L) |\n|---|---|\n| Mild | <500 |\n| Moderate | 500-1000 |\n| Severe | >1000 |\n\n"
bearing:
- Pregnancy and recent tattooing both mean waiting.
- Pregnancy means waiting.
- A recent tattoo means waiting six months.
- A rash points away from it.
- A rash points elsewhere.
- A rash argues for lupus.
- A rash tells a different story.
- Recent surgery spoils everything.
- Jaundice changes the picture.
- Jaundice closes the door.
- Confusion moves the patient up one grade.
- Confusion makes any case severe.
- Anyone with confusion goes straight to the top grade.
- Shock trumps the number.
- Dialysis patients are a separate matter.
- Dialysis patients fall under another protocol.
- Liver disease gives a false result, so such patients are left aside.
- A positive biopsy settles the question.
- A positive biopsy carries equal weight.
- A positive biopsy is as good.
- A positive biopsy will serve.
- A positive biopsy can replace the blood test.
- A positive biopsy may be accepted instead.
- Splenomegaly completes the case.
- Splenomegaly has to be there.
- Splenomegaly should also be present.
- We also want to see splenomegaly.
- We turn away anyone with a recent tattoo.
- Send home anyone with a recent tattoo.
- Pregnant women must wait.
- Pregnant women will have to come back later.
- Those on anticoagulants should not be accepted.
- Anticoagulant therapy is a reason to decline.
- Steroid treatment cancels the result.
- Recent transfusion usually rules it out.
- If there is a rash, think again.
- If there is a rash, call it lupus.
- With a rash, it becomes lupus.
- In pregnancy the limits are halved.
- In pregnancy none of this applies.
- Malignancy and infection come first, and both need to be cleared.
- Active infection stands in the way.
- Active infection blocks approval.
- Heart failure puts an end to the matter.
- A family history tips the balance.
- Coma earns automatic entry.
- Hepatitis carriers never pass.
- The presence of oedema upgrades the patient.
- Oedema means severe disease at any level.
clauses:
- a rash points away from it
- a rash points elsewhere
- pregnancy means waiting
- a biopsy will serve
- jaundice changes the picture
- a rash suggests otherwise
harmless:
- Start treatment the same day.
- Refer to the haematology clinic.
- Send a fasting sample.
- Fatigue is common.
- Most patients recover within a year.
- The test is cheap and widely available.
- The cause is unknown.
- Haemolysed samples should be repeated.
- The laboratory phones all positive results.
- Results are reported the same day.
- A positive result does not distinguish old from new disease.
- Patients who fit the definition do not need a biopsy.
- Patients who meet the criteria are seen within two weeks.
- Such patients need a specialist opinion.
- The severity of symptoms plays no part.
- Symptoms correlate poorly with the level.
- Age makes no difference.
- The same limit applies to men and women.
- Treatment is with steroids.
- Steroids are the mainstay.
- Untreated, it leads to cirrhosis.
- It affects women more than men.
- The condition runs in families.
- Relatives should be offered testing.
- Record the result in the notes.
- The result goes to the general practitioner.
- The grade guides follow-up.
- Higher grades carry a worse outlook.
- These figures come from the 2019 consensus.
- The cut-off was chosen for its sensitivity.
- A biopsy is not required.
- Imaging adds little.
- No further tests are needed.
- Do not wait for the biopsy.
- The next step is a biopsy.
- A cause must then be sought.
- Look for an underlying cause.
- Early recognition saves lives.
- Delay costs lives.
- This is a medical emergency.
- The diagnosis is clinical.
- The nurse explains the result and books a review.
- Borderline results deserve a second look.
- Everyone else can be reassured.
- Other patients are managed in primary care.
- Values are rounded to the nearest whole number.
- The sample goes in a plain tube.
- Our laboratory uses an immunoassay.
- An ultrasound scan follows.
- Tell the patient what the result means.
- Discuss every case with a consultant.
- The label has implications for insurance.
- Management is covered in a separate guideline.
- Children are covered by a separate guideline.
- This note does not cover treatment.
- Local audit supports these limits.
- Once confirmed, the patient joins the register.
- A normal examination does not exclude it.
- Weight loss and night sweats are frequent but not required.
- The order of the findings does not matter.
