# The structures of TotalSegmentator's "total" task (version 2), with its label ids. Vertebrae and ribs are grouped, as
# in the MIRP benchmark. The first name is the one shown.
#   id, or left and right: the label id     parts: it is the union of these
#   names: a side goes before one, or at *  plural: names for both sides together
#   loosely: names of nearly the same thing; they are answered for the whole, with a warning
#   portions: names of a part; its position is that of the whole, with a warning, and it cannot be measured
#   segments: parts that can be measured, by the side of the diaphragm that they lie on
#   tubular: its diameter is its calibre
#   pieces: it is normal for it to lie in several pieces
spleen: {id: 1, names: "spleen, splenic, lien, splenic parenchyma"}
kidney: {right: 2, left: 3, names: "kidney, renal", plural: "kidneys, total kidney", short: {left: lk, right: rk}}
gallbladder: {id: 4, names: "gallbladder, gall bladder, gb, cholecyst, vesica biliaris, vesica fellea, gallbladder bile"}
liver: {id: 5, names: "liver, hepatic, hepar, liver parenchyma, hepatic parenchyma"}
stomach: {id: 6, names: "stomach, gastric, gaster"}
pancreas: {id: 7, names: "pancreas, pancreatic, panc", pieces: true}
adrenal_gland:
  right: 8
  left: 9
  names: adrenal gland, adrenal, suprarenal gland, suprarenal, glandula suprarenalis
  plural: adrenal glands, adrenals, suprarenal glands, suprarenals
lung_upper_lobe:
  left: 10
  right: 12
  names: >-
    lung upper lobe, upper lobe, upper lung lobe, superior lobe, upper * lobe, upper * lung lobe, upper lobe of * lung,
    upper lobe of the * lung, superior lobe of the * lung, upper lobe of the lung, upper lobe of lung, lung's upper lobe
  plural: upper lobes, upper lung lobes, lung upper lobes
  short: {left: lul, right: rul}
lung_lower_lobe:
  left: 11
  right: 14
  names: >-
    lung lower lobe, lower lobe, lower lung lobe, inferior lobe, lower * lobe, lower * lung lobe, lower lobe of * lung,
    lower lobe of the * lung, inferior lobe of the * lung, lower lobe of the lung, lower lobe of lung, lung's lower lobe
  plural: lower lobes, lower lung lobes, lung lower lobes
  short: {left: lll, right: rll}
lung_middle_lobe:
  right: 13
  names: >-
    lung middle lobe, middle lobe, middle lung lobe, middle lobe of * lung, middle lobe of the * lung,
    middle lobe of the lung, lung's middle lobe
  short: {right: rml}
lung:
  left: [lung_upper_lobe_left, lung_lower_lobe_left]
  right: [lung_upper_lobe_right, lung_middle_lobe_right, lung_lower_lobe_right]
  names: lung
  plural: lungs, total lung
esophagus: {id: 15, names: "esophagus, oesophagus, gullet, food pipe, esophageal, oesophageal", tubular: true}
trachea: {id: 16, names: "trachea, windpipe, wind pipe, tracheal", tubular: true}
thyroid_gland: {id: 17, names: "thyroid gland, thyroid", pieces: true}
small_bowel:
  id: 18
  names: small bowel, small intestine, small bowel loop, loops of small bowel
  portions: jejunum, ileum
  tubular: true
  pieces: true
duodenum: {id: 19, names: "duodenum, duodenal", tubular: true, pieces: true}
colon: {id: 20, names: "colon, large bowel, large intestine, colonic", tubular: true, pieces: true}
urinary_bladder: {id: 21, names: "urinary bladder, bladder, vesica urinaria, urine in the bladder, bladder urine"}
prostate: {id: 22, names: "prostate, prostate gland, prostatic"}
kidney_cyst:
  left: 23
  right: 24
  names: kidney cyst, renal cyst, cyst of the * kidney
  plural: kidney cysts, renal cysts
  pieces: true
sacrum: {id: 25, names: "sacrum, sacral bone, os sacrum"}
vertebrae:
  id: 26
  names: vertebrae, vertebra, spine, vertebral column, spinal column, backbone
  portions: vertebral body, vertebral bodies, lumbar spine, thoracic spine, lumbar vertebra, thoracic vertebra
  pieces: true
heart: {id: 51, names: "heart, cardiac"}
aorta:
  id: 52
  names: aorta, aortic, ao
  portions: descending aorta, descending thoracic aorta, infrarenal aorta, infrarenal abdominal aorta
  segments: {abdomen: "abdominal aorta, abdominal aortic, abdo aorta", thorax: "thoracic aorta, thoracic aortic"}
  tubular: true
  pieces: true
