"""The matrix as an SVG picture: a dot for each cell, and a row for each interface and size."""

from math import log10
from statistics import geometric_mean

from .cells import Cell

LEFT, WIDTH, ROW = 170, 600, 26
TICKS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200)
COLOURS = {"tiny": "#d95f02", "large": "#1b78b4"}


def across(ratio: float) -> float:
    within = min(max(ratio, TICKS[0]), TICKS[-1])
    return round(LEFT + WIDTH * log10(within / TICKS[0]) / log10(TICKS[-1] / TICKS[0]), 1)


def text(x: float, y: float, anchor: str, words: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'


def draw(groups: dict[tuple[str, str], list[Cell]]) -> str:
    bottom = ROW * len(groups) + 10
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {LEFT + WIDTH + 30} {bottom + 48}"'
        ' font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for tick in TICKS:
        colour = "black" if tick == 1 else "#ddd"
        parts.append(f'<path d="M{across(tick)} 8V{bottom}" stroke="{colour}"/>')
        parts.append(text(across(tick), bottom + 16, "middle", f"{tick}x"))
    for number, ((interface, size), cells) in enumerate(groups.items()):
        y = 10 + ROW * number + ROW // 2
        parts.append(text(LEFT - 12, y + 4, "end", f"{interface}, {size}"))
        dots = "".join(f"M{across(cell.ratio)} {y - 6 + n % 13}h0" for n, cell in enumerate(cells))
        style = f'stroke="{COLOURS[size]}" stroke-width="5" stroke-linecap="round" opacity=".6"'
        parts.append(f'<path d="{dots}" {style}/>')
        mean = across(geometric_mean(max(cell.ratio, TICKS[0]) for cell in cells))
        parts.append(f'<path d="M{mean} {y - 10}v20" stroke="black" stroke-width="2"/>')
    caption = "Times as fast as libhdf5. A dot is a cell, and a bar their geometric mean."
    return "\n".join([*parts, text(LEFT + WIDTH / 2, bottom + 38, "middle", caption), "</svg>\n"])
