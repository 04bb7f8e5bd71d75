format: 2
condition: splenomegaly
rule: spleen_craniocaudal_length > 130 mm or spleen_volume > 314.5 mL
rule_citations:
- source: splenomegaly.md
  quote: 'The spleen is enlarged if its craniocaudal length is over 13 cm (Lugano classification, Cheson 2014) or its
    volume is

    over 314.5 mL (Prassopoulos 1997).'
- source: splenomegaly.md
  quote: spleen_craniocaudal_length > 130 mm or spleen_volume > 314.5 mL
steps:
- object: ct
  tool: segmentation
  action: segment_ct
  output: ct_structures
- object: ct_structures
  tool: measurement
  action: measure_ct
  output: spleen_craniocaudal_length
  options:
    structure: spleen
    measure: craniocaudal
- object: ct_structures
  tool: measurement
  action: measure_ct
  output: spleen_volume
  options:
    structure: spleen
    measure: volume
wording:
  positive: The spleen is enlarged
  negative: The spleen is not enlarged
  not_excluded: Disease in a spleen of normal size is not excluded.
tools:
  segmentation.segment_ct: ct -> ct_structures
  measurement.measure_ct: any -> any
