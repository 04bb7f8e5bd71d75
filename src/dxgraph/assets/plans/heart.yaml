format: 2
condition: heart
rule: weighted_score
rule_citations:
- source: heart.md
  quote: 'The classes are those of the ESC''s heart failure guideline (2021). They describe the ventricle, and do not
    diagnose heart

    failure. Where the fraction is preserved, the class names the pattern of any other abnormal finding.'
- source: heart.md
  quote: 'weighted_score

    class Reduced ejection fraction: lvef <= 40 %

    class Mildly reduced ejection fraction: lvef < 50 %

    class Hypertrophy with preserved ejection fraction: lvef >= 50 % and (if_assessed(wall_thickness) or if_assessed(lv_mass_index))

    class Abnormal right ventricle with preserved ejection fraction: lvef >= 50 % and (if_assessed(rvef) or if_assessed(rv_edv_index))

    class Dilated left ventricle with preserved ejection fraction: lvef >= 50 % and (if_assessed(edv_index) or if_assessed(lvedd))

    class Preserved ejection fraction: lvef >= 50 %'
classes:
- name: Reduced ejection fraction
  rule: lvef <= 40 %
- name: Mildly reduced ejection fraction
  rule: lvef < 50 %
- name: Hypertrophy with preserved ejection fraction
  rule: lvef >= 50 % and (if_assessed(wall_thickness) or if_assessed(lv_mass_index))
- name: Abnormal right ventricle with preserved ejection fraction
  rule: lvef >= 50 % and (if_assessed(rvef) or if_assessed(rv_edv_index))
- name: Dilated left ventricle with preserved ejection fraction
  rule: lvef >= 50 % and (if_assessed(edv_index) or if_assessed(lvedd))
- name: Preserved ejection fraction
  rule: lvef >= 50 %
inputs:
- name: rv_akinesia
  label: RV akinesia
  kind: fact
  aliases:
  - akinesia
- name: left_atrial_volume_index
  label: Left atrial volume index
  unit: mL/m²
  aliases:
  - left atrial volume
  - atrial volume index
  - volume index
  - index
  - left atrial volumes
  - left atrial volume indexs
steps:
- object: mask_ed
  tool: segmentation
  action: read_heart_masks
  output: heart_outlines
- object: volume_ed
  tool: segmentation
  action: outline_volumes
  output: heart_outlines
- object: a4c_ed
  tool: segmentation
  action: outline_apical_views
  output: heart_outlines
- object: heart_outlines
  tool: measurement
  action: measure_ventricles
  output: ventricles
- object: ventricles
  tool: measurement
  action: end_diastolic_volume
  output: edv
- object: ventricles
  tool: measurement
  action: end_systolic_volume
  output: esv
- object: ventricles
  tool: measurement
  action: ejection_fraction
  output: lvef
- object: ventricles
  tool: measurement
  action: end_diastolic_diameter
  output: lvedd
- object: ventricles
  tool: measurement
  action: end_systolic_diameter
  output: lvesd
- object: height_cm
  tool: measurement
  action: body_surface_area
  output: bsa
- object: edv
  tool: measurement
  action: index_end_diastolic_volume
  output: edv_index
- object: ventricles
  tool: measurement
  action: myocardial_mass
  output: lv_mass
- object: lv_mass
  tool: measurement
  action: index_mass
  output: lv_mass_index
- object: ventricles
  tool: measurement
  action: maximal_wall_thickness
  output: wall_thickness
- object: ventricles
  tool: measurement
  action: right_ejection_fraction
  output: rvef
- object: ventricles
  tool: measurement
  action: index_right_volume
  output: rv_edv_index
