import struct
import zlib
from io import BytesIO

import pytest
from PIL import Image
from PIL.ExifTags import Base

from tests.workers.knowledge.documents.files import sample, saved
from transom.errors import Refused
from transom_workers.knowledge.documents.images import prepare


def shown(data):
    return Image.open(BytesIO(prepare(data).data))


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [8100, 13_000, 60_000])
def test_the_pixel_limit_is_checked_before_anything_is_decoded(side):
    """The file has the pixels of a 1 × 1 image, so decoding it would fail with another message."""
    tiny = saved(Image.new("L", (1, 1)), "PNG")
    header = b"IHDR" + struct.pack("!II", side, side) + tiny[24:29]
    with pytest.raises(Refused, match="over 65 million pixels"):
        prepare(tiny[:12] + header + struct.pack("!I", zlib.crc32(header)) + tiny[33:])


def test_a_small_photo_that_is_marked_as_turned_is_set_upright():
    exif = Image.Exif()
    exif[Base.Orientation] = 6
    assert shown(saved(Image.new("RGB", (60, 20)), "JPEG", exif=exif)).size == (20, 60)


def test_a_phones_own_format_is_converted():
    image = shown(sample("red.heic"))
    assert image.format == "JPEG" and image.getpixel((9, 9)) == pytest.approx((255, 0, 0), abs=8)


def test_transparency_becomes_white_and_deep_grey_stays_grey():
    assert shown(saved(Image.new("RGBA", (2000, 9)), "PNG")).getpixel((0, 0)) == (255, 255, 255)
    assert shown(saved(Image.new("I;16", (9, 9), 0x8000), "TIFF")).getpixel((0, 0)) == (128, 128, 128)
