from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw

from transom.traces.omissions import marked
from transom_workers.knowledge.documents.packages import repacked
from transom_workers.knowledge.documents.reader import read_document

SAMPLES = Path(__file__).with_name("samples")


def sample(name):
    """A file that LibreOffice wrote; see make_samples.py."""
    return (SAMPLES / name).read_bytes()


def read_text(*file):
    """As the model gets it."""
    document = read_document(*file)
    return marked(document.text, document.left_out)


def edited(name, changes):
    """A sample with, in each part of its package that is named, these texts replaced."""

    def change(part, content):
        for old, new in changes.get(part, {}).items():
            assert old.encode() in content
            content = content.replace(old.encode(), new.encode())
        return content

    return repacked(sample(name), change)


def saved(image, format, **options):
    image.save(data := BytesIO(), format, **options)
    return data.getvalue()


def scan(pages):
    page = Image.new("L", (210, 297), "gray")
    return saved(page, "PDF", save_all=True, append_images=[page] * (pages - 1))


def picture_of(text):
    picture = Image.new("L", (450, 150), "white")
    ImageDraw.Draw(picture).text((40, 50), text, font_size=40)
    return picture