pulmonary_vein: {id: 53, names: "pulmonary vein", tubular: true, pieces: true}
brachiocephalic_trunk: {id: 54, names: "brachiocephalic trunk, brachiocephalic artery, innominate artery", tubular: true}
subclavian_artery: {right: 55, left: 56, names: "subclavian artery", plural: "subclavian arteries", tubular: true}
common_carotid_artery:
  right: 57
  left: 58
  names: common carotid artery, common carotid, carotid artery, carotid, cca
  plural: common carotid arteries, carotid arteries, carotids
  tubular: true
brachiocephalic_vein:
  left: 59
  right: 60
  names: brachiocephalic vein, innominate vein
  plural: brachiocephalic veins, innominate veins
  tubular: true
atrial_appendage: {left: 61, names: "atrial appendage, auricle", short: {left: laa}}
superior_vena_cava: {id: 62, names: "superior vena cava, svc, vena cava superior, superior caval vein", tubular: true}
inferior_vena_cava:
  id: 63
  names: inferior vena cava, ivc, vena cava inferior, inferior caval vein, vci
  loosely: cava, caval
  tubular: true
portal_vein_and_splenic_vein:
  id: 64
  names: >-
    portal vein and splenic vein, portal and splenic vein, portal vein splenic vein, portal splenic vein,
    splenic and portal vein, portosplenic vein
  loosely: portal vein, portal venous, hepatic portal vein, main portal vein, vena portae, pv, mpv
  portions: splenic vein
  tubular: true
  pieces: true
iliac_artery:
  left: 65
  right: 66
  names: iliac artery
  loosely: common iliac artery, cia
  plural: iliac arteries, iliacs
  tubular: true
iliac_vena:
  left: 67
  right: 68
  names: iliac vein, iliac vena
  loosely: common iliac vein
  plural: iliac veins
  tubular: true
humerus: {left: 69, right: 70, names: "humerus, upper arm bone", plural: "humeri"}
scapula: {left: 71, right: 72, names: "scapula, shoulder blade", plural: "scapulae, scapulas, shoulder blades"}
clavicula:
  left: 73
  right: 74
  names: clavicle, clavicula, collarbone, collar bone
  plural: clavicles, claviculae, collarbones, collar bones
femur: {left: 75, right: 76, names: "femur, thigh bone, thighbone", portions: "femoral head", plural: "femurs, femora"}
hip:
  left: 77
  right: 78
  names: hip, hip bone, hipbone, pelvic bone, coxal bone, os coxae, innominate bone
  portions: ilium, iliac bone, iliac wing
  plural: hips, hip bones, pelvic bones
spinal_cord: {id: 79, names: "spinal cord, cord, myelon, medulla spinalis", portions: "spinal canal", tubular: true}
gluteus_maximus:
  left: 80
  right: 81
  names: gluteus maximus, gluteus maximus muscle, glute max, gluteus max, glute maximus
  plural: gluteus maximus muscles
gluteus_medius:
  left: 82
  right: 83
  names: gluteus medius, gluteus medius muscle, glute med, gluteus med, glute medius
  plural: gluteus medius muscles
gluteus_minimus:
  left: 84
  right: 85
  names: gluteus minimus, gluteus minimus muscle, glute min, gluteus min, glute minimus
  plural: gluteus minimus muscles
autochthon:
  left: 86
  right: 87
  names: >-
    autochthon, autochthon muscle, autochthonous muscle, autochthonous back muscle, autochthonous musculature,
    intrinsic back muscle, deep back muscle, back muscle, paraspinal muscle, paraspinal, paravertebral muscle
  loosely: erector spinae, erector spinae muscle
  plural: autochthons, autochthonous muscles, autochthonous back muscles, back muscles, paraspinal muscles, paraspinals
iliopsoas:
  left: 88
  right: 89
  names: iliopsoas, iliopsoas muscle
  loosely: psoas, psoas muscle, psoas major, psoas major muscle
  plural: iliopsoas muscles, psoas muscles
brain: {id: 90, names: "brain"}
skull: {id: 91, names: "skull, cranium"}
rib: {left: 92, right: 93, names: "ribs, rib", plural: "ribs, rib cage, ribcage", pieces: true}
sternum: {id: 116, names: "sternum, breastbone, breast bone"}
costal_cartilages: {id: 117, names: "costal cartilages, costal cartilage, rib cartilage", pieces: true}
