"""Images, made into what every provider takes. One that a provider refused would fail each later request too."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from typing import TYPE_CHECKING

from transom.errors import Refused

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_PIXELS = 65_000_000
LONGEST_SIDE = 1568
SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".heic", ".heif", ".avif")

_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "HEIF", "ICO", "PPM")
_SENT_AS_IS = {"JPEG": "image/jpeg", "PNG": "image/png", "WEBP": "image/webp"}
_BYTES_SENT_AS_IS = 1_000_000
_PIXELS_PER_TOKEN = 750
_LEAST_TOKENS = 85
_TOO_LARGE = f"It has over {MOST_PIXELS // 1_000_000} million pixels. Send a smaller copy."


@dataclass(frozen=True, slots=True)
class Picture:
    data: bytes
    media_type: str
    pixels: int

    @property
    def tokens(self) -> int:
        return max(self.pixels // _PIXELS_PER_TOKEN, _LEAST_TOKENS)


def prepare(data: bytes) -> Picture:
    with _opened(data) as image:
        if len(data) <= _BYTES_SENT_AS_IS and _needs_no_change(image):
            image.load()
            return Picture(data, _SENT_AS_IS[image.format or ""], image.width * image.height)
        return encoded(image)


def decoded(data: bytes, longest_side: int) -> "Image":
    with _opened(data) as image:
        return _flattened(image, longest_side)


def has_pages(data: bytes) -> bool:
    """Whether there is more than the first picture, as in a fax."""
    with _opened(data) as image:
        return image.format == "TIFF" and getattr(image, "n_frames", 1) > 1


def encoded(image: "Image") -> Picture:
    flat = _flattened(image, LONGEST_SIDE)
    flat.save(data := BytesIO(), "JPEG", quality=88)
    return Picture(data.getvalue(), "image/jpeg", flat.width * flat.height)


@contextmanager
def _opened(data: bytes) -> Iterator["Image"]:
    import pi_heif
    from PIL import Image

    pi_heif.register_heif_opener()
    try:
        with Image.open(BytesIO(data), formats=_FORMATS) as image:  # That reads only the header.
            if image.width * image.height > MOST_PIXELS:
                raise Refused(_TOO_LARGE)
            yield image
    except Image.DecompressionBombError:
        raise Refused(_TOO_LARGE) from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise Refused("It is not an image that I can open. Send it as JPEG or PNG.") from None


def _flattened(image: "Image", longest_side: int) -> "Image":
    """The image upright, scaled down, and laid on white."""
    from PIL import Image, ImageOps

    image.draft(None, (longest_side, longest_side))
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I;16"):  # Converting would clip its values, and leave it white.
        image = image.convert("I").point(lambda value: value / 256).convert("L")
    if image.mode not in ("RGB", "RGBA", "L") or "transparency" in image.info:
        image = image.convert("RGBA")
    image.thumbnail((longest_side, longest_side))
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")


def _needs_no_change(image: "Image") -> bool:
    """Providers ignore the tag by which a phone marks a photo as turned."""
    from PIL.ExifTags import Base

    if image.format not in _SENT_AS_IS or max(image.size) > LONGEST_SIDE or getattr(image, "is_animated", False):
        return False
    return image.getexif().get(Base.Orientation) in (None, 1)