indicators:
- name: lvef
  label: LV ejection fraction
  unit: '%'
  variants:
  - when:
      modality: echo
      sex: female
    abnormal:
      op: <
      value: 54.0
    citations:
    - source: heart.md
      quote: On 2D or 3D echo, an LV ejection fraction below 52% in men or below 54% in women is abnormal (Lang 2015).
  - when:
      modality: echo
      sex: male
    abnormal:
      op: <
      value: 52.0
    citations:
    - source: heart.md
      quote: On 2D or 3D echo, an LV ejection fraction below 52% in men or below 54% in women is abnormal (Lang 2015).
  - when:
      modality: echo3d
      sex: female
    abnormal:
      op: <
      value: 54.0
    citations:
    - source: heart.md
      quote: On 2D or 3D echo, an LV ejection fraction below 52% in men or below 54% in women is abnormal (Lang 2015).
  - when:
      modality: echo3d
      sex: male
    abnormal:
      op: <
      value: 52.0
    citations:
    - source: heart.md
      quote: On 2D or 3D echo, an LV ejection fraction below 52% in men or below 54% in women is abnormal (Lang 2015).
  - when:
      modality: mri
      sex: female
    abnormal:
      op: <
      value: 51.0
    citations:
    - source: heart.md
      quote: On MRI, an LV ejection fraction below 48% in men or below 51% in women is abnormal (Petersen 2017).
  - when:
      modality: mri
      sex: male
    abnormal:
      op: <
      value: 48.0
    citations:
    - source: heart.md
      quote: On MRI, an LV ejection fraction below 48% in men or below 51% in women is abnormal (Petersen 2017).
  required: true
  sufficient: true
  citations:
  - source: heart.md
    quote: On 2D or 3D echo, an LV ejection fraction below 52% in men or below 54% in women is abnormal (Lang 2015).
  - source: heart.md
    quote: On MRI, an LV ejection fraction below 48% in men or below 51% in women is abnormal (Petersen 2017).
  - source: heart.md
    quote: Any one abnormal finding is sufficient.
  - source: heart.md
    quote: The LV ejection fraction must be assessed.
  weight: 1.0
- name: lvedd
  label: LV end-diastolic diameter
  unit: mm
  variants:
  - when:
      modality: echo
      sex: female
    abnormal:
      op: '>'
      value: 52.0
    citations:
    - source: heart.md
      quote: On 2D or 3D echo, an LV end-diastolic diameter above 58 mm in men or above 52 mm in women is abnormal (Lang
        2015).
  - when:
      modality: echo
      sex: male
    abnormal:
      op: '>'
      value: 58.0
    citations:
    - source: heart.md
      quote: On 2D or 3D echo, an LV end-diastolic diameter above 58 mm in men or above 52 mm in women is abnormal (Lang
        2015).
  - when:
      modality: echo3d
      sex: female
    abnormal:
      op: '>'
      value: 52.0
    citations:
    - source: heart.md
      quote: On 2D or 3D echo, an LV end-diastolic diameter above 58 mm in men or above 52 mm in women is abnormal (Lang
        2015).
  - when:
      modality: echo3d
      sex: male
    abnormal:
      op: '>'
      value: 58.0
    citations:
    - source: heart.md
      quote: On 2D or 3D echo, an LV end-diastolic diameter above 58 mm in men or above 52 mm in women is abnormal (Lang
        2015).
  sufficient: true
  citations:
  - source: heart.md
    quote: On 2D or 3D echo, an LV end-diastolic diameter above 58 mm in men or above 52 mm in women is abnormal (Lang
      2015).
  - source: heart.md
    quote: Any one abnormal finding is sufficient.
  weight: 1.0
- name: lvesd
  label: LV end-systolic diameter
  unit: mm
  variants:
  - when:
      modality: echo
      sex: female
    abnormal:
      op: '>'
      value: 35.0
    citations:
    - source: heart.md
      quote: On 2D or 3D echo, an LV end-systolic diameter above 40 mm in men or above 35 mm in women is abnormal (Lang
        2015).
  - when:
      modality: echo
      sex: male
    abnormal:
      op: '>'
      value: 40.0
    citations:
    - source: heart.md
      quote: On 2D or 3D echo, an LV end-systolic diameter above 40 mm in men or above 35 mm in women is abnormal (Lang
        2015).
  - when:
      modality: echo3d
      sex: female
    abnormal:
      op: '>'
      value: 35.0
    citations:
    - source: heart.md
      quote: On 2D or 3D echo, an LV end-systolic diameter above 40 mm in men or above 35 mm in women is abnormal (Lang
        2015).
  - when:
      modality: echo3d
      sex: male
    abnormal:
      op: '>'
      value: 40.0
    citations:
    - source: heart.md
      quote: On 2D or 3D echo, an LV end-systolic diameter above 40 mm in men or above 35 mm in women is abnormal (Lang
        2015).
  sufficient: true
  citations:
  - source: heart.md
    quote: On 2D or 3D echo, an LV end-systolic diameter above 40 mm in men or above 35 mm in women is abnormal (Lang
      2015).
  - source: heart.md
    quote: Any one abnormal finding is sufficient.
  weight: 1.0
