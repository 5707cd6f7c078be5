"""Draws resources/icons/nnviz.svg in the formats that each system wants."""

from PIL import Image
from project import ICONS, ROOT, cached
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

SOURCE = ROOT / "resources" / "icons" / "nnviz.svg"
SIZES = (16, 24, 32, 48, 64, 128, 256)


def draw() -> None:
    with cached(ICONS, SOURCE.read_bytes(), SIZES) as stale:
        if not stale:
            return
        ICONS.mkdir()
        pictures = [_picture(size) for size in SIZES]
        for picture in pictures:
            picture.save(ICONS / f"{picture.width}.png")
        pictures[-1].save(ICONS / "nnviz.ico", append_images=pictures[:-1])
        dock = Image.new("RGBA", (1024, 1024))  # macOS leaves a wider margin
        dock.paste(_picture(880), (72, 72))
        dock.save(ICONS / "nnviz.icns")
        # The picture beside the Windows installer's text.
        side, icon = Image.new("RGB", (328, 628), "#dfe7f8"), _picture(224)
        side.paste(icon, (52, 90), icon)
        side.save(ICONS / "side.bmp")


def _picture(size: int) -> Image.Image:
    image = QImage(size, size, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(SOURCE)).render(painter)
    return Image.frombytes("RGBA", (size, size), bytes(image.constBits()))
