# The words of a question about a CT image, other than the structures' names: kind, then meaning, then phrases.
# The longest phrase wins. A word that is nowhere here stops the rules from answering, unless it is plainly an aside.
relation:
  left: >-
    left, leftward, leftwards, leftmost, closer to the left, nearer the left, nearer to the left, image left, west
  right: >-
    right, rightward, rightwards, rightmost, closer to the right, nearer the right, nearer to the right, image right,
    east
  above: >-
    above, over, higher, highest, up, upward, upwards, upper, atop, top, topmost, uppermost, on top, higher up, closer
    to the top, nearer the top, nearer to the top, north, up above
  below: >-
    below, under, underneath, beneath, lower, lowest, down, downward, downwards, bottom, lower down, down below, closer
    to the bottom, nearer the bottom, nearer to the bottom, south
  anterior: >-
    anterior, anteriorly, ventral, ventrally, in front, front, forward, closer to the front, nearer the front
  posterior: >-
    posterior, posteriorly, dorsal, dorsally, behind, in back, further back, farther back, closer to the back, nearer
    the back, toward the back, towards the back
  superior: superior, superiorly, cranial, cranially, cephalad, rostral, closer to the head, nearer the head
  inferior: inferior, inferiorly, caudal, caudally, caudad, closer to the feet, nearer the feet
  medial: medial, medially, closer to the midline, nearer the midline, nearer to the midline
  lateral: lateral, laterally, further from the midline, farther from the midline
  patient_left: patient's left, patients left, patient left, anatomical left, anatomic left, body's left
  patient_right: patient's right, patients right, patient right, anatomical right, anatomic right, body's right
  touching: >-
    touch, touches, touching, contact, contacts, contacting, abut, abuts, abutting, adjacent, adjoin, adjoins,
    up against, pressed against, lie against, lies against,
    adjoining, border, borders, bordering, contiguous, share a border, shares a border, share a boundary, meet, meets
  inside: >-
    inside, within, contained, enclosed, surrounded, encased, embedded, contained within, contained inside, enclosed
    within, embedded within, encircled
  larger: larger, bulkier, bigger, greater, largest, biggest, more than, exceed, exceeds, take up more, takes up more,
    occupy more, occupies more, cover more, covers more, at least, exceeding, in excess of, or more, or greater, or
    larger,
    or above, or over, or higher, go beyond, goes beyond, top out above, surpass, surpasses, upwards of, greater than or
    equal to, more than or equal to
  smaller: smaller, smallest, less than, lesser, tinier, take up less, takes up less, occupy less, occupies less,
    cover less, covers less, at most, or less, or lower, shy of, short of, or smaller, or under, less than or equal to
# A comparison that names its own measure.
comparison:
  larger diameter: or wider, wider, broader
  smaller diameter: narrower
  larger calibre: thicker
  smaller calibre: thinner
  larger length: longer, or longer
  larger craniocaudal: taller
  smaller length: shorter
  larger hu: hyperdense to, denser, more dense, brighter, hyperdense, hyperattenuating, more attenuating
  smaller hu: less dense, darker, hypodense, hypoattenuating, less attenuating
