format: 2
condition: aortic aneurysm
rule: abdominal_aorta_calibre >= 30 mm
rule_citations:
- source: aortic-aneurysm.md
  quote: An abdominal aortic diameter of 30 mm or more is an aneurysm (European Society for Vascular Surgery, Wanhainen
    2019).
- source: aortic-aneurysm.md
  quote: abdominal_aorta_calibre >= 30 mm
inputs:
- name: abdominal_aorta_calibre
  label: Abdominal aorta calibre
  unit: mm
  aliases:
  - abdominal aortic diameter
steps:
- object: ct
  tool: segmentation
  action: segment_ct
  output: ct_structures
- object: ct_structures
  tool: measurement
  action: measure_ct
  output: abdominal_aorta_calibre
  options:
    structure: abdominal_aorta
    measure: calibre
wording:
  positive: Abdominal aortic aneurysm
  negative: No abdominal aortic aneurysm
  not_excluded: Thoracic and iliac aneurysms, dissection and rupture are not excluded.
tools:
  segmentation.segment_ct: ct -> ct_structures
  measurement.measure_ct: any -> any
