format: 2
condition: glaucoma
rule: weighted_score or if_assessed(iop >= 24 mmHg) or if_assessed(fellow_vcdr) or if_assessed(fellow_classifier)
rule_citations:
- source: glaucoma.md
  quote: 'The referral limit in this rule is that of NICE (NG81), and holds whatever the photograph shows. The fellow
    eye is read

    against the same limits as the first. Neither is needed for a verdict.'
- source: glaucoma.md
  quote: weighted_score or if_assessed(iop >= 24 mmHg) or if_assessed(fellow_vcdr) or if_assessed(fellow_classifier)
inputs:
- name: ppa
  label: Peripapillary atrophy
  kind: fact
  aliases:
  - beta zone Peripapillary atrophy
- name: visual_field_defect
  label: Visual field defect
  kind: fact
  aliases:
  - field defect
  - defect
  - A visual field defect
  - visual field defects
  - field defects
- name: occludable_angle
  label: Occludable angle
  kind: fact
  aliases:
  - angle
  - An occludable angle
  - occludable angles
  - angles
steps:
- object: mask
  tool: segmentation
  action: read_disc_and_cup
  output: disc_cup
- object: fundus
  tool: segmentation
  action: outline_disc_and_cup
  output: disc_cup
- object: disc_cup
  tool: measurement
  action: vertical_cup_to_disc_ratio
  output: vcdr
- object: fellow_fundus
  tool: segmentation
  action: outline_fellow_disc_and_cup
  output: fellow_disc_cup
- object: fellow_disc_cup
  tool: measurement
  action: ratio_asymmetry
  output: vcdr_asymmetry
- object: disc_cup
  tool: measurement
  action: thinnest_rim
  output: rim_ratio
- object: fundus
  tool: classification
  action: find_disc_haemorrhage
  output: disc_haemorrhage
- object: fundus
  tool: vqa
  action: ask_about_disc_haemorrhage
  output: disc_haemorrhage
- object: fundus
  tool: classification
  action: find_peripapillary_atrophy
  output: ppa
- object: fundus
  tool: vqa
  action: ask_about_peripapillary_atrophy
  output: ppa
- object: iop
  tool: record
  action: read_pressure
  output: iop
- object: rnfl
  tool: record
  action: read_nerve_fibre_layer
  output: rnfl
- object: fundus
  tool: classification
  action: score_glaucoma
  output: classifier
- object: fellow_disc_cup
  tool: measurement
  action: fellow_cup_to_disc_ratio
  output: fellow_vcdr
- object: fellow_fundus
  tool: classification
  action: score_fellow_glaucoma
  output: fellow_classifier
indicators:
- name: vcdr
  label: Vertical cup-to-disc ratio
  normal:
    op: <
    value: 0.558
  abnormal:
    op: '>='
    value: 0.607
  weight: 0.961
  required: true
  citations:
  - source: glaucoma.md
    quote: A vertical cup-to-disc ratio of 0.7 or more is abnormal (Foster 2002; Hollands 2013).
  - source: glaucoma.md
    quote: A vertical cup-to-disc ratio below 0.6 is normal (Crowston 2004).
  - source: glaucoma.md
    quote: The vertical cup-to-disc ratio must be assessed.
- name: vcdr_asymmetry
  label: Cup-to-disc asymmetry between the eyes
  normal:
    op: <
    value: 0.2
  abnormal:
    op: '>='
    value: 0.3
  weight: 0.5
  supportive: true
  citations:
  - source: glaucoma.md
    quote: A cup-to-disc asymmetry of 0.3 or more between the eyes is abnormal (Hollands 2013).
  - source: glaucoma.md
    quote: A cup-to-disc asymmetry below 0.2 is normal (Foster 2002).
  - source: glaucoma.md
    quote: Cup-to-disc asymmetry is supportive only.
- name: rim_ratio
  label: Thinnest rim-to-disc ratio
  normal:
    op: '>'
    value: 0.172
  abnormal:
    op: <=
    value: 0.148
  weight: 0.961
  citations:
  - source: glaucoma.md
    quote: A thinnest rim-to-disc ratio of 0.1 or less is abnormal (Foster 2002; DDLS, Spaeth 2002).
  - source: glaucoma.md
    quote: A thinnest rim-to-disc ratio of 0.2 or more is normal (DDLS, Spaeth 2002).
- name: disc_haemorrhage
  label: Disc haemorrhage
  weight: 0.5
  supportive: true
  citations:
  - source: glaucoma.md
    quote: A disc haemorrhage is a supportive sign of glaucoma (Foster 2002; Hollands 2013).
- name: ppa
  label: Peripapillary atrophy
  weight: 0.5
  supportive: true
  citations:
  - source: glaucoma.md
    quote: Peripapillary atrophy of the beta zone is a supportive sign of glaucoma (Wang and Jonas 2021).
- name: iop
  label: Intraocular pressure
  unit: mmHg
  abnormal:
    op: '>'
    value: 21.0
  weight: 0.5
  supportive: true
  citations:
  - source: glaucoma.md
    quote: An intraocular pressure above 21 mmHg is abnormal (EGS 2020; Hollands 2013).
  - source: glaucoma.md
    quote: 'Intraocular pressure is supportive only,

      because glaucoma is common without it (EGS 2020).'
- name: rnfl
  label: Retinal nerve fibre layer thickness
  unit: µm
  normal:
    op: '>='
    value: 90.0
  abnormal:
    op: <
    value: 80.0
  citations:
  - source: glaucoma.md
    quote: 'A mean retinal nerve fibre layer thickness below 80 µm is abnormal, and 90 µm or more is normal (device norms;
      EGS

      2020).'
  weight: 1.0
- name: visual_field_defect
  label: Visual field defect
  weight: 0.0
  sufficient: true
  citations:
  - source: glaucoma.md
    quote: A visual field defect is abnormal (Anderson 1999).
  - source: glaucoma.md
    quote: A visual field defect is sufficient (weight 0).
- name: occludable_angle
  label: Occludable angle
  weight: 0.0
  sufficient: true
  citations:
  - source: glaucoma.md
    quote: An occludable angle is abnormal (Foster 2002).
  - source: glaucoma.md
    quote: An occludable angle is sufficient (weight 0).
- name: classifier
  label: Image classifier score
  normal:
    op: <
    value: 0.3994
  abnormal:
    op: '>='
    value: 0.6355
  weight: 1.922
  citations:
  - source: models/glaucoma-classifier/README.md
    quote: A classifier score of 0.6 or more is abnormal.
  - source: models/glaucoma-classifier/README.md
    quote: A classifier score below 0.4 is normal.
  - source: glaucoma.md
    quote: An image classifier reads the whole disc as one more expert, with the limits that its model card gives.
threshold: 0.49
wording:
  positive: 'Glaucoma suspect: refer'
  negative: No sign of glaucoma in what was assessed
  not_excluded: Early glaucoma and angle closure are not excluded. They need a visual field test and gonioscopy.
unmeasured:
- reason: No tool measures this. It counts if visual_field_defect is given.
  citations:
  - source: glaucoma.md
    quote: A visual field defect is abnormal (Anderson 1999).
- reason: No tool measures this. It counts if occludable_angle is given.
  citations:
  - source: glaucoma.md
    quote: An occludable angle is abnormal (Foster 2002).
tools:
  segmentation.read_disc_and_cup: mask -> disc_cup
  segmentation.outline_disc_and_cup: fundus -> disc_cup
  measurement.vertical_cup_to_disc_ratio: disc_cup -> vcdr
  segmentation.outline_fellow_disc_and_cup: fellow_fundus -> fellow_disc_cup
  measurement.ratio_asymmetry: fellow_disc_cup, disc_cup -> vcdr_asymmetry
  measurement.thinnest_rim: disc_cup -> rim_ratio
  classification.find_disc_haemorrhage: fundus, disc_cup -> disc_haemorrhage
  vqa.ask_about_disc_haemorrhage: fundus, disc_cup -> disc_haemorrhage
  classification.find_peripapillary_atrophy: fundus, disc_cup -> ppa
  vqa.ask_about_peripapillary_atrophy: fundus, disc_cup -> ppa
  record.read_pressure: iop -> iop [mmHg]
  record.read_nerve_fibre_layer: rnfl -> rnfl [µm]
  classification.score_glaucoma: fundus, disc_cup -> classifier
  measurement.fellow_cup_to_disc_ratio: fellow_disc_cup -> fellow_vcdr
  classification.score_fellow_glaucoma: fellow_fundus, fellow_disc_cup -> fellow_classifier
models:
  disc-cup: 0fe7f49f32ce27c9094f6e008fb94dc654716b6840cee67a5822aca8b0c71f3d
  disc-haemorrhage: 4073966cec13ec8b9c9636de940bc38af6444318ee9e22ec23cd1ec61c8fe28d
  glaucoma-classifier: 608bafe4c7b9f901561e9dd502498adbe12f9a6c72f62c0382a408744c3fd946
  image-encoder: 8ca5418c586ba05c951d99d305bbe9a836f93c39e84a3e2e35a2b4fd4952a26b
  modality: 1690b36bcd6e17266893a962aeef68fad4f2a5a270b6249c021958dbc430a81c
risk:
- intercept: -7.1775
  coefficients:
    vcdr: 8.341
    classifier: 0.3608
    rim_ratio: -5.666
  logit:
  - classifier
- intercept: -9.5027
  coefficients:
    vcdr: 10.76
    classifier: 0.3546
  logit:
  - classifier
- intercept: -0.5301
  coefficients:
    classifier: 0.5309
    rim_ratio: -16.78
  logit:
  - classifier
- intercept: -10.9298
  coefficients:
    vcdr: 14.5
    rim_ratio: -4.554
- intercept: -12.7496
  coefficients:
    vcdr: 16.36
- intercept: -3.2814
  coefficients:
    classifier: 0.8262
  logit:
  - classifier
- intercept: 2.0233
  coefficients:
    rim_ratio: -32.52
- intercept: -5.1999
  coefficients:
    score: 3.902