contains: {"": "contain, contains, containing, surround, surrounds, surrounding, enclose, encloses, encase, encases,
  encircle, encircles, include, includes"}
measure:
  area: area, muscle area, peak area, peak axial area, surface, largest area, areas, cross sectional area, cross
    section, csa, footprint, cross sections
  diameter: >-
    diameter, largest diameter, greatest diameter, diameters, diam, breadth, how broad, width, how wide,
    long axis diameter
  calibre: calibre, caliber, bore, how thick, short axis, short axis diameter, cross sectional diameter
  length: >-
    length, lengths, how long, extent, dimension, largest dimension, greatest dimension, greatest length, bipolar,
    pole to pole, end to end, long axis, longest axis
  craniocaudal: >-
    craniocaudal, craniocaudally, cranio caudal, cranio caudally, cranial caudal, cranial to caudal, caudocranial,
    cephalocaudal, cephalocaudad, superoinferior, supero inferior, superior inferior, superior to inferior, top to
    bottom,
    superoinferiorly, superior to inferiorly, cranio caudad, craniocaudad, head to feet, up and down, longitudinal
    extent,
    dome to tip, head to toe, head to foot, vertical, height, how tall, span, z axis
  anteroposterior: >-
    anteroposterior, anteroposteriorly, antero posterior, anterior posterior, anterior to posterior, ap, front to back,
    depth, how deep, ventrodorsal, dorsoventral, ventrodorsally, dorsoventrally, front back, back to front, fore and
    aft, a p
  transverse: >-
    transverse, transversely, side to side, left to right, right to left, mediolateral, laterolateral, mediolaterally,
    latero lateral, medio lateral, medial to lateral, trv, tr, tv, trans, lateral
    diameter, lateral extent
  volume: volume, muscle volume, volumetric, volumetrically, capacity, volumes, vol, volumetry
  hu: how bright, brightness, muscle attenuation, muscle density, hu gap, attenuation gap, attenuation, attenuations,
    attenuate, attenuates, densities, density, radiodensity, how dense, ct number, ct
    value, intensity
  extents: measurements, three orthogonal measurements, orthogonal dimensions, dimensions, three dimensions, 3
    dimensions, three
    planes, all three planes, three axes, all three dimensions, three directions, all three directions, all three axes,
    each axis, each plane, 3 planes, 3 axes, three measurements, three diameters
  size: size, sized, how big, how large, how small
  distance: distance, how far, how distant, separation, far apart, apart, separate, separates
  gap: >-
    min distance, min gap, shortest gap, smallest gap, minimum gap, narrowest gap, closest gap, least distance, nearest
    distance,
    gap, how close, how near, closest approach, at their closest, shortest distance, minimum distance, minimal distance,
    smallest
    distance, closest distance, clearance, edge to
    edge distance, surface distance, surface to surface distance
# Where one structure lies from another, with no direction offered.
position: {side: "which side, what side", where: "where is, where does, where's, whereabouts, describe"}
# The same measure of two structures.
combination:
  difference: difference, differential, differ, differs, minus, by how much, subtract, subtracted, discrepancy,
    asymmetry
  sum: add up, adds up, added, plus, sum, summed, combined, together
  percentage: percentage, percent, per cent
  ratio: fraction, ratio, divided by, how many times, quotient
phase:
  unenhanced: >-
    unenhanced, non enhanced, nonenhanced, non contrast, noncontrast, noncon, non con, without contrast, precontrast,
    pre contrast
  enhanced: >-
    contrast enhanced, post contrast, postcontrast, with contrast, portal venous phase, portal phase, venous phase,
    arterial phase, contrast ct, contrast scan, cect
unit:
  mm: mm, millimetre, millimetres, millimeter, millimeters
  cm: cm, centimetre, centimetres, centimeter, centimeters
  mm²: mm2, sq mm, square mm, square millimetres, square millimeters, mm squared
  cm²: cm2, sq cm, square cm, square centimetres, square centimeters, cm squared
  mm³: mm3, cubic mm, cubic millimetres, cubic millimeters
  mL: ml, cc, cm3, millilitre, millilitres, milliliter, milliliters, cubic cm, cubic centimetres, cubic centimeters
  L: litre, litres, liter, liters
  HU: hu, hus, hounsfields, hounsfield, hounsfield number, hounsfield value, hounsfield unit, hounsfield units
  px: px, pixel, pixels
presence:
  present: >-
    visible, present, presence, seen, see, show, shows, shown, showing, there, appear, appears, depicted, depict,
    depicts, identified, identifiable, identify, detected, detectable, detect, found, find, spot, visualised,
    visualized, included, covered, demonstrated, demonstrate, in situ, in place, catch, caught, pick out, pick up,
    picked up, scanned, encompassed, appreciate, appreciated, appreciable, delineated, recognise, recognize,
    make it onto, made it onto,
    make it into, made it into, in the scan range, in range, captured, imaged, exist, exists, displayed, observed,
    observable, discernible,
    evident,
    recognisable, recognizable, apparent, contained in this, pictured, in view, in this, in the image, in the picture,
    in the slice, in the scan, in the ct, on this, make out, fov, field of view, within the field of view, slice pass
    through, slice passes through, slice cut through, cut through
  whole: cut off, truncated, clipped
  absent: absent, absence, missing, invisible, lack, lacks, lacking, out of view
"not": {"": "not, no, never, false, untrue, incorrect, wrong, cannot, fail, fails, fail to, fails to,
  don't think, do not think, don't believe, do not believe, doubt"}
# "Isn't the liver…?" asks the same as "Is the liver…?".
opener:
  verb: is, are, does, do, was, were, can, could, would, will, has, have, did, am
  negative: >-
    isn't, aren't, doesn't, don't, wasn't, can't, wouldn't, ain't, isnt, arent, doesnt, dont, is not, are not, does not
  asking: what, what's, whats, how, how many, how much, measure, calculate, compute, give, estimate, report, quantify
  which: which, which one, which of
  that: that, if, whether, whether or not, to say, says, claims, thinks, believes, states, suggests
reference: {"": "relative to, compared to, compared with, with respect to, in relation to, in comparison to, in
  comparison with, with reference to, versus, vs, than, seen from, starting from"}
pronoun: {it: "to its, on its, at its", itself: itself}
side: {left: left one, right: right one}
frame:
  patient: >-
    anatomically, patient's perspective, patient's point of view, patient's viewpoint, patient's frame, patient
    coordinates, anatomical coordinates, anatomical terms, patient orientation, patient's own left and right, patient's
    left and right, perspective of the patient, point of view of the patient, patient space, patient axes
either: {"": "or"}
instruction: {"": "answer, reply, respond, output, return, print, write, format"}
example: {"": "example, examples, eg, for instance"}
label: {"": "question, q, statement, claim, query"}
determiner: {"": "the, a, an, this, these, my, his, her, their, patient's, patients, any, both, two"}
# Words that change what is asked into something that centres and outlines do not settle.
beyond: {"": "neither, nor, unless, except, same, equal, level, twice, times, half, peak, extend,
    extends,
  reach, reaches, partly, partially, mostly, usually, normally, typically, always, should, why, where, overlap,
  overlaps, near, next to, beside, closer, nearer, closest, nearest, surface area, perimeter, circumference,
  edge, margin, end, apex, base, minimum, min, median, deviation, thickness, same height, greater height, enlarged,
    dilated,
  normal, abnormal, healthy, hardly, scarcely, rarely, seldom, formerly, previously, originally, diagonally, obliquely,
  nearly, equally"}
# The question is then about another picture than the one that was given.
supposing: {"": "were mirrored, were flipped, were rotated, after mirroring, after flipping, after rotating, before
  mirroring, before flipping, before rotating, if mirrored, if flipped, if rotated, you mirror, you flip, you rotate, we
  mirror, we flip, we rotate"}
# "Entirely above" is about edges, but "entirely inside" is what "inside" means.
wholly: {"": "whole, entire, complete, all of the, entirely, completely, wholly, fully, totally, in full, in its
  entirety, in their entirety"}
# Parts, lesions and organs that the ontology lacks. They are never respelt into one that it has.
other: {"": "lesion, lesions, tumour, tumor, mass, cyst, cysts, nodule, nodules, cancer, metastasis, metastases, stone,
  stones, aneurysm, abscess, haematoma, hematoma, fluid, fat, air, gas, stent, node, nodes, lymph, artery, arteries,
  vein, veins, vena, cava, duct, lobe, segment, pole, hilum, head, tail, neck, body, tip, dome, wall, lumen, fundus,
  cortex, pelvis, capsule, flexure, arch, root, valve, ventricle, atrium, appendix, ureter, urethra, uterus, ovary,
  cervix, rectum, cecum, caecum, sigmoid, diaphragm, bowel, intestine, muscle, bone, gland, gluteus, iliac, iliacus,
  thymus, bronchus, pleura, breast, testis, disc, mesentery, omentum, ascending, accessory, remnant, graft, portion,
  caudate, bifurcation,
  color, colour"}
filler: {"": "of, to, in, on, at, by, with, from, for, as, and, between, it, its, s, be, being, been, i, i'd, i'm, me,
  we, us, you, your, please, kindly, thanks, thank, hi, hello, ok, okay, so, now, then, here, just, really, actually,
  indeed, also, still, quite, more, most, further, farther, furthest, farthest, far, much, well, somewhat, somewhere,
  anywhere, bit, little, toward, towards, off, away, out, about, around, roughly, all, overall, one, each, other, each
  other, another, one another, side, sides, hand, edge of the image, edge of the picture, edge of the slice, edge of the
  frame, edge than, any part of, any of, might, may, must, part of this, part of the image, direction, lie, lies, lying,
  lay, sit, sits, sitting, rest, rests, run, runs, pass, passes, fall, falls, stand, stands, reside, resides, project,
  projects, come, comes, look, looks, looking, seem, seems, located, situated, positioned, placed, position, location,
  centre, center, centres, centers, centred, centered, centroid, centroids, centre of mass, center of mass, centres of
  mass, centers of mass, midpoint, that of, image, images, picture, slice, slices, scan, ct, axial, abdominal, frame,
  section, view, photo, figure, screen, display, study, series, this volume, ct volume, field, plane, 2d, 3d, given,
  provided, attached, current, following, viewer's, viewer, observer's, point of view, immediate, of where, image's,
  patient, case, organ, organs, structure, structures, region, true, correct, accurate, right to say, right that, yes,
  yes or no, yes no, true or false, true false, or not, if not, if it is not, if true, if false, if yes, if no, if so,
  for yes, for no, otherwise, else, only, tell, say, said, know, like, want, need, wonder, wondering, think, believe,
  agree, check, verify, confirm, determine, decide, assess, evaluate, judge, state, compare, get, provide, let, able,
  possible, based, according, using, mean, average, avg, value, values, maximum, maximal, max, longest, widest, total,
  approximate, throughout, calipers, callipers, go, goes, went, put, place, draw, drop an, run, take, takes, taken,
  obtain, pull, read out, express, expressed, quote, record, document, note, find out, work, calculated, computed,
  derived, currently, now, today, roughly speaking, ballpark, precise, precisely, exactly, typical, region of interest,
  for the report, for my report, for the record, for surgical planning, for planning, for the mdt, for me, dataset,
  acquisition, stack, range, scan range, coverage, abdomen and pelvis, x, bilateral, work out, read off, grab, got,
  drop, drops, stay, stays, remain, remains, exact, rough, figure out, segmented, hold, holds, content, contents, blood
  pool, biggest point, measured, measures, measuring, read, reads, come out, exam, examination, parenchyma, parenchymal,
  overall, outer, outer to outer, wall to wall, roi, its widest, widest point, maximally, largest point, absolute,
  estimated, approximately, approx, actual, pls, plz, quick, quickly, measurement, units, number, space, room, direct,
  physical, straight, line, euclidean, horizontally, vertically, up to, occupy, occupies, cover, covers, take up, takes
  up, show up, shows up, make, makes, inside this, within this, within the image, within the slice, within the scan,
  big, large, wide, across, sign, signs, evidence, work up, workup, follow up, right now, along, axis, holding, gets,
  any idea, stretch, stretches, single slice, any one slice,
  sort of, kind of, coming out, coming in, getting, these days, some, throw,
  curious, wise, reading, come in at, he, she, him, this phase, thx, asap, outer wall,
  at present, at the moment, these images, on average, in total, all told, altogether"}
