"""A Pillow image as the file that it is, or would be."""

import contextlib
import io
import os
from typing import Any

AS_PNG = ("1", "L", "LA", "P", "RGB", "RGBA", "I;16")


def is_image(value: Any) -> bool:
    return hasattr(value, "getbands") and hasattr(value, "save")


def file_of(image: Any) -> tuple[str, bytes]:
    """An extension and the bytes. Its own file says more than its pixels do, if it still holds just those."""
    from PIL import Image, ImageOps  # type: ignore[import-not-found,unused-ignore]

    extension = str(image.format).lower()
    if extension in ("png", "jpeg", "mpo", "tiff", "ppm", "bmp", "webp", "gif") and getattr(image, "n_frames", 1) == 1:
        with contextlib.suppress(OSError, ValueError):
            contents = _source(image)
            saved = Image.open(io.BytesIO(contents))
            if _holdings(saved) == _holdings(image):
                return extension, contents
    upright, file = ImageOps.exif_transpose(image), io.BytesIO()
    if upright.mode in AS_PNG:
        upright.save(file, "PNG", compress_level=1)
        return "png", file.getvalue()
    (upright if upright.mode[0] in "IF" else upright.convert("RGBA")).save(file, "TIFF", compression="raw")
    return "tif", file.getvalue()


def _source(image: Any) -> bytes:
    if isinstance(getattr(image, "fp", None), io.BytesIO):
        return bytes(image.fp.getvalue())
    with open(os.fspath(getattr(image, "filename", "")), "rb") as file:
        return file.read()


def _holdings(image: Any) -> tuple[Any, ...]:
    return image.tobytes(), image.size, image.mode, image.getpalette(), image.getexif().get(0x112)