calibration:
  method: Logistic fits with the classes balanced in each group, keeping the rule; 5-fold cross-validation by patient.
  cases: 3885
  positives: 1161
  prevalence: 0.035
  changes:
  - 'vcdr: normal < 0.558, abnormal ≥ 0.607 (was normal < 0.6, abnormal ≥ 0.7)'
  - 'vcdr: weight 0.961 (was 1)'
  - 'vcdr_asymmetry: limits unchanged (too few cases)'
  - 'rim_ratio: normal > 0.172, abnormal ≤ 0.148 (was normal ≥ 0.2, abnormal ≤ 0.1)'
  - 'rim_ratio: weight 0.961 (was 1)'
  - 'iop: limits unchanged (too few cases)'
  - 'rnfl: limits unchanged (too few cases)'
  - 'classifier: normal < 0.3994, abnormal ≥ 0.6355 (was normal < 0.4, abnormal ≥ 0.6)'
  - 'classifier: weight 1.922 (was 1)'
  - 'threshold: 0.49 (was 0.5)'
  - 'risk: from vcdr, classifier, rim_ratio'
  cross_validated:
    macc: 0.809
    auc: 0.898
    sensitivity: 0.825
    specificity: 0.794
    macc [drishti_gs]: 0.801
    auc [drishti_gs]: 0.958
    sensitivity [drishti_gs]: 0.909
    specificity [drishti_gs]: 0.692
    macc [hygd]: 0.73
    auc [hygd]: 0.804
    sensitivity [hygd]: 0.665
    specificity [hygd]: 0.794
    macc [keh]: 0.805
    auc [keh]: 0.902
    sensitivity [keh]: 0.836
    specificity [keh]: 0.774
    macc [odir]: 0.868
    auc [odir]: 0.949
    sensitivity [odir]: 0.944
    specificity [odir]: 0.793
    macc [refuge_canon]: 0.854
    auc [refuge_canon]: 0.966
    sensitivity [refuge_canon]: 0.725
    specificity [refuge_canon]: 0.983
    before_macc: 0.805
    before_auc: 0.881
    before_sensitivity: 0.786
    before_specificity: 0.825
    before_macc [drishti_gs]: 0.816
    before_auc [drishti_gs]: 0.902
    before_sensitivity [drishti_gs]: 0.864
    before_specificity [drishti_gs]: 0.769
    before_macc [hygd]: 0.719
    before_auc [hygd]: 0.791
    before_sensitivity [hygd]: 0.602
    before_specificity [hygd]: 0.837
    before_macc [keh]: 0.804
    before_auc [keh]: 0.891
    before_sensitivity [keh]: 0.802
    before_specificity [keh]: 0.806
    before_macc [odir]: 0.87
    before_auc [odir]: 0.938
    before_sensitivity [odir]: 0.923
    before_specificity [odir]: 0.817
    before_macc [refuge_canon]: 0.819
    before_auc [refuge_canon]: 0.911
    before_sensitivity [refuge_canon]: 0.65
    before_specificity [refuge_canon]: 0.989
  case_digests: 0000bad358 00037856f7 004616ac80 00461cac62 00779a5722 00867ff92e 008c232fdb 009d9a8a9e 00a00d5768 00e0f937d8
    0105caaee4 01135898f6 011b1757fd 011fb2f6e4 013b26ef98 0143ac9e2b 0144ab3056 01601738c2 0179907894 018e51f2e3 01ae26701c
    01bf52bf16 01c2e0683d 01cfdbdfb1 01d3dcb7d4 01fd6de642 0219b751e6 02238270ef 022d0dfbbf 023ca19cf7 024bfb9acc 026517aed4
    026a8bb19f 026b87ec7c 026e539893 026fb0d0d4 0282513e4a 0299c05268 02d7047584 02e069130e 02e5cd5698 02eee9c33e 02fb4a7cd2
    02fce105b1 031535b8d4 031e3a6448 032fd8b8fd 034ac5db88 035eff67d8 035f064f32 03656ed9bc 036a229d53 037608f2b4 038d4b70aa
    03ab0b4bb0 03bc0abb5a 03bf3f23e8 03c145feac 03c743cf98 03c999a805 03daa9adbe 03dddf9806 0403b73747 04136d4a9b 0415e507c2
    042e7a3dcd 04366c5528 0438991eb1 043e4be05a 04583de5f5 0487377ac4 04874ffbc4 048cab7366 0495442ca2 04c330af67 04c60a29fd
    04d9e39c3a 04db632585 04ea76bb6e 04ee41fb39 04f55dd771 04f8403692 0509312e3d 0511ce9df4 052024084e 052beb4907 054e4c9c60
    0598da6daa 05aed3481f 05d2f0d950 05d560fce6 05de2be04a 05e0c049a5 05e6397240 05f54b56c4 0605069b4c 0610470337 0617d2fcd3
    0626188362 062a66bae7 06387c2cad 0654737fe3 068a689046 06bde64d93 06c41b6f10 06d0165fce 0701566022 070e5b0c6d 0710a6a5ab
    072bae8a24 07476b0b57 074c35bc9d 0776332ce9 0792e22468 07afeb9f78 07bf495a05 07c2b238bc 07cb9d7af4 07de9287c9 07e366bfd4
    0805965ac8 080cd91453 08215f2948 0828690356 083130b8fe 0843cd6ac0 0845922f5d 0846b40a5e 08491dae94 0851eaad2e 08a5068986
    08aeb6d1ec 08bd0f1291 08c9ea590b 08e35ef4fd 08f25d3859 08f548905d 0902f3fc5c 090f183bab 091527f9b7 091b19b3c9 09252db3b4
    093f0cf39a 094d7d8f1e 094dbc0662 0967120175 096935f26f 0989df2370 0991741e18 09922c4774 09cda78cf3 09e9923ec1 09f32102f8
    09fcd02605 09fd265660 0a05034c63 0a19b78f40 0a305fe067 0a315d6d9c 0a5fc95d12 0a74d5c088 0a7c807f2a 0a926d2a18 0a9d770f10
    0aa9a02673 0aab0da805 0aae8c5206 0ae7ad2e9c 0aeb630ab7 0afe028336 0afec55178 0b03fd6a9a 0b05bfd35f 0b0aadc76f 0b4f913f33
    0b67362e0f 0b67612a78 0b7372adc9 0b7ec5aca7 0ba23edd51 0ba6bc020f 0bb9095950 0bbe51e58e 0bfc1acb0e 0c36b9f052 0c581d7cfa
    0c869316c8 0c912aaae2 0c9234b016 0c941e7903 0cc2c666f6 0ccef781f6 0cee243f29 0cf4e1b72f 0cfdc077f0 0d17af033f 0d19d0639b
    0d1f761e66 0d20731372 0d551b217c 0d9c689baa 0dab5003a9 0daff3c074 0db3a1afb7 0dbbb25c50 0dde1373b8 0deb87f630 0df7775543
    0e1073a3b1 0e1bdc3c36 0e682cb727 0e7e4643dc 0e8880ca8a 0e8a3a8fff 0e8dd04111 0ec38f618e 0ec62981b7 0ec6f4e0e2 0eceafc2c6
    0edb6e1a57 0f0eb56741 0f28cd7b7a 0f4995ef89 0f50fd2543 0f67cb0fe2 0f6ad8d5de 0f6b7b5e70 0f7fbb4199 0fa199dc7d 0faed0f44c
    0fb5c103a1 0fb8f51466 0fd6f488c0 1002d3b501 10162e285c 102bf88460 103b419431 1050842a1f 105abfd1cb 10807dad31 1080b3bea4
    10aa82cdc4 10b19511e2 10b57d544e 10b67209fe 10bcc0c6b3 10c5b47d5a 10d4a1141d 10dfeddecd 10ee808d46 1118816682 11340ffb3c
    113663cacb 114851a5dd 1155ce3a57 1156553cfc 1160d85bd3 1193555fbc 11a288f72a 11a3737b6b 11b7f4dbb9 11c093167e 11df964835
    11e52bc02f 11ee7df05d 11f8d24293 1206f9fb24 121498cb85 122399e9e6 124a414869 124caf0739 1251dd51f8 12596a28dd 1272b516d4
    127782ac54 127a2d28c1 12973fae21 12b5924f9b 12bbdb0dc8 12c90d8962 12d47ea581 12e413d2c3 12e5e3801f 12e64a361a 12eda5be74
    1308b31434 131d94e47e 132a4a8a57 1369ab8800 1383aebd95 1396c4718d 13a17d0fd6 13b40ea9eb 13bfc13bb7 13df6da6e5 13e3a31174
    13e9cc61c4 1401cbea38 141bfe3a3d 142df27ef5 142f9a8e6b 1438db2130 144f4fb061 1453fee821 14569c6df3 147133bc6a 14798e6041
    147c665b53 147e2da74b 148e860c8c 14925daa1d 149fd60817 14db1fc279 15136ef376 152229c12b 1551c453be 15592a0af2 155f294ed0
    1582e7c016 15b54a70fb 15b5a3fe2d 15bf4fa4ad 15cbdf4c2c 15d0406ce9 15ea9f7c41 15f86622aa 160000b57f 1601e61ac7 1601ea8a15
    161cc80fb7 16244e40b8 162d8a5e4d 162de7debc 163a3af469 1648dcaae4 1668b2e847 16816961b1 1695a268b7 16a0ff6517 16c115c3e2
    16d553f6dc 16d6cc6a3b 16d9eeb3a3 16e5de844a 170ae84650 171e5288da 171faa220a 1727a6c7f2 1752ee9b5d 1757f3e792 175a55a327
    175e43d959 176ad7483c 1793cf10d1 17c6448a19 17c7cbd436 17d7e595cc 17db294f36 17e1345e5c 17e5331154 182dc04c2b 1843fab34a
    18554d5f6a 185a68f216 186348cfd0 1870391e7f 18770187cb 1883728fab 189cedb228 18afc41784 18b3044f93 18c7da0928 18c9b05f2e
    18d58f56e0 18f547d150 18f5e4047d 18fb72e9f8 18fd3d5fd8 190e7348a7 191261a28b 192abebc2e 192cd60a3d 1930e7a9b7 19327c6871
    193f44492a 193f6956ac 194778673d 1969906fdd 19811618d9 198613bdd1 19871b317f 1998be7625 19a14bb43f 19ae1aaab7 19bddd4209
    19c8736ce8 19d578f8ee 19d57d8bba 19e4e565b7 19f450f7b0 19f48afcb8 19fe04909d 1a1b80d138 1a1bd5964e 1a1ec8bfd0 1a32eaec98
    1a84d7432b 1a86f47352 1a8ee550bb 1a92ea3ceb 1a9fe8d0b8 1aaf1e793d 1aaf581f34 1ab15e9ceb 1aef9c6794 1b174f0007 1b2101f052
    1b2738533a 1b3821bf57 1b3b1e28c7 1b588cd31b 1b63b30a32 1b77bbfc9e 1b8514d1b4 1b8519cb4a 1b9281d311 1b92f02499 1bd6e9a8a3
    1beab15ee1 1beb2b1d8d 1c050c46a4 1c285f1b9a 1c3232ca46 1c4d896290 1c5809e9b7 1c60a9712c 1c6c165c58 1c737ae28a 1c751edc83
    1c78ec1fdf 1c8d64429e 1c9ecf0926 1cad304733 1cb84d57c6 1cc9a24dc5 1ce1e71a9d 1cf9f53fb0 1d02ec06c9 1d0564d8e9 1d05a16561
    1d0cf2ee69 1d0e77d952 1d2bcdc9b6 1d35b15985 1d38543043 1d39eebbe5 1d66880053 1d7091fc1a 1d75f2be15 1d7a55b7ca 1d9661e82b
    1da5330c72 1dbbccfd20 1dd0a7d0af 1dd1d05e3b 1de4718abe 1deaefe915 1dfc5723f9 1e304d14fa 1e308fb8d4 1e44154c91 1e6d7720a3
    1e7147f80d 1e9fb9d8b4 1eab6c1f96 1ec0d82557 1ec96c2d7c 1ecded4bba 1ef1615906 1f05d4a342 1f361a8d09 1f3ebb92ff 1f4035ee50
    1f52dc1f16 1f73b5dc8c 1f83e05369 1f8e37a1eb 1f93f166d2 1f9e40addd 1fa68b0813 1fae524669 1fb196b771 1fbbe82081 1fd12579e6
    2020e899e7 202e45a307 20370ff372 2045b95c97 204f99d71c 20579afd97 205b813b69 206f6c9a0c 2076a95e21 20884d440e 20b30174f0
    20be6fe689 20d067da0a 20d15d114e 20fdd9ad0c 21160de890 21342e2898 2137e879df 213fa08574 21436b856d 2144a99a3a 2153b0e9f8
    2155acf4b1 217fde8c13 2180b60206 21a8526cec 21a9b9eb4c 21b2a7e330 21b58b9a27 21bbd50d62 21bdb64b84 21c63dac93 2207f52c5e
    2240862f3f 224c62e651 225fcdf2db 2263c1383e 226d43b58e 229192ca40 22ac0fd4a2 22b3c43d7f 22c9b86d29 22d9abb793 22e878b064
    23131551fe 231b85229b 231df2f95a 232cb5444f 23393c1de3 233d586679 235654f013 235ab6b769 2398415cbf 23ab7480f8 23abc807cd
    23af6b94cd 23b8ebf681 23d21b2958 23e6c59059 23f9fd87c4 2419314054 241947139d 241faac63a 242a0f4960 242d3e0058 24335fc2ec
    2437445dca 243d0c00a3 2476a0c225 248d7a4c62 2490a0c78b 24c9d595fc 24dfb61219 24e4468757 24fab9e3af 25186e55fb 2528c19d22
    253cf5ca84 253d0143de 2547827d37 25559f21aa 2570265d8a 2571253993 25969cfb2e 25a8badd63 25bb692028 265d321b85 2661908a60
    26642c0be9 26864662fa 269b5977ec 26a652f678 26b0bf5474 26c3d977a1 26d8e54653 26dffd7c1f 26e0742312 26f85737c3 26fb8e1b08
    271acf410b 271bd538be 2730917023 2735d64ca3 27581df2b1 275eee01cc 276792fb9d 276a3a2a67 276e90e9f6 27744072ac 2776875f10
    277efaaad0 2797222d5d 279b77d18a 27a613d04b 27b9fba5a5 27be2eef43 27d9d166be 27f7ba2f56 28254560d0 285ddec50d 286c1c68ab
    28a7cbd72f 28aab6589e 28f1460e21 28fd84900d 2903f703c2 2906b18bb2 290a0c29fd 290caa96f9 292162577d 292e68bca9 295db9f8de
    2965d1996c 29688e5e86 297bfba4ea 298c5907ae 29bc206e4a 29ee04a93e 2a03d769e3 2a0e004870 2a254e7208 2a3a7bffd4 2a435c826b
    2a47540e26 2a60a182f6 2a7eb1a4d0 2aaaf584de 2addef1227 2ae546bb93 2ae6a28792 2ae7a26ada 2b0dfb5101 2b1a0f9bb3 2b23edd9ed
    2b7a6e2f87 2b92b49264 2ba8576b8e 2bbbcabc45 2bcf33d7bd 2be4a748e9 2c077d1ccf 2c343fbf8c 2c359ed660 2c46cfe13b 2c72937c38
    2c8588a3d1 2c88a8c23d 2ca099db75 2ca82b3240 2cb52b9253 2cc587680a 2cd67c240d 2cde483703 2ce21d1445 2ce65d67b9 2ce9bf3d2c
    2cf930a94f 2d0ebb214e 2d1520f98d 2d255bbd11 2d31806e56 2d3b88d3c1 2d956d6c18 2da87da3a0 2db1f903db 2dc2f35bc3 2de489f598
    2dea71668c 2df42aca64 2df60d141e 2dfc41b551 2dff529f99 2e044a13f2 2e067c961d 2e1b73b8be 2e1c4e8876 2e3473b1c0 2e42b64a47
    2e4575a9ea 2e4926f8d1 2e5eff82de 2e7fbf5aa7 2e890c0bfe 2e8c210665 2e8dba2402 2eb1f16df1 2eb6b90b25 2ebf0aa1b6 2ec7cd6976
    2ec8c88eb7 2ed0f2121f 2edac4ae3b 2edf48c2f5 2eea18ac54 2f1b22cd63 2f1daa8452 2f2c9ef91f 2f2d7e3568 2f346a4450 2f40d1b742
    2f41e4c92c 2f45f7da34 2f5ce65f32 2fb3bb23e4 2fd66d9237 2fe5f09544 3003cb5ae3 301216f8f5 3026a8c1fc 303b9e6322 304872e151
    304a2c571e 307d2e74ac 30805ef7f1 309140cb88 30ad4f4702 30b6e84876 30c559acfc 30c70d5dd1 30e00915c8 30e13041ee 30e8b9ff83
    30ea3027cc 310405ba89 3105a50522 312395a671 3131adb88e 3136fc19f7 31545fb96d 31593bd770 3189dfe66c 318cf24317 318e6752f2
    3196f9467f 319be09299 31ad680f66 31b7215e2c 31cb48a9c6 31e3a6223a 3206208a4f 3206924a39 320d948501 321e1c17d5 32471faaea
    3250754754 32620800bd 3270a0159a 32782b0cf5 3282c8adb9 3283a00be9 32850fa9d0 32b910f615 32c0e5fef6 32e4741143 3303c827e4
    3305850938 332db3cdd4 33328c6b84 33363ff016 333f094650 3367f6e184 33775a9a95 338acd6c0f 339e6852c4 342bbd88f5 34890751bb
    34a4d803e9 34c81b0cda 34e4e98b3d 350730bde7 351225bce2 35222ee8c3 35376e7861 3558c9c896 355907344f 3586b5eb91 358c6b70eb
    3593e54e76 35c9c248c0 35fab3d25f 3630a23444 367951bd0a 368b423b04 36c701e5c6 36cb44ddb3 36cf4d468b 36d2d97f68 36dc37e317
    36dc6649ee 36f2a4c938 37159481c4 3723206476 3725b97431 374aa74f57 374fa00c4f 375fea0549 3772e0a542 378a8bc70b 3792271066
    3793aed095 37945c8b1b 37b9ff8034 37bb326bed 37d5bf1acd 37d7c6febe 37dfe72093 37e3b0714a 37e3e7ae81 37efb071a6 37fc95619a
    37fe0a68f9 3805d8a3a7 381f5ae460 382b0901a4 38372954db 383d85c11c 3841dba867 387195147c 38837b75a4 38891a36aa 388a70f308
    38ac27ba5f 38b781a1a9 38bf04ff83 38cccb833d 38e851558b 38eefb09fa 38fd59172a 390eb393f4 39130ff748 391fae2e52 3928837eae
    39433d6ed7 3945206e12 39482b0758 39805ffa03 398f88f43d 39a95ec7df 39c8a5b7c5 39ca4bb5ee 39d26c60b5 39dadfcf16 39dd33758b
    39e3dc60ef 39f0c831e3 39f54ee39b 39fd1ce414 3a04f7ece4 3a08eb87a0 3a38dfe427 3a3f0a37fa 3a45dbcc6a 3a57cb356b 3a6395266d
    3a67498dfd 3a74e91ade 3a7a5c1277 3aa1055115 3ab2e5be62 3ab3b2c558 3abe1db076 3acbf0caf5 3acd3bff8e 3ad22ef922 3adfe3580e
    3ae4f06a0b 3ae696c649 3afb8c06d7 3b06b6ab65 3b14a93dd8 3b21473384 3b31e2b9cc 3b5041a39f 3b67052c73 3b82fd5742 3bdb89bf68
    3be306d76b 3bed5eb324 3bf29e9e06 3c36d24377 3c3a9b7ab8 3c5dc13e76 3c6d35adc7 3c7853fd21 3c8b28e82e 3c8e8e5ee5 3c93afe6f7
    3ca5119cde 3cb42961a5 3cbaa8fcd0 3cc5a23466 3cc6d3cc4f 3ccb2422c6 3cd276350d 3ce03f0fde 3ce89e325a 3cfe036193 3d00563a0d
    3d064fbfd7 3d180fcaa2 3d22feb85a 3d5443d7d6 3d5cbbd027 3d5fbaf57b 3d6eeb42e0 3d85a4d308 3d9ec72435 3da4e9dca2 3da93bf8b6
    3db67ce1c7 3de1df0007 3e0e160030 3e1855030e 3e22ccf084 3e32b8e596 3e3583deca 3e49440ca4 3e5680ee4a 3e73a17ca8 3e9a72ef91
    3e9a793f0c 3ea7d92668 3ec85bc05c 3ed09a31f9 3ed58fefb3 3ee68c154d 3eec4cf707 3efba3dd28 3f1dd66ea3 3f238bdfd4 3f2e02ebcb
    3f359f0616 3f433a372e 3f551f1c91 3f5a776df7 3f6f00f803 3f76ad4b08 3f879b8898 3f9a5ad6f3 3f9b4ffc83 3fafac902d 3fc2afb329
    3fc3973af9 3fc8ac335a 3fc91017f0 3fd1b15184 3fe48daa4d 401b5f8564 401cc421f8 4023af377c 4028f85e69 404177f21a 4047aaff56
    407dee1447 40945330d0 409c9855c1 40b615558a 40cc525163 40f5b954df 4115178357 413352fe17 41449ccb42 4156429148 416e050439
    4195788a57 4197c706bc 41a2640d6c 41a2aa2b45 41b001aec0 41b3ef31ee 41bd979941 41d88a16df 41da21d853 41de673cc1 41e81f4912
    41eee2f743 422695941d 422cd5f9b1 42328fb5bd 424d87e5c3 4277b266b1 427b3f246a 427fdb3169 429006d2cf 42921bf1fd 429ab6fcc6
    42fbf03d88 430a427904 430aa918a0 4312a32240 4331405c5f 4353ccf4ab 4358fa9b25 436e2f67c2 43724e4662 43c1e94b8c 43d8ad2998
    43e4a2bde0 43f7ed1dcb 4410f4eb95 4429bad86e 442d7fc300 44405414db 444c670cba 449a43d29b 449b50cf21 449bdacd94 44a9bfe60d
    44be70cc99 44c8c19838 4515c5bed4 4544bc3671 4556e6a9d9 4557205ee2 455b561452 457af6aff2 457cbb7f1a 459ad15730 459b28830c
    459f2119e3 45a937399c 45c310ed2a 45c5e076f7 45d759500f 45fab08596 461b3ac24d 4625b0d8b2 462b1f2bae 462bc23aa1 46480d0264
    464962188b 4661334769 4678c462e9 469be61dd6 46a210ee12 46ae1892b3 46baab9a69 46bd12c8f3 46d8c68564 46e502f329 46f6fe6474
    46f9571a39 47161a206c 472f6a7ae3 473298392d 4743890017 475435899a 475a0a7b6f 475f0fae57 47671e313b 477e0de624 4783059c1b
    4789fc88a0 479fc3920e 47b6bc21b4 47d263e1aa 47e786b32c 47ed5ab21b 47efa2d883 47fab8c78d 480ada26b8 4821520187 484a7c4fea
    484c0ab7b7 485b09b418 485d26cda1 485dd4ade8 4867d6a3eb 48c4acc34b 48d860d61e 48e92ee2ec 48f54b42e9 4911ffdad6 491c77dbda
    493eb6acdc 493f338f73 493f51524c 4940856999 4949dce239 494fc9b2e2 4992e7ec48 49a261a77f 49a8741f4d 49c9d20814 49d7d4f9f6
    49ddbeec6f 49eedda9c7 49f86b7ac1 4a55a347d2 4a5f149f25 4a67c0a459 4a6cc42b9d 4a7b7fbfba 4a91f25a0e 4ab6ab6630 4ac7c63520
    4acae78ce9 4add24b9a6 4af0cb830c 4af967774c 4afe49aef7 4b151694ff 4b3be1cc8b 4b3f67a7bb 4b623be39e 4b6e2f5796 4b710618b1
    4b8fd8d99f 4bb2d46a96 4bd1a6f973 4bfc917d33 4c08491a47 4c08e76c1d 4c0d6823c1 4c1b864c0d 4c3c2cb019 4c3c3a9287 4c444e0efe
    4c47c8b78d 4c8e11c794 4cb3755761 4ccd1b4a3d 4cd366fb1d 4cd4157af5 4cef8cd190 4cf6427d6d 4cf8b18bdf 4cfb0107aa 4d098efdea
    4d0c021e0b 4d308ede88 4d3f53a846 4d41f98d55 4d5529a320 4d5ea595c7 4d6b8b78ca 4d848843ab 4d8b0549ec 4d8bcf2ed2 4d8ef4f6ef
    4da5c832d4 4db27196e6 4db36ce7d0 4db51df31d 4db7ddb2c9 4dcfae53e8 4e016ff5eb 4e0eeb79c2 4e2b66a2e0 4e4b016067 4e6724bc27
    4e72bbf40f 4e7a5c41b4 4e7b3bd94e 4e87747eb7 4e9c94662c 4ec185b862 4ed8fd0e8f 4ee82ea5e0 4ef71d3b35 4efc4d3536 4f1a70e183
    4f224467df 4f2e6ea430 4f52fa40fb 4f626db84f 4f69b7e14f 4f7ef6484e 4f95be14f1 4fb94d34a8 4fc3f4ad9f 4fcf33e2de 4fd11c7dbe
    4fdca5f64a 4fecbbeb62 4ff66a94be 4ff88b81fe 5005aa8136 5005ffa151 501bd9fe7f 501be34d05 501f0aa3ae 50284a119c 50518b3cea
    505f59dcc1 50629f2b5e 506ded63e7 508ecd039e 50c772aaba 50cb19bba0 50d2f919f6 50d4cd973a 50db65da55 510984d5ab 5130d26a5a
    5156166789 515d1d833e 51678f53bc 5168ddec13 516db267b0 5180ddcda2 518a722980 51a09cf2b8 51b3787caa 51b65064c1 51bef5952e
    51bff22dd6 521f00299d 524f5c9447 5257e83546 5287ca6e9e 5297ef969c 52b9f88ade 52bff57e4b 52d962781e 530371a5ba 5314418d57
    5338e79726 53474f5eeb 5352e21c3f 5354f18cc6 535bed9e57 5361746ff5 53771d1b83 53796171f2 53a409a549 53ba664eb5 53c72e0c92
    540318491b 54197bf35a 5441f6f989 54487cee8e 544de176eb 546050b22b 546c0049d0 5477182224 547898df47 5482dd4bff 54845a879c
    5496ace5d8 549edda303 54a064eeeb 54a9c357a1 54cf6ba940 54dd6a8d25 54e858b941 54eab92256 54ec268d51 54fe3a5bc8 550cfe4eca
    55127cacd8 5522871154 552f9cb543 5554a3518e 555e3e5430 556507efad 55773760f5 55789e1e06 55828f6510 558a2e3cb6 5592707d71
    559fa0304e 55d5b4b461 55ea92a50e 55fd3100ba 55fda59137 56032c027c 562c34da68 562cf4c17d 5633fe5802 5650797c5e 568431c394
    568be7f9a1 56b543acd7 56ed3817fc 571185d64e 57328d45e5 5735692a8c 573dc558f1 57401f4bc2 57590232dd 575f2f0392 5761345a2e
    579adb664a 57a5db0897 57aa69338f 57ae900ed6 57b017d74a 57b094a79f 57b3b2e648 57b9de6a00 57bc033c21 57fbb06601 5805e704ef
    580e98dd13 582670e5c1 5838da77d4 58420ff093 584fdd2d1e 585c0ffd2b 589bfbcfe8 58a8606fd2 58ae28290e 58b078bc4d 58c2169c36
    58d5c54059 58e1509a0a 58f2eb8c95 5914e468eb 591d43b72c 5931f31f40 594265bcf2 594abf8379 594e27e54e 595eaf9fed 596b4c543d
    59768fce3b 597e123ea6 59878cabef 598fceb3b4 5994576e4b 59952e5be4 59b0dbf5bf 59c2b13e13 59f3551362 5a053bdf7c 5a16b1076a
    5a18ae6487 5a27f16e47 5a2a8e4553 5a402613d9 5a648bc720 5a7b51885c 5a957606df 5a9755b9b4 5aa62bbc09 5ab02a9ef0 5abbef0a2c
    5ac7f279b4 5ae9808c3f 5af9972a8e 5b07314a61 5b09918526 5b18d35420 5b20bd9d77 5b2bd24a09 5b2e0b730e 5b63561618 5b7888b6dd
    5b838911ab 5b9f163bcf 5ba20f43c9 5ba6b7cf59 5ba6d342b6 5ba7317e28 5bc64f8ff4 5bc97e7c27 5bcb6a701d 5bcd270b76 5bd4196c84
    5be2bcb9b9 5bebd4495a 5bef05a6c5 5c044da397 5c166fe161 5c259c9994 5c45e05244 5c46c1455f 5c486110a4 5c6cf8391e 5c79e9f412
    5cb279157b 5cc75dddc4 5cde8e8acf 5cea7a3ba2 5d0eb1be4e 5d2b01296d 5d660a3dd7 5d7b40d2a4 5d819d6bd1 5da6bd2ffa 5db9eb5ae9
    5dd9ca0004 5de3505a76 5dec8e5d6f 5dfb7d9ae1 5dfd6824d6 5e3019f0df 5e374a1868 5e453443a5 5e5cb643c6 5e685a8d00 5ec13b8b5c
    5ec921089a 5ed157de2c 5eda02c8d3 5edc5e54ae 5ee22f2d70 5ef2e13bff 5f0503e3fb 5f27f40e06 5f2bba0ec5 5f76c90d2a 5fc035f05c
    5fc0b63b4a 5fc36d5556 5fcaa347da 5fd5a3010c 5fd678e9a6 60025586b6 605fe5c03b 6065f3ba66 608c86a097 609c193215 60aa189787
    60b6b7c6cf 60ce0fc75a 60d38fc2d3 60e3a824a3 6119c6cbe3 6123c2da9b 61255a4752 6126fa7de6 613ca7bba7 613f22b1c2 6144916117
    6155d6cc03 615c28796b 617092ba60 61729e02e1 617a7877f0 617e3fc5fc 6180a02897 618c1d71ab 61a4161010 61ab970629 61b5381cf0
    61c12506d6 61c375b10b 61cf8fa09e 61dd8df8ca 61ea6e3e7b 61f6c9b9bd 621cefe020 62664aa96a 6274310692 6282f2083f 6297bfcb8a
    629804d09e 62d7028894 630bc48e09 6316f4eb4f 63195b0af3 63248ac896 632bc1208c 6338b75df0 6343eb9b13 63501d6b9f 63523bb8e8
    635891fc6f 636c660b3e 63717f49a7 6372e1918e 637a175fa8 637e280059 6390bae492 63a960c58d 63af5c2e10 63d3dcdc59 63d675adfb
    6432160418 6449f97104 6453e1ef70 645c4a960d 64637cef0f 646b5f8566 64c6fa84dd 64dc62db42 64f6355c50 6517905868 652639717f
    652cc9a9a2 652dbdf104 655f0285b1 6563f25b3d 65677e4c0a 656c0a47d2 65763241db 659eeecef5 65a3e31d7a 65a9a5840b 65aa10ceb4
    65acfbe79d 65c828e730 65ca860aa3 65cb4a7637 65f2635c30 661c07d388 662306a49d 66264e96cc 6628507a18 6629dda076 66308ad154
    6645edad23 66528f4d6f 66622cb7f2 6662c5bc01 66672c7f4d 6673d50739 6678389e13 667c4bbd79 667e41f5c2 6695c22bed 66b0cef57e
    66ccd47014 66d35bf265 66dbad2f28 66eb6c3f65 66fc8fe579 67033f2d75 67106d63d4 671cdd1686 6721079922 672657cd88 673a35fb87
    6741df340f 677d9c84bb 679821817a 67a4e65099 67b38cbda7 67b555d833 67e728b1d8 67f5727ea4 67fd8bf755 6806a5f188 680b9e929a
    6849f78449 684a8dd1c0 685643d839 685762cac0 685e73daed 6865f4c370 68740ff410 68833cac5f 688d480af0 688ebf632f 68ab3b5a38
    68b1b6d7ab 68be89a522 68c0f41fd3 68c32aeef9 68c524dc34 68e9b79c2a 68f304357a 68fed6bcc3 69058ad4f7 6919ec934c 691bf3dbdb
    6922ebc156 6925c479a2 6929d0aaea 692c2111b4 694c40642b 6955aef67c 696f36b551 699a3a8f3e 699f2c8f63 69b4b0941e 69d0783847
    69e116b517 69ecba050c 69f1850d70 69f2546fc7 69f32f48ad 6a2bcca52d 6a4535a180 6a7759b161 6a8d7aa2f3 6a9b7cad3c 6aa36e84c0
    6ad2f5c1ef 6ad96fa0ef 6addb35d84 6b0c4d9342 6b1003dd1a 6b196ebd44 6b2a4bb2a6 6b36ed4461 6b3f6720e5 6b5a5cea17 6b605a4ca5
    6bbc6de103 6bc9f56da9 6be5f8fe55 6bf318f056 6c221a3c2d 6c2273e9cc 6c2c0becc6 6c2f5c3cd2 6c31d64860 6c50aa7c10 6c5352976e
    6c71c26128 6c73f46bdc 6c7a024f32 6c8bacc1e0 6c997cde45 6c9ab8fa14 6cafd078c8 6cb2a14e70 6cbf4cd2ea 6cc8b4cf01 6ce50e0504
    6cf467f9cc 6cff7a1b59 6d2087b285 6d2f112080 6d543cd5af 6d61acedb9 6d9cdb6548 6dbf4005cb 6e2334e782 6e41412720 6e433b387b
    6e48d48edb 6e68923961 6eb4492625 6eef21f5ee 6ef4852c6b 6efe0797fc 6f0aeb7acf 6f0b10751b 6f32021491 6f3696a3c4 6f483877d4
    6f4d5f8e5a 6f4e7b671e 6f6e33a863 6f72211d36 6f72b5f672 6f8585bdf4 6f8ac1ff2e 6f9cc81e00 6fbfe1ed0d 6fc70035cc 6fe1a8c85a
    6ff46baf60 6fff8e58a1 70132b4221 702d460f14 703cdecc7c 7059654ed3 7074787868 709f6d43ca 70a210f782 70baf86b97 70bdce233e
    70d72ffd35 7105b5676c 7131d41fdb 7138cc6a9b 715ca9134f 71692e3be3 718a70729c 7196c5335f 71a6ed49d7 71c69249e8 71cc5cbc4b
    71ccaae8a7 71e503dde6 72021f78b8 720be50e55 7228a2b737 723a1e12cd 725253010d 7265724eeb 7273660153 727e82d64f 72954f2e7d
    72beaea31a 72e062e86a 72e7e7e100 72e8874080 72efb43eff 72f29cff4d 72f69bb667 72f72b81c6 731ecb126a 731f9ed5c1 731fcefb9c
    73388c223b 7346df7376 7355e313de 736432cfbd 737deff336 7399cabdc6 73a10a6444 73bc40f263 73bebb6e4f 73bf330443 73d267b33e
    73d3b55eb0 7428c7f9ff 7459572968 745c1cd4e4 746bf8fa8a 74758df0c6 74abd44ccf 74bb18c625 74c630ae3b 74fef4287c 75011757b2
    75216e3798 752928bda2 753b838366 757795d037 75f69d8416 7603c27894 76193b9b4e 762be94645 762ef67dd4 7635b16217 764497d7a3
    76556ec0a3 766543a53d 7668f13382 7670aad063 767a0f2ec5 767b19fd81 768a6fafa7 76d5a2d8ed 76db7efc4f 76e8ad85a7 76f3733d4b
    76fd480d41 770f14188b 7749720832 775917feea 77681a2895 77770be122 777cb73230 77829b56b6 778ff7d8ff 779956a0c9 77ac413bc1
    77dcf16bc6 780093abda 7812ebec41 7812f6a1b2 7822cf5d16 782db302cf 786f538757 788c9e6c1a 78a1eca229 78a94acfd5 78b2c76092
    78b3e68588 78be05700a 78d6282494 78e60077fc 790d9b02bc 7919e1e632 7939f1c20d 797450c3eb 7975095e0c 797bb82fd3 797e18498a
    79958a3ea9 799d8ad997 79b4039162 79d13df2ca 79eb39aa50 79eee2b268 79ffb5bef0 7a02e15168 7a163cbfba 7a187bef62 7a31f9f89b
    7a4272a20b 7a4ba94368 7a4f710fa5 7a736f3460 7aa379059a 7aa3a6c33a 7aaaec5db3 7ab0e1afae 7abff85e8f 7ae0ee2c36 7aecb392c8
    7b0224808c 7b20d7d36b 7b47b9dfcf 7b4bc3603a 7b51790564 7b816bbf2b 7b8612b628 7b8df77ea7 7b92fc2280 7b9ad1cfa8 7ba91b1995
    7baa6fa3b9 7bd3766071 7be0479082 7be96660cc 7c0ab70f87 7c16a4d5f6 7c1dd80022 7c45828ede 7c4e77ad30 7c57bee637 7c6dbc8dfa
    7c7b4fad12 7c88a631f2 7ca95b27a1 7cae0b6157 7cc053cc0c 7cd38b8dff 7cff8429b2 7d16e4e96d 7d1b88a7e5 7d1d67fb85 7d379e818f
    7d39c18f0d 7d3a671673 7d5c99aac1 7d62baf13f 7dbf5ca946 7dcf42e82e 7dcff9575e 7df5fa13a5 7e127c1441 7e40ff5b04 7e575267ab
    7e59ddd1a6 7e59e766d0 7e5bd26744 7eb3d61288 7ec94a4152 7ee041506b 7eef472208 7f0104375f 7f0c9df60f 7f143b8c83 7f14834d98
    7f32c0a168 7f35316199 7f3eee9aec 7f54f64fca 7f5ab3cf1a 7f676c9381 7f71cca6ec 7f7859ab38 7f946327c7 7f98f130a6 7fa52b11bc
    7fb82395a9 7fd766dc45 7ff245bedc 8000c349e5 8000c8e2e9 802ed68d75 8032cd82aa 803f9de098 8062f54af1 8065e3bdb2 8071d8018a
    80757ceaed 808a170a05 809ec78656 80a024606d 80a2447ad6 80b44fab3b 80cabc5e05 80e350d7e9 80f50f53b9 80f5ef0514 80fe41e42c
    812a379b2d 813ffda71b 8160f1ea40 8183e30590 8190cced25 8195c45599 81b337b642 81cfda4e0d 81e6fd752f 821836d847 8224912327
    8227d19740 822cf81a01 823b3a5553 824135dc0a 8242d6cbc5 825375a889 825fe29c6e 8264f0fe4d 826e3338fb 827498d8f1 82992aecd2
    82ac0b9b28 82acd478cf 82bef86b81 82d5a96716 82fdba820b 831729ca0b 8319fce24b 8324fd8239 83255e5c2e 8358ad931f 8364a4960f
    8399d67a0f 83b41118cc 83c0f95f71 83c2bcb5c6 83ef061773 83f50f3763 84209f42bb 845b6b9df4 845c40a53a 847474c076 847b0c3717
    849b176293 84a098b34b 84a0f6f25a 84ac84e81e 84d2252713 84e3cc89cc 84fa1ee465 8534a3397b 8549e4063f 854b917bca 8576cc68f2
    85858aa683 85864f1dc3 859849e7ab 85a6b6bdc8 85bf7c7cec 85cc96a1ce 85cece3599 85d5edb692 85e0f09a70 861e5b3b8d 8637932b50
    864a89acc6 86807d4c1b 869590e3cd 86a19aeb47 86ad1dd1ba 86c836cded 87004f5458 870a4b2b4e 870b3e0ede 872221830c 872dc95a66
    874db83f75 87678a8733 876ea8336d 8783fc2561 878cc6ae38 879e78b88e 87ab89a9c6 87c2d338c9 87e7c6e538 88008df5a6 8819c55172
    88222d3775 8823b9ae90 883eb70f05 8847713e72 885eb828e8 886b609266 887a4baf06 889d4fb3c5 889ee5d8a5 88cba59ce2 88df4da0c5
    88e4b34084 88f793467a 8920e56d7f 8923c357d5 892a2febb6 893c5daf51 893d630a85 895229e708 8958046bb3 895ea9c953 896d411fc0
    897f5722d8 89855dd894 899e78024f 89b0439f80 89be5550b2 89c709dfbb 89ea3d9660 89f59a4a46 89facd5f08 8a04a37f03 8a076d37a1
    8a1fa9fd28 8a525238d2 8a56c9fadd 8a7f0aedda 8a9d69b044 8aa81583ae 8aab8e44d5 8ab5b0f017 8ac7577ca9 8acd05ae9e 8addaeeba9
    8ae73dea4b 8aee40346b 8afb219992 8b0979d73f 8b0a6c6e49 8b14587ac4 8b19cc96a4 8b20780148 8b53f09cf6 8b75a2cbdd 8b890b5bfc
    8b8f2576e3 8b9426c1d6 8b96ed60e0 8bb28c4aa5 8bbed3007c 8bc32605ac 8bd02aeea3 8bd2b1be93 8bd5c3531f 8bd791a72a 8be1b91d85
    8bf12eb5fc 8bf7c4edc4 8c0d176730 8c21db1464 8c45954022 8c6243dd8c 8c8f82aa8e 8c91ec418e 8cb9f17a99 8cdfe02cd6 8ce2b6b262
    8ceac9da64 8cfecbc435 8cff5f3f4f 8d0c9ad32a 8d1a906928 8d25417f7a 8d2be5680a 8d4bb547c3 8d4ed57d49 8d6949eb17 8d6b21a15c
    8d7047e781 8d8cfa19b7 8d9893fa6d 8d9e27a9ef 8db6c4ff13 8ddc2f300c 8def369f07 8e04cab0ef 8e06278717 8e06c63734 8e3380d647
    8e41ea11a8 8e4916ce70 8e4c238b71 8e5d72dbde 8e71010db6 8e9bc5affe 8ea16ec207 8eadf6eb6a 8eb382051d 8eb9bd9fad 8ee05e12d7
    8ee4124a31 8ee4cdfecb 8ee76ced63 8effd483e6 8f648f660e 8f792c6e64 8f81262600 8f8155d3ce 8fc39161f2 8fe0abf0c8 90193f5b21
    9028a92601 9030545b12 906c0e22a3 906ec2f5ad 906fffd016 9092ad4668 909c49a7b6 90a6d43c97 90bbd0f936 90bd66905c 90da0a03d2
    90e19ecfe2 90e58940d6 91036bc0f7 910f1225d9 9123e37288 9133485885 915ddaf205 918d4665f0 91910eb0db 91ad1df346 91c9370c8c
    91d4ec85fc 91daf3b183 91e2f27764 91fd39315c 920c724dfe 923003159e 9254ec45d9 9262254f6d 927aca65a9 929cc29081 92ae11c0e4
    92b64b8d6c 92c8641dbf 92d13548a0 92d806b35e 92d93a5553 92eaf5e9ad 930553f29a 932b9bb335 932cc14a05 9355c8b9d3 937cd8675b
    939715337b 93b81ef213 93ce56f2ca 93d4ab51b8 93fdf1cca6 94295c25c2 943399f36d 9444d69d17 945c0cd479 945c330995 9469931119
    94750630da 948bc49972 9493d2441a 94c7f8d8d3 94cd50011f 94d80006c4 94e040b6e1 94f4a23a2c 94f8d8920e 94fa0d0acf 9502250d6b
    9502f96cec 953eea0b5d 9551ff9d4d 956129d9a9 9564dca9d0 957df92a72 95aa10a074 95abe7b9d3 95c6e1aa3b 95cf4e1d0b 95db0f280f
    95ee296052 95fd8f1bf4 960b556408 9611556597 962800184c 962b9e6e4a 962f55ee5c 9645af451a 965a289bab 968a84a04c 968b53990a
    968bb7f7f0 9691ce6e45 9692d0d086 96a0806e0a 96cec7af22 96d53ef9ec 96f126c65d 96f2d045ab 9711906f60 9717ac2732 972048d252
    972c72a614 97356b74f3 974ab9de71 9752e7c742 97560af399 975a6bbe0d 97835b034b 97a5c172bb 97ae9da00f 97d98d3d3b 97e10a5954
    97e4b5024b 980195abb6 9810883d0e 981444137b 98151f1bf8 9817cbb161 981c3c4fd8 983291e874 983d017619 9854196da9 98605d9a7f
    9874341783 987f9b6596 9890faffb4 989e85bf28 98a12dbee2 98a6812608 98a87490d2 98a88bd225 98b73ed935 98fd83456e 99016cba14
    9912343c0a 9914cd0a11 992604c333 99409dc9ef 99517b7d79 9952cac358 9957e7d9d0 9964512ea5 9965cbdf67 9968989b9a 9973200058
    998b4b84c1 999b6dd049 99a026b1a0 99b3fd1a3e 99f686fb1c 99f68ac192 99f69a100f 9a0b8ae0ab 9a1b35932d 9a2861d844 9a2b539ff0
    9a409b2298 9a421b7db9 9a5b6ebdad 9a5c85a4cc 9a636bdb78 9a7c57806d 9a846d57eb 9a90c17c60 9aa1fbed9a 9ad59064d2 9ae14da1ef
    9aea9cd0f8 9afc4a830d 9b05b4e50e 9b1cd0f506 9b46c4b13f 9b49041e5e 9b505668ed 9b5c1b1c6b 9b8c7e19c2 9b8e45ea19 9b9c02768e
    9ba67554c6 9bbd428bca 9bbe8f5799 9bcb0aacf7 9bce3f8ed6 9c00cea984 9c041ec7f5 9c05394b02 9c11f7dfdd 9c4a444141 9c4fc74a61
    9c59d6f532 9c59e6199c 9c82afef32 9c9f615aec 9ca7667277 9ce0eeebf4 9cf47a8a83 9d0ff94ef2 9d1238d4d7 9d17b5dc58 9d1db2d85d
    9d3fcec42e 9d5064d596 9d5599ccd6 9d56737b8f 9d68c71884 9d709c76e1 9d78a35fc4 9d8619fd8b 9d93d8b460 9da61cf9a5 9debf66924
    9df1ea6de7 9e07f30a43 9e1740ec86 9e22916c74 9e2324852f 9e3c898490 9e3ec9a71a 9e4c33a3cd 9e4cc57873 9e4f29d7a0 9e64b3a48f
    9e76fc3b6a 9e91654d0a 9e92ac4ca2 9eb364eff1 9ecb57ff97 9ed95e5064 9ee30ae534 9ee8b65a0c 9eeaf5e7e8 9ef1a3f963 9efe9b6397
    9f0b8184f9 9f0c283d9e 9f28aa3259 9f664a2c3d 9f7c174781 9f7d8fe3ad 9f833ba5ce 9fc04f6615 9fd840f72e 9ffdd50d34 a020857e6a
    a020d7a496 a02a6d6ff1 a03c5a0081 a04f5d8897 a058e70f21 a066fc1b7b a0672a8df8 a06db57237 a06eb45c26 a0925d4e06 a0b56da115
    a0b64eec08 a0cab0309a a0d2af316f a0dc7233d7 a0e932f3fc a0f8eae28d a0fb98b383 a11cefa165 a120f57a80 a125f17c40 a13da76844
    a142a9e53b a1548e4a94 a159db7baf a16333d11b a1670611ec a18cb1afe2 a1928dcadc a199b08341 a1af63d51a a1b27be112 a1de893669
    a202f36941 a206c8a604 a2101b9dac a249f30cc3 a258b84f66 a25df3e4f8 a270049ff6 a27cb2f2cb a2853dabbc a29d9a4cc9 a2a54bd683
    a2d48eb756 a2eb82bad1 a2fef24bee a304e25133 a30cfcc138 a30f0383fa a31bd3c728 a337147910 a3386a36f2 a3397a1884 a351961208
    a3526278cc a36286e0dc a36296c8e9 a37072873a a386c370d4 a397144c04 a3b937d39c a3c0b1f15d a3d7bf3ab0 a3dbdf7116 a3e563eee0
    a3efa8d758 a3f6a95d13 a3f7d85092 a3f8e622c3 a4276e0837 a428065359 a4396ae170 a4406e5c80 a45c1b00a4 a460548cef a47bd49485
    a4a50df89e a4a79700f0 a4c171c6e2 a4c70446f8 a4cd5dc029 a4d528cb55 a4dff6ed1a a51ef004f3 a52b52326b a53d5cfcff a55ac869b7
    a57eef962d a58337628f a5c81299cd a5c8920785 a5e1369c41 a6114c09a6 a61d18a5d7 a61de0f298 a6364f1b92 a63ec53a4c a66a4dd5c1
    a66fe0d103 a699615a8c a6a4fe0779 a6b20f52be a6e87805ba a6efcce5cc a6f7e6f12c a6fea1e660 a709c63327 a71ad28107 a71b3da2dc
    a72991b712 a72ea8c983 a749839675 a74a25baf7 a74c88f56d a7599dc509 a760a1253b a78a2dd0eb a78fb9088b a7d8059eaf a7ddef6d65
    a7f0eece98 a7f7512f97 a801294bb1 a81099b416 a8188f49fe a81d853e88 a827afed2a a82a3a7f2a a84dd5688f a8725fc40f a8a7f359e9
    a8c6ad7a30 a8dc821925 a8ec38a233 a8f0c9e54a a8ff07a3ca a9425056be a965526575 a96a1245c7 a97cc9c2f9 a98caab9b2 a990d2ec9c
    a9a7f1e80a a9b7ef0b8f a9e5907274 aa23c88983 aa27f68d7e aa367eda75 aa4c941a7a aa90bd5873 aa9adafd3a aa9bd1807e aaa0d95f8b
    aabdb452aa aaf4e10900 aafeed83f9 aaff03505b ab09cde824 ab0d6872d8 ab10cad7c4 ab22b4b748 ab35595b35 ab399a4704 ab51272a44
    ab5f5315e0 ab78604fae ab7bf15e62 ab9653d538 abaff41f5b abb0882491 abbb86a6b6 abce41763c abe58fed63 abe6fa8070 ac0a5a47d6
    ac13ef1e09 ac21826c21 ac27b4179b ac2a89384d ac3033d9ac ac3dd43b72 ac4ded49ac ac5c9d1295 ac61acaa00 ac7c9dca0b acb42a6ee1
    acb778d817 acbd28b320 acbdcb993a acd28d4c0c acda848093 acdbaf141a aced977331 ad07a3662d ad11900822 ad12313923 ad160d39b2
    ad1b47a0b8 ad1feddd9b ad2049ac4e ad2b4ca06d ad48c99159 ad771e3208 ad81d58050 ad8558da1d ad94f961f0 ad95a60c94 ad9cc91ab1
    addfcda6a2 ade86eaf87 ae153f2c00 ae2782033c ae28dfaa25 ae2a3027e0 ae2b06e823 ae2d2c42e1 ae340c005a ae362347e3 ae43ce01e7
    ae4cec3648 ae52f50874 ae6c6886e4 ae75aaaefa ae81561ff7 ae9a0e3f48 aeb1c544d1 aeb584ec10 aeb9fad767 aebfa73b82 aec3ebe916
    aec9b1745b aed11ae695 aed4690d81 aeff16b755 af012f9b47 af0a78054c af2274ff37 af2bba5ccd af4a04e01e af65ecaeac af6bf25fa1
    af7dc4cf91 af88d6c242 af9f2625a6 afa51c4b16 afb8693a28 afc3ed053b afcfb12c9f afe3f2ec20 aff7ddd119 b00a9b8ab3 b013e4b382
    b0165056e9 b06a505131 b06eca0ff0 b08a93cd70 b0a5bca46b b0a5ff18c3 b0b6d0f9c0 b0c3b1adf6 b0c7882fb5 b0d70751b3 b0e9c1589a
    b0f8ebcde9 b0fb895638 b103442e59 b11183b4af b1150601c9 b122464a14 b14492586b b14769feea b14991bc3b b1570ff3b1 b1594f0472
    b15e63654a b1724aba58 b185c5ee20 b1b28372eb b1bbd204db b1cc009069 b1cc52f921 b1d56e6227 b1db1b78e6 b1e132aaad b1ed1e5aef
    b212f52ff2 b2583da5f9 b27d936672 b28c05e240 b2bcd86ab4 b2e6d7ef79 b2ebba81fe b32024ce40 b32fc1a0d1 b332f38b23 b359314e59
    b36efda25d b37d80b9c9 b385c80c01 b3986cc717 b39c5e4fef b3b1e8d080 b3c13831b4 b3eb64cc8e b3ed40beb5 b3f4257938 b3f5cd65a7
    b3fb3b49d5 b403803a5f b40f93e549 b4194b0544 b42e207ef3 b42e9f4cf6 b45175269d b4662e169f b47225c248 b47a0b8800 b47d2c5083
    b4b1fbbc34 b4b6ed6b09 b4bd9de582 b4bf8d92a4 b4e5ff6e60 b4f44e77c4 b51bc7fa93 b523b8b839 b52692456f b5466df079 b57e5cafdb
    b596f2f1cd b59d65a631 b5b23f9d42 b5b8a08b9f b5cf4ae559 b5cf919be7 b5d6e6904c b60ccb07b2 b64d627b19 b651db2f73 b652167724
    b672ede2db b68a2eccb0 b69214e09e b693648208 b6a6e5151a b6b3b43a26 b6ba93afc0 b6d9837f09 b6f3204bf1 b6f46f48c6 b6fcc60cf6
    b717b9accf b74a416597 b75279a7f0 b77708f8d2 b7836678f8 b7aa2325e2 b7c37220d7 b7cf3b6776 b7da5ee506 b7ffd322bb b80100fe77
    b81690c042 b848183ed7 b84da7a828 b860a3662f b8685c3bbc b878389a4d b886d27dda b88db21201 b89681feda b89fcbae00 b8c17a3df8
    b8c31fdee4 b8d75e8ccb b8e7df7d9a b90df1f0c9 b91500d648 b93da2a379 b9550234f3 b95e7418e8 b967c50ced b9719c1291 b98a5c2f54
    b99f2ec93b b9a3f95488 b9aec9b8ba b9b36d6dbb b9c801db53 b9cd937515 b9cf3a26b5 b9e8bf9ddc ba0af35f6f ba1955e903 ba2778179a
    ba3dee960d ba57fbc4a0 ba58a889f9 ba5c38fc19 ba6da6b813 ba8696f05c ba8b21c72e ba957c3f05 ba9d73c02d baba935e43 bac577b389
    baca4d8fb1 bad3b645c0 bad92a3ade bae64a145b baecdeaa08 baf206f2aa bb138c6441 bb1c9af6bd bb1e1e6b36 bb35d77052 bb364e86f3
    bb38c11ed1 bb57f194dd bb60cead4a bb78f16ddd bb8620c4e4 bb9d30bf69 bba0d8108c bba8487ac3 bbc1b62122 bbd817da74 bc069d70ba
    bc3125bde0 bc35128586 bc4ce1ae90 bc5d617ba1 bc60190603 bc675761a1 bc86e0afd1 bc8735e454 bccc2d85c3 bce3165f65 bd1239d1a7
    bd14c2b9ca bd391edafc bd4ae759f8 bd69966a10 bd784a0f65 bd7be8908d bd7d5f1db7 bd85d61ee9 bd8dcb51b5 bd926f31bc bd9edca5cf
    bda2d056dd bdadb76cca bdae89784f bdb192dd8b bdbd7f9689 bdd0aef9ac bdd4bbc289 bdddeda1d7 bdea481e00 be0a36c0e6 be152c22e0
    be1f741e08 be2635f051 be2ee2a139 be2fbbc040 be4f33408a be5625ae79 be5ff1f59a be60f50a27 be80b7f2f8 be9ac51f57 bec4f8cd2b
    becd882627 bf01ce86c1 bf26b7afa8 bf3422146c bf40be5f43 bf66f85537 bf7599c305 bf8dce0b03 bf926c1d52 bf95693224 bfa1b93c58
    bfbbb1a75b bfbd486ba6 bfbed0cd3b bfca08ca8e bfd7ef76bc bfd92b8fa3 bfd93253de bfdf3d370f bffb8d561a c00214bb78 c005fb62c7
    c02064c14d c022c8a1d3 c025b18ba5 c02653125c c02dab9759 c03af4e2b7 c03eb9242d c04337bc58 c045087125 c06abf8c67 c07454cef7
    c07477f9d3 c07942dce1 c07c5ce678 c08fb50da6 c091c5d824 c0b233900a c0c185ad7f c0d2c33f73 c0f910866a c0fc6c883d c10d61cece
    c116770031 c122882f42 c141bcaf99 c1446121ee c14520a92d c157529b54 c15c785dd5 c15efb3f32 c1691e8b00 c1a6a5d664 c1d02fc561
    c1de4bf9e3 c1df68e0b3 c1ed9c151b c2269ba193 c246e79313 c257660b05 c27648cfb0 c2882bb021 c29a30487b c29b351b69 c2aab8ba25
    c2b72e7767 c2f3ebe857 c30038367f c3057db4ed c30e994028 c319d93de3 c326fdcc26 c3326109cd c33b694234 c35f8b4e47 c37a4a84f0
    c39e7b7023 c3b1075467 c3bc32c15a c3cc444128 c3d262d801 c3dd00e74a c3eca1f16d c3ef4fcf9c c40ab7ab54 c41e831cb5 c42c48f7ad
    c433e4c61e c4487a7419 c476b28054 c477b9969d c48c36e696 c4920241e3 c4987f0cbd c4af0c15af c4df01b2d4 c4e52f03e0 c4f66100d8
    c4fbc36c83 c51feb4042 c51ff53659 c51ffb8f56 c520ea0139 c525389da6 c526ec788f c5582b311a c564e49788 c565c62ab3 c5951e4b50
    c597931fc7 c59f11a719 c5a07c27c2 c5c315d81e c5c5e07a7e c5cff1a390 c6071631cf c609fbcf36 c6172e5853 c61a8ee932 c62303a43e
    c631ef56e1 c63f995360 c6404c897c c643db5e36 c654381ec9 c6851045c0 c68e6b0ac5 c691607f91 c69a99a708 c69bc98728 c6a736552f
    c6b409c412 c6d6c18a89 c6d8abad45 c6fc365cdb c72843f946 c73d1b3c1c c73db880a8 c76af77c1b c777216389 c79ce867c1 c7b9598241
    c7c6f48666 c7dd2769ae c7ed7822ea c7ef55f8c4 c7fb3ab98f c801ba8b6b c801eb7943 c8057d99c8 c80a0864a0 c80f547467 c82ac3dc29
    c82b23bc54 c833f0d1e0 c869584ab5 c878ae7055 c884c48aa8 c8ad50bb27 c8b8423dbc c8d12a7c04 c8d5245fd5 c8d9e06bb8 c8f0764957
    c901e7a97b c907a5cc2a c91170366c c91cd91390 c9349032b7 c9486f6602 c94f0128fd c95a8bd3bd c96f9f47a3 c9891a4e93 c98c25f71b
    c98f5a3ecf c9ade0a9fd c9b24154e9 c9cb99bc0a c9d99f0a85 c9f9c08435 ca1fb04ff5 ca25dd8a06 ca2937dc54 ca3a28c688 ca4a4683a6
    ca59b58bb5 ca5d282e5b ca69288393 ca80343b34 ca881f34b9 ca8cd8c29d caa1a4051f cab3978a7d cab5929170 cad3adcb8a cad461fc7f
    cae2e46ab7 cafcd4975c cafebdd955 cb0e918855 cb2c29bd63 cb5e6b6691 cb5fba811f cb779954b6 cb7a1ed5b4 cb80c1f26d cb88876393
    cb8b35bdc4 cb934c5d9c cbb25a7bb3 cbd5aafdb5 cbdd41fa8a cbdf8a2638 cbfbecf9de cc00fc1abe cc0374616d cc4c6d94ce cc596691a0
    cc63585b1d cc68855c55 cc79a8ee9d cc7a38bb41 cc7f49d912 cc92ce020a cca5603583 ccb147b68f ccd6e3170d ccf9d84299 cd0ab9e82f
    cd4acf863f cd527e4948 cd57414ac8 cd63475c15 cd8c727824 cd8c96451c cdb5b3aa14 cdb8fc08c4 cdbc524771 cdcc6fc77f cdd635fde6
    cdd962c9c5 cde712b694 cde98fcf30 cdf062ef28 cdffd03cdb ce08386354 ce0c82da8f ce0eb42021 ce0ef0a92b ce21ef563e ce2ea06ebf
    ce457f3a27 ce82d7d395 cebbc4fcee ced7dbb413 cefa9b3fcf cefd92972d cf09ab2d45 cf4195426c cf51c99fbf cf63592202 cf6b128600
    cf6d6b09fa cf76e90322 cf84191891 cf85b42d6c cf9de8402a cfb2603a20 cfbfd43299 cfc6d7bed1 cfc99c8f93 cfd66345f4 cfe2c32e7c
    cfe4d793ca cfea78cfef cff59e5d0c cffc06cb8c d01c964153 d0282e9fe9 d030c1096e d0310a1d57 d048285008 d04d6976db d06b389f65
    d07f48274b d0809560e0 d0990d247a d09f3e670f d0adb07282 d0b54c1995 d0b6165f3d d0ba648df6 d0c1c7b9a9 d0efeb4b96 d0fd4cb806
    d0fd83bfdd d10733b639 d1108d311f d1123796a0 d1263b312c d132c425ee d1572c999d d16600b004 d172258864 d1aa6ea142 d1c395844a
    d1c63b3f19 d1cc11da83 d1d64b5dcf d1d8741857 d1e3aed850 d1f63cf6ee d1f656599c d2152f0bed d296a02df8 d2b6d3b179 d2c41ace1f
    d2d1895f76 d2d8440bfb d2eab8f563 d2eb3950c6 d308a4289c d31573c2bc d31dcacd04 d3214ae7ce d32f99b36d d336c925bb d34a41b924
    d35477066a d365600f7f d395f04ca0 d3973adecc d3997b0322 d39d1e2b1c d3befe35ca d3e4280fc2 d3e788481f d3f85ab1ea d3ff0f4585
    d4011eddbf d402f0ecb9 d40d6c1aaf d412c8d3b4 d4222964ff d424a4520f d426694ea1 d435dd4924 d4393d96b0 d453b02323 d475a2712c
    d488a98873 d4929943bc d49f2164ed d4a61fd0b6 d4cbb9a7c7 d4d0e1ae98 d4f66240ed d517450b51 d529da8721 d54c132ef9 d591413948
    d59a5024b6 d5a187e4e3 d5d352e2f8 d5debe9b2f d5eb7d6395 d5f1ebf3d1 d5f6142092 d637b34a32 d64f0931bd d66711a595 d66b6315a5
    d676c7c2e4 d6876123ef d68fc34876 d6a9855e4d d6aa0a3ac9 d6b9d65ae6 d6bc369236 d6c15a0d3c d6cdf02192 d6d3bd76c5 d6de1255af
    d6e79f1ead d709e1eb36 d709f93912 d70d29fc84 d718b8bc9c d7190d9f1e d7329c41ac d7507ccc1b d7515eeb26 d76c0dc217 d76f958fb6
    d77daabf0e d77e214fcc d78ae7cfc5 d7c67377ed d7d75d7d9e d7d84b3cf3 d7de8b64ad d7dfaed301 d7f05f3176 d80e49b490 d8239e84ae
    d82a5a14fe d83fa331b8 d85e61d9a7 d8942e064d d8a55ed5b4 d8ab4b5bdb d8b65cbe55 d8b7342396 d8bb74e2b9 d8bef040bf d8c14e8a87
    d8c6ef5f78 d8d29d51d4 d8e7140467 d8f72371a5 d91cd2e57f d9603fa157 d96e0a7f0c d96f8ed664 d9724dec7f d987dfed13 d998c75236
    d9a4bbfff0 d9bdf751a8 d9db2a1101 d9dc491279 d9ea0081fc d9f7a9cdd5 da175800bf da1808890f da5f8aa53f da783c61ec da8a362a7c
    da970845f3 dab02bfd6f dacc111ede dace58f6e7 dad4b457c4 dae018c5ad dafd1a441c db1fe9b1fa db2cddece1 db3754f9cf db39bb9b80
    db5b5d8f30 db6aae5cfc db964244bf db97cfb9f0 db99667657 db9d0eef55 db9d3ca3a4 dbbd6e3eea dbff547879 dc03001cc9 dc0fe7345d
    dc2cd4843d dc36ee4246 dc385536b5 dc5e731ec2 dc7e3f05c6 dca390ef07 dca88d8d11 dcefc1ca0b dcf53b1fe1 dd0d43156c dd43de46a1
    dd444af8c2 dd4af16b03 dd57b9a31b dd7d810f03 dd80aad894 dd9c0d233d ddc7fb80e1 ddc86bc836 dde5e0f8a9 de339b12ad de3f7f73ca
    de5191d206 de62916747 de63815e63 de843de4af de9dac15ed dea19141a6 deafccca31 dee081fa15 dee99f260c deee7de2f4 def7263d1e
    df400feb75 df6921a648 df7259ac0a df796fc5ef df8130756e df8e824bf1 df91572599 df96ebae0a dfa01595b9 dfad12055d dfb80aeec5
    dfc48d77d8 dfd75eb795 dfe910c518 dff3193ab4 e02b444cec e057093f7c e05ce082b1 e05d4fe6f7 e073ffea77 e0887bf5be e08bc5d443
    e0903d9613 e0b36b966a e100859da3 e131d4da5a e140e6f18f e143216f9b e143efce21 e178567b11 e17f502eea e1935acd0a e1ab1e345c
    e1b0334d4e e1bd919747 e1c52a49c7 e1f0e5461d e1f1f34e9e e205cb4750 e212663dfa e2376c0e7e e23e57d317 e244f845bf e24fab9de3
    e261a986da e26dd05a20 e274cd78ae e27962cf5e e28dd64086 e2a2b29314 e2a40199dd e2b9f1b025 e2c2168823 e2ea1295be e2f0cb78a1
    e2f5e9d7cf e302ab4706 e313e9bcfd e33bd6b20a e34fbdea93 e35c3f18d8 e374fb7f15 e395284b07 e39e7af878 e3aeaa41db e3bc827080
    e3bdb39894 e3bfe73746 e3c9c378d8 e3f04b414d e418223621 e4184a820f e423f3b760 e44bce26b8 e450589ef0 e456442ac4 e45e9e360d
    e47c1e7286 e47e91df70 e490194d1f e4a0644c10 e4bc69cb3e e4bf6088d7 e4d1c64b11 e4f2f6ee8d e503bb68bf e52d368480 e52dceea19
    e52f6cb79f e55624b615 e5588141b3 e560e2da37 e562d3c366 e564ef1aa8 e572871796 e5744182b4 e577bc4a72 e57b8c1174 e583dd1c3c
    e5909ca95b e5b008b465 e5bd64c21b e5cfcaf434 e5d155d50e e5dd6f0233 e5e4b07695 e5e8e7823d e5f39220e8 e5fe241491 e6064e1b43
    e63cb418a9 e65032e61a e651e492a1 e65ab05997 e66e33bb77 e67422442c e6797c3ddf e681bb3f94 e693ed103c e698f6d5ae e6a5a971cf
    e6c4954522 e6c70e3b80 e6de74f1c7 e6e75f4e46 e6f48b40ee e70f23d9d6 e71784a344 e719c3a811 e72840f17c e72bd5b201 e73044ebd8
    e734940601 e737779e42 e73c617074 e74c34be51 e74ea7bb94 e7692b7bd7 e7847eb15a e79590a497 e7b1e2bd7d e7eb6abbb6 e7f73ab53c
    e8060b3bb6 e808b18f50 e810ccef63 e81728aa9d e8198705db e81e2afefd e834e2e8df e83d64207f e840d7fd60 e8479a8041 e86c93d088
    e87375f266 e87c33867e e87d00d96e e8bd9ac080 e8de63da1b e8e8b5af96 e8ed002ddf e8fe0b0c59 e8ffd2e212 e913cdd8ed e919f7ff2d
    e92d8d217f e9349bee6b e941b76351 e944ded182 e963d261ed e96b906d3e e96e595eb1 e98df5a64e e9aba3b90d e9c02863e4 e9c7b0db1b
    e9d0a3881f e9d198df90 e9e704c0fc e9eed3ddac ea05d3df1f ea2bc4dadd ea2ca77831 ea4200c8e8 ea45cdb5dd ea46d47418 ea5910c12a
    ea6c7e61ca ea7d6837c0 ea8977ac65 eaaa6710dc eacaa666e2 eade2e87db eae1891f9e eaeaaf1739 eb0085522d eb0454d397 eb0c638374
    eb0fb0c868 eb2fe49cfb eb36431b38 eb3f114d69 eb40ebeeae eb46f2c120 eb4f915db8 eb5e95e061 eb62380133 eb8432b867 eb9a9a1370
    eba80f19df ebcc2bd5f4 ebcca5bac9 ebd57d2157 ebec1133d2 ebec22c10c ebed744059 ebf5f53cdf ebf878bda4 ebf9f7f252 ec136f40d7
    ec371c7e0f ec385a6b71 ec40b75bf2 ec4d59758b ec4f525735 ec7e8817cc ec887c773a ec900465b2 ec9dceb5b9 ecd3318a61 ece4a9f174
    ed0e448498 ed28f13c97 ed2bbf6db5 ed463ac153 ed47bf2f40 ed52faa61e ed5972c62f ed677c652a ed67e07c2d ed76890479 ed7f1f8312
    ed88d2dd7b ed8d125bc7 ed920b8928 ed9be6abc2 edb6e7b02b edc295db9c edc92c92ec edd63f0392 eddec36658 edeac6ffe4 edf1351e39
    edfe5a4015 ee0170036c ee095415a3 ee138c5784 ee27300692 ee2e734ae2 ee372097a6 ee4e77ac79 ee51bac026 ee69149063 ee85d17f97
    eea34cce0c eea77d2259 eeca2fdf5e eed322431b eeee7495ab ef12ade377 ef4fc05b44 ef54d2f006 ef78e41110 ef914be5ba ef93d98710
    ef96db4a51 ef9a853ff7 efad48298e efb0ead47c efb1d062c4 efc9f6ee70 efcbfc0a71 efcdffa6b5 efe1107bd1 efe4f4809e eff1caf396
    effec9b171 f01bcbd5dc f0391db9db f03a5f79ce f0629750a3 f073f72306 f082d039f3 f09878968a f0990df27e f0aa4b420d f0b161beb1
    f0b655788e f0ba5d9168 f0c5b06254 f0cee4d7ad f0d45aa680 f0dd75c56a f0e47f574c f0e8b20456 f10995a936 f11284ac2e f1232a3033
    f1495ed37f f15c782c99 f16e84a908 f1768ffaa1 f1829c9112 f1a68cf1b9 f1a8c0f267 f1b2a8991c f1be9cd71b f1f3862553 f1f8c70262
    f1f8c846c2 f1f8fc8622 f212039427 f218d62339 f21cbac85d f226abbc78 f2287f182e f233e7cf42 f24089004f f254232499 f257a3e4c4
    f258de953d f29828d68a f2a25e2053 f2a777a137 f2b5e509cc f2c9d7ca79 f2cb94ee62 f2d6db80eb f2e3c89493 f2f1f32c98 f308373254
    f30ab59f06 f31907279d f32283ece0 f323d72ab9 f330364a6f f332597ef8 f33eca8224 f33f82a091 f342d72e89 f34be162fa f363b368dd
    f38faafa5e f396be1705 f39dd45165 f3a02251fb f3a5f4cc9a f3ad6465da f3cf5592bb f41b9fe730 f41cea761a f422583620 f42b565942
    f4689f1d5c f468dfeccf f46d709fb3 f46fa9bad1 f476731c6f f4810a8ad8 f48ca3bf3f f48edfca4d f4922a04b2 f493fc4682 f4a14fa87b
    f4ad789e13 f4b411215a f4ca53cd8b f4e3065b33 f4ea4ff529 f4f653bc3c f5271c18c8 f545690e4a f54a5b1445 f554c0b6cf f55c88c656
    f55fc98b78 f56f8499ff f578ba18cb f57c2b93fd f58707d6b0 f588412794 f5889894cb f5a3246438 f5a3fa22f9 f5aac3341b f5d489700a
    f5d707f212 f5e0c219e6 f5e84c0e53 f5ee41f2a9 f5f23aaf0d f621b430aa f621b9dc36 f62a376a80 f63131ed88 f64cc49b05 f64cfb776f
    f6551c3cc9 f659542eb9 f66188c07d f6643b8160 f66516989e f681e70289 f688ca937f f69bd37494 f6af2b4790 f6bc941ce4 f6c8f63a5c
    f7083ab0a1 f71f23f8d2 f72adb4b92 f755983cf2 f75aff8f9f f75fd549a2 f77d18ea38 f78ed9ae18 f79fce5933 f7a1e67d67 f7af301626
    f7b264cd3c f7c30b905e f7c80a08c0 f7d7d4c172 f7de71ff85 f7e61ce96a f811b846f4 f81a3e809e f82316f670 f83578db56 f85854b0d4
    f861cf2974 f88416c14f f8a86ed45b f8abf640e7 f8c3399ff6 f8cb20d70f f8e95db183 f904760016 f92429b26f f92bb50fff f9335acd98
    f933758bc3 f93aa52d64 f94df1ad60 f97acf893b f9924d01c6 f992fd0270 f9aa5e5fbc f9b916ae21 f9ca9a4120 f9e099a2f4 f9f60eb8dd
    fa0034e354 fa0374201e fa0bca34f7 fa1ac00e72 fa2763b1c7 fa45d05ceb fa6f95a889 fa8048b2d7 fac0173698 fac35374c6 fac5ccf4bc
    faca1388dc facf8142cd fad618954d faea320bee fb35a25e0c fb45c965a3 fb4ec022a6 fb50a1aa12 fb6d781737 fb74d2efb9 fb768ce80a
    fb9326e6a1 fba6d6e570 fba9684900 fba9def0f3 fbbd30211c fbcb771499 fbf7728786 fbff591079 fc1464c0e8 fc1b6426c2 fc232f1f51
    fc313bf524 fc40810ec0 fc41ed2c52 fc6244182f fc639af782 fc6f55fae4 fc77f13193 fc813bd494 fc814b81e2 fc84a1bd20 fc9ba23158
    fc9c1d6ac8 fc9fc7d0ad fcba91e3f2 fcc21bbdd3 fcc576defb fcd91a0ec5 fcec0bbe98 fcfb000fba fd06bf3932 fd0c5c308f fd0f857f9b
    fd1dbda456 fd1ebf46a5 fd29a87181 fd2b88f6d6 fd3ee95397 fd4babafe4 fd54e4930f fd556192e5 fd55f8854a fd7ba809e2 fd894f1a21
    fd9f80f196 fdb87aeb7b fdbb6c31a3 fdca25e981 fdd601d2aa fde54e1c23 fdfb3239c8 fe02f8a98a fe08a6878a fe0be9481e fe0ddd92ee
    fe1e6b943b fe2e210fd1 fe2f8c26c7 fe3a637ba0 fe3ac3c30b fe44fac23f fe4763fd60 fe4dbb084c fe5345e1ae fe91dde87f fe9e43c373
    fea4c5189c fec913fa75 fec91cd098 fedec94ad2 fee579debe fef4afb3b3 fef8ec0e14 ff009275e6 ff067ba73a ff0c72fd31 ff119c09fb
    ff21b88e3d ff26e051cb ff58b31899 ff6dfad17e ff76249f82 ff8b3980c2 ff8cb9038f ff93897dcc ffa96bd0e8 ffaec81ef8 ffbe9878ec
    ffc9eff5d3 ffcccbc057 fff320c5ec
