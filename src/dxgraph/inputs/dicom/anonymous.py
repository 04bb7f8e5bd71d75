"""A copy of a data set that holds only what the reader uses, and so nothing that identifies the patient."""

from collections.abc import Sequence

from pydicom import DataElement, Dataset, FileMetaDataset, uid

from dxgraph.inputs.dicom.files import PATIENT_KEYWORDS, transfer_syntax
from dxgraph.inputs.dicom.frames import projection_of

# How pixels are stored, and the pixels themselves.
_PIXEL_GROUPS = (0x0028, 0x7FE0)
_FREE_TEXT = {"LO", "LT", "PN", "SH", "ST", "UC", "UI", "UN", "UR", "UT"}
_READ = {
    *("SOPClassUID", "Modality", "ImageType", "SliceThickness", "SpacingBetweenSlices"),
    *("ImagePositionPatient", "ImageOrientationPatient"),
    *("FrameTime", "FrameTimeVector", "CineRate", "RecommendedDisplayFrameRate", "TriggerTime"),
    *("NominalCardiacTriggerDelayTime", "TemporalPositionIndex", "TemporalPositionIdentifier"),
    *("SharedFunctionalGroupsSequence", "PerFrameFunctionalGroupsSequence", "FrameContentSequence"),
    *("PlanePositionSequence", "PlaneOrientationSequence", "CardiacSynchronizationSequence"),
    *("SequenceOfUltrasoundRegions", "RegionSpatialFormat", "RegionLocationMaxX1", "RegionLocationMaxY1"),
    *("PhysicalUnitsXDirection", "PhysicalUnitsYDirection", "PhysicalDeltaX", "PhysicalDeltaY"),
}


def anonymous_copy(dataset: Dataset, same_case: Sequence[Dataset] = ()) -> Dataset:
    """Copy a data set. If those of the same case name several patients, a number keeps them apart."""
    copy = _kept(dataset)
    matches = [_may_be_one_patient(dataset, other) for other in same_case]
    if not all(matches):
        copy.ClinicalTrialSubjectID = str(1 + matches.index(True))
    # It may come from free text, which is not kept.
    if projection := projection_of(dataset):
        copy.SeriesDescription = projection
    copy.SOPInstanceUID = "2.25.0"
    copy.SOPClassUID = copy.get("SOPClassUID") or uid.SecondaryCaptureImageStorage
    copy.file_meta = FileMetaDataset()
    copy.file_meta.TransferSyntaxUID = transfer_syntax(dataset)
    return copy


def _may_be_one_patient(first: Dataset, second: Dataset) -> bool:
    pairs = ([str(dataset.get(key) or "").strip() for dataset in (first, second)] for key in PATIENT_KEYWORDS)
    return not any(mine and theirs and mine != theirs for mine, theirs in pairs)


def _kept(dataset: Dataset) -> Dataset:
    copy = Dataset()
    for element in dataset:
        if element.keyword in _READ or (element.tag.group in _PIXEL_GROUPS and element.VR not in _FREE_TEXT):
            copy.add(DataElement(element.tag, "SQ", list(map(_kept, element.value))) if element.VR == "SQ" else element)
    return copy
