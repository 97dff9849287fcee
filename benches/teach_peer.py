"""A lesson from painted strokes by Fisher's discriminant on five features, in Pillow, NumPy and SciPy in one process.

Usage: teach_peer.py FOLDER PHOTO MARKS PHOTOGRAPH...   MARKS is a clear layer with red and blue strokes.
It writes each photograph's cover, patch count and board, which is less than `biomat measure` does.
"""

import csv
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

Floats = NDArray[np.float32]
# The offset keeps the noise of nearly black pixels small.
LOGARITHMS = np.log(np.arange(8, 264, dtype=np.float32))
FINE, GRAIN, WIDE = 1, 4, 16
SHRINKAGE, LEAST_DEVIATION, LEAST_GRAIN = 0.1, 0.02, 0.002


class Lesson(NamedTuple):
    direction: Floats
    level: float


def smoothed(values: Floats, pixels: int) -> Floats:
    result: Floats = ndimage.gaussian_filter(values, pixels, truncate=3)
    return result


def described(path: Path) -> Floats:
    """Planes of lightness, redness, yellowness, grain and relief, all from the logarithms of the colours."""
    red, green, blue = (LOGARITHMS[np.asarray(band)] for band in Image.open(path).convert("RGB").split())
    planes, sharp = np.empty((5, *red.shape), np.float32), (red + green + blue) / 3
    planes[0] = smoothed(sharp, FINE)
    planes[1] = smoothed(red - green, FINE)
    planes[2] = smoothed(0.5 * (red + green) - blue, FINE)
    planes[3] = np.log(LEAST_GRAIN + smoothed(np.abs(sharp - planes[0]), GRAIN))
    planes[4] = planes[0] - smoothed(sharp, WIDE)
    return planes


def learned(photo: Path, marks: Path) -> Lesson:
    """The direction that best parts the two kinds of stroke, and the level half way between their means."""
    planes, layer = described(photo), np.asarray(Image.open(marks).convert("RGBA"))
    is_marked, is_red = layer[..., 3] >= 128, layer[..., 0] > layer[..., 2]
    mat, ground = (planes[:, is_marked & kind].astype(float) for kind in (is_red, ~is_red))
    variances = [max(float(plane.var()), LEAST_DEVIATION**2) for plane in planes]
    scatter = 0.5 * (np.cov(mat) + np.cov(ground)) + SHRINKAGE * np.diag(variances)
    direction = np.linalg.solve(scatter, mat.mean(1) - ground.mean(1))
    return Lesson(direction.astype(np.float32), float(direction @ (mat.mean(1) + ground.mean(1))) / 2)


def main(out: Path, photo: Path, marks: Path, *paths: Path) -> None:
    lesson = learned(photo, marks)
    (out / "boards").mkdir(parents=True, exist_ok=True)
    with (out / "measures.csv").open("w") as file:
        measures = csv.writer(file)
        measures.writerow(["file", "cover", "patches"])
        for path in paths:
            board = np.tensordot(lesson.direction, described(path), 1) > lesson.level
            measures.writerow([path, np.count_nonzero(board) / board.size, ndimage.label(board)[1]])
            Image.fromarray(~board).save(out / "boards" / f"{path.stem}.png", compress_level=1)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