- name: edv_index
  label: LV end-diastolic volume index
  unit: mL/m²
  variants:
  - when:
      modality: echo
      sex: female
    abnormal:
      op: '>'
      value: 61.0
    citations:
    - source: heart.md
      quote: On 2D echo, an LV end-diastolic volume index above 74 mL/m² in men or above 61 mL/m² in women is abnormal
        (Lang 2015).
  - when:
      modality: echo
      sex: male
    abnormal:
      op: '>'
      value: 74.0
    citations:
    - source: heart.md
      quote: On 2D echo, an LV end-diastolic volume index above 74 mL/m² in men or above 61 mL/m² in women is abnormal
        (Lang 2015).
  - when:
      modality: echo3d
      sex: female
    abnormal:
      op: '>'
      value: 71.0
    citations:
    - source: heart.md
      quote: On 3D echo, an LV end-diastolic volume index above 79 mL/m² in men or above 71 mL/m² in women is abnormal
        (Lang 2015).
  - when:
      modality: echo3d
      sex: male
    abnormal:
      op: '>'
      value: 79.0
    citations:
    - source: heart.md
      quote: On 3D echo, an LV end-diastolic volume index above 79 mL/m² in men or above 71 mL/m² in women is abnormal
        (Lang 2015).
  - when:
      modality: mri
      sex: female
    abnormal:
      op: '>'
      value: 96.0
    citations:
    - source: heart.md
      quote: On MRI, an LV end-diastolic volume index above 108 mL/m² in men or above 96 mL/m² in women is abnormal (Kawel-Boehm
        2020).
  - when:
      modality: mri
      sex: male
    abnormal:
      op: '>'
      value: 108.0
    citations:
    - source: heart.md
      quote: On MRI, an LV end-diastolic volume index above 108 mL/m² in men or above 96 mL/m² in women is abnormal (Kawel-Boehm
        2020).
  sufficient: true
  citations:
  - source: heart.md
    quote: On 2D echo, an LV end-diastolic volume index above 74 mL/m² in men or above 61 mL/m² in women is abnormal (Lang
      2015).
  - source: heart.md
    quote: On 3D echo, an LV end-diastolic volume index above 79 mL/m² in men or above 71 mL/m² in women is abnormal (Lang
      2015).
  - source: heart.md
    quote: On MRI, an LV end-diastolic volume index above 108 mL/m² in men or above 96 mL/m² in women is abnormal (Kawel-Boehm
      2020).
  - source: heart.md
    quote: Any one abnormal finding is sufficient.
  weight: 1.0
