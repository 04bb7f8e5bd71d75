import zlib

import nibabel
import nrrd
import numpy as np
import pytest

from dxgraph.core.errors import InputError
from dxgraph.inputs.images import read_cine, read_picture, read_scan, read_volume
from dxgraph.inputs.scans import Cine, Picture
from tests.inputs.builders import CT_AFFINE, codes, film, grey_picture, hounsfield, metaimage, nifti, reoriented

VOXELS, GREY = hounsfield().T, grey_picture()
CAMUS_AFFINE = np.diag([-0.3, -0.4, 1, 1])
TURN = np.array([[0.8, -0.6, 0, 0], [0.6, 0.8, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])


def with_header(path, change):
    image = nibabel.Nifti1Image(VOXELS, CT_AFFINE)
    content = image.to_bytes()
    header = nibabel.Nifti1Header(content[:348])
    change(header)
    path.write_bytes(header.binaryblock + content[348:])
    return read_volume(path)


@pytest.mark.parametrize("order", ["LPS", "RAS", "SAL", "PIR"])
def test_every_axis_order_puts_each_voxel_in_the_same_place(tmp_path, order):
    stored, affine = reoriented(VOXELS, CT_AFFINE, order)
    volume = read_scan(nifti(tmp_path / "a.nii.gz", stored, affine).rename(tmp_path / "scan"))
    assert np.array_equal(volume.voxels, stored)
    index = np.rint(np.linalg.inv(volume.affine) @ CT_AFFINE @ [7, 2, 4, 1]).astype(int)
    assert volume.voxels[tuple(index[:3])] == VOXELS[7, 2, 4]
    assert volume.warnings == ()


@pytest.mark.parametrize(
    ("kind", "name"), [(nibabel.Nifti1Image, "a.nii"), (nibabel.Nifti2Image, "a.nii.gz"), (nibabel.Nifti1Pair, "a.hdr")]
)
@pytest.mark.parametrize("endianness", "<>")
def test_oblique_axes_in_each_kind_of_nifti(tmp_path, kind, name, endianness):
    nibabel.save(kind(VOXELS, TURN @ CT_AFFINE, kind.header_class(endianness=endianness)), tmp_path / name)
    volume = read_volume(tmp_path / name)
    assert np.array_equal(volume.voxels, VOXELS)
    assert volume.voxels.dtype.isnative
    assert np.allclose(volume.affine, TURN @ CT_AFFINE)


@pytest.mark.parametrize(("unit", "factor"), [("meter", 1000), ("micron", 0.001)])
def test_units(tmp_path, unit, factor):
    volume = with_header(tmp_path / "a", lambda header: header.set_xyzt_units(unit))
    assert np.allclose(volume.affine[:3], CT_AFFINE[:3] * factor)


def test_slope_and_intercept(tmp_path):
    volume = with_header(tmp_path / "a", lambda header: header.set_slope_inter(0.5, 10))
    assert np.array_equal(volume.voxels, VOXELS * 0.5 + 10)


def test_pixdim_overrules_an_sform_that_says_one_millimetre(tmp_path):
    volume = with_header(tmp_path / "a", lambda header: header.set_sform(np.diag([-1, -1, 1, 1])))
    assert np.allclose(volume.affine, np.diag([-0.75, -0.5, 2, 1]))
    assert codes(volume) == ["header_conflict"]


def test_a_qform_that_disagrees_is_reported(tmp_path):
    volume = with_header(tmp_path / "a", lambda header: header.set_qform(np.diag([0.75, -0.5, 2, 1]), code=1))
    assert np.allclose(volume.affine, CT_AFFINE)
    assert "left and right" in volume.warnings[0].message


def test_a_qform_alone(tmp_path):
    volume = with_header(tmp_path / "a", lambda header: (header.set_qform(CT_AFFINE, 1), header.set_sform(None, 0)))
    assert np.allclose(volume.affine, CT_AFFINE)


def test_missing_geometry_is_not_passed_off_as_known(tmp_path):
    def blank(header):
        header["sform_code"], header["pixdim"] = 0, 0

    volume = with_header(tmp_path / "a", blank)
    assert (volume.spacing_known, volume.orientation_known) == (False, False)
    assert codes(read_volume(nifti(tmp_path / "b.nii", VOXELS, np.eye(4)))) == ["default_geometry"]


def test_too_many_voxels_are_refused_from_the_header(tmp_path):
    with pytest.raises(InputError, match="30000 x 30000 x 30000 voxels is over the limit"):
        with_header(tmp_path / "a", lambda header: header.set_data_shape((30000,) * 3))


def test_undefined_voxels_are_reported(tmp_path):
    values = VOXELS.astype(np.float32)
    values[3, 3, 3] = np.nan
    volume = read_volume(nifti(tmp_path / "a.nii", values))
    assert (volume.voxels[3, 3, 3], codes(volume)) == (-1000, ["undefined_voxels"])


@pytest.mark.parametrize("order", ["LPS", "RAS", "ALS", "SPR"])
def test_a_flat_nifti_is_the_same_picture_in_any_axis_order(tmp_path, order):
    picture = read_scan(nifti(tmp_path / "a.nii", *reoriented(GREY.T[..., None], CAMUS_AFFINE, order)))
    assert isinstance(picture, Picture)
    assert np.array_equal(picture.pixels[..., 0], GREY)
    assert picture.spacing_mm == (0.4, 0.3)


@pytest.mark.parametrize(
    ("affine", "spacing"), [(CAMUS_AFFINE, (0.4, 0.3)), (np.abs(CAMUS_AFFINE), (0.4, 0.3)), (np.eye(4), None)]
)
def test_a_two_dimensional_nifti(tmp_path, affine, spacing):
    picture = read_picture(nifti(tmp_path / "a.nii", GREY.T.astype(np.float32), affine))
    assert np.array_equal(picture.pixels[..., 0], GREY)
    assert picture.spacing_mm == spacing


def test_time_on_the_third_or_fourth_axis(tmp_path):
    assert np.array_equal(read_cine(nifti(tmp_path / "a.nii", film().T, CAMUS_AFFINE)).frames, film())
    image = nibabel.Nifti1Image(film().T[:, :, None], CAMUS_AFFINE)
    image.header.set_xyzt_units("mm", "sec")
    image.header["pixdim"][4] = 0.02
    nibabel.save(image, tmp_path / "b.nii")
    cine = read_scan(tmp_path / "b.nii")
    assert isinstance(cine, Cine)
    assert np.array_equal(cine.frames, film())
    assert (cine.spacing_mm, cine.frame_ms) == ((0.4, 0.3), pytest.approx(20))


@pytest.mark.parametrize(("name", "encoding"), [("a.nrrd", "gzip"), ("a.nrrd", "bzip2"), ("a.nhdr", "raw")])
@pytest.mark.parametrize(("space", "signs"), [("left-posterior-superior", [-1, -1, 1]), ("RAS", [1, 1, 1])])
def test_nrrd(tmp_path, name, encoding, space, signs):
    affine = TURN @ CT_AFFINE
    header = {"space": space, "space directions": affine[:3, :3].T * signs, "space origin": affine[:3, 3] * signs}
    nrrd.write(str(tmp_path / name), VOXELS, header | {"encoding": encoding})
    volume = read_volume(tmp_path / name)
    assert np.array_equal(volume.voxels, VOXELS)
    assert np.allclose(volume.affine, affine)


def test_nrrd_with_time_first_and_centimetres(tmp_path):
    directions = np.vstack([np.full(3, np.nan), np.eye(3) * 0.2])
    header = {"space": "RAS", "space directions": directions, "space units": ["cm"] * 3}
    nrrd.write(str(tmp_path / "a.nrrd"), np.stack([VOXELS, VOXELS + 1]), header)
    volume = read_volume(tmp_path / "a.nrrd")
    assert np.array_equal(volume.voxels[..., 1], VOXELS + 1)
    assert np.allclose(volume.spacing_mm, 2)


@pytest.mark.parametrize("compressed", [False, True])
def test_metaimage(tmp_path, compressed):
    geometry = {"TransformMatrix": "0.8 0.6 0 -0.6 0.8 0 0 0 1", "Offset": "-4 22 30", "ElementSpacing": "0.75 0.5 2"}
    data = VOXELS.astype(">i2").tobytes("F")
    header = metaimage(VOXELS, CompressedData=compressed, BinaryDataByteOrderMSB=True, **geometry)
    (tmp_path / "a.mha").write_bytes(header + (zlib.compress(data) if compressed else data))
    volume = read_volume(tmp_path / "a.mha")
    assert np.array_equal(volume.voxels, VOXELS)
    assert np.allclose(volume.affine, TURN @ CT_AFFINE)


def test_a_flat_metaimage_with_its_data_file(tmp_path):
    header = metaimage(GREY.T, ElementType="MET_UCHAR", ElementSpacing="0.308 0.154", ElementDataFile="a.raw")
    (tmp_path / "a.mhd").write_bytes(header)
    with pytest.raises(InputError, match=r"a\.raw is missing"):
        read_scan(tmp_path / "a.mhd")
    (tmp_path / "a.raw").write_bytes(GREY.tobytes())
    picture = read_scan(tmp_path / "a.mhd")
    assert np.array_equal(picture.pixels[..., 0], GREY)
    assert picture.spacing_mm == (0.154, 0.308)


def test_a_header_cannot_read_outside_its_folder(tmp_path):
    (tmp_path / "other.raw").write_bytes(VOXELS.tobytes())
    (tmp_path / "case").mkdir()
    (tmp_path / "case" / "a.mhd").write_bytes(metaimage(VOXELS, ElementDataFile="../other.raw"))
    with pytest.raises(InputError, match="own folder"):
        read_scan(tmp_path / "case" / "a.mhd")


def test_damaged_compressed_voxels_are_refused(tmp_path):
    data = zlib.compress(VOXELS.tobytes("F"), level=0)
    (tmp_path / "a.mha").write_bytes(metaimage(VOXELS, CompressedData=True) + data[:-100] + bytes(100))
    with pytest.raises(InputError, match="damaged"):
        read_scan(tmp_path / "a.mha")


def test_compressed_voxels_unpack_no_further_than_stated(tmp_path):
    (tmp_path / "a.mha").write_bytes(metaimage(VOXELS, CompressedData=True) + zlib.compress(bytes(10**6)))
    with pytest.raises(InputError, match="more voxels than its header states"):
        read_scan(tmp_path / "a.mha")


@pytest.mark.parametrize(
    ("stored", "last", "intercept", "kept"),
    [
        (">f4", 7, 0, np.int16),
        ("<i4", 7, 0, np.int16),
        ("<u2", 7, -1024, np.int16),
        ("<f4", 7.5, 0, np.float32),
        ("<i4", 40_000, 0, np.int32),
        ("<u2", 60_000, -1024, np.float32),
    ],
)
def test_a_large_scan_is_kept_in_16_bits_if_that_loses_nothing(tmp_path, monkeypatch, stored, last, intercept, kept):
    monkeypatch.setattr("dxgraph.inputs.nifti.LARGE_VOXELS", 100)
    monkeypatch.setattr("dxgraph.inputs.nifti.PART_VOXELS", 50)
    voxels = np.arange(210).reshape(5, 6, 7).astype(stored)
    voxels[-1, -1, -1] = last
    image = nibabel.Nifti1Image(voxels, CT_AFFINE, nibabel.Nifti1Header(endianness=stored[0]), dtype=stored)
    image.header.set_slope_inter(1, intercept)
    image.to_filename(tmp_path / "a.nii.gz")
    found = read_volume(tmp_path / "a.nii.gz").voxels
    assert found.dtype == kept and np.array_equal(found, voxels.astype(float) + intercept)
