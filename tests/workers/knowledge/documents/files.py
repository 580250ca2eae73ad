from io import BytesIO
from pathlib import Path

from PIL import Image

SAMPLES = Path(__file__).with_name("samples")


def sample(name):
    """A file that LibreOffice wrote; see make_samples.py."""
    return (SAMPLES / name).read_bytes()


def saved(image, format, **options):
    image.save(data := BytesIO(), format, **options)
    return data.getvalue()


def scan(pages):
    page = Image.new("L", (210, 297), "gray")
    return saved(page, "PDF", save_all=True, append_images=[page] * (pages - 1))