- name: lv_mass_index
  label: LV mass index
  unit: g/m²
  variants:
  - when:
      modality: echo
      sex: female
    abnormal:
      op: '>'
      value: 88.0
    citations:
    - source: heart.md
      quote: On 2D or 3D echo, an LV mass index above 102 g/m² in men or above 88 g/m² in women is abnormal (Lang 2015).
  - when:
      modality: echo
      sex: male
    abnormal:
      op: '>'
      value: 102.0
    citations:
    - source: heart.md
      quote: On 2D or 3D echo, an LV mass index above 102 g/m² in men or above 88 g/m² in women is abnormal (Lang 2015).
  - when:
      modality: echo3d
      sex: female
    abnormal:
      op: '>'
      value: 88.0
    citations:
    - source: heart.md
      quote: On 2D or 3D echo, an LV mass index above 102 g/m² in men or above 88 g/m² in women is abnormal (Lang 2015).
  - when:
      modality: echo3d
      sex: male
    abnormal:
      op: '>'
      value: 102.0
    citations:
    - source: heart.md
      quote: On 2D or 3D echo, an LV mass index above 102 g/m² in men or above 88 g/m² in women is abnormal (Lang 2015).
  - when:
      modality: mri
      sex: female
    normal:
      op: <=
      value: 56.0
    abnormal:
      op: '>'
      value: 68.0
    citations:
    - source: heart.md
      quote: On MRI, an LV mass index above 85 g/m² in men or above 68 g/m² in women is abnormal (Kawel-Boehm 2020).
    - source: heart.md
      quote: On MRI, an LV mass index of 71 g/m² or less in men or 56 g/m² or less in women is normal (Petersen 2017).
  - when:
      modality: mri
      sex: male
    normal:
      op: <=
      value: 71.0
    abnormal:
      op: '>'
      value: 85.0
    citations:
    - source: heart.md
      quote: On MRI, an LV mass index above 85 g/m² in men or above 68 g/m² in women is abnormal (Kawel-Boehm 2020).
    - source: heart.md
      quote: On MRI, an LV mass index of 71 g/m² or less in men or 56 g/m² or less in women is normal (Petersen 2017).
  sufficient: true
  citations:
  - source: heart.md
    quote: On 2D or 3D echo, an LV mass index above 102 g/m² in men or above 88 g/m² in women is abnormal (Lang 2015).
  - source: heart.md
    quote: On MRI, an LV mass index above 85 g/m² in men or above 68 g/m² in women is abnormal (Kawel-Boehm 2020).
  - source: heart.md
    quote: On MRI, an LV mass index of 71 g/m² or less in men or 56 g/m² or less in women is normal (Petersen 2017).
  - source: heart.md
    quote: Any one abnormal finding is sufficient.
  weight: 1.0
- name: wall_thickness
  label: Maximal LV wall thickness
  unit: mm
  normal:
    op: <
    value: 13.0
  abnormal:
    op: '>='
    value: 15.0
  sufficient: true
  citations:
  - source: heart.md
    quote: A maximal end-diastolic wall thickness of 15 mm or more is abnormal, and below 13 mm is normal (ESC 2023).
  - source: heart.md
    quote: Any one abnormal finding is sufficient.
  weight: 1.0
- name: rvef
  label: RV ejection fraction
  unit: '%'
  variants:
  - when:
      modality: echo3d
    abnormal:
      op: <
      value: 45.0
    citations:
    - source: heart.md
      quote: On 3D echo, an RV ejection fraction below 45% is abnormal (Lang 2015).
  - when:
      modality: mri
      sex: female
    normal:
      op: '>='
      value: 47.0
    abnormal:
      op: <=
      value: 40.0
    citations:
    - source: heart.md
      quote: On MRI, an RV ejection fraction of 40% or less is abnormal (Task Force 2010).
    - source: heart.md
      quote: On MRI, an RV ejection fraction of at least 44% in men or at least 47% in women is normal (SCMR 2025).
  - when:
      modality: mri
      sex: male
    normal:
      op: '>='
      value: 44.0
    abnormal:
      op: <=
      value: 40.0
    citations:
    - source: heart.md
      quote: On MRI, an RV ejection fraction of 40% or less is abnormal (Task Force 2010).
    - source: heart.md
      quote: On MRI, an RV ejection fraction of at least 44% in men or at least 47% in women is normal (SCMR 2025).
  sufficient: true
  citations:
  - source: heart.md
    quote: On 3D echo, an RV ejection fraction below 45% is abnormal (Lang 2015).
  - source: heart.md
    quote: On MRI, an RV ejection fraction of 40% or less is abnormal (Task Force 2010).
  - source: heart.md
    quote: On MRI, an RV ejection fraction of at least 44% in men or at least 47% in women is normal (SCMR 2025).
  - source: heart.md
    quote: Any one abnormal finding is sufficient.
  weight: 1.0
