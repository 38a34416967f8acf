"""A script: reads a PDF on its input, and writes its pages, one below another, as a JPEG."""

import sys

import pypdfium2  # type: ignore[import-untyped]
from PIL import Image, ImageDraw

_WIDTH, _GAP = 1100, 16  # pixels
_MAX_PAGES = 30
_MAX_HEIGHT = 2000  # of one page, so that all of them fit a JPEG


def main() -> None:
    document = pypdfium2.PdfDocument(sys.stdin.buffer.read())
    pictures = []
    for number in range(min(len(document), _MAX_PAGES)):
        width, height = document[number].get_size()
        pictures.append(document[number].render(scale=min(_WIDTH / width, _MAX_HEIGHT / height)).to_pil())
    if len(document) > _MAX_PAGES:
        notice = Image.new("RGB", (_WIDTH, 80), "white")
        text = f"These are {_MAX_PAGES} of {len(document)} pages. Download the PDF for the rest."
        ImageDraw.Draw(notice).text((20, 20), text, fill="black", font_size=28)
        pictures.append(notice)
    sheet = Image.new("RGB", (_WIDTH, sum(picture.height + _GAP for picture in pictures) - _GAP), "lightgrey")
    top = 0
    for picture in pictures:
        sheet.paste(picture, (0, top))
        top += picture.height + _GAP
    sheet.save(sys.stdout.buffer, "JPEG", quality=85)


if __name__ == "__main__":
    main()
