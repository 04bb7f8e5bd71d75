format: 2
condition: cardiomegaly
rule: ctr > 0.5
rule_citations:
- source: cardiomegaly.md
  quote: 'The ratio is the greatest horizontal width of the heart over the greatest inner width of the chest. A cardiothoracic

    ratio above 0.5 is cardiomegaly (Danzer 1919).'
- source: cardiomegaly.md
  quote: ctr > 0.5
steps:
- object: chest
  tool: segmentation
  action: segment_chest
  output: heart_and_lungs
- object: heart_and_lungs
  tool: measurement
  action: cardiothoracic_ratio
  output: ctr
wording:
  positive: The cardiac silhouette is enlarged
  negative: The cardiac silhouette is not enlarged
  not_excluded: Heart disease with a silhouette of normal width, and any other finding on the radiograph, are not excluded.
tools:
  segmentation.segment_chest: chest -> heart_and_lungs
  measurement.cardiothoracic_ratio: heart_and_lungs, chest -> ctr