- name: rv_edv_index
  label: RV end-diastolic volume index
  unit: mL/m²
  variants:
  - when:
      modality: mri
      sex: female
    normal:
      op: <
      value: 90.0
    abnormal:
      op: '>='
      value: 100.0
    citations:
    - source: heart.md
      quote: On MRI, an RV end-diastolic volume index of at least 110 mL/m² in men or at least 100 mL/m² in women is abnormal
        (Task Force 2010).
    - source: heart.md
      quote: On MRI, an RV end-diastolic volume index below 100 mL/m² in men or below 90 mL/m² in women is normal (Task
        Force 2010).
  - when:
      modality: mri
      sex: male
    normal:
      op: <
      value: 100.0
    abnormal:
      op: '>='
      value: 110.0
    citations:
    - source: heart.md
      quote: On MRI, an RV end-diastolic volume index of at least 110 mL/m² in men or at least 100 mL/m² in women is abnormal
        (Task Force 2010).
    - source: heart.md
      quote: On MRI, an RV end-diastolic volume index below 100 mL/m² in men or below 90 mL/m² in women is normal (Task
        Force 2010).
  sufficient: true
  citations:
  - source: heart.md
    quote: On MRI, an RV end-diastolic volume index of at least 110 mL/m² in men or at least 100 mL/m² in women is abnormal
      (Task Force 2010).
  - source: heart.md
    quote: On MRI, an RV end-diastolic volume index below 100 mL/m² in men or below 90 mL/m² in women is normal (Task
      Force 2010).
  - source: heart.md
    quote: Any one abnormal finding is sufficient.
  weight: 1.0
- name: rv_akinesia
  label: RV akinesia
  sufficient: true
  citations:
  - source: heart.md
    quote: RV akinesia is abnormal (Task Force 2010).
  - source: heart.md
    quote: Any one abnormal finding is sufficient.
  weight: 1.0
- name: left_atrial_volume_index
  label: Left atrial volume index
  unit: mL/m²
  abnormal:
    op: '>'
    value: 34.0
  sufficient: true
  citations:
  - source: heart.md
    quote: A left atrial volume index above 34 mL/m² is abnormal (Lang 2015).
  - source: heart.md
    quote: Any one abnormal finding is sufficient.
  weight: 1.0
wording:
  positive: 'Abnormal ventricular size or function: refer'
  negative: No sign of heart disease in what was measured
  not_excluded: Valve, coronary and rhythm disease, regional wall motion faults and diastolic dysfunction are not excluded.
unmeasured:
- reason: No tool measures this. It counts if rv_akinesia is given.
  citations:
  - source: heart.md
    quote: RV akinesia is abnormal (Task Force 2010).
- reason: No tool measures this. It counts if left_atrial_volume_index is given.
  citations:
  - source: heart.md
    quote: A left atrial volume index above 34 mL/m² is abnormal (Lang 2015).
tools:
  segmentation.read_heart_masks: mask_ed | mask_es -> heart_outlines
  segmentation.outline_volumes: volume_ed -> heart_outlines
  segmentation.outline_apical_views: a4c_ed | a4c_es | a2c_ed | a2c_es | a4c | a2c -> heart_outlines
  measurement.measure_ventricles: heart_outlines -> ventricles
  measurement.end_diastolic_volume: ventricles -> edv [mL]
  measurement.end_systolic_volume: ventricles -> esv [mL]
  measurement.ejection_fraction: ventricles -> lvef [%]
  measurement.end_diastolic_diameter: ventricles -> lvedd [mm]
  measurement.end_systolic_diameter: ventricles -> lvesd [mm]
  measurement.body_surface_area: height_cm, weight_kg -> bsa [m²]
  measurement.index_end_diastolic_volume: edv, bsa -> edv_index [mL/m²]
  measurement.myocardial_mass: ventricles -> lv_mass [g]
  measurement.index_mass: lv_mass, bsa -> lv_mass_index [g/m²]
  measurement.maximal_wall_thickness: ventricles -> wall_thickness [mm]
  measurement.right_ejection_fraction: ventricles -> rvef [%]
  measurement.index_right_volume: ventricles, bsa -> rv_edv_index [mL/m²]
threshold: 0.5
