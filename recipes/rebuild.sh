#!/usr/bin/env bash
# Rebuild bundled models and plans: recipes/rebuild.sh DATA [NAME...]
# DATA holds the training manifests that docs/training.md lists. Without names, everything is rebuilt, in order.
set -euo pipefail
data=$(realpath "$1")
shift
cd "$(dirname "$0")/.."
models=src/dxgraph/assets/models
plans=src/dxgraph/assets/plans
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

rebuild() {
  case $1 in
    image-encoder)
      python -c "import pathlib, dxgraph.training.encoder as e; e.build_encoder(pathlib.Path('$models/$1'))" ;;
    modality)
      python recipes/modality_pictures.py "$data" "$work/modality"
      dxgraph train classifier "$work/modality/train.csv" --out "$models/$1" --size 112 --views 3 ;;
    disc-cup)
      dxgraph train segmenter "$data/fundus/train.csv" --out "$work/$1" --modality fundus \
        --region disc=1,2 --region cup=2 --crop 1.7 --steps 3600
      python recipes/glaucoma_eyes.py "$data" "$work/eyes" "$work/$1"
      dxgraph train segmenter "$work/eyes/masks.csv" --out "$models/$1" --modality fundus \
        --region disc=1,2 --region cup=2 --crop 1.7 --steps 5000 ;;
    glaucoma-classifier)
      [ -d "$work/eyes" ] || python recipes/glaucoma_eyes.py "$data" "$work/eyes"
      dxgraph train classifier "$work/eyes/labelled.csv" --out "$models/$1" --modality fundus --around disc-cup \
        --pooling sectors --size 140 --blur 1.5 --views 4 ;;
    disc-haemorrhage)
      dxgraph train classifier "$data/fundus/train.csv" --out "$models/$1" --modality fundus --around disc-cup \
        --label ref_haemorrhage --spots ref_haemorrhage_mask --size 140 --blur 1.5 ;;
    heart-echo)
      dxgraph train segmenter "$data/heart/echo/train.csv" --out "$models/$1" --modality echo \
        --region ventricle=1,2 --region cavity=1 --region atrium=3 --size 192 --upright --paired --steps 5000 ;;
    heart-mri)
      dxgraph train segmenter "$data/heart/mri/train.csv" --out "$models/$1" --modality mri \
        --region right_ventricle=1 --region left_ventricle=2,3 --region cavity=3 --field-mm 176 \
        --context-mm 10 --paired --validation "$data/heart/mri/dev.csv" --steps 8000 --batch 32 ;;
    ct-organs)
      python recipes/ct_slices.py "$data" "$work/slices"
      dxgraph train organs "$work/slices/train.csv" --validation "$data/ct/dev.csv" --out "$models/$1" \
        --steps 7200 --batch 48 ;;
    chest-xray)
      dxgraph train segmenter "$data/chest/train.csv" --out "$models/$1" --modality xray \
        --region lungs=1,2 --region heart=3 --size 160 --upright --steps 2400 ;;
    ct-yolo)
      python recipes/ct_slices.py "$data" "$work/slices"
      dxgraph train detector "$work/slices/train.csv" --validation "$data/ct/dev.csv" --out "weights/$1" --modality ct \
        --teacher ct-organs --size 256 --steps 2000 ;;
    endoscopy-lesion)
      dxgraph train segmenter "$data/gi/endoscopy/train.csv" --out "$models/$1" --modality endoscopy \
        --region lesion=1 --encoder image-encoder --steps 6000 ;;
    glaucoma-plan)  # needs the scores that rebuilding glaucoma-classifier leaves
      dxgraph plan glaucoma --fresh --out "$work/glaucoma.yaml"
      [ -d "$work/eyes" ] || python recipes/glaucoma_eyes.py "$data" "$work/eyes"
      dxgraph batch glaucoma "$work/eyes/labelled.csv" --plan "$work/glaucoma.yaml" --out "$work/run" --no-reports
      dxgraph calibrate "$work/run" --by dataset --values "$models/glaucoma-classifier/other_source.csv" \
        --decisive classifier --prevalence 0.035 --out "$plans/glaucoma.yaml" ;;
    heart-plan)
      dxgraph plan heart --fresh --out "$plans/heart.yaml" ;;
    measured-plans)
      for condition in splenomegaly "aortic aneurysm" "hepatic steatosis" cardiomegaly; do
        dxgraph plan "$condition" --fresh --out "$plans/${condition// /_}.yaml"
      done ;;
    *)
      echo "There is no recipe named $1." >&2
      exit 2 ;;
  esac
}

[ $# -gt 0 ] || set -- image-encoder modality disc-cup glaucoma-classifier disc-haemorrhage heart-echo heart-mri \
  ct-organs ct-yolo chest-xray endoscopy-lesion glaucoma-plan heart-plan measured-plans
for name in "$@"; do rebuild "$name"; done
