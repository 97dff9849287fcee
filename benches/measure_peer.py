"""What `biomat measure` writes for photographs, by Pillow, NumPy and SciPy in one process.

Usage: measure_peer.py FOLDER PHOTOGRAPH...   It leaves out clumping_p, the memo and its figures.
"""

import csv
import math
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

Board = NDArray[np.bool_]
LUMINANCE = (0.2126, 0.7152, 0.0722, 0)
OUTLINE = np.array([86, 180, 233], np.uint8)
SIDE = 1200
MEASURES = (
    "file,rows,cols,outside,threshold,population,cover,patches,largest_patch,edge_density,morans_i,spanning,"
    "correlation_length,block_variance,block_skewness"
)


def otsu(grey: Image.Image) -> int:
    """The lightest level of the dark group."""
    counts = np.array(grey.histogram(), float)
    dark, dark_sum = counts.cumsum(), (counts * np.arange(256)).cumsum()
    with np.errstate(all="ignore"):
        return int(np.nanargmax(((dark_sum[-1] * dark - dark[-1] * dark_sum) ** 2 / (dark * (dark[-1] - dark)))[:-1]))


def live_pairs(board: Board, population: int, distance: int) -> tuple[int, int, int]:
    """Pairs of cells so far apart along a row or a column, their live ends, and those with both ends alive."""
    strips = [board[:distance], board[-distance:], board[:, :distance], board[:, -distance:]]
    pairs = board[distance:].size + board[:, distance:].size
    both = np.count_nonzero(board[distance:] & board[:-distance])
    both += np.count_nonzero(board[:, distance:] & board[:, :-distance])
    return pairs, 4 * population - sum(int(np.count_nonzero(strip)) for strip in strips), int(both)


def morans_i(board: Board, population: int, distance: int) -> float:
    pairs, ends, both = live_pairs(board, population, distance)
    cover = population / board.size
    return ((both - cover * ends) / pairs + cover**2) / (cover * (1 - cover))


def correlation_length(board: Board, population: int) -> float | None:
    nearer = 1.0
    for distance in range(1, min(board.shape)):
        here = morans_i(board, population, distance)
        if here <= 1 / math.e:
            return distance - 1 + (nearer - 1 / math.e) / (nearer - here)
        nearer = here
    return None


def block_moments(board: Board) -> tuple[float, float]:
    cells = board[: board.shape[0] // 4 * 4, : board.shape[1] // 4 * 4].view(np.uint8)
    strips = cells[0::4] + cells[1::4] + cells[2::4] + cells[3::4]
    blocks = np.bincount((strips[:, 0::4] + strips[:, 1::4] + strips[:, 2::4] + strips[:, 3::4]).ravel())
    covers = np.arange(len(blocks)) / 16
    m2, m3 = (np.average((covers - np.average(covers, weights=blocks)) ** k, weights=blocks) for k in (2, 3))
    return m2 * blocks.sum() / (blocks.sum() - 1), m3 / m2**1.5


def patch_columns(board: Board, labels: NDArray[np.int32], count: int) -> list[list[float]]:
    """Summed over runs of live cells, which are far fewer than the cells."""
    padded = np.pad(board, 1)
    rows, starts = np.nonzero(board & ~padded[1:-1, :-2])
    ends = np.nonzero(board & ~padded[1:-1, 2:])[1]
    patch, lengths = labels[rows, starts], ends - starts + 1

    def total(weights: NDArray[np.generic] | None) -> NDArray[np.float64]:
        return np.bincount(patch, weights, count + 1)[1:].astype(float)

    cells = total(lengths)
    tops = np.bincount(labels[board & ~padded[:-2, 1:-1]], minlength=count + 1)[1:]
    touches_edge = np.zeros(count + 1, int)
    touches_edge[np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])] = 1
    centres = [total(rows * lengths) / cells, total((starts + ends) / 2 * lengths) / cells]
    perimeters = 2 * (total(None).astype(int) + tops)
    columns = [np.arange(1, count + 1), cells.astype(int), perimeters, *centres, touches_edge[1:]]
    return [column.tolist() for column in columns]


def outlined(photo: Image.Image, board: Board) -> Image.Image:
    photo.thumbnail((SIDE, SIDE), Image.Resampling.BOX)
    picture = np.array(photo)
    live = np.asarray(Image.fromarray(board).resize(photo.size, Image.Resampling.NEAREST))
    picture[live] = picture[live] // 4 * 3 + OUTLINE // 4
    picture[live & ~ndimage.binary_erosion(live, border_value=1)] = OUTLINE
    return Image.fromarray(picture)


def main(out: Path, paths: list[Path]) -> None:
    for name in ["boards", "outlines"]:
        (out / name).mkdir(parents=True, exist_ok=True)
    with (out / "measures.csv").open("w") as first, (out / "patches.csv").open("w") as second:
        measures, patches = csv.writer(first), csv.writer(second)
        measures.writerow(MEASURES.split(","))
        patches.writerow(["file", "patch", "cells", "perimeter", "row", "col", "touches_edge"])
        for path in paths:
            photo = Image.open(path)
            grey = photo.convert("L", LUMINANCE)
            level = otsu(grey)
            board = np.asarray(grey) <= level
            labels, count = ndimage.label(board)
            columns = patch_columns(board, labels, count)
            patches.writerows(zip([str(path)] * count, *columns, strict=True))

            population = int(sum(columns[1]))
            _, ends, both = live_pairs(board, population, 1)
            measures.writerow(
                [
                    *(path, *board.shape, 0, (level + 0.5) / 255, population, population / board.size),
                    *(count, max(columns[1]), (ends - 2 * both) / board.size),
                    *(morans_i(board, population, 1), int(np.intersect1d(labels[0], labels[-1]).any())),
                    *(correlation_length(board, population), *block_moments(board)),
                ]
            )
            Image.fromarray(~board).save(out / "boards" / f"{path.stem}.png", compress_level=1)
            outlined(photo, board).save(out / "outlines" / f"{path.stem}.png", compress_level=1)


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
