format: 2
condition: hepatic steatosis
rule: liver_unenhanced_attenuation <= 40 HU or if_assessed(liver_minus_spleen_unenhanced_attenuation <= -10 HU)
rule_citations:
- source: hepatic-steatosis.md
  quote: 'On unenhanced CT, the liver is steatotic if its attenuation is 40 HU or less, or is at least 10 HU below that
    of the

    spleen (Boyce 2010).'
- source: hepatic-steatosis.md
  quote: liver_unenhanced_attenuation <= 40 HU or if_assessed(liver_minus_spleen_unenhanced_attenuation <= -10 HU)
steps:
- object: ct
  tool: segmentation
  action: segment_ct
  output: ct_structures
- object: ct_structures
  tool: measurement
  action: measure_ct
  output: liver_unenhanced_attenuation
  options:
    structure: liver
    measure: unenhanced_hu
- object: ct_structures
  tool: measurement
  action: measure_ct
  output: liver_minus_spleen_unenhanced_attenuation
  options:
    structure: liver
    measure: unenhanced_hu
    minus: spleen
wording:
  positive: Hepatic steatosis
  negative: No moderate or severe hepatic steatosis
  not_excluded: Mild and focal steatosis are not excluded, and iron in the liver can hide fat.
tools:
  segmentation.segment_ct: ct -> ct_structures
  measurement.measure_ct: any -> any
